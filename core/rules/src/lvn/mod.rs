//! lvn: local value numbering, as textbooks give it. It goes back to Cocke and Schwartz,
//! "Programming Languages and Their Compilers" (1970).
//!
//! Within one block, [each value gets a number](numbering), and equal values get the same one. It
//! needs no SSA form: a variable in a stack slot has the number of what was last assigned to it.

mod apply_identity;
mod fold_constants;
mod numbering;
mod propagate_copy;
mod reuse_value;
mod table;
mod variables;

pub use numbering::{Event, Finding, Numbering, Repeats};
use phiscope_ir::{Block, Inst};
pub use table::{Number, Row};

use crate::{Driver, InOpt, Pass, Rule, Site};

pub static PASS: Pass = Pass {
    name: "lvn",
    rules: RULES,
    run,
    in_opt: InOpt::No("LLVM has no local value numbering. Its nearest pass is early-cse."),
    ..Pass::USUAL
};

const RULES: &[&Rule] =
    &[&reuse_value::RULE, &fold_constants::RULE, &apply_identity::RULE, &propagate_copy::RULE];

fn run(driver: &mut Driver) {
    // No rewrite changes a value, so the numbers stay true.
    let repeats =
        if driver.allows(&reuse_value::RULE) { Repeats::AreReplaced } else { Repeats::MayStay };
    driver.remember_as(Numbering::of(driver.func(), repeats));
    for block in driver.func().blocks().collect::<Vec<Block>>() {
        // A read of a variable waits for its user, which may be replaced as a whole.
        let mut reads = Vec::new();
        for inst in driver.func().insts(block).collect::<Vec<Inst>>() {
            let func = driver.func();
            if variables::read_by(func, inst).is_some() {
                reads.push(inst);
                continue;
            }
            let operands =
                func[inst].operands.iter().filter_map(|&used| func.defined_in(used, block));
            let own_reads =
                operands.filter(|&used| variables::read_by(func, used).is_some()).collect();
            driver.attempt_any(RULES, Site::Inst(inst));
            propagate_copies(driver, own_reads);
        }
        propagate_copies(driver, reads);
    }
}

fn propagate_copies(driver: &mut Driver, reads: Vec<Inst>) {
    for site in reads.into_iter().map(Site::Inst) {
        if site.exists(driver.func()) {
            driver.attempt(&propagate_copy::RULE, site);
        }
    }
}
