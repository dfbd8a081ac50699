//! A call is marked `tail` if the callee cannot use the caller's stack slots.
//!
//! ```text
//! %n = call i32 @next()     →     %n = tail call i32 @next()
//! ```
//!
//! The mark does not say that the call comes last. If it does come last, the mark lets the code
//! generator give up the caller's frame and jump to the callee.

use phiscope_analysis::CallSite;
use phiscope_ir::{Call, Editor, Function, Inst, Op, TailKind};

use super::stack_use::{MAY_BE_TAIL, STACK_UNUSED, StackUse, check_tail};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "mark-tail-call",
    title: "Mark a call as `tail`",
    concept: "tail call",
    llvm: "markTails",
    conditions: &[&MAY_BE_TAIL, &STACK_UNUSED],
    finders: &[Finder::Inst(|search, call| found(find(search, call)))],
};

struct Unmarked(Inst);

fn find(search: &mut Search, call: Inst) -> Option<Unmarked> {
    let func = search.func;
    let site = matches!(func[call].op, Op::Call(_)).then(|| CallSite::of(func, call))??;
    let is_marked = site.call.tail.is_some_and(|kind| kind != TailKind::NoTail);
    // `stackrestore` changes slots without having their addresses.
    let never_marked = ["stackrestore", "pseudoprobe", "lifetime"];
    if is_marked
        || never_marked.iter().any(|name| site.is_intrinsic(name))
        || !search.remembered::<StackUse>().reaches(func.block_of(call))
    {
        return None;
    }
    check_tail(search, call)?;
    // A wrong mark shows only in machine code, so forcing one would show nothing here.
    check_tail(&mut search.quietly(), call)?;
    Some(Unmarked(call))
}

impl Rewrite for Unmarked {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Add the mark `tail` to {call}, because the callee cannot reach any of this \
             function's stack slots.",
            call = self.0
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let Op::Call(call) = edit[self.0].op else { return };
        let marked = Call { tail: Some(TailKind::Tail), ..edit.context[call].clone() };
        let op = Op::Call(edit.context.intern_call(marked));
        edit.amend(self.0, |data| data.op = op);
    }
}
