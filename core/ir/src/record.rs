//! What one step did: enough to undo it, redo it and animate it.

use crate::change::{Change, Used};
use crate::{Block, Function, Inst, Value};

/// How the things after a step descend from the things before it.
///
/// An instruction that is in both states and has no entry here stayed where it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// The instruction went to another block, or to another place in its own.
    Moved(Inst),
    Copied {
        original: Inst,
        copy: Inst,
    },
    /// `old` is gone and `new` does its job. `new` may itself be replaced later in the step.
    /// Terminators and stores are replaced too, though they give no value.
    Replaced {
        old: Inst,
        new: Value,
    },
    /// `block` is gone, and `into` took over its instructions or its incoming edges.
    Merged {
        block: Block,
        into: Block,
    },
    /// `block` is new, and belongs beside `origin`.
    Split {
        block: Block,
        origin: Block,
    },
}

/// Made by [`Editor::finish`](crate::Editor::finish). It fits only the function that it was
/// made on, in the state just after the step (to undo) or just before it (to redo).
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// What to apply, last first, to cross the step in the other direction.
    pub(crate) inverses: Vec<Change>,
    pub(crate) provenance: Vec<Provenance>,
    undone: bool,
}

impl Record {
    pub fn provenance(&self) -> &[Provenance] {
        &self.provenance
    }

    /// Whether the step changed nothing.
    pub fn is_empty(&self) -> bool {
        self.inverses.is_empty()
    }

    /// How many primitive changes the step is made of.
    pub fn size(&self) -> usize {
        self.inverses.len()
    }

    /// The blocks whose instructions or predecessors it changed, some more than once. `func` is as
    /// the step left it.
    pub fn touched_blocks(&self, func: &Function) -> Vec<Block> {
        let home = |inst: Inst| func.has_inst(inst).then(|| func.block_of(inst));
        let touched = |change: &Change| match *change {
            Change::PlaceInst(inst, earlier) => [home(inst), earlier.map(|(block, _)| block)],
            Change::SetData(inst, _)
            | Change::SetOperand { inst, .. }
            | Change::SetBlock { inst, .. }
            | Change::AddEntry { inst, .. }
            | Change::RemoveEntry { inst, .. } => [home(inst), None],
            Change::PlaceBlock(block, _)
            | Change::AddUser { used: Used::Block(block), .. }
            | Change::RemoveUser { used: Used::Block(block), .. } => [Some(block), None],
            _ => [None, None],
        };
        self.inverses.iter().flat_map(touched).flatten().collect()
    }

    /// The instructions of which it changed more than the operands, such as the flags.
    pub fn rewritten(&self) -> impl Iterator<Item = Inst> {
        self.inverses.iter().filter_map(|change| match *change {
            Change::SetData(inst, _) => Some(inst),
            _ => None,
        })
    }

    /// The instructions that it added, moved, removed or changed, in order, some more than once.
    pub fn changed(&self) -> impl Iterator<Item = Inst> {
        self.inverses.iter().filter_map(|change| match *change {
            Change::PlaceInst(inst, _)
            | Change::SetData(inst, _)
            | Change::SetOperand { inst, .. } => Some(inst),
            _ => None,
        })
    }

    /// The instructions that lost a use, in order, some more than once.
    pub fn released(&self) -> impl Iterator<Item = Inst> {
        self.inverses.iter().filter_map(|change| match *change {
            Change::AddUser { used: Used::Value(value), .. } => value.as_inst(),
            _ => None,
        })
    }

    /// The step that goes the other way, which is not yet done.
    pub(crate) fn reversed(self, provenance: Vec<Provenance>) -> Record {
        Record { provenance, undone: true, ..self }
    }

    pub fn undo(&mut self, func: &mut Function) {
        assert!(!self.undone, "the step is already undone");
        self.cross(func);
    }

    pub fn redo(&mut self, func: &mut Function) {
        assert!(self.undone, "the step is already done");
        self.cross(func);
    }

    fn cross(&mut self, func: &mut Function) {
        let changes = std::mem::take(&mut self.inverses);
        self.inverses = changes.into_iter().rev().map(|change| func.apply(change)).collect();
        self.undone = !self.undone;
    }
}
