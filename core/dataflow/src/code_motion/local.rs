//! What each block and each edge does to the expressions: which it computes, and which it kills.

use std::rc::Rc;

use phiscope_analysis::speculation_hazard;
use phiscope_ir::{Block, DominatorTree, EntitySet, Function, Inst, Op, SecondaryMap, Value};
use rustc_hash::FxHashMap;

use super::forms::{Form, Operand, Slots, assigned_slot, writes_through_pointer};
use super::versions::Versions;
use crate::{Direction, Fact, Facts, Procedure};

pub struct Expression {
    pub form: Form,
    /// In the order of the text.
    pub computations: Vec<Inst>,
    pub may_trap: bool,
}

/// What comes before a computation in its block.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Earlier {
    /// Neither the same computation nor a change of an operand. The value may come from above.
    Nothing,
    Kill,
    Computation,
}

#[derive(Clone, Default)]
pub(super) struct Summary {
    /// Computed before any kill or barrier. This is the textbook's `e_use`.
    pub uses: Facts,
    /// Computed after the last kill.
    pub leaves: Facts,
    pub computations: Vec<(Inst, u32, Earlier)>,
    /// The position of the last assignment to each variable, and of the last write through a pointer.
    assignments: FxHashMap<Operand, u32>,
    indirect_write: Option<u32>,
    pub has_barrier: bool,
}

pub(super) struct Local {
    pub procedure: Rc<Procedure>,
    pub expressions: Vec<Expression>,
    pub numbers: FxHashMap<Inst, u32>,
    pub blocks: SecondaryMap<Block, Summary>,
    pub versions: Versions,
    pub slots: Slots,
    /// The blocks from which some path ends.
    can_end: EntitySet<Block>,
    /// The blocks that have an edge on which no code can be put, such as that of an exception.
    is_closed: EntitySet<Block>,
}

impl Local {
    pub fn new(func: &Function) -> Local {
        let (procedure, slots) = (Rc::new(Procedure::new(func.clone(), true)), Slots::new(func));
        let reachable =
            Vec::from_iter(func.blocks().filter(|&block| procedure.is_reachable(block)));
        let insts = reachable.iter().flat_map(|&block| func.insts(block));
        let (computations, forms): (Vec<Inst>, Vec<Form>) =
            insts.filter_map(|inst| Some((inst, slots.form_of(func, inst)?))).unzip();
        let versions = Versions::new(func, DominatorTree::new(func), &computations);

        let (mut expressions, mut by_form, mut numbers) =
            (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for (inst, mut form) in computations.into_iter().zip(forms) {
            for operand in &mut form.operands {
                if let Operand::Value(value) = *operand {
                    *operand = versions.variable_of(value).map_or(*operand, Operand::Versioned);
                }
            }
            let number = *by_form.entry(form.clone()).or_insert_with(|| {
                let may_trap = speculation_hazard(func, inst).is_some();
                expressions.push(Expression { form, computations: Vec::new(), may_trap });
                expressions.len() as u32 - 1
            });
            expressions[number as usize].computations.push(inst);
            numbers.insert(inst, number);
        }

        let (mut can_end, mut is_closed) = (EntitySet::new(), EntitySet::new());
        let mut waiting =
            Vec::from_iter(func.blocks().filter(|&block| func.succs(block).is_empty()));
        while let Some(block) = waiting.pop() {
            if can_end.insert(block) {
                waiting.extend(func.preds(block));
            }
        }
        is_closed.extend(
            func.blocks()
                .filter(|&block| func.preds(block).any(|pred| !can_hold_code(func, pred, block))),
        );
        let blocks = SecondaryMap::new();
        let mut local =
            Local { procedure, expressions, numbers, blocks, versions, slots, can_end, is_closed };
        local.blocks = reachable.iter().map(|&block| (block, local.summarise(block))).collect();
        local
    }

    pub fn func(&self) -> &Function {
        &self.procedure.func
    }

    fn summarise(&self, block: Block) -> Summary {
        let (func, mut summary) = (self.func(), Summary::default());
        let (mut uses, mut last_computed) = (Vec::new(), FxHashMap::default());
        for inst in func.insts(block) {
            let position = func.position(inst);
            if let Some(&number) = self.numbers.get(&inst) {
                let earlier = match (
                    last_computed.insert(number, position),
                    self.last_kill(block, &summary, number),
                ) {
                    (None, None) => Earlier::Nothing,
                    (computed, killed) if computed > killed => Earlier::Computation,
                    _ => Earlier::Kill,
                };
                let is_held_back =
                    summary.has_barrier && self.expressions[number as usize].may_trap;
                uses.extend(
                    (earlier == Earlier::Nothing && !is_held_back).then_some(Fact::member(number)),
                );
                summary.computations.push((inst, number, earlier));
            }
            summary.assignments.extend(self.assigned_by(inst).map(|variable| (variable, position)));
            summary.indirect_write =
                writes_through_pointer(func, inst).then_some(position).or(summary.indirect_write);
            summary.has_barrier |= self.slots.is_barrier(func, inst);
        }
        let is_left = |&(number, position): &(u32, u32)| {
            Some(position) > self.last_kill(block, &summary, number)
        };
        let leaves = last_computed
            .into_iter()
            .filter(is_left)
            .map(|(number, _)| Fact::member(number))
            .collect();
        Summary { uses: Facts::from_iter(uses), leaves, ..summary }
    }

    fn assigned_by(&self, inst: Inst) -> Option<Operand> {
        let func = self.func();
        let version = self.versions.variable_of(inst.into()).filter(|_| func[inst].op != Op::Phi);
        version.map(Operand::Versioned).or_else(|| assigned_slot(func, inst).map(Operand::Slot))
    }

    /// The position of the last change to an operand, in the part of `block` that `summary` covers.
    fn last_kill(&self, block: Block, summary: &Summary, number: u32) -> Option<u32> {
        let last_change = |operand: &Operand| match *operand {
            Operand::Value(value) => {
                self.func().defined_in(value, block).map(|inst| self.func().position(inst))
            }
            Operand::Slot(slot) if !self.slots.is_private(slot) => {
                summary.assignments.get(operand).copied().max(summary.indirect_write)
            }
            _ => summary.assignments.get(operand).copied(),
        };
        self.expressions[number as usize].form.operands.iter().filter_map(last_change).max()
    }

    pub fn block_kills(&self, block: Block, number: u32) -> bool {
        self.last_kill(block, &self.blocks[block], number).is_some()
    }

    pub fn inst_kills(&self, inst: Inst, number: u32) -> bool {
        self.expressions[number as usize].form.operands.iter().any(|&operand| match operand {
            Operand::Value(value) => value == Value::Inst(inst),
            Operand::Slot(slot) => self.slots.may_change(self.func(), inst, slot),
            Operand::Versioned(_) => self.assigned_by(inst) == Some(operand),
        })
    }

    /// Whether code can be placed on the edges into `block`. The textbook adds an empty block to each.
    pub fn is_join(&self, block: Block) -> bool {
        self.procedure.neighbours(block, Direction::Backward).len() > 1
            || self.func().has_phis(block)
    }

    pub fn edge_kills(&self, from: Block, to: Block, number: u32) -> bool {
        let is_assigned = |operand: &Operand| matches!(*operand, Operand::Versioned(variable) if self.versions.is_assigned_on_edge(self.func(), variable, from, to));
        self.expressions[number as usize].form.operands.iter().any(is_assigned) && self.is_join(to)
    }

    /// Whether a computation must not move up across the edge. A loop may never end, so what may
    /// trap does not move around one. If the loop cannot end, nothing does.
    pub fn edge_holds_back(&self, from: Block, to: Block, number: u32) -> bool {
        let may_hang = self.expressions[number as usize].may_trap || !self.can_end.contains(to);
        (may_hang && self.procedure.is_back_edge(from, to)) || self.is_closed(to)
    }

    pub fn is_closed(&self, block: Block) -> bool {
        self.is_closed.contains(block) && self.is_join(block)
    }
}

/// Whether the edge can be given a block of its own.
pub fn can_hold_code(func: &Function, from: Block, to: Block) -> bool {
    matches!(func[func.terminator(from)].op, Op::Jump | Op::Branch | Op::Switch | Op::Invoke(_))
        && !func[func.first_non_phi(to)].op.is_pad()
}
