//! Iterative dataflow analysis, as a compilers course teaches it.
//!
//! ```text
//! Function ─> Procedure ─ Analysis ─> Flow ─ solver ─> Solution, or a History of every visit
//! ```
//!
//! A [`Procedure`] is a function as the textbook sees it: statements that use and assign variables.
//! An [`Analysis`] is one file in `analyses/`. Its facts are either a set with gen and kill
//! (`gen_kill.rs`), or a lattice value for each variable (`values.rs`). One solver runs them all.
//!
//! The convention is the Dragon Book's: values start at ⊤, and the meet moves them down.

mod all_paths;
mod analyses;
pub mod code_motion;
mod domain;
mod facts;
mod flow;
mod gen_kill;
mod history;
mod intervals;
mod order;
pub mod paths;
mod procedure;
mod solver;
mod values;

pub use all_paths::{LostFact, Witness};
pub use analyses::ANALYSES;
pub use domain::Domain;
pub use facts::{Fact, Facts};
pub use flow::{Analysis, Direction, Equations, Flow, Framework, Side};
pub use gen_kill::{GenKill, Meet, Sets};
pub use history::{History, Move};
pub use order::Order;
pub use procedure::{Definition, PhiInput, Procedure, Statement, Variable};
pub use solver::{Event, Revision, Solution, TooLarge};
pub use values::Values;
