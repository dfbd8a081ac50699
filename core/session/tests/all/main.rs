//! One binary for all of this crate's tests, since each one links the whole core.

mod c;
mod checking;
mod dataflow;
mod excerpts;
mod exports;
mod imported;
mod inlining;
mod labels;
mod large;
mod questions;
#[path = "../../../trace/tests/all/random_ir.rs"]
mod random_ir;
mod session;
mod ssa;
mod ssa_construction;
