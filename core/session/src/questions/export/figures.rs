//! The pictures of an export, with what an analysis or a walkthrough puts on them.

use std::rc::Rc;

use phiscope_ir::{Function, Op};
use phiscope_link::Place;
use phiscope_llvm::{bare_name, print_value};
use phiscope_scene::export::{self, Figure, LegendLine, Shot};
use phiscope_scene::{BlockId, RowId, Scene, Show, Stage};
use phiscope_trace::Trace;
use serde::{Deserialize, Serialize};

use crate::findings::{Findings, Table};
use crate::questions::{
    CachedWalkthrough, Explore, Explored, Topic, WalkthroughAt, WalkthroughFrame, WhyHere,
};
use crate::walkthroughs::Walkthrough;
use crate::wording::Piece;

/// It names things as a link does, so it means the same at every step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Overlay {
    Analysis { id: String, block: Option<String>, phi: Option<String>, why: Option<String> },
    Walkthrough(WalkthroughAt),
}

impl Overlay {
    pub fn at(place: &Place) -> Option<Overlay> {
        let Place { analysis, block, phi, why, walkthrough, .. } = place.clone();
        match walkthrough {
            Some(place) => Some(Overlay::Walkthrough(WalkthroughAt { place, why })),
            None => analysis.map(|id| Overlay::Analysis { id, block, phi, why }),
        }
    }
}

/// A picture for each state of a trace, or for each frame of the walkthrough of its current step.
pub struct Figures<'a> {
    stage: &'a mut Stage,
    trace: &'a mut Trace,
    series: Series<'a>,
    /// The number of the one that is on show.
    pub current: usize,
}

enum Series<'a> {
    States(Option<Analysis<'a>>),
    /// With the question that is asked in the current frame.
    Frames(Box<CachedWalkthrough>, Option<&'a str>),
}

struct Analysis<'a> {
    topic: Topic,
    block: Option<&'a str>,
    phi: Option<&'a str>,
    why: Option<&'a str>,
}

impl<'a> Figures<'a> {
    /// The error is a message.
    pub fn new(
        stage: &'a mut Stage,
        trace: &'a mut Trace,
        overlay: Option<&'a Overlay>,
    ) -> Result<Figures<'a>, String> {
        let (series, current) = match overlay {
            None => (Series::States(None), trace.position()),
            Some(Overlay::Analysis { id, block, phi, why }) => {
                let topic = Topic::named(id).ok_or(format!("there is no overlay `{id}`"))?;
                let [block, phi, why] = [block, phi, why].map(Option::as_deref);
                (Series::States(Some(Analysis { topic, block, phi, why })), trace.position())
            }
            Some(Overlay::Walkthrough(WalkthroughAt { place, why })) => {
                let open = Walkthrough::named(&place.id)
                    .and_then(|it| CachedWalkthrough::open(it, &place.variant, stage, trace))
                    .ok_or("this step has no walkthrough")?;
                let current = open.frames.last.min(place.frame);
                (Series::Frames(open.into(), why.as_deref()), current)
            }
        };
        Ok(Figures { stage, trace, series, current })
    }

    /// The number of the last figure. The first is 0.
    pub fn last(&self) -> usize {
        match &self.series {
            Series::States(_) => self.trace.steps().len(),
            Series::Frames(open, _) => open.frames.last,
        }
    }

    pub fn figure(&mut self, number: usize) -> Figure {
        let Figures { stage, trace, series, current } = self;
        match series {
            Series::Frames(open, why) => {
                let frame = open.frame(trace, number, why.filter(|_| number == *current));
                let scene = match &frame.show {
                    Some(show) => show.resting_scene().clone(),
                    None => stage.scene(trace, trace.position()),
                };
                Figure { hides_changes: frame.show.is_none(), ..of_frame(frame, scene) }
            }
            Series::States(analysis) => {
                let scene = stage.scene(trace, number);
                match analysis {
                    Some(analysis) => analysis.figure(scene, trace),
                    None if trace.fault().is_some() => {
                        with_findings(scene, Vec::new(), Findings::of_flaw(trace.function()))
                    }
                    None => scene.into(),
                }
            }
        }
    }

    /// A file that holds every figure is refused if they have too many instructions in all.
    pub fn refuse_long(&mut self, most_instructions: usize) -> Result<(), String> {
        let Series::Frames(open, _) = &mut self.series else {
            return export::refuse_long(self.trace, most_instructions);
        };
        if let Some(edits) = &mut open.frames.edits {
            return export::refuse_long(edits, most_instructions);
        }
        let (func, moves) = (self.trace.function(), open.frames.last);
        match func.blocks().flat_map(|block| func.insts(block)).count() * moves > most_instructions
        {
            true => Err(format!(
                "its {moves} moves would draw more than the limit of {most_instructions} \
                 instructions in all. Draw single moves"
            )),
            false => Ok(()),
        }
    }

    pub fn animated_svg(&mut self) -> String {
        let shots: Vec<Shot> = (0..=self.last()).map(|number| self.shot(number)).collect();
        export::animated_figures(&shots)
    }

    fn shot(&mut self, number: usize) -> Shot {
        let step = match &mut self.series {
            _ if number == 0 => None,
            Series::States(_) => Some(self.stage.transition(self.trace, number).into()),
            Series::Frames(open, _) => match open.frame(self.trace, number, None).show {
                Some(Show::Forward(step)) => Some(step),
                _ => None,
            },
        };
        Shot { step, figure: self.figure(number) }
    }
}

impl Analysis<'_> {
    /// A block or a phi that this state lacks is not selected, as in the page.
    fn figure(&self, scene: Rc<Scene>, trace: &mut Trace) -> Figure {
        let (topic, block) = (self.topic, self.block_in(trace.function()));
        let question = Explore { topic: topic.id.into(), block, why: self.why.map(Into::into) };
        let Explored { mut findings, says_why, .. } = question.explore(trace);
        let mut legend = vec![
            LegendLine::Heading(topic.title.into()),
            LegendLine::Text(topic.definition.into()),
        ];
        let phi = self.phi.zip(self.phi_in(&scene, trace.function())).filter(|_| !says_why);
        if let Some((name, phi)) = phi {
            findings = Findings { tree: findings.tree, ..WhyHere { phi }.findings(&scene, trace) };
            legend = vec![LegendLine::Heading(format!("Why is {name} here?"))];
        }
        Figure { hides_changes: true, ..with_findings(scene, legend, findings) }
    }

    fn block_in(&self, func: &Function) -> Option<BlockId> {
        let name = self.block?;
        let block =
            func.blocks().find(|&block| bare_name(&func.context, func.block_name(block)) == name);
        Some(block?.as_u32())
    }

    /// It is named as the graph shows it, or as the IR spells it.
    fn phi_in(&self, scene: &Scene, func: &Function) -> Option<RowId> {
        let name = self.phi?;
        let mut rows = scene.blocks.iter().flat_map(|block| block.rows.iter());
        let shown = rows.find(|row| row.is_phi && row.result() == Some(name));
        let mut insts = func.blocks().flat_map(|block| func.insts(block));
        let spelled =
            insts.find(|&inst| func[inst].op == Op::Phi && print_value(func, inst.into()) == name);
        spelled.map(|phi| phi.as_u32()).or(shown.map(|row| row.id))
    }
}

fn of_frame(frame: WalkthroughFrame, scene: Rc<Scene>) -> Figure {
    let WalkthroughFrame { subject, frame, last, title, reason, findings, .. } = frame;
    let legend = vec![
        LegendLine::Heading(format!("{title} ({subject}, move {frame} of {last})")),
        LegendLine::Text(Piece::plain(&reason)),
    ];
    with_findings(scene, legend, findings)
}

fn with_findings(scene: Rc<Scene>, mut legend: Vec<LegendLine>, findings: Findings) -> Figure {
    let Findings { marks, tree, facts, tables, sheet, .. } = findings;
    for fact in facts {
        let (text, mut key) = (Piece::plain(&fact.text), fact.key);
        legend.extend(text.split('\n').map(|line| match key.take() {
            Some((tone, label)) => LegendLine::Key(tone, label, line.into()),
            None => LegendLine::Text(line.into()),
        }));
    }
    legend.extend(sheet.as_deref().into_iter().chain(&tables).flat_map(table_lines));
    Figure { marks, tree, legend, ..scene.into() }
}

fn table_lines(Table { title, columns, rows, note }: &Table) -> Vec<LegendLine> {
    let cells = |name: String, rest: &[Vec<Piece>]| -> Vec<String> {
        [name].into_iter().chain(rest.iter().map(|cell| Piece::plain(cell))).collect()
    };
    let mut grid = vec![cells(String::new(), columns)];
    grid.retain(|_| !columns.is_empty());
    grid.extend(rows.iter().map(|row| cells(Piece::plain(&row.name), &row.cells)));
    let width = |column: usize| {
        let cells = grid.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..=columns.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:width$}"));
        LegendLine::Row(padded.collect::<String>().trim_end().into(), row.clone())
    };
    let lines = [LegendLine::Heading(title.clone())].into_iter().chain(grid.iter().map(line));
    lines.chain(note.clone().map(LegendLine::Text)).collect()
}
