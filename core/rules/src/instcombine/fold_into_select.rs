//! An operation on the result of a select is done on each arm instead, if at least one arm then
//! needs no instruction.
//!
//! ```text
//! %size = select i1 %big, i32 8, i32 4
//! %bits = shl i32 %size, 3                 →     %bits = select i1 %big, i32 64, i32 32
//! ```

use phiscope_analysis::speculation_hazard;
use phiscope_analysis::values::law::{Plan, is_good_type_change};
use phiscope_analysis::values::{Query, simplify_data};
use phiscope_ir::{CastOp, Function, Inst, InstData, Op, Type, Value};

use super::shapes::{Edits, at, made_by, other_user};
use crate::rule::found;
use crate::{Condition, Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "fold-into-select",
    title: "Fold an operation into a select",
    concept: "peephole optimisation",
    llvm: "InstCombinerImpl::FoldOpIntoSelect",
    conditions: &[&ONLY_USER],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static ONLY_USER: Condition = Condition::profitable(
    "only-user",
    "Nothing else needs the old select",
    "{inst} is not folded into {select}, because {culprit} also uses that select",
);

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, data) = (search.func, &search.func[inst]);
    if !matches!(data.op, Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::GetElementPtr { .. }) {
        return None;
    }
    let selects = data.operands.iter().filter_map(|&operand| made_by(func, Op::Select, operand));
    search.first_of(selects, |search, select| {
        at(search, inst, |search, query| fold(search, query, inst, select))
    })
}

fn fold(search: &mut Search, query: Query, inst: Inst, select: Inst) -> Option<Edits> {
    let (func, data) = (query.func, &query.func[inst]);
    let [condition, if_true, if_false] = func[select].operands[..] else { return None };
    let is_comparison = matches!(data.op, Op::ICmp(_));
    // A select of booleans is `&&` or `||`, which has laws of its own.
    if func.type_of(condition) != Type::BOOL || func[select].ty == Type::BOOL {
        return None;
    }
    let on_arm = |arm: Value| {
        let operands = data.operands.iter().map(|&old| if old == select { arm } else { old });
        InstData::new(data.op, data.ty, operands).with_flags(data.flags)
    };
    let arms = [if_true, if_false].map(on_arm);
    let simpler = arms.each_ref().map(|arm| simplify_data(query, arm));
    let has_constant = data.operands.iter().all(|&operand| operand == select || operand.is_const());
    let is_worthwhile = match (data.op, simpler) {
        (_, [None, None]) => false,
        (Op::Cast(cast), _) => !would_part_from_comparison(func, cast, inst, select),
        (Op::GetElementPtr { .. }, _) => has_constant && if_true.is_const() && if_false.is_const(),
        (_, [Some(_), Some(_)]) => true,
        (Op::ICmp(_), _) => true,
        // The new instruction runs whichever arm is chosen.
        _ => has_constant && speculation_hazard(func, inst).is_none(),
    };
    is_worthwhile.then_some(())?;
    if !is_comparison || simpler.contains(&None) {
        check_none!(search, ONLY_USER, other_user(func, select, inst), inst, select);
    }

    let mut plan = Plan::new(func);
    let [if_true, if_false] =
        [0, 1].map(|arm| simpler[arm].unwrap_or_else(|| plan.add(func, arms[arm].clone())));
    let value = plan.add(func, InstData::new(Op::Select, data.ty, [condition, if_true, if_false]));
    let reason = say!(
        "Compute {inst} on each arm of {select}, because {count|one arm|each arm} then needs no \
         instruction.",
        inst,
        select,
        count = simpler.iter().flatten().count()
    );
    Some(Edits::replacing(inst, plan, value, reason))
}

/// A select is cheapest in the type that its condition compares.
fn would_part_from_comparison(func: &Function, cast: CastOp, inst: Inst, select: Inst) -> bool {
    let (from, to) = (func[select].ty, func[inst].ty);
    let compares_same_type = func.definition(func[select].operands[0]).is_some_and(|test| {
        matches!(test.op, Op::ICmp(_) | Op::FCmp(_)) && func.type_of(test.operands[0]) == from
    });
    compares_same_type && !(cast == CastOp::Trunc && is_good_type_change(func, from, to))
}
