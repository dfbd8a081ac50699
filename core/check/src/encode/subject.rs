//! One of the two functions, and how its stack is modelled.

use std::cell::OnceCell;

use phiscope_ir::{Block, DominatorTree, EntityRef, Function, Inst, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ModuleFacts;
use super::intrinsics::intrinsic_name;
use super::pointers::Object;
use super::promises::Contract;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

/// Something that has a value at a point in a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Held {
    Value(Value),
    /// The contents of a slot.
    Slot(Inst),
}

/// What an instruction does to a slot.
#[derive(Clone, Copy)]
pub enum SlotUse {
    Read,
    Write(Value),
}

pub struct Subject<'a> {
    pub func: &'a Function,
    pub side: Side,
    pub dominators: DominatorTree,
    /// The other function, if its ids mean the same as these.
    pub twin: Option<&'a Function>,
    /// The `alloca`s that are only loaded from and stored to, as one type. Nothing else can see
    /// such a slot, so it is a variable and not memory.
    pub slots: FxHashMap<Inst, Type>,
    pub facts: &'a ModuleFacts,
    after_leak: OnceCell<FxHashSet<Inst>>,
}

impl<'a> Subject<'a> {
    pub fn new(
        func: &'a Function,
        side: Side,
        twin: Option<&'a Function>,
        facts: &'a ModuleFacts,
    ) -> Subject<'a> {
        let mut subject = Subject {
            func,
            side,
            dominators: DominatorTree::new(func),
            twin,
            slots: FxHashMap::default(),
            facts,
            after_leak: OnceCell::new(),
        };
        // A slot that both sides have is the same memory in both.
        let insts = func.blocks().flat_map(|block| func.insts(block));
        let own = insts.filter(|&it| {
            matches!(func[it].op, Op::Alloca { .. }) && !twin.is_some_and(|twin| has(twin, it))
        });
        subject.slots = own.filter_map(|it| Some((it, subject.slot_type(it)?))).collect();
        subject
    }

    /// The original and the new function. With `share_ids`, an id means the same in both.
    pub fn both(
        [before, after]: [&'a Function; 2],
        share_ids: bool,
        facts: &'a ModuleFacts,
    ) -> [Subject<'a>; 2] {
        [
            Subject::new(before, Side::Before, share_ids.then_some(after), facts),
            Subject::new(after, Side::After, share_ids.then_some(before), facts),
        ]
    }

    pub fn type_of(&self, held: Held) -> Type {
        match held {
            Held::Value(value) => self.func.type_of(value),
            Held::Slot(slot) => self.slots[&slot],
        }
    }

    pub fn has_block(&self, block: Block) -> bool {
        block.index() < self.func.block_ids()
            && self.func.has_block(block)
            && self.dominators.is_reachable(block)
    }

    /// Whether `inst` is here and can be reached.
    pub fn has_inst(&self, inst: Inst) -> bool {
        has(self.func, inst) && self.dominators.is_reachable(self.func.block_of(inst))
    }

    /// Whether `held` has a value just after the phis of `block`.
    pub fn is_available(&self, held: Held, block: Block) -> bool {
        let (Held::Value(Value::Inst(inst)) | Held::Slot(inst)) = held else { return true };
        self.has_inst(inst)
            && (self.func[inst].op == Op::Phi && self.func.block_of(inst) == block
                || self.dominators.available_on_entry(self.func, inst.into(), block))
    }

    fn slot_type(&self, slot: Inst) -> Option<Type> {
        let (func, context) = (self.func, &self.func.context);
        let (size, align) = self.extent(slot)?;
        let mut found = None;
        for user in func.users(slot).filter(|&it| self.has_inst(it)) {
            let (access, ty) = match (func[user].op, &func[user].operands[..]) {
                (Op::Load(access), _) => (access, func[user].ty),
                (Op::Store(access), &[value, _]) if value != slot => (access, func.type_of(value)),
                _ if is_marker(func, user) => continue,
                _ => return None,
            };
            // An access that does not fit is undefined. Overlooking that is safe in the original.
            let needs = access.align.map(|it| it.bytes()).or(context.abi_alignment(ty))?;
            let fits =
                self.side == Side::Before || needs <= align && context.store_size(ty)? <= size;
            if access.volatile || !fits || *found.get_or_insert(ty) != ty {
                return None;
            }
        }
        let has_lifetime = func.users(slot).any(|it| is_marker(func, it));
        (self.side == Side::Before || !has_lifetime).then_some(found.unwrap_or(Type::BOOL))
    }

    /// The slot that `inst` makes, reads or writes.
    pub fn slot_use(&self, inst: Inst) -> Option<(Inst, SlotUse)> {
        if self.slots.is_empty() {
            return None;
        }
        let data = &self.func[inst];
        let address = match (data.op, &data.operands[..]) {
            (Op::Alloca { .. }, _) => inst.into(),
            (Op::Load(_) | Op::Store(_), &[.., address]) | (Op::Call(_), &[.., address, _]) => {
                address
            }
            _ => return None,
        };
        let (&slot, &ty) = self.slots.get_key_value(&address.as_inst()?)?;
        Some((
            slot,
            match data.op {
                Op::Load(_) => SlotUse::Read,
                Op::Store(_) => SlotUse::Write(data.operands[0]),
                _ => SlotUse::Write(self.func.context.undef(ty)),
            },
        ))
    }

    /// Whether the callee of `call` cannot have learnt an address on this call's stack.
    pub(super) fn hides_stack_from(&self, call: Inst) -> bool {
        let is_copied = |&attrs| {
            ["byval", "inalloca", "preallocated"]
                .iter()
                .any(|name| self.func.context.has_attribute(attrs, name))
        };
        !self.func.signature.param_attrs.iter().any(is_copied)
            && !self.after_leak.get_or_init(|| after_leak(self.func)).contains(&call)
    }

    /// The size and alignment of an `alloca`, if they are fixed.
    pub fn extent(&self, inst: Inst) -> Option<(u64, u64)> {
        let (context, data) = (&self.func.context, &self.func[inst]);
        let Op::Alloca { ty, align, in_alloca: false, swift_error: false } = data.op else {
            return None;
        };
        let count = data.operands.first().map_or(Some(1), |&it| context.as_int(it)?.to_u64())?;
        Some((
            context.alloc_size(ty)?.checked_mul(count)?,
            align.map(|it| it.bytes()).or(context.preferred_alignment(ty))?,
        ))
    }

    /// The object that `inst` makes, if it is an `alloca` that runs once.
    pub(super) fn local(&self, inst: Inst) -> Option<Object> {
        let (size, align) = self.extent(inst)?;
        let runs_once = |func: &Function| !has(func, inst) || func.block_of(inst) == func.entry();
        if !runs_once(self.func) || !self.twin.is_none_or(runs_once) {
            return None;
        }
        let is_object = |&it: &Inst| self.extent(it).is_some() && !self.slots.contains_key(&it);
        let number = match self.twin {
            Some(_) => inst.index(),
            None => self.func.insts_before(inst).filter(is_object).count(),
        };
        // Markers on either side count for both, so that both name the same object.
        let is_marked =
            |func: &Function| has(func, inst) && func.users(inst).any(|it| is_marker(func, it));
        let has_lifetime = is_marked(self.func) || self.twin.is_some_and(is_marked);
        Some(Object::Local { number: number as u32, size, align, has_lifetime })
    }
}

/// The instructions that may give away an address on the stack, and all that can run after one.
fn after_leak(func: &Function) -> FxHashSet<Inst> {
    let insts = func.blocks().flat_map(|block| func.insts(block));
    // Such as `va_start`, `stacksave` and `frameaddress`.
    let shows_stack = |&inst: &Inst| {
        let callee = func[inst].operands.last().filter(|_| matches!(func[inst].op, Op::Call(_)));
        let name = callee.and_then(|&callee| intrinsic_name(&func.context, callee));
        name.is_some_and(|name| name.starts_with("va_") || func[inst].ty.is_ptr())
    };
    let mut leaks = Vec::from_iter(insts.clone().filter(shows_stack));
    let mut pointers =
        Vec::from_iter(insts.clone().filter(|&inst| matches!(func[inst].op, Op::Alloca { .. })));
    let mut seen = FxHashSet::default();
    while let Some(pointer) = pointers.pop() {
        for user in func.users(pointer) {
            match func[user].op {
                Op::Load(access) if access.is_simple() => {}
                Op::Store(access) if access.is_simple() && func[user].operands[0] != pointer => {}
                Op::GetElementPtr { .. } | Op::Phi | Op::Select => {
                    pointers.extend(seen.insert(user).then_some(user))
                }
                _ => leaks.push(user),
            }
        }
    }
    // `longjmp` can come back to `setjmp` after a leak, though no edge shows it.
    let returns_twice = |&inst: &Inst| {
        let contracts = || [Contract::of(func, inst), Contract::of_callee(func, inst)];
        let says_so =
            |contract: &Contract| contract.attribute(&func.context, "returns_twice").is_some();
        func[inst].op.call().is_some() && contracts().iter().any(says_so)
    };
    if !leaks.is_empty() {
        leaks.extend(insts.filter(returns_twice));
    }
    let mut after = FxHashSet::default();
    while let Some(inst) = leaks.pop() {
        if after.insert(inst) {
            leaks.extend(func.insts_after(inst).next());
            let succs = func[inst].blocks.iter().filter(|_| func[inst].op.is_terminator());
            leaks.extend(succs.filter_map(|&succ| func.insts(succ).next()));
        }
    }
    after
}

fn is_marker(func: &Function, inst: Inst) -> bool {
    let callee = func[inst].operands.last().filter(|_| matches!(func[inst].op, Op::Call(_)));
    callee
        .and_then(|&it| intrinsic_name(&func.context, it))
        .is_some_and(|it| it.starts_with("lifetime."))
}

/// Whether `func` has `inst`, which may be newer than anything in it.
pub fn has(func: &Function, inst: Inst) -> bool {
    inst < func.next_inst_id() && func.has_inst(inst)
}
