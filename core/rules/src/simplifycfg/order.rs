//! The order in which LLVM 22 tries simplifycfg's rules.

use phiscope_ir::{Block, EntitySet, Op};

use super::*;
use crate::{Driver, Rule, Site};

pub fn run(driver: &mut Driver) {
    let mut changed = remove_unreachable_code(driver);
    changed |= driver.repeat(&[&merge_returns::RULE], Site::Function);
    changed |= sweep_until_stable(driver);
    // A sweep can cut a whole loop off, and cannot itself remove one.
    if changed && remove_unreachable_code(driver) {
        while sweep_until_stable(driver) | remove_unreachable_code(driver) {}
    }
}

/// Walks out from the entry, cutting edges that cannot be taken, and removes what it missed.
fn remove_unreachable_code(driver: &mut Driver) -> bool {
    let mut changed = false;
    let mut seen = EntitySet::new();
    let mut waiting = vec![driver.func().entry()];
    while let Some(block) = waiting.pop() {
        changed |= fold_terminator(driver, block);
        waiting.extend(driver.func().succs(block).iter().filter(|&&succ| seen.insert(succ)));
    }
    changed | driver.attempt(&remove_unreachable_blocks::RULE, Site::Function)
}

fn fold_terminator(driver: &mut Driver, block: Block) -> bool {
    driver.attempt_any(
        &[&fold_constant_branch::RULE, &fold_same_target_branch::RULE],
        Site::Block(block),
    )
}

fn sweep_until_stable(driver: &mut Driver) -> bool {
    driver.remember_loop_headers();
    let mut changed = false;
    while sweep(driver) {
        changed = true;
    }
    changed
}

/// Visits each block once, in the order they are printed.
fn sweep(driver: &mut Driver) -> bool {
    let before = driver.steps();
    let mut next = Some(driver.func().entry());
    while let Some(block) = next {
        next = driver.func().next_block(block);
        while driver.func().has_block(block) && visit(driver, block) == Then::Revisit {}
        if next.is_some_and(|next| !driver.func().has_block(next)) {
            next = driver.func().next_block(block);
        }
    }
    driver.steps() > before
}

#[derive(PartialEq)]
enum Then {
    Revisit,
    MoveOn,
}

/// Revisits the block if `changed`.
fn revisit_if(changed: bool) -> Then {
    if changed { Then::Revisit } else { Then::MoveOn }
}

fn visit(driver: &mut Driver, block: Block) -> Then {
    let here = Site::Block(block);
    if driver.attempt(&remove_unreachable_blocks::RULE, here) {
        return Then::MoveOn;
    }
    fold_terminator(driver, block);
    if driver.attempt(&merge_blocks::RULE, here) {
        return Then::MoveOn;
    }
    // A fuzzer measures coverage by branches, so they are kept for it.
    let keeps_branches = || driver.func().has_attribute("optforfuzzing");
    if driver.func().has_phis(block)
        && !keeps_branches()
        && driver.repeat(&[&fold_redundant_phi::RULE], here)
            | driver.attempt(&two_entry_phi_to_select::RULE, here)
    {
        return Then::MoveOn;
    }
    let func = driver.func();
    match func[func.terminator(block)].op {
        Op::Jump => visit_jump(driver, block),
        Op::Branch
            if driver.is_on(&params::SIMPLIFY_COND_BRANCH)
                && !func.has_attribute("optforfuzzing") =>
        {
            visit_branch(driver, block)
        }
        Op::Switch => visit_switch(driver, block),
        _ => Then::MoveOn,
    }
}

fn visit_jump(driver: &mut Driver, block: Block) -> Then {
    driver.attempt(&skip_empty_block::RULE, Site::Block(block));
    Then::MoveOn
}

fn visit_branch(driver: &mut Driver, block: Block) -> Then {
    static THREADING: &[&Rule] = &[&fold_branch_on_phi::RULE, &fold_repeated_condition::RULE];
    let here = Site::Block(block);
    let branch = Site::Inst(driver.func().terminator(block));
    revisit_if(
        driver.attempt(&branch_to_common_destination::RULE, here)
            || hoist(driver, block)
            || driver.attempt(&speculate_block::RULE, here)
            || driver.repeat(THREADING, here) | driver.attempt(&fold_redundant_phi::RULE, branch),
    )
}

fn visit_switch(driver: &mut Driver, block: Block) -> Then {
    revisit_if(driver.attempt(&switch_to_select::RULE, Site::Block(block)) || hoist(driver, block))
}

fn hoist(driver: &mut Driver, block: Block) -> bool {
    let here = Site::Block(block);
    driver.attempt(&hoist_common_code::RULE, here)
        | driver.attempt(&hoist_common_terminator::RULE, here)
}
