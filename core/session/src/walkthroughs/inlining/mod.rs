//! How the inliner came to inline one call: the call graph from the bottom up, and then the cost of
//! the call, item by item, against its limit.
//!
//! The order and the figures are those of the pass itself.

mod cost;
mod order;

use phiscope_analysis::Analyses;
use phiscope_explain::{Explanation, Mention, say};
use phiscope_ir::{Function, Name};
use phiscope_llvm::spell_name;
use phiscope_rules::inline::{self, Estimate, INLINE_CALL};
use phiscope_rules::{Finding, Search};
use phiscope_scene::{Part, Tone};
use phiscope_trace::{Heading, Step, Trace};

use self::cost::Bill;
use self::order::Order;
use super::{Frames, Walkthrough};
use crate::findings::Annotator;

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "inline",
    variants: &[],
    switches: &[],
    is_offered: |trace| trace.last_step().is_some_and(inlines_a_call),
    run,
};

const VISIT: Heading = Heading {
    id: "visit-function",
    title: "Visit the callees first",
    concept: "call graph",
    llvm: "ModuleToPostOrderCGSCCPassAdaptor",
};
const COUNT: Heading = Heading {
    id: "count-cost",
    title: "Count the cost",
    concept: "inline cost",
    llvm: "CallAnalyzer::analyze",
};
const COMPARE: Heading = Heading {
    id: "compare-with-limit",
    title: "Compare it with the limit",
    concept: "inline cost",
    llvm: "updateThreshold",
};

fn inlines_a_call(step: &Step) -> bool {
    step.pass == inline::PASS.name && step.id() == INLINE_CALL.id
}

fn run(trace: &mut Trace, _id: &str, _variant: &str) -> Option<Frames> {
    let position = trace.position();
    trace.seek(position - 1);
    let (func, step) = (trace.function().clone(), trace.steps()[position - 1].clone());
    trace.seek(position);
    let (plan, visit) = (inline::plan_of(&step)?, inline::visit_of(&func, &step)?);
    let order = Order::new(&func, &plan);
    let bill = Bill::new(Estimate::itemised(&func, &visit, plan.options()), visit.clone());
    let (subject, call) =
        (format!("@{}", spell_name(&func.context, visit.callee.name)), visit.call);

    let mut moves = Trace::new(func.clone());
    let visits = (0..order.len()).map(|index| (VISIT, order.tell(&func, &plan, index)));
    let counts = (0..bill.len()).map(|index| (COUNT, bill.tell(index)));
    for (heading, reason) in visits.chain(counts).chain([(COMPARE, bill.conclusion())]) {
        moves.narrate(WALKTHROUGH.id, heading, |_| Explanation::new(reason));
    }
    let (matched, analyses) = (step.matched()?, Analyses::default());
    let search = Search::new(&func, plan.options(), &matched.state, &analyses).quietly();
    let Finding::Match { rewrite, .. } = matched.rule.find(search, matched.site) else {
        return None;
    };
    moves.narrate(WALKTHROUGH.id, step.heading(), |edit| {
        rewrite.apply(edit);
        rewrite.explain(&func)
    });

    let introduction = say!(
        "The inliner works on the call graph from the bottom up, so it finishes a function before \
         it weighs any call to it. For each call it estimates how much a copy would add, \
         and inlines the call if that cost is below a limit."
    );
    let parts = std::rc::Rc::new((order, bill));
    let asked = parts.clone();
    let draw = move |func: &Function, frame: usize| {
        let ((order, bill), mut annotator) = (&*parts, Annotator::new(func));
        match frame.checked_sub(order.len() + 1) {
            None => order.draw(&mut annotator, frame),
            Some(index) => bill.draw(&mut annotator, index),
        }
        if frame > order.len() && func.has_inst(call) {
            annotator.mark(Part::Row(call.as_u32()), Tone::Attention, "this call");
            annotator.found.focus = Some(Part::Row(call.as_u32()));
        }
        annotator.found
    };
    let frames = Frames::of_edits(subject, ("Deciding what to inline", introduction), moves, draw);
    Some(frames.predicting(move |func, frame| {
        let (order, bill) = &*asked;
        match frame.checked_sub(order.len()) {
            None => order.predict(func, frame),
            Some(index) => bill.predict(index),
        }
    }))
}

fn global(func: &Function, name: Name) -> Mention {
    Mention::code(format!("@{}", spell_name(&func.context, name)))
}
