//! Runs a pipeline on a function, and keeps the steps so that any moment can be revisited.
//! From any moment, one can ask why a rule does not apply, or pick the next step by hand.

mod by_hand;
mod import;
mod naming;
mod pipeline;
mod trace;
mod why;

pub use by_hand::{Choice, Opportunity, opportunities};
pub use import::ImportError;
pub use phiscope_import::Flaw;
pub use phiscope_rules::inline::{Callees, direct_calls};
pub use phiscope_rules::own_law;
pub use phiscope_rules::{
    BY_HAND, Check, Condition, ConditionKind, Entity, Heading, IMPORTED, Imported, Interest, Knob,
    MAX_STEPS, Match, PASSES, Pass, Rule, Sentence, Site, Step, rule_named, rules,
};
pub use pipeline::{
    NoCommand, PRESETS, Pipeline, PipelineError, Preset, TooManySteps, with_lowering,
};
pub use trace::{
    MAX_KEPT_EDITS, MAX_KEPT_STEPS, Trace, cost_caveat, inlined_body, place_name, shown_place,
};
pub use why::{Fix, Miss, block_of, why_not};
