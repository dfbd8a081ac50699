//! instcombine: rewrites a few instructions at a time into a cheaper or a more usual form. It never
//! adds or removes an edge.
//!
//! Most of its knowledge is the table of laws in `phiscope_analysis::values::law`. The other rules
//! here do what no pattern can say. LLVM has thousands of such rewrites, and these are the ones that
//! C programs need most.

mod add_flag;
mod apply_law;
mod remove_unused_value;
mod shapes;
mod use_simpler_value;
mod worklist;

pub use apply_law::LawUse;
pub(crate) use shapes::at;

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
    housekeeping: &[&remove_unused_value::RULE, &add_flag::RULE],
    repeats_others: &[&remove_unused_value::RULE, &use_simpler_value::RULE],
    ..Pass::USUAL
};

/// In the order in which they are tried on an instruction.
static RULES: &[&Rule] =
    &[&remove_unused_value::RULE, &use_simpler_value::RULE, &apply_law::RULE, &add_flag::RULE];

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
        let insts = worklist::in_reverse_postorder(driver.func());
        // From the bottom up, so that a chain of unused instructions goes in one sweep.
        for &inst in insts.iter().rev() {
            if driver.func().has_inst(inst) {
                driver.attempt(&remove_unused_value::RULE, Site::Inst(inst));
            }
        }
        worklist.restart(insts);
        while let Some(inst) = worklist.next(driver.func()) {
            driver.attempt_any(RULES, Site::Inst(inst));
        }
        if driver.steps() == steps {
            break;
        }
    }
}
