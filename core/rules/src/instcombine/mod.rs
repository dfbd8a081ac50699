//! instcombine: rewrites a few instructions at a time into a cheaper or a more usual form. It never
//! adds or removes an edge.
//!
//! Most of its knowledge is the table of laws in `phiscope_analysis::values::law`. The other rules
//! here do what no pattern can say. LLVM has thousands of such rewrites, and these are the ones that
//! C programs need most.

mod absorb_index;
mod add_flag;
mod apply_law;
mod branch_on_opposite;
mod change_width;
mod compare_by_range;
mod compare_pointers;
mod drop_needless_store;
mod drop_unread_slot;
mod empty_dead_block;
mod expand_small_copy;
mod fold_constant_address;
mod fold_into_phi;
mod fold_into_select;
mod ignore_unused_bits;
mod invert_comparison;
mod join_range_tests;
mod mark_address;
mod mark_copied_memory;
mod merge_offsets;
mod order;
mod order_operands;
mod phi_to_condition;
mod read_constant_original;
mod remove_needless_phi;
mod remove_unused_value;
mod reuse_nearby_access;
mod rewrite_float;
mod select_index;
mod shapes;
mod shorten_zero_test;
mod sink_through_phi;
mod sink_to_use;
mod split_address;
mod store_after_join;
mod switch_on_source;
mod test_index_of_table;
mod use_branch_outcome;
mod use_offsets;
mod use_simpler_value;
mod worklist;

pub use apply_law::LawUse;
pub(crate) use shapes::at;

use self::shapes::order::ReversePostorder;
use self::worklist::Worklist;
use crate::{Driver, InOpt, Knob, Pass, Rule, Site};
use phiscope_ir::DominatorTree;

pub static PASS: Pass = Pass {
    name: "instcombine",
    rules: RULES,
    run,
    params: &[&MAX_ITERATIONS, &VERIFY_FIXPOINT],
    // Without this, `opt` stops with an error if a second round would change anything.
    in_opt: InOpt::With("no-verify-fixpoint"),
    housekeeping: &[
        &remove_unused_value::RULE,
        &add_flag::RULE,
        &mark_address::RULE,
        &mark_copied_memory::RULE,
        &order_operands::RULE,
        &split_address::RULE,
        &fold_constant_address::RULE,
        &invert_comparison::RULE,
    ],
    repeats_others: &[&remove_unused_value::RULE, &use_simpler_value::RULE],
    ..Pass::USUAL
};

static RULES: &[&Rule] = &[
    &apply_law::RULE,
    &add_flag::RULE,
    &use_simpler_value::RULE,
    &remove_unused_value::RULE,
    &absorb_index::RULE,
    &branch_on_opposite::RULE,
    &change_width::RULE,
    &compare_by_range::RULE,
    &compare_pointers::RULE,
    &drop_needless_store::RULE,
    &drop_unread_slot::RULE,
    &empty_dead_block::RULE,
    &expand_small_copy::RULE,
    &fold_constant_address::RULE,
    &fold_into_phi::RULE,
    &fold_into_select::RULE,
    &ignore_unused_bits::RULE,
    &invert_comparison::RULE,
    &join_range_tests::RULE,
    &mark_address::RULE,
    &mark_copied_memory::RULE,
    &merge_offsets::RULE,
    &order_operands::RULE,
    &phi_to_condition::RULE,
    &read_constant_original::RULE,
    &remove_needless_phi::RULE,
    &reuse_nearby_access::RULE,
    &rewrite_float::RULE,
    &select_index::RULE,
    &shorten_zero_test::RULE,
    &sink_through_phi::RULE,
    &sink_to_use::RULE,
    &split_address::RULE,
    &store_after_join::RULE,
    &switch_on_source::RULE,
    &test_index_of_table::RULE,
    &use_branch_outcome::RULE,
    &use_offsets::RULE,
];

static MAX_ITERATIONS: Knob =
    Knob::limit("max-iterations", 1, "How many times the pass may go through the whole function");
static VERIFY_FIXPOINT: Knob = Knob::switch(
    "verify-fixpoint",
    false,
    "No effect here. It makes opt fail if one more iteration would change the function",
);

fn run(driver: &mut Driver) {
    driver.remember::<DominatorTree>();
    for _ in 0..driver.limit(&MAX_ITERATIONS) {
        let (steps, worklist) = (driver.steps(), driver.analysis::<Worklist>());
        driver.remember::<ReversePostorder>();
        let (func, blocks) = (driver.func(), driver.remembered::<ReversePostorder>());
        let insts = Vec::from_iter(blocks.blocks.iter().flat_map(|&block| func.insts(block)));
        // From the bottom up, so that a chain of unused instructions goes in one sweep.
        for &inst in insts.iter().rev() {
            if driver.func().has_inst(inst) {
                driver.attempt_any(order::BEFORE_THE_WORKLIST, Site::Inst(inst));
            }
        }
        worklist.restart(insts);
        while let Some(inst) = worklist.next(driver.func()) {
            let (site, op) = (Site::Inst(inst), driver.func()[inst].op);
            if !driver.attempt_any(order::FIRST, site) {
                driver.attempt_any(order::rules_for(op), site);
            }
        }
        if driver.steps() == steps {
            break;
        }
    }
}
