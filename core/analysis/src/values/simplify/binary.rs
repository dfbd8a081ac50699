//! What all binary operations share: regrouping, multiplying out, and trying each arm of a
//! select. Each asks whether some other instruction *would* simplify, without making it.

use phiscope_ir::BinaryOp::{self, *};
use phiscope_ir::{Flags, IntPredicate, Op, Value};

use super::{BUDGET, Simplifier};
use crate::values::fold::fold;
use crate::values::matchers::{Comparison, Matchers, both_orders};

impl Simplifier<'_> {
    /// What `x op y` simplifies to.
    pub(super) fn combine(self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        self.flagged(op, Flags::empty(), x, y)
    }

    pub(super) fn flagged(self, op: BinaryOp, flags: Flags, x: Value, y: Value) -> Option<Value> {
        let has_forbidden_undef = |it| self.context().is_undef_or_poison(it) && !self.is_undef(it);
        if has_forbidden_undef(x) || has_forbidden_undef(y) {
            return None;
        }
        if let Some(constant) =
            fold(self.query.func, Op::Binary(op), flags, self.type_of(x), &[x, y])
        {
            return Some(constant);
        }
        if self.is_poison(x) || self.is_poison(y) {
            return Some(self.poison(x));
        }
        // With the constant on the right, an identity need be written only once.
        let (x, y) = if op.is_commutative() && x.is_const() { (y, x) } else { (x, y) };
        let by_identity = match op {
            Add => self.add(flags, x, y),
            Sub => self.subtract(flags, x, y),
            Mul => self.multiply(flags, x, y),
            UDiv | SDiv | URem | SRem => self.divide(op, flags, x, y),
            Shl | LShr | AShr => self.shift(op, flags, x, y),
            And | Or => self.and_or(op, x, y),
            Xor => self.xor(x, y),
            FAdd | FSub | FMul | FDiv | FRem => return self.float_binary(op, flags, x, y),
        };
        by_identity
            .or_else(|| self.regrouped(op, x, y))
            .or_else(|| self.distributed(op, x, y))
            .or_else(|| self.over_alternatives(op, x, y))
            .or_else(|| self.with_equal_operands(op, x, y))
    }

    /// `(a op b) op c → a op (b op c)`, in any order, if both steps simplify.
    fn regrouped(self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        let inner = self.nested().filter(|_| op.is_commutative())?;
        both_orders(x, y).find_map(|(group, c)| {
            self.either_order(op, group).find_map(|(a, b)| match inner.combine(op, b, c)? {
                same if same == b => Some(group),
                simpler => inner.combine(op, a, simpler),
            })
        })
    }

    /// `(a + b) * c → a * c + b * c`, and the like, if all three steps simplify.
    fn distributed(self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        let inner = self.nested()?;
        both_orders(x, y).find_map(|(group, c)| {
            let (over, a, b) = self.any_binary(group)?;
            if !matches!((op, over), (Mul, Add) | (And, Or | Xor) | (Or, And)) {
                return None;
            }
            let left = inner.without_undef().combine(op, a, c)?;
            let right = inner.without_undef().combine(op, b, c)?;
            if both_orders(a, b).any(|it| it == (left, right)) {
                return Some(group);
            }
            inner.combine(over, left, right)
        })
    }

    /// Tries `op` on each value that a select or a phi can give.
    fn over_alternatives(self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        // These lose nothing, so different operands never give them the same result.
        if matches!(op, Add | Sub | Xor) {
            return None;
        }
        self.over_select(op, x, y)
            .or_else(|| self.over_phi(x, y, |edge, x, y| edge.combine(op, x, y)))
    }

    fn over_select(self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        let inner = self.nested()?;
        let (select, [_, a, b]) = [x, y].into_iter().find_map(|it| Some((it, self.select(it)?)))?;
        let operands = |arm| if select == x { (arm, y) } else { (x, arm) };
        let [then, otherwise] = [a, b].map(operands).map(|(x, y)| inner.combine(op, x, y));
        match (then, otherwise) {
            _ if then == otherwise => then,
            // Neither arm changes.
            _ if (then, otherwise) == (Some(a), Some(b)) => Some(select),
            (Some(poison), other) | (other, Some(poison)) if self.is_poison(poison) => other,
            // (p ? x : x & y) & y → x & y: one arm becomes what the other would compute.
            (Some(result), None) | (None, Some(result)) => {
                let (x, y) = operands(if then.is_some() { b } else { a });
                let has_no_promise =
                    !self.query.func.definition(result)?.flags.intersects(Flags::POISON);
                (has_no_promise && self.partner(op, result, x) == Some(y)).then_some(result)
            }
            _ => None,
        }
    }

    /// Just after `if (x == y)`, `x - y → 0`, and the like.
    fn with_equal_operands(self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        let applies = self.budget == BUDGET && !matches!(op, Add | Mul) && !op.is_shift();
        let equal = applies && self.settled_on_entry(Comparison::new(IntPredicate::Eq, x, y))?;
        equal.then(|| match op {
            And | Or => y,
            UDiv | SDiv => self.number(x, 1),
            _ => self.zero(x),
        })
    }
}
