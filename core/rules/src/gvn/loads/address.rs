//! Computes a load's address in a predecessor, for a load that moves there.

use phiscope_analysis::dependence::Address;
use phiscope_ir::{Block, DominatorTree, Editor, Function, Inst, Op, Position, Value};

use crate::gvn::promises::weaken_with_operands;
use crate::support::metadata::forget_location;

/// How many instructions an address may be made of.
const MAX_PARTS: usize = 32;

pub struct AddressPlan {
    block: Block,
    /// Each part comes after its operands, so the address is last. One that has no value in the
    /// predecessor is copied.
    parts: Vec<(Value, Option<Value>)>,
}

impl AddressPlan {
    /// `None` if it would take a copy of anything but casts and `getelementptr`s.
    pub fn new(
        func: &Function,
        tree: &DominatorTree,
        address: Value,
        block: Block,
        pred: Block,
    ) -> Option<AddressPlan> {
        let mut plan = AddressPlan { block, parts: Vec::new() };
        plan.add(func, tree, address, pred, 0)?;
        Some(plan)
    }

    fn add(
        &mut self,
        func: &Function,
        tree: &DominatorTree,
        value: Value,
        pred: Block,
        depth: usize,
    ) -> Option<()> {
        if self.parts.iter().any(|&(planned, _)| planned == value) {
            return Some(());
        }
        (depth + self.parts.len() < MAX_PARTS).then_some(())?;
        let translated =
            Address::new(value).translated(func, tree, self.block, pred).map(|there| there.value);
        let existing = translated.filter(|there| {
            there.as_inst().is_none_or(|inst| tree.dominates(func.block_of(inst), pred))
        });
        if existing.is_none() {
            let data = func
                .definition(value)
                .filter(|data| matches!(data.op, Op::GetElementPtr { .. } | Op::Cast(_)))?;
            data.operands
                .iter()
                .try_for_each(|&operand| self.add(func, tree, operand, pred, depth + 1))?;
        }
        self.parts.push((value, existing));
        Some(())
    }

    pub fn build(&self, edit: &mut Editor, pred: Block) -> Value {
        let mut built: Vec<(Value, Value)> = Vec::new();
        for &(value, existing) in &self.parts {
            let there = |operand| {
                built
                    .iter()
                    .find(|&&(part, _)| part == operand)
                    .map_or(operand, |&(_, there)| there)
            };
            let copy = |edit: &mut Editor, original: Inst| {
                let mut data = edit[original].clone();
                data.operands.iter_mut().for_each(|operand| *operand = there(*operand));
                let name = format!("{}.pre", edit.stem(data.name, "address"));
                let copy = edit.insert(Position::Bottom(pred), data, &name);
                edit.note_copy(original, copy);
                forget_location(edit, copy);
                copy.into()
            };
            if let Some((existing, original)) = existing.zip(edit.defined_in(value, self.block)) {
                weaken_with_operands(edit, existing, original);
            }
            let result = existing.or_else(|| Some(copy(edit, value.as_inst()?))).unwrap_or(value);
            built.push((value, result));
        }
        built.last().expect("the address is a part").1
    }
}
