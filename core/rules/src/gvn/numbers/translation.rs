//! Phi translation of numbers. If `%x` is a phi that takes `%a` from a predecessor, then what is
//! `%x + 1` in the phi's block is `%a + 1` in that predecessor.

use phiscope_ir::{Block, DominatorTree, Function, Op, Value};

use super::{Expression, Number, Numbering, Operation};

/// How many expressions one translation may look at.
const MAX_PARTS: u32 = 64;

struct Translation<'a> {
    func: &'a Function,
    numbering: &'a Numbering,
    pred: Block,
    block: Block,
    budget: u32,
}

impl Numbering {
    /// The value at the end of `pred` that `value` will have in `block`. The edge must go forward.
    ///
    /// Two equal `freeze`s may differ, so one is translated only if it `is_replaced` by the result.
    pub fn leader_in_pred(
        &self,
        func: &Function,
        tree: &DominatorTree,
        (pred, block): (Block, Block),
        value: Value,
        is_replaced: bool,
    ) -> Option<Value> {
        let mut translation = Translation { func, numbering: self, pred, block, budget: MAX_PARTS };
        let number = self.known_number(value)?;
        let is_frozen_here =
            func.defined_in(value, block).is_some_and(|inst| func[inst].op == Op::Freeze);
        if is_frozen_here && !is_replaced {
            return None;
        }
        let translated = translation.of(number).unwrap_or(number);
        Some(self.leader(func, tree, pred, translated)?.value)
    }
}

impl Translation<'_> {
    /// `None` if `number` stays as it is.
    fn of(&mut self, number: Number) -> Option<Number> {
        let (func, numbering) = (self.func, self.numbering);
        let class = &numbering.classes[number as usize];
        if let Some(phi) = class.source.filter(|&phi| func[phi].op == Op::Phi) {
            func.defined_in(phi.into(), self.block)?;
            return numbering.known_number(func[phi].incoming(self.pred)?);
        }
        // What is also computed in another block cannot depend on this block's phis.
        let Expression { operation, ty, operands } = class.expression.as_ref()?;
        numbering.leaders(func, number).all(|leader| leader.block == self.block).then_some(())?;
        (!matches!(operation, Operation::Call { reads_memory: true, .. })).then_some(())?;
        self.budget = self.budget.checked_sub(1)?;

        let translated = operands.iter().map(|&operand| {
            let inner = numbering.classes[operand as usize].expression.as_ref();
            let is_frozen =
                inner.is_some_and(|inner| inner.operation == Operation::Plain(Op::Freeze));
            if is_frozen { operand } else { self.of(operand).unwrap_or(operand) }
        });
        let expression = Expression::new(operation.clone(), *ty, translated.collect());
        numbering.of_expressions.get(&expression).copied()
    }
}
