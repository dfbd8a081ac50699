//! instsimplify: replaces an instruction by a value that already exists, and removes code that
//! nothing uses. It never adds an instruction or changes an edge.
//!
//! simplifycfg does not fold instructions, so without this pass `int debug = 0; if (debug) …`
//! keeps its branch: mem2reg leaves `icmp ne i32 0, 0`, which is not yet `false`.

pub(crate) mod fold_instruction;
pub(crate) mod remove_dead_instruction;

use phiscope_analysis::UnreachableBlocks;
use phiscope_ir::{Block, Inst};
use rustc_hash::FxHashSet;

use crate::{Driver, Pass, Site};

pub static PASS: Pass = Pass {
    name: "instsimplify",
    rules: &[&fold_instruction::RULE, &remove_dead_instruction::RULE],
    run,
    prepares_for_others: true,
    housekeeping: &[&remove_dead_instruction::RULE],
    ..Pass::USUAL
};

fn run(driver: &mut Driver) {
    let unreachable = driver.analysis::<UnreachableBlocks>();
    let blocks: Vec<Block> =
        driver.func().blocks().filter(|&block| !unreachable.contains(block)).collect();
    // After the first round, only the users of what was folded can have become simpler.
    let mut worth_a_look: Option<FxHashSet<Inst>> = None;
    while worth_a_look.as_ref().is_none_or(|insts| !insts.is_empty()) {
        let mut affected = FxHashSet::default();
        for &block in &blocks {
            let wanted = |inst: &Inst| worth_a_look.as_ref().is_none_or(|it| it.contains(inst));
            let insts: Vec<Inst> = driver.func().insts(block).filter(wanted).collect();
            let mut maybe_dead = Vec::new();
            for inst in insts {
                let func = driver.func();
                let (users, operands): (Vec<Inst>, _) =
                    (func.users(inst).collect(), func[inst].operands.clone());
                if driver.attempt(&fold_instruction::RULE, Site::Inst(inst)) {
                    affected.extend(users);
                    maybe_dead.extend(operands.iter().filter_map(|operand| operand.as_inst()));
                } else if users.is_empty() {
                    maybe_dead.push(inst);
                }
            }
            for site in maybe_dead.into_iter().map(Site::Inst) {
                driver.repeat(&[&remove_dead_instruction::RULE], site);
            }
        }
        worth_a_look = Some(affected);
    }
}
