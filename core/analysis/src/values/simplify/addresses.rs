//! `getelementptr`.

use phiscope_ir::{BinaryOp, CastOp, Flags, Function, InstData, Op, Value};

use super::Simplifier;
use super::law::opcodes::GEP;
use super::law::{Row, procedure};
use crate::values::as_not;
use crate::values::fold::fold;
use crate::values::matchers::Matchers;
use crate::values::offsets::Address;
use crate::{gep_offset, underlying_object};

pub(super) const LAWS: &[Row] = &[
    procedure("gep-undef", GEP, "the pointer that it starts from is undef", |simplifier, data| {
        simplifier.is_undef(data.operands[0]).then(|| simplifier.context().undef(data.ty))
    }),
    procedure(
        "gep-zero",
        GEP,
        "every index is 0, so the address does not change",
        |simplifier, data| {
            let is_zero = data.operands[1..].iter().all(|&index| simplifier.is_zero(index));
            is_zero.then(|| base(simplifier.query.func, data))?
        },
    ),
    procedure("gep-empty-elements", GEP, "the elements take up no room", |simplifier, data| {
        let func = simplifier.query.func;
        (stride(func, data)? == 0).then(|| base(func, data))?
    }),
    procedure(
        "gep-distance",
        GEP,
        "the index is the distance from the first pointer to that one, within one object",
        moved_by_distance,
    ),
    procedure(
        "gep-minus-own-address",
        GEP,
        "the index takes away the pointer's own address, and leaves only a constant offset",
        without_own_address,
    ),
];

/// The pointer that `data` starts from, unless a vector of indices makes many of it.
fn base(func: &Function, data: &InstData) -> Option<Value> {
    Some(data.operands[0]).filter(|&base| func.type_of(base) == data.ty)
}

/// The size of an element, if `data` has just one index.
fn stride(func: &Function, data: &InstData) -> Option<u64> {
    let (Op::GetElementPtr { source }, 2) = (data.op, data.operands.len()) else { return None };
    func.context.alloc_size(source)
}

/// `p + (q - p) → q`
fn moved_by_distance(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, index) = (simplifier.query.func, *data.operands.get(1)?);
    let (end, start) = func.binary(BinaryOp::Sub, in_bytes(func, index, stride(func, data)?)?)?;
    let (base, end) = (base(func, data)?, func.cast(CastOp::PtrToInt, end)?);
    (func.cast(CastOp::PtrToInt, start) == Some(base)
        && func.width(index) == func.width(base)
        && func.type_of(end) == data.ty
        && underlying_object(func, end) == underlying_object(func, base))
    .then_some(end)
}

/// The number of bytes that was divided by `stride`, with nothing left over, to give `index`.
fn in_bytes(func: &Function, index: Value, stride: u64) -> Option<Value> {
    if stride == 1 {
        return Some(index);
    }
    let (op, bytes, by) = func.any_binary(index)?;
    let by = func.int(by)?.to_u64()?;
    let divides = match op {
        BinaryOp::SDiv => by == stride,
        BinaryOp::AShr => stride.is_power_of_two() && by == stride.ilog2().into(),
        _ => false,
    };
    (divides && func.has_flag(index, Flags::EXACT)).then_some(bytes)
}

/// `(p + c) - ptrtoint p → inttoptr c`
fn without_own_address(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, &index) = (simplifier.query.func, data.operands.last()?);
    let (address, shortfall) = func
        .negated(index)
        .map(|address| (address, 0))
        .or_else(|| Some((as_not(func, index)?, 1)))?;
    let Op::GetElementPtr { source } = data.op else { return None };
    let (start, step) = (
        Address::of(func, base(func, data)?, true)?,
        gep_offset(func, source, &data.operands[1..])?,
    );
    let rest = start.offset.plus(-shortfall);
    // `inttoptr 0` is null, which may not be used to reach the object.
    (func.cast(CastOp::PtrToInt, address) == Some(start.base)
        && func.width(index) == Some(rest.bits())
        && step.constant == 0
        && step.scaled[..] == [(index, 1)]
        && !rest.is_zero())
    .then(|| {
        fold(func, Op::Cast(CastOp::IntToPtr), Flags::empty(), data.ty, &[func.context.int(rest)])
    })?
}
