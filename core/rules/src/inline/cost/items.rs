//! The lines of an estimate, for showing how it adds up.

use phiscope_ir::{Block, Inst, Value};

#[derive(Clone, Copy)]
pub struct Item {
    /// An instruction of the callee, unless the item is about the call itself.
    pub inst: Option<Inst>,
    pub charge: Charge,
    pub cost: i64,
}

/// Why an item costs what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charge {
    /// The call and the passing of its arguments go away.
    SavedCall,
    /// The callee itself can be deleted afterwards.
    LastCall,
    ColdConvention,
    /// The call came from following a cycle of calls, so the whole cost is multiplied.
    Repetition,
    Instruction,
    Call,
    Switch,
    /// It needs no machine code.
    Free,
    /// With these arguments it gives this constant.
    Constant(Value),
    /// With these arguments it is one of its operands.
    Simplified,
    /// With these arguments it always goes here.
    KnownBranch(Block),
    /// It uses a stack slot of the caller, which can become a variable.
    CallersSlot,
    RepeatedLoad,
    FirstReturn,
    /// The instruction before it has undone savings that were counted earlier.
    LostSavings,
}
