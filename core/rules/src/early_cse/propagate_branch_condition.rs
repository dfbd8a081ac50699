//! Below one edge of a branch, the branch's condition is a constant.
//!
//! ```text
//! entry:  br i1 %small, label %then, label %done        entry:  br i1 %small, …
//! then:   %n = select i1 %small, i32 1, i32 2      →    then:   %n = select i1 true, i32 1, i32 2
//! ```
//!
//! If `a && b` is true then so are `a` and `b`, and if `a || b` is false then so are both.

use phiscope_analysis::is_expression;
use phiscope_analysis::values::{as_logical_and, as_logical_or};
use phiscope_ir::{Block, Editor, Function, Inst, Op, Value};
use rustc_hash::FxHashSet;

use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "propagate-branch-condition",
    title: "Use what a branch has tested",
    concept: "correlated branches",
    llvm: "EarlyCSE::handleBranchCondition",
    conditions: &[],
    finders: &[Finder::Block(|search, block| found(find(search, block)))],
};

struct Known {
    block: Block,
    branch: Inst,
    condition: Inst,
    holds: bool,
    /// Each user, and the index of its operand.
    uses: Vec<(Inst, usize)>,
}

/// The branch that is the only way into `block`, which way it went, and the conditions that have
/// that value.
pub(super) fn known_on_entry(func: &Function, block: Block) -> Option<(Inst, bool, Vec<Inst>)> {
    let branch = func.terminator(func.single_pred(block)?);
    if func[branch].op != Op::Branch {
        return None;
    }
    let holds = func[branch].blocks[0] == block;
    let (mut conditions, mut seen) = (Vec::new(), FxHashSet::default());
    let mut waiting = vec![func[branch].operands[0]];
    while let Some(value) = waiting.pop() {
        if let Value::Inst(condition) = value
            && is_expression(func, condition)
            && seen.insert(condition)
        {
            conditions.push(condition);
            let parts =
                if holds { as_logical_and(func, value) } else { as_logical_or(func, value) };
            waiting.extend(parts.into_iter().flat_map(<[Value; 2]>::from));
        }
    }
    Some((branch, holds, conditions))
}

fn find(search: &mut Search, block: Block) -> Option<Known> {
    let func = search.func;
    let (branch, holds, conditions) = known_on_entry(func, block)?;
    let tree = search.dominators();
    if !tree.is_reachable(block) {
        return None;
    }
    // A phi uses its operand on the edge that brings it.
    let is_below = |user: Inst, index: usize| {
        let home = func.block_of(user);
        home == block
            || tree.dominates(
                block,
                if func[user].op == Op::Phi { func[user].blocks[index] } else { home },
            )
    };
    conditions.into_iter().find_map(|condition| {
        let mut uses = Vec::new();
        let mut seen = FxHashSet::default();
        for user in func.users(condition).filter(|&user| user != branch && seen.insert(user)) {
            let operands = func[user].operands.iter().enumerate();
            let below =
                operands.filter(|&(index, &used)| used == condition && is_below(user, index));
            uses.extend(below.map(|(index, _)| (user, index)));
        }
        (!uses.is_empty()).then_some(Known { block, branch, condition, holds, uses })
    })
}

impl Rewrite for Known {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Replace {condition} with {value} in {block} and the blocks that it dominates, \
             because the branch in {pred} leads there only if {condition} is {holds}.",
            condition = self.condition,
            holds = self.holds,
            value = func.context.bool(self.holds),
            block = self.block,
            pred = func.block_of(self.branch)
        ))
        .lighting(self.uses.iter().map(|&(user, _)| user))
    }

    fn apply(&self, edit: &mut Editor) {
        let constant = edit.context.bool(self.holds);
        for &(user, index) in &self.uses {
            edit.set_operand(user, index, constant);
        }
    }
}
