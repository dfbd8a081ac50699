//! What plain constant propagation misses. It is the dataflow analysis `constants`, run on the same code.

use phiscope_dataflow::{Analysis, Side};
use phiscope_explain::{Explanation, Mention, say};
use phiscope_ir::{Block, Function, Inst};
use phiscope_rules::sccp::{Node, Solution};
use phiscope_scene::Tone;
use phiscope_trace::Trace;

use super::drawing::row;
use crate::dataflow::Solved;
use crate::findings::{Annotator, Table, TableRow};
use crate::wording::pieces;

const MAX_ROWS: usize = 40;

pub struct Comparison {
    /// The variables that only SCCP finds to be constant integers.
    missed: Vec<Inst>,
    dead: Vec<Block>,
}

impl Comparison {
    /// `trace` is at the state that `solution` is about. `None` if the function is too large.
    pub fn new(trace: &mut Trace, solution: &Solution) -> Option<Comparison> {
        let plain = Solved::new(Analysis::named("constants")?, trace).ok()?;
        let (func, procedure) = (trace.function(), &plain.flow.procedure);
        let is_missed = |&inst: &Inst| {
            let facts = plain.solution.at(func.block_of(inst), Side::Out);
            solution.of(func, Node::Value(inst.into())).as_int().is_some()
                && func[inst].ty.is_int()
                && procedure
                    .variable_of(inst.into())
                    .is_some_and(|variable| facts.about(variable.as_u32()).is_none())
        };
        let is_dead =
            |&block: &Block| procedure.is_reachable(block) && !solution.is_executable(block);
        Some(Comparison {
            missed: func.blocks().flat_map(|block| func.insts(block)).filter(is_missed).collect(),
            dead: func.blocks().filter(is_dead).collect(),
        })
    }

    pub fn explain(&self) -> Explanation {
        Explanation::new(say!(
            "Compare this with plain constant propagation. That analysis counts every edge, keeps no \
             ranges, and learns nothing from a test. {missed|Here it finds every variable that SCCP \
             finds to be a constant.|So it gives ⊥ for |So it gives ⊥ for }{missed}{missed||, which \
             is a constant.|, which are constants.}{dead|| It does not see that | It does not see \
             that }{dead}{dead|| never runs.| never run.}",
            missed = &self.missed,
            dead = &self.dead
        ))
    }

    pub fn draw(&self, annotator: &mut Annotator, func: &Function, solution: &Solution) {
        if self.missed.is_empty() {
            return;
        }
        self.missed.iter().for_each(|&inst| annotator.mark(row(inst), Tone::Phi, "only SCCP"));
        annotator.explain(
            Tone::Phi,
            "only SCCP",
            say!("Plain constant propagation misses this constant"),
        );
        let cell = |mention: Mention| pieces(&say!("{mention}", mention), func);
        let table_row = |&inst: &Inst| TableRow {
            name: cell(inst.into()),
            cells: vec![
                cell(Mention::code("⊥")),
                cell(Mention::code(solution.of(func, Node::Value(inst.into())).spell(func))),
            ],
            ..TableRow::default()
        };
        annotator.found.tables.push(Table {
            title: "Variable".into(),
            columns: vec![cell("Plain".into()), cell("SCCP".into())],
            rows: self.missed.iter().take(MAX_ROWS).map(table_row).collect(),
            note: (self.missed.len() > MAX_ROWS)
                .then(|| format!("These are the first {MAX_ROWS}.")),
        });
    }
}
