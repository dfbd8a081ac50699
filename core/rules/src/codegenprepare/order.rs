//! The order in which LLVM 22 tries codegenprepare's rules.

use phiscope_analysis::values::{Query, simplify};
use phiscope_analysis::{LoopForest, UnreachableBlocks, distinct};
use phiscope_ir::{BinaryOp, Block, CastOp, Function, Inst, Op};
use rustc_hash::FxHashMap;

use super::sink_address::SunkAddresses;
use super::*;
use crate::mem2reg::remove_trivial_phi::{self, PhisToTidy};
use crate::simplifycfg::{fold_terminator, merge_blocks, remove_unreachable_blocks};
use crate::support::build::jump_target;
use crate::{Driver, Rule, Site};

pub fn run(driver: &mut Driver) {
    let start = driver.steps();
    driver.remember::<LoopForest>();
    driver.remember::<UnreachableBlocks>();
    driver.remember::<SunkAddresses>();
    driver.remember_as(PhisToTidy::ALL);
    for rule in [&bypass_slow_division::RULE, &remove_assumption::RULE, &remove_dead_phi::RULE] {
        everywhere(driver, rule);
    }
    remove_empty_blocks(driver);
    everywhere(driver, &split_indirect_edge::RULE);
    while sweep(driver) {
        merge_straight_lines(driver, false);
    }
    fold_terminators(driver);
    // LLVM tidies up only after itself, so a function that needed nothing keeps its blocks.
    if driver.steps() > start {
        merge_straight_lines(driver, true);
    }
}

fn blocks(func: &Function) -> Vec<Block> {
    func.blocks().collect()
}

fn everywhere(driver: &mut Driver, rule: &'static Rule) {
    for site in rule.sites(driver.func()) {
        if site.exists(driver.func()) {
            driver.attempt(rule, site);
        }
    }
}

fn remove_empty_blocks(driver: &mut Driver) {
    // A block that has taken in its successor is looked at again in that one's turn.
    let mut taken_in: FxHashMap<Block, Block> = FxHashMap::default();
    for listed in blocks(driver.func()) {
        let block = taken_in.get(&listed).copied().unwrap_or(listed);
        if driver.func().has_block(block)
            && let Some(succ) = jump_target(driver.func(), block)
            && driver.attempt(&remove_mostly_empty_block::RULE, Site::Block(block))
            && !driver.func().has_block(succ)
        {
            taken_in.insert(succ, block);
        }
    }
}

fn sweep(driver: &mut Driver) -> bool {
    let before = driver.steps();
    let mut next = Some(driver.func().entry());
    while let Some(block) = next {
        for inst in driver.func().insts(block).collect::<Vec<_>>() {
            if driver.func().defined_in(inst.into(), block).is_some() {
                visit(driver, inst);
            }
        }
        next = driver.func().next_block(block);
        driver.repeat(&[&duplicate_return::RULE], Site::Block(block));
    }
    driver.steps() > before
}

fn visit(driver: &mut Driver, inst: Inst) {
    let (site, first_new) = (Site::Inst(inst), driver.func().next_inst_id());
    let op = driver.func()[inst].op;
    let rules: &[&Rule] = match op {
        Op::Phi if simplify(Query::new(driver.func()).at(inst), inst).is_some() => {
            &[&remove_trivial_phi::RULE]
        }
        Op::Cast(CastOp::SExt | CastOp::ZExt) => return visit_extension(driver, inst),
        Op::Cast(_) => &[&sink_no_op_cast::RULE],
        Op::GetElementPtr { .. } if driver.attempt(&zero_offset_to_cast::RULE, site) => {
            return visit(driver, first_new);
        }
        Op::Switch => {
            driver.attempt(&widen_switch::RULE, site);
            &[&reuse_switch_operand::RULE]
        }
        Op::ICmp(_) | Op::FCmp(_) => {
            &[&sink_comparison::RULE, &form_overflow_intrinsic::RULE, &swap_comparison::RULE]
        }
        Op::Binary(BinaryOp::And) => &[&sink_mask::RULE],
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => {
            driver.repeat(&[&promote_index::RULE], site);
            &[&sink_address::RULE, &sink_merged_address::RULE]
        }
        Op::Call(_) => &[&despeculate_count_zeros::RULE],
        Op::Select => &[&select_to_branch::RULE],
        _ => return,
    };
    driver.attempt_any(rules, site);
}

fn visit_extension(driver: &mut Driver, extension: Inst) {
    let site = Site::Inst(extension);
    driver.attempt_any(
        &[&sink_no_op_cast::RULE, &promote_extension::RULE, &move_extension_to_load::RULE],
        site,
    );
    if site.exists(driver.func()) {
        driver.attempt(&reuse_extended_value::RULE, site);
    }
}

fn merge_straight_lines(driver: &mut Driver, in_dead_code_too: bool) {
    for block in blocks(driver.func()) {
        let func = driver.func();
        if func.single_pred(block).is_some_and(|pred| jump_target(func, pred).is_some())
            && (in_dead_code_too || !driver.remembered::<UnreachableBlocks>().contains(block))
        {
            driver.attempt(&merge_blocks::RULE, Site::Block(block));
        }
    }
}

/// Folds branches on constants, and removes the blocks that are left with no predecessor.
fn fold_terminators(driver: &mut Driver) {
    let mut cut_off = Vec::new();
    for block in blocks(driver.func()) {
        let succs = driver.func().succs(block).to_vec();
        if fold_terminator(driver, block) {
            cut_off.extend(succs);
        }
    }
    while let Some(block) = cut_off.pop() {
        let func = driver.func();
        if func.has_block(block) && func.preds(block).len() == 0 {
            cut_off.extend(distinct(func.succs(block).iter().copied()));
            driver.attempt(&remove_unreachable_blocks::RULE, Site::Block(block));
        }
    }
}
