//! simplifycfg: tidies the control-flow graph, one block at a time, until nothing changes.
//!
//! `order.rs` says when each rule is tried. `params.rs` lists the options, and `shapes`
//! holds what several rules share. Every other file is one rule.

mod branch_to_common_destination;
mod branch_to_two_returns;
mod cut_after_no_return;
mod else_if_chain_to_switch;
mod fold_branch_on_phi;
mod fold_compare_into_predecessor;
mod fold_constant_branch;
mod fold_implied_branch;
mod fold_known_comparison;
mod fold_redundant_phi;
mod fold_repeated_condition;
mod fold_same_target_branch;
mod forward_switch_condition;
mod hoist_common_code;
mod hoist_common_terminator;
mod icmp_chain_to_switch;
mod icmp_into_switch;
mod indirect_to_direct_branch;
mod invoke_to_call;
mod lookup_table_with_holes;
pub(crate) mod merge_blocks;
mod merge_cleanup_pads;
mod merge_conditional_branches;
mod merge_conditional_stores;
mod merge_duplicate_cases;
mod merge_duplicate_handlers;
pub(crate) mod merge_duplicate_phis;
mod merge_invokes;
mod merge_landing_pads;
mod merge_returns;
mod mirrored_branches_to_xor;
mod order;
mod params;
mod popular_case_to_default;
mod powers_of_two_to_cttz;
mod reduce_switch_range;
mod remove_branch_to_unreachable;
mod remove_code_before_unreachable;
mod remove_dead_cases;
mod remove_dead_default;
mod remove_empty_cleanup_pad;
mod remove_empty_landing_pad;
mod remove_undefined_predecessor;
pub(crate) mod remove_unreachable_blocks;
mod reuse_table_compare;
mod shapes;
mod single_case_switch_to_branch;
mod sink_common_code;
pub(crate) mod skip_empty_block;
mod speculate_block;
mod speculate_store;
mod switch_on_select;
mod switch_on_umin;
mod switch_range_to_icmp;
mod switch_to_arithmetic;
mod switch_to_bitmap;
mod switch_to_lookup_table;
mod switch_to_select;
mod switch_to_single_value;
mod three_way_switch_to_branch;
mod two_entry_phi_to_select;

pub(crate) use order::fold_terminator;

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
        &single_case_switch_to_branch::RULE,
        &merge_duplicate_phis::RULE,
        &remove_undefined_predecessor::RULE,
        &merge_blocks::RULE,
        &sink_common_code::RULE,
        &merge_invokes::RULE,
        &fold_redundant_phi::RULE,
        &two_entry_phi_to_select::RULE,
        &skip_empty_block::RULE,
        &icmp_into_switch::RULE,
        &merge_landing_pads::RULE,
        &fold_known_comparison::RULE,
        &else_if_chain_to_switch::RULE,
        &icmp_chain_to_switch::RULE,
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
        &switch_on_select::RULE,
        &switch_range_to_icmp::RULE,
        &remove_dead_cases::RULE,
        &remove_dead_default::RULE,
        &three_way_switch_to_branch::RULE,
        &switch_to_select::RULE,
        &forward_switch_condition::RULE,
        &switch_to_single_value::RULE,
        &switch_to_arithmetic::RULE,
        &switch_to_bitmap::RULE,
        &switch_to_lookup_table::RULE,
        &lookup_table_with_holes::RULE,
        &reuse_table_compare::RULE,
        &powers_of_two_to_cttz::RULE,
        &reduce_switch_range::RULE,
        &merge_duplicate_cases::RULE,
        &switch_on_umin::RULE,
        &indirect_to_direct_branch::RULE,
        &remove_code_before_unreachable::RULE,
        &remove_branch_to_unreachable::RULE,
        &remove_empty_landing_pad::RULE,
        &merge_cleanup_pads::RULE,
        &remove_empty_cleanup_pad::RULE,
        &branch_to_two_returns::RULE,
        &fold_compare_into_predecessor::RULE,
        &popular_case_to_default::RULE,
    ],
    run: order::run,
    retired: &[
        &branch_to_two_returns::RULE,
        &fold_compare_into_predecessor::RULE,
        &popular_case_to_default::RULE,
    ],
    housekeeping: &[
        &remove_unreachable_blocks::RULE,
        &merge_duplicate_phis::RULE,
        &merge_blocks::RULE,
        &skip_empty_block::RULE,
        &fold_redundant_phi::RULE,
        &remove_empty_landing_pad::RULE,
        &remove_empty_cleanup_pad::RULE,
    ],
    ..Pass::USUAL
};
