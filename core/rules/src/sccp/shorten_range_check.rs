//! A test that a number lies between two limits takes two instructions. One comparison is enough if
//! the number's own range already keeps it within one of the limits.
//!
//! ```text
//! %day = urem i32 %count, 7                   %day = urem i32 %count, 7
//! %offset = add i32 %day, -5                  %offset = add i32 %day, -5
//! %weekend = icmp ult i32 %offset, 2     →    %weekend = icmp uge i32 %day, 5
//! ```

use phiscope_analysis::values::Range;
use phiscope_ir::{
    BinaryOp, Editor, Flags, Function, Inst, InstData, Int, IntPredicate, Op, Value,
};

use super::bounds::{Bounds, facts, literal};
use crate::rule::found;
use crate::support::build::above;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "shorten-range-check",
    title: "Test a range with one comparison",
    concept: "range analysis",
    llvm: "simplifyInstsInBlock",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct RangeCheck {
    comparison: Inst,
    tested: (Value, Range),
    predicate: IntPredicate,
    limit: Int,
}

fn find(search: &mut Search, comparison: Inst) -> Option<RangeCheck> {
    let func = search.func;
    let (inner, accepted) = accepted_numbers(func, comparison)?;
    let (tested, range) = search.remembered::<Bounds>().of_operand(func, inner, 0)?;
    if range.is_full() {
        return None;
    }
    // Outside the range, the new test may give either answer.
    let choices = [accepted.exact_intersect(&range), accepted.exact_union(&range.inverse())];
    let mut tests = choices.into_iter().flatten().map(|choice| choice.as_icmp());
    let (predicate, limit, _) = tests.find(|(_, _, offset)| offset.is_zero())?;
    Some(RangeCheck { comparison, tested: (tested, range), predicate, limit })
}

/// The `add` or the mask that `comparison` tests, and the numbers that it accepts as the input of that.
fn accepted_numbers(func: &Function, comparison: Inst) -> Option<(Inst, Range)> {
    let data = &func[comparison];
    let Op::ICmp(predicate) = data.op else { return None };
    let limit = literal(func, data.operands[1])?;
    let inner =
        func.definition(data.operands[0]).filter(|_| func.only_user(data.operands[0]).is_some())?;
    let Op::Binary(op) = inner.op else { return None };
    let constant = literal(func, inner.operands[1])?;
    let accepted = match op {
        _ if op == BinaryOp::Add || inner.flags.contains(Flags::DISJOINT) => {
            Range::exact_region(predicate, limit).minus(constant)
        }
        BinaryOp::And
            if predicate.is_equality()
                && (-constant).is_power_of_two()
                && limit.trailing_zeros() >= constant.trailing_zeros() =>
        {
            let equal = Range::new(limit.clone(), limit - constant);
            if predicate == IntPredicate::Eq { equal } else { equal.inverse() }
        }
        _ => return None,
    };
    Some((data.operands[0].as_inst()?, accepted))
}

impl Rewrite for RangeCheck {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Make {comparison} compare {tested} with {limit} directly, because {facts}. For those \
             numbers, the two tests give the same answer.",
            comparison = self.comparison,
            tested = self.tested.0,
            limit = self.limit.clone(),
            facts = facts(func, std::slice::from_ref(&self.tested))
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let tested = self.tested.0;
        let limit = edit.context.int_or_splat(edit.type_of(tested), self.limit.clone());
        let data =
            InstData::new(Op::ICmp(self.predicate), edit[self.comparison].ty, [tested, limit]);
        let new = above(edit, self.comparison).inst(data, "cmp");
        edit.supersede(self.comparison, new);
    }
}
