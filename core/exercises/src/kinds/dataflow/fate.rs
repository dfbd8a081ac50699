//! What one block does to one fact.

use phiscope_dataflow::{Direction, Domain, Fact, Flow, Statement};
use phiscope_explain::{Sentence, say};
use phiscope_ir::Block;
use phiscope_scene::{Annotation, Part, Tone};
use phiscope_session::dataflow::{is_through_pointer, quoted};

use super::ticking::sets_of;

/// With the statement that has the last word, in the direction of the flow.
#[derive(Clone, Copy)]
pub enum Fate<'f> {
    Generated(&'f Statement),
    Killed(&'f Statement),
    /// A phi of the block uses it, which counts on the edge.
    OnEdge,
    Untouched,
}

impl<'f> Fate<'f> {
    pub fn of(flow: &'f Flow, block: Block, fact: Fact) -> Fate<'f> {
        let sets = sets_of(flow);
        let decide = |statement| match sets.generates(statement, fact) {
            true => Some(Fate::Generated(statement)),
            false => sets.kills(statement, fact).then_some(Fate::Killed(statement)),
        };
        let mut statements = flow.direction().reversed().through(flow.procedure.statements(block));
        let preds = flow.procedure.neighbours(block, Direction::Backward);
        let is_on_edge =
            preds.iter().any(|&pred| sets.generated_on_edge(pred, block).contains(fact));
        statements.find_map(decide).unwrap_or(if is_on_edge {
            Fate::OnEdge
        } else {
            Fate::Untouched
        })
    }

    /// It follows a sentence that names the fact.
    pub fn tell(self, flow: &Flow, block: Block, fact: Fact) -> Sentence {
        use Direction::{Backward, Forward};
        let is_uncertain = self.statement().is_some_and(|it| is_through_pointer(flow, it, fact));
        let template = match (flow.domain(), flow.direction(), self) {
            (.., Fate::OnEdge) => {
                "A phi in {block} uses it. But that use is on the edge, so it counts in the out set \
                 of a predecessor, and not in {block}."
            }
            (Domain::Blocks, _, Fate::Untouched) => "{block} adds only itself to the set.",
            (Domain::Blocks, ..) => "Every block dominates itself.",
            (Domain::Variables, _, Fate::Generated(_)) if is_uncertain => {
                "{statement} may use it through a pointer, before anything in {block} assigns it."
            }
            (Domain::Variables, _, Fate::Generated(_)) => {
                "{statement} uses it before anything in {block} assigns it."
            }
            (Domain::Variables, _, Fate::Killed(_)) => {
                "{statement} assigns it before anything in {block} uses it."
            }
            (Domain::Variables, ..) => "No statement in {block} uses it or assigns it.",
            (Domain::Definitions, _, Fate::Generated(_)) => {
                "It is the definition {statement}, and nothing later in {block} kills it."
            }
            (Domain::Definitions, _, Fate::Killed(_)) => {
                "{statement} assigns the same variable, and so kills it."
            }
            (Domain::Definitions, ..) => {
                "That definition is not in {block}, and no statement in {block} kills it."
            }
            (Domain::Expressions, Forward, Fate::Generated(_)) => {
                "{statement} computes it, and nothing later in {block} changes an operand."
            }
            (Domain::Expressions, Backward, Fate::Generated(_)) => {
                "{statement} computes it before anything in {block} changes an operand."
            }
            (Domain::Expressions, Forward, Fate::Killed(_)) => {
                "{statement} {changes} an operand, and {block} does not compute it after that."
            }
            (Domain::Expressions, Backward, Fate::Killed(_)) => {
                "{statement} {changes} an operand before {block} computes it."
            }
            (Domain::Expressions, ..) => {
                "No statement in {block} computes it or changes an operand."
            }
        };
        say!(
            template,
            block,
            statement = self.statement().map(|statement| quoted(&flow.procedure, statement)),
            changes = if is_uncertain { "may change" } else { "changes" }
        )
    }

    pub fn annotation(self, flow: &Flow) -> Option<Annotation> {
        let statement = self.statement().filter(|_| flow.domain() != Domain::Blocks)?;
        let label = if matches!(self, Fate::Generated(_)) { "gen" } else { "kill" };
        Some(Part::Row(statement.inst.as_u32()).labelled(Tone::Attention, label))
    }

    fn statement(self) -> Option<&'f Statement> {
        match self {
            Fate::Generated(statement) | Fate::Killed(statement) => Some(statement),
            Fate::OnEdge | Fate::Untouched => None,
        }
    }
}
