//! The answers that have been worked out. Like LLVM's, they outlive a step that cannot change
//! them: a long chain of tests would otherwise be walked again after each edge that is threaded.
//!
//! LLVM also keeps the answer "unknown" after a step that would let it find a better one. That is
//! always safe, and it decides which edges are threaded, so a pass can ask for the same.

use std::cell::RefCell;

use phiscope_ir::{Block, Function, Inst, Record, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{EdgeFacts, Fact};
use crate::{Analyses, Analysis, DependsOn};

pub(super) struct EdgeFactCache(pub(super) RefCell<Answers>);

#[derive(Default)]
pub(super) struct Answers {
    blocks: FxHashMap<Block, BlockAnswers>,
    /// The questions on the stack. Meeting one again means a loop.
    pub open: FxHashSet<(Value, Block)>,
    /// The block of the question that is being worked on.
    pub reader: Option<Block>,
    pub out_of_steps: bool,
    keeps_unknowns: bool,
}

#[derive(Default)]
struct BlockAnswers {
    /// What holds of each value throughout the block.
    facts: FxHashMap<Value, Fact>,
    /// The pointers that the block was searched for, and does not read or write through.
    unaccessed: FxHashSet<Value>,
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

    /// Whether `block` reads or writes through `object`. `search` finds out, unless the answer
    /// was no before.
    pub fn accesses(&mut self, block: Block, object: Value, search: impl Fn() -> bool) -> bool {
        let unaccessed = &mut self.blocks.entry(block).or_default().unaccessed;
        let accesses = !unaccessed.contains(&object) && search();
        unaccessed.extend((!accesses).then_some(object));
        accesses
    }

    pub fn note_reading(&mut self, block: Block) {
        if let Some(reader) = self.reader.filter(|&reader| reader != block) {
            self.blocks.entry(block).or_default().readers.insert(reader);
        }
    }
}

impl EdgeFacts<'_> {
    /// Forgets every answer, and says whether "unknown" is to outlive the steps that follow.
    pub fn restart(&self, keeps_unknowns: bool) {
        *self.cache.0.borrow_mut() = Answers { keeps_unknowns, ..Answers::default() };
    }

    /// Asks again about the values that were unknown in `block`.
    pub fn forget_unknowns(&self, block: Block) {
        if let Some(answers) = self.cache.0.borrow_mut().blocks.get_mut(&block) {
            answers.facts.retain(|_, fact| *fact != Fact::Unknown);
            answers.unaccessed.clear();
        }
    }

    /// An edge into `block` now goes to `dest`. With one path fewer, the values that were unknown
    /// in `block` may be known there, and in the blocks that it leads to.
    pub fn note_threading(&self, block: Block, dest: Block) {
        let blocks = &mut self.cache.0.borrow_mut().blocks;
        let facts = blocks.get(&block).into_iter().flat_map(|answers| &answers.facts);
        let unknown: FxHashSet<Value> =
            facts.filter(|(_, fact)| **fact == Fact::Unknown).map(|(&value, _)| value).collect();
        let mut waiting = vec![block];
        while let Some(next) = waiting.pop() {
            let Some(answers) = blocks.get_mut(&next).filter(|_| next != dest) else { continue };
            let count = answers.facts.len();
            answers.facts.retain(|value, fact| *fact != Fact::Unknown || !unknown.contains(value));
            if answers.facts.len() < count {
                waiting.extend(self.func.succs(next));
            }
        }
    }
}

impl Analysis for EdgeFactCache {
    /// The answers are worked out one by one, as they are asked for.
    fn compute(_: &Function, _: &Analyses) -> EdgeFactCache {
        EdgeFactCache(RefCell::default())
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }

    /// Forgets what the step may have changed, and whatever was worked out from that.
    fn update(&self, func: &Function, step: &Record, first_new: Inst) -> bool {
        let Answers { blocks, keeps_unknowns, .. } = &mut *self.0.borrow_mut();
        let mut stale = step.touched_blocks(func);
        // A flag or a promise that is dropped may have been relied on anywhere.
        if step.rewritten().any(|inst| inst < first_new && !func[inst].op.is_terminator()) {
            stale.extend(blocks.keys());
        }
        while let Some(block) = stale.pop() {
            let Some(mut answers) = blocks.remove(&block) else { continue };
            stale.extend(answers.readers.drain());
            if *keeps_unknowns {
                answers.facts.retain(|_, fact| *fact == Fact::Unknown);
                blocks.insert(block, answers);
            }
        }
        true
    }
}
