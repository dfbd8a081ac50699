//! Makes the loop: a header with a phi for each parameter that changes, and a jump for each call.

use phiscope_analysis::values::{Query, simplify};
use phiscope_analysis::{CallSite, PrintOrder};
use phiscope_ir::{
    Align, Attribute, AttributeValue, Block, Editor, EntityRef, Flags, Function, Inst, InstData,
    Int, Op, Phis, Position, Type, Value,
};

use super::accumulate_in_loop::identity;
use super::tail_call::TailCall;
use crate::support::build::above;
use crate::support::metadata::{copy_metadata, forget_guarded_promises, forget_location};
use crate::{Explanation, Rewrite, Search};

/// The calls that become jumps, in the order of their blocks. At most one has an accumulator.
pub struct Loop(Vec<TailCall>);

impl Loop {
    /// `chosen`, and every tail call in another block that needs no accumulator.
    pub fn around(search: &Search, chosen: TailCall) -> Loop {
        let others = TailCall::all(search)
            .filter(|other| other.accumulator.is_none() && other.ret != chosen.ret);
        let mut calls = Vec::from_iter(others.chain([chosen.clone()]));
        let order = search.analysis::<PrintOrder>();
        calls.sort_by_key(|tail| order.of(search.func.block_of(tail.call)));
        Loop(calls)
    }

    fn accumulator(&self) -> Option<Inst> {
        self.0.iter().find_map(|tail| tail.accumulator)
    }
}

/// Forcing an operation that has no identity starts it at 0.
fn first_total(func: &Function, accumulator: Inst) -> Value {
    identity(func, accumulator).unwrap_or_else(|| func.context.zero(func[accumulator].ty))
}

impl Rewrite for Loop {
    fn explain(&self, func: &Function) -> Explanation {
        let calls = Vec::from_iter(self.0.iter().map(|tail| tail.call));
        let accumulator = self.accumulator().map(|accumulator| {
            say!(
                " {accumulator} no longer waits for the call: it updates an accumulator, which \
                 starts at {start} and is applied at each `ret`.",
                accumulator,
                start = first_total(func, accumulator)
            )
        });
        let kept = self.0.iter().find_map(|tail| tail.own_result(func)).map(|result| {
            say!(" The outermost call's result, such as {result}, is kept in a phi until the loop ends.", result)
        });
        let because = match accumulator {
            None => "the function has nothing left to do when {calls|it returns|they return}",
            Some(_) => "the only work that is left after {calls|it|them} can be done in any order",
        };
        let reason = say!(
            "Replace {calls} with {calls|a jump|jumps} back to the start, because {because}. Each \
             parameter that changes becomes a phi.{accumulator}{kept}",
            calls = &calls,
            because = say!(because, calls = &calls),
            accumulator,
            kept
        );
        Explanation::new(reason).lighting(self.0.iter().map(|tail| tail.ret))
    }

    fn apply(&self, edit: &mut Editor) {
        let keeps_result = self.0.iter().any(|tail| tail.own_result(edit).is_some());
        let header = add_header(edit);
        let body = edit.insts_and_records(header).next().expect("a block has a terminator");
        let add_phi = |edit: &mut Editor, at: Position, first: Value, name: &str| {
            let phi = InstData::phi(edit.type_of(first), [(first, edit.entry())]);
            edit.insert(at, phi, name)
        };
        let mut parameters = Vec::new();
        for arg in edit.args() {
            let users = Vec::from_iter(edit.users(arg).chain(edit.debug_users(arg)));
            let name = format!("{}.tr", edit.stem(edit.param(arg).name, "arg"));
            let phi = add_phi(edit, Position::Before(body), arg.into(), &name);
            users
                .into_iter()
                .rev()
                .for_each(|user| edit.replace_uses_in(user, arg.into(), phi.into()));
            parameters.push(phi);
        }
        let total = self.accumulator().map(|accumulator| {
            let first = first_total(edit, accumulator);
            (accumulator, add_phi(edit, Position::Top(header), first, "accumulator.tr"))
        });
        let kept = keeps_result.then(|| {
            let firsts = [edit.context.poison(edit.result_type()), edit.context.bool(false)];
            let value = add_phi(edit, Position::Before(body), firsts[0], "ret.tr");
            (value, add_phi(edit, Position::Before(body), firsts[1], "ret.known.tr"))
        });

        let state = State { header, parameters, total, kept };
        state.start_accumulating(edit, &self.0);
        self.0.iter().for_each(|tail| state.jump_back(edit, tail));
        for ret in Vec::from_iter(edit.blocks().map(|block| edit.terminator(block))) {
            if let (Op::Ret, &[result]) = (edit[ret].op, &edit[ret].operands[..]) {
                let result = state.final_result(edit, ret, result);
                edit.set_operand(ret, 0, result);
            }
        }
        for phi in state.parameters {
            if let Some(simpler) = simplify(Query::new(edit), phi) {
                edit.replace(phi, simpler.value);
            }
        }
    }
}

/// Moves all but the stack slots out of the entry block, which no edge may lead to.
fn add_header(edit: &mut Editor) -> Block {
    let entry = edit.entry();
    let is_slot = |func: &Function, inst: Inst| matches!(func[inst].op, Op::Alloca { .. });
    let first = edit.insts_and_records(entry).find(|&inst| !is_slot(edit, inst));
    let header = edit.split_block(first.expect("a block has a terminator"), "tailrecurse");
    for slot in Vec::from_iter(edit.insts(header).filter(|&inst| is_slot(edit, inst))) {
        edit.move_inst(slot, Position::Bottom(entry));
    }
    header
}

/// The phis that carry values from one turn of the loop to the next.
struct State {
    header: Block,
    parameters: Vec<Inst>,
    /// The accumulating operation, and its phi.
    total: Option<(Inst, Inst)>,
    /// The result that an outer call has settled on, and whether one has.
    kept: Option<(Inst, Inst)>,
}

impl State {
    fn start_accumulating(&self, edit: &mut Editor, calls: &[TailCall]) {
        let Some((accumulator, total)) = self.total else { return };
        let waiting = calls.iter().find(|tail| tail.accumulator.is_some()).expect("it has a call");
        edit.replace_uses_in(accumulator, waiting.call.into(), total.into());
        // The partial results are others now, so one may overflow where none did before.
        edit.amend(accumulator, |data| data.flags.remove(Flags::POISON));
        forget_guarded_promises(edit, accumulator);
    }

    /// What the outermost call would have returned, if the innermost returns `result` at `ret`.
    fn final_result(&self, edit: &mut Editor, ret: Inst, mut result: Value) -> Value {
        if let Some((accumulator, total)) = self.total {
            let mut data = edit[accumulator].clone();
            let other = usize::from(data.operands[0] == total);
            data.operands[other] = result;
            let copy = edit.insert(Position::Before(ret), data, "accumulator.ret.tr");
            edit.note_copy(accumulator, copy);
            forget_location(edit, copy);
            result = copy.into();
        }
        match self.kept {
            Some((kept, is_known)) => {
                above(edit, ret).select(is_known.into(), kept.into(), result, "current.ret.tr")
            }
            None => result,
        }
    }

    fn jump_back(&self, edit: &mut Editor, tail: &TailCall) {
        let block = edit.block_of(tail.call);
        // This code may read a `byval` parameter, which is about to be overwritten.
        for &inst in &tail.movable {
            edit.move_inst(inst, Position::Before(tail.call));
        }
        let mut next =
            Vec::from_iter(self.parameters.iter().copied().zip(arguments(edit, tail.call)));
        if let Some((_, total)) = self.total {
            next.push((total, tail.accumulator.unwrap_or(total).into()));
        }
        if let Some((kept, is_known)) = self.kept {
            next.extend(match tail.own_result(edit) {
                Some(result) => {
                    let result = self.final_result(edit, tail.ret, result);
                    [(kept, result), (is_known, edit.context.bool(true))]
                }
                None => [(kept, kept.into()), (is_known, is_known.into())],
            });
        }
        let jump = edit.set_terminator(block, InstData::jump(self.header), None, Phis::Keep);
        copy_metadata(edit, tail.call, jump, &["dbg"]);
        next.into_iter().for_each(|(phi, value)| edit.set_incoming(phi, block, value));
        edit.note_replacement(tail.call, jump);
        edit.remove(tail.call);
    }
}

/// What the parameters are on the next turn. One that is passed by value stays where it is, and
/// the argument is copied over it. That goes through a temporary, since two may change places.
fn arguments(edit: &mut Editor, call: Inst) -> Vec<Value> {
    let mut values = edit[call].operands[..edit.args().len()].to_vec();
    let mut copies = Vec::new();
    for arg in edit.args() {
        let attrs = edit.signature.param_attrs[arg.index()];
        let Some(AttributeValue::Type(ty)) = edit.context.attribute(attrs, "byval") else {
            continue;
        };
        let stated =
            CallSite::of(edit, call).and_then(|call| call.arg_attribute(arg.index(), "align"));
        let align = stated.and_then(AttributeValue::bytes).unwrap_or(1);
        let source = std::mem::replace(&mut values[arg.index()], arg.into());
        let slot =
            Op::Alloca { ty, align: Align::new(align), in_alloca: false, swift_error: false };
        let name = format!("{}.copy", edit.stem(edit.param(arg).name, "arg"));
        let slot = InstData::new(slot, edit.param(arg).ty, []);
        let temporary = edit.insert(Position::Top(edit.entry()), slot, &name).into();
        copy_bytes(edit, call, temporary, source, ty);
        copies.push((arg, temporary, ty));
    }
    for (arg, temporary, ty) in copies {
        copy_bytes(edit, call, arg.into(), temporary, ty);
        let context = edit.context.clone();
        let is_read_only = |attribute: &Attribute| matches!(*attribute, Attribute::Keyword { name, .. } if matches!(&context[name], "readonly" | "readnone"));
        let attrs = context.attributes(edit.signature.param_attrs[arg.index()]);
        let attrs = context
            .intern_attrs(&Vec::from_iter(attrs.filter(|attribute| !is_read_only(attribute))));
        edit.set_param_attrs(arg, attrs);
    }
    values
}

fn copy_bytes(edit: &mut Editor, below: Inst, to: Value, from: Value, ty: Type) {
    let size = edit.context.alloc_size(ty).unwrap_or(0);
    let space = |pointer| if let Type::Ptr(space) = edit.type_of(pointer) { space } else { 0 };
    let name = format!("memcpy.p{}.p{}.i64", space(to), space(from));
    let args = [to, from, edit.context.int(Int::new(64, size.into())), edit.context.bool(false)];
    above(edit, below).intrinsic(&name, Type::Void, &args, "");
}
