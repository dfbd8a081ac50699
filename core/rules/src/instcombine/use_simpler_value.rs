//! An instruction whose result is a constant, or a value that is already at hand, is replaced by
//! it. These are the laws of instsimplify, which instcombine tries before its own.
//!
//! ```text
//! %same = add i32 %n, 0     →
//! ret i32 %same                   ret i32 %n
//! ```

use phiscope_analysis::is_removable;
use phiscope_analysis::values::{Simplified, simplify};
use phiscope_ir::{Editor, Function, Inst};

use super::shapes::at;
use crate::rule::found;
use crate::support::dead::remove_if_dead;
use crate::support::laws::replacement;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "use-simpler-value",
    title: "Use a simpler value",
    concept: "algebraic simplification",
    llvm: "simplifyInstruction",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Simpler(Inst, Simplified);

fn find(search: &mut Search, inst: Inst) -> Option<Simpler> {
    if search.func.is_unused(inst) {
        return None;
    }
    Some(Simpler(inst, at(search, inst, |_, query| simplify(query, inst))?))
}

impl Rewrite for Simpler {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(replacement(self.0, self.1)).lighting(func.users(self.0))
    }

    fn apply(&self, edit: &mut Editor) {
        let Simpler(inst, Simplified { value, .. }) = *self;
        if !is_removable(edit, inst) {
            return edit.replace_uses(inst.into(), value);
        }
        edit.replace(inst, value);
        edit[inst].operands.clone().into_iter().for_each(|operand| remove_if_dead(edit, operand));
    }
}
