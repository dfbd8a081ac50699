//! Tests of `phiscope_analysis::values`.

mod evaluator;
mod examples;
mod floats;
mod generator;
mod lanes;
mod sets;
mod soundness;
