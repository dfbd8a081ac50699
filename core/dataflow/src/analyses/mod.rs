//! The analyses. To add one, write a file like `liveness.rs` or `signs.rs`, and list it here.

mod available_expressions;
mod constants;
mod dominators;
pub(crate) mod intervals;
mod liveness;
mod reaching_definitions;
mod signs;
mod very_busy_expressions;

use crate::Analysis;

pub static ANALYSES: &[&Analysis] = &[
    &liveness::ANALYSIS,
    &reaching_definitions::ANALYSIS,
    &available_expressions::ANALYSIS,
    &very_busy_expressions::ANALYSIS,
    &constants::ANALYSIS,
    &signs::ANALYSIS,
    &intervals::ANALYSIS,
    &dominators::ANALYSIS,
];
