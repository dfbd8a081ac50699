//! Which classes the result of a float intrinsic can be in.

use phiscope_ir::{FloatKind, InstData, Op, Value};

use super::Probe;
use super::floats::when;
use crate::values::FloatClasses;
use crate::values::constrained::Constrained;
use crate::values::denormals::Flush;
use crate::values::float_classes::class::*;
use crate::values::intrinsic::{FLOAT_MIN_AND_MAX, ROUNDINGS, arguments, intrinsic_call, is_among};
use crate::values::matchers::Matchers;

impl Probe<'_> {
    /// `data` is the definition of `value`.
    pub(super) fn call_classes(self, value: Value, data: &InstData) -> Option<FloatClasses> {
        let func = self.query.func;
        if let Op::ExtractValue(path) = data.op {
            let &[x] = arguments(func, "frexp", func.definition(data.operands[0])?)? else {
                return None;
            };
            let is_fraction = func.context[path] == [0] && func.type_of(x) == data.ty;
            return is_fraction.then(|| self.fraction_classes(x));
        }
        let (name, mut args) = intrinsic_call(func, data)?;
        let mut stem = name.split('.').next()?;
        if let Some(call) = Constrained::of(func, data) {
            (stem, args) = (call.stem, call.operands);
            is_among(stem, "sqrt log log2 log10 sitofp uitofp").then_some(())?;
        }
        let (&first, kind) = (args.first()?, self.float_kind(value));
        match (stem, args) {
            ("sitofp" | "uitofp", _) if self.lane_type(first).is_int() => {
                return Some(self.converted_classes(first, stem == "sitofp", kind));
            }
            _ if !self.lane_type(first).is_float() => return None,
            ("fptrunc", _) => {
                let x = self.classes(first);
                return Some(FloatClasses::ANY.without(kept_out(x, &[NAN, BELOW_ZERO])));
            }
            ("vector", [_]) if name.starts_with("vector.reverse") => {
                return Some(self.in_all_lanes().classes(first));
            }
            ("vector", [_]) if name.starts_with("vector.reduce.fm") => {
                let lanes = self.in_all_lanes().input_classes(first);
                return Some(FloatClasses::of(lanes.set | when(lanes.may_be(NAN), NAN)));
            }
            _ if func.type_of(first) != data.ty => return None,
            // These only move bits.
            ("fabs", _) => return Some(self.classes(first).with_sign(Some(false))),
            ("copysign", &[_, sign]) if func.type_of(sign) == data.ty => {
                return Some(self.classes(first).with_sign(self.classes(sign).sign));
            }
            ("arithmetic", _) => return Some(self.classes(first)),
            _ => {}
        }
        let known = FloatClasses::ANY.without(self.never_returned(stem, args)?);
        let denormals = self.denormals(value);
        let flushes = |flush| matches!(flush, Flush::ToSignedZero | Flush::ToPositiveZero);
        let always_flushes = stem == "canonicalize" && flushes(denormals.input);
        Some(known.flushed(denormals.output).without(when(always_flushes, DENORMAL)))
    }

    /// The classes that the intrinsic `stem` never gives. Its first argument has its own type.
    fn never_returned(self, stem: &str, args: &[Value]) -> Option<u16> {
        let func = self.query.func;
        let x = self.input_classes(args[0]);
        let other = |index: usize| {
            let arg =
                *args.get(index).filter(|&&arg| func.type_of(arg) == func.type_of(args[0]))?;
            Some(self.input_classes(arg))
        };
        let int = || args.get(1).filter(|&&arg| self.lane_type(arg).is_int());
        let unless = |inputs, classes| when(x.is_never(inputs), classes);
        Some(match stem {
            "canonicalize" => !(x.set | when(x.may_be(NAN), QUIET_NAN)) | SIGNALING_NAN,
            "sqrt" => {
                BELOW_ZERO
                    | unless(NAN | BELOW_ZERO, NAN)
                    | kept_out(x, &[POSITIVE_INFINITY, NEGATIVE_ZERO])
            }
            "sin" | "cos" => INFINITY | unless(NAN | INFINITY, NAN),
            "exp" | "exp2" | "exp10" => {
                NEGATIVE
                    | unless(NAN, NAN)
                    | unless(ABOVE_ZERO, POSITIVE_INFINITY)
                    | unless(BELOW_ZERO, POSITIVE_ZERO | POSITIVE_DENORMAL)
            }
            "log" | "log2" | "log10" => {
                unless(NAN | BELOW_ZERO, NAN)
                    | unless(POSITIVE_INFINITY, POSITIVE_INFINITY)
                    | unless(ZERO, NEGATIVE_INFINITY)
            }
            "powi" => {
                let is_even = self.in_all_lanes().bits(*int()?).zeros.bit(0);
                when(is_even || x.is_never(NEGATIVE), NEGATIVE)
            }
            "ldexp" => {
                let exponent = self.range(*int()?, true);
                let shrinks = exponent.max(true).is_negative() || exponent.max(true).is_zero();
                let grows = !exponent.min(true).is_negative();
                kept_out(x, &[NAN, NEGATIVE, POSITIVE, BELOW_ZERO, ABOVE_ZERO])
                    | when(shrinks, kept_out(x, &[POSITIVE_INFINITY, NEGATIVE_INFINITY]))
                    | when(grows, kept_out(x, &[POSITIVE_ZERO, NEGATIVE_ZERO]))
            }
            // x * x + y
            "fma" | "fmuladd" if self.are_same(args[0], *args.get(1)?) => {
                when(other(2)?.is_never(BELOW_ZERO), NEGATIVE)
            }
            _ if is_among(stem, ROUNDINGS) => {
                // A pair of doubles may round up to infinity.
                let stays_finite =
                    stem == "trunc" || self.float_kind(args[0]) != FloatKind::PpcFp128;
                DENORMAL
                    | kept_out(x, &[NAN, NEGATIVE, POSITIVE])
                    | when(stays_finite, kept_out(x, &[POSITIVE_INFINITY, NEGATIVE_INFINITY]))
            }
            _ if is_among(stem, FLOAT_MIN_AND_MAX) => never_chosen(stem, x, other(1)?),
            _ => return None,
        })
    }

    /// `frexp` gives a normal fraction, except for zero, infinity and NaN.
    fn fraction_classes(self, number: Value) -> FloatClasses {
        let x = self.input_classes(number);
        let special = [NAN, POSITIVE_INFINITY, NEGATIVE_INFINITY, POSITIVE_ZERO, NEGATIVE_ZERO];
        FloatClasses::ANY
            .without(DENORMAL | kept_out(x, &special) | kept_out(x, &[NEGATIVE, POSITIVE]))
    }
}

/// Those of `groups` that `input` is never in.
fn kept_out(input: FloatClasses, groups: &[u16]) -> u16 {
    groups.iter().fold(0, |all, &group| all | when(input.is_never(group), group))
}

/// The classes that a minimum or a maximum of `x` and `y` is never in.
fn never_chosen(stem: &str, x: FloatClasses, y: FloatClasses) -> u16 {
    let (is_max, skips_nan) = (stem.starts_with("max"), stem.ends_with("num"));
    let losing = if is_max { BELOW_ZERO } else { ABOVE_ZERO };
    // One operand that is never on the losing side of zero keeps the result off that side.
    let kept_off = |classes| {
        let guards = |side: FloatClasses| side.is_never(classes | when(skips_nan, NAN));
        when(guards(x) || guards(y), classes)
    };
    let either = x.set | y.set;
    let may_be_nan = if skips_nan { x.may_be(NAN) && y.may_be(NAN) } else { either & NAN != 0 };
    !(either | NAN) | when(!may_be_nan, NAN) | kept_off(losing) | kept_off(losing | ZERO)
}
