//! Prunes a fresh copy of a callee for the arguments of its call, as LLVM's cloner does.
//!
//! It first folds what depends only on constants, on the paths that can still run. It then
//! simplifies each instruction once, folds the branches again, and merges the blocks.

use std::rc::Rc;

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{Block, EntityRef, Function, Inst, Phis};
use rustc_hash::{FxHashMap, FxHashSet};

use super::splice::{has_markers, ids_before_copies, is_slot, reachable_blocks};
use super::visit::{Visit, Visiting};
use super::{
    INLINE_CALL, fold_inlined_branch, merge_inlined_blocks, remove_inlined_dead_blocks,
    remove_inlined_slot, simplify_inlined_instruction,
};
use crate::{Driver, Search, Site};

/// Where the latest copy is in the caller.
#[derive(Clone, Copy)]
pub(super) struct InlinedCopy {
    /// The block that held the call, and now holds the code of the callee's entry.
    pub home: Block,
    /// The blocks and instructions from these ids on were made for the copy.
    first_block: usize,
    first_inst: usize,
    /// New blocks that hold the caller's own code: what followed the call, and its handler.
    pub exit: Option<Block>,
    handler: Option<Block>,
    /// In the first round, which folds constants and leaves phis alone.
    pub folds_only_constants: bool,
}

struct Pruning(Option<InlinedCopy>);

impl Analysis for Pruning {
    fn compute(_: &Function, _: &Analyses) -> Pruning {
        Pruning(None)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Edges
    }
}

impl InlinedCopy {
    /// A rule that runs on its own takes the whole function for the copy.
    pub fn of(search: &Search) -> Option<InlinedCopy> {
        if !search.is_lone_rule() {
            return search.remembered::<Pruning>().0;
        }
        Some(InlinedCopy {
            home: search.func.entry(),
            first_block: 0,
            first_inst: 0,
            exit: None,
            handler: None,
            folds_only_constants: false,
        })
    }

    pub fn has_inst(self, inst: Inst) -> bool {
        inst.index() >= self.first_inst
    }

    pub fn is_new(self, block: Block) -> bool {
        block.index() >= self.first_block
    }

    /// Whether `block` holds nothing but the callee's code.
    pub fn has_block(self, block: Block) -> bool {
        self.is_new(block) && ![self.exit, self.handler, Some(self.home)].contains(&Some(block))
    }

    pub fn blocks(self, func: &Function) -> Vec<Block> {
        let new = (self.first_block..func.block_ids()).map(Block::new);
        new.filter(|&block| func.has_block(block) && self.has_block(block)).collect()
    }

    fn insts(self, func: &Function) -> Vec<Inst> {
        let new = (self.first_inst..func.next_inst_id().index()).map(Inst::new);
        new.filter(|&inst| func.has_inst(inst)).collect()
    }

    pub fn phis(self) -> Phis {
        if self.folds_only_constants { Phis::Keep } else { Phis::Fold }
    }
}

/// A call that came with the copy.
pub(super) struct NewCall {
    pub call: Inst,
    /// The callee's call that it is a copy of.
    pub original: Option<Inst>,
    /// The callee's block that runs as often as it does. `None` if it runs whenever the callee does.
    pub block: Option<Block>,
}

/// Gives the new calls from the top down, or `None` if the rule does not inline this one.
pub(super) fn inline_and_prune(driver: &mut Driver, visit: Rc<Visit>) -> Option<Vec<NewCall>> {
    let (func, call, callee) = (driver.func(), visit.call, visit.callee.clone());
    let home = func.has_inst(call).then(|| func.block_of(call))?;
    let (first_block, first_inst) = (func.block_ids(), func.next_inst_id().index());
    let landing = func[call].blocks.get(1).copied();
    driver.remember_as(Visiting(Some(visit)));
    driver.attempt(&INLINE_CALL, Site::Inst(call)).then_some(())?;
    driver.remember_as(Visiting(None));
    let func = driver.func();
    let exit = (func.block_ids() > first_block).then(|| Block::new(first_block));
    let handler = landing.and_then(|landing| func.single_succ(landing));
    let handler = handler.filter(|handler| handler.index() >= first_block);
    let mut copy =
        InlinedCopy { home, first_block, first_inst, exit, handler, folds_only_constants: true };

    driver.remember_as(Pruning(Some(copy)));
    fold_constants(driver, copy);
    copy.folds_only_constants = false;
    driver.remember_as(Pruning(Some(copy)));
    simplify(driver, copy);
    let blocks = reachable_blocks(&callee);
    let originals: Vec<Inst> = blocks.iter().flat_map(|&block| callee.insts(block)).collect();
    let first_copy = first_inst + ids_before_copies(driver.func(), call, exit.is_some());
    for (slot, &original) in (first_copy..).map(Inst::new).zip(&originals) {
        // The callee's own lifetime markers count as uses.
        if is_slot(&callee, original)
            && (!has_markers(&callee, original) || driver.func().is_unused(slot))
        {
            driver.attempt(&remove_inlined_slot::RULE, Site::Inst(slot));
        }
    }

    let func = driver.func();
    let ranks: FxHashMap<Block, usize> = copy.blocks(func).into_iter().zip(1..).collect();
    let mut calls = copy.insts(func);
    calls.retain(|&inst| func[inst].op.call().is_some());
    calls.sort_by_key(|&call| ranks.get(&func.block_of(call)).copied());
    if let Some(exit) = exit {
        for phi in Vec::from_iter(driver.func().phis(exit)) {
            driver.attempt(&simplify_inlined_instruction::RULE, Site::Inst(phi));
        }
        driver.attempt(&merge_inlined_blocks::RULE, Site::Block(exit));
    }
    driver.remember_as(Pruning(None));

    let func = driver.func();
    let new_call = |call: Inst| NewCall {
        call,
        original: originals.get(call.index() - first_copy).copied(),
        block: Some(func.block_of(call))
            .filter(|&block| copy.has_block(block))
            .and_then(|block| blocks.get(block.index() - first_block).copied()),
    };
    Some(calls.into_iter().map(new_call).collect())
}

fn fold_constants(driver: &mut Driver, copy: InlinedCopy) {
    let (mut pending, mut seen) = (vec![copy.home], FxHashSet::default());
    while let Some(block) = pending.pop() {
        let func = driver.func();
        let insts = match copy.exit {
            Some(_) => func.insts(block).filter(|&inst| copy.has_inst(inst)).collect(),
            None => copy.insts(func),
        };
        for inst in insts {
            driver.attempt(&simplify_inlined_instruction::RULE, Site::Inst(inst));
        }
        if copy.exit.is_some() {
            driver.attempt(&fold_inlined_branch::RULE, Site::Block(block));
            let succs = driver.func().succs(block).iter();
            pending.extend(succs.filter(|&&succ| copy.has_block(succ) && seen.insert(succ)));
        }
    }
    driver.attempt(&remove_inlined_dead_blocks::RULE, Site::Function);
}

fn simplify(driver: &mut Driver, copy: InlinedCopy) {
    for inst in copy.insts(driver.func()) {
        let block = Some(driver.func().block_of(inst));
        if block != copy.exit && block != copy.handler {
            driver.attempt(&simplify_inlined_instruction::RULE, Site::Inst(inst));
        }
    }
    for block in [copy.home].into_iter().chain(copy.blocks(driver.func())) {
        driver.attempt(&fold_inlined_branch::RULE, Site::Block(block));
    }
    driver.attempt(&remove_inlined_dead_blocks::RULE, Site::Function);
    for block in copy.blocks(driver.func()).into_iter().chain(copy.handler) {
        driver.attempt(&merge_inlined_blocks::RULE, Site::Block(block));
    }
}
