//! Two pointers that are turned into integers only to be compared are compared directly.
//!
//! ```text
//! %number = ptrtoint ptr %p to i64
//! %none = icmp eq i64 %number, 0       →     %none = icmp eq ptr %p, null
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_ir::{CastOp, Inst, Op};

use super::shapes::address::index_type;
use super::shapes::{Edits, cast_of, reachable};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "compare-pointers",
    title: "Compare pointers, not their numbers",
    concept: "peephole optimisation",
    llvm: "InstCombinerImpl::foldICmpWithCastOp",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let func = search.func;
    let (Op::ICmp(predicate), &[left, right]) = (func[inst].op, &func[inst].operands[..]) else {
        return None;
    };
    let first = cast_of(func, CastOp::PtrToInt, left)?;
    let null = func.context.is_zero(right).then(|| func.context.zero(func.type_of(first)));
    let second = null.or_else(|| cast_of(func, CastOp::PtrToInt, right))?;
    let keeps_every_bit = index_type(func, first) == Some(func.type_of(left));
    (keeps_every_bit && func.type_of(first) == func.type_of(second)).then_some(())?;
    reachable(search, inst)?;
    let mut plan = Plan::new(func);
    let value = plan.compare(func, predicate, [first, second]);
    let reason = say!(
        "Test {first} and {second} directly in {inst}, because pointers are ordered as their numbers are.",
        first,
        second,
        inst
    );
    Some(Edits::replacing(inst, plan, value, reason))
}
