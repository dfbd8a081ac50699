//! Why is this phi here? Because two paths reach it with different values.

use std::collections::VecDeque;

use phiscope_ir::{Block, DominatorTree, Function, Inst, Value};
use rustc_hash::FxHashMap;

/// One way that control reaches a phi, and what the phi then takes.
#[derive(Debug)]
pub struct Arrival {
    pub value: Value,
    /// A shortest path that ends in the phi's block. It starts where `value` is computed, or, for
    /// a value that is older than the choice, where the paths part.
    pub path: Vec<Block>,
}

/// `None` if every reachable edge brings `phi` the same value, so that it is not needed.
pub fn two_arrivals(func: &Function, tree: &DominatorTree, phi: Inst) -> Option<[Arrival; 2]> {
    let block = func.block_of(phi);
    let fork = tree.parent(block)?;
    let mut entries =
        func[phi].entries().filter(|&(value, pred)| value != phi && tree.is_reachable(pred));
    let first = entries.next()?;
    let second = entries.find(|&(value, _)| value != first.0)?;
    let arrival = |(value, pred): (Value, Block)| {
        let home = value
            .as_inst()
            .map(|inst| func.block_of(inst))
            .filter(|&home| tree.dominates(fork, home));
        let mut path = shortest_path(func, home.unwrap_or(fork), pred)?;
        path.push(block);
        Some(Arrival { value, path })
    };
    Some([arrival(first)?, arrival(second)?])
}

fn shortest_path(func: &Function, from: Block, to: Block) -> Option<Vec<Block>> {
    // Searching backward leaves each block pointing at the next.
    let mut next = FxHashMap::from_iter([(to, None)]);
    let mut waiting = VecDeque::from([to]);
    while !next.contains_key(&from) {
        let block = waiting.pop_front()?;
        for pred in func.preds(block) {
            next.entry(pred).or_insert_with(|| {
                waiting.push_back(pred);
                Some(block)
            });
        }
    }
    Some(std::iter::successors(Some(from), |block| next[block]).collect())
}
