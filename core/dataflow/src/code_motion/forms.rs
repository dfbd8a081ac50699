//! What an instruction computes, as the textbook writes it: `a + b`, where `a` may be a stack slot.

use phiscope_analysis::{call_has, has_side_effects, is_intrinsic, may_write};
use phiscope_ir::{EntitySet, Flags, Function, Inst, Op, Type, Value};
use smallvec::SmallVec;

/// A load that is further above its user is not taken for the name of a variable.
const MAX_DISTANCE_TO_LOAD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Value(Value),
    /// Whatever this slot holds at the time.
    Slot(Inst),
    /// Whichever SSA version of this variable is the current one. See `versions.rs`.
    Versioned(u32),
}

/// Two computations are of the same expression if they have the same form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub operands: SmallVec<[Operand; 2]>,
}

/// Knows which instructions can change each stack slot.
pub struct Slots {
    /// Those that are only loaded and stored, so that no pointer or call can reach them.
    private: EntitySet<Inst>,
}

/// The slot in the entry block that `inst` loads or stores the whole of.
pub(super) fn accessed_slot(func: &Function, inst: Inst) -> Option<Inst> {
    let (address, ty) = match (func[inst].op, &func[inst].operands[..]) {
        (Op::Load(access), &[address]) if access.is_simple() => (address, func[inst].ty),
        (Op::Store(access), &[value, address]) if access.is_simple() && value != address => {
            (address, func.type_of(value))
        }
        _ => return None,
    };
    let slot = func.defined_in(address, func.entry())?;
    let holds_one = matches!(func[slot].op, Op::Alloca { ty: held, .. } if held == ty)
        && func[slot].operands.is_empty();
    holds_one.then_some(slot)
}

/// The slot that `inst` creates, assigns, or starts or ends the life of.
pub(super) fn assigned_slot(func: &Function, inst: Inst) -> Option<Inst> {
    match func[inst].op {
        Op::Alloca { .. } => Some(inst),
        Op::Store(_) => accessed_slot(func, inst),
        _ if is_intrinsic(func, inst, "lifetime") => {
            func[inst].operands.iter().find_map(|operand| operand.as_inst())
        }
        _ => None,
    }
}

/// Whether `inst` may change a slot whose address is taken, without naming it.
pub(super) fn writes_through_pointer(func: &Function, inst: Inst) -> bool {
    may_write(func, inst) && accessed_slot(func, inst).is_none()
}

impl Slots {
    pub fn new(func: &Function) -> Slots {
        // `setjmp` returns a second time, with whatever the slots hold by then.
        let can_jump_back = func
            .blocks()
            .flat_map(|block| func.insts(block))
            .any(|inst| call_has(func, inst, "returns_twice"));
        let is_private = |&slot: &Inst| {
            let names_it = |user| {
                accessed_slot(func, user) == Some(slot) || is_intrinsic(func, user, "lifetime")
            };
            matches!(func[slot].op, Op::Alloca { .. })
                && !can_jump_back
                && func.users(slot).all(names_it)
        };
        let mut private = EntitySet::new();
        private.extend(func.insts(func.entry()).filter(is_private));
        Slots { private }
    }

    pub fn is_private(&self, slot: Inst) -> bool {
        self.private.contains(slot)
    }

    pub fn may_change(&self, func: &Function, inst: Inst, slot: Inst) -> bool {
        assigned_slot(func, inst) == Some(slot)
            || (!self.is_private(slot) && writes_through_pointer(func, inst))
    }

    /// Whether a computation that may trap must stay below `inst`. Nobody can see an assignment to
    /// a private slot, so that is no obstacle.
    pub fn is_barrier(&self, func: &Function, inst: Inst) -> bool {
        has_side_effects(func, inst)
            && !assigned_slot(func, inst).is_some_and(|slot| self.is_private(slot))
    }

    /// `None` unless `inst` is arithmetic. No operand of the result is [`Operand::Versioned`].
    pub fn form_of(&self, func: &Function, inst: Inst) -> Option<Form> {
        let data = &func[inst];
        let operand = |&value: &Value| {
            self.slot_read(func, value, inst).map_or(Operand::Value(value), Operand::Slot)
        };
        (matches!(data.op, Op::Binary(_) | Op::FNeg) && data.ty != Type::BOOL).then(|| Form {
            op: data.op,
            ty: data.ty,
            flags: data.flags,
            operands: data.operands.iter().map(operand).collect(),
        })
    }

    /// The slot that `value` was loaded from, if it still holds that value at `user`.
    fn slot_read(&self, func: &Function, value: Value, user: Inst) -> Option<Inst> {
        let load = func.defined_in(value, func.block_of(user))?;
        let slot = accessed_slot(func, load)?;
        // Such a load may give poison, where another load of the slot does not.
        let has_promise =
            ["range", "nofpclass"].iter().any(|kind| func.metadata(load, kind).is_some());
        let mut above = func.insts_before(user).take(MAX_DISTANCE_TO_LOAD);
        (!has_promise
            && above.find(|&inst| inst == load || self.may_change(func, inst, slot))? == load)
            .then_some(slot)
    }
}
