//! The result of the analyses, which the pass keeps while it changes the function.

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_dataflow::code_motion::{CodeMotion, Form, Operand, Role, Slots};
use phiscope_ir::{BinaryOp, Block, EntityRef, EntitySet, Function, Inst, Op, Value};

use crate::Sentence;

pub struct Plan {
    /// `None` if the function is too large for the dataflow solver.
    pub motion: Option<CodeMotion>,
    redundant: EntitySet<Inst>,
    first_new_block: Block,
    pub(super) first_new_inst: Inst,
}

impl Analysis for Plan {
    fn compute(func: &Function, _: &Analyses) -> Plan {
        let (motion, mut redundant) = (CodeMotion::new(func).ok(), EntitySet::new());
        let roles = motion.iter().flat_map(CodeMotion::roles);
        redundant.extend(roles.filter(|&(_, role)| role != Role::Stays).map(|(inst, _)| inst));
        let (first_new_block, first_new_inst) = (Block::new(func.block_ids()), func.next_inst_id());
        Plan { motion, redundant, first_new_block, first_new_inst }
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

impl Plan {
    /// Whether `inst` is redundant once all the insertions have been made.
    pub fn is_redundant(&self, inst: Inst) -> bool {
        self.redundant.contains(inst)
    }

    pub(super) fn slots(&self) -> Option<&Slots> {
        self.motion.as_ref().map(CodeMotion::slots)
    }

    /// Whether a step has added `block` to an edge, so that the analyses know nothing about it.
    pub(super) fn is_new(&self, block: Block) -> bool {
        block >= self.first_new_block
    }

    pub(super) fn is_reachable(&self, block: Block) -> bool {
        self.is_new(block) || self.motion.as_ref().is_some_and(|motion| motion.is_reachable(block))
    }
}

/// Such as `a + b`, for a sentence. No operand may be [`Operand::Versioned`].
pub fn spell(form: &Form) -> Sentence {
    use BinaryOp::*;
    let operand = |index: usize| match form.operands[index] {
        Operand::Value(value) => Some(value),
        Operand::Slot(slot) => Some(Value::Inst(slot)),
        Operand::Versioned(_) => None,
    };
    let Op::Binary(op) = form.op else { return say!("`-`{only}", only = operand(0)) };
    let operator = match op {
        Add | FAdd => "+",
        Sub | FSub => "-",
        Mul | FMul => "*",
        UDiv | SDiv | FDiv => "/",
        URem | SRem | FRem => "%",
        Shl => "<<",
        LShr | AShr => ">>",
        And => "&",
        Or => "|",
        Xor => "^",
    };
    say!("{left} {operator} {right}", left = operand(0), operator, right = operand(1))
}
