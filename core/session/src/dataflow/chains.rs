//! For one statement: the definitions that reach its uses, and the uses that its definition reaches.

use phiscope_dataflow::paths::{self, Finding, Place, Point, Role, Search};
use phiscope_dataflow::{Direction, Domain, Side, Statement, Variable};
use phiscope_explain::{Change, Mention, say};
use phiscope_ir::Block;
use phiscope_scene::{Part, RowId, Tone};
use rustc_hash::FxHashSet;

use super::{Solved, Why, quoted};
use crate::findings::{Annotator, Fact, edge_part};
use crate::wording::Piece;

/// The legend only counts the rest, and their paths are not drawn.
const MAX_ENDS_TOLD: usize = 8;
/// Only a phi with very many inputs has more.
const MAX_USES_TOLD: usize = 24;
const MAX_STATEMENTS_LISTED: usize = 20;

impl Solved {
    /// The question that a click on each row asks. Only reaching definitions have any.
    pub(crate) fn questions_of_rows(&self) -> Vec<(RowId, String)> {
        let (procedure, mut questions) = (&self.flow.procedure, Vec::new());
        for &block in procedure.blocks.iter().filter(|_| self.flow.domain() == Domain::Definitions)
        {
            for (index, statement) in procedure.statements(block).iter().enumerate() {
                if has_chains(statement) {
                    let why = Why::Statement(block, index).spell(&self.flow);
                    questions.extend(
                        procedure.parts(statement.inst).map(|it| (it.as_u32(), why.clone())),
                    );
                }
            }
        }
        questions
    }

    /// The same questions for one block, as a list that the keyboard can reach.
    pub(super) fn list_statements(&self, annotator: &mut Annotator, block: Block) {
        let (procedure, mut text) =
            (&self.flow.procedure, vec![Piece::Text("Its uses and definitions:".into())]);
        let statements = procedure.statements(block).iter().enumerate();
        for (index, statement) in
            statements.filter(|(_, it)| has_chains(it)).take(MAX_STATEMENTS_LISTED)
        {
            let why = Why::Statement(block, index).spell(&self.flow);
            let words = procedure.spell(statement).unwrap_or_default();
            text.extend([
                Piece::Text("\n".into()),
                Piece::Fact(words, Change::Unchanged, Some(why)),
            ]);
        }
        annotator.found.facts.extend((text.len() > 1).then_some(Fact { key: None, text }));
    }

    pub(super) fn chains(&self, annotator: &mut Annotator, point: Point) {
        let procedure = &self.flow.procedure;
        let statement = &procedure.statements(point.block)[point.index];
        annotator.mark(row(statement), Tone::Attention, "");
        annotator
            .remark(say!("The chains of {statement}:", statement = quoted(procedure, statement)));

        let mut uses = Vec::from_iter(statement.uses.iter().map(|&variable| (point, variable)));
        for &pred in procedure.neighbours(point.block, Direction::Backward) {
            let end = Point::at(procedure, pred, Side::Out);
            let inputs = procedure.phi_inputs(pred, point.block).iter();
            let own = inputs.filter(|input| input.inst == statement.inst);
            uses.extend(own.filter_map(|input| Some((end, input.variable?))));
        }
        for (point, variable) in uses.into_iter().take(MAX_USES_TOLD) {
            let search = paths::definitions(procedure, point, variable, &|_, _| true);
            let ends = self.mark_ends(annotator, &search, variable, (Tone::Info, "defines"));
            let (name, list) =
                (Mention::code(procedure.name(variable)), Mention::series(ends, "\n"));
            annotator.explain(
                Tone::Info,
                "defines",
                say!("What reaches the use of {name}:\n{list}", name, list),
            );
        }
        if let Some(variable) = statement.assigns {
            let search =
                paths::uses(procedure, Point { index: point.index + 1, ..point }, variable);
            let ends = self.mark_ends(annotator, &search, variable, (Tone::Good, "uses"));
            let template = match ends.is_empty() {
                true => "This definition of {name} reaches no use, so its value is never needed.",
                false => "The uses that this definition of {name} reaches:\n{list}",
            };
            let name = Mention::code(procedure.name(variable));
            annotator.explain(
                Tone::Good,
                "uses",
                say!(template, name, list = Mention::series(ends, "\n")),
            );
        }
    }

    /// Marks where the paths of `search` end, and gives the words for each end.
    fn mark_ends(
        &self,
        annotator: &mut Annotator,
        search: &Search,
        variable: Variable,
        (tone, verb): (Tone, &str),
    ) -> Vec<Mention> {
        let procedure = &self.flow.procedure;
        let (mut ends, mut untold) = (Vec::new(), 0_usize);
        let (mut marked_rows, mut marked_edges) = (FxHashSet::default(), FxHashSet::default());
        for finding @ &Finding { place, role, .. } in &search.findings {
            let statements = match place {
                Place::Statement(statement) => vec![statement],
                Place::Edge(from, to) => {
                    let inputs = procedure.phi_inputs(from, to).iter();
                    let phis = Vec::from_iter(
                        inputs.filter(|it| it.variable == Some(variable)).map(|it| it.inst),
                    );
                    procedure.statements(to).iter().filter(|it| phis.contains(&it.inst)).collect()
                }
                Place::Boundary(_) => {
                    let is_given = procedure.is_parameter(variable);
                    ends.push(Mention::Words(if is_given {
                        "the parameter’s value"
                    } else {
                        "no assignment, on one path"
                    }));
                    Vec::new()
                }
            };
            if ends.len() < MAX_ENDS_TOLD {
                let path = search.path(finding);
                let edges = path.windows(2).map(|edge| edge_part(edge[0], edge[1]));
                let new = edges.filter(|&edge| marked_edges.insert(edge));
                annotator.found.marks.extend(new.map(|edge| edge.toned(tone)));
            }
            let doubt =
                if matches!(role, Role::MayAssign | Role::MayUse) { "perhaps " } else { "" };
            // One phi can use the variable on several edges.
            for statement in statements.into_iter().filter(|it| marked_rows.insert(it.inst)) {
                annotator.mark(
                    row(statement),
                    tone,
                    format!("{doubt}{verb} {}", procedure.name(variable)),
                );
                if ends.len() < MAX_ENDS_TOLD {
                    let (text, block) = (quoted(procedure, statement), statement.block);
                    ends.push(say!("{doubt}{text} in {block}", doubt, text, block).into());
                } else {
                    untold += 1;
                }
            }
        }
        ends.extend((untold > 0).then(|| say!("and {untold} more", untold).into()));
        ends
    }
}

fn has_chains(statement: &Statement) -> bool {
    statement.assigns.is_some() || !statement.uses.is_empty()
}

fn row(statement: &Statement) -> Part {
    Part::Row(statement.inst.as_u32())
}
