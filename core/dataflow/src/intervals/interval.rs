//! An interval of integers. `-inf` and `inf` stand for the two ends of its type.

use phiscope_ir::{Int, Type};

/// Wider integers are not followed, so that a product always fits in an `i128`.
const MAX_BITS: u32 = 64;
/// A narrower type has ends that are easy to read as numbers.
const MIN_BITS_FOR_INFINITY: u32 = 32;

/// Numbers are read as signed, except that a truth value is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
    pub bits: u32,
}

impl Interval {
    /// `None` unless `ty` is an integer type that we follow.
    pub fn of_type(ty: Type) -> Option<Interval> {
        ty.int_bits().filter(|&bits| bits <= MAX_BITS).map(Interval::full)
    }

    pub fn full(bits: u32) -> Interval {
        let half = 1 << (bits - 1);
        let (low, high) = if bits == 1 { (0, 1) } else { (-half, half - 1) };
        Interval { low, high, bits }
    }

    pub fn single(int: &Int) -> Option<Interval> {
        let full = Interval::of_type(Type::Int(int.bits()))?;
        let value = if int.bits() == 1 { int.is_one().into() } else { int.to_i64()?.into() };
        Some(full.between(value, value))
    }

    pub fn truth(value: bool) -> Interval {
        Interval::full(1).between(value.into(), value.into())
    }

    /// Another interval of the same type.
    pub fn between(self, low: i128, high: i128) -> Interval {
        Interval { low, high, ..self }
    }

    pub fn as_single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    /// `None` for the whole type, which is ⊥.
    pub fn if_informative(self) -> Option<Interval> {
        (self != Interval::full(self.bits)).then_some(self)
    }

    pub fn hull(self, other: Interval) -> Interval {
        self.between(self.low.min(other.low), self.high.max(other.high))
    }

    /// `None` if it is empty.
    pub fn intersection(self, other: Interval) -> Option<Interval> {
        let both = self.between(self.low.max(other.low), self.high.min(other.high));
        (both.low <= both.high).then_some(both)
    }

    /// Whether all its numbers are in its type.
    pub fn fits(self) -> bool {
        self.clamped() == Some(self)
    }

    /// The part of it that is in its type.
    pub fn clamped(self) -> Option<Interval> {
        self.intersection(Interval::full(self.bits))
    }

    /// Its numbers once they have wrapped around, if they are still an interval.
    pub fn wrapped(self) -> Option<Interval> {
        let first = Interval::full(self.bits).low;
        let shift = (self.low - first) >> self.bits << self.bits;
        Some(self.between(self.low - shift, self.high.checked_sub(shift)?)).filter(|it| it.fits())
    }

    /// Its numbers when their bits are read as unsigned. They may no longer fit in its type.
    pub fn unsigned(self) -> Interval {
        let size = 1 << self.bits;
        match (self.low < 0, self.high < 0) {
            (false, _) => self,
            (true, true) => self.between(self.low + size, self.high + size),
            (true, false) => self.between(0, size - 1),
        }
    }

    /// Whether each bound is at the end of the type, or just before it. After `i < n`, all that is
    /// known is that `i` is not the very largest number, and a book writes that as `inf`.
    pub fn unbounded_ends(self) -> [bool; 2] {
        let full = Interval::full(self.bits);
        let margin = if self.bits < MIN_BITS_FOR_INFINITY { 0 } else { 1 << (self.bits / 2) };
        [self.low <= full.low + margin, self.high >= full.high - margin]
    }

    /// `None` if it would read as the whole type.
    pub fn spell(self, is_unsigned: bool) -> Option<String> {
        let ends = self.unbounded_ends();
        if ends == [true, true] || is_unsigned && self.low < 0 && self.high >= 0 {
            return None;
        }
        let Interval { low, high, bits } = if is_unsigned { self.unsigned() } else { self };
        let is_exact = bits < MIN_BITS_FOR_INFINITY || is_unsigned || high - low < 1 << (bits / 2);
        Some(match ends {
            [true, _] if !is_exact => format!("[-inf, {high}]"),
            [_, true] if !is_exact => format!("[{low}, inf]"),
            _ => format!("[{low}, {high}]"),
        })
    }
}
