//! Interval analysis (Cousot and Cousot, 1977).
//!
//! ```text
//! Lattice    ⊤ is the empty interval, a wider interval is lower, and ⊥ is [-inf, inf]
//! Direction  forward
//! Boundary   every variable is ⊥
//! Meet       the smallest interval that holds both
//! Transfer   interval arithmetic; on an edge, the branch's condition refines the intervals
//! ```
//!
//! The lattice is far too tall to descend one step at a time, so loop headers are widened and
//! then narrowed. The parts are in `../intervals/`.

use std::rc::Rc;

use phiscope_ir::{Block, Flags, Function, Inst, Value};
use rustc_hash::FxHashSet;

use crate::intervals::{Interval, Widening, counting_operations, refine};
use crate::solver::Accelerator;
use crate::values::{Environment, Environments, Lattice};
use crate::{Analysis, Facts, Flow, Framework, Procedure, Side, Variable};

pub static ANALYSIS: Analysis = Analysis {
    id: "intervals",
    title: "Intervals",
    definition: "A variable’s interval at a point holds every value that the variable can have \
                 there. A branch tells more about the variables that it compares.",
    caution: super::constants::ANALYSIS.caution,
    note: Some(
        "Except for signed numbers in C, a result that is too large wraps around, so one that \
         may be too large is ⊥. A 64-bit counter is taken never to get that far.",
    ),
    framework: Framework::Values(|procedure| Rc::new(Intervals::of(procedure))),
};

pub(crate) struct Intervals {
    counting: FxHashSet<Inst>,
}

impl Intervals {
    fn of(procedure: Rc<Procedure>) -> Environments<Intervals> {
        Environments::new(Intervals { counting: counting_operations(&procedure) }, procedure)
    }

    /// Signed overflow is undefined in C, which the flag `nsw` says.
    fn never_wraps(&self, func: &Function, inst: Inst) -> bool {
        func[inst].flags.contains(Flags::NSW) || self.counting.contains(&inst)
    }
}

impl Lattice for Intervals {
    type Element = Interval;

    fn meet(&self, first: Interval, second: Interval) -> Option<Interval> {
        first.hull(second).if_informative()
    }

    fn of_constant(&self, func: &Function, constant: Value) -> Option<Interval> {
        Interval::single(func.context.as_int(constant)?)
    }

    fn evaluate(
        &self,
        func: &Function,
        inst: Inst,
        known: &[Option<Interval>],
    ) -> Option<Interval> {
        let exact = Interval::of_result(func, inst, known)?;
        let result = if self.never_wraps(func, inst) { exact.clamped() } else { exact.wrapped() };
        result?.if_informative()
    }

    fn refine(facts: &mut Environment<Self>, from: Block, to: Block) -> Option<()> {
        refine(facts, from, to)
    }

    fn accelerator(environments: &Environments<Self>) -> Option<Box<dyn Accelerator + '_>> {
        Some(Box::new(Widening::new(environments)))
    }

    fn spell(&self, procedure: &Procedure, variable: Variable, range: Interval) -> Option<String> {
        range.spell(procedure.is_unsigned(variable))
    }

    fn relation(&self) -> &'static str {
        " in "
    }
}

/// The operations whose true result may not fit in their type.
pub(super) fn operations_that_may_wrap(procedure: &Rc<Procedure>) -> FxHashSet<Inst> {
    let (func, intervals) = (&procedure.func, Rc::new(Intervals::of(procedure.clone())));
    let solution = Flow::of_values(&ANALYSIS, procedure.clone(), intervals.clone()).solve();
    let (mut may_wrap, nothing_known) = (FxHashSet::default(), Facts::none());
    for block in func.blocks() {
        let facts =
            solution.as_ref().map_or(&nothing_known, |solution| solution.at(block, Side::In));
        intervals.run(block, facts, &mut |inst, operands, _| {
            let fits = Interval::of_result(func, inst, operands).is_some_and(Interval::fits);
            if !fits && !intervals.lattice.never_wraps(func, inst) {
                may_wrap.insert(inst);
            }
        });
    }
    may_wrap
}
