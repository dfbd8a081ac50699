//! What the pass has learnt so far, and how a walkthrough listens to it.

use std::cell::RefCell;
use std::rc::Rc;

use phiscope_analysis::dependence::Encounter;
use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{Block, EntitySet, Function, Inst, Value};
use rustc_hash::FxHashMap;

use super::numbers::{Expression, Number, Numbering};
use crate::{Driver, Options, Search, Step};

/// It changes with every step, and is true only of the function as the last step left it. So the
/// pass empties it when it ends. A rule that is asked later, or alone, starts from the function.
#[derive(Default)]
pub(super) struct Progress {
    pub numbering: RefCell<Option<Numbering>>,
    /// The blocks behind an edge that a constant branch never takes.
    pub dead: RefCell<EntitySet<Block>>,
    /// Critical edges, each with the instruction that waits for it to be split.
    pub wanted_edges: RefCell<FxHashMap<(Block, Block), Inst>>,
    /// Present if a walkthrough listens.
    notes: Option<RefCell<Vec<Note>>>,
}

impl Analysis for Progress {
    fn compute(_: &Function, _: &Analyses) -> Progress {
        Progress::default()
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Edges
    }
}

impl Progress {
    pub fn is_running(&self) -> bool {
        self.numbering.borrow().is_some()
    }

    pub fn note(&self, make: impl FnOnce() -> Option<Note>) {
        if let Some(notes) = &self.notes {
            let note = make();
            notes.borrow_mut().extend(note);
        }
    }

    pub fn finish(&self) {
        self.numbering.take();
        self.dead.take();
        self.wanted_edges.take();
    }
}

/// Reads the table of the running pass, or else that of the whole function as it is.
pub(super) fn with_numbering<Answer>(
    search: &Search,
    read: impl FnOnce(&Numbering) -> Answer,
) -> Answer {
    match &*search.remembered::<Progress>().numbering.borrow() {
        Some(numbering) => read(numbering),
        None => read(&search.analysis::<Numbering>()),
    }
}

/// Something that the pass works out between two steps.
pub enum Note {
    /// It starts at the entry, with an empty table.
    Round,
    Numbered(Numbered),
    /// It has searched backwards from a load, and `met` these instructions in turn.
    Searched {
        load: Inst,
        met: Vec<Encounter>,
        /// The blocks at whose end the value is known, and those at whose end it is not.
        known: Vec<Block>,
        unknown: Vec<Block>,
    },
    /// The numbers are final, and it starts to look for partial redundancies.
    Numbers,
}

pub struct Numbered {
    pub inst: Inst,
    pub number: Number,
    /// `None` if nothing is known of the value, as for a load or a phi.
    pub expression: Option<Expression>,
    /// The operands that have a number.
    pub operands: Vec<(Value, Number)>,
    /// The value that can replace `inst`.
    pub leader: Option<Value>,
}

/// Runs the pass on `func`. `hear` gets the notes up to each step with that step, and at last the
/// remaining notes. While it hears of a step, the step's rule finds it again on a copy that is one
/// step behind.
pub fn watch(
    mut func: Function,
    options: &Options,
    hear: &mut dyn FnMut(Vec<Note>, Option<&Step>),
) {
    let progress = RefCell::new(None::<Rc<Progress>>);
    let take_notes = || {
        let progress = progress.borrow();
        progress
            .as_ref()
            .and_then(|progress| progress.notes.as_ref())
            .map_or(Vec::new(), RefCell::take)
    };
    let mut listener = |_: &Function, step: Step| hear(take_notes(), Some(&step));
    let mut driver = Driver::new(&mut func, Some(&mut listener));
    driver.remember_as(Progress { notes: Some(RefCell::default()), ..Progress::default() });
    progress.replace(Some(driver.remembered()));
    driver.run_pass(&super::PASS, options);
    hear(take_notes(), None);
}
