//! The known bits of a value, or an earlier test of it, may leave few values for which a comparison
//! is true, or few for which it is false. With none it is a constant, and with one it is `==` or `!=`.
//!
//! ```text
//! %low = and i32 %n, 3                    %low = and i32 %n, 3
//! %top = icmp ugt i32 %low, 2       →     %top = icmp eq i32 %low, 3
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_analysis::values::{Query, Range, known_bits};
use phiscope_ir::{Function, Inst, Int, IntPredicate, Op, Value};

use super::shapes::conditions::earlier_tests;
use super::shapes::{Edits, at};
use crate::rule::found;
use crate::{Finder, Rule, Search, Sentence};

pub static RULE: Rule = Rule {
    id: "compare-by-range",
    title: "Compare by what is known",
    concept: "range analysis",
    llvm: "InstCombinerImpl::foldICmpUsingKnownBits",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let func = search.func;
    let Op::ICmp(predicate) = func[inst].op else { return None };
    let [left, right] = func[inst].operands[..] else { return None };
    (func.type_of(left).is_int() && !left.is_const()).then_some(())?;
    at(search, inst, |_, query| {
        by_earlier_test(query, inst, predicate).or_else(|| {
            let bits = [known_bits(query, left)?, known_bits(query, right)?];
            let [ours, theirs] =
                bits.each_ref().map(|bits| Range::from_known_bits(bits, predicate.is_signed()));
            let why = || say!("of the bits that are known in {left}", left);
            let differ = predicate.is_equality() && bits[0].clashes_with(&bits[1]);
            match differ
                .then_some(predicate == IntPredicate::Ne)
                .or(ours.decides(predicate, &theirs))
            {
                Some(outcome) => Some(decided(func, inst, outcome, why())),
                None if is_sign_test(predicate, theirs.as_single()?) => None,
                None => narrowed(func, inst, predicate, &ours, &why),
            }
        })
    })
}

fn by_earlier_test(query: Query, inst: Inst, predicate: IntPredicate) -> Option<Edits> {
    let (func, operands) = (query.func, &query.func[inst].operands);
    let bound = func.context.as_int(operands[1])?;
    earlier_tests(query, operands[0], func.block_of(inst)).into_iter().find_map(|(test, range)| {
        let why = || say!("of the earlier test {test}", test);
        // A processor branches on the sign without a comparison.
        let is_branch_on_sign = is_sign_test(predicate, bound)
            && func.users(inst).any(|user| func[user].op == Op::Branch);
        match range.decides(predicate, &Range::single(bound)) {
            Some(outcome) => Some(decided(func, inst, outcome, why())),
            None if is_branch_on_sign => None,
            None => narrowed(func, inst, predicate, &range, &why),
        }
    })
}

fn is_sign_test(predicate: IntPredicate, bound: &Int) -> bool {
    (predicate == IntPredicate::Slt && bound.is_zero())
        || (predicate == IntPredicate::Sgt && bound.is_all_ones())
}

fn decided(func: &Function, inst: Inst, outcome: bool, why: Sentence) -> Edits {
    let value = func.context.bool(outcome);
    let reason = say!("Replace {inst} with {value}, because {why}.", inst, value, why);
    Edits::replacing(inst, Plan::new(func), value, reason)
}

/// `inst` as a test for one value, given that its left operand is in `range`.
fn narrowed(
    func: &Function,
    inst: Inst,
    predicate: IntPredicate,
    range: &Range,
    why: &dyn Fn() -> Sentence,
) -> Option<Edits> {
    let (left, bound) = (func[inst].operands[0], func.context.as_int(func[inst].operands[1])?);
    (!predicate.is_equality()).then_some(())?;
    let only = |predicate| {
        let values = range.exact_intersect(&Range::exact_region(predicate, bound))?;
        Some(func.context.int(values.as_single()?.clone()))
    };
    let (equality, only): (_, Value) = match only(predicate) {
        Some(only) => (IntPredicate::Eq, only),
        None => (IntPredicate::Ne, only(predicate.inverse())?),
    };
    let mut plan = Plan::new(func);
    let value = plan.compare(func, equality, [left, only]);
    let reason = say!(
        "Test only whether {left} is {only}. Because {why}, no other value makes {inst} {outcome}.",
        left,
        only,
        why = why(),
        inst,
        outcome = equality == IntPredicate::Eq
    );
    Some(Edits::replacing(inst, plan, value, reason))
}
