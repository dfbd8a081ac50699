//! A critical edge gets an empty block, if a computation is missing only on that edge.
//!
//! ```text
//! entry:  br i1 %c, label %then, label %done          entry:  br i1 %c, label %then, label %entry.to.done
//! then:   %x = add i32 %a, %b                    →    entry.to.done:  br label %done
//! done:   %y = add i32 %a, %b
//! ```

use phiscope_analysis::{LoopForest, distinct};
use phiscope_ir::{Block, Editor, Function, Inst};

use super::edges::{can_split, split};
use super::progress::Progress;
use super::{load_pre, scalar_pre};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "split-edge-for-pre",
    title: "Split an edge for a missing value",
    concept: "critical edge",
    llvm: "splitCriticalEdges",
    conditions: &[],
    finders: &[Finder::Edge(|search, pred, block| found(find(search, pred, block)))],
};

struct Split {
    pred: Block,
    block: Block,
    missing: Inst,
    /// If the edge leaves a loop: the other edges by which that loop goes to `block`.
    other_exits: Vec<Block>,
}

fn find(search: &mut Search, pred: Block, block: Block) -> Option<Split> {
    let (func, progress) = (search.func, search.remembered::<Progress>());
    if !can_split(func, pred, block) || func.preds(block).len() < 2 {
        return None;
    }
    let wants_edge = |&inst: &Inst| {
        let as_scalar = || scalar_pre::Partial::of(search, inst)?.wanted_edge(func);
        load_pre::wanted_edge(search, inst).or_else(as_scalar) == Some(pred)
    };
    let missing = match progress.is_running() {
        true => *progress.wanted_edges.borrow().get(&(pred, block))?,
        false => func.body(block).find(wants_edge)?,
    };
    Some(Split { pred, block, missing, other_exits: other_exits(search, pred, block) })
}

/// Loop passes want a loop's exit blocks to be entered from that loop alone. If that is true of
/// `block` now, its other predecessors need a new exit block.
fn other_exits(search: &Search, pred: Block, block: Block) -> Vec<Block> {
    let func = search.func;
    if !func.preds(block).all(|other| can_split(func, other, block)) {
        return Vec::new();
    }
    let forest = search.analysis::<LoopForest>();
    let header_of = |block| forest.natural_around(block).next().map(|around| around.header);
    let is_exit = forest.is_exit_edge(pred, block)
        && func.preds(block).all(|other| header_of(other) == header_of(pred));
    distinct(func.preds(block).filter(|&other| is_exit && other != pred))
}

impl Rewrite for Split {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Split the critical edge from {pred} to {block}, because the value of {missing} is \
             missing on that edge, and needs a place to be computed. In {pred} it would also run on \
             the paths that skip {block}.{others|| The loop's other exit, from | The loop's other exits, from }\
             {others}{others||, gets a new block too.|, share a second new block.}",
            others = &self.other_exits,
            pred = self.pred,
            block = self.block,
            missing = self.missing
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        split(edit, self.pred, self.block);
        if !self.other_exits.is_empty() {
            let name = format!("{}.split", edit.stem(edit.block_name(self.block), "exit"));
            edit.split_preds(self.block, &self.other_exits, &name, self.block);
        }
    }
}
