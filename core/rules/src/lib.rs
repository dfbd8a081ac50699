//! The rewrites: a folder for each pass, a file for each rule.
//!
//! A rule *finds*, which only reads, and then *applies*. While finding, it states each of its
//! conditions with `check!`, so the same code says why a rewrite was made and why one was not.
//! A pass is the order in which LLVM tries its rules. docs/internals/adding-a-rule.md walks through one.

#[macro_use]
extern crate phiscope_explain;

#[macro_use]
mod search;

mod driver;
mod options;
mod pass;
mod pass_state;
mod rule;
mod step;
mod support;

pub mod adce;
pub mod codegenprepare;
pub mod dce;
pub mod early_cse;
pub mod gvn;
pub mod inline;
pub mod instcombine;
pub mod instsimplify;
pub mod jump_threading;
pub mod lazy_code_motion;
pub mod lower;
pub mod lvn;
pub mod mem2reg;
pub mod out_of_ssa;
pub mod own_law;
pub mod sccp;
pub mod simplifycfg;
pub mod sroa;
pub mod tailcallelim;

pub use driver::{Driver, Limits, MAX_STEPS};
pub use options::{Knob, Options};
pub use pass::{InOpt, Pass};
pub use pass_state::PassState;
pub use phiscope_explain::{Entity, Explanation, Mention, Sentence};
pub use rule::{Finder, Finding, Rewrite, Rule, Site};
pub use search::{Check, Condition, ConditionKind, Interest, Search};
pub use step::{BY_HAND, Cause, Heading, IMPORTED, Imported, Match, Step};

/// Every pass, in the order in which they usually run. Each lists its own rules.
pub static PASSES: &[&Pass] = &[
    &mem2reg::PASS,
    &sroa::PASS,
    &inline::PASS,
    &tailcallelim::PASS,
    &instsimplify::PASS,
    &lvn::PASS,
    &early_cse::PASS,
    &sccp::PASS,
    &instcombine::PASS,
    &gvn::PASS,
    &lazy_code_motion::PASS,
    &simplifycfg::PASS,
    &jump_threading::PASS,
    &dce::PASS,
    &adce::PASS,
    &own_law::PASS,
    &codegenprepare::PASS,
    &out_of_ssa::PASS,
];

/// Every rule, with its pass.
pub fn rules() -> impl Iterator<Item = (&'static Pass, &'static Rule)> {
    PASSES.iter().flat_map(|&pass| pass.rules.iter().map(move |&rule| (pass, rule)))
}

/// The rule with this id, and its pass.
pub fn rule_named(id: &str) -> Option<(&'static Pass, &'static Rule)> {
    rules().find(|(_, rule)| rule.id == id)
}
