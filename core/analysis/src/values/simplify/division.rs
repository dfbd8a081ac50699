//! `udiv`, `sdiv`, `urem` and `srem`. Dividing by zero is undefined behaviour, so the divisor
//! may be taken not to be zero.

use phiscope_ir::BinaryOp::{SDiv, SRem};
use phiscope_ir::{Int, IntPredicate, Op};

use super::law::Variable::*;
use super::law::{Match, Row, law};
use crate::values::matchers::{Comparison, Matchers};

const ALL: &[&str] = &["udiv", "sdiv", "urem", "srem"];
pub(super) const QUOTIENTS: &[&str] = &["udiv", "sdiv"];
const REMAINDERS: &[&str] = &["urem", "srem"];

pub(super) const LAWS: &[Row] = &[
    law("divide-by-zero", "x $ 0 = poison").each(ALL),
    law("divide-by-undef", "x $ undef = poison").each(ALL),
    law("divide-by-known-zero", "x $ y = poison")
        .each(ALL)
        .when("y is always 0", |found| found.bits(Y).max(false).is_zero()),
    law("divide-zero", "0 $ x = 0").each(ALL),
    law("divide-undef", "undef $ x = 0").each(ALL),
    law("div-self", "x $ x = 1").each(QUOTIENTS),
    law("rem-self", "x $ x = 0").each(REMAINDERS),
    law("div-one", "x $ 1 = x").each(QUOTIENTS),
    law("rem-one", "x $ 1 = 0").each(REMAINDERS),
    law("div-zero-or-one", "x $ y = x").each(QUOTIENTS).when(ZERO_OR_ONE, is_zero_or_one),
    law("rem-zero-or-one", "x $ y = 0").each(REMAINDERS).when(ZERO_OR_ONE, is_zero_or_one),
    //
    law("udiv-product", "(x *[nuw] y) udiv y = x"),
    law("sdiv-product", "(x *[nsw] y) sdiv y = x"),
    law("urem-product", "(x *[nuw] y) urem y = 0"),
    law("srem-product", "(x *[nsw] y) srem y = 0"),
    law("udiv-exact-product", "(x *[nsw] c) udiv[exact] c = x").when(NO_POWER, is_no_power_of_two),
    law("sdiv-exact-product", "(x *[nuw] c) sdiv[exact] c = x").when(NO_POWER, is_no_power_of_two),
    // These products cannot overflow either.
    law("div-rounded", "((x $ y) * y) $ y = x $ y").each(QUOTIENTS),
    law("urem-rounded", "((x udiv y) * y) urem y = 0"),
    law("srem-rounded", "((x sdiv y) * y) srem y = 0"),
    law("div-smaller", "x $ y = 0").each(QUOTIENTS).when(SMALLER, is_smaller),
    law("rem-smaller", "x $ y = x").each(REMAINDERS).when(SMALLER, is_smaller),
    // MIN is its own negation, which `nsw` rules out.
    law("sdiv-by-negation", "x sdiv (0 -[nsw] x) = -1"),
    law("sdiv-negation", "(0 -[nsw] x) sdiv x = -1"),
    law("sdiv-opposite-differences", "(x -[nsw] y) sdiv (y -[nsw] x) = -1"),
    law("div-inexact", "x $[exact] c = poison")
        .each(QUOTIENTS)
        .when("c ends in more zero bits than x does", |found| {
            found.bits(X).ones.trailing_zeros() < found.constant(C).trailing_zeros()
        }),
    law("srem-by-negation", "x srem (0 - x) = 0"),
    law("srem-negation", "(0 - x) srem x = 0"),
    law("srem-opposite-differences", "(x - y) srem (y - x) = 0"),
    law("srem-extended-boolean", "x srem sext(p) = 0"),
    law("urem-shifted", "(x <<[nuw] y) urem x = 0"),
    law("srem-shifted", "(x <<[nsw] y) srem x = 0"),
    law("urem-multiple", "(x *[nuw] c) urem d = 0").when(MULTIPLE, is_multiple),
    law("srem-multiple", "(x *[nsw] c) srem d = 0").when(MULTIPLE, is_multiple),
];

fn is_signed(found: &Match) -> bool {
    matches!(found.data.op, Op::Binary(SDiv | SRem))
}

const NO_POWER: &str = "c is not a power of two";

fn is_no_power_of_two(found: &Match) -> bool {
    !found.constant(C).is_power_of_two()
}

const ZERO_OR_ONE: &str = "y is 0 or 1, and dividing by 0 is undefined";

fn is_zero_or_one(found: &Match) -> bool {
    found.bits(Y).max(false).is_one()
}

const MULTIPLE: &str = "c is a multiple of d";

fn is_multiple(found: &Match) -> bool {
    let divide = if is_signed(found) { Int::sdiv_rem } else { Int::udiv_rem };
    divide(found.constant(C), found.constant(D)).is_some_and(|(_, remainder)| remainder.is_zero())
}

const SMALLER: &str = "x is always nearer to 0 than y";

fn is_smaller(found: &Match) -> bool {
    use IntPredicate::*;
    let Some(inner) = found.simplifier.nested() else { return false };
    let (x, y, signed) = (found[X], found[Y], is_signed(found));
    let holds = |predicate, a, b| inner.proves(Comparison::new(predicate, a, b));
    let constant = |int: Int| inner.context().int_or_splat(inner.type_of(x), int);
    match (found.int(x), found.int(y)) {
        (_, Some(c)) if !signed && Ult.holds(&found.bits(X).max(false), c) => true,
        _ if !signed => holds(Ult, x, y),
        _ if found.binary(SRem, x).is_some_and(|(_, divisor)| divisor == y) => true,
        (Some(c), _) if !c.is_signed_min() => {
            holds(Slt, y, constant(-&c.abs())) || holds(Sgt, y, constant(c.abs()))
        }
        (_, Some(c)) if c.is_signed_min() => holds(Ne, x, y),
        (_, Some(c)) => holds(Sgt, x, constant(-&c.abs())) && holds(Slt, x, constant(c.abs())),
        _ => false,
    }
}
