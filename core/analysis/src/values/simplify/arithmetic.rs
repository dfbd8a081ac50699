//! `add`, `sub` and `mul`.

use phiscope_ir::{BinaryOp, CastOp, InstData, Op, Value};

use super::Simplifier;
use super::law::Variable::*;
use super::law::opcodes::binary;
use super::law::{Match, Row, law, procedure};
use crate::operation;
use crate::values::matchers::Matchers;
use crate::values::offsets::Address;

pub(super) const LAWS: &[Row] = &[
    law("add-undef", "x + undef = undef"),
    law("add-zero", "x + 0 = x"),
    law("add-negation", "x + (0 - x) = 0"),
    law("add-opposite-differences", "(x - y) + (y - x) = 0"),
    law("add-difference", "x + (y - x) = y"),
    law("add-complement", "x + ~x = -1"),
    // Both operations flip the top bit.
    law("add-sign-bit", "(x ^ MIN) + MIN = x"),
    // Unless x is 0, the sum is poison.
    law("add-all-ones", "x +[nuw] -1 = -1"),
    law("add-booleans", "p + q = p ^ q"),
    //
    law("sub-undef", "x - undef = undef"),
    law("sub-from-undef", "undef - x = undef"),
    law("sub-zero", "x - 0 = x"),
    law("sub-self", "x - x = 0"),
    law("negate-unsigned", "0 -[nuw] x = 0"),
    law("negate-zero-or-min-signed", "0 -[nsw] x = 0").when(ZERO_OR_MIN, is_zero_or_min),
    law("negate-zero-or-min", "0 - x = x").when(ZERO_OR_MIN, is_zero_or_min),
    law("sub-from-mask", "c -[nuw] (x ^ c) = x").when(LOW_MASK, is_low_mask),
    law("sub-from-sum", "(x + y) - z = (y - z) + x"),
    law("sub-sum", "x - (y + z) = (x - y) - z"),
    law("sub-difference", "x - (y - z) = (x - y) + z"),
    law("sub-truncations", "trunc(x) - trunc(y) = trunc(x - y)"),
    procedure(
        "sub-addresses",
        binary(&[BinaryOp::Sub]),
        "the two addresses are at constant offsets from the same pointer",
        pointer_difference,
    ),
    law("sub-booleans", "p - q = p ^ q"),
    //
    law("mul-zero", "x * 0 = 0"),
    law("mul-undef", "x * undef = 0"),
    law("mul-one", "x * 1 = x"),
    law("mul-quotient", "(x $[exact] y) * y = x").each(&["udiv", "sdiv"]),
    // On one bit, -1 * -1 overflows and every other product is 0.
    law("mul-booleans-signed", "p *[nsw] q = false"),
    law("mul-booleans", "p * q = p & q"),
];

const ZERO_OR_MIN: &str = "x is 0 or the smallest signed number";

fn is_zero_or_min(found: &Match) -> bool {
    found.bits(X).zeros.is_signed_max()
}

pub(super) const LOW_MASK: &str = "c is one less than a power of two";

pub(super) fn is_low_mask(found: &Match) -> bool {
    (found.constant(C) & &found.constant(C).plus(1)).is_zero()
}

/// `ptrtoint (p + c) - ptrtoint (p + d) → c - d`
fn pointer_difference(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, x, y) = (simplifier.query.func, data.operands[0], data.operands[1]);
    let address = |int| {
        let is_cast = |op| matches!(op, Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr));
        Address::of(func, operation(func, int).filter(|cast| is_cast(cast.op))?.operands[0], false)
    };
    let (left, right, bits) = (address(x)?, address(y)?, func.width(x)?);
    // A wider integer would show whether the address had wrapped.
    let is_exact = bits <= left.offset.bits() || left.in_bounds && right.in_bounds;
    (left.base == right.base && is_exact)
        .then(|| func.context.int((&left.offset - &right.offset).sext(bits)))
}
