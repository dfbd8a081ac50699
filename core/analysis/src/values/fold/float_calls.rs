//! Calls of float intrinsics and of the maths library on constants.

use phiscope_ir::{
    ConstKind, FloatKind, FloatPredicate, Function, InstData, Int, Name, Op, Type, Value,
};
use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::floats::{self, arithmetic, classes_of_constant, float, rounded, with_sign};
use super::{aggregates, maths};
use crate::intrinsics::in_family;
use crate::values::constrained::{Constrained, Exceptions};
use crate::values::float_classes::class::{NAN, SIGNALING_NAN};
use crate::values::intrinsic::{FLOAT_MIN_AND_MAX, is_among};
use crate::values::matchers::Matchers;

/// The functions that LLVM computes with the maths library of the machine that it runs on.
const COMPUTED_INTRINSICS: &str = "sqrt sin cos atan sinh cosh exp exp2 exp10 log log2 log10 pow";
const COMPUTED_FUNCTIONS: &str =
    "sqrt sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 log log2 log10 log1p logb pow";
const EXACT_FUNCTIONS: &str = "fabs floor ceil trunc round roundeven rint nearbyint";

/// `name` is what follows `llvm.`.
pub fn intrinsic(func: &Function, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
    let stem = name.split('.').next()?;
    if let ("frexp" | "sincos", &[x]) = (stem, args) {
        let member = |index| {
            let part = |ty, lanes: &[Value]| pair_member(func, stem, index, ty, lanes[0]);
            aggregates::lanewise(func, func.context.member_type(ty, index)?, &[x], &part)
        };
        return aggregates::build(func, ty, member);
    }
    aggregates::lanewise(func, ty, args, &|ty, args| {
        let context = &func.context;
        let &x = args.first().filter(|&&x| func.type_of(x).is_float())?;
        match (stem, args) {
            ("fptosi" | "fptoui", _) if context.is_undef_or_poison(x) => Some(context.zero(ty)),
            ("fptosi" | "fptoui", _) => saturated(func, float(func, x)?, stem == "fptosi", ty),
            ("canonicalize" | "cos", _) if !func.is_poison(x) && context.is_undef_or_poison(x) => {
                Some(context.zero(ty))
            }
            ("canonicalize", _) if float(func, x).is_some_and(Quad::is_zero) => Some(x),
            (_, &[_, mask]) if in_family(name, "is.fpclass") && !func.is_poison(x) => {
                let classes = func.int(mask)?.to_u64()? as u16;
                Some(context.bool(classes_of_constant(func, x)?.may_be(classes)))
            }
            _ if func.is_poison(x)
                && !is_among(stem, "copysign fma fmuladd")
                && args.len() == 1 =>
            {
                (stem != "arithmetic" && !stem.ends_with("lround")).then(|| context.poison(ty))
            }
            _ if func.type_of(x) != ty => None,
            _ if is_among(stem, COMPUTED_INTRINSICS) => computed(func, stem, ty, args, true),
            _ => exact(func, stem, ty, args),
        }
    })
}

fn pair_member(func: &Function, stem: &str, index: u64, ty: Type, x: Value) -> Option<Value> {
    if func.is_poison(x) {
        return Some(func.context.poison(ty));
    }
    if stem == "sincos" {
        return computed(func, if index == 0 { "sin" } else { "cos" }, ty, &[x], true);
    }
    let mut exponent = 0;
    let fraction = float(func, x)?.frexp(&mut exponent);
    match index {
        0 => rounded(func, ty, fraction),
        _ if !fraction.is_finite() => Some(func.context.zero(ty)),
        _ => Some(func.context.int(Int::new(ty.int_bits()?, exponent.into()))),
    }
}

/// The nearest integer towards zero that fits `ty`. NaN gives 0.
fn saturated(func: &Function, number: Quad, signed: bool, ty: Type) -> Option<Value> {
    let (whole, bits) = (floats::to_int(func, number, signed, ty)?, ty.int_bits()?);
    Some(func.context.int(match (signed, number.is_negative()) {
        _ if !func.is_poison(whole) => return Some(whole),
        _ if number.is_nan() => Int::zero(bits),
        (true, true) => Int::signed_min(bits),
        (true, false) => Int::signed_max(bits),
        (false, true) => Int::zero(bits),
        (false, false) => Int::all_ones(bits),
    }))
}

/// How the function `stem` rounds to a whole number. `current` is the program's rounding mode.
fn rounding_of(stem: &str, current: Round) -> Option<Round> {
    Some(match stem {
        "floor" => Round::TowardNegative,
        "ceil" => Round::TowardPositive,
        "trunc" => Round::TowardZero,
        "round" => Round::NearestTiesToAway,
        "roundeven" => Round::NearestTiesToEven,
        "rint" | "nearbyint" => current,
        _ => return None,
    })
}

/// The functions whose result IEEE 754 lays down to the last bit.
fn exact(func: &Function, stem: &str, ty: Type, args: &[Value]) -> Option<Value> {
    let nearest = Round::NearestTiesToEven;
    let number = |arg| float(func, arg).filter(|it| !it.is_nan());
    let is_undef = |arg| func.context.is_undef_or_poison(arg);
    let result = match (stem, args) {
        ("fabs", &[x]) => return with_sign(func, x, |_| false),
        ("copysign", &[x, y]) => {
            let negative = classes_of_constant(func, y)?.sign?;
            return with_sign(func, x, |_| negative);
        }
        (_, &[x, y]) if is_among(stem, FLOAT_MIN_AND_MAX) && (is_undef(x) || is_undef(y)) => {
            return Some(if is_undef(x) { y } else { x });
        }
        ("minnum" | "minimum" | "minimumnum", &[x, y]) => number(x)?.minimum(number(y)?),
        ("maxnum" | "maximum" | "maximumnum", &[x, y]) => number(x)?.maximum(number(y)?),
        ("ldexp", &[x, power]) => {
            let power = func.int(power)?.to_i64()?.clamp(-100_000, 100_000);
            float(func, x)?.scalbn(power as i32)
        }
        ("powi", &[x, power]) if has_library(ty) => {
            maths::whole_power(float(func, x)?, func.int(power)?.to_i64()?)
        }
        (_, &[x]) if let Some(round) = rounding_of(stem, nearest) => {
            float(func, x)?.round_to_integral(round).value
        }
        _ => return Some(arithmetic(func, stem, args, nearest)?.value),
    };
    rounded(func, ty, result)
}

fn has_library(ty: Type) -> bool {
    matches!(ty, Type::Float(FloatKind::Half | FloatKind::Float | FloatKind::Double))
}

/// As in LLVM, the result is computed as a `double`, and a call that would report an error stays.
fn computed(
    func: &Function,
    stem: &str,
    ty: Type,
    args: &[Value],
    is_intrinsic: bool,
) -> Option<Value> {
    let x = float(func, *args.first()?).filter(|_| has_library(ty))?;
    let y = args.get(1).map_or(Some(Quad::ZERO), |&y| float(func, y))?;
    if is_intrinsic && stem.starts_with("log") && (x.is_zero() || x < Quad::ZERO && x.is_finite()) {
        return rounded(func, ty, if x.is_zero() { -Quad::INFINITY } else { Quad::NAN });
    }
    let one = Quad::from_u128(1).value;
    if stem == "pow" && (y.is_zero() || x == one || x.is_nan() || y.is_nan()) {
        let result = if y.is_zero() || x == one { one } else { (x + y).value };
        return rounded(func, ty, result);
    }
    let exact = maths::evaluate(stem, x, y).filter(|_| x.is_finite() && y.is_finite())?;
    let double: Double = exact.convert(&mut false).value;
    let is_in_range = double.is_normal() || exact.is_zero();
    is_in_range.then(|| rounded(func, ty, double.convert(&mut false).value))?
}

/// A call such as `sqrt(2.0)` or `floorf(1.5f)`.
pub fn library(func: &Function, data: &InstData) -> Option<Value> {
    let (context, Op::Call(call)) = (&func.context, data.op) else { return None };
    let (&callee, args) = data.operands.split_last()?;
    let &ConstKind::Global(global @ Name::Text(name)) = context.const_kind(callee)? else {
        return None;
    };
    let stem = match data.ty {
        Type::Float(FloatKind::Double) => &context[name],
        Type::Float(FloatKind::Float) => context[name].strip_suffix('f')?,
        _ => return None,
    };
    let (global, own) = (context.global(global)?, &context[call].signature);
    let declared = global.signature().filter(|declared| declared.ty == own.ty)?;
    let is_builtin = [own.attrs, declared.attrs, func.signature.attrs].into_iter().all(|attrs| {
        let opt_outs =
            ["nobuiltin", "strictfp", "no-builtins", &format!("no-builtin-{}", &context[name])];
        !opt_outs.iter().any(|word| context.has_attribute(attrs, word))
    });
    let fits = args.len() == 1 + usize::from(is_among(stem, "pow atan2 fmod"))
        && args.iter().all(|&arg| {
            func.type_of(arg) == data.ty && float(func, arg).is_some_and(Quad::is_finite)
        });
    match stem {
        _ if !is_builtin || !fits || global.is_internal => None,
        "fmod" => {
            let result = arithmetic(func, "frem", args, Round::NearestTiesToEven)?;
            (result.status == Status::OK).then_some(result.value)
        }
        "sqrt" if float(func, args[0])?.is_negative() => None,
        _ if is_among(stem, COMPUTED_FUNCTIONS) => computed(func, stem, data.ty, args, false),
        _ if is_among(stem, EXACT_FUNCTIONS) => exact(func, stem, data.ty, args),
        _ => None,
    }
}

pub fn constrained(func: &Function, call: &Constrained, ty: Type) -> Option<Value> {
    aggregates::lanewise(func, ty, call.operands, &|ty, args| {
        let has = |classes| {
            args.iter()
                .any(|&arg| classes_of_constant(func, arg).is_none_or(|it| it.may_be(classes)))
        };
        let invalid_if = |classes| if has(classes) { Status::INVALID_OP } else { Status::OK };
        let in_mode = |round| match (call.stem, args) {
            ("fcmp" | "fcmps", &[x, y]) => {
                let status = invalid_if(if call.stem == "fcmps" { NAN } else { SIGNALING_NAN });
                float(func, x).and(float(func, y)).map(|_| ())?;
                Some(status.and(floats::compare(
                    func,
                    FloatPredicate::from_keyword(call.predicate)?,
                    x,
                    y,
                )?))
            }
            (_, &[x]) => {
                call.rounding?;
                (call.exceptions == Exceptions::Ignored || !has(SIGNALING_NAN)).then_some(())?;
                let whole = float(func, x)?.round_to_integral(rounding_of(call.stem, round)?);
                // Only `rint` reports that it had to round.
                let status = if call.stem == "rint" { whole.status } else { Status::OK };
                Some(status.and(rounded(func, ty, whole.value)?))
            }
            _ => arithmetic(func, call.stem, args, round),
        };
        let result = in_mode(call.rounding.unwrap_or(Round::TowardPositive))?;
        let is_certain =
            call.rounding.is_some() || in_mode(Round::TowardNegative)?.value == result.value;
        (is_certain && call.allows(result.status)).then_some(result.value)
    })
}
