//! A switch loses the edges that the range of its value rules out. It must keep a default, so a
//! default that is never taken leads to `unreachable`.
//!
//! ```text
//! %turn = urem i32 %count, 2
//! switch i32 %turn, label %lost [ 0, 1, 2 ]     →     switch i32 %turn, label %default.unreachable [ 0, 1 ]
//! ```

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{Block, Editor, Function, InstData, Op, Phis};
use rustc_hash::FxHashSet;

use super::lattice::Lattice;
use super::solution::Solution;
use super::take_executable_edge::divide_succs;
use crate::rule::found;
use crate::support::build::is_dead_end;
use crate::support::weights;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-unexecutable-cases",
    title: "Remove the cases outside a range",
    concept: "executable edge",
    llvm: "removeNonFeasibleEdges",
    conditions: &[],
    finders: &[Finder::Block(|search, block| found(find(search, block)))],
};

/// Whether a default that already leads to `unreachable` is redirected too. LLVM's pass gives all
/// switches one such block. A rule that runs alone would never finish if it did that.
pub(super) struct SharesDeadEnd(pub bool);

impl Analysis for SharesDeadEnd {
    fn compute(_: &Function, _: &Analyses) -> SharesDeadEnd {
        SharesDeadEnd(false)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Edges
    }
}

struct Cases {
    block: Block,
    never_taken: Vec<Block>,
    moves_default: bool,
    /// The block that an earlier step made for this purpose.
    dead_end: Option<Block>,
    tested: Lattice,
}

fn find(search: &mut Search, block: Block) -> Option<Cases> {
    let (func, switch) = (search.func, &search.func[search.func.terminator(block)]);
    if switch.op != Op::Switch {
        return None;
    }
    let solution = search.remembered::<Solution>();
    let (_, never_taken) =
        divide_succs(func, &solution, block).filter(|(taken, _)| taken.len() > 1)?;
    let is_dead = |target| !solution.is_executable_edge(block, target);
    let moves_default = is_dead(switch.blocks[0])
        && (search.remembered::<SharesDeadEnd>().0 || !is_dead_end(func, switch.blocks[0]));
    if !moves_default && !switch.cases().any(|(_, target)| is_dead(target)) {
        return None;
    }
    let first_new = solution.first_new_block;
    let has_grown = (first_new.as_u32() as usize) < func.block_ids();
    let dead_end = Some(first_new)
        .filter(|&made| has_grown && func.has_block(made) && is_dead_end(func, made));
    Some(Cases {
        block,
        never_taken,
        moves_default,
        dead_end,
        tested: solution.tested_by(func, func.terminator(block)),
    })
}

impl Rewrite for Cases {
    fn explain(&self, func: &Function) -> Explanation {
        let switch = func.terminator(self.block);
        Explanation::new(say!(
            "Remove the {targets|edge|edges} from {block} to {targets}, because {fact}.{default}",
            targets = &self.never_taken,
            block = self.block,
            fact = self.tested.clause(func, func[switch].operands[0]),
            default = match self.moves_default {
                true =>
                    " Each of those numbers has a case, so the default now leads to `unreachable`.",
                false => "",
            }
        ))
        .lighting([switch])
    }

    fn apply(&self, edit: &mut Editor) {
        let switch = edit.terminator(self.block);
        if self.moves_default {
            let default = edit[switch].blocks[0];
            let dead_end = self.dead_end.unwrap_or_else(|| {
                let made = edit.add_block("default.unreachable", Some(default), default);
                edit.set_terminator(made, InstData::unreachable(), None, Phis::Keep);
                made
            });
            edit.redirect_edge(self.block, 0, dead_end, None, Phis::Fold);
        }
        let never_taken: FxHashSet<&Block> = self.never_taken.iter().collect();
        let (mut weights, mut edge) = (weights::of(edit, switch), 1);
        while let Some(target) = edit[switch].blocks.get(edge) {
            if never_taken.contains(target) {
                edit.remove_case(switch, edge, Phis::Fold);
                weights.iter_mut().for_each(|weights| _ = weights.swap_remove(edge));
            } else {
                edge += 1;
            }
        }
        if let Some(weights) = weights {
            weights::set(edit, switch, &weights);
        }
    }
}
