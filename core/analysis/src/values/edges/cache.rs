//! The answers that have been worked out. Like LLVM's, they outlive a step that cannot change
//! them: a long chain of tests would otherwise be walked again after each edge that is threaded.

use std::cell::RefCell;

use phiscope_ir::{Block, Function, Inst, Record, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Fact;

#[derive(Default)]
pub struct EdgeFactCache(pub(super) RefCell<Answers>);

#[derive(Default)]
pub(super) struct Answers {
    /// Of the function that they are about.
    pub version: u64,
    blocks: FxHashMap<Block, BlockAnswers>,
    /// The questions on the stack. Meeting one again means a loop.
    pub open: FxHashSet<(Value, Block)>,
    /// The block of the question that is being worked on.
    pub asker: Option<Block>,
    pub out_of_steps: bool,
}

#[derive(Default)]
struct BlockAnswers {
    /// What holds of each value throughout the block.
    facts: FxHashMap<Value, Fact>,
    /// The blocks whose facts were worked out from these, or from this block's branch.
    readers: FxHashSet<Block>,
}

impl Answers {
    pub fn get(&mut self, value: Value, block: Block) -> Option<Fact> {
        self.note_reading(block);
        self.blocks.get(&block)?.facts.get(&value).cloned()
    }

    pub fn set(&mut self, value: Value, block: Block, fact: Fact) {
        self.blocks.entry(block).or_default().facts.insert(value, fact);
    }

    pub fn note_reading(&mut self, block: Block) {
        if let Some(asker) = self.asker.filter(|&asker| asker != block) {
            self.blocks.entry(block).or_default().readers.insert(asker);
        }
    }
}

impl EdgeFactCache {
    /// Forgets what a step may have changed, and whatever was worked out from that. Without this
    /// call after each step, all is forgotten. The step made the instructions from `first_new` on.
    pub fn follow(&mut self, func: &Function, step: &Record, first_new: Inst) {
        let answers = self.0.get_mut();
        answers.version = func.version();
        if answers.blocks.is_empty() {
            return;
        }
        // A flag or a promise that is dropped may have been relied on anywhere.
        if step.rewritten().any(|inst| inst < first_new && !func[inst].op.is_terminator()) {
            return answers.blocks.clear();
        }
        let mut stale = step.touched_blocks(func);
        while let Some(block) = stale.pop() {
            stale.extend(answers.blocks.remove(&block).into_iter().flat_map(|it| it.readers));
        }
    }
}
