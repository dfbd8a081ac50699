//! Walks back from a computation to the earlier computations of the same value.
//!
//! The rules rely on this walk alone for their correctness, so they are right on any state.

use phiscope_analysis::distinct;
use phiscope_dataflow::code_motion::{Form, Operand, Slots};
use phiscope_ir::{Block, Function, Inst, Op};
use rustc_hash::FxHashMap;

pub(super) struct Walk<'a> {
    pub func: &'a Function,
    pub slots: &'a Slots,
    pub is_reachable: &'a dyn Fn(Block) -> bool,
    /// Says which computations may give the value. The walk passes the others.
    pub may_give: &'a dyn Fn(Inst) -> bool,
    pub goal: Goal,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// Stop at the first path that does not have the value.
    EveryPath,
    /// The same, but pass the assignments to a slot, and note the first.
    EveryPathDespiteStores,
    /// Follow all paths, for a limited number of blocks.
    AnyPath,
}

/// How far a near miss is followed.
const MAX_BLOCKS: usize = 200;

#[derive(Default)]
pub(super) struct Sources {
    /// The computation above it in its own block. There are then no others.
    pub local: Option<Inst>,
    /// The last computation in each block where a path ends.
    pub computations: Vec<Inst>,
    /// The predecessors that never run.
    pub unreachable: Vec<Block>,
    /// The expression at the end of each block that the walk entered, and those it went all through.
    pub forms: FxHashMap<Block, Form>,
    pub passed: Vec<Block>,
    pub store: Option<(Inst, Inst)>,
}

enum Scan {
    Found(Inst),
    Killed,
    Passed,
}

impl Walk<'_> {
    pub fn from(&self, inst: Inst, form: &Form) -> Option<Sources> {
        let (func, mut sources) = (self.func, Sources::default());
        match self.scan(func.insts_before(inst), form, &mut sources) {
            Scan::Found(above) => return Some(Sources { local: Some(above), ..sources }),
            Scan::Killed => return None,
            Scan::Passed => {}
        }
        let mut waiting = vec![(func.block_of(inst), form.clone())];
        while let Some((block, form)) = waiting.pop() {
            let is_too_far = self.goal == Goal::AnyPath && sources.forms.len() > MAX_BLOCKS;
            if is_too_far || (block == func.entry() && self.goal != Goal::AnyPath) {
                return None;
            }
            for pred in distinct(func.preds(block)) {
                if !(self.is_reachable)(pred) {
                    sources.unreachable.push(pred);
                    continue;
                }
                let form = on_edge(func, &form, pred, block);
                match sources.forms.insert(pred, form.clone()) {
                    None => {}
                    Some(earlier) if earlier == form => continue,
                    // One phi cannot bring two values out of a block.
                    Some(_) => return None,
                }
                let last = func.terminator(pred);
                match self.scan(
                    [last].into_iter().chain(func.insts_before(last)),
                    &form,
                    &mut sources,
                ) {
                    Scan::Found(computation) => sources.computations.push(computation),
                    Scan::Killed if self.goal == Goal::AnyPath => {}
                    Scan::Killed => return None,
                    Scan::Passed => {
                        sources.passed.push(pred);
                        waiting.push((pred, form));
                    }
                }
            }
        }
        Some(sources)
    }

    /// `upwards` are instructions of one block. A phi is dealt with on its edges.
    fn scan(
        &self,
        upwards: impl Iterator<Item = Inst>,
        form: &Form,
        sources: &mut Sources,
    ) -> Scan {
        let func = self.func;
        for inst in upwards.take_while(|&inst| func[inst].op != Op::Phi) {
            for &operand in &form.operands {
                match operand {
                    Operand::Slot(slot)
                        if slot != inst && self.slots.may_change(func, inst, slot) =>
                    {
                        if self.goal != Goal::EveryPathDespiteStores {
                            return Scan::Killed;
                        }
                        sources.store.get_or_insert((inst, slot));
                    }
                    _ if operand == Operand::Slot(inst)
                        || operand == Operand::Value(inst.into()) =>
                    {
                        return Scan::Killed;
                    }
                    _ => {}
                }
            }
            if func[inst].op == form.op
                && (self.may_give)(inst)
                && self.slots.form_of(func, inst).as_ref() == Some(form)
            {
                return Scan::Found(inst);
            }
        }
        Scan::Passed
    }
}

/// `form` with each phi of `block` replaced by what it takes from `pred`.
fn on_edge(func: &Function, form: &Form, pred: Block, block: Block) -> Form {
    let mut form = form.clone();
    for operand in &mut form.operands {
        if let Operand::Value(value) = operand
            && let Some(phi) = func.defined_in(*value, block)
        {
            *value = func[phi].incoming(pred).unwrap_or(*value);
        }
    }
    form
}
