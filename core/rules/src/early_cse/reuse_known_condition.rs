//! A test that a branch or an assumption has already settled is replaced by its outcome.
//!
//! ```text
//! entry:  %small = icmp slt i32 %n, 10
//!         br i1 %small, label %then, label %done
//! then:   %again = icmp sgt i32 10, %n          →
//!         ret i1 %again                               ret i1 true
//! ```

use phiscope_analysis::is_intrinsic;
use phiscope_ir::{Editor, Function, Inst, Op};

use super::{Kind, Lookup};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "reuse-known-condition",
    title: "Reuse the outcome of a test",
    concept: "correlated branches",
    llvm: "EarlyCSE::handleBranchCondition",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Settled {
    /// The repeated test, or a guard that checks `earlier` again.
    inst: Inst,
    earlier: Inst,
    holds: bool,
    by: Inst,
}

fn find(search: &mut Search, inst: Inst) -> Option<Settled> {
    let lookup = Lookup::of(search, inst).filter(|lookup| lookup.is_in_scope)?;
    let Kind::Condition { holds, by } = lookup.entry.kind else { return None };
    let is_done = is_guard(search.func, inst) && search.func[inst].operands[0].is_const();
    (!is_done && !is_intrinsic(search.func, inst, "assume")).then_some(Settled {
        inst,
        earlier: lookup.entry.inst,
        holds,
        by,
    })
}

fn is_guard(func: &Function, inst: Inst) -> bool {
    is_intrinsic(func, inst, "experimental.guard")
}

impl Rewrite for Settled {
    fn explain(&self, func: &Function) -> Explanation {
        let Settled { inst, earlier, holds, by } = *self;
        let source = match func[by].op {
            Op::Branch => say!("the branch in {block}", block = func.block_of(by)),
            _ => say!("{by}", by),
        };
        let template = match is_guard(func, inst) {
            true => {
                "Replace the condition of {inst} with {value}, because {source} has shown that {earlier} is {holds} here."
            }
            false => {
                "Replace {inst} with {value}, because it repeats {earlier}, and {source} has shown that {earlier} is {holds} here."
            }
        };
        let value = func.context.bool(holds);
        Explanation::new(say!(template, inst, value, earlier, source, holds))
    }

    fn apply(&self, edit: &mut Editor) {
        let value = edit.context.bool(self.holds);
        match is_guard(edit, self.inst) {
            true => edit.set_operand(self.inst, 0, value),
            false => edit.replace(self.inst, value),
        }
    }
}
