//! The parts of interval analysis. `analyses/intervals.rs` puts them together.

mod arithmetic;
mod branches;
mod counters;
mod interval;
mod widening;

pub use branches::refine;
pub use counters::counting_operations;
pub use interval::Interval;
pub use widening::Widening;
