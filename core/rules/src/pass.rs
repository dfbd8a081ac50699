//! What a pass is.

use crate::{Driver, Knob, Rule};

/// A pass gives its `name`, `rules` and `run`, and takes the rest from [`Pass::USUAL`].
pub struct Pass {
    /// Users write this in pipelines and links, so it never changes.
    pub name: &'static str,
    pub rules: &'static [&'static Rule],
    /// Tries the rules in LLVM's order.
    pub run: fn(&mut Driver),
    /// The knobs that a pipeline sets in `name<…>`.
    pub params: &'static [&'static Knob],
    pub in_opt: InOpt,
    /// Those of its rules that an earlier LLVM had and LLVM 22 does not.
    pub retired: &'static [&'static Rule],
    /// Those of its rules that only tidy up, so that a reader can skip their steps.
    pub housekeeping: &'static [&'static Rule],
    /// Those of its rules whose work a rule of another pass does too. Manual mode and "why not"
    /// leave them out unless the pipeline has them, so that nothing is listed twice.
    pub repeats_others: &'static [&'static Rule],
    /// Other passes often find nothing until this one has run, so "why not" suggests it first.
    pub prepares_for_others: bool,
    /// Its rules are one rewrite for ever more general cases, so manual mode offers only the
    /// first that fits.
    pub rules_are_alternatives: bool,
}

/// How LLVM's `opt` runs a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InOpt {
    Yes,
    /// With this parameter ahead of the user's own.
    With(&'static str),
    /// As a part of the code generator, which needs a target triple and a profile summary.
    ForCodeGeneration,
    /// It does not. The text says why.
    No(&'static str),
}

impl Pass {
    pub(crate) const USUAL: Pass = Pass {
        name: "",
        rules: &[],
        run: |_| {},
        params: &[],
        in_opt: InOpt::Yes,
        retired: &[],
        housekeeping: &[],
        repeats_others: &[],
        prepares_for_others: false,
        rules_are_alternatives: false,
    };

    fn is_in_llvm(&self) -> bool {
        !matches!(self.in_opt, InOpt::No(_))
    }

    /// Whether manual mode and "why not" ask `rule` even if the pipeline does not have it.
    pub fn always_offers(&self, rule: &Rule) -> bool {
        self.is_in_llvm() && self.repeats_others.iter().all(|repeat| repeat.id != rule.id)
    }

    /// Its params, and then the thresholds of its rules.
    pub fn knobs(&self) -> Vec<&'static Knob> {
        let mut knobs = self.params.to_vec();
        let conditions = self.rules.iter().flat_map(|rule| rule.conditions);
        for knob in conditions.filter_map(|condition| condition.knob) {
            if !knobs.contains(&knob) {
                knobs.push(knob);
            }
        }
        knobs
    }
}
