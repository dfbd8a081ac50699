//! Arithmetic on integer constants.

use phiscope_ir::{BinaryOp, CastOp, Flags, Function, Int, Op, Type, Value};

use super::expression;
use crate::values::matchers::Matchers;
use crate::values::{Query, known_bits};
use crate::{base_and_offset, operation};

/// `None` stands for poison, or for undefined behaviour.
pub fn evaluate(op: BinaryOp, x: &Int, y: &Int) -> Option<Int> {
    use BinaryOp::*;
    let amount = || y.to_u64().filter(|&it| it < x.bits().into()).map(|it| it as u32);
    Some(match op {
        Add => x + y,
        Sub => x - y,
        Mul => x * y,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        UDiv => x.udiv_rem(y)?.0,
        URem => x.udiv_rem(y)?.1,
        SDiv => x.sdiv_rem(y)?.0,
        SRem => x.sdiv_rem(y)?.1,
        Shl => x.shl(amount()?),
        LShr => x.lshr(amount()?),
        AShr => x.ashr(amount()?),
        FAdd | FSub | FMul | FDiv | FRem => unreachable!("not an integer operation"),
    })
}

pub fn binary(func: &Function, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let (context, ty) = (&func.context, func.type_of(x));
    if func.is_poison(x) || func.is_poison(y) {
        return Some(context.poison(ty));
    }
    if let (Some(x), Some(y)) = (func.int(x), func.int(y)) {
        return Some(evaluate(op, x, y).map_or_else(|| context.poison(ty), |it| context.int(it)));
    }
    // x + 0 → x, and the like
    let is_neutral = |it| match op {
        BinaryOp::Mul | BinaryOp::UDiv | BinaryOp::SDiv => func.is_one(it),
        BinaryOp::And => func.is_all_ones(it),
        BinaryOp::URem | BinaryOp::SRem => false,
        _ => func.is_zero(it),
    };
    match () {
        _ if is_neutral(y) => Some(x),
        _ if is_neutral(x) && op.is_commutative() => Some(y),
        _ if context.is_undef_or_poison(x) || context.is_undef_or_poison(y) => {
            with_undef(func, op, x, y)
        }
        _ => with_address(func, op, x, y),
    }
}

/// An undef may be any value, so we pick the one that gives the simplest result.
fn with_undef(func: &Function, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    use BinaryOp::*;
    let (context, ty) = (&func.context, func.type_of(x));
    let is_odd = |it| func.int(it).is_some_and(|it| it.bit(0));
    Some(match op {
        Xor if x == y => context.zero(ty),
        And | Or | Mul if x == y => x,
        Add | Sub | Xor => context.undef(ty),
        Mul if is_odd(x) || is_odd(y) => context.undef(ty),
        Or => context.int(Int::all_ones(ty.int_bits()?)),
        And | Mul => context.zero(ty),
        _ if context.is_undef_or_poison(y) || func.is_zero(y) => context.poison(ty),
        _ => context.zero(ty),
    })
}

/// One operand is an expression such as `ptrtoint (ptr @g to i64)`.
fn with_address(func: &Function, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let ty = func.type_of(x);
    let address = |value| {
        let cast = operation(func, value).filter(|it| it.op == Op::Cast(CastOp::PtrToInt))?;
        // A wider integer would show whether the address had wrapped.
        (func.width(cast.operands[0]) >= ty.int_bits())
            .then(|| base_and_offset(func, cast.operands[0]))
    };
    match op {
        // (@g + a) - (@g + b) → a - b
        BinaryOp::Sub
            if let Some(((base, a), (other, b))) = address(x).zip(address(y))
                && base == other =>
        {
            Some(func.context.int(Int::new(ty.int_bits()?, i128::from(a) - i128::from(b))))
        }
        // A divisor of one bit is 1, or else the division is undefined.
        BinaryOp::UDiv | BinaryOp::SDiv if ty == Type::BOOL => Some(x),
        BinaryOp::URem | BinaryOp::SRem if ty == Type::BOOL => Some(func.context.zero(ty)),
        // The alignment of an address may settle every bit.
        BinaryOp::And => {
            let [x, y] = [x, y].map(|it| known_bits(Query::new(func), it));
            let known = x?.binary(op, Flags::empty(), &y?);
            known.mask().is_all_ones().then(|| func.context.int(known.ones))
        }
        BinaryOp::Sub | BinaryOp::Xor if x == y => Some(func.context.zero(ty)),
        BinaryOp::Add | BinaryOp::Xor if func.int(x).is_some() => binary(func, op, y, x),
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor => {
            expression(func, Op::Binary(op), Flags::empty(), ty, &[x, y])
        }
        _ => None,
    }
}
