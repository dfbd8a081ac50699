//! A block that makes a recursive call, and then jumps to a block that only returns, gets a `ret`
//! of its own. The call may then be a tail call.
//!
//! ```text
//! again:  %r = call i32 @f(i32 %m)                  again:  %r = call i32 @f(i32 %m)
//!         br label %done                      →             ret i32 %r
//! done:   %v = phi i32 [ %r, %again ], …
//!         ret i32 %v
//! ```

use phiscope_ir::{Block, Editor, Function, Inst, Op, Phis};

use super::tail_call::{check_candidate, is_last_recursion, is_recursive};
use crate::rule::found;
use crate::support::build::jump_target;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "copy-return-to-recursive-call",
    title: "Copy a return to a recursive call",
    concept: "tail duplication",
    llvm: "FoldReturnIntoUncondBranch",
    conditions: &[],
    finders: &[Finder::Inst(|search, call| found(find(search, call)))],
};

struct SharedReturn {
    call: Inst,
    block: Block,
    exit: Block,
}

/// The block that `block` jumps to, if that has only phis and a `ret`.
pub(super) fn return_block_after(func: &Function, block: Block) -> Option<Block> {
    jump_target(func, block).filter(|&exit| func[func.first_non_phi(exit)].op == Op::Ret)
}

fn find(search: &mut Search, call: Inst) -> Option<SharedReturn> {
    let (func, block) = (search.func, search.func.block_of(call));
    if !is_recursive(func, call) || !is_last_recursion(func, call) {
        return None;
    }
    let exit = return_block_after(func, block)?;
    // The rules that make the loop say what is wrong with a call that fails this.
    check_candidate(&mut search.quietly(), call)?;
    Some(SharedReturn { call, block, exit })
}

impl Rewrite for SharedReturn {
    fn explain(&self, func: &Function) -> Explanation {
        let SharedReturn { call, block, exit } = *self;
        let is_last = func.single_pred(exit).is_some() && !func.is_address_taken(exit);
        Explanation::new(say!(
            "Copy the `ret` of {exit} into {block}, so that this block returns after its \
             recursive call.{gone}",
            exit,
            block,
            gone = is_last.then(|| say!(" Nothing else leads to {exit}, so it is removed.", exit))
        ))
        .lighting([call])
    }

    fn apply(&self, edit: &mut Editor) {
        let (block, exit, original) = (self.block, self.exit, edit.terminator(self.exit));
        let mut ret = edit[original].clone();
        for result in &mut ret.operands {
            let phi = edit.defined_in(*result, exit);
            *result = phi.and_then(|phi| edit[phi].incoming(block)).unwrap_or(*result);
        }
        let copy = edit.set_terminator(block, ret, None, Phis::Fold);
        edit.note_copy(original, copy);
        if edit.preds(exit).len() == 0 && !edit.is_address_taken(exit) {
            edit.absorb_block(exit, block, Phis::Fold);
        }
    }
}
