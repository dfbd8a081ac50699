//! What the walk did to its table, in order. The walkthrough shows this.

use std::cell::OnceCell;
use std::rc::Rc;

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{Block, Function};

use super::{Change, Entry, Lookup};
use crate::{Options, Search, Step};

#[derive(Clone, Copy)]
pub enum Event {
    /// A scope opens.
    Enter(Block),
    /// The innermost scope closes. Its entries and its generations go with it.
    Leave(Block),
    /// The lookup is of an entry with the same key that could not be used.
    Add(Entry, Option<Lookup>),
    NewGeneration(Change),
    /// The pass made its next step.
    Step,
}

/// All the steps of one run of the pass share it. It is filled in when the run ends.
#[derive(Default)]
pub struct Journal(OnceCell<Vec<Event>>);

impl Journal {
    /// That of the run which made `step`.
    pub fn of(func: &Function, step: &Step) -> Option<Rc<Journal>> {
        let (options, analyses) = (Options::default(), Analyses::default());
        Some(Search::new(func, &options, &step.matched()?.state, &analyses).remembered())
    }

    pub fn events(&self) -> &[Event] {
        self.0.get().map_or(&[], Vec::as_slice)
    }

    pub(super) fn finish(&self, events: Vec<Event>) {
        self.0.get_or_init(|| events);
    }
}

impl Analysis for Journal {
    fn compute(_: &Function, _: &Analyses) -> Journal {
        Journal::default()
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}
