//! The mark phase: which instructions are live, and why.

use phiscope_analysis::{
    Analyses, Analysis, CallSite, DependsOn, PostDominators, depth_first_edges, has_side_effects,
};
use phiscope_ir::{Block, EntitySet, Function, Inst, Name, Op, SecondaryMap};

use super::deciders::Deciders;
use crate::support::dead::side_effect;
use crate::{Mention, Sentence};

/// Why an instruction is live whatever else is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    SideEffect,
    /// A `ret`, an exception pad, or any other terminator that is no `br` or `switch`.
    Transfer,
    /// It takes a back edge. Without it, a function that never ends might end.
    ClosesLoop,
    /// A branch whose paths do not all end at one `ret`.
    NoCommonReturn,
}

/// Why an instruction was marked. Each but a root names the live instruction that needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Root(Root),
    OperandOf(Inst),
    /// The block of that instruction is control dependent on this branch.
    Controls(Inst),
    /// That predecessor of the phi's block is control dependent on this branch.
    ControlsEntryOf(Inst, Block),
    /// That successor of the terminator is control dependent on this branch.
    ControlsTargetOf(Inst, Block),
}

impl Reason {
    pub fn needed_by(self) -> Option<Inst> {
        match self {
            Reason::Root(_) => None,
            Reason::OperandOf(inst)
            | Reason::Controls(inst)
            | Reason::ControlsEntryOf(inst, _)
            | Reason::ControlsTargetOf(inst, _) => Some(inst),
        }
    }

    /// What follows "`inst` is live, because".
    pub fn clause(self, func: &Function, inst: Inst) -> Sentence {
        match self {
            Reason::Root(Root::SideEffect) => say!("it {effect}", effect = side_effect(func, inst)),
            Reason::Root(Root::Transfer) => say!("it is never removed"),
            Reason::Root(Root::ClosesLoop) => {
                say!("it closes a loop, and the loop might never end")
            }
            Reason::Root(Root::NoCommonReturn) => {
                say!("the paths from it do not all end at the same `ret`")
            }
            Reason::OperandOf(user) => {
                say!("{user} uses it and is live", user = mention(func, user))
            }
            Reason::Controls(live) => say!(
                "it decides whether a live instruction runs: {live}",
                live = mention(func, live)
            ),
            Reason::ControlsEntryOf(phi, pred) => {
                say!("it decides whether the live phi {phi} takes its value from {pred}", phi, pred)
            }
            Reason::ControlsTargetOf(_, target) => {
                say!("it decides whether {target} runs, and a live branch leads there", target)
            }
        }
    }
}

/// Names `inst` in a sentence. A terminator has no name, so its block tells it from the others.
pub fn mention(func: &Function, inst: Inst) -> Mention {
    match func[inst].op.is_terminator() && func[inst].name == Name::None {
        true => say!("{inst} in {block}", inst, block = func.block_of(inst)).into(),
        false => inst.into(),
    }
}

#[derive(Default)]
pub struct Marking {
    /// The roots come first. The worklist is a queue, so it is always the end of this list.
    order: Vec<Inst>,
    reasons: SecondaryMap<Inst, Option<Reason>>,
    /// The blocks for which it matters whether they run.
    needed: EntitySet<Block>,
}

impl Marking {
    /// The live instructions, in the order in which they were marked.
    pub fn order(&self) -> &[Inst] {
        &self.order
    }

    /// `None` if `inst` is not marked.
    pub fn reason(&self, inst: Inst) -> Option<Reason> {
        self.reasons[inst]
    }

    /// A jump is never dead, even if it is not marked, since its block must end somehow.
    pub fn is_dead(&self, func: &Function, inst: Inst) -> bool {
        self.reasons[inst].is_none() && (!func[inst].op.is_terminator() || is_choice(func, inst))
    }

    pub(super) fn is_needed(&self, block: Block) -> bool {
        self.needed.contains(block)
    }

    fn mark(&mut self, inst: Inst, reason: Reason) {
        if self.reasons[inst].is_none() {
            self.reasons[inst] = Some(reason);
            self.order.push(inst);
        }
    }

    fn mark_roots(&mut self, func: &Function, returning: &[Block]) {
        let insts = func.blocks().flat_map(|block| func.insts(block));
        for inst in insts.clone().filter(|&inst| must_run(func, inst)) {
            self.mark(inst, Reason::Root(Root::SideEffect));
        }
        for inst in insts {
            let op = func[inst].op;
            let is_branch = matches!(op, Op::Jump | Op::Branch | Op::Switch);
            if op.is_pad() || (op.is_terminator() && !is_branch) {
                self.mark(inst, Reason::Root(Root::Transfer));
            }
        }
        for edge in depth_first_edges(func).into_iter().filter(|edge| edge.is_back_edge) {
            self.mark(func.terminator(edge.from), Reason::Root(Root::ClosesLoop));
        }
        let mut returns = EntitySet::new();
        returns.extend(returning.iter().copied());
        for block in func.blocks().filter(|&block| !returns.contains(block)) {
            if is_choice(func, func.terminator(block)) {
                self.mark(func.terminator(block), Reason::Root(Root::NoCommonReturn));
            }
        }
    }

    /// Marks the branches on which `block` is control dependent.
    fn need(&mut self, func: &Function, deciders: &mut Deciders, block: Block, reason: Reason) {
        if self.needed.insert(block) {
            for decider in deciders.take(block) {
                self.mark(func.terminator(decider), reason);
            }
        }
    }
}

impl Analysis for Marking {
    fn compute(func: &Function, analyses: &Analyses) -> Marking {
        let tree = analyses.get::<PostDominators>(func);
        let returning = returning_blocks(func, &tree);
        let mut deciders = Deciders::new(func, &tree, &returning);
        let mut marking = Marking::default();
        marking.mark_roots(func, &returning);

        let mut next = 0;
        while let Some(&inst) = marking.order.get(next) {
            next += 1;
            for operand in func[inst].operands.iter().filter_map(|operand| operand.as_inst()) {
                marking.mark(operand, Reason::OperandOf(inst));
            }
            marking.need(func, &mut deciders, func.block_of(inst), Reason::Controls(inst));
            for &block in &func[inst].blocks {
                let reason = match func[inst].op {
                    Op::Jump => continue,
                    Op::Phi => Reason::ControlsEntryOf(inst, block),
                    _ => Reason::ControlsTargetOf(inst, block),
                };
                marking.need(func, &mut deciders, block, reason);
            }
        }
        marking
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

/// Whether `inst` is a conditional branch or a switch.
pub(super) fn is_choice(func: &Function, inst: Inst) -> bool {
    matches!(func[inst].op, Op::Branch | Op::Switch)
}

/// A profiler's call that records the values of a constant has an effect, but tells nothing.
fn must_run(func: &Function, inst: Inst) -> bool {
    let profiles_constant = |call: CallSite| {
        call.name() == Some("__llvm_profile_instrument_target")
            && !func[inst].op.is_terminator()
            && call.args().first().is_some_and(|value| value.is_const())
    };
    has_side_effects(func, inst) && !CallSite::of(func, inst).is_some_and(profiles_constant)
}

/// The blocks from which every path can go on to one and the same `ret`, in a preorder of `tree`.
///
/// LLVM's post-dominator tree takes an endless loop as one more exit, and ours leaves it out. The
/// two agree on these blocks, and the branches of all others are roots.
fn returning_blocks(func: &Function, tree: &PostDominators) -> Vec<Block> {
    let mut may_hang = EntitySet::new();
    let mut waiting: Vec<Block> =
        func.blocks().filter(|&block| tree.subtree(block).is_empty()).collect();
    while let Some(block) = waiting.pop() {
        if may_hang.insert(block) {
            waiting.extend(func.preds(block));
        }
    }
    let returns = func.blocks().filter(|&block| func[func.terminator(block)].op == Op::Ret);
    let blocks = returns.flat_map(|block| tree.subtree(block)).copied();
    blocks.filter(|&block| !may_hang.contains(block)).collect()
}
