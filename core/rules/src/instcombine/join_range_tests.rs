//! Two comparisons of one value with constants become one, if the values that pass form one range.
//! Subtracting the start of the range makes the values below it very large unsigned numbers.
//!
//! ```text
//! %from = icmp sgt i32 %c, 47
//! %upto = icmp slt i32 %c, 58       →     %add = add i32 %c, -48
//! %digit = and i1 %from, %upto            %digit = icmp ult i32 %add, 10
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_analysis::values::{Range, as_logical_and, as_logical_or};
use phiscope_ir::{BinaryOp, Flags, Function, Inst, Int, Value};

use super::shapes::{Edits, comparison_with_constant, has_one_use, reachable, with_constant};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "join-range-tests",
    title: "Join two tests of one value",
    concept: "range analysis",
    llvm: "InstCombinerImpl::foldAndOrOfICmpsUsingRanges",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let func = search.func;
    let conjunction = as_logical_and(func, inst.into());
    let (first, second) = conjunction.or_else(|| as_logical_or(func, inst.into()))?;
    let tested = |test| Some(comparison_with_constant(func, test)?.1);
    let is_direct = tested(first)? == tested(second)?;
    // By De Morgan's law, `p && q` fails on the union of the ranges where each fails.
    let [(value, one), (other_value, other)] =
        [range_of(func, first, is_direct)?, range_of(func, second, is_direct)?].map(
            |(value, range)| (value, if conjunction.is_some() { range.inverse() } else { range }),
        );
    (value == other_value).then_some(())?;
    reachable(search, inst)?;

    let mut plan = Plan::new(func);
    let mut with = |op, value, constant| {
        plan.binary(func, op, Flags::empty(), [value, func.context.int(constant)])
    };
    let (mut compared, union) = match one.exact_union(&other) {
        Some(union) => (value, union),
        None if has_one_use(func, first) && has_one_use(func, second) => {
            let bit = only_difference(&one, &other)?;
            let lower = if (one.lower() & &bit).is_zero() { one } else { other };
            (with(BinaryOp::And, value, !&bit), lower)
        }
        None => return None,
    };
    let (predicate, bound, offset) =
        if conjunction.is_some() { union.inverse() } else { union }.as_icmp();
    if !offset.is_zero() {
        compared = with(BinaryOp::Add, compared, offset);
    }
    let joined = plan.compare(func, predicate, [compared, func.context.int(bound)]);
    let reason = say!(
        "Join {first} and {second} into one comparison, because both test which range {value} is in.",
        first,
        second,
        value
    );
    Some(Edits::replacing(inst, plan, joined, reason))
}

/// The value that `test` is about, and the range in which it passes.
fn range_of(func: &Function, test: Value, is_direct: bool) -> Option<(Value, Range)> {
    let (predicate, value, bound) = comparison_with_constant(func, test)?;
    let range = Range::exact_region(predicate, bound);
    Some(match with_constant(func, BinaryOp::Add, value).filter(|_| !is_direct) {
        Some((value, offset)) => (value, range.minus(offset)),
        None => (value, range),
    })
}

/// The one bit in which the two ranges differ, as those of `a`–`z` and `A`–`Z` do.
fn only_difference(one: &Range, other: &Range) -> Option<Int> {
    let [first, last] =
        [one.lower() ^ other.lower(), &one.upper().plus(-1) ^ &other.upper().plus(-1)];
    let have_one_size = one.upper() - one.lower() == other.upper() - other.lower();
    let is_plain = !one.wraps(false) && !other.wraps(false);
    (is_plain && have_one_size && first == last && first.is_power_of_two()).then_some(first)
}
