//! One binary for all of this crate's tests, since each one links the whole core.

mod c;
mod checking;
mod constants_and_code_motion;
mod dataflow;
mod excerpts;
mod exports;
mod gvn;
mod imported;
mod inlining;
mod labels;
mod large;
mod own_law;
mod questions;
#[path = "../../../trace/tests/all/random_ir.rs"]
mod random_ir;
mod session;
mod slices;
mod ssa;
mod ssa_construction;
mod value_numbering;
