//! `and`, `or` and `xor`.

use phiscope_ir::BinaryOp::{self, *};
use phiscope_ir::{Flags, Int, IntPredicate, Op, Value};

use super::Simplifier;
use super::substitute::Precision;
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::{Matchers, both_orders};
use crate::values::{as_logical_and, as_logical_or, as_not};

impl Simplifier<'_> {
    /// The identities are written for `and`. Exchange `&` with `|` and 0 with -1 for `or`.
    pub(super) fn and_or(self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        let (dual, absorbing) = if op == And { (Or, 0) } else { (And, -1) };
        let is =
            |value, number| self.int(value).is_some_and(|it| *it == Int::new(it.bits(), number));
        let absorbed = |(x, y)| self.partner(dual, y, x).map(|_| x);
        Some(match () {
            // x & 0 → 0, x & undef → 0
            _ if is(y, absorbing) || self.is_undef(y) => self.number(x, absorbing),
            // x & x → x, x & -1 → x
            _ if x == y || is(y, !absorbing) => x,
            // x & ~x → 0
            _ if self.are_complements(x, y) => self.number(x, absorbing),
            // x & (x | a) → x
            _ if let Some(x) = both_orders(x, y).find_map(absorbed) => x,
            _ => both_orders(x, y)
                .find_map(|(x, y)| if op == And { self.and(x, y) } else { self.or(x, y) })
                .or_else(|| self.conditions(op, x, y))?,
        })
    }

    /// Whether each is the other with every bit flipped.
    fn are_complements(self, x: Value, y: Value) -> bool {
        both_orders(x, y).any(|(x, y)| {
            let flipped = |c: &Int, d| self.int(d) == Some(&!c);
            self.is_not_of(x, y)
                // a ^ c and a ^ ~c
                || self.with_int(Xor, x).is_some_and(|(a, c)| self.partner(Xor, y, a).is_some_and(|d| flipped(c, d)))
                // a + c and ~c - a
                || self.with_int(Add, x).zip(self.binary(Sub, y)).is_some_and(|((a, c), (d, b))| a == b && flipped(c, d))
        })
    }

    /// Whether `value` is `a op b`, in either order.
    fn is_pair(self, op: BinaryOp, value: Value, a: Value, b: Value) -> bool {
        self.partner(op, value, a) == Some(b)
    }

    /// Each way to read `value` as `~a op b`: gives `~a`, `a` and `b`.
    fn with_one_not(
        self,
        op: BinaryOp,
        value: Value,
    ) -> impl Iterator<Item = (Value, Value, Value)> {
        let func = self.query.func;
        func.either_order(op, value).filter_map(|(not, b)| Some((not, as_not(func, not)?, b)))
    }

    fn and(self, x: Value, y: Value) -> Option<Value> {
        let is_one_bit = |it| self.facts().is_power_of_two(it, true);
        let is_one_less = self.with_int(Add, x).is_some_and(|(a, c)| a == y && c.is_all_ones());
        Some(match () {
            // (~a | b) & (a | b) → b
            _ if let Some((.., b)) =
                self.with_one_not(Or, x).find(|&(_, a, b)| self.is_pair(Or, y, a, b)) =>
            {
                b
            }
            // -y & y → y if y has at most one bit set
            _ if self.negated(x) == Some(y) && is_one_bit(y) => y,
            // (y - 1) & y → 0 if y has at most one bit set
            _ if is_one_less && is_one_bit(y) => self.zero(x),
            _ => self.masked(x, self.int(y)?)?,
        })
    }

    fn masked(self, x: Value, mask: &Int) -> Option<Value> {
        let possible = |it| self.facts().bits(it).max(false);
        let amount = |it: &Int| u32::try_from(it.to_u64()?).ok();
        let (op, _, operand) = self.any_binary(x)?;
        let every_bit = Int::all_ones(mask.bits());
        let left_by_shift = match op {
            Shl => every_bit.shl(amount(self.int(operand)?)?),
            LShr => every_bit.lshr(amount(self.int(operand)?)?),
            // (a << c | b) & mask → b, or a << c, if the mask keeps just that part
            Or => {
                let is_shifted =
                    |it| self.with_int(Shl, it).is_some() && self.has_flag(it, Flags::NUW);
                let keeps_only = |&(kept, lost): &(Value, Value)| {
                    (is_shifted(kept) || is_shifted(lost))
                        && (&possible(kept) & &!mask).is_zero()
                        && (&possible(lost) & mask).is_zero()
                };
                return self.either_order(Or, x).find(keeps_only).map(|it| it.0);
            }
            _ => return None,
        };
        // (a << c) & mask → a << c if the mask clears only what the shift did
        (&left_by_shift & &!mask).is_zero().then_some(x)
    }

    fn or(self, x: Value, y: Value) -> Option<Value> {
        let func = self.query.func;
        // Whether `first` is `a op b` and `second` is `a other b`.
        let alike = |op, first: Option<Value>, other, second| {
            first
                .and_then(|it| self.binary(op, it))
                .is_some_and(|(a, b)| self.is_pair(other, second, a, b))
        };
        let mixed =
            |op, other| self.with_one_not(op, x).any(|(_, a, b)| self.is_pair(other, y, a, b));
        let (not_x, not_y) = (as_not(func, x), as_not(func, y));
        let is_neither =
            |&(_, a, b): &(Value, Value, Value)| not_y.is_some_and(|it| self.is_pair(Or, it, a, b));
        Some(match () {
            // x | ~(x & a) → -1
            _ if not_y.is_some_and(|it| self.partner(And, it, x).is_some()) => self.number(x, -1),
            // ~(a ^ b) | (a | b) → -1, (~a | b) | (a ^ b) → -1
            _ if alike(Xor, not_x, Or, y) || mixed(Or, Xor) => self.number(x, -1),
            // (a ^ b) | (a | b) → a | b, (~a & b) | (a ^ b) → a ^ b
            _ if alike(Xor, Some(x), Or, y) || mixed(And, Xor) => y,
            // (~a ^ b) | (a & b) → ~a ^ b, ~(a ^ b) | (a & b) → ~(a ^ b)
            _ if mixed(Xor, And) || alike(Xor, not_x, And, y) => x,
            // ~(a & b) | (a ^ b) → ~(a & b)
            _ if alike(And, not_x, Xor, y) => x,
            // (~a & b) | ~(a | b) → ~a
            _ if let Some((not_a, ..)) = self.with_one_not(And, x).find(is_neither) => not_a,
            _ => return None,
        })
    }

    pub(super) fn xor(self, x: Value, y: Value) -> Option<Value> {
        let mixed = |op, other| {
            both_orders(x, y).find_map(|(x, y)| {
                self.with_one_not(op, x).find(|&(_, a, b)| self.is_pair(other, y, a, b))
            })
        };
        Some(match () {
            // x ^ undef → undef
            _ if self.is_undef(y) => y,
            // x ^ 0 → x
            _ if self.is_zero(y) => x,
            // x ^ x → 0
            _ if x == y => self.zero(x),
            // x ^ ~x → -1
            _ if self.are_complements(x, y) => self.number(x, -1),
            // (~a & b) ^ (a | b) → a
            _ if let Some((_, a, _)) = mixed(And, Or) => a,
            // (~a | b) ^ (a & b) → ~a
            _ if let Some((not_a, ..)) = mixed(Or, And) => not_a,
            // (mask - a) ^ mask → a if the subtraction has `nuw`
            _ if self.is_low_mask(y) && self.has_flag(x, Flags::NUW) => self.partner(Sub, x, y)?,
            _ => return None,
        })
    }

    /// `and` or `or` of two booleans, of which one says something about the other.
    fn conditions(self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        if !self.is_boolean(x) {
            return None;
        }
        // The value of `x` for which `y` matters.
        let open = op == And;
        let chain = if open { as_logical_and } else { as_logical_or };
        both_orders(x, y).find_map(|(x, y)| match self.facts().implied(x, open, y) {
            // x & (x && a) → x && a
            _ if chain(self.query.func, y).is_some_and(|it| it.0 == x) => Some(y),
            // a < 3 & a < 9 → a < 3
            Some(outcome) if outcome == open => Some(x),
            // a < 3 & a > 9 → false
            Some(_) => Some(self.truth(x, !open)),
            None if self.guards_overflow(open, x, y) => Some(y),
            None => self.given_equality(open, x, y),
        })
    }

    /// `a != 0 & overflows(a * b)`, where the first test adds nothing.
    fn guards_overflow(self, open: bool, x: Value, y: Value) -> bool {
        let func = self.query.func;
        let tested = || {
            let guard = self.comparison(x)?.giving(open);
            let bit = func.definition(if open { y } else { as_not(func, y)? })?;
            let Op::ExtractValue(path) = bit.op else { return None };
            let (Intrinsic::WithOverflow { op: Mul, .. }, factors) =
                Intrinsic::behind(func, bit.operands[0])?
            else {
                return None;
            };
            let is_guard = guard.predicate == IntPredicate::Ne && self.is_zero(guard.right);
            Some(is_guard && func.context[path] == [1] && factors.contains(&guard.left))
        };
        tested() == Some(true)
    }

    /// Where `x` is `a == b` or `a != b`, sees what `y` would be if they were equal.
    fn given_equality(self, open: bool, x: Value, y: Value) -> Option<Value> {
        let test = self.comparison(x).filter(|it| it.predicate.is_equality())?;
        both_orders(test.left, test.right).find_map(|equal| {
            let result = self.without_undef().substituted(y, &[equal], Precision::MayRefine)?;
            let settles = self.int(result)?.is_one() != open;
            match test.giving(open).predicate {
                // a == b & y → false, or a == b, as y is then false or true
                IntPredicate::Eq => Some(if settles { result } else { x }),
                // a != b & y → y, if y is false anyway when they are equal
                _ => settles.then_some(y),
            }
        })
    }
}
