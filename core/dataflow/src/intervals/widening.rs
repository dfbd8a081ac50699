//! Widening and narrowing at loop headers.
//!
//! A header takes the intervals that enter the loop, and makes them as wide as is *assumed* for its
//! back edges. At first nothing is assumed. When all else is stable, each assumption is checked:
//!
//! ```text
//! i = 0; while (i < 10) i++     header     back edge
//!                               [0, 0]     [1, 1]       widen: the upper bound grows, so it is inf
//!                               [0, inf]   [1, 10]      narrow: inf becomes 10
//!                               [0, 10]    [1, 10]      the back edge brings nothing new
//! ```
//!
//! Only a bound that grows in this loop is widened, so an inner loop leaves an outer counter alone.
//! The solver ends only when every back edge is within its header's intervals, which makes the
//! result sound whatever was assumed on the way.

use std::collections::BTreeMap;

use phiscope_analysis::depth_first_edges;
use phiscope_ir::{Block, SecondaryMap};
use rustc_hash::FxHashSet;

use super::Interval;
use crate::analyses::intervals::Intervals;
use crate::solver::Accelerator;
use crate::values::Environments;
use crate::{Facts, Revision, Variable};

/// A bound that was narrowed may have to be widened again. This limit ends that.
const MAX_NARROWINGS: u32 = 3;

pub struct Widening<'a> {
    intervals: &'a Environments<Intervals>,
    back_edges: FxHashSet<(Block, Block)>,
    assumptions: SecondaryMap<Block, Assumption>,
}

#[derive(Clone, Default)]
struct Assumption {
    /// The lower and the upper bound of each variable that has been widened.
    bounds: BTreeMap<Variable, [Bound; 2]>,
    /// In a loop with several entries, a back edge may be the only way to the header.
    is_entered_from_behind: bool,
}

#[derive(Clone, Copy, Default)]
struct Bound {
    assumed: Option<i128>,
    narrowings: u32,
}

impl<'a> Widening<'a> {
    pub fn new(intervals: &'a Environments<Intervals>) -> Self {
        let edges = depth_first_edges(&intervals.procedure.func).into_iter();
        let back_edges = edges.filter(|edge| edge.is_back_edge).map(|edge| (edge.from, edge.to));
        Widening { intervals, back_edges: back_edges.collect(), assumptions: SecondaryMap::new() }
    }

    /// Replaces each bound that was widened by the one that the back edges bring, if that is finite.
    fn narrow(&mut self, header: Block, returning: &Facts) -> bool {
        let mut has_narrowed = false;
        for (variable, bounds) in &mut self.assumptions[header].bounds {
            let Some(fact) = returning.about(variable.as_u32()) else { continue };
            let brought = self.intervals.element(fact);
            let (limits, is_unbounded) =
                (ends(Interval::full(brought.bits)), brought.unbounded_ends());
            for (end, bound) in bounds.iter_mut().enumerate() {
                let is_infinite = bound.assumed == Some(limits[end]);
                if is_infinite && !is_unbounded[end] && bound.narrowings < MAX_NARROWINGS {
                    *bound = Bound {
                        assumed: Some(ends(brought)[end]),
                        narrowings: bound.narrowings + 1,
                    };
                    has_narrowed = true;
                }
            }
        }
        has_narrowed
    }

    /// Sends each bound that the back edges exceed to infinity.
    fn widen(&mut self, header: Block, current: &Facts, returning: &Facts) -> bool {
        let assumption = &mut self.assumptions[header];
        let mut has_widened = current.is_unreached();
        assumption.is_entered_from_behind |= has_widened;
        for fact in current.iter() {
            let held = self.intervals.element(fact);
            let full = Interval::full(held.bits);
            let brought =
                returning.about(fact.subject).map_or(full, |it| self.intervals.element(it));
            for (end, grows) in
                [brought.low < held.low, brought.high > held.high].into_iter().enumerate()
            {
                if grows {
                    assumption.bounds.entry(fact.variable()).or_default()[end].assumed =
                        Some(ends(full)[end]);
                    has_widened = true;
                }
            }
        }
        has_widened
    }
}

impl Accelerator for Widening<'_> {
    fn replaces(&self, from: Block, to: Block) -> bool {
        self.back_edges.contains(&(from, to))
    }

    fn complete(&self, block: Block, entering: Facts) -> Facts {
        let Assumption { bounds, is_entered_from_behind } = &self.assumptions[block];
        if bounds.is_empty() && !entering.is_unreached() {
            return entering;
        }
        let Some(mut facts) = self.intervals.open(&entering) else {
            return if *is_entered_from_behind { Facts::none() } else { entering };
        };
        for (&variable, [low, high]) in bounds {
            let widened = facts.get(variable).and_then(|known| {
                let [low, high] =
                    [low.assumed.unwrap_or(known.low), high.assumed.unwrap_or(known.high)];
                known.hull(known.between(low, high)).if_informative()
            });
            facts.set(variable, widened);
        }
        facts.close()
    }

    fn revise(&mut self, header: Block, entering: &Facts, returning: Facts) -> Option<Revision> {
        if returning.is_unreached() {
            return None;
        }
        let current = self.complete(header, entering.clone());
        // Narrowing comes first. In `do i++ while (i < 10)`, a counter that can wrap does so at
        // inf, and widening its lower bound as well could never be undone.
        let has_narrowed =
            self.narrow(header, &returning) && self.complete(header, entering.clone()) != current;
        (has_narrowed || self.widen(header, &current, &returning)).then(|| Revision {
            is_widening: !has_narrowed,
            returning,
            result: self.complete(header, entering.clone()),
        })
    }
}

fn ends(interval: Interval) -> [i128; 2] {
    [interval.low, interval.high]
}
