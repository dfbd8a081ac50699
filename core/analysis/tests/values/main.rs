//! Tests of `phiscope_analysis::values`.

mod evaluator;
mod examples;
mod generator;
mod sets;
mod soundness;
