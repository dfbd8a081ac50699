//! The instructions that are still to be visited. The order is LLVM's: it decides which of two
//! possible rewrites is made.

use std::cell::{Cell, RefCell};

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{Function, Inst, Provenance, Record};
use rustc_hash::FxHashSet;

/// It is an [`Analysis`] so that it hears of each step, and no rule has to say what it changed.
#[derive(Default)]
pub struct Worklist {
    /// The last is the next to be visited.
    stack: RefCell<Vec<Inst>>,
    waiting: RefCell<FxHashSet<Inst>>,
    visiting: Cell<Option<Inst>>,
}

impl Worklist {
    pub fn restart(&self, insts: Vec<Inst>) {
        self.waiting.replace(insts.iter().copied().collect());
        self.stack.replace(insts.into_iter().rev().collect());
    }

    pub fn next(&self, func: &Function) -> Option<Inst> {
        let (mut stack, mut waiting) = (self.stack.borrow_mut(), self.waiting.borrow_mut());
        let mut popped = std::iter::from_fn(|| stack.pop());
        self.visiting.set(popped.find(|&inst| waiting.remove(&inst) && func.has_inst(inst)));
        self.visiting.get()
    }

    /// An instruction that is already waiting keeps its place.
    fn push(&self, insts: impl IntoIterator<Item = Inst>) {
        let mut waiting = self.waiting.borrow_mut();
        self.stack.borrow_mut().extend(insts.into_iter().filter(|&inst| waiting.insert(inst)));
    }
}

impl Analysis for Worklist {
    fn compute(_: &Function, _: &Analyses) -> Worklist {
        Worklist::default()
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }

    fn update(&self, func: &Function, step: &Record, first_new: Inst) -> bool {
        let is_real = |&inst: &Inst| func.has_inst(inst) && !func[inst].op.is_debug();
        let changed: Vec<Inst> = step.changed().filter(is_real).collect();
        let (new, old): (Vec<Inst>, Vec<Inst>) =
            changed.iter().partition(|&&inst| inst >= first_new);

        // What the visited instruction has become is visited again, and then its users.
        let successor = |visited: Inst| {
            let replacement = step.provenance().iter().find_map(|change| match *change {
                Provenance::Replaced { old, new } if old == visited => new.as_inst(),
                _ => None,
            });
            replacement.filter(|&inst| inst >= first_new).or(Some(visited)).filter(is_real)
        };
        let result = self.visiting.get().and_then(successor);
        self.push(result.into_iter().flat_map(|result| func.users(result)));
        self.push(old.into_iter().filter(|&inst| Some(inst) != result));
        self.push(result);

        // Before those come the other new instructions, and what has lost a use. Many laws need an
        // operand to have one use, so its last user gets another chance too.
        let mut first = new;
        for operand in step.released().filter(is_real) {
            first.push(operand);
            first.extend(func.only_user(operand));
        }
        for change in step.provenance() {
            if let Provenance::Moved(moved) = *change {
                self.push(func[moved].operands.iter().filter_map(|operand| operand.as_inst()));
            }
        }
        let mut seen = FxHashSet::default();
        first.retain(|&inst| seen.insert(inst));
        self.push(first.into_iter().rev());
        true
    }
}
