//! Runs a pipeline on a function, and keeps the steps so that any moment can be revisited.

mod pipeline;
mod trace;

pub use phiscope_rules::{Check, ConditionKind, Entity, MOST_STEPS, Piece, Rule, Sentence, Step};
pub use pipeline::{Pipeline, PipelineError, TooManySteps};
pub use trace::{Trace, place_name};
