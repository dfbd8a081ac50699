//! The conditions that several rules check.

use phiscope_ir::{Function, Inst, Op, Value};

use super::slices::Obstacle;
use crate::mem2reg::how_it_escapes;
use crate::{Condition, Search};

pub static PRIVATE: Condition = Condition::correct(
    "address-stays-private",
    "The address of {slot} does not escape, so no other code can access it",
    "The address of {slot} {escape}, so other code may read or write it",
);
pub static CONSTANT_OFFSETS: Condition = Condition::correct(
    "constant-offsets",
    "The bytes that each access touches are known, because every index is a constant",
    "The index {index} of {culprit} is not a constant, so an access through {culprit} may touch \
     any part of {slot}",
);
pub static NOT_VOLATILE: Condition = Condition::correct(
    "not-volatile",
    "{access} is not volatile",
    "{access} is volatile, so it must stay one access",
)
.rarely_fails();

/// Checks [`PRIVATE`] and [`CONSTANT_OFFSETS`].
pub fn check_known(search: &mut Search, slot: Inst, obstacles: &[Obstacle]) -> Option<()> {
    let func = search.func;
    let (mut escape, mut gep) = (None, None);
    for &obstacle in obstacles {
        match obstacle {
            Obstacle::Escape(user) => escape = escape.or(Some(user)),
            Obstacle::VariableOffset(inst) => gep = gep.or(Some(inst)),
        }
    }
    check_none!(search, PRIVATE, escape, slot, escape = escape.map(|it| how_it_escapes(func, it)));
    let index = gep.and_then(|gep| variable_index(func, gep));
    check_none!(search, CONSTANT_OFFSETS, gep, slot, index);
    Some(())
}

pub fn variable_index(func: &Function, gep: Inst) -> Option<Value> {
    let indices = &func[gep].operands[1..];
    let variable = indices.iter().find(|&&index| func.context.as_int(index).is_none());
    variable.or(indices.last()).copied()
}

/// Whether `slot` is declared as a struct or an array.
pub fn is_aggregate(func: &Function, slot: Inst) -> bool {
    matches!(func[slot].op, Op::Alloca { ty, .. } if !super::types::is_scalar(&func.context, ty))
}
