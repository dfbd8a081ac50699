//! Where control can arrive only by one edge of a branch, the branch's condition is a constant.
//!
//! ```text
//!       br i1 %ok, label %yes, label %no            br i1 %ok, label %yes, label %no
//! yes:  %code = zext i1 %ok to i32         →  yes:  %code = zext i1 true to i32
//! ```

use phiscope_ir::{Inst, Op};

use super::shapes::conditions::outcome_before;
use super::shapes::{Edit, Edits, at, has_one_use};
use crate::rule::found;
use crate::support::build::Branch;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "use-branch-outcome",
    title: "Use the outcome of a branch",
    concept: "correlated branches",
    llvm: "InstCombinerImpl::visitBranchInst",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, block) = (search.func, search.func.block_of(inst));
    let branch = Branch::ending(func, block).filter(|branch| branch.inst == inst)?;
    let condition = branch.condition;
    if condition.is_const()
        || has_one_use(func, condition)
        || branch.targets[0] == branch.targets[1]
    {
        return None;
    }
    at(search, inst, |_, query| {
        let (mut edits, mut users) = (Vec::new(), Vec::new());
        for user in func.users(condition) {
            let data = &func[user];
            for index in (0..data.operands.len()).filter(|&index| data.operands[index] == condition)
            {
                let outcome = match data.op {
                    Op::Phi if data.blocks[index] == block => {
                        Some(branch.target(true) == func.block_of(user))
                    }
                    Op::Phi => outcome_before(query, branch, data.blocks[index]),
                    _ => outcome_before(query, branch, func.block_of(user)),
                };
                edits.extend(
                    outcome
                        .map(|outcome| Edit::SetOperand(user, index, func.context.bool(outcome))),
                );
                users.extend(outcome.map(|_| user));
            }
        }
        users.dedup();
        let reason = say!(
            "Replace {condition} with `true` or `false` in {users}, because the branch in {block} has \
             already tested it.",
            condition,
            users = &users,
            block
        );
        (!edits.is_empty()).then(|| Edits::new(func, inst, edits, reason))
    })
}
