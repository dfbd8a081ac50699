//! Which rules are tried on an instruction, in LLVM's order.

use phiscope_ir::Op;

use super::*;

type Rules = &'static [&'static Rule];

pub static BEFORE_THE_WORKLIST: Rules =
    &[&remove_unused_value::RULE, &fold_constant_address::RULE, &empty_dead_block::RULE];

/// For an instruction of any kind.
pub static FIRST: Rules =
    &[&remove_unused_value::RULE, &sink_to_use::RULE, &use_simpler_value::RULE];

static BINARY: Rules = &[
    &order_operands::RULE,
    &apply_law::RULE,
    &join_range_tests::RULE,
    &use_offsets::RULE,
    &rewrite_float::RULE,
    &ignore_unused_bits::RULE,
    &fold_into_select::RULE,
    &fold_into_phi::RULE,
    &add_flag::RULE,
];
static CAST: Rules = &[
    &fold_into_select::RULE,
    &fold_into_phi::RULE,
    &change_width::RULE,
    &ignore_unused_bits::RULE,
    &apply_law::RULE,
    &add_flag::RULE,
];
static COMPARISON: Rules = &[
    &order_operands::RULE,
    &invert_comparison::RULE,
    &apply_law::RULE,
    &rewrite_float::RULE,
    &ignore_unused_bits::RULE,
    &compare_by_range::RULE,
    &fold_into_phi::RULE,
    &fold_into_select::RULE,
    &test_index_of_table::RULE,
    &use_offsets::RULE,
    &compare_pointers::RULE,
    &add_flag::RULE,
];
static SELECT: Rules =
    &[&apply_law::RULE, &join_range_tests::RULE, &select_index::RULE, &fold_into_phi::RULE];
static PHI: Rules = &[
    &sink_through_phi::RULE,
    &remove_needless_phi::RULE,
    &shorten_zero_test::RULE,
    &phi_to_condition::RULE,
];
static ADDRESS: Rules = &[
    &split_address::RULE,
    &merge_offsets::RULE,
    &absorb_index::RULE,
    &mark_address::RULE,
    &fold_into_select::RULE,
];
static SLOT: Rules = &[&read_constant_original::RULE, &drop_unread_slot::RULE];
static LOAD: Rules = &[&reuse_nearby_access::RULE];
static STORE: Rules = &[&drop_needless_store::RULE];
static CALL: Rules =
    &[&order_operands::RULE, &apply_law::RULE, &expand_small_copy::RULE, &mark_copied_memory::RULE];
static TERMINATOR: Rules = &[
    &store_after_join::RULE,
    &branch_on_opposite::RULE,
    &switch_on_source::RULE,
    &empty_dead_block::RULE,
    &use_branch_outcome::RULE,
];

pub fn rules_for(op: Op) -> Rules {
    match op {
        Op::Binary(_) => BINARY,
        Op::Cast(_) => CAST,
        Op::ICmp(_) | Op::FCmp(_) => COMPARISON,
        Op::Select | Op::ExtractValue(_) => SELECT,
        Op::Phi => PHI,
        Op::GetElementPtr { .. } => ADDRESS,
        Op::Alloca { .. } => SLOT,
        Op::Load(_) => LOAD,
        Op::Store(_) => STORE,
        Op::Call(_) => CALL,
        Op::Jump | Op::Branch | Op::Switch => TERMINATOR,
        _ => &[],
    }
}
