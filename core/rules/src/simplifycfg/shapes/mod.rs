//! Shapes in the graph that more than one rule looks for.

pub mod arms;
pub mod case_results;
pub mod if_shape;
pub mod merging;
pub mod pads;
pub mod threading;
pub mod triangle;
