//! simplifycfg: tidies the control-flow graph, one block at a time, until nothing changes.
//!
//! `order.rs` says when each rule is tried. `params.rs` lists the options, and `shapes`
//! holds what several rules share. Every other file is one rule.

mod branch_to_common_destination;
mod fold_branch_on_phi;
mod fold_constant_branch;
mod fold_redundant_phi;
mod fold_repeated_condition;
mod fold_same_target_branch;
mod hoist_common_code;
mod hoist_common_terminator;
mod merge_blocks;
mod merge_returns;
mod order;
mod params;
mod remove_unreachable_blocks;
mod shapes;
mod skip_empty_block;
mod speculate_block;
mod switch_to_select;
mod two_entry_phi_to_select;

use crate::Pass;

pub static PASS: Pass = Pass {
    name: "simplifycfg",
    params: params::ALL,
    rules: &[
        &remove_unreachable_blocks::RULE,
        &merge_returns::RULE,
        &fold_constant_branch::RULE,
        &fold_same_target_branch::RULE,
        &merge_blocks::RULE,
        &fold_redundant_phi::RULE,
        &two_entry_phi_to_select::RULE,
        &skip_empty_block::RULE,
        &branch_to_common_destination::RULE,
        &hoist_common_code::RULE,
        &hoist_common_terminator::RULE,
        &speculate_block::RULE,
        &fold_branch_on_phi::RULE,
        &fold_repeated_condition::RULE,
        &switch_to_select::RULE,
    ],
    run: order::run,
};
