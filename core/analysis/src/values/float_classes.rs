//! The ten classes of floats, and sets of them (LLVM's `KnownFPClass`).

use std::cmp::Ordering;

use phiscope_ir::FloatKind;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::denormals::Flush;

/// One bit for each class, as in `llvm.is.fpclass`. The numbers follow the NaNs, in rising order.
pub(super) mod class {
    pub const SIGNALING_NAN: u16 = 1;
    pub const QUIET_NAN: u16 = 1 << 1;
    pub const NEGATIVE_INFINITY: u16 = 1 << 2;
    pub const NEGATIVE_NORMAL: u16 = 1 << 3;
    pub const NEGATIVE_DENORMAL: u16 = 1 << 4;
    pub const NEGATIVE_ZERO: u16 = 1 << 5;
    pub const POSITIVE_ZERO: u16 = 1 << 6;
    pub const POSITIVE_DENORMAL: u16 = 1 << 7;
    pub const POSITIVE_NORMAL: u16 = 1 << 8;
    pub const POSITIVE_INFINITY: u16 = 1 << 9;

    pub const NAN: u16 = SIGNALING_NAN | QUIET_NAN;
    pub const INFINITY: u16 = NEGATIVE_INFINITY | POSITIVE_INFINITY;
    pub const DENORMAL: u16 = NEGATIVE_DENORMAL | POSITIVE_DENORMAL;
    pub const ZERO: u16 = NEGATIVE_ZERO | POSITIVE_ZERO;
    pub const BELOW_ZERO: u16 = NEGATIVE_INFINITY | NEGATIVE_NORMAL | NEGATIVE_DENORMAL;
    pub const ABOVE_ZERO: u16 = POSITIVE_INFINITY | POSITIVE_NORMAL | POSITIVE_DENORMAL;
    pub const NEGATIVE: u16 = BELOW_ZERO | NEGATIVE_ZERO;
    pub const POSITIVE: u16 = ABOVE_ZERO | POSITIVE_ZERO;
    pub const ALL: u16 = NAN | NEGATIVE | POSITIVE;
}

/// The outcomes of a comparison, numbered as in [`FloatPredicate`](phiscope_ir::FloatPredicate).
pub(super) mod outcome {
    pub const EQUAL: u8 = 1;
    pub const GREATER: u8 = 2;
    pub const LESS: u8 = 4;
    pub const UNORDERED: u8 = 8;
    pub const ORDERED: u8 = EQUAL | GREATER | LESS;
}

use class::*;
use outcome::*;

pub(super) fn outcome_of(x: Quad, y: Quad) -> u8 {
    match x.partial_cmp(&y) {
        Some(Ordering::Equal) => EQUAL,
        Some(Ordering::Greater) => GREATER,
        Some(Ordering::Less) => LESS,
        None => UNORDERED,
    }
}

pub(super) fn class_of<F: Float>(number: F) -> u16 {
    let positive = match () {
        _ if number.is_signaling() => return SIGNALING_NAN,
        _ if number.is_nan() => return QUIET_NAN,
        _ if number.is_infinite() => POSITIVE_INFINITY,
        _ if number.is_zero() => POSITIVE_ZERO,
        _ if number.is_denormal() => POSITIVE_DENORMAL,
        _ => POSITIVE_NORMAL,
    };
    if number.is_negative() { mirrored(positive) } else { positive }
}

/// The classes of the same numbers with the other sign.
pub(super) fn mirrored(set: u16) -> u16 {
    set & NAN | (set & !NAN).reverse_bits() >> 4
}

/// The exponent of the greatest finite number. That of the least normal one is 1 minus this.
pub(super) fn max_exponent(kind: FloatKind) -> i32 {
    match kind {
        FloatKind::Half => 15,
        FloatKind::BFloat | FloatKind::Float => 127,
        FloatKind::Double | FloatKind::PpcFp128 => 1023,
        FloatKind::X86Fp80 | FloatKind::Fp128 => 16383,
    }
}

pub(super) fn least_normal(kind: FloatKind) -> Quad {
    Quad::from_u128(1).value.scalbn(1 - max_exponent(kind))
}

/// What a float can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatClasses {
    /// A bit for each possible class, as in `llvm.is.fpclass`.
    pub set: u16,
    /// The sign bit, if it is known. A NaN has one too, which the classes do not tell.
    pub sign: Option<bool>,
}

impl FloatClasses {
    pub(super) const ANY: FloatClasses = FloatClasses { set: ALL, sign: None };

    pub(super) fn of(set: u16) -> FloatClasses {
        FloatClasses::ANY.without(!set)
    }

    pub(super) fn may_be(self, classes: u16) -> bool {
        self.set & classes != 0
    }

    pub(super) fn is_never(self, classes: u16) -> bool {
        !self.may_be(classes)
    }

    pub(super) fn without(self, classes: u16) -> FloatClasses {
        let set = self.set & !classes;
        let by_class = [false, true]
            .into_iter()
            .find(|&negative| set & !(if negative { NEGATIVE } else { POSITIVE }) == 0);
        FloatClasses { set, sign: self.sign.or(by_class) }
    }

    /// What is known of a value that is one or the other.
    pub(super) fn either(self, other: FloatClasses) -> FloatClasses {
        match (self.set, other.set) {
            (0, _) => other,
            (_, 0) => self,
            (a, b) => {
                FloatClasses { set: a | b, sign: self.sign.filter(|_| self.sign == other.sign) }
            }
        }
    }

    pub(super) fn negated(self) -> FloatClasses {
        FloatClasses { set: mirrored(self.set), sign: self.sign.map(|negative| !negative) }
    }

    /// The same magnitudes with this sign, or with either.
    pub(super) fn with_sign(self, sign: Option<bool>) -> FloatClasses {
        let other_sign = sign.map_or(0, |negative| if negative { POSITIVE } else { NEGATIVE });
        FloatClasses { set: (self.set | mirrored(self.set)) & !other_sign, sign }
    }

    /// Adds the zeros that its denormals may be taken as.
    pub(super) fn flushed(self, flush: Flush) -> FloatClasses {
        let negative_gives = match flush {
            Flush::Never => return self,
            Flush::ToSignedZero => NEGATIVE_ZERO,
            Flush::ToPositiveZero => POSITIVE_ZERO,
            Flush::Unknown => ZERO,
        };
        let zeros =
            |denormal, zeros| FloatClasses::of(if self.may_be(denormal) { zeros } else { 0 });
        self.either(zeros(NEGATIVE_DENORMAL, negative_gives))
            .either(zeros(POSITIVE_DENORMAL, POSITIVE_ZERO))
    }

    /// What comparing such a float of type `kind` with `bound` can give.
    pub(super) fn outcomes(self, kind: FloatKind, bound: Quad) -> u8 {
        let normal = least_normal(kind);
        let positive_spans = [
            (POSITIVE_ZERO, Quad::ZERO, Quad::ZERO),
            (POSITIVE_DENORMAL, Quad::SMALLEST, normal.next_down().value),
            (POSITIVE_NORMAL, normal, Quad::largest()),
            (POSITIVE_INFINITY, Quad::INFINITY, Quad::INFINITY),
        ];
        let mut outcomes = if self.may_be(NAN) { UNORDERED } else { 0 };
        for (class, least, most) in positive_spans {
            for (class, least, most) in [(class, least, most), (mirrored(class), -most, -least)] {
                if self.may_be(class) {
                    let ends = outcome_of(least, bound) | outcome_of(most, bound);
                    outcomes |= if ends == LESS | GREATER { ORDERED } else { ends };
                }
            }
        }
        outcomes
    }
}
