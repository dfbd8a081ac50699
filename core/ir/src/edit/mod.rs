//! The editing API: the only way to change a function.
//!
//! Every method keeps use lists and predecessor lists right, and keeps each phi at one entry
//! for each incoming edge. Dominance and types are the caller's to keep.

mod blocks;
mod cloning;
mod constants;
mod edges;
mod inlining;
mod insts;
mod rebuild;

use std::ops::Deref;

use crate::change::{Change, Place, Used};
use crate::scan::last_index;
use crate::{Block, Function, Inst, Name, Op, Provenance, Record, Value};

pub use cloning::CloneMap;
pub use edges::Phis;

/// Edits one step. It dereferences to the function, as edited so far.
pub struct Editor<'f> {
    func: &'f mut Function,
    record: Record,
    /// Instructions from this id on were made in this step.
    first_new: Inst,
}

/// Where an instruction goes.
#[derive(Clone, Copy, Debug)]
pub enum Position {
    Before(Inst),
    After(Inst),
    /// The very top of a block, above its phis.
    Top(Block),
    /// Just below a block's phis, and below its pad if it has one.
    AfterPhis(Block),
    /// Just above a block's terminator, or last if it has none yet.
    Bottom(Block),
}

impl Deref for Editor<'_> {
    type Target = Function;
    fn deref(&self) -> &Function {
        self.func
    }
}

impl<'f> Editor<'f> {
    pub fn new(func: &'f mut Function) -> Editor<'f> {
        Editor { first_new: func.next_inst_id(), func, record: Record::default() }
    }

    pub fn finish(self) -> Record {
        self.record
    }

    /// Records that `new` does the job of `old`, where the edits alone do not show it.
    pub fn note_replacement(&mut self, old: Inst, new: impl Into<Value>) {
        self.note(Provenance::Replaced { old, new: new.into() });
    }

    /// Records that `copy` was made from `original`, where the edits alone do not show it.
    pub fn note_copy(&mut self, original: Inst, copy: Inst) {
        self.note(Provenance::Copied { original, copy });
    }

    /// Records any provenance that the edits alone do not show.
    pub fn note(&mut self, provenance: Provenance) {
        match provenance {
            Provenance::Copied { original: old, copy: new }
            | Provenance::Replaced { old, new: Value::Inst(new) } => self.inherit_origin(new, old),
            Provenance::Split { block, origin } => {
                self.func.blocks[block].origin = self.block_origin(origin);
            }
            _ => {}
        }
        self.record.provenance.push(provenance);
    }

    /// Only what is new in this step changes its origin, so there is nothing to undo.
    fn inherit_origin(&mut self, new: Inst, old: Inst) {
        if new >= self.first_new
            && let origin @ Some(_) = self.origin(old)
        {
            self.func.insts[new].origin = origin;
        }
    }

    fn change(&mut self, change: Change) {
        if let Change::PlaceInst(inst, Some((block, next))) = change
            && inst >= self.first_new
            && self.origin(inst).is_none()
        {
            self.func.insts[inst].origin =
                next.and_then(|next| self.origin(next)).or(self.func.blocks[block].origin);
        }
        let inverse = self.func.apply(change);
        self.record.inverses.push(inverse);
    }

    fn add_use(&mut self, used: Used, user: Inst) {
        if let Some(users) = self.func.users_mut(used) {
            let index = users.len() as u32;
            self.change(Change::AddUser { used, index, user });
        }
    }

    fn remove_use(&mut self, used: Used, user: Inst) {
        if let Some(users) = self.func.users_mut(used) {
            let index = last_index(users, user).expect("the use is listed") as u32;
            self.change(Change::RemoveUser { used, index });
        }
    }

    fn place_of(&self, position: Position) -> Place {
        let next = |inst| self.func.inst_links.next(inst);
        match position {
            Position::Before(inst) => (self.block_of(inst), Some(inst)),
            Position::After(inst) => (self.block_of(inst), next(inst)),
            Position::Top(block) => (block, self.insts_and_records(block).next()),
            Position::AfterPhis(block) => {
                let stays_above = |op: Op| op == Op::Phi || (op.is_pad() && !op.is_terminator());
                (block, self.insts_and_records(block).find(|&inst| !stays_above(self[inst].op)))
            }
            Position::Bottom(block) => (block, self.terminator_if_any(block)),
        }
    }

    fn terminator_if_any(&self, block: Block) -> Option<Inst> {
        self.func.blocks[block].insts.previous.expand().filter(|&it| self[it].op.is_terminator())
    }

    /// `wanted`, with a number after it if the function has ever used that name.
    fn fresh_name(&mut self, wanted: &str) -> Name {
        let context = &self.func.context;
        let is_free = |text: &str| {
            context.find_symbol(text).is_none_or(|symbol| !self.func.names.contains(&symbol))
        };
        let symbol = if is_free(wanted) {
            context.symbol(wanted)
        } else {
            // Doubling and then halving finds a free number without trying every taken one.
            let dot = if wanted.ends_with(|c: char| c.is_ascii_digit()) { "." } else { "" };
            let numbered = |number: u32| format!("{wanted}{dot}{number}");
            let (mut taken, mut free) = (0, 1);
            while !is_free(&numbered(free)) {
                (taken, free) = (free, free * 2);
            }
            while free - taken > 1 {
                let middle = taken.midpoint(free);
                *(if is_free(&numbered(middle)) { &mut free } else { &mut taken }) = middle;
            }
            context.symbol(&numbered(free))
        };
        self.change(Change::ToggleName(symbol));
        Name::Text(symbol)
    }
}

impl Function {
    /// A name to build on: `name` itself, or `fallback` in place of a number.
    pub fn stem<'a>(&'a self, name: Name, fallback: &'a str) -> &'a str {
        match name {
            Name::Text(symbol) => &self.context[symbol],
            _ => fallback,
        }
    }
}
