//! The order in which LLVM 22 tries jump-threading's rules.

use phiscope_analysis::{LoopHeaders, TargetFeatures, UnreachableBlocks, always_continues};
use phiscope_ir::Block;

use super::shapes::tested;
use super::*;
use crate::simplifycfg::{fold_terminator, remove_unreachable_blocks, skip_empty_block};
use crate::support::build::jump_target;
use crate::{Driver, Rule, Site};

static BEFORE_CONSTANTS: &[&Rule] =
    &[&unfold_select_on_phi::RULE, &thread_guard::RULE, &fold_branch_on_undef::RULE];
static AFTER_CONSTANTS: &[&Rule] = &[
    &fold_known_condition::RULE,
    &unfold_select::RULE,
    &reuse_tested_value::RULE,
    &load_to_phi::RULE,
    &fold_decided_branch::RULE,
];
static THREADING: &[&Rule] =
    &[&thread_known_edge::RULE, &thread_by_value_range::RULE, &thread_two_blocks::RULE];
static AFTER_THREADING: &[&Rule] = &[
    &duplicate_branch_on_phi::RULE,
    &thread_branch_on_xor::RULE,
    &fold_branch_by_earlier_test::RULE,
];

pub fn run(driver: &mut Driver) {
    if !TargetFeatures::of(driver.func()).runs_in_lockstep {
        driver.remember::<LoopHeaders>();
        driver.remember::<UnreachableBlocks>();
        driver.search().edge_facts().restart(true);
        while sweep(driver) {}
        driver.search().edge_facts().restart(false);
    }
}

/// Visits each block once, in the order they are printed.
fn sweep(driver: &mut Driver) -> bool {
    let before = driver.steps();
    let mut next = Some(driver.func().entry());
    while let Some(mut block) = next {
        if driver.remembered::<UnreachableBlocks>().contains(block) {
            next = driver.func().next_block(block);
            continue;
        }
        while let Some(survivor) = rewrite(driver, block) {
            block = survivor;
        }
        next = driver.func().next_block(block);
        remove_if_idle(driver, block);
    }
    driver.steps() > before
}

/// Makes one rewrite at `block`, and says which block now holds its code.
fn rewrite(driver: &mut Driver, block: Block) -> Option<Block> {
    let (func, here) = (driver.func(), Site::Block(block));
    if func.preds(block).len() == 0 && block != func.entry() {
        return None;
    }
    if let Some(pred) = func.single_pred(block)
        && driver.attempt(&merge_into_successor::RULE, here)
    {
        let survivor = if driver.func().has_block(block) { block } else { pred };
        let headers = driver.remembered::<LoopHeaders>();
        if headers.contains(pred) || headers.contains(block) {
            driver.remember_as(headers.with(survivor));
        }
        let func = driver.func();
        if survivor == pred || !func.insts(block).all(|inst| always_continues(func, inst)) {
            driver.search().edge_facts().forget_unknowns(survivor);
        }
        return Some(survivor);
    }
    let tests_constant = tested(driver.func(), block).is_some_and(|it| it.is_const());
    let changed = driver.attempt_any(BEFORE_CONSTANTS, here)
        || (tests_constant && fold_terminator(driver, block))
        || driver.attempt_any(AFTER_CONSTANTS, here)
        || thread_edges(driver, block)
        || driver.attempt_any(AFTER_THREADING, here);
    changed.then_some(block)
}

/// Threads some of the edges into `block`, and tells the analysis of ranges where they now go.
fn thread_edges(driver: &mut Driver, block: Block) -> bool {
    let func = driver.func();
    let edge_counts: Vec<(Block, usize)> =
        func.succs(block).iter().map(|&succ| (succ, func.preds(succ).len())).collect();
    if !driver.attempt_any(THREADING, Site::Block(block)) {
        return false;
    }
    let has_gained = |&(succ, count): &(Block, usize)| driver.func().preds(succ).len() > count;
    if let Some((dest, _)) = edge_counts.into_iter().find(has_gained) {
        driver.search().edge_facts().note_threading(block, dest);
    }
    true
}

/// Removes a block that threading has left empty, or with no predecessor.
fn remove_if_idle(driver: &mut Driver, block: Block) {
    let func = driver.func();
    let is_header = |block| driver.remembered::<LoopHeaders>().contains(block);
    if func.preds(block).len() == 0 {
        driver.attempt(&remove_unreachable_blocks::RULE, Site::Block(block));
    } else if jump_target(func, block).is_some_and(|succ| !is_header(block) && !is_header(succ)) {
        driver.attempt(&skip_empty_block::RULE, Site::Block(block));
    }
}
