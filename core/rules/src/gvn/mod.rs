//! gvn: global value numbering. Values that are sure to be equal get one number, and the first of
//! them serves for the rest. A load takes its value from earlier stores and loads. What is computed
//! on only some paths is added to the others, so that a phi can replace it.
//!
//! `numbers` and `loads` hold what the rules know, and `order` is the pass. The numbering is the
//! dominator-based one of Briggs, Cooper and Simpson, "Value Numbering" (1997).

mod edges;
mod forward_load;
mod ignore_dead_edge;
mod load_pre;
mod loads;
mod loop_load_pre;
mod mark_false_assumption;
mod numbers;
mod order;
mod progress;
mod promises;
mod propagate_equality;
mod replace_with_leader;
mod scalar_pre;
mod split_edge_for_pre;

pub use loads::reasons::{because, mention_access};
pub use numbers::{Expression, Number, Operation};
pub use progress::{Note, Numbered, watch};

use crate::Pass;

pub static PASS: Pass = Pass {
    name: "gvn",
    rules: &[
        &replace_with_leader::RULE,
        &propagate_equality::RULE,
        &forward_load::RULE,
        &load_pre::RULE,
        &loop_load_pre::RULE,
        &scalar_pre::RULE,
        &split_edge_for_pre::RULE,
        &ignore_dead_edge::RULE,
        &mark_false_assumption::RULE,
    ],
    run: order::run,
    ..Pass::USUAL
};
