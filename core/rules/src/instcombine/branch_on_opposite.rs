//! A branch on `!p` becomes a branch on `p`, with its two targets exchanged.
//!
//! ```text
//! %stop = xor i1 %go, true
//! br i1 %stop, label %end, label %body    →    br i1 %go, label %body, label %end
//! ```

use phiscope_analysis::values::as_not;
use phiscope_ir::{Editor, Function, Inst, Op, Value};

use super::shapes::edits::exchange_choices;
use super::shapes::reachable;
use crate::rule::found;
use crate::support::dead::remove_if_dead;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "branch-on-opposite",
    title: "Branch on the opposite",
    concept: "canonical form",
    llvm: "InstCombinerImpl::visitBranchInst",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Exchange {
    branch: Inst,
    opposite: Value,
}

fn find(search: &mut Search, branch: Inst) -> Option<Exchange> {
    let func = search.func;
    (func[branch].op == Op::Branch).then_some(())?;
    let opposite = as_not(func, func[branch].operands[0]).filter(|value| !value.is_const())?;
    reachable(search, branch)?;
    Some(Exchange { branch, opposite })
}

impl Rewrite for Exchange {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Test {opposite} and exchange the two targets, because {condition} is only its opposite.",
            opposite = self.opposite,
            condition = func[self.branch].operands[0]
        ))
        .lighting([self.branch])
    }

    fn apply(&self, edit: &mut Editor) {
        let condition = edit[self.branch].operands[0];
        exchange_choices(edit, self.branch, self.opposite);
        remove_if_dead(edit, condition);
    }
}
