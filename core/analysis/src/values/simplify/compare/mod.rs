//! `icmp` and `fcmp`.

mod operands;
mod pointers;

use std::cmp::Ordering;

use phiscope_ir::{BinaryOp, CastOp, Flags, Int, IntPredicate, Op, Type, Value};

use super::Simplifier;
use crate::values::facts::predicate_implies;
use crate::values::fold::fold;
use crate::values::matchers::{Comparison, Matchers};
use crate::values::{Range, as_not, implies_poison};

/// The comparison that means the same with its operands exchanged.
fn swapped(op: Op) -> Op {
    match op {
        Op::ICmp(predicate) => Op::ICmp(predicate.swapped()),
        Op::FCmp(predicate) => Op::FCmp(predicate.swapped()),
        _ => op,
    }
}

impl Simplifier<'_> {
    /// `op` is an `icmp` or an `fcmp`.
    pub(super) fn compare(self, op: Op, flags: Flags, x: Value, y: Value) -> Option<Value> {
        let ty = self.context().shaped_like(self.type_of(x), Type::BOOL);
        if [x, y].iter().any(|&it| self.context().is_undef_or_poison(it) && !self.is_undef(it)) {
            return None;
        }
        if let Some(constant) = fold(self.query.func, op, flags, ty, &[x, y]) {
            return Some(constant);
        }
        // With the constant on the right, an identity need be written only once.
        let (op, x, y) = if x.is_const() { (swapped(op), y, x) } else { (op, x, y) };
        let by_identity = match op {
            _ if self.is_poison(y) => Some(self.context().poison(ty)),
            // x == undef → undef
            Op::ICmp(predicate) if predicate.is_equality() && self.is_undef(y) => {
                Some(self.context().undef(ty))
            }
            Op::ICmp(predicate) => {
                let same_sign = flags.contains(Flags::SAMESIGN);
                self.int_compare(Comparison { predicate, left: x, right: y, same_sign })
            }
            Op::FCmp(predicate) => {
                self.float_compare(predicate, flags, x, y).map(|it| self.truth(x, it))
            }
            _ => None,
        };
        by_identity
            .or_else(|| self.compare_arms(op, x, y))
            .or_else(|| self.over_phi(x, y, |edge, x, y| edge.compare(op, Flags::empty(), x, y)))
    }

    /// What another comparison would simplify to.
    fn ask(self, predicate: IntPredicate, x: Value, y: Value) -> Option<Value> {
        self.nested()?.compare(Op::ICmp(predicate), Flags::empty(), x, y)
    }

    /// Whether `claim` simplifies to true.
    pub(super) fn proves(self, claim: Comparison) -> bool {
        let result =
            self.compare(Op::ICmp(claim.predicate), Flags::empty(), claim.left, claim.right);
        result.is_some_and(|it| self.is_one(it))
    }

    fn int_compare(self, asked: Comparison) -> Option<Value> {
        let Comparison { predicate, left: x, right: y, .. } = asked;
        let truth = |outcome| self.truth(x, outcome);
        // x <= x → true, and an undef may be x
        if x == y || self.is_undef(y) {
            return Some(truth(predicate.accepts(Ordering::Equal)));
        }
        self.compare_booleans(asked)
            .or_else(|| self.compare_by_facts(asked).map(truth))
            .or_else(|| self.compare_casts(asked))
            .or_else(|| self.compare_operands(asked))
            .or_else(|| self.compare_by_place(asked).map(truth))
            .or_else(|| self.compare_pointers(asked).map(truth))
    }

    fn compare_booleans(self, asked: Comparison) -> Option<Value> {
        let Comparison { predicate, left: x, right: y, .. } = asked;
        if !self.is_boolean(x) {
            return None;
        }
        let holds = |a: bool, b: &Int| predicate.holds(&Int::new(1, a.into()), b);
        match self.int(y).map(|c| (holds(false, c), holds(true, c))) {
            // x == true → x
            Some((false, true)) => Some(x),
            // ~a == false → a
            Some((true, false)) => as_not(self.query.func, x),
            Some((always, _)) => Some(self.truth(x, always)),
            // x <= y → true if x implies y
            None => {
                let (known, wanted) = match predicate {
                    IntPredicate::Ule | IntPredicate::Sge => (x, y),
                    IntPredicate::Uge | IntPredicate::Sle => (y, x),
                    _ => return None,
                };
                self.facts().implied(known, true, wanted)?.then(|| self.truth(x, true))
            }
        }
    }

    /// Decides from what each side can be.
    fn compare_by_facts(self, asked: Comparison) -> Option<bool> {
        use IntPredicate::*;
        let Comparison { predicate, left: x, right: y, .. } = asked;
        let (facts, signed) = (self.facts(), predicate.is_signed());
        // (a & 7) < 8 → true
        let by_range = || {
            let bound = match self.int(y) {
                Some(constant) => Range::single(constant),
                None => {
                    return facts.promised_range(x)?.decides(predicate, &facts.promised_range(y)?);
                }
            };
            facts.range(x, signed).decides(predicate, &bound)
        };
        // x == 0 → false if x is never 0, x < 0 → false if its sign bit is clear
        let with_zero = |predicate: IntPredicate| {
            let zero = Range::single(&Int::zero(self.width(x)?));
            let mut possible = Range::full(zero.bits());
            if signed {
                possible = Range::from_known_bits(&facts.bits(x), true);
            }
            possible.decides(predicate, &zero).or_else(|| {
                let without_zero = possible.exact_intersect(&zero.inverse())?;
                without_zero.decides(predicate, &zero).filter(|_| facts.is_non_zero(x))
            })
        };
        by_range().or_else(|| match predicate {
            _ if self.is_zero(y) => with_zero(predicate),
            Uge if self.is_one(y) => with_zero(Ne),
            Eq | Ne if facts.differ(x, y) => predicate_implies(Ne, predicate),
            _ => None,
        })
    }

    /// Decides from the assumptions that hold here, and from the branch that leads here.
    fn compare_by_place(self, asked: Comparison) -> Option<bool> {
        let facts = self.facts();
        let mut assumed =
            [asked.left, asked.right].into_iter().flat_map(|it| facts.assumed_conditions(it));
        assumed
            .find_map(|condition| facts.implied_comparison(condition, true, asked))
            .or_else(|| self.settled_on_entry(asked))
    }

    /// Compares what was there before a cast that loses nothing.
    fn compare_casts(self, asked: Comparison) -> Option<Value> {
        use CastOp::*;
        let func = self.query.func;
        let Comparison { predicate, left: x, right: y, .. } = asked;
        let Op::Cast(op @ (ZExt | SExt | PtrToInt)) = func.definition(x)?.op else { return None };
        let a = self.cast(op, x).filter(|&a| op != PtrToInt || self.width(a) == self.width(x))?;
        // What was extended with zeros is never negative.
        let narrow = if op == ZExt && predicate.is_signed() {
            predicate.with_other_sign()
        } else {
            predicate
        };
        if let Some(b) = self.cast(op, y).filter(|&b| self.type_of(b) == self.type_of(a)) {
            return self.ask(narrow, a, b);
        }
        // zext a and sext a differ only in ones at the top, which are large or negative.
        if op != PtrToInt && self.cast(if op == ZExt { SExt } else { ZExt }, y) == Some(a) {
            let order = if predicate.is_signed() { IntPredicate::Sge } else { IntPredicate::Ule };
            let order = if op == ZExt { order } else { order.swapped() };
            return predicate_implies(order, predicate).map(|outcome| self.truth(x, outcome));
        }
        if op == PtrToInt {
            return self.ask(
                predicate,
                a,
                fold(func, Op::Cast(IntToPtr), Flags::empty(), self.type_of(a), &[y])?,
            );
        }
        let (c, bits) = (self.int(y)?, self.width(a)?);
        let extended = Range::full(bits).cast(op, c.bits());
        if extended.contains(c) {
            return self.ask(narrow, a, self.context().int_or_splat(self.type_of(a), c.zext(bits)));
        }
        match extended.decides(predicate, &Range::single(c)) {
            // zext i8 a == 300 → false
            Some(outcome) => Some(self.truth(x, outcome)),
            // Read as unsigned, c lies between the extensions of the positive and negative a.
            None if predicate.accepts(Ordering::Less) => {
                self.ask(IntPredicate::Sge, a, self.zero(a))
            }
            None => self.ask(IntPredicate::Slt, a, self.zero(a)),
        }
    }

    /// `(p ? a : b) < y`, if `a < y` and `b < y` both simplify.
    fn compare_arms(self, op: Op, x: Value, y: Value) -> Option<Value> {
        let (func, inner) = (self.query.func, self.nested()?);
        let (op, x, y) = if self.select(x).is_some() { (op, x, y) } else { (swapped(op), y, x) };
        let [p, a, b] = self.select(x)?;
        let in_arm = |arm, outcome| {
            let is_p = |op, operands: [Value; 2]| {
                self.made_by(op, p).is_some_and(|it| it.operands[..] == operands)
            };
            match inner.compare(op, Flags::empty(), arm, y) {
                Some(result) if result != p => Some(result),
                None if !is_p(op, [arm, y]) && !is_p(swapped(op), [y, arm]) => None,
                // The comparison is the select's own condition.
                _ => Some(self.truth(x, outcome)),
            }
        };
        let (then, otherwise) = (in_arm(a, true)?, in_arm(b, false)?);
        match () {
            _ if then == otherwise => Some(then),
            _ if self.type_of(p) != self.type_of(then) => None,
            // p ? then : false is p & then, unless that lets in the poison of `then`
            _ if self.is_zero(otherwise) && implies_poison(func, then, p) => {
                inner.combine(BinaryOp::And, p, then)
            }
            _ if self.is_one(then) && implies_poison(func, otherwise, p) => {
                inner.combine(BinaryOp::Or, p, otherwise)
            }
            _ if self.is_zero(then) && self.is_one(otherwise) => as_not(func, p),
            _ => None,
        }
    }
}
