//! The marks of one set on the graph, and the table of all the sets so far.

use std::rc::Rc;

use phiscope_dataflow::code_motion::Point;
use phiscope_explain::say;
use phiscope_explain::simple::parameter_home;
use phiscope_ir::{Function, Inst, Op};
use phiscope_scene::{Part, Tone};

use super::stages::STAGES;
use super::{FIRST_STAGE, Run};
use crate::findings::{Annotator, Findings, Table, TableRow, edge_part};
use crate::wording::{Piece, pieces};

const MAX_TABLE_ROWS: usize = 60;

impl Run {
    pub(super) fn draw(&self, func: &Function, frame: usize) -> Findings {
        let mut annotator = Annotator::new(func);
        let row = |inst: Inst| Part::Row(inst.as_u32());
        let part = |point, is_at_end| match point {
            Point::Start(block) if is_at_end => Part::Foot(block.as_u32()),
            Point::Start(block) => Part::Head(block.as_u32()),
            Point::Edge(from, to) => edge_part(from, to),
        };
        let stage = frame.checked_sub(FIRST_STAGE);
        match stage.map(|index| (index, STAGES.get(index))) {
            Some((index, Some(stage))) => {
                for (&point, _) in
                    self.points.iter().zip(&self.holds[index]).filter(|&(_, &holds)| holds)
                {
                    annotator.mark(part(point, stage.is_at_end), Tone::Good, stage.word);
                }
                annotator.explain(
                    Tone::Good,
                    stage.word,
                    say!("{equation}", equation = stage.equation),
                );
            }
            Some(_) => {
                self.insertions
                    .iter()
                    .for_each(|&point| annotator.mark(part(point, false), Tone::Good, "insert"));
                self.removals
                    .iter()
                    .for_each(|&inst| annotator.mark(row(inst), Tone::Attention, "remove"));
                annotator.explain(
                    Tone::Good,
                    "insert",
                    say!("Latest and used, with no computation yet"),
                );
                annotator.explain(
                    Tone::Attention,
                    "remove",
                    say!("A computation that is not at a latest place"),
                );
            }
            None => {}
        }
        if frame > 0 {
            self.draw_local(&mut annotator);
        }
        annotator.found.sheet = stage.map(|index| Rc::new(self.table(func, index)));
        annotator.found.focus = Some(row(self.computations()[0]));
        annotator.found
    }

    fn draw_local(&self, annotator: &mut Annotator) {
        let (func, motion, row) =
            (annotator.func, &self.motion, |inst: Inst| Part::Row(inst.as_u32()));
        self.computations()
            .iter()
            .for_each(|&inst| annotator.mark(row(inst), Tone::Info, "computed"));
        annotator.explain(
            Tone::Info,
            "computed",
            say!("A computation of {expression}", expression = self.expression.clone()),
        );

        // Making room for a variable, and putting a parameter there, are not statements of the program.
        let is_bookkeeping = |inst| {
            matches!(func[inst].op, Op::Alloca { .. })
                || (func.source_names.is_some() && parameter_home(func, inst).is_some())
        };
        let insts =
            func.blocks().flat_map(|block| func.insts(block)).filter(|&inst| !is_bookkeeping(inst));
        let mut kills =
            Vec::from_iter(insts.clone().filter(|&inst| motion.kills(inst, self.number)).map(row));
        kills.extend(self.points.iter().filter_map(|&point| match point {
            Point::Edge(from, to) if motion.edge_kills(from, to, self.number) => {
                Some(edge_part(from, to))
            }
            _ => None,
        }));
        kills.iter().for_each(|&kill| annotator.mark(kill, Tone::Bad, "killed"));
        if !kills.is_empty() {
            annotator.explain(Tone::Bad, "killed", say!("An operand may change here"));
        }
        if motion.expressions()[self.number as usize].may_trap {
            insts
                .filter(|&inst| motion.slots().is_barrier(func, inst))
                .for_each(|inst| annotator.mark(row(inst), Tone::Plain, "effect"));
            annotator.explain(
                Tone::Plain,
                "effect",
                say!("A side effect, or a call that may not return"),
            );
        }
    }

    /// It has the columns up to that of stage `last`.
    fn table(&self, func: &Function, last: usize) -> Table {
        let text = |words: &str| vec![Piece::Text(words.into())];
        let count = STAGES.len().min(last + 1);
        let row = |(index, &point): (usize, &Point)| TableRow {
            name: match point {
                Point::Start(block) => pieces(&say!("{block}", block), func),
                Point::Edge(from, to) => pieces(&say!("{from} → {to}", from, to), func),
            },
            cells: self.holds[..count]
                .iter()
                .map(|holds| text(if holds[index] { "yes" } else { "" }))
                .collect(),
            ..TableRow::default()
        };
        let is_large = self.points.len() > MAX_TABLE_ROWS;
        let shown =
            self.points.iter().enumerate().filter(|&(index, _)| !is_large || self.holds[0][index]);
        Table {
            title: "Place".into(),
            columns: STAGES[..count].iter().map(|stage| text(stage.word)).collect(),
            rows: shown.take(MAX_TABLE_ROWS).map(row).collect(),
            note: is_large.then(|| format!("The table shows at most {MAX_TABLE_ROWS} places, where the expression is anticipated.")),
        }
    }
}
