//! `fcmp`. A predicate is the set of outcomes that it accepts, so a comparison is decided when it
//! accepts all of the possible outcomes, or none of them.

use phiscope_ir::FloatPredicate::{Oge, Olt, Ord, Uge, Ult, Uno};
use phiscope_ir::{InstData, Op, Value};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::Simplifier;
use super::law::opcodes::FCMP;
use super::law::{Row, procedure};
use crate::values::facts::ruled_out_by;
use crate::values::float_classes::outcome::*;
use crate::values::float_classes::{class, least_normal, outcome_of};
use crate::values::intrinsic::{float_call, is_among};

pub(super) const LAWS: &[Row] = &[
    procedure(
        "fcmp-nan",
        FCMP,
        "an operand is NaN or may be taken as NaN, which is neither less, equal nor greater",
        |simplifier, data| {
            let y = data.operands[1];
            let is_nan = simplifier.is_undef(y) || simplifier.float(y).is_some_and(Quad::is_nan);
            is_nan.then(|| decided(simplifier, data, UNORDERED))?
        },
    ),
    procedure(
        "fcmp-possible-values",
        FCMP,
        "the comparison has this result for every value that its operands can have",
        |simplifier, data| decided(simplifier, data, possible_outcomes(simplifier, data)),
    ),
    procedure(
        "fcmp-min-max",
        FCMP,
        "a maximum is never below its constant operand, and a minimum is never above it",
        |simplifier, data| decided(simplifier, data, beyond_limit(simplifier, data)?),
    ),
    procedure(
        "fcmp-after-branch",
        FCMP,
        "the branch into this block settles the comparison",
        |simplifier, data| {
            let (facts, (known, outcome)) =
                (simplifier.facts(), simplifier.facts().entry_condition()?);
            Some(
                simplifier
                    .truth(data.operands[0], facts.implied_float_comparison(known, outcome, data)?),
            )
        },
    ),
];

/// Like LLVM, this compares classes only with the constants that lie between two classes.
fn possible_outcomes(simplifier: Simplifier, data: &InstData) -> u8 {
    let (facts, x, y) = (
        simplifier.facts().choosing_undef(simplifier.may_choose_undef),
        data.operands[0],
        data.operands[1],
    );
    let classes = |value| facts.input_classes(value).without(ruled_out_by(data.flags));
    let kind = facts.float_kind(x);
    if let Op::FCmp(Ord | Uno) = data.op {
        let sides = [classes(x), classes(y)];
        let may_be_ordered = sides.iter().all(|side| side.may_be(!class::NAN));
        let may_be_nan = sides.iter().any(|side| side.may_be(class::NAN));
        return if may_be_ordered { ORDERED } else { 0 } | if may_be_nan { UNORDERED } else { 0 };
    }
    let asks_if_below = matches!(data.op, Op::FCmp(Olt | Ult | Oge | Uge));
    match simplifier.float(y) {
        _ if x == y => EQUAL | UNORDERED,
        Some(bound) if bound.is_zero() || bound.is_infinite() => classes(x).outcomes(kind, bound),
        Some(bound) if bound == least_normal(kind) && asks_if_below => {
            classes(x).outcomes(kind, bound)
        }
        Some(bound) if bound < Quad::ZERO && facts.magnitude_of(x).is_some() => {
            classes(x).outcomes(kind, bound)
        }
        Some(bound) if bound < Quad::ZERO && classes(x).is_never(class::BELOW_ZERO) => {
            GREATER | UNORDERED
        }
        None if simplifier.is_float(y, Quad::is_zero) => classes(x).outcomes(kind, Quad::ZERO),
        _ => ORDERED | UNORDERED,
    }
}

/// `maxnum(x, 2.0)` is greater than 1.0, even if `x` is NaN.
fn beyond_limit(simplifier: Simplifier, data: &InstData) -> Option<u8> {
    let func = simplifier.query.func;
    let (stem, &[_, limit]) = float_call(func, func.definition(data.operands[0])?)? else {
        return None;
    };
    let outcome = outcome_of(simplifier.float(limit)?, simplifier.float(data.operands[1])?);
    let beyond = if stem.starts_with("max") { GREATER } else { LESS };
    (is_among(stem, "minnum maxnum") && outcome == beyond).then_some(outcome)
}

/// The result of the `fcmp` in `data`, if it accepts all of `outcomes` or none.
fn decided(simplifier: Simplifier, data: &InstData, outcomes: u8) -> Option<Value> {
    let Op::FCmp(predicate) = data.op else { return None };
    let accepted = predicate as u8 & outcomes;
    (accepted == outcomes || accepted == 0)
        .then(|| simplifier.truth(data.operands[0], accepted != 0))
}
