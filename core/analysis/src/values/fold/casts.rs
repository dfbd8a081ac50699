//! Casts of constants.

use phiscope_ir::{CastOp, ConstKind, Flags, FloatKind, Function, Int, Op, Type, Value};

use super::{aggregates, expression, floats};
use crate::operation;
use crate::values::matchers::Matchers;
use crate::values::offsets::Address;

/// A cast of one lane, other than `bitcast`.
pub fn cast(func: &Function, op: CastOp, value: Value, ty: Type) -> Option<Value> {
    use CastOp::*;
    let context = &func.context;
    if func.is_poison(value) {
        return Some(context.poison(ty));
    }
    if context.is_undef_or_poison(value) {
        // These cannot give every value of the new type, so their result is not undef.
        let widens = || func.width(value) < func.width(context.undef(ty));
        let is_partial = matches!(op, ZExt | SExt | UiToFp | SiToFp)
            || matches!(op, IntToPtr | PtrToInt) && widens();
        return Some(if is_partial { context.zero(ty) } else { context.undef(ty) });
    }
    if context.is_zero(value) && op != AddrSpaceCast {
        return Some(context.zero(ty));
    }
    let inner =
        |op| operation(func, value).filter(|it| it.op == Op::Cast(op)).map(|it| it.operands[0]);
    match (op, func.int(value)) {
        (Trunc | ZExt, Some(int)) => Some(context.int(int.zext(ty.int_bits()?))),
        (SExt, Some(int)) => Some(context.int(int.sext(ty.int_bits()?))),
        (UiToFp | SiToFp, Some(int)) => floats::from_int(func, int, op == SiToFp, ty),
        (FpToUi | FpToSi, _) => floats::to_int(func, floats::float(func, value)?, op == FpToSi, ty),
        (FpTrunc | FpExt, _) => floats::rounded(func, ty, floats::float(func, value)?),
        // ptrtoint (inttoptr 8) → 8
        (PtrToInt | PtrToAddr, _)
            if let Some(int) = inner(IntToPtr).and_then(|it| context.as_int(it)) =>
        {
            Some(context.int(int.zext(func.width(value)?).zext(ty.int_bits()?)))
        }
        // ptrtoint (null + 8) → 8, which is how `sizeof` may be written
        (PtrToInt | PtrToAddr, _)
            if let Some(address) =
                Address::of(func, value, false).filter(|it| func.is_zero(it.base)) =>
        {
            Some(context.int(address.offset.zext(ty.int_bits()?)))
        }
        // inttoptr (ptrtoint @g) → @g
        (IntToPtr, _)
            if let Some(pointer) = inner(PtrToInt)
                && func.type_of(pointer) == ty
                && func.width(value) >= func.width(pointer) =>
        {
            Some(pointer)
        }
        (Trunc | PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast, _) => {
            expression(func, Op::Cast(op), Flags::empty(), ty, &[value])
        }
        _ => None,
    }
}

pub fn bitcast(func: &Function, value: Value, ty: Type) -> Option<Value> {
    let context = &func.context;
    match context.const_kind(value)? {
        _ if func.type_of(value) == ty => Some(value),
        kind @ (ConstKind::Undef | ConstKind::Poison) => Some(context.constant(ty, kind.clone())),
        ConstKind::Zero if context.is_vector(ty) => Some(context.zero(ty)),
        ConstKind::Expr { op: Op::Cast(CastOp::BitCast), operands, .. }
            if context[operands[0]].ty == ty =>
        {
            Some(operands[0].into())
        }
        ConstKind::Expr { .. } => {
            expression(func, Op::Cast(CastOp::BitCast), Flags::empty(), ty, &[value])
        }
        _ if context.is_vector(ty) && func.is_vector(value) => vector_bitcast(func, value, ty),
        _ => from_bits(func, &to_bits(func, value)?, ty),
    }
}

/// A new lane that comes only from undef lanes is undef.
fn vector_bitcast(func: &Function, value: Value, ty: Type) -> Option<Value> {
    let (context, from) = (&func.context, func.type_of(value));
    if context.shaped_like(from, context.scalar_type(ty)) == ty {
        return aggregates::lanewise(func, ty, &[value], &|ty, lanes| bitcast(func, lanes[0], ty));
    }
    let (old, new) = (aggregates::member_count(func, from)?, aggregates::member_count(func, ty)?);
    let numbers = from_bits(func, &to_bits(func, value)?, ty)?;
    let is_undef = |lane| {
        aggregates::member(func, value, lane).is_some_and(|it| context.is_undef_or_poison(it))
    };
    aggregates::build(func, ty, |lane| {
        // Where lanes are joined, LLVM takes undef as zero.
        let is_part_of_undef = new.is_multiple_of(old) && is_undef(lane * old / new);
        if is_part_of_undef {
            Some(context.undef(context.scalar_type(ty)))
        } else {
            aggregates::member(func, numbers, lane)
        }
    })
}

/// The widest vector that is put together or taken apart.
const MAX_BITS: u64 = 4096;

/// How far up the bits of a vector lane `index` lies.
fn lane_shift(func: &Function, index: u32, lanes: u32, lane_bits: u32) -> u32 {
    lane_bits * if func.context.data_layout.big_endian { lanes - 1 - index } else { index }
}

/// The bits of a number, a null pointer or a vector of them. Undef counts as zero.
pub fn to_bits(func: &Function, value: Value) -> Option<Int> {
    let (context, ty) = (&func.context, func.type_of(value));
    let bits = context.bit_size(ty).filter(|bits| (1..=MAX_BITS).contains(bits))? as u32;
    match context.const_kind(value)? {
        ConstKind::Int(int) => Some(int.clone()),
        ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => Some(Int::zero(bits)),
        &ConstKind::Float(float) if ty != Type::Float(FloatKind::PpcFp128) => {
            Some(Int::new(bits, float as i128))
        }
        _ => {
            let lanes = aggregates::member_count(func, ty)? as u32;
            (0..lanes).try_fold(Int::zero(bits), |all, index| {
                let lane = to_bits(func, aggregates::member(func, value, index.into())?)?;
                Some(&all | &lane.zext(bits).shl(lane_shift(func, index, lanes, lane.bits())))
            })
        }
    }
}

/// The constant of type `ty` that has these bits.
pub fn from_bits(func: &Function, bits: &Int, ty: Type) -> Option<Value> {
    let context = &func.context;
    match ty {
        _ if context.bit_size(ty) != Some(bits.bits().into()) => None,
        _ if bits.is_zero() => Some(context.zero(ty)),
        Type::Int(_) => Some(context.int(bits.clone())),
        Type::Float(FloatKind::PpcFp128) => None,
        Type::Float(_) => Some(context.constant(ty, ConstKind::Float(floats::to_u128(bits)?))),
        Type::Ptr(space) if context.data_layout.non_integral.contains(&space) => None,
        Type::Ptr(_) => cast(func, CastOp::IntToPtr, context.int(bits.clone()), ty),
        _ => {
            let lanes = aggregates::member_count(func, ty)? as u32;
            let width = bits.bits() / lanes;
            aggregates::build(func, ty, |index| {
                let lane = bits.lshr(lane_shift(func, index as u32, lanes, width)).zext(width);
                from_bits(func, &lane, context.scalar_type(ty))
            })
        }
    }
}
