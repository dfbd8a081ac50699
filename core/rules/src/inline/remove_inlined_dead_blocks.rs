//! The blocks of an inlined copy that this call can never reach are removed.
//!
//! ```text
//! entry:   br label %then.i        entry:   br label %then.i
//! then.i:  …                   →   then.i:  …
//! else.i:  …
//! ```

use phiscope_ir::{Block, Editor, Function, Phis};
use rustc_hash::FxHashSet;

use super::copy::InlinedCopy;
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-inlined-dead-blocks",
    title: "Remove inlined blocks that cannot run",
    concept: "unreachable-code elimination",
    llvm: "CloneAndPruneFunctionInto",
    conditions: &[],
    finders: &[Finder::Function(|search| found(find(search)))],
};

struct Remove {
    blocks: Vec<Block>,
    phis: Phis,
}

fn find(search: &mut Search) -> Option<Remove> {
    let (func, copy) = (search.func, InlinedCopy::of(search)?);
    let (mut pending, mut reached) = (vec![copy.home], FxHashSet::default());
    while let Some(block) = pending.pop() {
        let succs = func.succs(block).iter();
        pending.extend(succs.filter(|&&succ| copy.has_block(succ) && reached.insert(succ)));
    }
    let mut blocks = copy.blocks(func);
    blocks.retain(|block| !reached.contains(block));
    (!blocks.is_empty()).then_some(Remove { blocks, phis: copy.phis() })
}

impl Rewrite for Remove {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Remove {blocks}, because no path leads to {blocks|it|them} any more.",
            blocks = &self.blocks
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        edit.remove_blocks(&self.blocks, self.phis);
    }
}
