//! Calls of float intrinsics.

use phiscope_ir::{CastOp, Flags, InstData, Op, Value};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::Simplifier;
use super::law::Variable::X;
use super::law::opcodes::INTRINSIC;
use super::law::{Match, Row, law, procedure};
use crate::values::constrained::Constrained;
use crate::values::float_classes::class;
use crate::values::fold::{
    classes_of_constant, is_greatest_finite, lanewise, member, member_count, rounded,
};
use crate::values::intrinsic::{FLOAT_MIN_AND_MAX, ROUNDINGS, arguments, float_call, is_among};
use crate::values::matchers::{Matchers, both_orders};

const MIN_AND_MAX: &[&str] =
    &["minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"];

pub(super) const LAWS: &[Row] = &[
    law("fabs-twice", "fabs(fabs(x)) = fabs(x)"),
    law("fabs-positive", "fabs(x) = x").when("x is never negative", is_never_negative),
    law("float-call-twice", "$($(x)) = $(x)").each(&["canonicalize", "arithmetic.fence"]),
    law("round-whole-number", "$(x) = x")
        .each(&["floor", "ceil", "round", "roundeven", "rint", "nearbyint", "llvm.trunc"])
        .when("x is already a whole number", is_whole_number),
    law("copysign-self", "copysign(x, x) = x"),
    law("copysign-negation", "copysign(fneg(x), x) = x"),
    law("copysign-from-negation", "copysign(x, fneg(x)) = fneg(x)"),
    law("float-min-max-self", "$(x, x) = x").each(MIN_AND_MAX),
    procedure(
        "float-min-max-constant",
        INTRINSIC,
        "the constant operand is NaN, undef or an extreme number, which settles the choice",
        extreme_with_constant,
    ),
    procedure(
        "float-min-max-twice",
        INTRINSIC,
        "one operand is already the result of the same choice between the same numbers",
        extreme_twice,
    ),
    procedure(
        "inverse-functions",
        INTRINSIC,
        "a logarithm and a power undo each other, and the flag `reassoc` allows ignoring rounding",
        inverse_functions,
    ),
    procedure(
        "powi-zero-or-one",
        INTRINSIC,
        "x to the power 0 is 1, and to the power 1 is x",
        |simplifier, data| {
            let ("powi", &[x, power]) = float_call(simplifier.query.func, data)? else {
                return None;
            };
            match simplifier.int(power)?.to_u64()? {
                0 => simplifier.float_constant(data.ty, Quad::from_u128(1).value),
                power => (power == 1).then_some(x),
            }
        },
    ),
    procedure(
        "ldexp-unchanged",
        INTRINSIC,
        "the exponent is 0, or the number is one that no power of two changes",
        unscaled,
    ),
    procedure(
        "fma-nan",
        INTRINSIC,
        "arithmetic on a NaN gives a NaN, and an undef may be one",
        fused,
    ),
    procedure(
        "class-test-settled",
        INTRINSIC,
        "it tests for every class of float or for none, or it tests an undef",
        |simplifier, data| {
            let &[x, mask] = arguments(simplifier.query.func, "is.fpclass", data)? else {
                return None;
            };
            match simplifier.int(mask)?.to_u64()? as u16 & class::ALL {
                tested @ (0 | class::ALL) => Some(simplifier.truth(x, tested != 0)),
                _ => simplifier.is_undef(x).then(|| simplifier.context().undef(data.ty)),
            }
        },
    ),
];

fn is_never_negative(found: &Match) -> bool {
    let is_float = found.lane_type(found[X]).is_float();
    let Some(known) = is_float.then(|| found.facts().classes(found[X])) else { return false };
    known.sign == Some(false)
        || found.data.flags.contains(Flags::NSZ) && known.is_never(class::BELOW_ZERO | class::NAN)
}

fn is_whole_number(found: &Match) -> bool {
    let func = found.func();
    func.definition(found[X]).is_some_and(|data| {
        matches!(data.op, Op::Cast(CastOp::SiToFp | CastOp::UiToFp))
            || float_call(func, data).is_some_and(|(stem, _)| is_among(stem, ROUNDINGS))
    })
}

/// The name and the operands, if `data` is a minimum or a maximum of floats.
fn as_extreme<'a>(simplifier: Simplifier<'a>, data: &InstData) -> Option<(&'a str, Value, Value)> {
    let (stem, &[x, y]) = float_call(simplifier.query.func, data)? else { return None };
    (is_among(stem, FLOAT_MIN_AND_MAX) && simplifier.type_of(y) == data.ty).then_some((stem, x, y))
}

#[derive(Clone, Copy, PartialEq)]
enum Winner {
    Constant,
    Other,
}

fn extreme_with_constant(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, (stem, x, y)) = (simplifier.query.func, as_extreme(simplifier, data)?);
    let (passes_nan_on, no_nan) = (!stem.ends_with("num"), data.flags.contains(Flags::NNAN));
    let winner = |lane: Value| {
        let (number, classes) = (simplifier.float(lane)?, classes_of_constant(func, lane)?);
        // With `ninf`, the greatest finite number is as good as infinity.
        let is_greatest = || is_greatest_finite(func, lane);
        match () {
            // Targets differ in what `minnum` makes of a signaling NaN.
            _ if classes.may_be(class::SIGNALING_NAN) && is_among(stem, "minnum maxnum") => None,
            _ if number.is_nan() => {
                Some(if passes_nan_on { Winner::Constant } else { Winner::Other })
            }
            _ if !(number.is_infinite() || data.flags.contains(Flags::NINF) && is_greatest()) => {
                None
            }
            _ if number.is_negative() == stem.starts_with("min") => {
                (is_among(stem, "minimumnum maximumnum") || no_nan).then_some(Winner::Constant)
            }
            _ => (passes_nan_on || no_nan).then_some(Winner::Other),
        }
    };
    both_orders(y, x).filter(|(_, constant)| constant.is_const()).find_map(|(other, constant)| {
        let count = member_count(func, data.ty)
            .filter(|_| func.splat(constant).is_none() && !simplifier.is_undef(constant))
            .unwrap_or(1);
        let lane = |index| member(func, constant, index).unwrap_or(constant);
        // An undef lane may be whichever suits the others.
        let mut winners =
            (0..count).map(lane).filter(|&lane| !simplifier.is_undef(lane)).map(winner);
        let first = winners.next().unwrap_or(Some(Winner::Other))?;
        match first {
            _ if winners.any(|winner| winner != Some(first)) => None,
            Winner::Other => Some(other),
            Winner::Constant => lanewise(func, data.ty, &[constant], &|ty, lanes| match simplifier
                .float(lanes[0])
            {
                Some(number) => rounded(func, ty, number),
                None => Some(lanes[0]).filter(|&lane| func.is_poison(lane)),
            }),
        }
    })
}

/// `max(max(x, y), y)` and `max(max(x, y), min(x, y))` are both `max(x, y)`.
fn extreme_twice(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (stem, a, b) = as_extreme(simplifier, data)?;
    let behind = |value| as_extreme(simplifier, simplifier.query.func.definition(value)?);
    both_orders(a, b).find_map(|(inner, other)| {
        let (_, x, y) = behind(inner).filter(|inner| inner.0 == stem)?;
        let has_same_operands = |(kin, c, d): (&str, Value, Value)| {
            kin[3..] == stem[3..] && both_orders(c, d).any(|pair| pair == (x, y))
        };
        (other == x || other == y || behind(other).is_some_and(has_same_operands)).then_some(inner)
    })
}

fn inverse_functions(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    let (outer, &[argument]) =
        float_call(func, data).filter(|_| data.flags.contains(Flags::REASSOC))?
    else {
        return None;
    };
    match float_call(func, func.definition(argument)?)? {
        ("pow", &[base, x]) => {
            let own_base = outer.strip_prefix("log")?.parse().ok()?;
            (simplifier.float(base)? == Quad::from_u128(own_base).value).then_some(x)
        }
        (inner, &[x]) => both_orders(outer, inner)
            .any(|(log, exp)| {
                log.strip_prefix("log").is_some_and(|base| exp.strip_prefix("exp") == Some(base))
            })
            .then_some(x),
        _ => None,
    }
}

fn unscaled(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    let constrained = Constrained::of(func, data).map(|call| (call.stem, call.operands));
    let ("ldexp", &[x, power]) = constrained.or_else(|| float_call(func, data))? else {
        return None;
    };
    let is_fixed = |number: Quad| number.is_zero() || number.is_infinite();
    let number = func.splat(x).and_then(|lane| simplifier.float(lane));
    match () {
        _ if func.is_poison(x) || func.is_poison(power) => Some(x),
        _ if simplifier.is_undef(x) => simplifier.float_constant(data.ty, Quad::NAN),
        _ if number.is_some_and(is_fixed) => Some(x),
        // The rest could raise an exception.
        _ if constrained.is_some() => None,
        _ if simplifier.is_undef(power) => Some(x),
        _ if number.is_some_and(Quad::is_nan) => simplifier.nan_among(&[x]),
        _ => func.is_zero(power).then_some(x),
    }
}

fn fused(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let ("fma" | "fmuladd", args) = float_call(simplifier.query.func, data)? else { return None };
    if args.iter().any(|&arg| simplifier.is_poison(arg)) {
        return Some(simplifier.context().poison(data.ty));
    }
    args.iter().find_map(|&arg| match simplifier.is_undef(arg) {
        true => simplifier.float_constant(data.ty, Quad::NAN),
        false => simplifier.nan_among(&[arg]),
    })
}
