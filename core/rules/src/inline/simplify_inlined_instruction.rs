//! An instruction of an inlined copy is simplified, now that its arguments are known.
//!
//! ```text
//! %square.i = mul i32 3, 3          →
//! %sum = add i32 %x, %square.i          %sum = add i32 %x, 9
//! ```

use phiscope_analysis::is_removable;
use phiscope_analysis::values::{Query, Simplified, fold_constant, simplify, simplify_data};
use phiscope_ir::{Editor, Function, Inst, Op};

use super::copy::InlinedCopy;
use crate::rule::found;
use crate::support::laws::replacement;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "simplify-inlined-instruction",
    title: "Simplify an inlined instruction",
    concept: "algebraic simplification",
    llvm: "CloneAndPruneFunctionInto",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Replace {
    inst: Inst,
    simpler: Simplified,
}

fn find(search: &mut Search, inst: Inst) -> Option<Replace> {
    let copy = InlinedCopy::of(search).filter(|copy| copy.has_inst(inst))?;
    let (func, data) = (search.func, &search.func[inst]);
    if copy.folds_only_constants {
        fold_constant(func, data).filter(|_| data.op != Op::Phi && is_removable(func, inst))?;
    } else if func.block_of(inst) == copy.home && data.op != Op::Phi {
        // LLVM has not linked the copy in yet, so it cannot use the caller's branches.
        simplify_data(Query::new(func), data)?;
    }
    let simpler = simplify(Query::new(func), inst)?;
    (is_removable(func, inst) || !func.is_unused(inst)).then_some(Replace { inst, simpler })
}

impl Rewrite for Replace {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(replacement(self.inst, self.simpler))
    }

    fn apply(&self, edit: &mut Editor) {
        if is_removable(edit, self.inst) {
            edit.replace(self.inst, self.simpler.value);
        } else {
            edit.replace_uses(self.inst.into(), self.simpler.value);
        }
    }
}
