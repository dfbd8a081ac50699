//! Sparse conditional constant propagation, one visit at a time.
//!
//! The moves are the events of the pass's own solver, so they come in LLVM's order.

mod comparison;
mod drawing;
mod predictions;
mod state;
mod telling;

use std::ops::Range;
use std::rc::Rc;

use phiscope_explain::{Explanation, say};
use phiscope_ir::{Function, Inst};
use phiscope_rules::sccp::{self, Event, Node, Solution, solve_with_events};
use phiscope_trace::{Heading, Trace};

use super::{Frames, Prediction, Walkthrough};
use crate::findings::{Annotator, Findings};
use comparison::Comparison;
use state::State;
use telling::Visit;

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "sccp",
    variants: &[],
    switches: &[],
    is_offered: |trace| trace.last_step().is_some_and(|step| step.pass == sccp::PASS.name),
    run,
};

const CONCEPT: &str = "sparse conditional constant propagation";
const END: Heading = Heading {
    id: "end-solving",
    title: "Read the solution",
    concept: "fixed point",
    llvm: "solve",
};
const COMPARE: Heading = Heading {
    id: "compare",
    title: "Compare with plain constant propagation",
    concept: CONCEPT,
    llvm: "runSCCP",
};

struct Run {
    solution: Solution,
    events: Vec<Event>,
    /// The events of each move that is a visit. The last two moves are not.
    visits: Vec<Range<usize>>,
    labelled: Vec<Inst>,
    comparison: Option<Comparison>,
}

fn run(trace: &mut Trace, _id: &str, _variant: &str) -> Option<Frames> {
    let step = trace.position() - 1;
    let steps = trace.passes().into_iter().find(|steps| steps.contains(&step))?;
    trace.seek(steps.start);
    let func = trace.function().clone();
    let (solution, events) = solve_with_events(&func);
    let comparison = Comparison::new(trace, &solution);

    // The first event puts the entry block on its worklist.
    let (mut moves, mut visits, mut end) = (Trace::new(func.clone()), Vec::new(), 1);
    let mut state = State::after(&func, &solution, &events[..1]);
    for events in events[1..].chunk_by(|_, next| !next.starts_a_visit()) {
        let visit = follow(&mut state, events);
        if visit.is_worth_a_frame() {
            let (heading, sentence) = visit.tell();
            moves.narrate(WALKTHROUGH.id, heading, |_| Explanation::new(sentence));
            visits.push(end..end + events.len());
        }
        end += events.len();
    }
    moves.narrate(WALKTHROUGH.id, END, |_| conclusion(&state));
    if let Some(comparison) = &comparison {
        moves.narrate(WALKTHROUGH.id, COMPARE, |_| comparison.explain());
    }

    let introduction = say!(
        "The solver is optimistic. Every instruction starts at ⊤, and only {entry} is executable. \
         A block joins the block worklist when an executable edge first reaches it. An instruction \
         that has been visited joins the instruction worklist when one of its inputs changes.",
        entry = func.entry()
    );
    let labelled = drawing::labelled_insts(&func);
    let run = Rc::new(Run { solution, events, visits, labelled, comparison });
    let (drawn, opening) = (run.clone(), ("Sparse conditional constant propagation", introduction));
    let frames = Frames::of_edits(sccp::PASS.name.into(), opening, moves, move |func, frame| {
        drawn.draw(func, frame)
    });
    Some(frames.predicting(move |func, frame| run.predict(func, frame)))
}

/// Makes the visit whose events these are.
fn follow<'s, 'a>(state: &'s mut State<'a>, events: &'a [Event]) -> Visit<'s> {
    state.follow(&events[..1]);
    let old = state.current.map(|node| state.spell(node)).unwrap_or_default();
    state.follow(&events[1..]);
    Visit { events, state, old }
}

fn conclusion(state: &State) -> Explanation {
    let func = state.func;
    let insts = func.blocks().flat_map(|block| func.insts(block));
    let is_constant = |&inst: &Inst| {
        func[inst].ty.is_int() && state.lattice(Node::Value(inst.into())).is_constant()
    };
    let (constants, dead) = (
        Vec::from_iter(insts.filter(is_constant)),
        Vec::from_iter(func.blocks().filter(|block| !state.executable.contains(block))),
    );
    Explanation::new(say!(
        "Stop, because both worklists are empty. Only now are the lattice values safe to use.\
         {constants|| The pass replaces | The pass replaces }{constants}{constants|| with its \
         constant.| with their constants.}{dead|| It removes | It removes }{dead}{dead||, which no \
         executable edge reaches.|, which no executable edge reaches.}",
        constants = &constants,
        dead = &dead
    ))
}

impl Run {
    fn draw(&self, func: &Function, frame: usize) -> Findings {
        let visit =
            frame.checked_sub(1).map_or(Some(0..1), |index| self.visits.get(index).cloned());
        let end = visit.as_ref().map_or(self.events.len(), |visit| visit.end);
        let state = State::after(func, &self.solution, &self.events[..end]);
        let mut annotator = Annotator::new(func);
        match (visit, &self.comparison) {
            (Some(visit), _) => {
                let taken = if let Event::TakeBlock(block) = self.events[visit.start] {
                    Some(block)
                } else {
                    None
                };
                drawing::draw_work(&mut annotator, &state, taken)
            }
            (None, Some(comparison)) if frame > self.visits.len() + 1 => {
                comparison.draw(&mut annotator, func, &self.solution)
            }
            _ => {}
        }
        drawing::draw_values(&mut annotator, &state, &self.labelled);
        annotator.found
    }

    fn predict(&self, func: &Function, frame: usize) -> Option<Prediction> {
        let next = self.visits.get(frame)?.clone();
        let mut state = State::after(func, &self.solution, &self.events[..next.start]);
        predictions::about(&follow(&mut state, &self.events[next]))
    }
}
