//! sroa: scalar replacement of aggregates. A struct or an array on the stack is split into a slot
//! for each part that is used, and mem2reg's rules then promote those slots.
//!
//! The pass looks at bytes, and not at fields. Each access is a *slice*: the range of bytes that it
//! touches. Slices that overlap form a *partition*, and each partition becomes a slot.
//!
//! `order.rs` says when each rule is tried, and `shapes` holds what several rules share. Every
//! other file is one rule.

mod branch_on_select;
mod forward_past_readers;
mod index_through_phi;
mod index_through_select;
mod order;
mod remove_dead_slices;
mod retype_slot;
mod shapes;
mod speculate_phi_loads;
mod speculate_select_load;
mod split_aggregate_access;
mod split_slot;
mod split_wide_copies;

pub use shapes::partitions::Partition;
pub use shapes::plan::{Basis, Form, Piece, Plan, Treatment};
pub use shapes::slices::{Kind, Slice, bytes};

use crate::{Pass, Rule};

/// The rules that carry out a [`Plan`].
pub static PLANNED: &[&Rule] = &[&split_slot::RULE, &retype_slot::RULE];

pub static PASS: Pass = Pass {
    name: "sroa",
    rules: &[
        &split_aggregate_access::RULE,
        &index_through_select::RULE,
        &index_through_phi::RULE,
        &forward_past_readers::RULE,
        &remove_dead_slices::RULE,
        &split_wide_copies::RULE,
        &split_slot::RULE,
        &retype_slot::RULE,
        &speculate_phi_loads::RULE,
        &speculate_select_load::RULE,
        &branch_on_select::RULE,
    ],
    run: order::run,
    params: &[&branch_on_select::PRESERVE_CFG],
    housekeeping: &[&remove_dead_slices::RULE],
    ..Pass::USUAL
};
