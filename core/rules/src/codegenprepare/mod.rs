//! codegenprepare: the last pass before machine code. The code generator sees one block at a
//! time, so this pass moves things to where it will see them, and gives branches the shapes that
//! the target runs best.
//!
//! `order.rs` says when each rule is tried, and `shapes` holds what several rules share. Every
//! other file is one rule. The pass also uses some of simplifycfg's and mem2reg's.

mod bypass_slow_division;
mod despeculate_count_zeros;
mod duplicate_return;
mod form_overflow_intrinsic;
mod move_extension_to_load;
mod order;
mod promote_extension;
mod promote_index;
mod remove_assumption;
mod remove_dead_phi;
mod remove_mostly_empty_block;
mod reuse_extended_value;
mod reuse_switch_operand;
mod select_to_branch;
mod shapes;
mod sink_address;
mod sink_comparison;
mod sink_mask;
mod sink_merged_address;
mod sink_no_op_cast;
mod split_indirect_edge;
mod swap_comparison;
mod widen_switch;
mod zero_offset_to_cast;

use crate::{InOpt, Pass};

pub static PASS: Pass = Pass {
    name: "codegenprepare",
    rules: &[
        &bypass_slow_division::RULE,
        &remove_assumption::RULE,
        &remove_dead_phi::RULE,
        &remove_mostly_empty_block::RULE,
        &split_indirect_edge::RULE,
        &zero_offset_to_cast::RULE,
        &sink_no_op_cast::RULE,
        &promote_extension::RULE,
        &move_extension_to_load::RULE,
        &reuse_extended_value::RULE,
        &sink_comparison::RULE,
        &form_overflow_intrinsic::RULE,
        &swap_comparison::RULE,
        &sink_mask::RULE,
        &promote_index::RULE,
        &sink_address::RULE,
        &sink_merged_address::RULE,
        &despeculate_count_zeros::RULE,
        &select_to_branch::RULE,
        &widen_switch::RULE,
        &reuse_switch_operand::RULE,
        &duplicate_return::RULE,
    ],
    run: order::run,
    in_opt: InOpt::ForCodeGeneration,
    housekeeping: &[
        &remove_assumption::RULE,
        &remove_dead_phi::RULE,
        &remove_mostly_empty_block::RULE,
        &zero_offset_to_cast::RULE,
    ],
    ..Pass::USUAL
};
