//! `udiv`, `sdiv`, `urem` and `srem`. Dividing by zero is undefined behaviour, so the divisor
//! may be taken not to be zero.

use phiscope_ir::BinaryOp::{self, *};
use phiscope_ir::{CastOp, Flags, Int, IntPredicate, Value};

use super::Simplifier;
use crate::values::matchers::{Comparison, Matchers};

impl Simplifier<'_> {
    pub(super) fn divide(self, op: BinaryOp, flags: Flags, x: Value, y: Value) -> Option<Value> {
        let (is_quotient, signed) = (matches!(op, UDiv | SDiv), matches!(op, SDiv | SRem));
        let no_wrap = if signed { Flags::NSW } else { Flags::NUW };
        let (zero, divisor) = (self.zero(x), self.facts().bits(y).max(false));
        let answer = |quotient, remainder| if is_quotient { quotient } else { remainder };
        let is_quotient_by_y =
            |a| self.binary(if signed { SDiv } else { UDiv }, a).is_some_and(|it| it.1 == y);
        Some(match () {
            // x / 0 → poison, x / undef → poison
            _ if divisor.is_zero() || self.is_undef(y) => self.poison(x),
            // 0 / y → 0, undef / y → 0
            _ if self.is_zero(x) || self.is_undef(x) => zero,
            // x / x → 1, x % x → 0
            _ if x == y => answer(self.number(x, 1), zero),
            // x / 1 → x, x % 1 → 0, and so for a divisor that can only be 0 or 1
            _ if divisor.is_one() => answer(x, zero),
            // (a * y) / y → a, (a * y) % y → 0 if the product cannot overflow
            _ if let Some(a) = self.partner(Mul, x, y)
                && (self.has_flag(x, no_wrap) || is_quotient_by_y(a)) =>
            {
                answer(a, zero)
            }
            // x / y → 0, x % y → x if x is the smaller
            _ if self.is_smaller(x, y, signed) => answer(zero, x),
            // x / -x → -1, unless x is MIN
            _ if op == SDiv && self.are_negations(x, y) && self.negation_is_exact(x, y) => {
                self.number(x, -1)
            }
            // An exact division of an odd number by an even one → poison
            _ if flags.contains(Flags::EXACT)
                && let Some(c) = self.int(y)
                && self.facts().bits(x).ones.trailing_zeros() < c.trailing_zeros() =>
            {
                self.poison(x)
            }
            _ if is_quotient => return None,
            // x % -x → 0
            _ if signed && self.are_negations(x, y) => zero,
            // x % -1 → 0, and so for a divisor that can only be 0 or -1
            _ if signed && self.cast(CastOp::SExt, y).is_some_and(|it| self.is_boolean(it)) => zero,
            // (y << a) % y → 0, (a * 6) % 3 → 0 if nothing overflows
            _ if self.has_flag(x, no_wrap) && self.is_multiple(x, y, signed) => zero,
            _ => return None,
        })
    }

    fn negation_is_exact(self, x: Value, y: Value) -> bool {
        let is_exact = |it| self.has_flag(it, Flags::NSW);
        match () {
            _ if self.negated(x) == Some(y) => is_exact(x),
            _ if self.negated(y) == Some(x) => is_exact(y),
            _ => is_exact(x) && is_exact(y),
        }
    }

    fn is_multiple(self, x: Value, y: Value, signed: bool) -> bool {
        let divide = if signed { Int::sdiv_rem } else { Int::udiv_rem };
        let remainder = || Some(divide(self.with_int(Mul, x)?.1, self.int(y)?)?.1);
        self.partner(Shl, x, y).is_some() || remainder().is_some_and(|it| it.is_zero())
    }

    /// Whether `x` is nearer to zero than `y`.
    fn is_smaller(self, x: Value, y: Value, signed: bool) -> bool {
        use IntPredicate::*;
        let Some(inner) = self.nested() else { return false };
        let holds = |predicate, a, b| inner.proves(Comparison::new(predicate, a, b));
        let constant = |int: Int| self.context().int_or_splat(self.type_of(x), int);
        match (self.int(x), self.int(y)) {
            (_, Some(c)) if !signed && Ult.holds(&self.facts().bits(x).max(false), c) => true,
            _ if !signed => holds(Ult, x, y),
            _ if self.binary(SRem, x).is_some_and(|it| it.1 == y) => true,
            (Some(c), _) if !c.is_signed_min() => {
                holds(Slt, y, constant(-&c.abs())) || holds(Sgt, y, constant(c.abs()))
            }
            (_, Some(c)) if c.is_signed_min() => holds(Ne, x, y),
            (_, Some(c)) => holds(Sgt, x, constant(-&c.abs())) && holds(Slt, x, constant(c.abs())),
            _ => false,
        }
    }
}
