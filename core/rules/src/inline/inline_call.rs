//! A call is replaced with a copy of the callee's body.
//!
//! ```text
//! entry:  %m = call i32 @max(i32 %a, i32 0)       entry:     %c.i = icmp sgt i32 %a, 0
//!         ret i32 %m                          →              br i1 %c.i, label %x.i, label %y.i
//!                                                 x.i:       br label %max.exit
//!                                                 y.i:       br label %max.exit
//!                                                 max.exit:  %m = phi i32 [%a, %x.i], [0, %y.i]
//!                                                            ret i32 %m
//! ```

use std::rc::Rc;

use phiscope_analysis::CallSite;
use phiscope_ir::{Editor, Function, Inst, Linkage, Name, Op};
use phiscope_llvm::spell_name;

use super::cost::{Detail, Estimate, Veto};
use super::limit::{THRESHOLD, Threshold};
use super::obstacles::{difference_in_settings, uncopyable_part, unusual_call};
use super::splice::{reachable_blocks, slots_of, splice};
use super::visit::{Ban, Visit};
use super::{Callees, called_function, direct_calls};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "inline-call",
    title: "Inline a call",
    concept: "inlining",
    llvm: "InlineFunction",
    conditions: &[
        &NOT_NOINLINE,
        &FINAL_BODY,
        &PLAIN_CALL,
        &SAME_SETTINGS,
        &COPYABLE,
        &NOT_RECURSIVE,
        &NO_VETO,
        &CHEAP,
    ],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static NOT_NOINLINE: Condition = Condition::profitable(
    "not-noinline",
    "Neither {callee} nor the call is marked `noinline`",
    "{marked} is marked `noinline`",
)
.rarely_fails();
static FINAL_BODY: Condition = Condition::correct(
    "final-body",
    "The linker cannot replace {callee} with another function",
    "{callee} is `weak` or `linkonce`, so the linker may replace it with another function",
)
.rarely_fails();
static PLAIN_CALL: Condition = Condition::possible(
    "plain-call",
    "The call passes its arguments in an ordinary way",
    "The call of {callee} {culprit}",
)
.rarely_fails();
static SAME_SETTINGS: Condition = Condition::possible(
    "same-settings",
    "The two functions are compiled with settings that agree",
    "This function and {callee} differ in {culprit}",
)
.rarely_fails();
static COPYABLE: Condition = Condition::possible(
    "copyable",
    "Nothing in {callee} depends on having a stack frame of its own",
    "The body of {callee} cannot be copied, because it {culprit}",
)
.rarely_fails();
static NOT_RECURSIVE: Condition = Condition::profitable(
    "not-recursive",
    "Inlining {callee} does not lead to another call of it",
    "{callee} is recursive, so inlining it could go on for ever",
);
static NO_VETO: Condition = Condition::profitable(
    "no-veto",
    "Nothing else rules the call out",
    "The call of {callee} is left alone, because {culprit}",
)
.rarely_fails();
static CHEAP: Condition = Condition::profitable(
    "cheap",
    "The call costs {cost} and the limit is {limit}{remark}",
    "The call costs {cost} and the limit is {limit}{remark}",
)
.set_by(&THRESHOLD);

struct Inline {
    visit: Rc<Visit>,
    reason: Reason,
}

enum Reason {
    Always,
    Cheap,
    LastCall,
    Forced,
}

fn find(search: &mut Search, call: Inst) -> Option<Inline> {
    let (func, name) = (search.func, called_function(search.func, call)?);
    let (site, callee) = (CallSite::of(func, call)?, || global(func, name));
    let is_marked = func.context.has_attribute(site.call.signature.attrs, "noinline");
    let is_always = site.has("alwaysinline") && !is_marked;
    let is_allowed = is_always || !site.has("noinline");
    // clang marks every function at -O0, and this way their bodies are not read.
    search.shortcut(is_allowed)?;
    if Callees::of(func).is_some_and(|callees| !callees.defines(name)) {
        return None;
    }
    let visit = Visit::of(search, call)?;
    let marked = || if is_marked { "The call".into() } else { callee() };
    check!(search, NOT_NOINLINE, is_allowed, callee = callee(), marked = marked());
    let is_final = func.context.global(name)?.linkage == Linkage::Exact;
    check!(search, FINAL_BODY, is_final, callee = callee());
    check_none!(search, PLAIN_CALL, unusual_call(func, call), callee = callee());
    let difference = difference_in_settings(func, &visit.callee);
    check_none!(search, SAME_SETTINGS, difference, callee = callee());

    // A search that takes the shortcut wants only the outcome.
    let detail = search.shortcut(false).map_or(Detail::Outcome, |()| Detail::Total);
    let estimate = Estimate::new(func, &visit, Threshold::of(search.options), detail, true);
    let is_cheap = is_always || estimate.is_cheap();
    search.shortcut(is_cheap)?;
    check_none!(search, COPYABLE, uncopyable_part(func, &visit.callee), callee = callee());
    let veto = match is_always {
        true => direct_calls(&visit.callee).any(|(_, own)| own == name).then_some(Veto::Recursive),
        false => estimate.veto,
    };
    let is_recursive = visit.mark.ban == Some(Ban::Cycle) || veto == Some(Veto::Recursive);
    check!(search, NOT_RECURSIVE, !is_recursive, callee = callee());
    let veto = match (visit.mark.ban, veto) {
        (Some(Ban::UnusedCaller), _) => Some("this function is internal and nothing calls it"),
        (Some(Ban::ModuleTooLarge), _) => Some("inlining has already made the module very large"),
        (_, Some(Veto::LargeFrame)) => Some("it would add a large frame to a recursive function"),
        (_, Some(Veto::NoDuplicate)) => Some("it makes a `noduplicate` call"),
        _ => None,
    };
    check_none!(search, NO_VETO, veto, callee = callee());
    if !is_always {
        let Estimate { cost, limit, .. } = estimate;
        let (cost, remark) = (|| cost.to_string(), || estimate.remark());
        check!(search, CHEAP, is_cheap, cost = cost(), limit = limit.total(), remark = remark());
        if let Some(needed) = estimate.needed_threshold() {
            search.note_needed(needed);
        }
    }
    let reason = match () {
        () if !(is_allowed && is_final && is_cheap) || is_recursive || veto.is_some() => {
            Reason::Forced
        }
        () if is_always => Reason::Always,
        () if estimate.has_last_call_bonus => Reason::LastCall,
        () => Reason::Cheap,
    };
    Some(Inline { visit, reason })
}

pub(super) fn global(func: &Function, name: Name) -> Mention {
    Mention::code(format!("@{}", spell_name(&func.context, name)))
}

impl Rewrite for Inline {
    fn explain(&self, func: &Function) -> Explanation {
        let Visit { call, callee, .. } = &*self.visit;
        let because = match self.reason {
            Reason::Always => ", because it is marked `alwaysinline`",
            Reason::Cheap => ", because the copy costs less than the limit",
            Reason::LastCall => ", because nothing else uses that function",
            Reason::Forced => "",
        };
        let is_return = |block: &_| callee[callee.terminator(*block)].op == Op::Ret;
        let returns = reachable_blocks(callee).into_iter().filter(is_return).count();
        let meeting = (returns > 1 && !func.is_unused(*call))
            .then(|| say!(" Its {returns} returns meet in a phi.", returns));
        let reason = say!(
            "Replace the call of {callee} with a copy of its body{because}.{args|| The argument \
             takes the place of the parameter.| The arguments take the place of the \
             parameters.}{meeting}{slots|| Its stack slot moves to the entry block.| Its stack \
             slots move to the entry block.}",
            callee = global(func, callee.name),
            because,
            args = callee.args().len(),
            meeting,
            slots = slots_of(callee).count()
        );
        Explanation::new(reason).lighting([*call])
    }

    fn apply(&self, edit: &mut Editor) {
        splice(edit, self.visit.call, &self.visit.callee);
    }
}
