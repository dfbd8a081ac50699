//! A block is control dependent on a branch if one edge of the branch always leads to the block,
//! and another may avoid it. That is the dominance frontier with the edges reversed.
//!
//! From Ferrante, Ottenstein and Warren, "The Program Dependence Graph and Its Use in
//! Optimization" (1987).

use phiscope_ir::{Block, Function, SecondaryMap};

use crate::{Analyses, Analysis, DependsOn, PostDominators, distinct};

/// Only the paths that end count, as for [`PostDominators`].
pub struct ControlDependence(SecondaryMap<Block, Vec<(Block, Block)>>);

impl Analysis for ControlDependence {
    fn compute(func: &Function, analyses: &Analyses) -> ControlDependence {
        let tree = analyses.get::<PostDominators>(func);
        let mut edges = SecondaryMap::<Block, Vec<_>>::new();
        for branch in func.blocks() {
            let succs = distinct(func.succs(branch).iter().copied());
            for succ in succs.into_iter().filter(|&succ| !tree.subtree(succ).is_empty()) {
                // Taking the edge decides all from its target up to where the edges meet again.
                let above = std::iter::successors(Some(succ), |&block| tree.parent(block));
                for block in above.take_while(|&block| Some(block) != tree.parent(branch)) {
                    edges[block].push((branch, succ));
                }
            }
        }
        ControlDependence(edges)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Edges
    }
}

impl ControlDependence {
    /// The edges that decide that `block` runs.
    pub fn of(&self, block: Block) -> &[(Block, Block)] {
        &self.0[block]
    }
}
