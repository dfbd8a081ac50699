//! Finds the branches on which a block is control dependent, without listing the whole relation.
//! That list is quadratic for a switch whose cases fall through, and marking needs each edge once.
//!
//! A block depends on the edge `from → to` if it post-dominates `to`, and lies below the immediate
//! post-dominator of `from`. With the edges sorted by a preorder of their targets, the first is a
//! range of edges. The second compares the sizes of two subtrees, so a tree of maxima finds it.

use std::ops::Range;

use phiscope_analysis::PostDominators;
use phiscope_ir::{Block, Function, SecondaryMap};

use super::marking::is_choice;

pub(super) struct Deciders<'t> {
    tree: &'t PostDominators,
    /// For each edge, the block that it leaves.
    sources: Vec<Block>,
    /// For each block, the edges whose targets it post-dominates.
    edges: SecondaryMap<Block, Range<usize>>,
    /// A binary heap's layout. The leaf of an edge has the size of the subtree where the paths from
    /// its source meet again, or 0 once it is taken. Any other node has the larger of its children.
    sizes: Vec<usize>,
}

impl<'t> Deciders<'t> {
    /// Only the branches of `blocks` count. They are in a preorder of `tree`, and hold every
    /// successor of each.
    pub fn new(func: &Function, tree: &'t PostDominators, blocks: &[Block]) -> Deciders<'t> {
        let mut counts = SecondaryMap::<Block, bool>::new();
        blocks.iter().for_each(|&block| counts[block] = is_choice(func, func.terminator(block)));
        let (mut sources, mut edges) = (Vec::new(), SecondaryMap::<Block, Range<usize>>::new());
        for &block in blocks {
            let start = sources.len();
            sources.extend(func.preds(block).filter(|&pred| counts[pred]));
            edges[block] = start..sources.len();
        }
        for &block in blocks.iter().rev() {
            if let Some(parent) = tree.parent(block) {
                edges[parent].end = edges[parent].end.max(edges[block].end);
            }
        }

        let leaves = sources.len().next_power_of_two();
        let mut sizes = vec![0; 2 * leaves];
        for (size, &source) in sizes[leaves..].iter_mut().zip(&sources) {
            *size = tree.parent(source).map_or(0, |join| tree.subtree(join).len());
        }
        for node in (1..leaves).rev() {
            sizes[node] = sizes[2 * node].max(sizes[2 * node + 1]);
        }
        Deciders { tree, sources, edges, sizes }
    }

    /// The sources of the edges that decide whether `block` runs, except edges taken before.
    pub fn take(&mut self, block: Block) -> Vec<Block> {
        let mut taken = Vec::new();
        self.take_under(1, 0..self.sizes.len() / 2, block, &mut taken);
        taken
    }

    fn take_under(
        &mut self,
        node: usize,
        span: Range<usize>,
        block: Block,
        taken: &mut Vec<Block>,
    ) {
        let wanted = &self.edges[block];
        let overlaps = span.start.max(wanted.start) < span.end.min(wanted.end);
        if !overlaps || self.sizes[node] <= self.tree.subtree(block).len() {
            return;
        }
        if span.len() == 1 {
            taken.push(self.sources[span.start]);
            self.sizes[node] = 0;
            return;
        }
        let middle = span.start + span.len() / 2;
        self.take_under(2 * node, span.start..middle, block, taken);
        self.take_under(2 * node + 1, middle..span.end, block, taken);
        self.sizes[node] = self.sizes[2 * node].max(self.sizes[2 * node + 1]);
    }
}
