//! Values that are used only to compute each other are removed together. Each has a use, so
//! counting uses would never find them.
//!
//! ```text
//! loop:  %sum = phi [ 0, %entry ], [ %more, %loop ]
//!        %more = add i32 %sum, %i                      →     loop:  …
//! ```

use phiscope_analysis::{LoopHeaders, has_side_effects};
use phiscope_ir::{Editor, Function, Inst, Op, Type};
use rustc_hash::FxHashSet;

use super::marking::{Marking, is_choice};
use super::sweep::{Sweep, dependent_of_group, remove};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-dead-cycle",
    title: "Remove a dead cycle of values",
    concept: "mark and sweep",
    llvm: "removeDeadInstructions",
    conditions: &[&UNMARKED, &NO_OTHER_USER],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static UNMARKED: Condition = Condition::correct(
    "unmarked",
    "No value in the cycle is marked live",
    "{value} is live, because {reason}",
)
.obvious();

static NO_OTHER_USER: Condition = Condition::correct(
    "no-other-user",
    "Nothing outside the cycle uses its values",
    "{culprit} still uses a value of the cycle. It is dead too, and must be removed first",
);

struct Cycle(Vec<Inst>);

fn find(search: &mut Search, inst: Inst) -> Option<Cycle> {
    let func = search.func;
    if func.is_unused(inst) {
        return None;
    }
    let marking = search.remembered::<Marking>();
    search.shortcut(marking.is_dead(func, inst))?;
    let cycle = match marking.reason(inst) {
        None => search.remembered::<Sweep>().group_at(inst)?.to_vec(),
        Some(_) => live_cycle(search, inst)?,
    };
    let is_cycle = cycle.len() > 1 || func[inst].operands.contains(&inst.into());
    if !is_cycle || is_choice(func, cycle[0]) {
        return None;
    }
    // The value that was marked first is the one that something outside the cycle needs.
    let members: FxHashSet<Inst> = cycle.iter().copied().collect();
    let live = cycle.iter().find_map(|&value| {
        let reason = marking.reason(value)?;
        reason.needed_by().is_none_or(|user| !members.contains(&user)).then_some((value, reason))
    });
    check!(
        search,
        UNMARKED,
        live.is_none(),
        value = live.map(|(value, _)| value),
        reason = live.map(|(value, reason)| reason.clause(func, value))
    );
    if live.is_none() {
        check_none!(search, NO_OTHER_USER, dependent_of_group(search, inst));
    }
    Some(Cycle(cycle))
}

/// How many values are followed from a live phi. A longer cycle is not reported as a near miss.
const MAX_FOLLOWED: usize = 64;

/// The values without side effects that both use `phi` and are used by it, if it heads a loop.
fn live_cycle(search: &Search, phi: Inst) -> Option<Vec<Inst>> {
    let func = search.func;
    if func[phi].op != Op::Phi || !search.analysis::<LoopHeaders>().contains(func.block_of(phi)) {
        return None;
    }
    let is_plain = |inst: Inst| {
        let data = &func[inst];
        !(has_side_effects(func, inst) || data.op.is_terminator() || data.op.is_pad())
            && data.ty != Type::Token
    };
    let used = reach(phi, |inst| {
        let operands = func[inst].operands.iter().filter_map(|operand| operand.as_inst());
        operands.filter(|&operand| is_plain(operand)).collect()
    });
    Some(reach(phi, |inst| func.users(inst).filter(|user| used.contains(user)).collect()))
}

fn reach(start: Inst, next: impl Fn(Inst) -> Vec<Inst>) -> Vec<Inst> {
    let (mut reached, mut done) = (vec![start], 0);
    while done < reached.len() {
        for inst in next(reached[done]) {
            if reached.len() < MAX_FOLLOWED && !reached.contains(&inst) {
                reached.push(inst);
            }
        }
        done += 1;
    }
    reached
}

impl Rewrite for Cycle {
    fn explain(&self, _: &Function) -> Explanation {
        let reason = say!(
            "Remove {cycle}, because {cycle|it is|they are} used only to compute \
             {cycle|itself|each other}. No live instruction needs {cycle|it|them}.",
            cycle = &self.0
        );
        Explanation::new(reason)
    }

    fn apply(&self, edit: &mut Editor) {
        remove(edit, &self.0, &[]);
    }
}
