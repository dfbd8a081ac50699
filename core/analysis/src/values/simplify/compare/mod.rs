//! `icmp`, and what `fcmp` shares with it.

pub(super) mod casts;
pub(super) mod operands;
pub(super) mod pointers;

use phiscope_ir::IntPredicate::{self, *};
use phiscope_ir::{BinaryOp, InstData, Int, Op, Value};

use super::law::Variable::*;
use super::law::opcodes::{FCMP, ICMP};
use super::law::{Row, always, law, procedure};
use super::phi::{OVER_PHI, over_phi};
use super::{Simplifier, exchanged};
use crate::values::facts::predicate_implies;
use crate::values::matchers::{Comparison, Matchers};
use crate::values::{Range, as_not, implies_poison};

const EQUALITIES: &[&str] = &["==", "!="];

pub(super) const LAWS: &[Row] = &[
    law("equal-undef", "(x $ undef) = undef").each(EQUALITIES),
    always("compare-self", "x $ x", Eq),
    // The undef may be x.
    always("compare-undef", "x $ undef", Eq),
    // As a signed number, `true` is -1.
    law("boolean-is-true", "(p $) = p").each(&[
        "== true",
        "!= false",
        "ugt false",
        "uge true",
        "slt false",
        "sle true",
    ]),
    law("negation-is-false", "(~p $) = p").each(&[
        "== false",
        "!= true",
        "ule false",
        "ult true",
        "sge false",
        "sgt true",
    ]),
    law("boolean-implication", "(p $ q) = true")
        .each(&["ule", "sge"])
        .when("q is true whenever p is true", |found| {
            found.facts().implied(found[P], true, found[Q]) == Some(true)
        }),
    procedure(
        "compare-ranges",
        ICMP,
        "the comparison has this result for every value that its operands can have",
        |simplifier, data| simplifier.decide(data, by_range),
    ),
    procedure(
        "compare-with-zero",
        ICMP,
        "the sign of the value is known, or it is known not to be zero",
        |simplifier, data| simplifier.decide(data, with_zero),
    ),
    procedure("compare-different", ICMP, "its operands can never be equal", |simplifier, data| {
        simplifier.decide(data, by_difference)
    }),
];

/// These come after the laws in `casts` and `operands`.
pub(super) const CONTEXT_LAWS: &[Row] = &[
    procedure(
        "compare-assumed",
        ICMP,
        "an earlier `llvm.assume` settles the comparison",
        |simplifier, data| simplifier.decide(data, by_assumption),
    ),
    procedure(
        "compare-after-branch",
        ICMP,
        "the branch into this block settles the comparison",
        |simplifier, data| {
            simplifier.decide(data, |simplifier, asked| simplifier.settled_on_entry(asked))
        },
    ),
];

pub(super) const LAST_LAWS: &[Row] = &[
    procedure(
        "compare-over-select",
        ICMP | FCMP,
        "one operand is a select, and comparing each of its two values gives this result",
        over_select,
    ),
    procedure("compare-over-phi", ICMP | FCMP, OVER_PHI, over_phi),
];

impl Simplifier<'_> {
    /// Whether `claim` simplifies to true.
    pub(super) fn proves(self, claim: Comparison) -> bool {
        let result = self.combine(Op::ICmp(claim.predicate), claim.left, claim.right);
        result.is_some_and(|result| self.is_one(result))
    }

    /// What another comparison would simplify to.
    fn ask(self, predicate: IntPredicate, x: Value, y: Value) -> Option<Value> {
        self.nested()?.combine(Op::ICmp(predicate), x, y)
    }

    /// The constant that the `icmp` in `data` gives, if `outcome` can tell.
    fn decide(
        self,
        data: &InstData,
        outcome: fn(Simplifier, Comparison) -> Option<bool>,
    ) -> Option<Value> {
        let asked = Comparison::of(data)?;
        Some(self.truth(asked.left, outcome(self, asked)?))
    }
}

/// `(a & 7) < 8 → true`
fn by_range(simplifier: Simplifier, asked: Comparison) -> Option<bool> {
    let (facts, Comparison { predicate, left: x, right: y, .. }) = (simplifier.facts(), asked);
    match simplifier.loose_int(y) {
        Some(c) => facts.range(x, predicate.is_signed()).decides(predicate, &Range::single(c)),
        None => facts.promised_range(x)?.decides(predicate, &facts.promised_range(y)?),
    }
}

/// `x == 0 → false` if x is never 0, and `x < 0 → false` if its sign bit is clear.
fn with_zero(simplifier: Simplifier, asked: Comparison) -> Option<bool> {
    let (facts, x) = (simplifier.facts().choosing_undef(simplifier.may_choose_undef), asked.left);
    let predicate = match asked.predicate {
        predicate if simplifier.is_zero(asked.right) => predicate,
        Uge if simplifier.is_one(asked.right) => Ne,
        Ult if simplifier.is_one(asked.right) => Eq,
        Sgt if simplifier.is_all_ones(asked.right) => Sge,
        Sle if simplifier.is_all_ones(asked.right) => Slt,
        Sge if simplifier.is_one(asked.right) => Sgt,
        Slt if simplifier.is_one(asked.right) => Sle,
        _ => return None,
    };
    let zero = Range::single(&Int::zero(simplifier.width(x)?));
    let mut possible = Range::full(zero.bits());
    if predicate.is_signed() {
        possible = Range::from_known_bits(&facts.bits(x), true);
    }
    possible.decides(predicate, &zero).or_else(|| {
        let without_zero = possible.exact_intersect(&zero.inverse())?;
        without_zero.decides(predicate, &zero).filter(|_| facts.is_non_zero(x))
    })
}

fn by_difference(simplifier: Simplifier, asked: Comparison) -> Option<bool> {
    let applies = asked.predicate.is_equality() && !simplifier.is_zero(asked.right);
    (applies && simplifier.facts().differ(asked.left, asked.right))
        .then(|| predicate_implies(Ne, asked.predicate))?
}

fn by_assumption(simplifier: Simplifier, asked: Comparison) -> Option<bool> {
    let facts = simplifier.facts();
    let mut assumed =
        [asked.left, asked.right].into_iter().flat_map(|operand| facts.assumed_conditions(operand));
    assumed.find_map(|condition| facts.implied_comparison(condition, true, asked))
}

/// `(p ? a : b) < y`, if `a < y` and `b < y` both simplify.
fn over_select(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, inner) = (simplifier.query.func, simplifier.nested()?);
    let (x, y) = (data.operands[0], data.operands[1]);
    let (op, x, y) =
        if func.select(x).is_some() { (data.op, x, y) } else { (exchanged(data.op)?, y, x) };
    let ([p, a, b], swapped) = (func.select(x)?, exchanged(op)?);
    let in_arm = |arm, outcome| {
        let is_p = |op, operands: [Value; 2]| {
            func.made_by(op, p).is_some_and(|test| test.operands[..] == operands)
        };
        match inner.combine(op, arm, y) {
            Some(result) if result != p => Some(result),
            None if !is_p(op, [arm, y]) && !is_p(swapped, [y, arm]) => None,
            // The comparison is the select's own condition.
            _ => Some(simplifier.truth(x, outcome)),
        }
    };
    let (then, otherwise) = (in_arm(a, true)?, in_arm(b, false)?);
    match () {
        _ if then == otherwise => Some(then),
        _ if func.type_of(p) != func.type_of(then) => None,
        // p ? then : false is p & then, unless that lets in the poison of `then`
        _ if func.is_zero(otherwise) && implies_poison(func, then, p) => {
            inner.combine(Op::Binary(BinaryOp::And), p, then)
        }
        _ if func.is_one(then) && implies_poison(func, otherwise, p) => {
            inner.combine(Op::Binary(BinaryOp::Or), p, otherwise)
        }
        _ if func.is_zero(then) && func.is_one(otherwise) => as_not(func, p),
        _ => None,
    }
}
