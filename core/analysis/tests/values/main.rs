//! Tests of `phiscope_analysis::values`.

mod evaluator;
mod generator;
mod sets;
mod soundness;
