//! Comparisons in which one side is computed from the other, or both from a third value.

use phiscope_ir::BinaryOp::*;
use phiscope_ir::IntPredicate::{self, *};
use phiscope_ir::{Flags, Int, Value};
use smallvec::{SmallVec, smallvec};

use crate::values::facts::predicate_implies;
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::{Comparison, Matchers, both_orders};
use crate::values::simplify::Simplifier;

impl Simplifier<'_> {
    pub(super) fn compare_operands(self, asked: Comparison) -> Option<Value> {
        if !self.lane_type(asked.left).is_int() {
            return None;
        }
        let by_order = |asked: Comparison| {
            let outcome = predicate_implies(self.order(asked)?, asked.predicate)?;
            Some(self.truth(asked.left, outcome))
        };
        [asked, asked.swapped()]
            .into_iter()
            .find_map(|it| {
                self.cancel_sum(it).or_else(|| by_order(it)).or_else(|| self.compare_winner(it))
            })
            .or_else(|| self.cancel_scale(asked))
    }

    /// Whether adding in `sum` keeps the order that `predicate` asks about.
    fn keeps_order(self, sum: Value, predicate: IntPredicate) -> bool {
        predicate.is_equality()
            || self.has_flag(sum, if predicate.is_signed() { Flags::NSW } else { Flags::NUW })
    }

    fn cancel_sum(self, asked: Comparison) -> Option<Value> {
        let Comparison { predicate, left: x, right: y, .. } = asked;
        if self.binary(Add, x).is_none() || !self.keeps_order(x, predicate) {
            return None;
        }
        // y + a < y → a < 0
        if let Some(a) = self.partner(Add, x, y) {
            return self.ask(predicate, a, self.zero(a));
        }
        self.either_order(Add, x).find_map(|(shared, a)| {
            let b = self.partner(Add, y, shared)?;
            // If adding 2 cannot overflow, neither can adding 1.
            let is_nearer_zero = self.int(a).zip(self.int(b)).is_some_and(|(a, b)| {
                predicate.is_signed()
                    && a.is_negative() == b.is_negative()
                    && Ule.holds(&b.abs(), &a.abs())
            });
            // s + a < s + b → a < b
            (self.keeps_order(y, predicate) || is_nearer_zero).then(|| self.ask(predicate, a, b))?
        })
    }

    /// `a >> n < b >> n → a < b`, and the like, if no bits are lost.
    fn cancel_scale(self, asked: Comparison) -> Option<Value> {
        let Comparison { predicate, left: x, right: y, .. } = asked;
        let (op, a, n) = self.any_binary(x)?;
        let (b, m) = self.binary(op, y)?;
        let both = |flag| self.has_flag(x, flag) && self.has_flag(y, flag);
        let unsigned = !predicate.is_signed();
        // a << n < a << m → n < m
        if op == Shl && a == b && unsigned && both(Flags::NUW) && self.facts().is_non_zero(a) {
            return self.ask(predicate, n, m);
        }
        let keeps_order = match op {
            UDiv | LShr => both(Flags::EXACT) && unsigned,
            SDiv => both(Flags::EXACT) && predicate.is_equality(),
            AShr => both(Flags::EXACT),
            Shl => both(Flags::NSW) || both(Flags::NUW) && unsigned,
            _ => false,
        };
        (keeps_order && n == m).then(|| self.ask(predicate, a, b))?
    }

    /// A predicate that always holds between the two sides, seen from how the left is made.
    fn order(self, asked: Comparison) -> Option<IntPredicate> {
        let Comparison { predicate, left: x, right: y, .. } = asked;
        let facts = self.facts();
        let from_y = |op| self.partner(op, x, y);
        let constant = |op| from_y(op).and_then(|it| self.int(it));
        let is_exact = self.has_flag(x, Flags::NUW) || self.has_flag(x, Flags::NSW);
        Some(match () {
            // a % y < y
            _ if self.binary(URem, x).is_some_and(|it| it.1 == y) => {
                if predicate.is_signed() && facts.bits(y).is_non_negative() { Slt } else { Ult }
            }
            // y >> 1 < y and y / 2 < y, unless y is 0
            _ if (constant(LShr).is_some_and(|it| !it.is_zero())
                || constant(UDiv).is_some_and(|it| !it.is_one()))
                && facts.is_non_zero(y) =>
            {
                Ult
            }
            // y | a is below y as a signed number only if a brings the sign bit
            _ if predicate.is_signed()
                && let Some(a) = from_y(Or) =>
            {
                let (y, a) = (facts.bits(y), facts.bits(a));
                match () {
                    _ if y.is_negative() || a.is_non_negative() => Sge,
                    _ if y.is_non_negative() && a.is_negative() => Slt,
                    _ => return None,
                }
            }
            // odd - y != y
            _ if self
                .binary(Sub, x)
                .is_some_and(|(c, a)| a == y && self.int(c).is_some_and(|c| c.bit(0))) =>
            {
                Ne
            }
            // 1 << a != 3: shifting a power of two gives a power of two, or 0
            _ if let Some(((c, _), d)) = self.binary(Shl, x).zip(self.int(y))
                && self.int(c).is_some_and(Int::is_power_of_two)
                && d.count_ones() > 1 =>
            {
                Ne
            }
            // a * 3 != 7 if the product cannot overflow
            _ if is_exact && let Some(((_, c), d)) = self.with_int(Mul, x).zip(self.int(y)) => {
                let divide =
                    if self.has_flag(x, Flags::NUW) { Int::udiv_rem } else { Int::sdiv_rem };
                (!divide(d, c)?.1.is_zero()).then_some(Ne)?
            }
            // a & b <= a | c
            _ => {
                let floors = self.bounds(y, Uge);
                self.bounds(x, Ule).iter().any(|it| floors.contains(it)).then_some(Ule)?
            }
        })
    }

    /// `value`, and each operand to which it always stands in the relation `Ule` or `Uge`.
    fn bounds(self, value: Value, relation: IntPredicate) -> SmallVec<[Value; 3]> {
        let saturating = match Intrinsic::behind(self.query.func, value) {
            Some((Intrinsic::Saturating { op, signed: false }, &[a, b])) => Some((op, a, b)),
            _ => None,
        };
        match (relation, self.any_binary(value), saturating) {
            (Ule, Some((And, a, b)), _)
            | (Uge, Some((Or, a, b)), _)
            | (Uge, _, Some((Add, a, b))) => smallvec![value, a, b],
            (Ule, Some((URem | UDiv | LShr, a, _)), _) | (Ule, _, Some((Sub, a, _))) => {
                smallvec![value, a]
            }
            _ => smallvec![value],
        }
    }

    /// Reads `value` as the one of two values that wins a strict comparison.
    fn as_min_max(self, value: Value) -> Option<(IntPredicate, Value, Value)> {
        if let Some((Intrinsic::MinMax(wins), &[a, b])) = Intrinsic::behind(self.query.func, value)
        {
            return Some((wins, a, b));
        }
        let [p, a, b] = self.select(value)?;
        let test = self
            .comparison(p)?
            .about(a)
            .filter(|it| it.right == b && !it.predicate.is_equality())?;
        let is_strict = !test.predicate.accepts(std::cmp::Ordering::Equal);
        Some((if is_strict { test.predicate } else { test.predicate.inverse().swapped() }, a, b))
    }

    /// The identities are written for `max`.
    fn compare_winner(self, asked: Comparison) -> Option<Value> {
        let Comparison { predicate, left: x, right: y, .. } = asked;
        let (wins, a, b) = self.as_min_max(x)?;
        let at_least = wins.swapped().inverse();
        let shares_operand =
            |(loses, c, d)| loses == wins.swapped() && [c, d].iter().any(|it| [a, b].contains(it));
        let other = both_orders(a, b).find(|it| it.0 == y).map(|it| it.1);
        // max(y, a) >= y, max(a, b) >= min(a, c)
        if (other.is_some() || self.as_min_max(y).is_some_and(shares_operand))
            && let Some(outcome) = predicate_implies(at_least, predicate)
        {
            return Some(self.truth(x, outcome));
        }
        // max(y, a) > y → a > y, max(y, a) == y → a <= y
        let on_operands = match predicate_implies(wins, predicate)? {
            true => wins,
            false => wins.inverse(),
        };
        self.ask(on_operands, other?, y)
    }
}
