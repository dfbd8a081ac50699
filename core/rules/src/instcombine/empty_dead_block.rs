//! A branch on a constant never takes one of its edges. This pass keeps all edges, but it empties
//! the blocks that only such an edge leads to, and ignores what they give to phis.
//!
//! ```text
//!         br i1 false, label %debug, label %go            br i1 false, label %debug, label %go
//! debug:  call void @log()                        →  debug:  br label %go
//!         br label %go
//! ```

use phiscope_ir::{Block, DominatorTree, Function, Inst, Op, Type};
use rustc_hash::FxHashSet;

use super::shapes::{Edit, Edits, reachable};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "empty-dead-block",
    title: "Empty a block that cannot run",
    concept: "unreachable-code elimination",
    llvm: "InstCombinerImpl::handlePotentiallyDeadBlocks",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, home) = (search.func, search.func.block_of(inst));
    let taken = taken_target(func, inst)?;
    reachable(search, inst)?;
    // If this block cannot run either, the step for the branch above it does all the work.
    let above = func.single_pred(home).and_then(|pred| taken_target(func, func.terminator(pred)));
    above.is_none_or(|target| target == home).then_some(())?;
    let tree = search.remembered::<DominatorTree>();

    let mut edges = Vec::from_iter(
        func.succs(home).iter().filter(|&&succ| succ != taken).map(|&succ| (home, succ)),
    );
    let (mut dead, mut edits) = (FxHashSet::<Block>::default(), Vec::new());
    while let Some((pred, block)) = edges.pop() {
        for phi in func.phis(block) {
            let poison = func.context.poison(func[phi].ty);
            let entries = func[phi].entries().enumerate();
            let stale = entries.filter(|&(_, (value, from))| from == pred && value != poison);
            edits.extend(stale.map(|(index, _)| Edit::SetOperand(phi, index, poison)));
        }
        let never_leads_here = |from: Block| {
            dead.contains(&from)
                || !tree.is_reachable(from)
                || tree.dominates(block, from)
                || taken_target(func, func.terminator(from)).is_some_and(|target| target != block)
        };
        if block != home && func.preds(block).all(never_leads_here) && dead.insert(block) {
            edges.extend(func.succs(block).iter().map(|&succ| (block, succ)));
            let removable = |&inst: &Inst| !func[inst].op.is_pad() && func[inst].ty != Type::Token;
            edits.extend(
                func.insts_before(func.terminator(block)).filter(removable).map(Edit::Remove),
            );
        }
    }
    let reason = say!(
        "Remove the code that only the other edges of {home} lead to, because it always goes to {taken}.",
        home,
        taken
    );
    // An instruction cannot be changed once it is removed.
    edits.sort_by_key(|edit| matches!(edit, Edit::Remove(_)));
    (!edits.is_empty()).then(|| Edits::new(func, inst, edits, reason))
}

/// Where `terminator` always goes, if it tests a constant.
fn taken_target(func: &Function, terminator: Inst) -> Option<Block> {
    let data = &func[terminator];
    let tested = *data.operands.first()?;
    let constant = func.context.as_int(tested)?;
    match data.op {
        Op::Branch => Some(data.blocks[usize::from(constant.is_zero())]),
        Op::Switch => {
            Some(data.cases().find(|case| case.0 == tested).map_or(data.blocks[0], |case| case.1))
        }
        _ => None,
    }
}
