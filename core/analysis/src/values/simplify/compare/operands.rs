//! Comparisons in which one side is computed from the other, or both from a third value.

use phiscope_ir::BinaryOp::*;
use phiscope_ir::IntPredicate::{self, *};
use phiscope_ir::{Function, InstData, Int, Value};
use smallvec::{SmallVec, smallvec};

use super::EQUALITIES;
use super::casts::{EITHER_SIGN, UNSIGNED};
use crate::values::facts::predicate_implies;
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::{Comparison, Matchers, both_orders};
use crate::values::simplify::Simplifier;
use crate::values::simplify::law::Variable::*;
use crate::values::simplify::law::opcodes::ICMP;
use crate::values::simplify::law::{Match, Row, always, law, procedure};

const UNSIGNED_ORDERS: &[&str] = &["ult", "ule", "ugt", "uge"];
const SIGNED_ORDERS: &[&str] = &["slt", "sle", "sgt", "sge"];

pub(in crate::values::simplify) const LAWS: &[Row] = &[
    law("cancel-addend", "((x + y) $ x) = (y $ 0)").each(EQUALITIES),
    law("cancel-addend-unsigned", "((x +[nuw] y) $ x) = (y $ 0)").each(UNSIGNED_ORDERS),
    law("cancel-addend-signed", "((x +[nsw] y) $ x) = (y $ 0)").each(SIGNED_ORDERS),
    law("cancel-sums", "((x + y) $ (x + z)) = (y $ z)").each(EQUALITIES),
    law("cancel-sums-unsigned", "((x +[nuw] y) $ (x +[nuw] z)) = (y $ z)").each(&["ult", "ule"]),
    law("cancel-sums-signed", "((x +[nsw] y) $ (x +[nsw] z)) = (y $ z)").each(&["slt", "sle"]),
    law("cancel-smaller-sum", "((x +[nsw] c) $ (x + d)) = (c $ d)").each(SIGNED_ORDERS).when(
        "d lies between 0 and c, so the second sum cannot overflow either",
        |found| {
            let (c, d) = (found.constant(C), found.constant(D));
            c.is_negative() == d.is_negative() && Ule.holds(&d.abs(), &c.abs())
        },
    ),
    //
    always("remainder-below-divisor", "(x urem y) $ y", Ult),
    always("remainder-below-divisor-signed", "(x urem y) $ y", Slt)
        .when("y is never negative", |found| found.bits(Y).is_non_negative()),
    always("lshr-shrinks", "(x lshr c) $ x", Ult).when("neither x nor c is 0", |found| {
        !found.constant(C).is_zero() && found.facts().is_non_zero(found[X])
    }),
    always("udiv-shrinks", "(x udiv c) $ x", Ult).when("x is not 0 and c is not 1", |found| {
        !found.constant(C).is_one() && found.facts().is_non_zero(found[X])
    }),
    always("or-keeps-sign", "(x | y) $ x", Sge)
        .when("y does not change the sign bit of x", |found| {
            found.bits(X).is_negative() || found.bits(Y).is_non_negative()
        }),
    always("or-sets-sign", "(x | y) $ x", Slt).when("y is negative and x is not", |found| {
        found.bits(X).is_non_negative() && found.bits(Y).is_negative()
    }),
    always("scaled-down", "((x * c) udiv d) $ x", Ule)
        .when("c is at most d", |found| Ule.holds(found.constant(C), found.constant(D))),
    always("scaled-down-by-lshr", "((x * c) lshr d) $ x", Ule).when(
        "c is at most 2 to the power d",
        |found| {
            power_of_two(found.constant(D))
                .is_some_and(|power| Ule.holds(found.constant(C), &power))
        },
    ),
    always("scaled-down-after-shl", "((x << c) udiv d) $ x", Ule).when(
        "2 to the power c is at most d",
        |found| {
            power_of_two(found.constant(C))
                .is_some_and(|power| Ule.holds(&power, found.constant(D)))
        },
    ),
    always("negated-zext-below", "(0 - zext(x)) $ c", Slt).when("c is positive", |found| {
        !found.constant(C).is_negative() && !found.constant(C).is_zero()
    }),
    always("negated-zext", "(0 - zext(x)) $ 0", Sle),
    always("and-fewer-bits", "(x & c) $ (x & d)", Ule).when(FEWER_BITS, has_fewer_bits),
    always("or-fewer-bits", "(x | c) $ (x | d)", Ule).when(FEWER_BITS, has_fewer_bits),
    always("and-fewer-bits-signed", "(x & c) $ (x & d)", Sle)
        .when(FEWER_LOW_BITS, has_fewer_low_bits),
    always("or-fewer-bits-signed", "(x | c) $ (x | d)", Sle)
        .when(FEWER_LOW_BITS, has_fewer_low_bits),
    always("saturated-sum-above", "uadd.sat(x, y) $ (x + y)", Uge),
    always("saturated-difference-below", "usub.sat(x, y) $ (x - y)", Ule),
    always("product-grows", "(x *[nuw] y) $ x", Uge)
        .when("y is not 0", |found| found.facts().is_non_zero(found[Y])),
    always("odd-minus-self", "(c - x) $ x", Ne).when("c is odd", |found| found.constant(C).bit(0)),
    always("shifted-bit", "(c << x) $ d", Ne).when("c has one bit set and d has more", |found| {
        found.constant(C).is_power_of_two() && found.constant(D).count_ones() > 1
    }),
    always("not-a-multiple", "(x *[nuw] c) $ d", Ne)
        .when(NO_MULTIPLE, |found| leaves_remainder(found, Int::udiv_rem)),
    always("not-a-multiple-signed", "(x *[nsw] c) $ d", Ne)
        .when(NO_MULTIPLE, |found| leaves_remainder(found, Int::sdiv_rem)),
    always("and-shrinks", "(x & y) $ x", Ule),
    always("or-grows", "(x | y) $ x", Uge),
    always("common-bound", "x $ y", Ule).when(
        "there is a value that x is never above and y is never below",
        |found| {
            let floors = bounds(found.func(), found[Y], Uge);
            bounds(found.func(), found[X], Ule).iter().any(|ceiling| floors.contains(ceiling))
        },
    ),
    procedure(
        "compare-min-max",
        ICMP,
        "a maximum is never below its operands, and a minimum is never above them",
        min_or_max,
    ),
    //
    law("cancel-shifted-value", "((x <<[nuw] y) $ (x <<[nuw] z)) = (y $ z)")
        .each(UNSIGNED)
        .when("x is not 0", |found| found.facts().is_non_zero(found[X])),
    law("cancel-shifted-value-signed", "((x <<[nuw nsw] y) $ (x <<[nuw nsw] z)) = (y $ z)")
        .each(&["slt", "sle"])
        .when("x is not 0", |found| found.facts().is_non_zero(found[X])),
    law("cancel-udiv", "((x udiv[exact] z) $ (y udiv[exact] z)) = (x $ y)").each(UNSIGNED),
    law("cancel-sdiv", "((x sdiv[exact] z) $ (y sdiv[exact] z)) = (x $ y)").each(EQUALITIES),
    law("cancel-lshr", "((x lshr[exact] z) $ (y lshr[exact] z)) = (x $ y)").each(UNSIGNED),
    law("cancel-ashr", "((x ashr[exact] z) $ (y ashr[exact] z)) = (x $ y)").each(EITHER_SIGN),
    law("cancel-shl-signed", "((x <<[nsw] z) $ (y <<[nsw] z)) = (x $ y)").each(EITHER_SIGN),
    law("cancel-shl", "((x <<[nuw] z) $ (y <<[nuw] z)) = (x $ y)").each(UNSIGNED),
];

fn power_of_two(exponent: &Int) -> Option<Int> {
    let exponent_fits = exponent.to_u64().filter(|&number| number < exponent.bits().into());
    exponent_fits.map(|number| Int::one(exponent.bits()).shl(number as u32))
}

const FEWER_BITS: &str = "every bit of c is in d too";
const FEWER_LOW_BITS: &str = "every bit of c is in d too, and they have the same sign";

fn has_fewer_bits(found: &Match) -> bool {
    (found.constant(C) & &!found.constant(D)).is_zero()
}

fn has_fewer_low_bits(found: &Match) -> bool {
    has_fewer_bits(found) && found.constant(C).is_negative() == found.constant(D).is_negative()
}

const NO_MULTIPLE: &str = "d is not a multiple of c";

fn leaves_remainder(found: &Match, divide: fn(&Int, &Int) -> Option<(Int, Int)>) -> bool {
    divide(found.constant(D), found.constant(C)).is_some_and(|(_, remainder)| !remainder.is_zero())
}

/// `value`, and each operand to which it always stands in the relation `Ule` or `Uge`.
fn bounds(func: &Function, value: Value, relation: IntPredicate) -> SmallVec<[Value; 3]> {
    let saturating = match Intrinsic::behind(func, value) {
        Some((Intrinsic::Saturating { op, signed: false }, &[a, b])) => Some((op, a, b)),
        _ => None,
    };
    match (relation, func.any_binary(value), saturating) {
        (Ule, Some((And, a, b)), _) | (Uge, Some((Or, a, b)), _) | (Uge, _, Some((Add, a, b))) => {
            smallvec![value, a, b]
        }
        (Ule, Some((URem | UDiv | LShr, a, _)), _) | (Ule, _, Some((Sub, a, _))) => {
            smallvec![value, a]
        }
        _ => smallvec![value],
    }
}

/// Reads `value` as the one of two values that wins a strict comparison.
pub(in crate::values::simplify) fn as_min_max(
    func: &Function,
    value: Value,
) -> Option<(IntPredicate, Value, Value)> {
    if let Some((Intrinsic::MinMax(wins), &[a, b])) = Intrinsic::behind(func, value) {
        return Some((wins, a, b));
    }
    let [p, a, b] = func.select(value)?;
    let test = func.comparison(p)?.about(a)?;
    let is_strict = !test.predicate.accepts(std::cmp::Ordering::Equal);
    let wins = if is_strict { test.predicate } else { test.predicate.inverse().swapped() };
    (test.right == b && !wins.is_equality()).then_some((wins, a, b))
}

/// The comments are written for `max`.
fn min_or_max(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    let asked = Comparison::of(data).filter(|asked| func.lane_type(asked.left).is_int())?;
    [asked, asked.swapped()].into_iter().find_map(
        |Comparison { predicate, left: x, right: y, .. }| {
            let (wins, a, b) = as_min_max(func, x)?;
            let at_least = wins.swapped().inverse();
            let shares_operand = |(loses, c, d)| {
                loses == wins.swapped() && [c, d].iter().any(|operand| [a, b].contains(operand))
            };
            let other = both_orders(a, b).find(|&(one, _)| one == y).map(|(_, other)| other);
            // max(y, a) >= y, max(a, b) >= min(a, c)
            if (other.is_some() || as_min_max(func, y).is_some_and(shares_operand))
                && let Some(outcome) = predicate_implies(at_least, predicate)
            {
                return Some(simplifier.truth(x, outcome));
            }
            // max(y, a) > y → a > y, max(y, a) == y → a <= y
            let on_operands =
                if predicate_implies(wins, predicate)? { wins } else { wins.inverse() };
            let asked = Comparison::new(on_operands, other?, y);
            own_condition(func, x, asked).or_else(|| simplifier.ask(on_operands, asked.left, y))
        },
    )
}

/// The condition of the select `value`, if it is the comparison `asked`.
fn own_condition(func: &Function, value: Value, asked: Comparison) -> Option<Value> {
    let [condition, ..] = func.select(value)?;
    let test = func.comparison(condition)?.about(asked.left)?;
    (test.predicate == asked.predicate && test.right == asked.right).then_some(condition)
}
