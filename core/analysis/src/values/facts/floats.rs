//! Which classes a float can be in (LLVM's `computeKnownFPClass`).

use phiscope_ir::{
    AttributeValue, BinaryOp, CastOp, Flags, FloatKind, InstData, Int, Op, Type, Value,
};

use super::promises::promises;
use super::{Flaw, Probe};
use crate::values::denormals::Denormals;
use crate::values::float_classes::class::*;
use crate::values::float_classes::{FloatClasses, max_exponent};
use crate::values::fold::{classes_of_constant, float};
use crate::values::intrinsic::{arguments, float_call};
use crate::values::matchers::Matchers;

/// `classes`, if `holds`.
pub(super) fn when(holds: bool, classes: u16) -> u16 {
    if holds { classes } else { 0 }
}

impl Probe<'_> {
    /// `value` is a float, or a vector of floats.
    pub fn classes(self, value: Value) -> FloatClasses {
        let func = self.query.func;
        if self.is_poison(value) {
            return FloatClasses::of(0);
        }
        if let Some(known) = classes_of_constant(func, value) {
            return known;
        }
        let computed = self.deeper().and_then(|inner| inner.computed_classes(value));
        let mut known = computed.unwrap_or(FloatClasses::ANY);
        let flags = func.definition(value).map_or(Flags::empty(), |data| data.flags);
        if flags.contains(Flags::NSZ) && known.may_be(ZERO) {
            known = known.either(FloatClasses::of(ZERO));
        }
        for promise in promises(func, value, "nofpclass") {
            if let AttributeValue::FloatClasses(classes) = promise {
                known = known.without(classes);
            }
        }
        let assumed = self.assumed_conditions(value);
        assumed
            .fold(known, |known, condition| known.without(self.ruled_out(value, condition, true)))
            .without(ruled_out_by(flags))
    }

    pub fn float_kind(self, value: Value) -> FloatKind {
        let Type::Float(kind) = self.lane_type(value) else {
            unreachable!("only floats have classes")
        };
        kind
    }

    pub(super) fn denormals(self, value: Value) -> Denormals {
        Denormals::of(self.query.func, self.float_kind(value))
    }

    /// The classes that arithmetic sees in `value`, which may take a denormal as zero.
    pub fn input_classes(self, value: Value) -> FloatClasses {
        self.classes(value).flushed(self.denormals(value).input)
    }

    fn computed_classes(self, value: Value) -> Option<FloatClasses> {
        if let Some(sources) = self.lane_sources(value) {
            let classes = sources.into_iter().map(|(source, probe)| probe.classes(source));
            return classes.reduce(FloatClasses::either);
        }
        let data = self.query.func.definition(value)?;
        Some(match (data.op, &data.operands[..]) {
            (Op::FNeg, &[x]) => self.classes(x).negated(),
            (Op::Binary(op), &[x, y]) => FloatClasses::of(!self.never_computed(op, x, y) & ALL)
                .flushed(self.denormals(x).output),
            (Op::Cast(op), &[x]) => self.cast_classes(op, x, value)?,
            (Op::Select, &[condition, x, y]) => {
                let arm = |arm, outcome| {
                    let ruled_out = self.ruled_out(arm, condition, outcome);
                    // An undef may be one value in the condition and another in the arm.
                    let is_stable = ruled_out != 0 && self.is_never(Flaw::Undef, arm);
                    self.classes(arm).without(when(is_stable, ruled_out))
                };
                arm(x, true).either(arm(y, false))
            }
            (Op::Phi, _) => {
                // Going on through a second phi would go round and round a loop.
                self.deeper()?;
                let inputs = self.shallow().incoming(value);
                inputs.map(|(input, edge)| edge.classes(input)).reduce(FloatClasses::either)?
            }
            _ => self.call_classes(value, data)?,
        })
    }

    /// The classes that `x op y` is never in.
    fn never_computed(self, op: BinaryOp, x: Value, y: Value) -> u16 {
        let is_same = self.are_same(x, y);
        let (a, b) = (self.input_classes(x), self.input_classes(y));
        let no_nan_comes_in = a.is_never(NAN) && b.is_never(NAN);
        let both = |first, second| a.may_be(first) && b.may_be(second);
        // A product or a quotient is negative exactly when the signs differ.
        let by_signs = when(!both(NEGATIVE, POSITIVE) && !both(POSITIVE, NEGATIVE), NEGATIVE)
            | when(!both(NEGATIVE, NEGATIVE) && !both(POSITIVE, POSITIVE), POSITIVE);
        match op {
            BinaryOp::FAdd | BinaryOp::FSub => {
                let b = if op == BinaryOp::FSub { b.negated() } else { b };
                let neither = |classes| when(a.is_never(classes) && b.is_never(classes), classes);
                when(no_nan_comes_in && (a.is_never(INFINITY) || b.is_never(INFINITY)), NAN)
                    | when(a.is_never(NEGATIVE_ZERO) || b.is_never(NEGATIVE_ZERO), NEGATIVE_ZERO)
                    | neither(BELOW_ZERO)
                    | neither(ABOVE_ZERO)
            }
            BinaryOp::FMul if is_same => NEGATIVE | when(no_nan_comes_in, NAN),
            BinaryOp::FMul => {
                let makes_nan = both(ZERO, INFINITY) || both(INFINITY, ZERO);
                let absorbing = |class: u16| {
                    when(a.is_never(!(class | NAN)) || b.is_never(!(class | NAN)), !(class | NAN))
                };
                by_signs
                    | when(no_nan_comes_in && !makes_nan, NAN)
                    | absorbing(ZERO)
                    | absorbing(INFINITY)
            }
            BinaryOp::FDiv => {
                let makes_nan = both(ZERO, ZERO) || both(INFINITY, INFINITY);
                by_signs
                    | when(no_nan_comes_in && !makes_nan, NAN)
                    | when(is_same, !(NAN | POSITIVE_NORMAL))
            }
            // A remainder has the sign of the dividend.
            _ => {
                let sign = |classes| when(a.is_never(classes), classes);
                when(no_nan_comes_in && a.is_never(INFINITY) && b.is_never(ZERO), NAN)
                    | when(is_same, !(NAN | ZERO))
                    | (sign(BELOW_ZERO) | sign(ABOVE_ZERO) | sign(NEGATIVE) | sign(POSITIVE))
            }
        }
    }

    fn cast_classes(self, op: CastOp, source: Value, result: Value) -> Option<FloatClasses> {
        let kind = self.float_kind(result);
        Some(match op {
            CastOp::UiToFp | CastOp::SiToFp => {
                self.converted_classes(source, op == CastOp::SiToFp, kind)
            }
            CastOp::FpExt => {
                let x = self.input_classes(source);
                // A denormal may be a normal number in the wider type.
                let grown = when(x.may_be(POSITIVE_DENORMAL), POSITIVE_NORMAL)
                    | when(x.may_be(NEGATIVE_DENORMAL), NEGATIVE_NORMAL);
                let is_wider = max_exponent(kind) > max_exponent(self.float_kind(source));
                FloatClasses::of(x.set | grown | when(x.may_be(NAN), NAN))
                    .without(when(is_wider, DENORMAL))
                    .flushed(self.denormals(result).output)
            }
            CastOp::FpTrunc => {
                let x = self.classes(source);
                FloatClasses::ANY
                    .without(when(x.is_never(NAN), NAN) | when(x.is_never(BELOW_ZERO), BELOW_ZERO))
            }
            CastOp::BitCast if self.lane_type(source) == Type::Int(kind.bits()) => {
                self.classes_from_bits(source, kind)?
            }
            _ => return None,
        })
    }

    pub(super) fn converted_classes(
        self,
        int: Value,
        signed: bool,
        kind: FloatKind,
    ) -> FloatClasses {
        let magnitude_bits = self.width_of(int) - u32::from(signed);
        FloatClasses::ANY.without(
            NAN | DENORMAL
                | NEGATIVE_ZERO
                | when(!signed, NEGATIVE)
                | when(magnitude_bits <= max_exponent(kind) as u32, INFINITY),
        )
    }

    fn classes_from_bits(self, int: Value, kind: FloatKind) -> Option<FloatClasses> {
        if matches!(kind, FloatKind::X86Fp80 | FloatKind::PpcFp128) {
            return None;
        }
        let (bits, width) = (self.bits(int), kind.bits());
        let exponent_bits = (max_exponent(kind) as u32).ilog2() + 2;
        let exponent = Int::high_bits(width, exponent_bits).lshr(1);
        let fraction = Int::low_bits(width, width - 1 - exponent_bits);
        let has = |known: &Int, field: &Int| !(known & field).is_zero();
        let is_top = &bits.ones & &exponent == exponent;
        let ruled_out = when(has(&bits.zeros, &exponent), NAN | INFINITY)
            | when(has(&bits.ones, &exponent), ZERO | DENORMAL)
            | when(has(&bits.ones, &fraction), ZERO | INFINITY)
            | when(is_top, !(NAN | INFINITY));
        let sign = bits.mask().is_negative().then(|| bits.is_negative());
        Some(FloatClasses::ANY.with_sign(sign).without(ruled_out))
    }

    /// The classes that `value` cannot be in when `condition` is `outcome`.
    fn ruled_out(self, value: Value, condition: Value, outcome: bool) -> u16 {
        let func = self.query.func;
        let ruled_out = || {
            let test = func.definition(condition)?;
            if let Some(&[tested, mask]) = arguments(func, "is.fpclass", test) {
                let mask = self.int(mask)?.to_u64()? as u16;
                return (tested == value).then_some(if outcome { !mask } else { mask });
            }
            let (Op::FCmp(predicate), &[left, right]) = (test.op, &test.operands[..]) else {
                return None;
            };
            let accepted = if outcome { predicate } else { predicate.inverse() } as u8;
            let is_size = self.magnitude_of(left) == Some(value);
            let bound = float(func, right).filter(|_| left == value || is_size)?;
            let (kind, flush) = (self.float_kind(value), self.denormals(value).input);
            let fails = |&class: &u16| {
                let seen = FloatClasses::of(class);
                let seen = if is_size { seen.with_sign(Some(false)) } else { seen };
                seen.flushed(flush).outcomes(kind, bound) & accepted == 0
            };
            Some((0..10).map(|bit| 1 << bit).filter(fails).sum())
        };
        ruled_out().unwrap_or(0)
    }

    /// `x`, if `value` is `fabs(x)`.
    pub fn magnitude_of(self, value: Value) -> Option<Value> {
        let data: &InstData = self.query.func.definition(value)?;
        float_call(self.query.func, data).filter(|call| call.0 == "fabs").map(|call| call.1[0])
    }
}

/// The classes that fast-math flags promise a value is not in.
pub fn ruled_out_by(flags: Flags) -> u16 {
    when(flags.contains(Flags::NNAN), NAN) | when(flags.contains(Flags::NINF), INFINITY)
}
