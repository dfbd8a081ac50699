//! The iterative algorithm (Kildall, 1973; Kam and Ullman, 1976).
//!
//! Every block starts at ⊤. A *visit* takes the meet of the facts that arrive at a block, and
//! applies its transfer function. Rounds of visits go on until nothing changes.

use std::collections::BTreeSet;
use std::fmt;
use std::mem::{replace, take};

use phiscope_ir::{Block, SecondaryMap};

use crate::{Facts, Flow, Order, Side};

/// Some solutions grow with the square of the function. The first limit bounds their memory, and
/// the second the time of all the visits together.
const MAX_FACTS_HELD: usize = 100_000_000;
const MAX_FACTS_HANDLED: usize = 400_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [held, handled] = [MAX_FACTS_HELD, MAX_FACTS_HANDLED].map(|limit| limit / 1_000_000);
        write!(
            f,
            "this analysis passes the limit of {held} million facts in its solution, or {handled} \
             million in all its visits"
        )
    }
}

/// The facts at the start and the end of each block.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution(SecondaryMap<Block, [Facts; 2]>);

impl Solution {
    pub fn at(&self, block: Block, side: Side) -> &Facts {
        &self.0[block][side as usize]
    }
}

/// Something that the solver has just done to a block.
#[derive(Clone, Debug)]
pub enum Event {
    Visit,
    Revision(Revision),
}

/// A loop header's facts were widened or narrowed. The next visit to it shows the result.
#[derive(Clone, Debug)]
pub struct Revision {
    pub is_widening: bool,
    /// What the back edges bring.
    pub returning: Facts,
    /// The header's new facts.
    pub result: Facts,
}

/// Takes the place of the back edges, so that a loop need not be followed one turn at a time.
pub trait Accelerator {
    /// The facts on entry to `block`, given those that its other edges bring.
    fn complete(&self, block: Block, entering: Facts) -> Facts;

    /// Compares what the back edges bring with what was assumed. It is asked only when no visit
    /// would change anything, which is why the order of the visits does not matter. A header
    /// that should be narrowed is left as it is, unless `may_narrow`.
    fn revise(
        &mut self,
        header: Block,
        entering: &Facts,
        returning: Facts,
        may_narrow: bool,
    ) -> Option<Revision>;
}

/// Told of each event, with its round, its block, and the facts so far. It may stop the solver.
pub(crate) type Observer<'a> =
    dyn FnMut(usize, Block, Event, &Solution) -> Result<(), TooLarge> + 'a;

struct Solver<'a> {
    flow: &'a Flow,
    solution: Solution,
    accelerator: Option<Box<dyn Accelerator + 'a>>,
    /// The blocks of a round, and the place of each among them.
    blocks: Vec<Block>,
    places: SecondaryMap<Block, usize>,
    /// The places of the blocks whose inputs have changed since their last visit.
    waiting: BTreeSet<usize>,
    /// The same for loop headers, since their last chance to be widened, and to be narrowed.
    unwidened: BTreeSet<usize>,
    unnarrowed: BTreeSet<usize>,
    /// The facts of each visited block, their sum, and how many more the visits may handle.
    sizes: SecondaryMap<Block, usize>,
    facts_held: usize,
    facts_to_spare: usize,
}

impl Flow {
    pub fn solve(&self) -> Result<Solution, TooLarge> {
        self.solve_in(Order::Worklist)
    }

    pub fn solve_in(&self, order: Order) -> Result<Solution, TooLarge> {
        self.solve_observed(order, MAX_FACTS_HANDLED, &mut |_, _, _, _| Ok(()))
    }

    pub(crate) fn solve_observed(
        &self,
        order: Order,
        most_facts_handled: usize,
        observer: &mut Observer,
    ) -> Result<Solution, TooLarge> {
        let (blocks, top) = (order.blocks(self), self.equations().top());
        let mut solver = Solver {
            flow: self,
            solution: Solution(SecondaryMap::with_default([top.clone(), top])),
            accelerator: self.equations().accelerator(),
            places: blocks.iter().copied().zip(0..).collect(),
            waiting: (0..blocks.len()).collect(),
            unwidened: BTreeSet::new(),
            unnarrowed: BTreeSet::new(),
            blocks,
            sizes: SecondaryMap::new(),
            facts_held: 0,
            facts_to_spare: most_facts_handled,
        };
        solver.run(order, observer)?;
        Ok(solver.solution)
    }
}

impl Solver<'_> {
    fn run(&mut self, order: Order, observer: &mut Observer) -> Result<(), TooLarge> {
        for round in 1.. {
            let (mut has_changed, mut start) = (false, 0);
            while let Some(place) = self.next_place(order, start) {
                // With the same inputs as before, a visit can only give the same result.
                if self.waiting.remove(&place) {
                    has_changed |= self.visit(place);
                    self.count_facts(self.blocks[place])?;
                }
                observer(round, self.blocks[place], Event::Visit, &self.solution)?;
                start = place + 1;
            }
            if self.waiting.is_empty() {
                for (header, revision) in self.revise() {
                    observer(round, header, Event::Revision(revision), &self.solution)?;
                }
            }
            // Without a worklist, only a whole round with no change shows that we are done.
            if self.waiting.is_empty() && (order == Order::Worklist || !has_changed) {
                break;
            }
        }
        Ok(())
    }

    fn next_place(&self, order: Order, start: usize) -> Option<usize> {
        match order {
            Order::Worklist => self.waiting.range(start..).next().copied(),
            _ => (start < self.blocks.len()).then_some(start),
        }
    }

    /// Returns whether the facts that leave the block have changed.
    fn visit(&mut self, place: usize) -> bool {
        let (flow, block) = (self.flow, self.blocks[place]);
        let mut arriving = self.meet_of_edges(block, false);
        if let Some(accelerator) = &self.accelerator {
            arriving = accelerator.complete(block, arriving);
            if flow.sources(block).iter().any(|&source| flow.is_left_to_widening(source, block)) {
                self.unwidened.insert(place);
            }
        }
        let leaving = flow.equations().transfer(block, &arriving);

        let [near, far] = flow.direction().sides();
        self.solution.0[block][near as usize] = arriving;
        let has_changed = leaving != *self.solution.at(block, far);
        if has_changed {
            self.solution.0[block][far as usize] = leaving;
            for &dependent in flow.procedure.neighbours(block, flow.direction()) {
                match flow.is_left_to_widening(block, dependent) {
                    true => self.unwidened.insert(self.places[dependent]),
                    false => self.waiting.insert(self.places[dependent]),
                };
            }
        }
        has_changed
    }

    fn count_facts(&mut self, block: Block) -> Result<(), TooLarge> {
        let count = Side::BOTH.map(|side| self.solution.at(block, side).len()).iter().sum();
        self.facts_to_spare = self.facts_to_spare.checked_sub(count).ok_or(TooLarge)?;
        self.facts_held = self.facts_held + count - replace(&mut self.sizes[block], count);
        if self.facts_held <= MAX_FACTS_HELD { Ok(()) } else { Err(TooLarge) }
    }

    /// The meet over the edges that the accelerator replaces, or else over all the others.
    fn meet_of_edges(&self, block: Block, is_replaced: bool) -> Facts {
        let (flow, equations) = (self.flow, self.flow.equations());
        if flow.is_boundary(block) && !is_replaced {
            return Facts::none();
        }
        let [_, far] = flow.direction().sides();
        let brought = flow.sources(block).iter().filter_map(|&source| {
            let (from, to) = flow.direction().edge(source, block);
            (flow.is_left_to_widening(from, to) == is_replaced)
                .then(|| equations.along(from, to, self.solution.at(source, far)))
        });
        let meet = brought.reduce(|first, second| equations.meet(&first, &second));
        meet.unwrap_or_else(|| equations.top())
    }

    /// No loop is narrowed while another is still being widened. Its back edges would bring too
    /// little, because they do not yet have all that the other loop can give.
    fn revise(&mut self) -> Vec<(Block, Revision)> {
        let headers = take(&mut self.unwidened);
        self.unnarrowed.extend(&headers);
        let widenings = self.revise_each(headers, false);
        if !widenings.is_empty() {
            return widenings;
        }
        let headers = take(&mut self.unnarrowed);
        self.revise_each(headers, true)
    }

    fn revise_each(&mut self, places: BTreeSet<usize>, may_narrow: bool) -> Vec<(Block, Revision)> {
        let mut revisions = Vec::new();
        for place in places {
            let header = self.blocks[place];
            let returning = self.meet_of_edges(header, true);
            let entering = self.meet_of_edges(header, false);
            if let Some(accelerator) = &mut self.accelerator
                && let Some(revision) = accelerator.revise(header, &entering, returning, may_narrow)
            {
                self.waiting.insert(place);
                revisions.push((header, revision));
            }
        }
        revisions
    }
}
