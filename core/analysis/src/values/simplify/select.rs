//! `select`.

use phiscope_ir::BinaryOp::*;
use phiscope_ir::{CastOp, Flags, FloatPredicate, InstData, Int, IntPredicate, Op, Type, Value};
use rustc_apfloat::Float;

use super::Simplifier;
use super::law::Variable::*;
use super::law::opcodes::SELECT;
use super::law::{Match, Row, law, procedure};
use super::substitute::Precision;
use crate::values::facts::{Flaw, predicate_implies};
use crate::values::fold::lanewise;
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::{Matchers, both_orders};
use crate::values::{Range, implies_poison};

pub(super) const LAWS: &[Row] = &[
    law("select-on-poison", "(poison ? x : y) = poison"),
    // Either arm will do, and a constant is the better choice.
    law("select-on-undef-constant", "(undef ? x : y) = y")
        .when("y is a constant", |found| found[Y].is_const()),
    law("select-on-undef", "(undef ? x : y) = x"),
    law("select-on-true", "(true ? x : y) = x"),
    law("select-on-false", "(false ? x : y) = y"),
    law("select-same", "(p ? x : x) = x"),
    law("select-else-poison", "(p ? x : poison) = x"),
    law("select-else-undef", "(p ? x : undef) = x").when(NO_NEW_POISON, brings_no_poison),
    law("select-then-poison", "(p ? poison : x) = x"),
    law("select-then-undef", "(p ? undef : x) = x").when(NO_NEW_POISON, brings_no_poison),
    // In its own arms, the condition is a constant.
    law("select-condition", "(p ? $) = p").each(&["true : false", "p : false", "true : p"]),
    law("select-always-true", "(p ? p : true) = true"),
    law("select-always-false", "(p ? false : p) = false"),
    law("select-on-both", "((p && q) ? p : q) = q"),
    law("select-on-either", "((p || q) ? p : q) = p"),
    law("select-neither", "((p || q) ? false : p) = false"),
    law("logical-and-absorption", "(p || q) && p = p"),
    law("logical-and-contradiction", "~(p || q) && p = false"),
    law("logical-and-either-way", "(p || ~q) && (p || q) = p"),
    law("logical-or-absorption", "(p && q) || p = p"),
    law("logical-or-exhaustive", "~(p && q) || p = true"),
    law("logical-or-either-way", "(p && ~q) || (p && q) = p"),
    procedure(
        "select-agreeing-lanes",
        SELECT,
        "in each lane the two constants are equal, or one of them is undef or poison",
        |simplifier, data| simplifier.merged_lanes(data),
    ),
    procedure(
        "select-min-max",
        SELECT,
        "the condition compares the operands of the minimum or maximum in one arm",
        |simplifier, data| simplifier.selected_extreme(operands(data)),
    ),
    // Rotating by 0 changes nothing, so the test is not needed.
    law("select-rotation", "((z == 0) ? x : $(x, x, z)) = $(x, x, z)").each(&["fshl", "fshr"]),
    law("select-rotation-first", "((z != 0) ? $(x, x, z) : x) = $(x, x, z)")
        .each(&["fshl", "fshr"]),
    procedure(
        "select-by-bits",
        SELECT,
        "the two arms differ only in the bits that the condition tests",
        |simplifier, data| simplifier.selected_by_bits(operands(data)),
    ),
    procedure(
        "select-by-equality",
        SELECT,
        "the two arms have the same value when the compared values are equal",
        |simplifier, data| simplifier.selected_by_comparison(operands(data)),
    ),
    procedure(
        "select-by-float-equality",
        SELECT,
        "the two arms have the same value when the compared floats are equal",
        |simplifier, data| simplifier.selected_by_float_comparison(data),
    ),
    procedure(
        "select-after-branch",
        SELECT,
        "the branch into this block settles the condition",
        |simplifier, data| {
            let (facts, [p, x, y]) = (simplifier.facts(), operands(data));
            let (known, outcome) = facts.entry_condition()?;
            Some(if facts.implied(known, outcome, p)? { x } else { y })
        },
    ),
];

const NO_NEW_POISON: &str = "x can be poison only when p is poison too";

fn brings_no_poison(found: &Match) -> bool {
    implies_poison(found.func(), found[X], found[P])
}

/// The condition, and then the two arms.
fn operands(select: &InstData) -> [Value; 3] {
    [0, 1, 2].map(|index| select.operands[index])
}

impl Simplifier<'_> {
    /// Reads `p` as a test of the bits of a value under a mask. Says whether true means "all clear".
    /// The value is of type `ty`, if there is a choice.
    fn bit_test(self, p: Value, ty: Type) -> Option<(Value, Int, bool)> {
        if let Some(tested) = self.cast(CastOp::Trunc, p) {
            return Some((tested, Int::one(self.width(tested)?), false));
        }
        let test = self.comparison(p)?;
        let bound = self.loose_int(test.right)?;
        if test.predicate.is_equality() && bound.is_zero() {
            let (tested, mask) = self.with_int(And, test.left)?;
            return Some((tested, mask.clone(), test.predicate == IntPredicate::Eq));
        }
        // a < 8 tests that every bit above the lowest three is clear.
        [true, false].into_iter().find_map(|outcome| {
            let region = Range::exact_region(test.giving(outcome).predicate, bound);
            let mask = -region.upper();
            (region.lower().is_zero() && region.upper().is_power_of_two()).then(|| {
                let wider =
                    self.cast(CastOp::Trunc, test.left).filter(|&wider| self.type_of(wider) == ty);
                let tested = wider.unwrap_or(test.left);
                Some((tested, mask.zext(self.width(tested)?), outcome))
            })?
        })
    }

    /// One arm is a value, and the other is that value with the tested bits cleared or set.
    fn selected_by_bits(self, [p, x, y]: [Value; 3]) -> Option<Value> {
        let (a, mask, true_if_clear) = self.bit_test(p, self.type_of(x))?;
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

    fn selected_by_comparison(self, [p, x, y]: [Value; 3]) -> Option<Value> {
        let test = self.comparison(p)?;
        let (a, b) = (test.left, test.right);
        // a > MIN is a != MIN, and likewise for the other limits.
        let is_only_at = |outcome| {
            let predicate = test.giving(outcome).predicate;
            predicate == IntPredicate::Eq
                || !outcome
                    && (x, y) == (a, b)
                    && self
                        .int(b)
                        .is_some_and(|c| Range::exact_region(predicate, c).as_single() == Some(c))
        };
        let (if_equal, otherwise) = match () {
            _ if is_only_at(true) => (x, y),
            _ if is_only_at(false) => (y, x),
            _ => return None,
        };
        let agree = |pairs: &[(Value, Value)]| self.arms_agree(if_equal, otherwise, pairs);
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

    /// `a == b ? f(b) : f(a)` is `f(a)`, since the general arm gives the special one's value too.
    fn arms_agree(self, if_equal: Value, otherwise: Value, pairs: &[(Value, Value)]) -> bool {
        let general = self.without_undef().substituted(otherwise, pairs, Precision::Exact);
        let special = self.substituted(if_equal, pairs, Precision::MayRefine);
        general.unwrap_or(otherwise) == special.unwrap_or(if_equal)
    }

    fn selected_by_float_comparison(self, select: &InstData) -> Option<Value> {
        use FloatPredicate::*;
        let [p, x, y] = operands(select);
        let test = self.query.func.definition(p)?;
        let (if_equal, otherwise) = match (test.op, test.flags.contains(Flags::NNAN)) {
            (Op::FCmp(Oeq), _) | (Op::FCmp(Ueq), true) => (x, y),
            (Op::FCmp(Une), _) | (Op::FCmp(One), true) => (y, x),
            _ => return None,
        };
        both_orders(test.operands[0], test.operands[1]).find_map(|(a, b)| {
            // 0.0 and -0.0 are equal, but one cannot stand for the other.
            let is_exact = self.float(b).is_some_and(|number| !number.is_zero());
            let any_zero = select.flags.contains(Flags::NSZ) && (a, b) == (x, y);
            (any_zero || is_exact && self.arms_agree(if_equal, otherwise, &[(a, b)]))
                .then_some(otherwise)
        })
    }

    fn merged_lanes(self, select: &InstData) -> Option<Value> {
        let [_, x, y] = operands(select);
        let gives_way = |old, new| {
            self.is_poison(old) || self.is_undef(old) && self.facts().is_never(Flaw::Poison, new)
        };
        (self.is_vector(x) && x.is_const() && y.is_const()).then_some(())?;
        lanewise(self.query.func, select.ty, &[x, y], &|_, lanes| {
            both_orders(lanes[0], lanes[1])
                .find(|&(old, new)| old == new || gives_way(old, new))
                .map(|pair| pair.1)
        })
    }

    /// `a > b ? a : max(a, b)` is `max(a, b)`, and `a < b ? a : max(a, b)` is `a`.
    fn selected_extreme(self, [p, x, y]: [Value; 3]) -> Option<Value> {
        [(true, x, y), (false, y, x)].into_iter().find_map(|(outcome, a, other)| {
            let test = self.comparison(p)?.giving(outcome).about(a)?;
            // Some lanes of the other arm may be `b` itself.
            let blended =
                self.query.func.definition(other).filter(|data| self.is_blend(data)).and_then(
                    |blend| {
                        both_orders(blend.operands[0], blend.operands[1])
                            .find(|pair| pair.0 == test.right)
                    },
                );
            let extreme = blended.map_or(other, |pair| pair.1);
            let (Intrinsic::MinMax(wins), &[c, d]) = Intrinsic::behind(self.query.func, extreme)?
            else {
                return None;
            };
            both_orders(c, d).find(|&pair| pair == (a, test.right))?;
            let wins_or_draws =
                |predicate| predicate_implies(predicate, wins.swapped().inverse()) == Some(true);
            match () {
                _ if blended.is_some() && test.predicate.is_equality() => None,
                _ if wins_or_draws(test.predicate) => Some(extreme),
                _ => (blended.is_none() && wins_or_draws(test.predicate.inverse())).then_some(a),
            }
        })
    }
}
