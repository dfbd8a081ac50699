//! Naming a step so that it can be found again after the rules have changed.
//!
//! A trace is given as the rule and the place of each of its steps, in order. Steps count from 1,
//! and 0 is the function before any step.

use serde::{Deserialize, Serialize};

/// "The second time that `merge-blocks` applied at `%if.end`".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepName {
    pub rule: String,
    /// The block, value or edge where the rule applied.
    pub place: String,
    /// How many earlier steps have the same rule and place.
    #[serde(default)]
    pub occurrence: usize,
    /// The step's number when it was named. Only a hint for finding the nearest step.
    pub index: usize,
}

/// Where a name leads in today's trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Landing {
    Exact(usize),
    /// The named step is no longer made.
    Nearest(usize),
}

impl Landing {
    pub fn step(self) -> usize {
        let (Landing::Exact(step) | Landing::Nearest(step)) = self;
        step
    }
}

impl StepName {
    /// Step 0, for where no name would mean something else. A link says it by naming no step.
    pub const START: StepName =
        StepName { rule: String::new(), place: String::new(), occurrence: 0, index: 0 };

    /// The last step, whichever that is.
    pub const END: StepName =
        StepName { rule: String::new(), place: String::new(), occurrence: 0, index: 1 };

    /// The whole function before any pass: the end of any lowering, which only the caller knows.
    pub const INPUT: StepName =
        StepName { rule: String::new(), place: String::new(), occurrence: 0, index: 2 };

    /// Names step `index` of `trace`. Step 0, and a step past the end, have no name.
    pub fn of(index: usize, trace: &[(&str, &str)]) -> Option<StepName> {
        let (&(rule, place), earlier) = trace.get(..index)?.split_last()?;
        let occurrence = earlier.iter().filter(|&&step| step == (rule, place)).count();
        Some(StepName { rule: rule.to_owned(), place: place.to_owned(), occurrence, index })
    }

    /// The named step, or else the one most like it: at the same place if there is one, then by
    /// the same rule, then closest in number.
    pub fn find(&self, trace: &[(&str, &str)]) -> Landing {
        if *self == StepName::START {
            return Landing::Exact(0);
        }
        if *self == StepName::END {
            return Landing::Exact(trace.len());
        }
        let numbered = || trace.iter().zip(1..);
        let mut same = numbered().filter(|(step, _)| **step == (&*self.rule, &*self.place));
        if let Some((_, index)) = same.nth(self.occurrence) {
            return Landing::Exact(index);
        }
        let nearest = numbered().min_by_key(|&(&(rule, place), index): &(_, usize)| {
            (place != self.place, rule != self.rule, index.abs_diff(self.index))
        });
        Landing::Nearest(nearest.map_or(0, |(_, index)| index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACE: &[(&str, &str)] =
        &[("merge", "a"), ("skip", "b"), ("merge", "a"), ("merge", "c"), ("fold", "d")];

    #[test]
    fn every_step_is_found_by_its_name() {
        for index in 1..=TRACE.len() {
            assert_eq!(StepName::of(index, TRACE).unwrap().find(TRACE), Landing::Exact(index));
        }
        assert_eq!(StepName::of(0, TRACE), None);
        assert_eq!(StepName::of(6, TRACE), None);
    }

    #[test]
    fn a_name_survives_new_steps_before_it() {
        let longer = [&[("new", "a"), ("merge", "z")], TRACE].concat();
        assert_eq!(StepName::of(3, TRACE).unwrap().find(&longer), Landing::Exact(5));
    }

    #[test]
    fn a_lost_step_leads_to_the_same_place_then_the_same_rule_then_the_same_number() {
        let name = StepName::of(2, TRACE).unwrap();
        assert_eq!(name.find(&[("x", "x"), ("skip", "y"), ("x", "b")]), Landing::Nearest(3));
        assert_eq!(name.find(&[("skip", "y"), ("x", "x"), ("x", "z")]), Landing::Nearest(1));
        assert_eq!(name.find(&[("x", "x"), ("x", "y"), ("x", "z")]), Landing::Nearest(2));
        assert_eq!(name.find(&[]), Landing::Nearest(0));
    }
}
