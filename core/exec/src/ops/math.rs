//! The functions of floats that intrinsics and the C library share, by the intrinsics' names.

use phiscope_ir::{BinaryOp, FloatKind, Int, Type};
use rustc_apfloat::{Float, Round};

use super::float::{
    arithmetic, class, from_host, in_format, read, to_host, to_integer, widen, write,
};
use crate::Latitude;
use crate::machine::Machine;
use crate::outcome::Run;
use crate::shape::Leaf;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// These are worked out as `double`, so they are for no wider type.
#[rustfmt::skip]
const UNARY: &[(&str, Unary)] = &[
    ("sqrt", libm::sqrt), ("cbrt", libm::cbrt), ("sin", libm::sin), ("cos", libm::cos),
    ("tan", libm::tan), ("asin", libm::asin), ("acos", libm::acos), ("atan", libm::atan),
    ("sinh", libm::sinh), ("cosh", libm::cosh), ("tanh", libm::tanh), ("exp", libm::exp),
    ("exp2", libm::exp2), ("exp10", libm::exp10), ("expm1", libm::expm1), ("log", libm::log),
    ("log2", libm::log2), ("log10", libm::log10), ("log1p", libm::log1p),
];
const BINARY: &[(&str, Binary)] =
    &[("pow", libm::pow), ("atan2", libm::atan2), ("hypot", libm::hypot)];

const ROUNDINGS: &[(&str, Round)] = &[
    ("floor", Round::TowardNegative),
    ("ceil", Round::TowardPositive),
    ("trunc", Round::TowardZero),
    ("round", Round::NearestTiesToAway),
    ("roundeven", Round::NearestTiesToEven),
    ("rint", Round::NearestTiesToEven),
    ("nearbyint", Round::NearestTiesToEven),
];

#[rustfmt::skip]
const OTHERS: &[&str] =
    &["fabs", "copysign", "fma", "fmod", "ldexp", "lround", "llround", "lrint", "llrint"];

fn lookup<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// Our name for a function of `<math.h>`, such as `sqrtf`.
pub(crate) fn library_name(name: &str) -> Option<&'static str> {
    let find = |name: &str| match name {
        "fmin" => Some("minnum"),
        "fmax" => Some("maxnum"),
        "scalbn" => Some("ldexp"),
        _ => (UNARY.iter().map(|it| it.0).chain(BINARY.iter().map(|it| it.0)))
            .chain(ROUNDINGS.iter().map(|it| it.0).chain(OTHERS.iter().copied()))
            .find(|&known| known == name),
    };
    find(name).or_else(|| find(name.strip_suffix(['f', 'l'])?))
}

impl Machine<'_> {
    /// The first of `values` is a float of `kind`. `None` for an unknown function.
    pub fn math(
        &mut self,
        name: &str,
        kind: FloatKind,
        to: Leaf,
        values: &[Int],
    ) -> Run<Option<Int>> {
        if to.ty.is_int() {
            return float_to_int(name, kind, to.width, values);
        }
        let takes_integer = matches!(name, "ldexp" | "powi");
        let floats = &values[..if takes_integer { 1 } else { values.len() }];
        if to.ty != Type::Float(kind) || floats.iter().any(|value| value.bits() != to.width) {
            return Ok(None);
        }
        let sign = Int::signed_min(to.width);
        let result = match (name, values) {
            ("fabs", [a]) => return Ok(Some(a & &!&sign)),
            ("copysign", [a, b]) => return Ok(Some(&(a & &!&sign) | &(b & &sign))),
            ("fmod", [a, b]) => Some(arithmetic(BinaryOp::FRem, kind, a, b)?),
            ("fmuladd", [a, b, c]) => {
                self.latitude.insert(Latitude::FastMath);
                Some(arithmetic(BinaryOp::FAdd, kind, &arithmetic(BinaryOp::FMul, kind, a, b)?, c)?)
            }
            _ => match in_format!(kind, F => exact::<F>(name, values).map(write))? {
                None if to.width <= 64 => self.approximate(name, kind, values)?,
                result => result,
            },
        };
        result.map_or(Ok(None), |result| self.computed(kind, result))
    }

    fn approximate(&mut self, name: &str, kind: FloatKind, values: &[Int]) -> Run<Option<Int>> {
        let host = |value| widen(kind, value).map(to_host);
        let result = match (values, lookup(UNARY, name), lookup(BINARY, name)) {
            ([a], Some(function), _) => function(host(a)?),
            ([a, b], _, Some(function)) => function(host(a)?, host(b)?),
            ([a, power], ..) if name == "powi" => libm::pow(host(a)?, clamped(power).into()),
            _ => return Ok(None),
        };
        if name != "sqrt" {
            self.latitude.insert(Latitude::MathLibrary);
        }
        from_host(kind, result).map(Some)
    }
}

fn clamped(power: &Int) -> i32 {
    let far = if power.is_negative() { i64::MIN } else { i64::MAX };
    power.to_i64().unwrap_or(far).clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

fn exact<F: Float>(name: &str, values: &[Int]) -> Option<F> {
    let value = |index: usize| read::<F>(&values[index]);
    let a = value(0);
    Some(match (name, values.len()) {
        ("minimum", 2) => a.minimum(value(1)),
        ("maximum", 2) => a.maximum(value(1)),
        ("minnum" | "maxnum" | "minimumnum" | "maximumnum", 2) => match value(1) {
            b if a.is_nan() => b,
            b if b.is_nan() => a,
            b if name.starts_with("min") => a.minimum(b),
            b => a.maximum(b),
        },
        ("fma", 3) => a.mul_add(value(1), value(2)).value,
        ("ldexp", 2) => a.scalbn(clamped(&values[1]).clamp(-1 << 20, 1 << 20)),
        (_, 1) => a.round_to_integral(lookup(ROUNDINGS, name)?).value,
        _ => return None,
    })
}

fn float_to_int(name: &str, kind: FloatKind, width: u32, values: &[Int]) -> Run<Option<Int>> {
    let value = widen(kind, &values[0])?;
    Ok(match (name, values) {
        ("is.fpclass", [a, classes]) => {
            let class = u64::from(class(kind, a)?);
            classes.to_u64().map(|classes| Int::new(width, (classes & class != 0).into()))
        }
        ("fptosi.sat" | "fptoui.sat", [_]) => {
            let is_signed = name == "fptosi.sat";
            let bound = match (is_signed, value.is_negative()) {
                _ if value.is_nan() => Int::zero(width),
                (true, true) => Int::signed_min(width),
                (true, false) => Int::signed_max(width),
                (false, true) => Int::zero(width),
                (false, false) => Int::all_ones(width),
            };
            Some(to_integer(value, width, is_signed).unwrap_or(bound))
        }
        // A result that does not fit is unspecified, and so is not modelled.
        ("lround" | "llround" | "lrint" | "llrint", [_]) => {
            let rounding = lookup(ROUNDINGS, name.trim_start_matches('l')).expect("it is listed");
            to_integer(value.round_to_integral(rounding).value, width, true)
        }
        _ => None,
    })
}
