//! Phi translation: what an address is called in a predecessor. If `%i` is a phi that takes `%next`
//! from the loop's latch, then `&a[%i]` is `&a[%next]` there.

use phiscope_ir::{BinaryOp, Block, DominatorTree, Flags, Function, Inst, InstData, Op, Value};
use smallvec::SmallVec;

use crate::values::{Query, simplify_data};

/// How many instructions one translation may look at.
const MAX_PARTS: u32 = 64;

/// An address, seen as an expression. The search may have passed the instruction that computes it.
#[derive(Clone)]
pub struct Address {
    pub value: Value,
    /// The leaves of the expression: the instructions whose blocks have not been passed yet.
    inputs: SmallVec<[Inst; 4]>,
}

impl Address {
    pub fn new(value: Value) -> Address {
        Address { value, inputs: value.as_inst().into_iter().collect() }
    }

    pub(super) fn is_computed_in(&self, func: &Function, block: Block) -> bool {
        self.inputs.iter().any(|&input| func.block_of(input) == block)
    }

    pub(super) fn may_be_translated(&self, func: &Function) -> bool {
        func.definition(self.value).is_none_or(|data| is_translatable(func, data))
    }

    /// The same address at the end of `pred`, if the function has a name for it.
    pub fn translated(
        &self,
        func: &Function,
        tree: &DominatorTree,
        block: Block,
        pred: Block,
    ) -> Option<Address> {
        let (old_inputs, inputs) = (&self.inputs[..], SmallVec::new());
        let mut translation =
            Translation { func, tree, block, pred, old_inputs, inputs, budget: MAX_PARTS };
        let value = translation.of(self.value, false).filter(|_| tree.is_reachable(pred))?;
        Some(Address { value, inputs: translation.inputs })
    }
}

fn is_translatable(func: &Function, data: &InstData) -> bool {
    matches!(data.op, Op::Phi | Op::GetElementPtr { .. } | Op::Cast(_))
        || addend(func, data).is_some()
}

fn addend<'f>(func: &'f Function, data: &InstData) -> Option<&'f phiscope_ir::Int> {
    (data.op == Op::Binary(BinaryOp::Add)).then(|| func.context.as_int(data.operands[1]))?
}

struct Translation<'a> {
    func: &'a Function,
    tree: &'a DominatorTree,
    block: Block,
    pred: Block,
    old_inputs: &'a [Inst],
    inputs: SmallVec<[Inst; 4]>,
    budget: u32,
}

impl Translation<'_> {
    fn input(&mut self, value: Value) -> Option<Value> {
        self.inputs.extend(value.as_inst());
        Some(value)
    }

    fn of(&mut self, value: Value, is_input: bool) -> Option<Value> {
        let func = self.func;
        let Some(inst) = value.as_inst() else { return Some(value) };
        self.budget = self.budget.checked_sub(1)?;
        let (data, is_input) = (&func[inst], is_input || self.old_inputs.contains(&inst));
        if is_input && func.block_of(inst) != self.block {
            return self.input(value);
        }
        if data.op == Op::Phi {
            return self.input(data.incoming(self.pred).filter(|_| is_input)?);
        }
        is_translatable(func, data).then_some(())?;

        let inputs_before = self.inputs.len();
        let mut wanted = InstData::new(data.op, data.ty, []).with_flags(data.flags);
        for &operand in &data.operands {
            wanted.operands.push(self.of(operand, is_input)?);
        }
        // (x + 1) + 2 is x + 3.
        if let Some(outer) = addend(func, &wanted)
            && let Some(sum) = func.definition(wanted.operands[0])
            && let Some(inner) = addend(func, sum)
        {
            if self.inputs[inputs_before..].iter().any(|&input| wanted.operands[0] == input) {
                self.inputs.truncate(inputs_before);
                self.input(sum.operands[0]);
            }
            wanted.operands = [sum.operands[0], func.context.int(inner + outer)].into();
            wanted.flags = Flags::empty();
        }
        if wanted.operands == data.operands {
            return Some(value);
        }
        if let Some(simpler) = simplify_data(Query::new(func), &wanted) {
            self.inputs.truncate(inputs_before);
            return self.input(simpler);
        }
        let computes_it = |&other: &Inst| {
            (func[other].op, func[other].ty, &func[other].operands)
                == (wanted.op, wanted.ty, &wanted.operands)
                // With one more flag, it could be poison where the wanted address is not.
                && wanted.flags.contains(func[other].flags)
                && self.tree.dominates(func.block_of(other), self.pred)
        };
        let variable = wanted.operands.iter().find(|operand| !operand.is_const())?;
        func.users(*variable).find(computes_it).map(Value::Inst)
    }
}
