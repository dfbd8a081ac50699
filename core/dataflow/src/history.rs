//! One run of the solver, kept so that any moment of it can be shown.

use phiscope_ir::{Block, SecondaryMap};

use crate::{Event, Facts, Flow, Order, Side, Solution, TooLarge};

/// A bad order can take a round for each block, so a run is stopped after this many moves, or once
/// its visits have handled this many facts.
const MAX_MOVES: usize = 100_000;
const MAX_FACTS_HANDLED: usize = 20_000_000;
/// A run that is only counted is stopped sooner, since several are made before a walkthrough opens.
const MAX_FACTS_COUNTED: usize = 3_000_000;

#[derive(Clone, Debug)]
pub struct Move {
    /// From 1.
    pub round: usize,
    pub block: Block,
    pub event: Event,
}

/// *Time* `n` is the moment after `n` moves. Facts are kept only for the visits that change them.
pub struct History {
    pub order: Order,
    pub moves: Vec<Move>,
    /// `false` if the run was stopped before its fixed point.
    pub is_complete: bool,
    top: Facts,
    /// For each side of a block: when it changed, and to what.
    changes: SecondaryMap<Block, [Vec<(usize, Facts)>; 2]>,
}

impl Flow {
    pub fn record(&self, order: Order) -> History {
        let (moves, changes) = Default::default();
        let mut history =
            History { order, moves, is_complete: false, top: self.equations().top(), changes };
        history.is_complete =
            self.solve_within_limits(order, MAX_FACTS_HANDLED, |made, solution| {
                let (block, time) = (made.block, history.moves.len() + 1);
                for side in Side::BOTH {
                    let facts = solution.at(block, side);
                    if history.at(time, block, side) != facts {
                        history.changes[block][side as usize].push((time, facts.clone()));
                    }
                }
                history.moves.push(made);
            });
        history
    }

    /// `None` if the run has to be stopped.
    pub fn count_visits(&self, order: Order) -> Option<usize> {
        let mut visits = 0;
        let count = |made: Move, _: &Solution| visits += usize::from(made.is_visit());
        self.solve_within_limits(order, MAX_FACTS_COUNTED, count).then_some(visits)
    }

    /// Returns whether it reached the fixed point.
    fn solve_within_limits(
        &self,
        order: Order,
        most_facts: usize,
        mut keep: impl FnMut(Move, &Solution),
    ) -> bool {
        let mut moves = 0;
        let observer = &mut |round, block, event, solution: &Solution| {
            keep(Move { round, block, event }, solution);
            moves += 1;
            if moves < MAX_MOVES { Ok(()) } else { Err(TooLarge) }
        };
        self.solve_observed(order, most_facts, observer).is_ok()
    }
}

impl Move {
    pub fn is_visit(&self) -> bool {
        matches!(self.event, Event::Visit)
    }
}

impl History {
    pub fn at(&self, time: usize, block: Block, side: Side) -> &Facts {
        let changes = self.changes(block, side);
        let known = changes.partition_point(|&(when, _)| when <= time);
        changes[..known].last().map_or(&self.top, |(_, facts)| facts)
    }

    /// Each value that one side of `block` takes after ⊤, with its time.
    pub fn changes(&self, block: Block, side: Side) -> &[(usize, Facts)] {
        &self.changes[block][side as usize]
    }

    /// `None` if the run was stopped.
    pub fn visits(&self) -> Option<usize> {
        self.is_complete.then(|| self.moves.iter().filter(|made| made.is_visit()).count())
    }

    pub fn rounds(&self) -> usize {
        self.moves.last().map_or(0, |made| made.round)
    }

    /// The time at which `round` is over. Round 0 is over before any move.
    pub fn end_of_round(&self, round: usize) -> usize {
        self.moves.partition_point(|made| made.round <= round)
    }

    /// The blocks that are due for a visit at `time`, in their order. Without a worklist, those are
    /// the rest of the round.
    pub fn due(&self, flow: &Flow, time: usize) -> Vec<Block> {
        let round = self.moves[..time].last().map_or(1, |made| made.round);
        if self.order != Order::Worklist {
            let rest = self.moves[time..self.end_of_round(round)].iter();
            return rest.filter(|made| made.is_visit()).map(|made| made.block).collect();
        }
        let [_, far] = flow.direction().sides();
        let mut is_waiting = SecondaryMap::with_default(true);
        for (made, now) in self.moves[..time].iter().zip(1..) {
            is_waiting[made.block] = !made.is_visit();
            if self.changes(made.block, far).binary_search_by_key(&now, |change| change.0).is_ok() {
                flow.dependents(made.block).for_each(|dependent| is_waiting[dependent] = true);
            }
        }
        let coming = self.moves[time..self.end_of_round(round + 1)].iter();
        let coming = coming.filter(|made| made.is_visit()).map(|made| made.block);
        coming.filter(|&block| std::mem::take(&mut is_waiting[block])).collect()
    }
}
