//! What several of instcombine's rules share.

pub mod edits;

use phiscope_analysis::values::Query;
use phiscope_ir::{DominatorTree, Inst};

use crate::Search;

/// Calls `find` with the place `inst`, unless that is unreachable. There, an instruction may use
/// itself, and a rewrite could go on for ever.
pub fn at<Found>(
    search: &mut Search,
    inst: Inst,
    find: impl FnOnce(&mut Search, Query) -> Option<Found>,
) -> Option<Found> {
    // The pass keeps every edge, so one tree serves for all its steps.
    let (func, tree) = (search.func, search.remembered::<DominatorTree>());
    tree.is_reachable(func.block_of(inst)).then_some(())?;
    find(search, Query::new(func).at(inst).with_dominators(&tree))
}
