//! A constant branch never takes one of its edges. gvn leaves the code behind it for simplifycfg to
//! remove, but makes sure that no phi counts on a value from there.
//!
//! ```text
//! entry:  br i1 true, label %yes, label %no
//! done:   %r = phi [ %a, %yes ], [ %b, %no ]     →     done:  %r = phi [ %a, %yes ], [ poison, %no ]
//! ```

use phiscope_analysis::distinct;
use phiscope_ir::{Block, Editor, Function, Inst, Op};
use rustc_hash::FxHashSet;

use super::edges::{can_split, split};
use super::progress::Progress;
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "ignore-dead-edge",
    title: "Ignore an edge that is never taken",
    concept: "unreachable-code elimination",
    llvm: "processFoldableCondBr",
    conditions: &[],
    finders: &[Finder::Inst(|search, branch| {
        found(DeadCode::behind(search, branch).filter(DeadCode::needs_edit))
    })],
};

pub(super) struct DeadCode {
    branch: Inst,
    /// The successor that is not taken.
    target: Block,
    /// The blocks that were not known to be dead before.
    pub blocks: Vec<Block>,
    /// The dead edges that get a block, so that a block is enough to say what is dead.
    critical: Vec<(Block, Block)>,
    /// The phis that still take a value from a dead edge, each with the source of that edge.
    inputs: Vec<(Inst, Block)>,
}

impl DeadCode {
    pub fn behind(search: &Search, branch: Inst) -> Option<DeadCode> {
        let (func, data) = (search.func, &search.func[branch]);
        let taken = (data.op == Op::Branch).then(|| func.context.as_bool(data.operands[0]))??;
        let (home, target) = (func.block_of(branch), data.blocks[usize::from(taken)]);
        let (tree, progress) = (search.dominators(), search.remembered::<Progress>());
        let earlier = progress.dead.borrow();
        if data.blocks[0] == data.blocks[1] || earlier.contains(target) || !tree.is_reachable(home)
        {
            return None;
        }

        let (mut blocks, mut found) = (Vec::new(), FxHashSet::default());
        let is_dead =
            |found: &FxHashSet<Block>, block| earlier.contains(block) || found.contains(&block);
        let is_dead_edge = |found: &FxHashSet<Block>, pred, block| {
            is_dead(found, pred) || (pred, block) == (home, target)
        };
        let (mut border, mut done) = (vec![target], 0);
        while let Some(&block) = border.get(done) {
            done += 1;
            let is_cut_off = || {
                func.preds(block).all(|pred| is_dead_edge(&found, pred, block))
                    || (block == target && tree.edge_dominates(func, (home, target), target))
            };
            if !is_dead(&found, block) && is_cut_off() {
                let first_new = blocks.len();
                blocks.extend(
                    tree.subtree(block)
                        .iter()
                        .filter(|&&below| !earlier.contains(below) && found.insert(below)),
                );
                border.extend(distinct(
                    blocks[first_new..].iter().flat_map(|&dead| func.succs(dead)).copied(),
                ));
            }
        }

        let (mut critical, mut inputs) = (Vec::new(), Vec::new());
        // LLVM splits the branch's own edge before it sees that the target is dead altogether.
        if found.contains(&target) && func.single_pred(target).is_none() {
            critical.push((home, target));
        }
        for block in distinct(border).into_iter().filter(|&block| !is_dead(&found, block)) {
            let dead_preds = func.preds(block).filter(|&pred| is_dead_edge(&found, pred, block));
            critical.extend(
                dead_preds
                    .clone()
                    .filter(|&pred| can_split(func, pred, block))
                    .map(|pred| (pred, block)),
            );
            for pred in distinct(dead_preds) {
                let has_value = |&phi: &Inst| {
                    func[phi].incoming(pred).is_some_and(|value| !func.context.is_poison(value))
                };
                inputs.extend(func.phis(block).filter(has_value).map(|phi| (phi, pred)));
            }
        }
        Some(DeadCode { branch, target, blocks, critical, inputs })
    }

    pub fn needs_edit(&self) -> bool {
        !self.critical.is_empty() || !self.inputs.is_empty()
    }
}

impl Rewrite for DeadCode {
    fn explain(&self, func: &Function) -> Explanation {
        let mut phis: Vec<Inst> = self.inputs.iter().map(|&(phi, _)| phi).collect();
        phis.sort_unstable();
        phis.dedup();
        let action = match phis.is_empty() {
            true => "Split {edges|the dead edge|the dead edges} into {joins}",
            false => "Give {phis} the value `poison` on {inputs|its dead edge|the dead edges}",
        };
        let joins = distinct(self.critical.iter().map(|&(_, block)| block));
        let reason = say!(
            "{action}, because the branch in {block} is constant and never goes to {target}.\
             {edges|| The new block on the critical edge is dead, and stays empty.| The new blocks \
             on the critical edges are dead, and stay empty.}",
            action = say!(
                action,
                phis = &phis,
                inputs = self.inputs.len(),
                joins = &joins,
                edges = self.critical.len()
            ),
            block = func.block_of(self.branch),
            target = self.target,
            edges = self.critical.len()
        );
        Explanation::new(reason).lighting([self.branch])
    }

    fn apply(&self, edit: &mut Editor) {
        for &(phi, pred) in &self.inputs {
            edit.set_incoming(phi, pred, edit.context.poison(edit[phi].ty));
        }
        for &(pred, block) in &self.critical {
            split(edit, pred, block);
        }
    }
}
