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
    /// Its place in the postorder.
    finished: usize,
    succs: Vec<Block>,
    /// In the order of the text.
    preds: Vec<Block>,
}

/// Also gives the postorder. The search takes the successor that is last in the text first, so that
/// reverse postorder stays close to the text. Blocks that the entry does not reach come last.
pub(super) fn of(func: &Function) -> (SecondaryMap<Block, Node>, Vec<Block>) {
    let mut nodes = SecondaryMap::<Block, Node>::new();
    for (number, block) in (0..).zip(func.blocks()) {
        let succs = distinct(func.succs(block).iter().copied());
        succs.iter().for_each(|&succ| nodes[succ].preds.push(block));
        (nodes[block].number, nodes[block].succs) = (number, succs);
    }
    let (mut postorder, mut seen) = (Vec::new(), EntitySet::new());
    let to_take = |nodes: &SecondaryMap<Block, Node>, block: Block| {
        let mut succs = nodes[block].succs.clone();
        succs.sort_unstable_by_key(|&succ| nodes[succ].number);
        (block, succs.into_iter().rev())
    };
    for root in func.blocks() {
        let mut path = Vec::from_iter(seen.insert(root).then(|| to_take(&nodes, root)));
        while let Some((block, succs)) = path.last_mut() {
            match succs.find(|&succ| seen.insert(succ)) {
                Some(succ) => path.push(to_take(&nodes, succ)),
                None => {
                    nodes[*block].is_reachable = root == func.entry();
                    nodes[*block].finished = postorder.len();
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

    /// Whether the edge goes against reverse postorder. Every cycle has such an edge.
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.nodes[to].finished >= self.nodes[from].finished
    }

    /// Its index in [`Procedure::blocks`].
    pub fn number_of(&self, block: Block) -> u32 {
        self.nodes[block].number
    }
}
