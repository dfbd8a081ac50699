//! `select`.

use phiscope_ir::BinaryOp::*;
use phiscope_ir::{CastOp, Flags, Int, IntPredicate, Value};

use super::Simplifier;
use super::substitute::Precision;
use crate::values::matchers::{Matchers, both_orders};
use crate::values::{Range, as_logical_and, as_logical_or, as_not, implies_poison};

impl Simplifier<'_> {
    /// `p ? x : y`
    pub(super) fn selected(self, p: Value, x: Value, y: Value) -> Option<Value> {
        // An undef arm may become the other arm, unless that would bring in new poison.
        let yields_to = |arm, other| {
            self.is_poison(arm) || self.is_undef(arm) && implies_poison(self.query.func, other, p)
        };
        Some(match () {
            // poison ? x : y → poison
            _ if self.is_poison(p) => self.poison(x),
            // undef ? x : y → either, and a constant for choice
            _ if self.is_undef(p) => {
                if y.is_const() {
                    y
                } else {
                    x
                }
            }
            // true ? x : y → x, false ? x : y → y
            _ if let Some(constant) = self.int(p) => {
                if constant.is_one() {
                    x
                } else {
                    y
                }
            }
            // p ? x : x → x, p ? x : undef → x
            _ if x == y || yields_to(y, x) => x,
            // p ? undef : y → y
            _ if yields_to(x, y) => y,
            _ => self
                .boolean_selected(p, x, y)
                .or_else(|| self.selected_by_bits(p, x, y))
                .or_else(|| self.selected_by_comparison(p, x, y))
                .or_else(|| {
                    let (known, outcome) = self.facts().entry_condition()?;
                    Some(if self.facts().implied(known, outcome, p)? { x } else { y })
                })?,
        })
    }

    fn boolean_selected(self, p: Value, x: Value, y: Value) -> Option<Value> {
        let func = self.query.func;
        if self.type_of(p) != self.type_of(x) {
            return None;
        }
        let joins = |parts: Option<(Value, Value)>| parts == Some((x, y)) || parts == Some((y, x));
        // In its own arms, the condition is a constant.
        let then = if x == p { Some(true) } else { self.int(x).map(Int::is_one) };
        let otherwise = if y == p { Some(false) } else { self.int(y).map(Int::is_one) };
        match (then, otherwise) {
            // p ? true : false → p
            (Some(true), Some(false)) => Some(p),
            // p ? p : true → true, p ? false : p → false
            (Some(then), Some(otherwise)) if then == otherwise => Some(self.truth(p, then)),
            // (x && y) ? x : y → y
            _ if joins(as_logical_and(func, p)) => Some(y),
            // (x || y) ? x : y → x
            _ if joins(as_logical_or(func, p)) => Some(x),
            (_, Some(false)) if y != p => self.short_circuit(true, p, x),
            (Some(true), _) if x != p => self.short_circuit(false, p, y),
            _ => None,
        }
    }

    /// `p && q`. Exchange `&&` with `||` and true with false to read it without `is_and`.
    fn short_circuit(self, is_and: bool, p: Value, q: Value) -> Option<Value> {
        let func = self.query.func;
        let sides = |value| {
            let parts =
                if is_and { as_logical_or(func, value) } else { as_logical_and(func, value) };
            parts.into_iter().flat_map(|(a, b)| both_orders(a, b))
        };
        let includes = |whole, part| sides(whole).any(|it| it.0 == part);
        both_orders(p, q).find_map(|(p, q)| match () {
            // (q || a) && q → q
            _ if includes(p, q) => Some(q),
            // !(q || a) && q → false
            _ if as_not(func, p).is_some_and(|it| includes(it, q)) => Some(self.truth(p, !is_and)),
            // (a || !b) && (a || b) → a
            _ => sides(p)
                .find(|&(a, not_b)| sides(q).any(|(c, b)| a == c && self.is_not_of(not_b, b)))
                .map(|it| it.0),
        })
    }

    /// Reads `p` as a test of the bits of a value under a mask. Says whether true means "all clear".
    fn bit_test(self, p: Value) -> Option<(Value, Int, bool)> {
        if let Some(tested) = self.cast(CastOp::Trunc, p) {
            return Some((tested, Int::one(self.width(tested)?), false));
        }
        let test = self.comparison(p)?;
        let bound = self.int(test.right)?;
        if test.predicate.is_equality() && bound.is_zero() {
            let (tested, mask) = self.with_int(And, test.left)?;
            return Some((tested, mask.clone(), test.predicate == IntPredicate::Eq));
        }
        // a < 8 tests that every bit above the lowest three is clear.
        [true, false].into_iter().find_map(|outcome| {
            let region = Range::exact_region(test.giving(outcome).predicate, bound);
            (region.lower().is_zero() && region.upper().is_power_of_two())
                .then(|| (test.left, -region.upper(), outcome))
        })
    }

    /// One arm is a value, and the other is that value with the tested bits cleared or set.
    fn selected_by_bits(self, p: Value, x: Value, y: Value) -> Option<Value> {
        let (a, mask, true_if_clear) = self.bit_test(p)?;
        let (if_clear, if_set) = if true_if_clear { (x, y) } else { (y, x) };
        let (_, changed) = both_orders(x, y).find(|it| it.0 == a)?;
        match self.any_binary(changed)? {
            // (a & m) == 0 ? a & ~m : a → a, since clearing clear bits does nothing
            (And, ..) if self.with_int(And, changed) == Some((a, &!&mask)) => Some(if_set),
            // (a & bit) == 0 ? a | bit : a → a | bit, since setting a set bit does nothing
            (Or, ..)
                if self.with_int(Or, changed) == Some((a, &mask)) && mask.is_power_of_two() =>
            {
                (if_clear == a || !self.has_flag(changed, Flags::DISJOINT)).then_some(if_clear)
            }
            _ => None,
        }
    }

    fn selected_by_comparison(self, p: Value, x: Value, y: Value) -> Option<Value> {
        let test = self.comparison(p)?;
        let (a, b) = (test.left, test.right);
        // a > MIN is a != MIN, and likewise for the other limits.
        let is_only_at = |outcome| {
            let predicate = test.giving(outcome).predicate;
            predicate == IntPredicate::Eq
                || both_orders(x, y).any(|it| it == (a, b))
                    && self
                        .int(b)
                        .is_some_and(|c| Range::exact_region(predicate, c).as_single() == Some(c))
        };
        let (if_equal, otherwise) = match () {
            _ if is_only_at(true) => (x, y),
            _ if is_only_at(false) => (y, x),
            _ => return None,
        };
        // a == b ? f(b) : f(a) → f(a), since the general arm gives the special one's value too
        let agree = |pairs: &[(Value, Value)]| {
            let general = self.without_undef().substituted(otherwise, pairs, Precision::Exact);
            let special = self.substituted(if_equal, pairs, Precision::MayRefine);
            general.unwrap_or(otherwise) == special.unwrap_or(if_equal)
        };
        // (c | d) == 0 says that both are 0, and (c & d) == -1 that both are -1.
        let parts = match () {
            _ if self.is_zero(b) => self.binary(Or, a),
            _ => self.binary(And, a).filter(|_| self.is_all_ones(b)),
        };
        (agree(&[(a, b)])
            || agree(&[(b, a)])
            || parts.is_some_and(|(c, d)| agree(&[(c, b), (d, b)])))
        .then_some(otherwise)
    }
}
