//! The frames that work out each block's gen and kill.

use phiscope_dataflow::{Direction, Domain, Facts, Statement};
use phiscope_explain::{Mention, say};
use phiscope_ir::{Block, Function, Op};
use phiscope_scene::{Part, Tone};

use super::{MAX_ROWS_LABELLED, Run};
use crate::dataflow::quoted;
use crate::findings::{Annotator, Fact, block_part};
use crate::walkthroughs::Telling;
use crate::wording::Piece;

impl Run {
    /// The statements of `block` from where the flow enters it, up to and including number `index`.
    fn taken(&self, block: Block, index: usize) -> &[Statement] {
        let statements = self.solved.flow.procedure.statements(block);
        match self.solved.flow.direction() {
            Direction::Forward => &statements[..=index],
            Direction::Backward => &statements[index..],
        }
    }

    pub(super) fn is_last_statement(&self, block: Block, index: usize) -> bool {
        let procedure = &self.solved.flow.procedure;
        let count = |all: &[Statement]| {
            all.iter().filter(|it| procedure.func[it.inst].op != Op::Jump).count()
        };
        count(self.taken(block, index)) == count(procedure.statements(block))
    }

    pub(super) fn gen_and_kill(
        &self,
        func: &Function,
        block: Block,
        index: Option<usize>,
    ) -> Telling {
        let (flow, writer, mut annotator) =
            (&self.solved.flow, self.writer(), Annotator::new(func));
        let (sets, statements) =
            (flow.sets().expect("only sets have gen and kill"), flow.procedure.statements(block));
        let taken = index.map_or(statements, |index| self.taken(block, index));
        let now = sets.gen_and_kill(taken);
        let before = match (index, flow.direction()) {
            (None, _) => [Facts::none(), Facts::none()],
            (Some(_), Direction::Forward) => sets.gen_and_kill(&taken[..taken.len() - 1]),
            (Some(_), Direction::Backward) => sets.gen_and_kill(&taken[1..]),
        };
        annotator.mark(block_part(block), Tone::Attention, "");
        for (index, (word, tone)) in
            [("gen", Tone::Good), ("kill", Tone::Bad)].into_iter().enumerate()
        {
            let mut text = writer.changed(&now[index], &before[index]);
            text.push(Piece::Text(format!(
                "\n{}",
                meaning(flow.domain(), flow.direction())[index]
            )));
            annotator.found.facts.push(Fact { key: Some((tone, word.into())), text });
        }
        // Each row gets the facts that it contributes.
        let labelled = index.map_or(statements, |index| &statements[index..=index]);
        for statement in labelled.iter().take(MAX_ROWS_LABELLED) {
            let row = Part::Row(statement.inst.as_u32());
            let own = sets.gen_and_kill(std::slice::from_ref(statement));
            for (which, (word, tone)) in
                [("gen", Tone::Good), ("kill", Tone::Bad)].into_iter().enumerate()
            {
                let counted = if index.is_some() {
                    own[which].clone()
                } else {
                    own[which].intersection(&now[which])
                };
                if !counted.is_empty() {
                    annotator.mark(
                        row,
                        tone,
                        format!("{word} {}", writer.with_bits(false).label(&counted)),
                    );
                }
            }
        }

        let end = if flow.direction() == Direction::Forward { "first" } else { "last" };
        let reason = match index.map(|index| &statements[index]) {
            None => say!(
                "Sum up what {block} does to the facts. Go through its statements from the {end}: \
                 each one removes what it kills from gen, and then adds what it generates.",
                block,
                end
            ),
            Some(statement) => {
                let list = |facts: &Facts| match flow.spell_all(facts) {
                    names if names.is_empty() => Mention::Words("nothing"),
                    names => Mention::list(names.into_iter().map(Mention::code)),
                };
                let [generated, killed] =
                    sets.gen_and_kill(std::slice::from_ref(statement)).each_ref().map(list);
                annotator.mark(Part::Row(statement.inst.as_u32()), Tone::Attention, "");
                let statement = quoted(&flow.procedure, statement);
                say!(
                    "{statement} kills {killed}, and generates {generated}.",
                    statement,
                    killed,
                    generated
                )
            }
        };
        Telling::new(
            format!("Gen and kill of {}", flow.procedure.block_name(block)),
            reason,
            annotator,
        )
    }
}

fn meaning(domain: Domain, direction: Direction) -> [&'static str; 2] {
    match (domain, direction) {
        (Domain::Variables, Direction::Backward) => {
            ["The variables that it uses before it assigns them.", "The variables that it assigns."]
        }
        (Domain::Definitions, _) => [
            "Its definitions that reach its end.",
            "The other definitions of the variables that it assigns.",
        ],
        (Domain::Expressions, Direction::Forward) => [
            "What it computes, with no change to an operand afterwards.",
            "The other expressions that have an operand which it changes.",
        ],
        (Domain::Expressions, Direction::Backward) => [
            "What it computes before any change to an operand.",
            "The expressions that have an operand which it changes.",
        ],
        _ => ["The facts that it makes true.", "The facts that it makes false."],
    }
}
