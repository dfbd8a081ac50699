//! A choice between two addresses with the same base becomes a choice between their indices.
//!
//! ```text
//! %next = getelementptr i8, ptr %s, i64 1         %select = select i1 %signed, i64 1, i64 0
//! %at = select i1 %signed, ptr %next, ptr %s  →   %at = getelementptr i8, ptr %s, i64 %select
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_ir::{Inst, InstData, Op};

use super::shapes::address::{Indexed, advance};
use super::shapes::{Edits, has_one_use, reachable};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "select-index",
    title: "Select an index, not an address",
    concept: "address arithmetic",
    llvm: "InstCombinerImpl::foldSelectOpOp",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let func = search.func;
    let (Op::Select, &[condition, if_true, if_false]) = (func[inst].op, &func[inst].operands[..])
    else {
        return None;
    };
    let own = |arm| Indexed::of(func, arm).filter(|_| has_one_use(func, arm));
    let at_zero =
        |step: Indexed| Indexed { index: func.context.zero(func.type_of(step.index)), ..step };
    let (first, second) = match (own(if_true), own(if_false)) {
        (Some(first), _) if first.base == if_false => (first, at_zero(first)),
        (_, Some(second)) if second.base == if_true => (at_zero(second), second),
        (Some(first), Some(second)) if first.element == second.element => (first, second),
        _ => return None,
    };
    let (varying, part) = match (first.base == second.base, first.index == second.index) {
        (true, _) => (1, "index"),
        (_, true) => (0, "base"),
        _ => return None,
    };
    reachable(search, inst)?;
    let (mut plan, mut operands) = (Plan::new(func), [first.base, first.index]);
    let arms = [condition, operands[varying], [second.base, second.index][varying]];
    operands[varying] = plan.add(func, InstData::new(Op::Select, func.type_of(arms[1]), arms));
    let value = advance(func, &mut plan, first.flags & second.flags, first.element, operands);
    let reason = say!(
        "Compute {inst} as one address, because {if_true} and {if_false} differ only in the {part}.",
        inst,
        if_true,
        if_false,
        part
    );
    Some(Edits::replacing(inst, plan, value, reason))
}
