//! Two steps in a chain of addresses become one, if their sum needs no instruction.
//!
//! ```text
//! %inner = getelementptr i8, ptr %p, i64 16
//! %field = getelementptr i8, ptr %inner, i64 4     →     %field = getelementptr i8, ptr %p, i64 20
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_analysis::values::simplify_data;
use phiscope_ir::{BinaryOp, Flags, Function, Inst, InstData, Op};

use super::shapes::address::{BYTE, Indexed, advance, flags_of_sum};
use super::shapes::{Edit, Edits, at, has_one_use};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "merge-offsets",
    title: "Merge two offsets",
    concept: "address arithmetic",
    llvm: "InstCombinerImpl::visitGEPOfGEP",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

/// How many steps with a variable index may stand between two constant offsets.
const MAX_BETWEEN: usize = 8;

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let func = search.func;
    let outer = Indexed::of(func, inst.into())?;
    let inner = Indexed::of(func, outer.base)?;
    at(search, inst, |_, query| {
        let sum = InstData::new(
            Op::Binary(BinaryOp::Add),
            func.type_of(outer.index),
            [inner.index, outer.index],
        );
        let same_elements =
            || (inner.element == outer.element).then(|| simplify_data(query, &sum))?;
        let (element, index) = match (inner.constant_offset(func), outer.constant_offset(func)) {
            (Some(first), Some(second)) => (BYTE, func.context.int(&first + &second)),
            _ if let Some(index) = same_elements() => (outer.element, index),
            _ => return across_indices(func, inst, outer),
        };
        let mut plan = Plan::new(func);
        let flags = flags_of_sum(inner.flags, outer.flags);
        let address = advance(func, &mut plan, flags, element, [inner.base, index]);
        let reason = say!(
            "Compute {inst} directly from {base}, because the offsets of {first} and {inst} add up to {index}.",
            inst,
            base = inner.base,
            first = outer.base,
            index
        );
        Some(Edits::replacing(inst, plan, address, reason))
    })
}

/// `((p + c) + i) + d` becomes `(p + i) + (c + d)`.
fn across_indices(func: &Function, inst: Inst, outer: Indexed) -> Option<Edits> {
    let (last, mut between) = (outer.constant_offset(func)?, Vec::new());
    let (mut address, mut flags) = (outer.base, outer.flags);
    let (first, base) = loop {
        let step = Indexed::of(func, address)?;
        (has_one_use(func, address) && between.len() <= MAX_BETWEEN).then_some(())?;
        flags &= step.flags;
        match step.constant_offset(func) {
            Some(offset) => break (offset, step.base),
            None => between.push(address.as_inst()?),
        }
        address = step.base;
    };
    // In another order, only steps that all go upwards are sure to stay in the object.
    let flags =
        if flags.contains(Flags::NUW) { flags_of_sum(flags, flags) } else { Flags::empty() };
    let mut plan = Plan::new(func);
    let merged =
        advance(func, &mut plan, flags, BYTE, [outer.base, func.context.int(&first + &last)]);
    let mut edits = Vec::from_iter(between.iter().map(|&step| Edit::SetFlags(step, flags)));
    edits.extend([Edit::SetOperand(*between.last()?, 0, base), Edit::Replace(inst, merged)]);
    let reason = say!(
        "Move the constant offset of {address} into {inst}, because one step can add both.",
        address,
        inst
    );
    Some(Edits { inst, plan, edits, reason })
}
