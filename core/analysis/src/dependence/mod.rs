//! Memory dependence analysis: searches backwards from a load for the nearest instruction, on each
//! path, that decides what the load reads. It keeps LLVM's limits, so one search takes bounded time.

mod calls;
mod paths;
mod scan;
mod translation;

use std::cell::RefCell;

use phiscope_ir::{Block, DominatorTree, Function, Inst, Value};

pub use calls::earlier_call;
pub use translation::Address;

use crate::alias::{Aliases, Location, Overlap, Reason};

/// Where a search stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    /// It accesses the very address, allocates the memory, or is the select that chooses the address.
    Definition(Inst),
    /// It may write the bytes, or it accesses some of them.
    Clobber(Encounter),
    /// Nothing touches the bytes between the start of the function and the load.
    FunctionEntry,
    /// The search reached a limit, or the address has no name in this block.
    Unknown,
}

/// An instruction that the search met, and how it relates to the bytes that the load reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encounter {
    pub inst: Inst,
    pub overlap: Overlap,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Alias(Reason),
    /// The store writes back what this load has read from the address.
    WritesBack(Inst),
    /// The load's metadata promises that the memory does not change.
    Invariant,
}

/// What the load would read at the end of `block`, where its address is called `address`.
#[derive(Clone, Copy, Debug)]
pub struct PathEnd {
    pub block: Block,
    pub dependence: Dependence,
    pub address: Option<Value>,
}

/// The searches on behalf of one load.
pub struct LoadSearch<'a> {
    func: &'a Function,
    tree: &'a DominatorTree,
    aliases: &'a Aliases<'a>,
    load: Inst,
    location: Location,
    passes_possible_writes: bool,
    log: Option<&'a RefCell<Vec<Encounter>>>,
}

impl<'a> LoadSearch<'a> {
    pub fn new(
        func: &'a Function,
        tree: &'a DominatorTree,
        aliases: &'a Aliases<'a>,
        load: Inst,
    ) -> LoadSearch<'a> {
        let location = Location::of(func, load).expect("a load has a location");
        LoadSearch { func, tree, aliases, load, location, passes_possible_writes: false, log: None }
    }

    /// Adds each write that it meets to `log`, and each load that it stops at.
    pub fn logging(self, log: Option<&'a RefCell<Vec<Encounter>>>) -> LoadSearch<'a> {
        LoadSearch { log, ..self }
    }

    /// Goes on past what only *may* write the bytes. This finds what such a write stands in the way of.
    pub fn optimistic(self, passes_possible_writes: bool) -> LoadSearch<'a> {
        LoadSearch { passes_possible_writes, ..self }
    }

    /// Searches the load's own block. `None` if it is the predecessors that decide.
    pub fn in_own_block(&self) -> Option<Dependence> {
        let (func, block) = (self.func, self.func.block_of(self.load));
        let scan = || self.scan(block, self.location, &mut func.insts_before(self.load));
        match self.in_invariant_group() {
            Some(access) if func.block_of(access) == block => Some(Dependence::Definition(access)),
            Some(_) => scan().filter(|found| matches!(found, Dependence::Definition(_))),
            None => scan(),
        }
    }

    /// The nearest dominating access of the same pointer, if both have `!invariant.group`. That
    /// promises that they see the same value.
    fn in_invariant_group(&self) -> Option<Inst> {
        let func = self.func;
        func.metadata(self.load, "invariant.group")?;
        let pointer = crate::strip_casts(func, self.location.address);
        let place = |inst| (self.tree.depth(func.block_of(inst)), func.position(inst));
        let is_earlier_member = |&user: &Inst| {
            func.metadata(user, "invariant.group").is_some()
                && Location::of(func, user).is_some_and(|touched| touched.address == pointer)
                && self.tree.dominates(func.block_of(user), func.block_of(self.load))
                && place(user) < place(self.load)
        };
        func.users(pointer).filter(is_earlier_member).max_by_key(|&user| place(user))
    }
}
