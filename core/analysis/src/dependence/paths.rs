//! The search through the blocks above a load.

use phiscope_ir::{Block, Value};
use rustc_hash::FxHashMap;

use super::{Address, Dependence, LoadSearch, PathEnd};

/// LLVM's `memdep-block-number-limit`: how many blocks are searched under one name of the address.
const MAX_BLOCKS: usize = 200;
/// LLVM's `gvn-max-num-deps`.
const MAX_ENDS: usize = 100;
/// How often in a row the address may change its name.
const MAX_TRANSLATIONS: usize = 200;

#[derive(Default)]
struct Progress {
    ends: Vec<PathEnd>,
    /// A block can be searched for one address only, since it can hand on only one value.
    visited: FxHashMap<Block, Option<Value>>,
}

/// The predecessors of a block that are still to be searched, with the address in each.
type Preds = Vec<(Block, Option<Address>)>;

impl LoadSearch<'_> {
    /// Where each path back from the top of the load's block ends. `None` if the search gives up.
    pub fn in_predecessors(&self) -> Option<Vec<PathEnd>> {
        if let Some(access) = self.in_invariant_group() {
            let (block, dependence) = (self.func.block_of(access), Dependence::Definition(access));
            return Some(vec![PathEnd { block, dependence, address: None }]);
        }
        let mut progress = Progress::default();
        let address = Address::new(self.location.address);
        self.search(self.func.block_of(self.load), &address, 0, &mut progress)?;
        Some(progress.ends).filter(|ends| ends.len() <= MAX_ENDS)
    }

    fn search(
        &self,
        start: Block,
        address: &Address,
        depth: usize,
        progress: &mut Progress,
    ) -> Option<()> {
        let (func, location) = (self.func, self.location.at(address.value));
        let end = |block, dependence| PathEnd { block, dependence, address: Some(address.value) };
        let (mut waiting, mut budget) = (vec![start], MAX_BLOCKS);
        // The part of the load's own block that is above the load has been scanned already.
        let mut is_own_block = depth == 0;
        while let Some(block) = waiting.pop() {
            (progress.ends.len() <= MAX_ENDS && depth <= MAX_TRANSLATIONS).then_some(())?;
            let was_scanned = std::mem::take(&mut is_own_block);
            if !was_scanned && self.tree.is_reachable(block) {
                let last = func.terminator(block);
                let mut insts = std::iter::once(last).chain(func.insts_before(last));
                if let Some(dependence) = self.scan(block, location, &mut insts) {
                    progress.ends.push(end(block, dependence));
                    continue;
                }
            }

            let is_renamed = address.is_computed_in(func, block);
            let limit = if is_renamed { usize::MAX } else { budget };
            let Some(preds) = self.enter_preds(block, address, limit, progress) else {
                (!was_scanned).then_some(())?;
                progress.ends.push(end(block, Dependence::Unknown));
                continue;
            };
            if !is_renamed {
                budget -= preds.len();
                waiting.extend(preds.into_iter().map(|(pred, _)| pred));
                continue;
            }
            for (pred, there) in preds {
                if there
                    .as_ref()
                    .and_then(|there| self.search(pred, there, depth + 1, progress))
                    .is_none()
                {
                    let address = there.map(|there| there.value);
                    progress.ends.push(PathEnd {
                        block: pred,
                        dependence: Dependence::Unknown,
                        address,
                    });
                }
            }
        }
        Some(())
    }

    /// Marks the predecessors as visited, unless one was visited with another address or they are
    /// more than `limit`.
    fn enter_preds(
        &self,
        block: Block,
        address: &Address,
        limit: usize,
        progress: &mut Progress,
    ) -> Option<Preds> {
        let (func, mut preds) = (self.func, Preds::new());
        let is_renamed = address.is_computed_in(func, block);
        if is_renamed && !address.may_be_translated(func) {
            return None;
        }
        for pred in func.preds(block) {
            let there = match is_renamed {
                true => address.translated(func, self.tree, block, pred),
                false => Some(address.clone()),
            };
            let name = there.as_ref().map(|there| there.value);
            match progress.visited.get(&pred) {
                Some(&earlier) if earlier == name => {}
                None if preds.len() < limit => {
                    progress.visited.insert(pred, name);
                    preds.push((pred, there));
                }
                _ => {
                    for (entered, _) in preds {
                        progress.visited.remove(&entered);
                    }
                    return None;
                }
            }
        }
        Some(preds)
    }
}
