//! A phi goes if only a cycle uses it, if a cycle of phis passes one value round, or if another phi
//! in its block is the same.
//!
//! ```text
//! loop:  %count = phi i32 [ 0, %entry ], [ %next, %loop ]     →     loop:
//!        %next = add i32 %count, 1
//! ```

use phiscope_analysis::is_removable;
use phiscope_ir::{Function, Inst, Op, Value};

use super::shapes::{Edit, Edits, at, made_by};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-needless-phi",
    title: "Remove a needless phi",
    concept: "copy propagation",
    llvm: "InstCombinerImpl::visitPHINode",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

const MAX_PHIS: usize = 16;

fn find(search: &mut Search, phi: Inst) -> Option<Edits> {
    let (func, block) = (search.func, search.func.block_of(phi));
    (func[phi].op == Op::Phi && !func.is_unused(phi)).then_some(())?;
    at(search, phi, |_, query| {
        if let Some(cycle) = unused_cycle(func, phi) {
            let reason = say!(
                "Remove {cycle}, because {cycle|it is used only by itself|they are used only by each other}.",
                cycle = &cycle
            );
            return Some(Edits::new(
                func,
                phi,
                cycle.into_iter().map(Edit::Remove).collect(),
                reason,
            ));
        }
        let tree = query.dominators?;
        let only =
            only_value(func, phi).filter(|&value| tree.available_on_entry(func, value, block));
        let (value, why) = match only {
            Some(value) => (value, "no other value ever enters this group of phis"),
            None => (twin(func, phi)?.into(), "the two have the same value on every edge"),
        };
        let reason = say!("Replace {phi} with {value}, because {why}.", phi, value, why);
        Some(Edits::new(func, phi, vec![Edit::Replace(phi, value)], reason))
    })
}

/// `phi` and all that uses it, if that is only other phis, or one operation that feeds it again.
fn unused_cycle(func: &Function, phi: Inst) -> Option<Vec<Inst>> {
    if let Some(step) = func.only_user(phi)
        && func.only_user(step) == Some(phi)
        && matches!(func[step].op, Op::Binary(_) | Op::FNeg | Op::GetElementPtr { .. })
        && is_removable(func, step)
    {
        return Some(vec![phi, step]);
    }
    let (mut cycle, mut next) = (vec![phi], 0);
    while let Some(&member) = cycle.get(next) {
        for user in func.users(member) {
            (func[user].op == Op::Phi && cycle.len() < MAX_PHIS).then_some(())?;
            if !cycle.contains(&user) {
                cycle.push(user);
            }
        }
        next += 1;
    }
    Some(cycle)
}

/// The one value other than a phi that reaches `phi` through phis.
fn only_value(func: &Function, phi: Inst) -> Option<Value> {
    let (mut group, mut next, mut only) = (vec![phi], 0, None);
    while let Some(&member) = group.get(next) {
        for &value in &func[member].operands {
            match made_by(func, Op::Phi, value) {
                Some(other) if group.contains(&other) => {}
                Some(other) => group.push(Some(other).filter(|_| group.len() < MAX_PHIS)?),
                None => (*only.get_or_insert(value) == value).then_some(())?,
            }
        }
        next += 1;
    }
    only
}

fn twin(func: &Function, phi: Inst) -> Option<Inst> {
    let data = &func[phi];
    let is_same = |&other: &Inst| {
        let theirs = &func[other];
        (theirs.ty, theirs.flags) == (data.ty, data.flags)
            && match theirs.blocks == data.blocks {
                true => theirs.operands == data.operands,
                false => data.entries().all(|(value, pred)| theirs.incoming(pred) == Some(value)),
            }
    };
    // A twin shares each operand, and an instruction has fewer users than a block may have phis.
    let block = func.block_of(phi);
    let is_sibling =
        |&other: &Inst| other != phi && func[other].op == Op::Phi && func.block_of(other) == block;
    match data.operands.iter().find(|value| value.as_inst().is_some()) {
        Some(&shared) => func.users(shared).filter(is_sibling).find(is_same),
        None => func.phis(block).filter(is_sibling).find(is_same),
    }
}
