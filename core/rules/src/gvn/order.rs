//! The order in which LLVM 22 tries gvn's rules.

use phiscope_analysis::values::{Query, simplify};
use phiscope_analysis::{depth_first_edges, distinct, is_dead, is_intrinsic};
use phiscope_ir::{Block, EntityRef, Function, Inst, Op};

use super::edges::ReversePostorder;
use super::loads::{self, Sources};
use super::numbers::{Numbering, Root};
use super::progress::{Note, Progress};
use super::*;
use crate::dce::remove_unused_instruction;
use crate::instsimplify::fold_instruction;
use crate::simplifycfg::{merge_blocks, merge_duplicate_phis};
use crate::{Driver, Site};

pub fn run(driver: &mut Driver) {
    let progress = driver.remembered::<Progress>();
    for site in merge_blocks::RULE.sites(driver.func()) {
        driver.attempt(&merge_blocks::RULE, site);
    }
    let mut pass = Gvn { driver, progress: &progress, wanted_edges: Vec::new() };
    while pass.number_function() {}
    progress.note(|| Some(Note::Numbers));
    pass.number_dead_code();
    while pass.remove_partial_redundancies() {}
    progress.finish();
}

struct Gvn<'a, 'd> {
    driver: &'a mut Driver<'d>,
    progress: &'a Progress,
    /// The edges to split after the next search for partial redundancies, in order.
    wanted_edges: Vec<(Block, Block)>,
}

impl Gvn<'_, '_> {
    fn func(&self) -> &Function {
        self.driver.func()
    }

    fn numbering(&self) -> std::cell::RefMut<'_, Numbering> {
        std::cell::RefMut::map(self.progress.numbering.borrow_mut(), Option::get_or_insert_default)
    }

    /// One round. Reverse postorder reaches a value before its uses, except for those in phis.
    fn number_function(&mut self) -> bool {
        self.progress.note(|| Some(Note::Round));
        *self.numbering() = Numbering::default();
        let (steps, mut found_dead_code) = (self.driver.steps(), false);
        for &block in self.driver.analysis::<ReversePostorder>().blocks() {
            if self.progress.dead.borrow().contains(block) {
                continue;
            }
            self.driver.repeat(&[&merge_duplicate_phis::RULE], Site::Block(block));
            for inst in self.func().insts(block).collect::<Vec<_>>() {
                if self.func().has_inst(inst) {
                    self.visit(inst);
                }
            }
            found_dead_code |= self.leave(block);
        }
        found_dead_code || self.driver.steps() > steps
    }

    fn visit(&mut self, inst: Inst) {
        let (site, op) = (Site::Inst(inst), self.func()[inst].op);
        if self.simplify(inst)
            || (matches!(op, Op::Load(access) if access.is_unordered()) && self.visit_load(inst))
        {
            return;
        }
        let search = self.driver.search();
        self.numbering().visit(search.func, search.analyses, inst);
        self.progress.note(|| self.numbering().note_on(self.func(), inst));
        if is_intrinsic(self.func(), inst, "assume") {
            self.driver.attempt_any(
                &[&remove_unused_instruction::RULE, &mark_false_assumption::RULE],
                site,
            );
            self.driver.repeat(&[&propagate_equality::RULE], site);
        } else if self.numbering().replacement(inst).is_some() {
            self.driver.attempt(&replace_with_leader::RULE, site);
        }
    }

    /// Says whether `inst` is gone. Other unused instructions stay, as they do in LLVM.
    fn simplify(&mut self, inst: Inst) -> bool {
        let (func, site) = (self.func(), Site::Inst(inst));
        let is_simple = || {
            let tree = self.driver.search().dominators();
            matches!(func[inst].op, Op::Load(access) if access.is_unordered())
                || simplify(Query::new(func).with_dominators(&tree), inst).is_some()
        };
        if !func.is_unused(inst) {
            self.driver.attempt(&fold_instruction::RULE, site);
        } else if is_dead(func, inst) && is_simple() {
            self.driver.attempt(&remove_unused_instruction::RULE, site);
        }
        !self.func().has_inst(inst)
    }

    /// Says whether `load` is gone.
    fn visit_load(&mut self, load: Inst) -> bool {
        let site = Site::Inst(load);
        let Some(sources) = Sources::of(&self.driver.search(), load) else { return false };
        if sources.crosses_blocks() {
            let address = self.func().definition(self.func()[load].operands[0]);
            let address = address.filter(|data| matches!(data.op, Op::GetElementPtr { .. }));
            let indices = address.map_or(&[][..], |data| &data.operands[1..]);
            for index in indices.iter().filter_map(|index| index.as_inst()).collect::<Vec<_>>() {
                self.try_scalar_pre(index);
            }
        }
        self.progress.note(|| loads::note_on(&self.driver.search(), load));
        if self.driver.attempt_any(&[&forward_load::RULE, &loop_load_pre::RULE], site) {
            return true;
        }
        if let Some(pred) = load_pre::wanted_edge(&self.driver.search(), load) {
            let block = self.func().block_of(load);
            self.progress.wanted_edges.borrow_mut().insert((pred, block), load);
            self.driver.attempt(&split_edge_for_pre::RULE, Site::Edge { pred, block });
        }
        self.driver.attempt(&load_pre::RULE, site)
    }

    /// Uses what the terminator of `block` says about each edge. Says whether more blocks are dead.
    fn leave(&mut self, block: Block) -> bool {
        let branch = self.func().terminator(block);
        for succ in distinct(self.func().succs(block).iter().copied()) {
            if !self.numbering().equalities(Root::Edge(block, succ)).is_empty() {
                self.driver
                    .repeat(&[&propagate_equality::RULE], Site::Edge { pred: block, block: succ });
            }
        }
        let Some(dead) = ignore_dead_edge::DeadCode::behind(&self.driver.search(), branch) else {
            return false;
        };
        let first_new = self.func().block_ids();
        if dead.needs_edit() && !self.driver.attempt(&ignore_dead_edge::RULE, Site::Inst(branch)) {
            return false;
        }
        let on_dead_edges = (first_new..self.func().block_ids()).map(Block::new);
        self.progress.dead.borrow_mut().extend(dead.blocks.into_iter().chain(on_dead_edges));
        true
    }

    fn number_dead_code(&mut self) {
        let search = self.driver.search();
        for &block in search.analysis::<ReversePostorder>().blocks() {
            if self.progress.dead.borrow().contains(block) {
                for inst in search.func.insts(block) {
                    self.numbering().add_leader_unchecked(search.func, search.analyses, inst);
                }
            }
        }
    }

    fn remove_partial_redundancies(&mut self) -> bool {
        let steps = self.driver.steps();
        for block in distinct(depth_first_edges(self.func()).into_iter().map(|edge| edge.to)) {
            for inst in self.func().body(block).collect::<Vec<_>>() {
                self.try_scalar_pre(inst);
            }
        }
        while let Some((pred, block)) = self.wanted_edges.pop() {
            if self.func().has_edge(pred, block) {
                self.driver.attempt(&split_edge_for_pre::RULE, Site::Edge { pred, block });
            }
        }
        self.driver.steps() > steps
    }

    fn try_scalar_pre(&mut self, inst: Inst) {
        let Some(partial) = self
            .func()
            .has_inst(inst)
            .then(|| scalar_pre::Partial::of(&self.driver.search(), inst))
            .flatten()
        else {
            return;
        };
        if let Some(pred) = partial.wanted_edge(self.func()) {
            let edge = (pred, self.func().block_of(inst));
            self.progress.wanted_edges.borrow_mut().entry(edge).or_insert(inst);
            return self.wanted_edges.push(edge);
        }
        let first_new = self.func().next_inst_id();
        if self.driver.attempt(&scalar_pre::RULE, Site::Inst(inst)) {
            let search = self.driver.search();
            for new in (first_new.index()..search.func.next_inst_id().index()).map(Inst::new) {
                match search.func[new].op {
                    Op::Phi => self.numbering().hand_over(search.func, inst, new),
                    _ => self.numbering().add_leader_unchecked(search.func, search.analyses, new),
                }
            }
        }
    }
}
