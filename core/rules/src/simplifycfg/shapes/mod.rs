//! Shapes in the graph that more than one rule looks for.

pub mod arms;
pub mod case_results;
pub mod comparison_chain;
pub mod if_shape;
pub mod merging;
pub mod pads;
pub mod phi_inputs;
pub mod possible_values;
pub mod switch;
pub mod table;
pub mod threading;
pub mod triangle;
pub mod value_test;
