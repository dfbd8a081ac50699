//! The order in which LLVM 22 tries simplifycfg's rules.

use phiscope_analysis::distinct;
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
        let here = Site::Block(block);
        changed |= driver.attempt(&cut_after_no_return::RULE, here);
        changed |= driver.repeat(&[&invoke_to_call::RULE, &merge_duplicate_handlers::RULE], here);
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
    driver.repeat(&[&merge_duplicate_phis::RULE], here);
    if driver.attempt(&remove_undefined_predecessor::RULE, here) {
        return Then::Revisit;
    }
    if driver.attempt_any(&[&merge_blocks::RULE, &sink_common_code::RULE], here)
        || driver.repeat(&[&merge_invokes::RULE], here)
    {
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
        Op::Unreachable => visit_unreachable(driver, block),
        Op::Resume | Op::CleanupRet => visit_unwind(driver, block),
        _ => Then::MoveOn,
    }
}

fn visit_jump(driver: &mut Driver, block: Block) -> Then {
    driver.attempt_any(&[&skip_empty_block::RULE, &merge_landing_pads::RULE], Site::Block(block));
    Then::MoveOn
}

fn visit_branch(driver: &mut Driver, block: Block) -> Then {
    static THREADING: &[&Rule] = &[&fold_branch_on_phi::RULE, &fold_repeated_condition::RULE];
    let here = Site::Block(block);
    let branch = Site::Inst(driver.func().terminator(block));
    revisit_if(
        driver
            .attempt_any(&[&fold_implied_branch::RULE, &branch_to_common_destination::RULE], here)
            || hoist(driver, block)
            || driver.attempt_any(&[&speculate_block::RULE, &speculate_store::RULE], here)
            || driver.repeat(THREADING, here) | driver.attempt(&fold_redundant_phi::RULE, branch)
            || driver.attempt(&merge_conditional_stores::RULE, here)
            || edges_into(driver, block)
                .any(|edge| driver.attempt(&merge_conditional_branches::RULE, edge))
            || driver.attempt(&mirrored_branches_to_xor::RULE, here),
    )
}

fn visit_switch(driver: &mut Driver, block: Block) -> Then {
    revisit_if(driver.attempt(&switch_to_select::RULE, Site::Block(block)) || hoist(driver, block))
}

fn visit_unreachable(driver: &mut Driver, block: Block) -> Then {
    driver.attempt(&remove_code_before_unreachable::RULE, Site::Block(block));
    for edge in edges_into(driver, block) {
        driver.attempt(&remove_branch_to_unreachable::RULE, edge);
    }
    driver.attempt(&remove_unreachable_blocks::RULE, Site::Block(block));
    Then::MoveOn
}

fn visit_unwind(driver: &mut Driver, block: Block) -> Then {
    static EMPTY_PADS: &[&Rule] = &[
        &remove_empty_landing_pad::RULE,
        &merge_cleanup_pads::RULE,
        &remove_empty_cleanup_pad::RULE,
    ];
    driver.repeat(EMPTY_PADS, Site::Block(block));
    Then::MoveOn
}

fn edges_into(driver: &Driver, block: Block) -> impl Iterator<Item = Site> + use<> {
    distinct(driver.func().preds(block)).into_iter().map(move |pred| Site::Edge { pred, block })
}

fn hoist(driver: &mut Driver, block: Block) -> bool {
    let here = Site::Block(block);
    driver.attempt(&hoist_common_code::RULE, here)
        | driver.attempt(&hoist_common_terminator::RULE, here)
}
