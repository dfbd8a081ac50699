//! sccp: sparse conditional constant propagation. It finds the constants and the executable edges
//! together, because each can reveal more of the other.
//!
//! The pass first solves the whole function (`solver.rs`), and then rewrites it from that solution.
//! As in LLVM, it also keeps a range for each integer, and narrows it after each test (`versions.rs`).

mod add_flags;
mod bounds;
mod branches;
mod compare_by_subtracting;
mod events;
mod lattice;
mod make_unsigned;
mod promises;
mod propagate_constant;
mod ranges;
mod reasons;
mod remove_mask;
mod remove_unexecutable_blocks;
mod remove_unexecutable_cases;
mod shorten_range_check;
mod solution;
mod solver;
mod take_executable_edge;
mod transfer;
mod use_tested_constant;
mod versions;

use bounds::Bounds;
pub use events::{Event, solve_with_events};
pub use lattice::Lattice;
use phiscope_ir::{Block, Inst};
pub use promises::is_recursive_call;
use remove_unexecutable_cases::SharesDeadEnd;
pub use solution::Solution;
pub use solver::MAX_PHI_ENTRIES;
pub use versions::{Node, Version};

use crate::{Driver, Pass, Site};

pub static PASS: Pass = Pass {
    name: "sccp",
    rules: &[
        &propagate_constant::RULE,
        &use_tested_constant::RULE,
        &make_unsigned::RULE,
        &add_flags::RULE,
        &remove_mask::RULE,
        &compare_by_subtracting::RULE,
        &shorten_range_check::RULE,
        &take_executable_edge::RULE,
        &remove_unexecutable_cases::RULE,
        &remove_unexecutable_blocks::RULE,
    ],
    run,
    housekeeping: &[&add_flags::RULE],
    // A flag can be added nearly anywhere, so that rule would crowd out all others.
    repeats_others: &[
        &add_flags::RULE,
        &take_executable_edge::RULE,
        &remove_unexecutable_blocks::RULE,
    ],
    ..Pass::USUAL
};

fn run(driver: &mut Driver) {
    driver.remember::<Solution>();
    driver.remember_as(SharesDeadEnd(true));
    let solution = driver.remembered::<Solution>();
    let blocks: Vec<Block> = driver.func().blocks().collect();

    // What never gives a value becomes undef last, since the ranges do not allow for that undef.
    let (at_top, others): (Vec<Inst>, Vec<Inst>) = insts_of(driver, &solution.order)
        .into_iter()
        .partition(|&inst| solution.is_left_at_top(inst));
    let mut undef_is_gone = true;
    for inst in others {
        driver.attempt(&propagate_constant::RULE, Site::Inst(inst));
        if driver.func().has_inst(inst) {
            driver.attempt(&use_tested_constant::RULE, Site::Inst(inst));
        }
        undef_is_gone &= !solution.chooses_undef(inst) || driver.func().is_unused(inst);
    }
    match undef_is_gone {
        true => driver.remember_as(Bounds(solution.clone())),
        false => driver.remember::<Bounds>(),
    }
    for inst in insts_of(driver, &blocks) {
        let rules = [
            &make_unsigned::RULE,
            &add_flags::RULE,
            &compare_by_subtracting::RULE,
            &shorten_range_check::RULE,
        ];
        driver.attempt_any(&rules, Site::Inst(inst));
    }
    // A mask goes after its users have been seen, because its operand may have no version there.
    for inst in insts_of(driver, &solution.order).into_iter().rev() {
        driver.attempt(&remove_mask::RULE, Site::Inst(inst));
    }
    for inst in at_top {
        driver.attempt(&propagate_constant::RULE, Site::Inst(inst));
    }

    for block in blocks {
        let rules = [&take_executable_edge::RULE, &remove_unexecutable_cases::RULE];
        driver.attempt_any(&rules, Site::Block(block));
    }
    driver.attempt(&remove_unexecutable_blocks::RULE, Site::Function);
}

fn insts_of(driver: &Driver, blocks: &[Block]) -> Vec<Inst> {
    blocks.iter().flat_map(|&block| driver.func().insts(block)).collect()
}
