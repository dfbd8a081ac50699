//! lazy-code-motion: the textbook's partial-redundancy elimination.
//!
//! The analyses in `phiscope_dataflow::code_motion` say where each expression should be computed.
//! The pass first inserts the computations that are missing. That makes each partially redundant
//! computation fully redundant, and it then removes those.

mod insert_computation;
mod plan;
mod remove_redundant_computation;
mod sources;

use phiscope_dataflow::code_motion::Point;
use phiscope_ir::{Block, EntityRef};
pub use plan::{Plan, spell};

use crate::{Driver, InOpt, Pass, Site};

pub static PASS: Pass = Pass {
    name: "lazy-code-motion",
    rules: &[&insert_computation::RULE, &remove_redundant_computation::RULE],
    run,
    in_opt: InOpt::No(
        "Lazy code motion is the textbook's algorithm. LLVM has gvn and licm in its place.",
    ),
    ..Pass::USUAL
};

fn run(driver: &mut Driver) {
    driver.remember::<Plan>();
    let plan = driver.remembered::<Plan>();
    let Some(motion) = &plan.motion else { return };
    for point in motion.points() {
        let Point::Edge(mut pred, block) = point else { continue };
        while driver.attempt(&insert_computation::RULE, Site::Edge { pred, block }) {
            // The step may have given the edge a block of its own.
            if !driver.func().has_edge(pred, block) {
                pred = Block::new(driver.func().block_ids() - 1);
            }
        }
    }
    for (inst, _) in motion.roles().filter(|&(inst, _)| plan.is_redundant(inst)) {
        driver.attempt(&remove_redundant_computation::RULE, Site::Inst(inst));
    }
}
