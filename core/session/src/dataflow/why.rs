//! The questions that a click asks, and how the paths of their answers are drawn.

use phiscope_dataflow::paths::{Finding, Place, Point, Search};
use phiscope_dataflow::{Flow, Side};
use phiscope_explain::simple::shown_block;
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, Function};
use phiscope_scene::{Part, Tone};

use super::{Solved, part};
use crate::findings::{Annotator, Findings, edge_part};

/// The keys of the paths that one answer draws.
const PATHS: [(Tone, &str); 3] = [(Tone::Attention, "A"), (Tone::Info, "B"), (Tone::Phi, "C")];

/// What was clicked. Links and lessons hold it as text, so these forms never change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Why {
    /// `in B2: x`, or `out B2: a + b`.
    Fact(Block, Side, u32),
    /// `paths B4: c` asks why the solution lacks a fact that every path gives.
    AllPaths(Block, u32),
    /// `statement B2: 3` asks for the chains of the block's third statement.
    Statement(Block, usize),
}

impl Why {
    pub fn spell(self, flow: &Flow) -> String {
        let key = |subject| flow.domain().key(&flow.procedure, subject);
        let (kind, block, subject) = match self {
            Why::Fact(block, side, subject) => (side.word(), block, key(subject)),
            Why::AllPaths(block, subject) => ("paths", block, key(subject)),
            Why::Statement(block, index) => ("statement", block, (index + 1).to_string()),
        };
        format!("{kind} {}: {subject}", shown_block(&flow.procedure.func, block))
    }

    /// `None` if the function has nothing of that name.
    pub fn read(flow: &Flow, text: &str) -> Option<Why> {
        let ((kind, rest), procedure) = (text.split_once(' ')?, &flow.procedure);
        let (block, key) = procedure.blocks.iter().find_map(|&block| {
            Some((
                block,
                rest.strip_prefix(&shown_block(&procedure.func, block))?.strip_prefix(": ")?,
            ))
        })?;
        let subject = || flow.domain().find(procedure, key);
        Some(match kind {
            "in" => Why::Fact(block, Side::In, subject()?),
            "out" => Why::Fact(block, Side::Out, subject()?),
            "paths" => Why::AllPaths(block, subject()?),
            "statement" => {
                let index = key.parse::<usize>().ok()?.checked_sub(1)?;
                procedure.statements(block).get(index).map(|_| Why::Statement(block, index))?
            }
            _ => return None,
        })
    }
}

impl Solved {
    /// The first line of the legend is the answer, and the others are its paths.
    pub fn explain(&self, func: &Function, why: Why) -> Findings {
        let mut annotator = Annotator::new(func);
        match why {
            Why::Statement(block, index) => self.chains(&mut annotator, Point { block, index }),
            Why::AllPaths(block, subject) => self.lost_fact(&mut annotator, block, subject),
            Why::Fact(block, side, subject) => {
                annotator.mark(part(block, side), Tone::Good, "here");
                match (self.flow.sets(), self.flow.values()) {
                    _ if !self.flow.covers(block)
                        || self.solution.at(block, side).is_unreached() =>
                    {
                        annotator.remark(say!(
                            "No run reaches {block}, so its value stays at ⊤.",
                            block
                        ));
                    }
                    (Some(sets), _) => self.member(&mut annotator, sets, block, side, subject),
                    (_, Some(values)) => self.value(&mut annotator, values, block, side, subject),
                    (None, None) => {}
                }
            }
        }
        self.label_definitions(&mut annotator);
        annotator.found
    }

    fn lost_fact(&self, annotator: &mut Annotator, block: Block, subject: u32) {
        let flow = &self.flow;
        let mut all = flow.lost_facts(&self.solution).into_iter();
        let Some(lost) = all.find(|lost| (lost.block, lost.fact.subject) == (block, subject))
        else {
            return annotator
                .remark(say!("The paths to {block} give nothing that the solution lacks.", block));
        };
        annotator.remark(say!(
            "Each path by itself gives {fact} at the end of {block}. But the solver takes the meet \
             where the paths join, before it applies the transfer function, and so it loses the \
             operands. The transfer function does not distribute over the meet.",
            fact = flow.spell(lost.fact).map(Mention::code),
            block
        ));
        let solved = self.solution.at(block, Side::Out);
        for (witness, key) in lost.witnesses.iter().zip(PATHS) {
            let own = flow.spell_all(&witness.facts.without(solved)).into_iter().map(Mention::code);
            annotator.show_path(
                key,
                &witness.path,
                say!("the facts are {own}", own = Mention::list(own)),
            );
        }
    }
}

impl Annotator<'_> {
    fn show_path(&mut self, (tone, letter): (Tone, &str), path: &[Block], event: Sentence) {
        for edge in path.windows(2) {
            self.mark(edge_part(edge[0], edge[1]), tone, letter);
        }
        let template =
            if path.len() == 1 { "In {path}, {event}." } else { "On the path {path}, {event}." };
        self.explain(
            tone,
            letter,
            say!(template, path = Mention::series(path.iter().copied(), " → "), event),
        );
    }

    /// Draws the first few, and marks the statement at which each of the others ends.
    pub(super) fn show_paths(
        &mut self,
        search: &Search,
        findings: &[&Finding],
        tell: &dyn Fn(&Finding) -> Sentence,
        role: &str,
    ) {
        for (index, finding) in findings.iter().enumerate() {
            let (tone, letter) = PATHS.get(index).copied().unwrap_or((Tone::Plain, ""));
            if let Place::Statement(statement) = finding.place {
                let label = format!("{letter} {role}");
                self.mark(Part::Row(statement.inst.as_u32()), tone, label.trim());
            }
            if index < PATHS.len() {
                self.show_path((tone, letter), &search.path(finding), tell(finding));
            }
        }
        if findings.len() > PATHS.len() {
            self.remark(say!("And {count} more.", count = findings.len() - PATHS.len()));
        }
    }
}
