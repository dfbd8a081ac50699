//! A block that inlining made is merged with its only predecessor.
//!
//! ```text
//! then.i:    %y.i = …                 max.exit:  %y.i = …
//!            br label %max.exit   →              %z = …
//! max.exit:  %z = …
//! ```

use phiscope_ir::{Block, Editor, Function, Inst, Op};

use super::copy::InlinedCopy;
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "merge-inlined-blocks",
    title: "Merge two inlined blocks",
    concept: "block merging",
    llvm: "InlineFunction",
    conditions: &[],
    finders: &[Finder::Block(|search, block| found(find(search, block)))],
};

struct Merge {
    pred: Block,
    block: Block,
    /// The block after the call keeps its place, and takes in the callee's last block.
    keeps_block: bool,
}

fn find(search: &mut Search, block: Block) -> Option<Merge> {
    let (func, copy) = (search.func, InlinedCopy::of(search).filter(|copy| copy.is_new(block))?);
    let pred = func.single_pred(block).filter(|&pred| pred != block)?;
    // A phi that is its own input, in unreachable code, has no value to be replaced by.
    let is_own_input = |phi: Inst| func[phi].operands.contains(&phi.into());
    let is_plain = func[func.terminator(pred)].op == Op::Jump
        && !func.is_address_taken(block)
        && !func.phis(block).any(is_own_input);
    let keeps_block = Some(block) == copy.exit && copy.has_block(pred);
    is_plain.then_some(Merge { pred, block, keeps_block })
}

impl Rewrite for Merge {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Merge {pred} and {block}, because {pred} always goes to {block} and is its only \
             predecessor.",
            pred = self.pred,
            block = self.block
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        if self.keeps_block {
            edit.merge_into_succ(self.pred, self.block);
        } else {
            edit.merge_into_pred(self.block, self.pred);
        }
    }
}
