//! inline: replaces a call with a copy of the callee's body, where that costs little enough.
//!
//! LLVM inlines in the whole module at once, callees before their callers, and each decision
//! depends on the earlier ones. [`bottom_up`] does the same, once for a module. The pass of one
//! function then makes that function's share of the steps again, so that they can be watched.
//!
//! | File | Holds |
//! |---|---|
//! | `callees` | The bodies of the other functions, as they are at this point of the pipeline |
//! | `call_graph`, `components`, `bottom_up`, `plan` | The order in which calls are visited, and what came of each visit |
//! | `inline_call`, `obstacles`, `cost`, `limit`, `frequencies` | Whether a call is inlined |
//! | `splice`, `site_details`, `unwinding` | How it is inlined |
//! | `copy`, and the other rules | How the copy is pruned for this call's arguments |

mod bottom_up;
mod call_graph;
mod callees;
mod components;
mod copy;
mod cost;
mod fold_inlined_branch;
mod frequencies;
mod inline_call;
mod limit;
mod mentions;
mod merge_inlined_blocks;
mod obstacles;
mod plan;
mod remove_inlined_dead_blocks;
mod remove_inlined_slot;
mod simplify_inlined_instruction;
mod site_details;
mod splice;
mod unwinding;
mod visit;

use std::rc::Rc;

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::Function;

pub use callees::Callees;
pub use cost::{Charge, Estimate, Item};
pub use inline_call::RULE as INLINE_CALL;
pub use limit::{Limit, LimitKind};
pub use mentions::{called_function, direct_calls};
pub use plan::Plan;
pub use visit::Visit;

use crate::{Driver, Options, Pass, Site, Step};

const TIDYING: &[&crate::Rule] = &[
    &simplify_inlined_instruction::RULE,
    &fold_inlined_branch::RULE,
    &remove_inlined_dead_blocks::RULE,
    &remove_inlined_slot::RULE,
    &merge_inlined_blocks::RULE,
];

pub static PASS: Pass = Pass {
    name: "inline",
    rules: &[&inline_call::RULE, TIDYING[0], TIDYING[1], TIDYING[2], TIDYING[3], TIDYING[4]],
    run,
    housekeeping: &[&remove_inlined_slot::RULE, &merge_inlined_blocks::RULE],
    repeats_others: TIDYING,
    ..Pass::USUAL
};

fn run(driver: &mut Driver) {
    let func = driver.func();
    let Some(callees) = Callees::of(func) else { return };
    if !direct_calls(func).any(|(_, name)| callees.defines(name)) {
        return;
    }
    let callees = callees.with_version_of(func);
    let Some(plan) = callees.plan() else { return };
    let visits = plan.inlined_in(func.name);
    driver.set_callees(callees);
    driver.remember_as(Following(Some(plan)));
    for visit in visits {
        if copy::inline_and_prune(driver, visit).is_none() {
            break;
        }
    }
}

/// The plan that the pass follows.
struct Following(Option<Rc<Plan>>);

impl Analysis for Following {
    fn compute(_: &Function, _: &Analyses) -> Following {
        Following(None)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Edges
    }
}

/// What the inliner did in the whole module, if `step` is one of the pass's own.
pub fn plan_of(step: &Step) -> Option<Rc<Plan>> {
    step.matched()?.state.get_or(|| Rc::new(Following(None))).0.clone()
}

/// If `step` inlined a call, what the inliner knew of it. `func` is the function before the step.
pub fn visit_of(func: &Function, step: &Step) -> Option<Rc<Visit>> {
    let matched = step.matched().filter(|matched| matched.rule.id == INLINE_CALL.id)?;
    let Site::Inst(call) = matched.site else { return None };
    let (options, analyses) = (Options::default(), Default::default());
    Visit::of(&crate::Search::new(func, &options, &matched.state, &analyses), call)
}
