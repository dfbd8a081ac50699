//! `and` and `or` of two comparisons, where one says something about the other that
//! [`implied`](crate::values::implied) does not see.

use phiscope_ir::BinaryOp::{Add, And, Or};
use phiscope_ir::{Flags, FloatPredicate, InstData, Op, Value};

use super::Simplifier;
use super::law::Variable::Y;
use super::law::opcodes::{Opcodes, binary};
use super::law::{Match, Row, law, procedure};
use crate::values::Range;
use crate::values::float_classes::outcome::UNORDERED;
use crate::values::fold::fold;
use crate::values::matchers::{Matchers, both_orders};

const LOGIC: Opcodes = binary(&[And, Or]);
const STRICT: &[&str] = &["ult", "ugt"];
const OR_EQUAL: &[&str] = &["ule", "uge"];

pub(super) const LAWS: &[Row] = &[
    // The difference is 0 exactly when the two are equal.
    law("unequal-and-no-difference", "(x $ y) & ((x - y) == 0) = false").each(STRICT),
    law("unequal-and-difference", "(x $ y) & ((x - y) != 0) = x $ y").each(STRICT),
    law("unequal-or-difference", "(x $ y) | ((x - y) != 0) = (x - y) != 0").each(STRICT),
    law("ordered-or-difference", "(x $ y) | ((x - y) != 0) = true").each(OR_EQUAL),
    law("ordered-and-no-difference", "(x $ y) & ((x - y) == 0) = (x - y) == 0").each(OR_EQUAL),
    law("ordered-or-no-difference", "(x $ y) | ((x - y) == 0) = x $ y").each(OR_EQUAL),
    law("wrapped-and-difference", "((x - y) uge x) & ((x - y) != 0) = (x - y) uge x")
        .when(NOT_ZERO, is_not_zero),
    law("unwrapped-or-no-difference", "((x - y) ult x) | ((x - y) == 0) = (x - y) ult x")
        .when(NOT_ZERO, is_not_zero),
    procedure(
        "logic-of-offset-ranges",
        LOGIC,
        "one operand tests a value and the other tests that value plus a constant, and their ranges settle it",
        offset_ranges,
    ),
    procedure(
        "logic-of-nan-test",
        LOGIC,
        "one operand tests a float for NaN, and the other compares that float",
        nan_test,
    ),
    procedure(
        "logic-of-extended-tests",
        LOGIC,
        "the operands are casts of two comparisons, and those together always give this result",
        through_casts,
    ),
];

const NOT_ZERO: &str = "y is not 0";

fn is_not_zero(found: &Match) -> bool {
    found.facts().is_non_zero(found[Y])
}

/// `x + 1 ult 3 & x sgt 1` is false. An `or` is the opposite of the `and` of the opposites.
fn offset_ranges(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, is_and) = (simplifier.query.func, data.op == Op::Binary(And));
    both_orders(data.operands[0], data.operands[1]).find_map(|(p, q)| {
        let (of_sum, of_value) =
            (func.comparison(p)?.giving(is_and), func.comparison(q)?.giving(is_and));
        let (x, offset) = func.with_int(Add, of_sum.left)?;
        // LLVM looks only where the value is compared with that same constant.
        (x == of_value.left && func.int(of_value.right) == Some(offset)).then_some(())?;
        let values = Range::exact_region(of_value.predicate, offset);
        let sums = values.binary(Add, func.definition(of_sum.left)?.flags, &Range::single(offset));
        let passes = sums.decides(of_sum.predicate, &Range::single(func.int(of_sum.right)?))?;
        (!passes).then(|| simplifier.truth(x, !is_and))
    })
}

/// `x ord 0.0 & x olt y` is `x olt y`, because an ordered comparison is false for a NaN anyway.
fn nan_test(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, is_and) = (simplifier.query.func, data.op == Op::Binary(And));
    both_orders(data.operands[0], data.operands[1]).find_map(|(p, q)| {
        let (test, other) = (func.definition(p)?, func.definition(q)?);
        let (Op::FCmp(asks @ (FloatPredicate::Ord | FloatPredicate::Uno)), Op::FCmp(predicate)) =
            (test.op, other.op)
        else {
            return None;
        };
        let x = test.operands[0];
        let is_about_x =
            |&side: &Value| side == x || simplifier.facts().magnitude_of(side) == Some(x);
        let if_nan = predicate as u8 & UNORDERED != 0;
        (func.is_zero(test.operands[1])
            && other.operands.iter().any(is_about_x)
            && if_nan != is_and)
            .then(|| {
                if (asks == FloatPredicate::Uno) == if_nan {
                    q
                } else {
                    simplifier.truth(x, !is_and)
                }
            })
    })
}

fn through_casts(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    let cast = func.definition(data.operands[0]).filter(|cast| matches!(cast.op, Op::Cast(_)))?;
    let (p, q) = (cast.operands[0], func.made_by(cast.op, data.operands[1])?.operands[0]);
    let is_test = |value| {
        func.definition(value).is_some_and(|test| matches!(test.op, Op::ICmp(_) | Op::FCmp(_)))
    };
    (is_test(p) && is_test(q) && func.type_of(p) == func.type_of(q)).then_some(())?;
    fold(func, cast.op, Flags::empty(), data.ty, &[simplifier.nested()?.combine(data.op, p, q)?])
}
