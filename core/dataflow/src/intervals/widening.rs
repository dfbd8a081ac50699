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
//! Narrowing waits until no loop of the function has anything left to widen.
//! The solver ends only when every back edge is within its header's intervals, which makes the
//! result sound whatever was assumed on the way.

use std::collections::BTreeMap;

use phiscope_ir::{Block, SecondaryMap};

use super::Interval;
use crate::analyses::intervals::Intervals;
use crate::solver::Accelerator;
use crate::values::Environments;
use crate::{Facts, Revision, Variable};

/// A bound that was narrowed may have to be widened again. This limit ends that.
const MAX_NARROWINGS: u32 = 3;

pub struct Widening<'a> {
    intervals: &'a Environments<Intervals>,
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
        Widening { intervals, assumptions: SecondaryMap::new() }
    }

    /// A header's facts, given those that enter its loop.
    fn assuming(&self, assumption: &Assumption, entering: Facts) -> Facts {
        let Assumption { bounds, is_entered_from_behind } = assumption;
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

    /// Replaces each bound that was widened by the one that the back edges bring, if that is finite.
    fn narrowed(&self, header: Block, returning: &Facts) -> Assumption {
        let mut assumption = self.assumptions[header].clone();
        for (variable, bounds) in &mut assumption.bounds {
            let Some(fact) = returning.about(variable.as_u32()) else { continue };
            let brought = self.intervals.element(fact);
            let (full, is_unbounded) = (Interval::full(brought.bits), brought.unbounded_ends());
            let limits = self.infinities(*variable, brought);
            for (end, bound) in bounds.iter_mut().enumerate() {
                let is_infinite =
                    [Some(limits[end]), Some(ends(full)[end])].contains(&bound.assumed);
                if is_infinite && !is_unbounded[end] && bound.narrowings < MAX_NARROWINGS {
                    *bound = Bound {
                        assumed: Some(ends(brought)[end]),
                        narrowings: bound.narrowings + 1,
                    };
                }
            }
        }
        assumption
    }

    /// Where the bounds of `variable` go if they must grow to hold `brought`. An unsigned variable
    /// stops at 0 if it can, since its comparisons say little about negative numbers.
    fn infinities(&self, variable: Variable, brought: Interval) -> [i128; 2] {
        let full = Interval::full(brought.bits);
        let stops_at_zero = brought.low >= 0 && self.intervals.procedure.is_unsigned(variable);
        [if stops_at_zero { 0 } else { full.low }, full.high]
    }

    /// Sends each bound that the back edges exceed to infinity.
    fn widen(&mut self, header: Block, current: &Facts, returning: &Facts) -> bool {
        let mut has_widened = current.is_unreached();
        self.assumptions[header].is_entered_from_behind |= has_widened;
        for fact in current.iter() {
            let held = self.intervals.element(fact);
            let full = Interval::full(held.bits);
            let brought =
                returning.about(fact.subject).map_or(full, |it| self.intervals.element(it));
            let limits = self.infinities(fact.variable(), brought);
            for (end, grows) in
                [brought.low < held.low, brought.high > held.high].into_iter().enumerate()
            {
                if grows {
                    let bounds = self.assumptions[header].bounds.entry(fact.variable());
                    bounds.or_default()[end].assumed = Some(limits[end]);
                    has_widened = true;
                }
            }
        }
        has_widened
    }
}

impl Accelerator for Widening<'_> {
    fn complete(&self, block: Block, entering: Facts) -> Facts {
        self.assuming(&self.assumptions[block], entering)
    }

    fn revise(
        &mut self,
        header: Block,
        entering: &Facts,
        returning: Facts,
        may_narrow: bool,
    ) -> Option<Revision> {
        if returning.is_unreached() {
            return None;
        }
        let current = self.complete(header, entering.clone());
        // A header that can be narrowed is not widened. In `do i++ while (i < 10)`, a counter that
        // can wrap does so at inf, and widening its lower bound as well could never be undone.
        let narrowed = self.narrowed(header, &returning);
        let is_widening = self.assuming(&narrowed, entering.clone()) == current;
        if !is_widening && may_narrow {
            self.assumptions[header] = narrowed;
        } else if !is_widening || !self.widen(header, &current, &returning) {
            return None;
        }
        Some(Revision { is_widening, returning, result: self.complete(header, entering.clone()) })
    }
}

fn ends(interval: Interval) -> [i128; 2] {
    [interval.low, interval.high]
}
