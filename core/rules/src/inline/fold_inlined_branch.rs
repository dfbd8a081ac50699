//! A branch of an inlined copy that can go only one way becomes a jump.
//!
//! ```text
//! br i1 true, label %then.i, label %else.i   →   br label %then.i
//! ```

use phiscope_ir::{Block, Editor, Function, InstData, Op, Phis, Value};

use super::copy::InlinedCopy;
use crate::rule::found;
use crate::support::metadata::copy_metadata;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "fold-inlined-branch",
    title: "Fold an inlined branch",
    concept: "branch folding",
    llvm: "CloneAndPruneFunctionInto",
    conditions: &[],
    finders: &[Finder::Block(|search, block| found(find(search, block)))],
};

struct Fold {
    block: Block,
    target: Block,
    /// What it tests, if that is a constant. Otherwise all its edges lead to the target.
    known: Option<Value>,
    phis: Phis,
}

fn find(search: &mut Search, block: Block) -> Option<Fold> {
    let (func, branch) = (search.func, search.func.terminator(block));
    let copy = InlinedCopy::of(search).filter(|copy| copy.has_inst(branch))?;
    let tested = *func[branch].operands.first()?;
    let taken = taken_edge(func, &func[branch], tested);
    let is_branch = matches!(func[branch].op, Op::Branch | Op::Switch);
    let only = func.unique_succ(block).filter(|_| is_branch && !copy.folds_only_constants);
    Some(Fold { block, target: taken.or(only)?, known: taken.map(|_| tested), phis: copy.phis() })
}

/// Where a `br` or a `switch` goes if what it tests is `tested`, and that is a number.
pub(super) fn taken_edge(func: &Function, branch: &InstData, tested: Value) -> Option<Block> {
    let number = func.context.as_int(tested)?;
    match branch.op {
        Op::Branch => Some(branch.blocks[usize::from(number.is_zero())]),
        Op::Switch => {
            let case = branch.cases().find(|&(value, _)| value == tested);
            Some(case.map_or(branch.blocks[0], |(_, target)| target))
        }
        _ => None,
    }
}

impl Rewrite for Fold {
    fn explain(&self, _: &Function) -> Explanation {
        let Fold { block, target, known, .. } = *self;
        let because = match known {
            Some(value) => say!("what it tests is now the constant {value}", value),
            None => say!("all of its edges lead there"),
        };
        Explanation::new(say!(
            "Replace the branch of {block} with a jump to {target}, because {because}.",
            block,
            target,
            because
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let old = edit.terminator(self.block);
        let jump = edit.set_terminator(self.block, InstData::jump(self.target), None, self.phis);
        copy_metadata(edit, old, jump, &["dbg"]);
    }
}
