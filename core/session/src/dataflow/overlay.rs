//! The solution on the graph, for the whole function or for one block.

use phiscope_dataflow::{Domain, Facts, Side, Variable};
use phiscope_explain::{Change, Mention, say};
use phiscope_ir::{Block, Function};
use phiscope_scene::{Part, Tone};

use super::rounds::blocks_around;
use super::sets::{SetWriter, block_piece};
use super::{Solved, Why, part};
use crate::findings::{Annotator, Fact, Findings, Table, TableRow, block_part};
use crate::wording::{Piece, pieces};

const MAX_LOST_FACTS_SHOWN: usize = 3;

/// The colour of in and of out, in every picture.
pub(crate) fn tone_of(side: Side) -> Tone {
    if side == Side::In { Tone::Info } else { Tone::Good }
}

impl Annotator<'_> {
    /// Writes the facts at the top and the bottom of `block`. The values of all variables would not
    /// fit, so they are only those that the block uses, and those that it assigns.
    pub(crate) fn label_sides(&mut self, writer: SetWriter, block: Block, sides: [&Facts; 2]) {
        let (flow, id) = (writer.flow, block.as_u32());
        if flow.sets().is_some() && sides[0] == sides[1] {
            return self.mark(
                Part::Head(id),
                Tone::Info,
                format!("in, out: {}", writer.label(sides[0])),
            );
        }
        let statements = flow.procedure.statements(block);
        for (side, facts) in Side::BOTH.into_iter().zip(sides) {
            let matters = |variable: Variable| match side {
                Side::In => statements.iter().any(|statement| statement.uses.contains(&variable)),
                Side::Out => statements.iter().any(|statement| statement.assigns == Some(variable)),
            };
            let label = writer
                .label(&facts.filter(|fact| flow.sets().is_some() || matters(fact.variable())));
            if label != "⊥" {
                self.mark(part(block, side), tone_of(side), format!("{}: {label}", side.word()));
            }
        }
    }
}

impl Solved {
    pub(crate) fn overlay(&self, func: &Function, chosen: Option<Block>) -> Findings {
        let (mut annotator, writer) = (Annotator::new(func), SetWriter::new(&self.flow));
        self.label_definitions(&mut annotator);
        match chosen {
            Some(block) => self.one_block(&mut annotator, block),
            None => {
                self.label_blocks(&mut annotator, writer);
                annotator.found.tables.push(self.table());
                annotator.remark(say!(match self.flow.domain() {
                    Domain::Definitions => "Click a fact to see why it holds, or a statement to see its uses and definitions.",
                    _ => "Click a fact to see why it holds. For one that is missing, click its block first.",
                }));
            }
        }
        self.lost_facts(&mut annotator);
        self.cautions(&mut annotator);
        annotator.found
    }

    pub(crate) fn label_blocks(&self, annotator: &mut Annotator, writer: SetWriter) {
        for &block in &self.flow.procedure.blocks {
            if !self.flow.covers(block) {
                annotator.mark(block_part(block), Tone::Faded, "unreachable");
                continue;
            }
            annotator.label_sides(writer, block, self.sides(block));
        }
        if self.flow.values().is_some() {
            annotator.explain(
                Tone::Info,
                "in",
                say!("The graph shows only the variables that the block uses"),
            );
            annotator.explain(
                Tone::Good,
                "out",
                say!("It shows only those that the block assigns"),
            );
        }
    }

    fn sides(&self, block: Block) -> [&Facts; 2] {
        Side::BOTH.map(|side| self.solution.at(block, side))
    }

    /// Writes `d1`, `d2`… beside their rows, if the facts are definitions.
    pub(crate) fn label_definitions(&self, annotator: &mut Annotator) {
        let (procedure, domain) = (&self.flow.procedure, self.flow.domain());
        if domain == Domain::Definitions {
            for (number, definition) in (0..).zip(procedure.definitions()) {
                let doubt = if definition.variable.is_none() { "?" } else { "" };
                let label = domain.name(procedure, number) + doubt;
                annotator.mark(Part::Row(definition.inst.as_u32()), Tone::Plain, label);
            }
        }
    }

    fn set(&self, block: Block, side: Side) -> Vec<Piece> {
        let facts = self.solution.at(block, side);
        SetWriter::new(&self.flow).at(block, side, facts, facts)
    }

    fn table(&self) -> Table {
        let (blocks, note) = blocks_around(&self.flow.procedure.blocks, None);
        let text = |words: &str| vec![Piece::Text(words.into())];
        let row = |block: Block, side: Side| TableRow {
            name: Vec::from_iter((side == Side::In).then(|| block_piece(&self.flow, block))),
            cells: vec![text(side.word()), self.set(block, side)],
            ..TableRow::default()
        };
        Table {
            title: "Block".into(),
            columns: vec![Vec::new(), text("Facts")],
            rows: blocks
                .iter()
                .flat_map(|&block| Side::BOTH.map(|side| row(block, side)))
                .collect(),
            note,
        }
    }

    fn one_block(&self, annotator: &mut Annotator, block: Block) {
        let (flow, writer) = (&self.flow, SetWriter::new(&self.flow));
        if !flow.covers(block) {
            return annotator.remark(say!(
                "No path from the entry reaches {block}. So the analysis never visits it, and it \
                 stays at ⊤.",
                block
            ));
        }
        annotator.label_sides(writer, block, self.sides(block));
        for side in Side::BOTH {
            let facts = self.solution.at(block, side);
            let mut text = writer.complete().at(block, side, facts, facts);
            let missing = self.missing(facts);
            if !missing.is_empty() {
                let words = if flow.sets().is_some() { "\nNot in it: " } else { "\nNot known: " };
                text.push(Piece::Text(words.into()));
                text.extend(writer.subjects(block, side, &missing));
            }
            annotator
                .found
                .facts
                .push(Fact { key: Some((tone_of(side), side.word().into())), text });
        }
        if let Some(sets) = flow.sets() {
            let both = sets.gen_and_kill(flow.procedure.statements(block));
            for (word, facts) in ["gen", "kill"].into_iter().zip(both) {
                annotator.found.facts.push(Fact {
                    key: Some((Tone::Plain, word.into())),
                    text: writer.plain(&facts),
                });
            }
            if flow.domain() == Domain::Definitions {
                self.list_statements(annotator, block);
            }
        } else if self.solution.at(block, Side::In).is_unreached() {
            annotator.remark(say!("The branches show that no run reaches {block}.", block));
        }
    }

    /// The subjects that `facts` say nothing about.
    fn missing(&self, facts: &Facts) -> Vec<u32> {
        let is_known =
            |subject| facts.about(subject).and_then(|fact| self.flow.spell(fact)).is_some();
        let subjects = 0..self.flow.domain().size(&self.flow.procedure);
        subjects.filter(|&subject| !facts.is_unreached() && !is_known(subject)).collect()
    }

    /// Where the solution is weaker than the meet over all paths.
    pub(crate) fn lost_facts(&self, annotator: &mut Annotator) {
        for lost in self.flow.lost_facts(&self.solution).iter().take(MAX_LOST_FACTS_SHOWN) {
            let Some(text) = self.flow.spell(lost.fact) else { continue };
            let why = Why::AllPaths(lost.block, lost.fact.subject).spell(&self.flow);
            let before = say!("At the end of {block}, every path gives ", block = lost.block);
            let mut words = pieces(&before, annotator.func);
            words.push(Piece::Fact(text, Change::Unchanged, Some(why)));
            words.push(Piece::Text(
                ". The solution is weaker than this meet over all paths.".into(),
            ));
            annotator.mark(block_part(lost.block), Tone::Phi, "weaker");
            annotator
                .found
                .facts
                .push(Fact { key: Some((Tone::Phi, "weaker".into())), text: words });
        }
    }

    /// Says how the analysis treats what the textbook's simple examples do not have.
    pub(crate) fn cautions(&self, annotator: &mut Annotator) {
        let (flow, procedure) = (&self.flow, &self.flow.procedure);
        if let Some(caution) = flow.analysis.caution.filter(|_| !procedure.escaped.is_empty()) {
            let names =
                procedure.escaped.iter().map(|&variable| Mention::code(procedure.name(variable)));
            annotator.remark(say!(caution, variables = Mention::list(names)));
        }
        if flow.domain().size(procedure) == 0 {
            let noun = flow.domain().noun();
            annotator.remark(say!(
                "This function has no {noun}s that the analysis follows, so there are no facts.",
                noun
            ));
        } else if annotator.func.source_names.is_none() && flow.domain() != Domain::Blocks {
            annotator.remark(say!(
                "A value that the Simple notation writes inside its one use is not a variable here."
            ));
        }
        let loads =
            || procedure.expressions().iter().any(|it| it.operands.contains(&Variable::MEMORY));
        if flow.domain() == Domain::Expressions && loads() {
            annotator.remark(say!(
                "An expression that reads memory is killed by every call, and by every store to an \
                 array or through a pointer."
            ));
        }
        if procedure.all_statements().any(|statement| statement.is_phi) {
            if flow.values().is_some() {
                annotator.remark(say!(
                    "A phi takes its value on the edge, so its block’s in already has it."
                ));
            } else if flow.sets().is_some_and(|sets| sets.table.generates_on_edge.is_some()) {
                annotator.remark(say!(
                    "A phi uses each input on the edge that brings it. So the input is in the out \
                     set of that predecessor, and not in the in set of the phi’s block."
                ));
            }
        }
    }
}
