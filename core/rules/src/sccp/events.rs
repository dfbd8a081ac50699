//! A record of all that the solver does. The walkthrough is made from it.

use phiscope_analysis::Analyses;
use phiscope_ir::{Block, Function};

use super::lattice::Lattice;
use super::solution::{Solution, Undef};
use super::solver::Solver;
use super::versions::Node;

/// The start of a visit, or one of its effects.
#[derive(Clone, Debug)]
pub enum Event {
    /// The block leaves its worklist, and each of its instructions is visited.
    TakeBlock(Block),
    Visit(Node),
    /// The node leaves its worklist, and is visited again.
    Revisit(Node),
    /// Both worklists are empty, and the node is still ⊤.
    GiveUp(Node),
    /// The range of the node has grown too often, and would now be this.
    Widen(Lattice),
    /// The node has a new lattice value, or one for each of its fields.
    Lower(Vec<Lattice>),
    MarkEdge(Block, Block),
    AddBlock(Block),
    Add(Node),
}

impl Event {
    pub fn starts_a_visit(&self) -> bool {
        matches!(self, Event::TakeBlock(_) | Event::Visit(_) | Event::Revisit(_) | Event::GiveUp(_))
    }
}

/// Solves `func` as the pass does, and keeps every event.
pub fn solve_with_events(func: &Function) -> (Solution, Vec<Event>) {
    let (start, mut events) =
        (Solution::start(func, &Analyses::default(), Undef::Chosen), Vec::new());
    (Solver::new(func, start).solve(Some(&mut events)), events)
}
