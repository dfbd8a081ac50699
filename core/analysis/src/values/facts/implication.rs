//! What one condition says about another (LLVM's `isImpliedCondition`).

use phiscope_ir::{BinaryOp, CastOp, Flags, FloatPredicate, InstData, IntPredicate, Op, Value};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::Probe;
use crate::values::float_classes::outcome_of;
use crate::values::fold::float;
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::{Comparison, Matchers};
use crate::values::{Query, Range, as_logical_and, as_logical_or, as_not};

/// What `x known y` says about `x asked y`.
pub fn predicate_implies(known: IntPredicate, asked: IntPredicate) -> Option<bool> {
    use std::cmp::Ordering::*;
    if !known.is_equality() && !asked.is_equality() && known.is_signed() != asked.is_signed() {
        return None;
    }
    let orders = [Less, Equal, Greater].into_iter().filter(|&order| known.accepts(order));
    let mut answers = orders.map(|order| asked.accepts(order));
    answers.next().filter(|&first| answers.all(|answer| answer == first))
}

impl Probe<'_> {
    pub fn implied(self, known: Value, outcome: bool, asked: Value) -> Option<bool> {
        let func = self.query.func;
        if known == asked {
            return Some(outcome);
        }
        if func.type_of(known) != func.type_of(asked) || !self.is_boolean(asked) {
            return None;
        }
        let inner = self.deeper()?;
        if let Some(inverse) = as_not(func, asked) {
            return inner.implied(known, outcome, inverse).map(|answer| !answer);
        }
        if let Some(comparison) = self.as_comparison(asked) {
            return self.implied_comparison(known, outcome, comparison);
        }
        if let Some(test) = func.definition(asked).filter(|it| matches!(it.op, Op::FCmp(_))) {
            return self.implied_float_comparison(known, outcome, test);
        }
        // One true side settles an `or`, and one false side an `and`.
        let disjunction = as_logical_or(func, asked);
        let (a, b) = disjunction.or_else(|| as_logical_and(func, asked))?;
        let settling = Some(disjunction.is_some());
        [a, b]
            .into_iter()
            .map(|side| inner.implied(known, outcome, side))
            .find(|&it| it == settling)?
    }

    pub fn implied_comparison(
        self,
        known: Value,
        outcome: bool,
        asked: Comparison,
    ) -> Option<bool> {
        if self.is_vector(known) != self.is_vector(asked.left) {
            return None;
        }
        self.ask_parts(known, outcome, &|probe, part, outcome| {
            probe.comparison_implies(probe.as_comparison(part)?.giving(outcome), asked)
        })
    }

    /// `asked` is an `fcmp`.
    pub fn implied_float_comparison(
        self,
        known: Value,
        outcome: bool,
        asked: &InstData,
    ) -> Option<bool> {
        self.ask_parts(known, outcome, &|_, part, outcome| self.implied_fcmp(part, outcome, asked))
    }

    /// Puts a question to each simple condition whose value follows from that of `known`.
    fn ask_parts(
        self,
        known: Value,
        outcome: bool,
        ask: &dyn Fn(Probe, Value, bool) -> Option<bool>,
    ) -> Option<bool> {
        let (func, inner) = (self.query.func, self.deeper()?);
        if let Some(inverse) = as_not(func, known) {
            return inner.ask_parts(inverse, !outcome, ask);
        }
        match if outcome { as_logical_and(func, known) } else { as_logical_or(func, known) } {
            Some((a, b)) => {
                inner.ask_parts(a, outcome, ask).or_else(|| inner.ask_parts(b, outcome, ask))
            }
            None => ask(self, known, outcome),
        }
    }

    /// An `icmp`, or `trunc nuw x to i1`, which is `x != 0`.
    fn as_comparison(self, condition: Value) -> Option<Comparison> {
        self.comparison(condition).or_else(|| {
            let func = self.query.func;
            let x = self
                .cast(CastOp::Trunc, condition)
                .filter(|_| self.has_flag(condition, Flags::NUW))?;
            Some(Comparison::new(IntPredicate::Ne, x, func.context.zero(func.type_of(x))))
        })
    }

    fn comparison_implies(self, known: Comparison, asked: Comparison) -> Option<bool> {
        let func = self.query.func;
        if func.type_of(known.left) != func.type_of(asked.left) {
            return None;
        }
        // Put a shared operand on the left of both, preferring one that is not a constant.
        let shared = [known.left, known.right].into_iter().filter(|&it| asked.about(it).is_some());
        let (known, asked) = match shared.min_by_key(|it| it.is_const()) {
            Some(value) => (known.about(value)?, asked.about(value)?),
            None => (known, asked),
        };
        let mut readings = known.readings().flat_map(|a| asked.readings().map(move |b| (a, b)));
        readings.find_map(|(a, b)| {
            let (known, asked) =
                (Comparison { predicate: a, ..known }, Comparison { predicate: b, ..asked });
            self.implied_by_shared_operand(known, asked)
                .or_else(|| self.implied_by_order(known, asked))
        })
    }

    fn implied_by_shared_operand(self, known: Comparison, asked: Comparison) -> Option<bool> {
        if known.left != asked.left {
            return None;
        }
        // x < 3 says x < 10
        if self.int(known.right).is_some() || self.int(asked.right).is_some() {
            let anywhere = Probe::new(Query::new(self.query.func)).shallow();
            let bound = |it: Comparison| anywhere.range(it.right, it.predicate.is_signed());
            let possible = Range::allowed_region(known.predicate, &bound(known));
            return possible.decides(asked.predicate, &bound(asked));
        }
        // x < y says x != y
        if known.right == asked.right {
            return predicate_implies(known.predicate, asked.predicate);
        }
        // a + b < a says a + b < b: both test for overflow
        let tests_overflow = |it| matches!(it, IntPredicate::Ult | IntPredicate::Uge);
        (tests_overflow(known.predicate)
            && tests_overflow(asked.predicate)
            && self.partner(BinaryOp::Add, known.left, known.right) == Some(asked.right))
        .then_some(known.predicate == asked.predicate)
    }

    fn implied_by_order(self, known: Comparison, asked: Comparison) -> Option<bool> {
        use IntPredicate::*;
        // a - b == 1 says a != b
        if known.predicate == Eq
            && asked.predicate.is_equality()
            && self.int(known.right).is_some_and(|it| !it.is_zero())
            && let Some((a, b)) = self.binary(BinaryOp::Sub, known.left)
            && asked.about(a).is_some_and(|it| it.right == b)
        {
            return Some(asked.predicate == Ne);
        }
        // a > b says that a - b is not negative, if it cannot overflow
        if self.binary(BinaryOp::Sub, asked.left) == Some((known.left, known.right))
            && self.has_flag(asked.left, Flags::NSW)
            && known.predicate.is_signed()
            && let Some(bound) = self.loose_int(asked.right)
        {
            // LLVM takes only these two of the answers that there are.
            let is_below = matches!(known.predicate, Slt | Sle);
            let bound_is_beyond = bound.is_zero() || bound.is_negative() != is_below;
            return predicate_implies(known.predicate, asked.predicate)
                .filter(|&answer| answer == is_below && bound_is_beyond);
        }
        // a < b says c < d, if c <= a and b <= d
        if known.predicate != asked.predicate || known.predicate.is_equality() {
            return None;
        }
        let rising = |it: Comparison| {
            if matches!(it.predicate, Ult | Ule | Slt | Sle) { it } else { it.swapped() }
        };
        let (known, asked, signed) = (rising(known), rising(asked), known.predicate.is_signed());
        (self.is_at_most(asked.left, known.left, signed)
            && self.is_at_most(known.right, asked.right, signed))
        .then_some(true)
    }

    /// Whether `x <= y` can be seen from how one is made from the other.
    fn is_at_most(self, x: Value, y: Value, signed: bool) -> bool {
        use BinaryOp::*;
        let (at_most, no_wrap) =
            if signed { (IntPredicate::Sle, Flags::NSW) } else { (IntPredicate::Ule, Flags::NUW) };
        let picks = |value, wins, other| {
            Intrinsic::behind(self.query.func, value)
                .is_some_and(|(it, args)| it == Intrinsic::MinMax(wins) && args.contains(&other))
        };
        let adds = |value| self.has_flag(value, no_wrap) || self.has_flag(value, Flags::DISJOINT);
        let sum = |value| {
            self.with_int(Add, value).or_else(|| self.with_int(Or, value)).filter(|_| adds(value))
        };
        let grows = |by| !signed || self.int(by).is_some_and(|it| !it.is_negative());
        x == y
            || self.partner(Add, y, x).is_some_and(|by| adds(y) && grows(by))
            || self.partner(Or, y, x).is_some_and(grows)
            || !signed && [And, LShr, UDiv].iter().any(|&op| self.partner(op, x, y).is_some())
            || picks(y, at_most.inverse(), x)
            || picks(x, at_most.inverse().swapped(), y)
            || sum(x).zip(sum(y)).is_some_and(|((a, c), (b, d))| a == b && at_most.holds(c, d))
    }

    /// A float predicate is a set of outcomes, so implication is inclusion.
    fn implied_fcmp(self, known: Value, outcome: bool, asked: &InstData) -> Option<bool> {
        let func = self.query.func;
        let known = func.definition(known)?;
        let (Op::FCmp(holds), Op::FCmp(wanted)) = (known.op, asked.op) else { return None };
        let holds = if outcome { holds } else { holds.inverse() };
        let holds = match () {
            _ if known.operands == asked.operands => holds,
            _ if known.operands.iter().eq(asked.operands.iter().rev()) => holds.swapped(),
            _ if known.operands[0] == asked.operands[0] => {
                // Like LLVM, we compare only ranges that have no hole in them.
                let tested = if outcome { wanted } else { wanted.inverse() };
                let has_hole =
                    |predicate| matches!(predicate, FloatPredicate::One | FloatPredicate::Une);
                (!has_hole(holds) && !has_hole(tested)).then_some(())?;
                let bounds = [float(func, known.operands[1])?, float(func, asked.operands[1])?];
                return implied_by_bounds([holds, wanted], bounds);
            }
            _ => return None,
        };
        let common = holds as u8 & wanted as u8;
        if common == holds as u8 { Some(true) } else { (common == 0).then_some(false) }
    }
}

/// What comparing a float with the first bound says about comparing it with the second.
fn implied_by_bounds(predicates: [FloatPredicate; 2], bounds: [Quad; 2]) -> Option<bool> {
    // The outcomes change only at the bounds, so these numbers stand for all the others.
    let near = bounds
        .into_iter()
        .flat_map(|bound| [bound.next_down().value, bound, bound.next_up().value]);
    let samples = near.chain([Quad::NAN, Quad::INFINITY, -Quad::INFINITY]);
    let passes = |test: usize, x| predicates[test] as u8 & outcome_of(x, bounds[test]) != 0;
    let mut answers = samples.filter(|&x| passes(0, x)).map(|x| passes(1, x));
    answers.next().filter(|&first| answers.all(|answer| answer == first))
}
