//! Proves a step that puts a copy of a callee's body in place of a call.
//!
//! It needs no solver. It pairs each instruction of the callee with a new one, and checks that the
//! two do the same to corresponding values. All else must be as it was. The pairing is only a
//! guess, and whatever it does not account for costs the proof.

mod callee;
mod caller;
mod calls;

use phiscope_ir::{AttributeValue, Attrs, Block, ConstKind, Function, Inst, Name, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::encode::{has, intrinsic_name};

/// The call that a step removed, and the name that it called, if it removed nothing else but phis.
pub fn lost_call(before: &Function, after: &Function) -> Option<(Inst, Name)> {
    let insts = before.blocks().flat_map(|block| before.insts(block));
    let mut lost = insts.filter(|&inst| !has(after, inst) && before[inst].op != Op::Phi);
    let call = lost.next().filter(|_| lost.next().is_none())?;
    match (before[call].op, before.context.const_kind(*before[call].operands.last()?)?) {
        (Op::Call(_) | Op::Invoke(_), &ConstKind::Global(name)) => Some((call, name)),
        _ => None,
    }
}

/// Whether `after` is `before`, with `callee` in place of `call`.
pub fn is_spliced([before, after]: [&Function; 2], call: Inst, callee: &Function) -> bool {
    let mut splice = Splice {
        before,
        after,
        callee,
        call,
        slots: FxHashMap::default(),
        started: FxHashSet::default(),
        sources: Vec::new(),
        copies: FxHashMap::default(),
        ends: FxHashMap::default(),
        explained: FxHashSet::default(),
        returns: Vec::new(),
        resumes: Vec::new(),
        throwers: FxHashSet::default(),
        exit: before.block_of(call),
        handler: None,
        joins: FxHashMap::default(),
        folded: FxHashMap::default(),
        result: None,
    };
    splice.check().is_some()
}

struct Splice<'a> {
    before: &'a Function,
    after: &'a Function,
    callee: &'a Function,
    call: Inst,
    /// The new slot for each of the callee's slots and `byval` parameters.
    slots: FxHashMap<Value, Inst>,
    /// The new slots whose lifetime starts where the copy does.
    started: FxHashSet<Inst>,
    /// Each `byval` argument of the call, and the pointer that its slot is filled from.
    sources: Vec<(Value, Value)>,
    /// For the callee's other instructions.
    copies: FxHashMap<Inst, Inst>,
    /// The callee's block that each of these blocks is the last part of.
    ends: FxHashMap<Block, Block>,
    /// The new instructions that are accounted for.
    explained: FxHashSet<Inst>,
    /// The blocks that end as a `ret` or a `resume` did, with the callee's operand.
    returns: Vec<(Block, Option<Value>)>,
    resumes: Vec<(Block, Value)>,
    /// The blocks that end in an `invoke` where the callee has a call.
    throwers: FxHashSet<Block>,
    /// Where the code after the call now is.
    exit: Block,
    /// Where the code after the `invoke`'s `landingpad` now is, if it has moved.
    handler: Option<Block>,
    /// The phi there that stands for the `landingpad`, and for each phi above it.
    joins: FxHashMap<Inst, Inst>,
    /// The only value left to each phi above the `landingpad` that is gone.
    folded: FxHashMap<Inst, Value>,
    /// What stands for the call's result.
    result: Option<Value>,
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl Splice<'_> {
    fn check(&mut self) -> Option<()> {
        self.check_headers()?;
        let start = self.pair_prologue()?;
        self.pair_blocks(start)?;
        self.pair_joins()?;
        self.pair_folded_phis()?;
        self.pair_result()?;
        self.compare_copies()?;
        self.compare_caller()?;
        let mut insts = self.after.blocks().flat_map(|block| self.after.insts(block));
        require(insts.all(|inst| has(self.before, inst) || self.explained.contains(&inst)))
    }

    /// The callee's instructions must mean the same in the caller.
    fn check_headers(&self) -> Option<()> {
        let Splice { before, after, callee, call, .. } = *self;
        let (context, site) = (&before.context, &before.context[before[call].op.call()?]);
        let setting = |func: &Function, name: &str| {
            let is_off = |value: &_| matches!(*value, AttributeValue::Text(text) if &context[text] == "false");
            context.attribute(func.signature.attrs, name).filter(|value| !is_off(value))
        };
        let settings = "null_pointer_is_valid strictfp naked denormal-fp-math denormal-fp-math-f32 \
                        no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math";
        let is_special = |&attrs: &Attrs| {
            ["inalloca", "preallocated", "swifterror"]
                .iter()
                .any(|name| context.has_attribute(attrs, name))
        };
        let must_end =
            before.has_attribute("mustprogress") && !callee.has_attribute("mustprogress");
        require(
            before.signature == after.signature
                && before.entry() == after.entry()
                && site.signature.ty == callee.signature.ty
                && site.bundles.is_empty()
                && !site
                    .signature
                    .param_attrs
                    .iter()
                    .chain(&callee.signature.param_attrs)
                    .any(is_special)
                && [before, callee]
                    .iter()
                    .all(|own| own.personality.is_none_or(|own| after.personality == Some(own)))
                && settings
                    .split_whitespace()
                    .all(|name| setting(before, name) == setting(callee, name))
                && !(must_end && may_loop(callee)),
        )
    }

    /// Takes `inst` of the new function for one purpose. It must be new.
    fn explain(&mut self, inst: Inst) -> Option<()> {
        require(!has(self.before, inst) && self.explained.insert(inst))
    }

    fn is_new_block(&self, block: Block) -> bool {
        block.as_u32() as usize >= self.before.block_ids() || !self.before.has_block(block)
    }

    fn next(&self, inst: Inst) -> Option<Inst> {
        self.after.insts_after(inst).next()
    }

    /// Where the call's exceptions go, if it is an `invoke`.
    fn landing(&self) -> Option<Block> {
        self.before[self.call].blocks.get(1).copied()
    }

    /// What stands for a value that the original function used.
    fn of_caller(&self, value: Value) -> Option<Value> {
        match value {
            Value::Inst(inst) if inst == self.call => self.result,
            Value::Inst(inst) if let Some(&join) = self.joins.get(&inst) => Some(join.into()),
            Value::Inst(inst) => self.in_own_block(inst),
            _ => Some(value),
        }
    }

    fn in_own_block(&self, inst: Inst) -> Option<Value> {
        if has(self.after, inst) { Some(inst.into()) } else { self.folded.get(&inst).copied() }
    }

    fn of_callee(&self, value: Value) -> Option<Value> {
        match value {
            _ if let Some(&slot) = self.slots.get(&value) => Some(slot.into()),
            Value::Inst(inst) => Some((*self.copies.get(&inst)?).into()),
            Value::Arg(arg) => {
                let passed = self.before[self.call].operands[arg.as_u32() as usize];
                self.of_caller(passed).filter(|_| passed != self.call)
            }
            Value::Const(_) => Some(value),
        }
    }
}

/// Whether some blocks are left over when each block with no way into it is taken away in turn.
fn may_loop(func: &Function) -> bool {
    let mut ways_in: FxHashMap<Block, usize> =
        func.blocks().map(|block| (block, func.preds(block).len())).collect();
    let mut free: Vec<Block> = func.blocks().filter(|block| ways_in[block] == 0).collect();
    while let Some(block) = free.pop() {
        for &succ in func.succs(block) {
            ways_in.entry(succ).and_modify(|count| *count -= 1);
            free.extend((ways_in[&succ] == 0).then_some(succ));
        }
    }
    ways_in.values().any(|&count| count > 0)
}

fn called_intrinsic(func: &Function, inst: Inst) -> Option<&str> {
    func[inst].op.call()?;
    intrinsic_name(&func.context, *func[inst].operands.last()?)
}
