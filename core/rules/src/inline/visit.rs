//! All that the decision about one call needs to know, apart from the caller's own code.

use std::rc::Rc;

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{ConstKind, Function, Inst, Name};
use rustc_hash::FxHashSet;

use super::frequencies::Frequencies;
use super::mentions::{Uses, add_uses};
use super::{Callees, called_function, direct_calls};
use crate::Search;

pub struct Visit {
    pub call: Inst,
    /// The callee as it is when the inliner comes to the call.
    pub callee: Rc<Function>,
    /// The functions that the call passes as arguments, where the module defines them.
    pub(super) passed: Vec<Rc<Function>>,
    /// Whether the callee is internal, and nothing else uses it.
    pub is_only_use: bool,
    /// How often the call is expected to run in one run of the caller.
    pub(super) frequency: f64,
    pub(super) is_caller_recursive: bool,
    pub(super) mark: Mark,
}

/// What the inliner notes on a call. A copy of the call has the same mark.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    /// The cost doubles each time that inlining follows a cycle of calls one step further.
    pub doublings: u8,
    pub ban: Option<Ban>,
}

/// Why a call is left alone, whatever it costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ban {
    /// The callee is in a cycle of calls, which inlining could follow for ever.
    Cycle,
    /// The inliner never comes to the caller, because nothing leads to it.
    UnusedCaller,
    /// Inlining has added as much code to the module as we can hold.
    ModuleTooLarge,
}

/// The call that the pass is at.
pub(super) struct Visiting(pub Option<Rc<Visit>>);

impl Analysis for Visiting {
    fn compute(_: &Function, _: &Analyses) -> Visiting {
        Visiting(None)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Edges
    }
}

/// How often the function itself uses each global.
struct OwnUses(Uses);

impl Analysis for OwnUses {
    fn compute(func: &Function, _: &Analyses) -> OwnUses {
        let mut uses = Uses::default();
        add_uses(func, &mut uses);
        OwnUses(uses)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

impl Visit {
    /// The pass's own visit to `call`, or its last one. If it made none, the call is looked at now.
    /// `None` unless it calls a function whose body can be seen.
    pub(super) fn of(search: &Search, call: Inst) -> Option<Rc<Visit>> {
        let (func, name) = (search.func, called_function(search.func, call)?);
        let fits = |visit: &Rc<Visit>| visit.call == call && visit.callee.name == name;
        if let Some(visit) = search.remembered::<Visiting>().0.clone().filter(fits) {
            return Some(visit);
        }
        let callees = Callees::of(func).filter(|callees| callees.defines(name))?;
        let plan = callees.plan().filter(|_| !search.is_lone_rule());
        if let Some(visit) = plan.as_ref().and_then(|plan| plan.visit(func.name, call)).filter(fits)
        {
            return Some(visit);
        }
        let callee = callees.body(name).filter(|body| Rc::ptr_eq(&body.context, &func.context))?;
        let uses = search.analysis::<OwnUses>();
        let ban = match plan {
            Some(plan) if !plan.reaches(func.name) => Some(Ban::UnusedCaller),
            _ => is_in_cycle(callees, name).then_some(Ban::Cycle),
        };
        Some(Rc::new(Visit {
            call,
            callee,
            passed: passed_functions(func, call).filter_map(|name| callees.body(name)).collect(),
            is_only_use: func.context.global(name)?.is_internal
                && uses.0.get(&name) == Some(&1)
                && callees.written_uses(&func.context, name) == 1,
            frequency: search.analysis::<Frequencies>().0[func.block_of(call)],
            is_caller_recursive: uses.0.contains_key(&func.name),
            mark: Mark { doublings: 0, ban },
        }))
    }
}

pub(super) fn passed_functions(func: &Function, call: Inst) -> impl Iterator<Item = Name> {
    let args = func[call].operands.iter().rev().skip(1);
    args.filter_map(|&arg| match *func.context.const_kind(arg)? {
        ConstKind::Global(name) => Some(name),
        _ => None,
    })
}

/// Outside its pass the rule keeps no history, so it stays out of cycles of calls altogether.
/// After this many functions it stops looking for one.
const MAX_SEARCHED: usize = 64;

fn is_in_cycle(callees: &Callees, start: Name) -> bool {
    let (mut seen, mut order, mut next) = (FxHashSet::default(), vec![start], 0);
    while let Some(&name) = order.get(next).filter(|_| next < MAX_SEARCHED) {
        next += 1;
        let Some(body) = callees.body(name) else { continue };
        for (_, called) in direct_calls(&body) {
            if called == start {
                return true;
            }
            order.extend((callees.defines(called) && seen.insert(called)).then_some(called));
        }
    }
    false
}
