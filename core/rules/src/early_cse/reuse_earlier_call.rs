//! A second call with the same arguments is replaced by the first, if the function only reads
//! memory and memory has not changed. So is one that only writes, since it writes the same again.
//!
//! ```text
//! %first = call i64 @length(ptr %s)            %first = call i64 @length(ptr %s)
//! %again = call i64 @length(ptr %s)      →
//! %sum = add i64 %first, %again                %sum = add i64 %first, %first
//! ```

use phiscope_analysis::{CallSite, are_identical, may_read, may_write};
use phiscope_ir::{Editor, Function, Inst, Op, Type};

use super::conditions::{DOMINATES, UNCHANGED, check_dominates, check_unchanged};
use super::{Kind, Lookup};
use crate::rule::found;
use crate::support::reuse::weaken_for_reuse;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "reuse-earlier-call",
    title: "Reuse an earlier call",
    concept: "common-subexpression elimination",
    llvm: "CallValue::canHandle",
    conditions: &[&REPEATABLE, &DOMINATES, &UNCHANGED],
    finders: &[Finder::Inst(|search, call| found(find(search, call)))],
};

static REPEATABLE: Condition = Condition::correct(
    "repeatable",
    "The function does not both read and write memory",
    "{earlier} and {call} are the same call, but the function may read and write memory, so the \
     second may give another result",
);

/// How far up its block "why not" looks for a twin of a call that is never in the table.
const MAX_DISTANCE: usize = 50;

struct CalledAgain {
    call: Inst,
    earlier: Inst,
}

fn find(search: &mut Search, call: Inst) -> Option<CalledAgain> {
    let func = search.func;
    if !matches!(func[call].op, Op::Call(_)) || CallSite::of(func, call)?.is_must_tail() {
        return None;
    }
    let Some(lookup) = Lookup::of(search, call) else { return refuse_effects(search, call) };
    let earlier = (lookup.entry.kind == Kind::Memory).then_some(lookup.entry.inst)?;
    // A call that is made for its effect is not a repeated computation.
    if func[call].ty == Type::Void && !lookup.is_usable() {
        return None;
    }
    check!(search, REPEATABLE, true);
    check_dominates(search, lookup)?;
    check_unchanged(search, lookup)?;
    Some(CalledAgain { call, earlier })
}

fn refuse_effects(search: &mut Search, call: Inst) -> Option<CalledAgain> {
    let func = search.func;
    search.shortcut(false)?;
    if func.is_unused(call) || !may_read(func, call) || !may_write(func, call) {
        return None;
    }
    let mut above = func.insts_before(call).take(MAX_DISTANCE);
    let earlier = above.find(|&other| are_identical(func, other, call))?;
    check!(search, REPEATABLE, false, earlier, call);
    Some(CalledAgain { call, earlier })
}

impl Rewrite for CalledAgain {
    fn explain(&self, func: &Function) -> Explanation {
        let CalledAgain { call, earlier } = *self;
        let action = match func[call].ty {
            Type::Void => say!("Remove {call}, because it repeats an earlier call", call),
            _ => say!("Replace {call} with {earlier}, which made the same call", call, earlier),
        };
        let effect = if may_write(func, call) { "only writes" } else { "at most reads" };
        Explanation::new(say!(
            "{action}. The function {effect} memory, and nothing writes to memory between the two \
             calls.",
            action,
            effect
        ))
        .lighting([earlier])
    }

    fn apply(&self, edit: &mut Editor) {
        weaken_for_reuse(edit, self.earlier, self.call);
        edit.replace(self.call, self.earlier);
    }
}
