//! adce: aggressive dead-code elimination. It assumes that every instruction is dead, marks those
//! that the function's behaviour needs, and sweeps away the rest.
//!
//! From Cytron et al., "Efficiently Computing Static Single Assignment Form" (1991), section 7.1.
//! As in LLVM, loops are kept, and so are the blocks that become empty or unreachable.

mod deciders;
mod marking;
mod remove_dead_branch;
mod remove_dead_cycle;
mod sweep;
mod sweep_instruction;

pub use marking::{Marking, Reason, Root, mention};
use sweep::{Sweep, Swept};

use crate::{Driver, Pass, Rule, Site};

const RULES: &[&Rule] =
    &[&sweep_instruction::RULE, &remove_dead_cycle::RULE, &remove_dead_branch::RULE];

pub static PASS: Pass = Pass {
    name: "adce",
    rules: RULES,
    run,
    repeats_others: &[&sweep_instruction::RULE],
    ..Pass::USUAL
};

fn run(driver: &mut Driver) {
    driver.remember::<Marking>();
    driver.remember::<Sweep>();
    let sweep = driver.remembered::<Sweep>();
    // A group stays if the pipeline has switched its rule off.
    let mut all_went = true;
    for (index, group) in sweep.groups().iter().enumerate() {
        if all_went {
            driver.remember_as(Swept(index));
        }
        all_went &= driver.attempt_any(RULES, Site::Inst(group[0]));
    }
}
