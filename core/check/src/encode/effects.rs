//! The instructions that do something. Whatever is not modelled is an *effect*: both functions
//! must have the same effects in the same order, and each then has the same unknown outcome.

use phiscope_ir::{Block, ConstKind, Function, Inst, Name, Op, TailKind, Type, Value};

use super::intrinsics::intrinsic_name;
use super::memory::Write;
use super::pointers::Object;
use super::promises::{Contract, Note, Place, name_of};
use super::subject::has;
use super::transfers::short_transfer;
use super::value::{Lane, Origin, Val};
use super::{Depth, Encoded, Run, Side, Unknown, Unmodelled};
use crate::solver::Term;

const TICKS_PER_EFFECT: usize = 30;

#[derive(Clone)]
pub struct Effect {
    pub when: Term,
    /// How many effects come before it.
    pub position: u32,
    action: Action,
    contract: Contract,
    pub operands: Vec<Val>,
    /// Whether a model of memory would say more of it.
    pub is_access: bool,
    /// See [`Run::probe`].
    pub memory: Option<Val>,
    /// How many of [`Run::undefined`] come before its outcome.
    pub undefined_before: usize,
}

#[derive(Clone, PartialEq)]
struct Action {
    /// For a call or an invoke, the type of the function instead.
    op: Result<Op, Type>,
    /// Those of the operands, then that of the result.
    types: Vec<Type>,
    ways_on: usize,
}

impl Effect {
    /// Whether it does what `old` does, if their operands and memory agree.
    pub fn can_replace(&self, old: &Effect) -> bool {
        self.action == old.action && self.contract.can_replace(&old.contract)
    }
}

/// The operand of `inst`, if it is an `llvm.assume`.
pub fn assumed_condition(func: &Function, inst: Inst) -> Option<Value> {
    match (func[inst].op, &func[inst].operands[..]) {
        (Op::Call(_), &[condition, .., callee])
            if intrinsic_name(&func.context, callee) == Some("assume") =>
        {
            (func.type_of(condition) == Type::BOOL).then_some(condition)
        }
        _ => None,
    }
}

/// Whether nothing that is written on the `llvm.assume` `inst` can fail, apart from its bundles.
fn is_plain_assumption(func: &Function, inst: Inst) -> bool {
    let mut contract = Contract::of(func, inst);
    contract.forget_what_any_intrinsic_keeps(&func.context);
    contract.promises.iter().chain(&contract.demands).all(|&note| {
        matches!(note, Note::Bundle(..) | Note::Metadata(..))
            || name_of(&func.context, note) == "noundef"
    })
}

impl Run<'_> {
    /// Runs an instruction that is not a terminator and does more than compute.
    pub(super) fn act(&mut self, inst: Inst, operands: Vec<Val>) -> Encoded<Val> {
        let (world, func) = (self.world, self.subject.func);
        let (t, data) = (&world.terms, &func[inst]);
        if let Some(object) = self.subject.local(inst)
            && let Some(pointer) = world.pointer_to(object, data.ty)
        {
            if matches!(object, Object::Local { has_lifetime: false, .. }) {
                self.memory.0.push((
                    self.reach,
                    Write::Fresh { object: world.split(pointer.lanes[0].bits).0 },
                ));
            }
            return Ok(pointer);
        }
        if assumed_condition(func, inst).is_some() {
            self.undefined_if([world.is_unsound(&operands[0]), t.not(operands[0].lanes[0].bits)]);
            if is_plain_assumption(func, inst)
                && let Some(broken) = self.broken_bundles(inst, &operands[1..])
            {
                self.undefined_if(broken);
                return Ok(Val::default());
            }
            if self.is_gone(inst) {
                return Ok(Val::default());
            }
        }
        match data.op {
            Op::Load(access) | Op::Store(access)
                if access.is_simple() && world.depth == Depth::Memory =>
            {
                self.access(inst, &operands)
            }
            Op::Call(_) if self.is_gone(inst) && func.is_unused(inst) && is_idle(func, inst) => {
                Ok(Val::default())
            }
            Op::Call(_) if self.models_calls() && self.transfer(inst, &operands).is_some() => {
                Ok(Val::default())
            }
            Op::Call(_) if let Some(callee) = self.known_callee(inst) => {
                self.look_into(inst, callee, operands)
            }
            _ => Ok(self.effect(inst, operands)?.0),
        }
    }

    /// A step seldom needs to know what a call does to memory, and is quicker without.
    fn models_calls(&self) -> bool {
        self.world.depth == Depth::Memory && self.world.is_pair
    }

    /// The ways to break the bundles of the `llvm.assume` `inst`, if all are modelled.
    fn broken_bundles(&self, inst: Inst, mut operands: &[Val]) -> Option<Vec<Term>> {
        let (world, func, t) = (self.world, self.subject.func, &self.world.terms);
        let (mut broken, mut values) = (Vec::new(), &func[inst].operands[1..]);
        for &(tag, count) in &world.context[func[inst].op.call()?].bundles {
            let (own, given) =
                (operands.split_off(..count as usize)?, values.split_off(..count as usize)?);
            let is_pointer = given.first().is_some_and(|&it| func.type_of(it) == Type::PTR);
            let holds = match (&world.context[tag], own) {
                ("ignore", _) => continue,
                ("noundef", [_]) => Term::TRUE,
                ("nonnull", [pointer]) if is_pointer => {
                    t.is_not(world.address(pointer.lanes[0].bits), 0)
                }
                ("align", [pointer, _]) if is_pointer => {
                    let bytes = world.context.as_int(given[1])?.to_u64();
                    world.is_aligned(
                        pointer.lanes[0].bits,
                        bytes.filter(|it| it.is_power_of_two() && *it > 1)?,
                    )
                }
                _ => return None,
            };
            broken.extend([world.is_unsound(&own[0]), t.not(holds)]);
        }
        Some(broken)
    }

    /// The ways in which it is undefined to read or write `size` bytes at `address`.
    pub(super) fn faults_of_access(&self, address: &Val, size: u64, writes: bool) -> [Term; 3] {
        let (world, pointer) = (self.world, address.lanes[0].bits);
        let is_there = self.memory.holds(world, self.reach, pointer, Type::PTR, size, writes);
        [
            world.is_unsound(address),
            world.terms.not(is_there),
            world.terms.not(world.allows(pointer, size, writes)),
        ]
    }

    fn is_gone(&self, inst: Inst) -> bool {
        self.subject.side == Side::Before && self.subject.twin.is_some_and(|twin| !has(twin, inst))
    }

    fn access(&mut self, inst: Inst, operands: &[Val]) -> Encoded<Val> {
        let (world, func) = (self.world, self.subject.func);
        let (t, data, writes) = (&world.terms, &func[inst], operands.len() == 2);
        let ty = if writes { func.type_of(data.operands[0]) } else { data.ty };
        let (address, pointer_type) =
            (&operands[operands.len() - 1], func.type_of(data.operands[operands.len() - 1]));
        if pointer_type != Type::PTR {
            return Err(Unmodelled("memory in other address spaces"));
        }
        if writes && world.must_initialize {
            return Err(Unmodelled("`initializes`"));
        }
        let (pointer, size) = (address.lanes[0].bits, world.byte_count(ty)?);
        let mut contract = Contract::of(func, inst);
        let op = contract.take_alignment(world.context, data.op, ty);
        let align = contract.promises.extract_if(.., |it| matches!(it, Note::Align(_))).count();
        let mut undefined = vec![t.not(world.is_aligned(pointer, 1 << align))];
        undefined.extend(self.faults_of_access(address, size, writes));

        let mut result = Val::default();
        if writes {
            self.memory.store(world, self.reach, pointer, ty, &operands[0])?;
        } else {
            result = self.memory.load(world, self.reach, pointer, ty)?;
            world.keep(&mut contract, Place::Result, ty, &mut result, &mut undefined);
        }
        // Such a promise may be about what is read, and when.
        let mut about = vec![address.clone(), Val::of([Lane::defined(t.number(64, size.into()))])];
        about.extend((!writes).then(|| result.clone()));
        world.vouch(contract, op, &about, &mut undefined)?;
        self.undefined_if(undefined);
        Ok(result)
    }

    /// Gives the result and, for a terminator, the ways on.
    pub(super) fn effect(
        &mut self,
        inst: Inst,
        mut operands: Vec<Val>,
    ) -> Encoded<(Val, Vec<(Block, Term)>)> {
        let (world, func) = (self.world, self.subject.func);
        let (t, context, data) = (&world.terms, world.context, &func[inst]);
        let (mut contract, mut declared) =
            (Contract::of(func, inst), Contract::of_callee(func, inst));
        let says =
            |name| [&contract, &declared].iter().any(|it| it.attribute(context, name).is_some());
        let [is_convergent, never_returns, never_unwinds, never_halts] =
            ["convergent", "noreturn", "nounwind", "willreturn"].map(says);
        // An exception from a plain call would leave this function too.
        let is_enclosed = matches!(data.op, Op::Call(_)) && func.has_attribute("nounwind");
        let never_unwinds = (never_unwinds || is_enclosed) && !catches_faults(func);
        if is_enclosed {
            contract.promises.retain(|&note| name_of(context, note) != "nounwind");
        }
        // `tail` promises that the callee leaves this call's stack alone.
        if contract.promises.contains(&Note::Tail(TailKind::Tail))
            && self.subject.hides_stack_from(inst)
        {
            contract.promises.retain(|&note| note != Note::Tail(TailKind::Tail));
        }
        if is_convergent {
            return Err(Unmodelled("`convergent` calls"));
        }

        let types: Vec<Type> =
            data.operands.iter().map(|&it| func.type_of(it)).chain([data.ty]).collect();
        let (op, ways_on) = match data.op {
            Op::Call(call) | Op::Invoke(call) => (Err(context[call].signature.ty), 0),
            Op::Store(_) => (Ok(contract.take_alignment(context, data.op, types[0])), 0),
            op => (Ok(contract.take_alignment(context, op, data.ty)), data.blocks.len()),
        };
        contract.promises.extend(data.flags.iter().map(Note::Flag));

        let count_is = |ask: fn(u32) -> Unknown, width| {
            let answer =
                |&(count, when): &(u32, Term)| (when, world.unknown(ask(count), &[], width));
            let answers = self.positions.iter().map(answer);
            answers
                .reduce(|(_, rest), (when, it)| (when, t.ite(when, it, rest)))
                .expect("there is a position")
                .1
        };
        let (returns, successor) =
            (count_is(Unknown::Returns, 1), count_is(Unknown::Successor, 32));
        let unwinds = t.and(t.not(returns), count_is(Unknown::Unwinds, 1));
        let results = self
            .positions
            .iter()
            .map(|&(count, when)| Ok((when, world.input(Origin::Result(count), data.ty, false)?)));
        let mut result = world.merge(results.collect::<Encoded<_>>()?);

        let (mut on_entry, mut on_return) = (Vec::new(), Vec::new());
        for contract in
            [&mut contract, &mut declared].into_iter().filter(|_| world.depth > Depth::Shallow)
        {
            for (index, operand) in operands.iter_mut().enumerate() {
                world.keep(contract, Place::Argument(index), types[index], operand, &mut on_entry);
            }
            world.keep(contract, Place::Result, data.ty, &mut result, &mut on_return);
        }
        // The new code may only repeat the original's `dereferenceable`, so it need not check it.
        let promising = [contract.clone(), declared].into_iter();
        let promising: Vec<_> = promising
            .filter(|_| self.models_calls() && self.subject.side == Side::Before)
            .collect();
        for (contract, index) in
            promising.iter().flat_map(|it| (0..operands.len()).map(move |at| (it, at)))
        {
            let (place, val) = (Place::Argument(index), &operands[index]);
            on_entry.extend(self.memory.unreadable(
                world,
                self.reach,
                contract,
                place,
                types[index],
                val,
            ));
        }
        let is_transfer = world.is_pair && short_transfer(func, inst).is_some();
        let keeps_memory =
            self.models_calls() && matches!(data.op, Op::Call(_)) && only_reads(func, inst);
        let memory = self.probe(self.reach).map(|it| it.0);
        self.undefined_if(on_entry);
        let effect = Effect {
            when: self.reach,
            position: 0,
            action: Action { op, types, ways_on },
            contract,
            operands,
            is_access: is_transfer
                || matches!(data.op, Op::Load(access) | Op::Store(access) if access.is_simple()),
            memory,
            undefined_before: self.undefined.len(),
        };
        for (position, condition) in &mut self.positions {
            t.budget.charge(TICKS_PER_EFFECT);
            let when = t.and(self.reach, *condition);
            self.effects.push(Effect { when, position: *position, ..effect.clone() });
            *position += 1;
            if !keeps_memory {
                self.memory.0.push((when, Write::Anything(*position)));
            }
        }
        for contract in &promising {
            on_return.extend(self.memory.unreadable(
                world,
                self.reach,
                contract,
                Place::Result,
                data.ty,
                &result,
            ));
        }

        // A plain access that does not come back has trapped, and that is undefined.
        let is_access = matches!(data.op, Op::Load(access) | Op::Store(access) if !access.volatile);
        let always_returns = is_access
            || data.op.is_pad()
            || matches!(data.op, Op::Cast(_))
            || never_unwinds && never_halts;
        let returns = if always_returns { Term::TRUE } else { returns };
        self.undefined_if(never_returns.then_some(returns));
        self.undefined_if(on_return.into_iter().map(|it| t.and(returns, it)));
        let unwinds = t.and(unwinds, t.truth(!always_returns));
        self.undefined_if(never_unwinds.then_some(unwinds));

        let ways = match data.op {
            Op::Invoke(_) => vec![(data.blocks[0], returns), (data.blocks[1], unwinds)],
            op if op.is_terminator() => {
                (0..).zip(&data.blocks).map(|(index, &it)| (it, t.is(successor, index))).collect()
            }
            _ => {
                self.reach = t.and(self.reach, returns);
                Vec::new()
            }
        };
        Ok((result, ways))
    }
}

/// Whether the handlers of `func` also catch hardware faults, which `nounwind` does not rule out.
fn catches_faults(func: &Function) -> bool {
    let routine = func.personality.and_then(|it| func.context.const_kind(it));
    let Some(&ConstKind::Global(Name::Text(name))) = routine else { return false };
    ["__C_specific_handler", "_except_handler"].iter().any(|it| func.context[name].starts_with(it))
}

/// Whether a call always comes back, having changed nothing.
fn is_idle(func: &Function, inst: Inst) -> bool {
    let contracts = [Contract::of(func, inst), Contract::of_callee(func, inst)];
    let says = |name| contracts.iter().any(|it| it.attribute(&func.context, name).is_some());
    says("willreturn") && says("nounwind") && only_reads(func, inst)
}

fn only_reads(func: &Function, inst: Inst) -> bool {
    let contracts = [Contract::of(func, inst), Contract::of_callee(func, inst)];
    let mut limits =
        contracts.iter().filter_map(|it| it.attribute(&func.context, "memory")?.memory());
    // An operand bundle can make a call do more than its callee does.
    func[inst].op.call().is_some_and(|call| func.context[call].bundles.is_empty())
        && limits.any(|effects| !effects.anywhere().writes)
}
