//! A block post-dominates another if every path from the other to the function's end passes
//! through it. That is dominance with the edges reversed.

use phiscope_ir::{Block, DominatorTree, EntityRef, Function};

use crate::{Analyses, Analysis, DependsOn};

/// A block from which no path ends, as in an endless loop, is not in the tree.
pub struct PostDominators {
    tree: DominatorTree,
    /// A made-up block that follows every exit, so that the tree has one root.
    end: Block,
}

impl Analysis for PostDominators {
    fn compute(func: &Function, _: &Analyses) -> PostDominators {
        let end = Block::new(func.block_ids());
        let is_exit = |&block: &Block| func.succs(block).is_empty();
        let backward = |block| match block == end {
            true => func.blocks().filter(is_exit).collect::<Vec<_>>().into_iter(),
            false => func.preds(block).collect::<Vec<_>>().into_iter(),
        };
        let forward =
            |block| func.succs(block).iter().copied().chain(is_exit(&block).then_some(end));
        PostDominators { tree: DominatorTree::of_graph(end, backward, forward), end }
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Edges
    }
}

impl PostDominators {
    /// The nearest block that every way on from `block` passes through.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.tree.parent(block).filter(|&parent| parent != self.end)
    }

    /// Whether `later` post-dominates `block`.
    pub fn holds(&self, later: Block, block: Block) -> bool {
        self.tree.is_reachable(block) && self.tree.dominates(later, block)
    }

    /// `block` and every block that it post-dominates, or nothing if it is not in the tree.
    pub fn subtree(&self, block: Block) -> &[Block] {
        self.tree.subtree(block)
    }
}
