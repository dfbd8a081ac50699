//! Pointers seen as a base plus a constant, for comparing and subtracting them.

use phiscope_ir::{
    AttributeValue, CastOp, ConstKind, EntityRef, Flags, Function, GlobalKind, Int, Linkage, Op,
    Type, Value,
};

use super::intrinsic::returned_argument;
use super::matchers::{Comparison, Matchers};
use crate::{gep_offset, operation};

/// How many offsets are followed. Unreachable code can make them a cycle.
const MAX_CHAIN_LENGTH: usize = 16;

pub(super) struct Address {
    pub base: Value,
    /// In bytes. It is as wide as the pointer, and wraps as the pointer does.
    pub offset: Int,
    /// Whether every step from the base promises to stay in its object.
    pub in_bounds: bool,
}

impl Address {
    /// `None` unless `pointer` is a single pointer.
    pub fn of(func: &Function, pointer: Value, in_bounds_only: bool) -> Option<Address> {
        let bits = func.width(pointer).filter(|_| func.type_of(pointer).is_ptr())?;
        let start = Address { base: pointer, offset: Int::zero(bits), in_bounds: true };
        let step = |so_far: &Address| {
            if let Some(base) = returned_argument(func, so_far.base) {
                return Some(Address { base, offset: so_far.offset.clone(), ..*so_far });
            }
            let step = operation(func, so_far.base)?;
            let (bytes, in_bounds) = match step.op {
                Op::Cast(CastOp::BitCast) => (0, true),
                Op::GetElementPtr { source } => {
                    let offset = gep_offset(func, source, &step.operands[1..])?;
                    (
                        offset.scaled.is_empty().then_some(offset.constant)?,
                        step.flags.contains(Flags::INBOUNDS),
                    )
                }
                _ => return None,
            };
            let (base, offset) = (step.operands[0], so_far.offset.plus(bytes.into()));
            (func.type_of(base).is_ptr() && (in_bounds || !in_bounds_only)).then_some(Address {
                base,
                offset,
                in_bounds: in_bounds && so_far.in_bounds,
            })
        };
        std::iter::successors(Some(start), step).take(MAX_CHAIN_LENGTH).last()
    }
}

/// Decides a comparison of two pointers that have the same base.
pub(super) fn compare_offsets(func: &Function, asked: Comparison) -> Option<bool> {
    // An object never spans the end of the address space, but it may span the middle.
    if asked.predicate.is_signed() {
        return None;
    }
    let address = |pointer| Address::of(func, pointer, !asked.predicate.is_equality());
    let (left, right) = (address(asked.left)?, address(asked.right)?);
    (left.base == right.base)
        .then(|| asked.predicate.accepts(left.offset.signed_cmp(&right.offset)))
}

/// The type of the copy that `base` points to, if it is a `byval` parameter.
pub(super) fn copied_argument(func: &Function, base: Value) -> Option<Type> {
    let Value::Arg(arg) = base else { return None };
    match func.context.attribute(*func.signature.param_attrs.get(arg.index())?, "byval")? {
        AttributeValue::Type(ty) => Some(ty),
        _ => None,
    }
}

/// The bytes in the stack slot, `byval` copy or global variable at `base`, if it is sure to exist.
pub(super) fn object_size(func: &Function, base: Value) -> Option<u64> {
    let context = &func.context;
    if let Some(&ConstKind::Global(name)) = context.const_kind(base) {
        let global =
            context.global(name).filter(|it| it.linkage == Linkage::Exact && !it.implied)?;
        let GlobalKind::Variable { ty, .. } = global.kind else { return None };
        return context.alloc_size(ty);
    }
    if let Some(ty) = copied_argument(func, base) {
        return context.alloc_size(ty);
    }
    let slot = func.definition(base)?;
    let Op::Alloca { ty, .. } = slot.op else { return None };
    let count = slot.operands.first().map_or(Some(1), |&count| func.int(count)?.to_u64())?;
    context.alloc_size(ty)?.checked_mul(count)
}
