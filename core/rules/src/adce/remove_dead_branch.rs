//! A branch becomes a jump if no live instruction depends on which way it goes.
//!
//! ```text
//! entry:  br i1 %c, label %then, label %done     →     entry:  br label %done
//! then:   br label %done                               then:   br label %done
//! done:   ret i32 %n                                   done:   ret i32 %n
//! ```
//!
//! In a loop, the branch may decide a value that its own condition is later computed from. Then
//! neither can go first, and they go together.

use phiscope_ir::{Block, Editor, Function, Inst};

use super::marking::{Marking, is_choice, mention};
use super::sweep::{Sweep, dependent_of_group, remove};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-dead-branch",
    title: "Remove a dead branch",
    concept: "control dependent",
    llvm: "updateDeadRegions",
    conditions: &[&UNMARKED, &NOTHING_DEPENDS],
    finders: &[Finder::Inst(|search, branch| found(find(search, branch)))],
};

static UNMARKED: Condition = Condition::correct(
    "unmarked",
    "No live instruction depends on which way it goes",
    "The branch in {block} is live, because {reason}",
)
.obvious();

static NOTHING_DEPENDS: Condition = Condition::correct(
    "nothing-depends",
    "The dead code that depended on it is gone",
    "{culprit} comes after the branch in {block}, and may be safe only because of it. It is dead \
     too, and must be removed first",
);

struct DeadBranch {
    /// Each with its new target. The first is the one that was asked about.
    branches: Vec<(Inst, Block)>,
    /// The values that both depend on the branches and decide them.
    values: Vec<Inst>,
}

fn find(search: &mut Search, branch: Inst) -> Option<DeadBranch> {
    let func = search.func;
    if !is_choice(func, branch) {
        return None;
    }
    let (block, live) = (func.block_of(branch), search.remembered::<Marking>().reason(branch));
    search.shortcut(live.is_none())?;
    let (sweep, alone) = (search.remembered::<Sweep>(), [branch]);
    let group = if live.is_some() { &alone } else { sweep.group_at(branch)? };
    let reason = live.map(|reason| reason.clause(func, branch));
    check!(search, UNMARKED, live.is_none(), block, reason);
    if live.is_none() {
        let dependent = dependent_of_group(search, branch).map(|inst| mention(func, inst));
        check_none!(search, NOTHING_DEPENDS, dependent, block);
    }
    let (branches, values) = group.split_at(group.partition_point(|&inst| is_choice(func, inst)));
    let branches = branches.iter().map(|&branch| (branch, sweep.target(func, branch))).collect();
    Some(DeadBranch { branches, values: values.to_vec() })
}

impl Rewrite for DeadBranch {
    fn explain(&self, func: &Function) -> Explanation {
        let (branch, target) = self.branches[0];
        let others = self.branches[1..].iter().map(|&(other, _)| func.block_of(other));
        let others = (self.branches.len() > 1).then(|| {
            say!(
                " The {blocks|branch|branches} in {blocks} also {blocks|becomes a jump|become \
                 jumps}.",
                blocks = Mention::list(others)
            )
        });
        let values = (!self.values.is_empty()).then(|| {
            say!(
                " Remove {values} in the same step, because {values|it|they} and the branch \
                 depend on each other.",
                values = &self.values
            )
        });
        Explanation::new(say!(
            "Replace the branch in {block} with a jump to {target}, because no live instruction \
             depends on which way it goes.{values}{others}",
            block = func.block_of(branch),
            target,
            values,
            others
        ))
        .lighting(self.branches.iter().map(|&(branch, _)| branch))
    }

    fn apply(&self, edit: &mut Editor) {
        remove(edit, &self.values, &self.branches);
    }
}
