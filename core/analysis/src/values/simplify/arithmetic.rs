//! `add`, `sub` and `mul`.

use phiscope_ir::BinaryOp::{self, *};
use phiscope_ir::{CastOp, Flags, Int, Value};

use super::Simplifier;
use crate::values::matchers::{Matchers, both_orders};
use crate::values::offsets::Address;

impl Simplifier<'_> {
    pub(super) fn add(self, flags: Flags, x: Value, y: Value) -> Option<Value> {
        let minuend = |(x, y)| self.binary(Sub, y).filter(|it| it.1 == x).map(|it| it.0);
        Some(match () {
            // x + undef → undef
            _ if self.is_undef(y) => y,
            // x + 0 → x
            _ if self.is_zero(y) => x,
            // x + -x → 0
            _ if self.are_negations(x, y) => self.zero(x),
            // x + (a - x) → a
            _ if let Some(a) = both_orders(x, y).find_map(minuend) => a,
            // x + ~x → -1
            _ if self.is_not_of(x, y) || self.is_not_of(y, x) => self.number(x, -1),
            // (a ^ MIN) + MIN → a: both flip the top bit
            _ if self.int(y).is_some_and(Int::is_signed_min)
                && let Some(a) = self.partner(Xor, x, y) =>
            {
                a
            }
            // x + -1 → -1 with `nuw`, since x must be 0
            _ if flags.contains(Flags::NUW) && self.is_all_ones(y) => y,
            // On one bit, adding is `xor`.
            _ if self.is_boolean(x) => self.nested()?.combine(Xor, x, y)?,
            _ => return None,
        })
    }

    /// Whether one is `0 - other`, or they are `a - b` and `b - a`.
    pub(super) fn are_negations(self, x: Value, y: Value) -> bool {
        both_orders(x, y).any(|(x, y)| self.negated(x) == Some(y))
            || self.binary(Sub, x).is_some_and(|(a, b)| self.binary(Sub, y) == Some((b, a)))
    }

    pub(super) fn subtract(self, flags: Flags, x: Value, y: Value) -> Option<Value> {
        let no_wrap = flags.contains(Flags::NUW);
        Some(match () {
            // x - undef → undef, undef - y → undef
            _ if self.is_undef(x) || self.is_undef(y) => self.context().undef(self.type_of(x)),
            // x - 0 → x
            _ if self.is_zero(y) => x,
            // x - x → 0
            _ if x == y => self.zero(x),
            // 0 - y → 0 with `nuw`, since y must be 0
            _ if self.is_zero(x) && no_wrap => x,
            // 0 - y → y if y is 0 or MIN, which are their own negations; `nsw` rules out MIN
            _ if self.is_zero(x) && self.facts().bits(y).zeros.is_signed_max() => {
                if flags.contains(Flags::NSW) { x } else { y }
            }
            // mask - (a ^ mask) → a with `nuw`
            _ if no_wrap
                && self.is_low_mask(x)
                && let Some(a) = self.partner(Xor, y, x) =>
            {
                a
            }
            _ if let Some(simpler) = self.regrouped_difference(x, y) => simpler,
            _ if let Some(bytes) = self.pointer_difference(x, y) => bytes,
            // On one bit, subtracting is `xor`.
            _ if self.is_boolean(x) => self.nested()?.combine(Xor, x, y)?,
            _ => return None,
        })
    }

    /// Whether `value` is a constant such as `0b0111`.
    pub(super) fn is_low_mask(self, value: Value) -> bool {
        self.int(value).is_some_and(|it| (it & &it.plus(1)).is_zero())
    }

    fn regrouped_difference(self, x: Value, y: Value) -> Option<Value> {
        let inner = self.nested()?;
        let then = |op: BinaryOp, (a, b), c| inner.combine(op, inner.combine(Sub, a, b)?, c);
        // (a + b) - y → (b - y) + a
        let from_sum = || self.either_order(Add, x).find_map(|(a, b)| then(Add, (b, y), a));
        // x - (a + b) → (x - a) - b
        let of_sum = || self.either_order(Add, y).find_map(|(a, b)| then(Sub, (x, a), b));
        // x - (a - b) → (x - a) + b
        let of_difference = || self.binary(Sub, y).and_then(|(a, b)| then(Add, (x, a), b));
        // trunc a - trunc b → trunc (a - b)
        let of_truncations = || {
            let (a, b) = (self.cast(CastOp::Trunc, x)?, self.cast(CastOp::Trunc, y)?);
            let wide = (self.type_of(a) == self.type_of(b)).then(|| inner.combine(Sub, a, b))??;
            inner.converted(CastOp::Trunc, wide, self.type_of(x))
        };
        from_sum().or_else(of_sum).or_else(of_difference).or_else(of_truncations)
    }

    /// `ptrtoint (p + c) - ptrtoint (p + d) → c - d`
    fn pointer_difference(self, x: Value, y: Value) -> Option<Value> {
        let address = |it| Address::of(self.query.func, self.cast(CastOp::PtrToInt, it)?, false);
        let (left, right, bits) = (address(x)?, address(y)?, self.width(x)?);
        // A wider integer would show whether the address had wrapped.
        let is_exact = bits <= left.offset.bits() || left.in_bounds && right.in_bounds;
        (left.base == right.base && is_exact)
            .then(|| self.context().int((&left.offset - &right.offset).sext(bits)))
    }

    pub(super) fn multiply(self, flags: Flags, x: Value, y: Value) -> Option<Value> {
        let dividend = |(x, y)| {
            let (op, a, divisor) = self.any_binary(x)?;
            (matches!(op, UDiv | SDiv) && divisor == y && self.has_flag(x, Flags::EXACT))
                .then_some(a)
        };
        Some(match () {
            // x * 0 → 0, x * undef → 0
            _ if self.is_zero(y) || self.is_undef(y) => self.zero(x),
            // x * 1 → x
            _ if self.is_one(y) => x,
            // (a / y) * y → a if the division is exact
            _ if let Some(a) = both_orders(x, y).find_map(dividend) => a,
            // On one bit, -1 * -1 overflows and every other product is 0.
            _ if self.is_boolean(x) && flags.contains(Flags::NSW) => self.zero(x),
            // On one bit, multiplying is `and`.
            _ if self.is_boolean(x) => self.nested()?.combine(And, x, y)?,
            _ => return None,
        })
    }
}
