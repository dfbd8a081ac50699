//! The control-flow graph, with each edge once.

use phiscope_analysis::distinct;
use phiscope_ir::{Block, EntitySet, Function, SecondaryMap};

use super::Procedure;
use crate::Direction;

#[derive(Clone, Default)]
pub(super) struct Node {
    /// Its place in the text, from 0.
    number: u32,
    is_reachable: bool,
    succs: Vec<Block>,
    /// In the order of the text.
    preds: Vec<Block>,
}

/// Also gives the postorder. The blocks that the entry does not reach come after all others.
pub(super) fn of(func: &Function) -> (SecondaryMap<Block, Node>, Vec<Block>) {
    let mut nodes = SecondaryMap::<Block, Node>::new();
    for (number, block) in (0..).zip(func.blocks()) {
        let succs = distinct(func.succs(block).iter().copied());
        succs.iter().for_each(|&succ| nodes[succ].preds.push(block));
        (nodes[block].number, nodes[block].succs) = (number, succs);
    }
    let (mut postorder, mut seen) = (Vec::new(), EntitySet::new());
    for root in func.blocks() {
        let mut path = Vec::from_iter(seen.insert(root).then(|| (root, func.succs(root).iter())));
        while let Some((block, succs)) = path.last_mut() {
            match succs.find(|&&succ| seen.insert(succ)) {
                Some(&succ) => path.push((succ, func.succs(succ).iter())),
                None => {
                    nodes[*block].is_reachable = root == func.entry();
                    postorder.push(*block);
                    path.pop();
                }
            }
        }
    }
    (nodes, postorder)
}

impl Procedure {
    /// The successors, or going backward the predecessors.
    pub fn neighbours(&self, block: Block, direction: Direction) -> &[Block] {
        match direction {
            Direction::Forward => &self.nodes[block].succs,
            Direction::Backward => &self.nodes[block].preds,
        }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].is_reachable
    }

    /// Its index in [`Procedure::blocks`].
    pub fn number_of(&self, block: Block) -> u32 {
        self.nodes[block].number
    }
}
