//! Shows a dataflow analysis: its sets, its tables, and the paths that say why a fact holds.
//! The overlay, the walkthrough, the exercises and the command line all use these.

mod chains;
pub mod exam;
pub(crate) mod lattice;
pub(crate) mod overlay;
pub(crate) mod rounds;
pub(crate) mod sets;
mod why;
mod why_in_set;
mod why_value;

use std::rc::Rc;

use phiscope_dataflow::{Analysis, Flow, Procedure, Side, Solution, Statement, TooLarge};
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, Value};
use phiscope_scene::Annotation;
use phiscope_scene::Part;
use phiscope_trace::Trace;

use crate::findings::Annotator;
pub use sets::SetWriter;
pub use why::Why;
pub use why_in_set::is_through_pointer;

/// An analysis of one state of a function, with its solution.
pub struct Solved {
    pub flow: Flow,
    pub solution: Solution,
}

/// The equations for the trace's current state, with the names of the trace's notation.
pub fn flow_of(analysis: &'static Analysis, trace: &mut Trace) -> Flow {
    let has_llvm_names = trace.function().source_names.is_none();
    Flow::new(analysis, Rc::new(Procedure::new(trace.named_function(), has_llvm_names)))
}

impl Solved {
    pub fn new(analysis: &'static Analysis, trace: &mut Trace) -> Result<Solved, TooLarge> {
        let flow = flow_of(analysis, trace);
        Ok(Solved { solution: flow.solve()?, flow })
    }

    /// `d1`, `d2`… beside their rows, if the facts are definitions.
    pub fn definition_labels(&self) -> Vec<Annotation> {
        let mut annotator = Annotator::new(&self.flow.procedure.func);
        self.label_definitions(&mut annotator);
        annotator.found.marks
    }
}

/// A statement in a sentence. It lights its row.
pub fn quoted(procedure: &Procedure, statement: &Statement) -> Mention {
    let text = procedure.spell(statement).unwrap_or_else(|| "goto".into());
    Mention::Code(text, Some(Value::Inst(statement.inst).into()))
}

/// One side of a block, in a sentence.
pub fn point(block: Block, side: Side) -> Sentence {
    say!(if side == Side::In { "the start of {block}" } else { "the end of {block}" }, block)
}

/// The same in the graph.
pub fn part(block: Block, side: Side) -> Part {
    if side == Side::In { Part::Head(block.as_u32()) } else { Part::Foot(block.as_u32()) }
}

pub(crate) fn how_it_starts(flow: &Flow) -> &'static str {
    match flow.sets() {
        Some(sets) if sets.is_must() => {
            "Every set starts with all the facts. A visit removes those that some path refutes."
        }
        Some(_) => "Every set starts empty. A visit adds the facts that some path brings.",
        None => "Every block starts at ⊤, which means that no value has arrived there yet.",
    }
}
