//! Integers of any width. Like LLVM's, they have no sign: each operation chooses a reading.

use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroUsize;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

use awint::{Awi, Bits};
use serde::{Deserialize, Serialize};

/// Arithmetic wraps. Both sides of an operation must have the same width.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "(u32, String)", try_from = "(u32, String)")]
pub struct Int(Awi);

const SAME_WIDTH: &str = "operands have the same width";

fn width(bits: u32) -> NonZeroUsize {
    NonZeroUsize::new(bits as usize).expect("an integer type has at least one bit")
}

impl Int {
    /// Truncates or sign-extends `value` to `bits`.
    pub fn new(bits: u32, value: i128) -> Int {
        let mut int = Int::zero(bits);
        int.0.i128_(value);
        int
    }

    /// Reads digits with no sign or prefix, keeping the low `bits` bits.
    pub fn parse(bits: u32, digits: &str, radix: u32) -> Option<Int> {
        let mut value = Awi::zero(width(bits));
        for digit in digits.chars() {
            value.digit_cin_mul_(digit.to_digit(radix)? as _, radix as _);
        }
        (!digits.is_empty()).then_some(Int(value))
    }

    #[inline]
    pub fn zero(bits: u32) -> Int {
        Int(Awi::zero(width(bits)))
    }

    pub fn one(bits: u32) -> Int {
        Int::new(bits, 1)
    }

    pub fn all_ones(bits: u32) -> Int {
        Int(Awi::umax(width(bits)))
    }

    pub fn signed_min(bits: u32) -> Int {
        Int(Awi::imin(width(bits)))
    }

    pub fn signed_max(bits: u32) -> Int {
        Int(Awi::imax(width(bits)))
    }

    /// The lowest `count` bits set.
    pub fn low_bits(bits: u32, count: u32) -> Int {
        !&Int::all_ones(bits).shl(count)
    }

    /// The highest `count` bits set.
    pub fn high_bits(bits: u32, count: u32) -> Int {
        !&Int::all_ones(bits).lshr(count)
    }

    fn with(&self, change: impl FnOnce(&mut Bits)) -> Int {
        let mut copy = self.0.clone();
        change(&mut copy);
        Int(copy)
    }

    #[inline]
    pub fn bits(&self) -> u32 {
        self.0.bw() as u32
    }

    pub fn bit(&self, index: u32) -> bool {
        self.0.get(index as usize).unwrap_or(false)
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_one(&self) -> bool {
        self.0.is_uone()
    }

    pub fn is_all_ones(&self) -> bool {
        self.0.is_umax()
    }

    pub fn is_negative(&self) -> bool {
        self.0.msb()
    }

    pub fn is_signed_min(&self) -> bool {
        self.0.is_imin()
    }

    pub fn is_signed_max(&self) -> bool {
        self.0.is_imax()
    }

    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    pub fn count_ones(&self) -> u32 {
        self.0.count_ones() as u32
    }

    pub fn leading_zeros(&self) -> u32 {
        self.0.lz() as u32
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.0.tz() as u32
    }

    /// The fewest bits that hold this value read as signed.
    pub fn signed_bits(&self) -> u32 {
        let magnitude = if self.is_negative() { !self } else { self.clone() };
        self.bits() - magnitude.leading_zeros() + 1
    }

    pub fn to_u64(&self) -> Option<u64> {
        (self.0.sig() <= 64).then(|| self.0.to_u64())
    }

    pub fn to_i64(&self) -> Option<i64> {
        (self.signed_bits() <= 64).then(|| self.0.to_i64())
    }

    /// Truncates, or extends with zeros.
    pub fn zext(&self, bits: u32) -> Int {
        Int::zero(bits).with(|it| _ = it.zero_resize_(&self.0))
    }

    /// Truncates, or extends with copies of the sign bit.
    pub fn sext(&self, bits: u32) -> Int {
        Int::zero(bits).with(|it| _ = it.sign_resize_(&self.0))
    }

    /// Shifting by the width or more shifts every bit out.
    pub fn shl(&self, amount: u32) -> Int {
        self.with(|it| it.shl_(amount as usize).unwrap_or_else(|| it.zero_()))
    }

    pub fn lshr(&self, amount: u32) -> Int {
        self.with(|it| it.lshr_(amount as usize).unwrap_or_else(|| it.zero_()))
    }

    pub fn ashr(&self, amount: u32) -> Int {
        self.with(|it| _ = it.ashr_(amount.min(self.bits() - 1) as usize))
    }

    pub fn reverse_bits(&self) -> Int {
        self.with(Bits::rev_)
    }

    /// Quotient and remainder, or `None` for a zero divisor.
    pub fn udiv_rem(&self, divisor: &Int) -> Option<(Int, Int)> {
        let (mut quotient, mut remainder) = (self.clone(), self.clone());
        Bits::udivide(&mut quotient.0, &mut remainder.0, &self.0, &divisor.0)?;
        Some((quotient, remainder))
    }

    /// Quotient and remainder, or `None` for a zero divisor or a quotient that overflows.
    pub fn sdiv_rem(&self, divisor: &Int) -> Option<(Int, Int)> {
        if self.is_signed_min() && divisor.is_all_ones() {
            return None;
        }
        let (quotient, remainder) = self.abs().udiv_rem(&divisor.abs())?;
        let quotient = quotient.with(|it| it.neg_(self.is_negative() != divisor.is_negative()));
        Some((quotient, remainder.with(|it| it.neg_(self.is_negative()))))
    }

    pub fn abs(&self) -> Int {
        self.with(Bits::abs_)
    }

    /// Adds a small number.
    pub fn plus(&self, amount: i128) -> Int {
        match amount {
            // Ranges step between their bounds and their last values all the time.
            1 => self.with(|it| _ = it.inc_(true)),
            -1 => self.with(|it| _ = it.dec_(false)),
            _ => self + &Int::new(self.bits(), amount),
        }
    }

    #[inline]
    pub fn unsigned_cmp(&self, other: &Int) -> Ordering {
        // awint's `total_cmp` starts from the lowest word, so it is no order of the values.
        let is_less = |a: &Int, b: &Int| a.0.ult(&b.0) == Some(true);
        self.bits().cmp(&other.bits()).then_with(|| is_less(other, self).cmp(&is_less(self, other)))
    }

    pub fn signed_cmp(&self, other: &Int) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.unsigned_cmp(other))
    }

    pub fn to_string_radix(&self, radix: u8) -> String {
        Awi::bits_to_string_radix(&self.0, false, radix, true, 1).expect("radix is from 2 to 36")
    }
}

macro_rules! binary_operators {
    ($($trait:ident $method:ident $in_place:ident;)*) => {$(
        impl $trait for &Int {
            type Output = Int;
            fn $method(self, other: &Int) -> Int {
                self.with(|it| it.$in_place(&other.0).expect(SAME_WIDTH))
            }
        }
    )*};
}

binary_operators! {
    Add add add_;
    Sub sub sub_;
    BitAnd bitand and_;
    BitOr bitor or_;
    BitXor bitxor xor_;
}

impl Mul for &Int {
    type Output = Int;
    fn mul(self, other: &Int) -> Int {
        Int::zero(self.bits()).with(|it| it.mul_add_(&self.0, &other.0).expect(SAME_WIDTH))
    }
}

impl Not for &Int {
    type Output = Int;
    fn not(self) -> Int {
        self.with(Bits::not_)
    }
}

impl Neg for &Int {
    type Output = Int;
    fn neg(self) -> Int {
        self.with(|it| it.neg_(true))
    }
}

/// As LLVM writes it: signed, or `true` and `false` for one bit.
impl fmt::Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_i64() {
            Some(value) if self.bits() == 1 => (value != 0).fmt(out),
            Some(value) => value.fmt(out),
            None if self.is_negative() => write!(out, "-{}", self.abs().to_string_radix(10)),
            None => out.write_str(&self.to_string_radix(10)),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "i{} {self}", self.bits())
    }
}

impl From<Int> for (u32, String) {
    fn from(int: Int) -> Self {
        (int.bits(), int.to_string_radix(16))
    }
}

impl TryFrom<(u32, String)> for Int {
    type Error = &'static str;
    fn try_from((bits, digits): (u32, String)) -> Result<Int, Self::Error> {
        (bits > 0).then(|| Int::parse(bits, &digits, 16)).flatten().ok_or("not an integer")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_bits_agree_with_the_machine() {
        for a in (i8::MIN..=i8::MAX).step_by(3).chain([-1, 0, i8::MAX]) {
            for b in (i8::MIN..=i8::MAX).step_by(5).chain([-1, 0, 1]) {
                let int = |value: i8| Int::new(8, value.into());
                let (x, y) = (int(a), int(b));
                assert_eq!(&x + &y, int(a.wrapping_add(b)));
                assert_eq!(x.plus(b.into()), int(a.wrapping_add(b)));
                assert_eq!(&x - &y, int(a.wrapping_sub(b)));
                assert_eq!(&x * &y, int(a.wrapping_mul(b)));
                assert_eq!(x.sdiv_rem(&y), a.checked_div(b).map(|q| (int(q), int(a % b))));
                assert_eq!(x.signed_cmp(&y), a.cmp(&b));
                assert_eq!(x.unsigned_cmp(&y), (a as u8).cmp(&(b as u8)));
                assert_eq!(x.to_i64(), Some(a.into()));
            }
        }
    }

    /// In wasm, which these tests do not run in, even an `i64` takes two words.
    #[test]
    fn values_of_several_words_agree_with_the_machine() {
        let corners =
            [0, 1, 7, (1 << 32) - 1, 1 << 63, 1 << 64, (3 << 64) + 2, 1 << 100, i128::MAX];
        let values = || corners.into_iter().flat_map(|it| [it, !it]);
        let int = |value: i128| Int::new(128, value);
        for (a, b) in values().flat_map(|a| values().map(move |b| (a, b))) {
            let (x, y, shift) = (int(a), int(b), b as u32 % 128);
            assert_eq!(x.signed_cmp(&y), a.cmp(&b), "{a} and {b}");
            assert_eq!(x.unsigned_cmp(&y), (a as u128).cmp(&(b as u128)), "{a} and {b}");
            assert_eq!(x.plus(b), int(a.wrapping_add(b)));
            assert_eq!(&x - &y, int(a.wrapping_sub(b)));
            assert_eq!(&x * &y, int(a.wrapping_mul(b)));
            assert_eq!(x.sdiv_rem(&y), a.checked_div(b).map(|q| (int(q), int(a % b))));
            assert_eq!([x.shl(shift), x.ashr(shift)], [int(a << shift), int(a >> shift)]);
            assert_eq!(x.lshr(shift), int((a as u128 >> shift) as i128));
            assert_eq!(x.reverse_bits(), int(a.reverse_bits()));
            assert_eq!(x.leading_zeros(), a.leading_zeros());
            assert_eq!(x.trailing_zeros(), a.trailing_zeros());
            assert_eq!(x.to_i64(), i64::try_from(a).ok());
            assert_eq!(x.to_u64(), u64::try_from(a).ok());
        }
    }

    #[test]
    fn wide_values_print_and_parse() {
        let min = Int::signed_min(128);
        assert_eq!(min.to_string(), i128::MIN.to_string());
        assert_eq!(Int::parse(128, &min.to_string()[1..], 10), Some(min));
        assert_eq!(Int::parse(8, "257", 10), Some(Int::one(8)));
        assert_eq!(Int::one(1).to_string(), "true");
    }
}
