//! Loops, one for each block that a back edge returns to.

use phiscope_ir::{Block, DominatorTree, Function};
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
