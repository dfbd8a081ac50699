//! Exception pads that do nothing.

use phiscope_analysis::is_intrinsic;
use phiscope_ir::{Block, Function, Inst};

use crate::{Condition, Search};

pub static NO_CLEANUP: Condition = Condition::possible(
    "no-cleanup",
    "{block} does no cleaning up",
    "{block} has work to do before the exception goes on: {culprit}",
);

/// The first instruction of `block` that does any work. Ending a slot's lifetime is none, since
/// unwinding ends it anyway.
pub fn first_work(func: &Function, block: Block) -> Option<Inst> {
    func.body(block)
        .find(|&inst| !func[inst].op.is_pad() && !is_intrinsic(func, inst, "lifetime.end"))
}

pub fn check_no_cleanup(search: &mut Search, block: Block) -> Option<()> {
    check_none!(search, NO_CLEANUP, first_work(search.func, block), block);
    Some(())
}
