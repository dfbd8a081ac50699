//! Loops, one for each block that a back edge returns to.

use phiscope_ir::{Block, DominatorTree, EntitySet, Function, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{depth_first_edges, distinct};

pub struct Loop {
    pub header: Block,
    /// The sources of its back edges.
    pub latches: Vec<Block>,
    /// The header first. The blocks of inner loops are among them.
    pub blocks: Vec<Block>,
    /// Whether the header is its only way in. If not, the loop is *irreducible*, and its header is
    /// merely the entry that a depth-first walk meets first.
    pub is_natural: bool,
}

/// Each loop comes before those inside it.
pub fn loops(func: &Function, tree: &DominatorTree) -> Vec<Loop> {
    let edges = depth_first_edges(func);
    // The walk numbers each block before all that it goes on to from there.
    let mut number = FxHashMap::from_iter([(func.entry(), 0)]);
    let mut reached_from = FxHashMap::default();
    let mut latches: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
    for edge in &edges {
        if edge.is_back_edge {
            latches.entry(edge.to).or_default().push(edge.from);
        } else if !number.contains_key(&edge.to) {
            number.insert(edge.to, number.len());
            reached_from.insert(edge.to, edge.from);
        }
    }
    let mut walk: Vec<Block> = number.keys().copied().collect();
    walk.sort_by_key(|block| number[block]);
    let mut last_below = number.clone();
    for block in walk[1..].iter().rev() {
        let last = last_below[block];
        last_below.entry(reached_from[block]).and_modify(|it| *it = last.max(*it));
    }

    let found = walk.iter().filter_map(|&header| {
        let latches = distinct(latches.remove(&header)?);
        let is_below = |block: &Block| {
            number.get(block).is_some_and(|it| (number[&header]..=last_below[&header]).contains(it))
        };
        let mut members = FxHashSet::from_iter([header]);
        let mut waiting = latches.clone();
        while let Some(block) = waiting.pop() {
            if members.insert(block) {
                waiting.extend(func.preds(block).filter(is_below));
            }
        }
        let mut blocks: Vec<Block> = members.into_iter().collect();
        blocks.sort_by_key(|block| number[block]);
        let is_natural = blocks.iter().all(|&block| tree.dominates(header, block));
        Some(Loop { header, latches, blocks, is_natural })
    });
    found.collect()
}

/// Which natural loops each block is in. A loop is named by its header.
#[derive(Default)]
pub struct LoopNest {
    innermost: SecondaryMap<Block, Option<Block>>,
    parents: SecondaryMap<Block, Option<Block>>,
    preheaders: EntitySet<Block>,
}

impl LoopNest {
    /// Finds the loops from the inside out, so that each block is visited once however deep it is.
    pub fn new(func: &Function) -> LoopNest {
        let tree = DominatorTree::new(func);
        let mut irreducible = EntitySet::new();
        let back_edges = depth_first_edges(func).into_iter().filter(|edge| edge.is_back_edge);
        irreducible.extend(back_edges.filter(|it| !tree.dominates(it.to, it.from)).map(|it| it.to));

        let mut nest = LoopNest::default();
        // The header of some loop around each block. Following these leads to the outermost.
        let mut outward: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
        for &header in tree.subtree(func.entry()).iter().rev() {
            let is_latch = |&pred: &Block| tree.is_reachable(pred) && tree.dominates(header, pred);
            let mut waiting: Vec<Block> = func.preds(header).filter(is_latch).collect();
            if waiting.is_empty() || irreducible.contains(header) {
                continue;
            }
            nest.innermost[header] = Some(header);
            while let Some(mut block) = waiting.pop() {
                while let Some(outer) = outward[block] {
                    outward[block] = Some(header);
                    block = outer;
                }
                if block == header {
                    continue;
                }
                outward[block] = Some(header);
                match nest.innermost[block] {
                    Some(_) => nest.parents[block] = Some(header),
                    None => nest.innermost[block] = Some(header),
                }
                waiting.extend(func.preds(block).filter(|&pred| tree.is_reachable(pred)));
            }
            let mut outside = func.preds(header).filter(|pred| !is_latch(pred));
            if let (Some(only), None) = (outside.next(), outside.next())
                && func.single_succ(only).is_some()
            {
                nest.preheaders.insert(only);
            }
        }
        nest
    }

    /// The loops that `block` is in, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.innermost[block], |&header| self.parents[header])
    }

    /// Whether the edge leaves a loop.
    pub fn is_exit(&self, from: Block, to: Block) -> bool {
        self.innermost[from].is_some_and(|header| !self.around(to).any(|it| it == header))
    }

    /// Whether `block` is the only way into a loop, and leads nowhere else.
    pub fn is_preheader(&self, block: Block) -> bool {
        self.preheaders.contains(block)
    }
}
