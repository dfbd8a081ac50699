//! Proofs that one function refines another.
//!
//! `region` turns a piece of each function into a question, and `refine` answers it. `step` cuts
//! two states of one function into such pieces, at points where `relation` says how their values
//! correspond. `product` does the same for two functions that share no ids.
//! `whole` takes two functions in one piece. `escapes` looks at the promises that
//! refinement alone does not keep.

mod endless;
mod escapes;
mod forwarding;
mod loads;
mod picks;
mod product;
mod refine;
mod region;
mod relation;
mod samples;
mod step;
mod whole;

pub use endless::cannot_return_after;
pub use escapes::doubtful_promise;

pub use loads::only_forwards_loads;
pub use product::prove_product;
pub use step::{changed_blocks, prove_step};
pub use whole::{Goal, Hint, Unrolling, cannot_give, find_hint, prove_whole};

use crate::encode::Unmodelled;
use crate::solver::Exhausted;

/// Why there is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoProof {
    Unmodelled(Unmodelled),
    OutOfBudget,
    /// There is a state in which the two differ, though no real run may get there.
    Differs,
    /// The new function has this attribute, and may break it.
    MayBreak(&'static str),
}

impl From<Exhausted> for NoProof {
    fn from(_: Exhausted) -> NoProof {
        NoProof::OutOfBudget
    }
}
