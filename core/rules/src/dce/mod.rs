//! dce: removes instructions that nothing uses, and then those that only they used.
//!
//! It takes an instruction to be needed for as long as it has a use, so it keeps values that only
//! use each other, and every branch. [`adce`](crate::adce) removes those too.

pub(crate) mod remove_unused_instruction;

use phiscope_analysis::is_dead;
use phiscope_ir::{EntitySet, Inst};

use crate::{Driver, Pass, Site};

pub static PASS: Pass = Pass {
    name: "dce",
    rules: &[&remove_unused_instruction::RULE],
    run,
    repeats_others: &[&remove_unused_instruction::RULE],
    ..Pass::USUAL
};

fn run(driver: &mut Driver) {
    let func = driver.func();
    let insts: Vec<Inst> = func.blocks().flat_map(|block| func.insts(block)).collect();
    let mut worklist = Worklist::default();
    for inst in insts {
        if !worklist.added.contains(inst) {
            visit(driver, inst, &mut worklist);
        }
    }
    while let Some(inst) = worklist.waiting.pop() {
        visit(driver, inst, &mut worklist);
    }
}

/// The instructions that have lost their last use.
#[derive(Default)]
struct Worklist {
    waiting: Vec<Inst>,
    added: EntitySet<Inst>,
}

fn visit(driver: &mut Driver, inst: Inst, worklist: &mut Worklist) {
    if !driver.func().is_unused(inst) {
        return;
    }
    let operands = driver.func()[inst].operands.clone();
    if driver.attempt(&remove_unused_instruction::RULE, Site::Inst(inst)) {
        let operands = operands.iter().filter_map(|operand| operand.as_inst());
        let dead = operands.filter(|&operand| is_dead(driver.func(), operand));
        worklist.waiting.extend(dead.filter(|&operand| worklist.added.insert(operand)));
    }
}
