//! simplifycfg: tidies the control-flow graph, one block at a time, until nothing changes.
//!
//! `order.rs` says when each rule is tried. `params.rs` lists the options, and `shapes`
//! holds what several rules share. Every other file is one rule.

mod branch_to_common_destination;
mod branch_to_two_returns;
mod cut_after_no_return;
mod fold_branch_on_phi;
mod fold_compare_into_predecessor;
mod fold_constant_branch;
mod fold_implied_branch;
mod fold_redundant_phi;
mod fold_repeated_condition;
mod fold_same_target_branch;
mod hoist_common_code;
mod hoist_common_terminator;
mod invoke_to_call;
mod merge_blocks;
mod merge_cleanup_pads;
mod merge_conditional_branches;
mod merge_conditional_stores;
mod merge_duplicate_handlers;
mod merge_duplicate_phis;
mod merge_invokes;
mod merge_landing_pads;
mod merge_returns;
mod mirrored_branches_to_xor;
mod order;
mod params;
mod remove_branch_to_unreachable;
mod remove_code_before_unreachable;
mod remove_empty_cleanup_pad;
mod remove_empty_landing_pad;
mod remove_undefined_predecessor;
mod remove_unreachable_blocks;
mod shapes;
mod sink_common_code;
mod skip_empty_block;
mod speculate_block;
mod speculate_store;
mod switch_to_select;
mod two_entry_phi_to_select;

use crate::Pass;

pub static PASS: Pass = Pass {
    name: "simplifycfg",
    params: params::ALL,
    rules: &[
        &remove_unreachable_blocks::RULE,
        &cut_after_no_return::RULE,
        &invoke_to_call::RULE,
        &merge_duplicate_handlers::RULE,
        &merge_returns::RULE,
        &fold_constant_branch::RULE,
        &fold_same_target_branch::RULE,
        &merge_duplicate_phis::RULE,
        &remove_undefined_predecessor::RULE,
        &merge_blocks::RULE,
        &sink_common_code::RULE,
        &merge_invokes::RULE,
        &fold_redundant_phi::RULE,
        &two_entry_phi_to_select::RULE,
        &skip_empty_block::RULE,
        &merge_landing_pads::RULE,
        &fold_implied_branch::RULE,
        &branch_to_common_destination::RULE,
        &hoist_common_code::RULE,
        &hoist_common_terminator::RULE,
        &speculate_block::RULE,
        &speculate_store::RULE,
        &fold_branch_on_phi::RULE,
        &fold_repeated_condition::RULE,
        &merge_conditional_stores::RULE,
        &merge_conditional_branches::RULE,
        &mirrored_branches_to_xor::RULE,
        &remove_code_before_unreachable::RULE,
        &remove_branch_to_unreachable::RULE,
        &remove_empty_landing_pad::RULE,
        &merge_cleanup_pads::RULE,
        &remove_empty_cleanup_pad::RULE,
        &branch_to_two_returns::RULE,
        &fold_compare_into_predecessor::RULE,
        &switch_to_select::RULE,
    ],
    run: order::run,
};
