//! A stack slot of an inlined copy is removed, if only the code that was pruned used it.
//!
//! ```text
//! %buffer.i = alloca [8 x i8]
//! call void @llvm.lifetime.start.p0(ptr %buffer.i)   →   (nothing)
//! call void @llvm.lifetime.end.p0(ptr %buffer.i)
//! ```

use phiscope_analysis::is_intrinsic;
use phiscope_ir::{Editor, Function, Inst, Op};

use super::copy::InlinedCopy;
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-inlined-slot",
    title: "Remove an unused inlined slot",
    concept: "dead-code elimination",
    llvm: "InlineFunction",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Remove {
    slot: Inst,
}

fn find(search: &mut Search, slot: Inst) -> Option<Remove> {
    let func = search.func;
    let is_unused = matches!(func[slot].op, Op::Alloca { .. })
        && InlinedCopy::of(search)?.has_inst(slot)
        && func.users(slot).all(|user| is_intrinsic(func, user, "lifetime"));
    is_unused.then_some(Remove { slot })
}

impl Rewrite for Remove {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Remove the slot {slot}, because nothing reads it or writes it.",
            slot = self.slot
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        for marker in Vec::from_iter(edit.users(self.slot)) {
            edit.remove(marker);
        }
        edit.remove(self.slot);
    }
}
