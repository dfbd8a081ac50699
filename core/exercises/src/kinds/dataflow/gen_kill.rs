//! Give a block's gen and kill sets.

use phiscope_dataflow::{Domain, Facts};
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::Block;
use phiscope_link::Answer;
use phiscope_session::Subject;
use phiscope_session::dataflow::Solved;

use super::fate::Fate;
use super::ticking::{self, complaint, first_difference, sets_of};
use super::{set_name, title};
use crate::kinds::{Mark, Question, SetField, Task, spotlight};

pub struct GenKill {
    solved: Solved,
    block: Block,
    fields: [SetField; 2],
}

pub fn set(block: Block, solved: Solved) -> Result<GenKill, String> {
    let flow = &solved.flow;
    ticking::require_sets(flow)?;
    if flow.domain() == Domain::Blocks {
        return Err("for dominators, a block generates only itself and kills nothing".into());
    }
    let field = |word: &str| SetField {
        key: word.into(),
        label: set_name(flow, word, block),
        before: None,
    };
    Ok(GenKill { fields: ["gen", "kill"].map(field), solved, block })
}

impl Task for GenKill {
    fn question(&self, _: &Subject) -> Question<Sentence> {
        let (flow, block) = (&self.solved.flow, self.block);
        let other_names = match flow.domain() {
            Domain::Variables => " Some books call them use and def.",
            _ => "",
        };
        let mut annotations = self.solved.definition_labels();
        annotations.push(spotlight(block, "gen? kill?"));
        Question {
            prompt: say!(
                "For {analysis}, what are the gen and kill sets of {block}?{other_names} A set may be empty.",
                analysis = title(flow),
                block,
                other_names
            ),
            form: ticking::form(flow, self.fields.to_vec()),
            annotations,
        }
    }

    fn mark(&self, _: &Subject, answer: &Answer) -> Option<Mark<Sentence>> {
        let (flow, Answer::Sets(given)) = (&self.solved.flow, answer) else { return None };
        Some(
            ticking::ticked(flow, &self.fields, given)
                .map_or_else(|mark| mark, |sets| self.judge(&sets[0], &sets[1])),
        )
    }
}

impl GenKill {
    fn judge(&self, given_gen: &Facts, given_kill: &Facts) -> Mark<Sentence> {
        let (flow, block) = (&self.solved.flow, self.block);
        let (sets, statements) = (sets_of(flow), flow.procedure.statements(block));
        let [generated, killed] = sets.gen_and_kill(statements);
        // Books differ on a fact that the block both kills and generates.
        let optional = generated.filter(|fact| statements.iter().any(|it| sets.kills(it, fact)));
        let in_kill = first_difference(&given_kill.without(&optional), &killed.without(&optional));
        let (field, given, fact) = match (first_difference(given_gen, &generated), in_kill) {
            (Some(fact), _) => (&self.fields[0], given_gen, fact),
            (None, Some(fact)) => (&self.fields[1], given_kill, fact),
            (None, None) => return Mark::right(self.praise(given_kill, &killed)),
        };
        let fate = Fate::of(flow, block, fact);
        let is_elsewhere = || {
            let definition = flow.procedure.definitions()[fact.subject as usize];
            flow.procedure.func.block_of(definition.inst) != block
        };
        let why = match &*field.key {
            "kill" if generated.contains(fact) => {
                say!("{block} generates it, but no statement in {block} kills it.", block)
            }
            "gen" if flow.domain() == Domain::Definitions && is_elsewhere() => {
                say!("That definition is not in {block}.", block)
            }
            _ => fate.tell(flow, block, fact),
        };
        let mut mark = Mark::wrong(say!(
            "{complaint} {why}",
            complaint = complaint(flow, field, given, fact),
            why
        ));
        mark.annotations = self.solved.definition_labels();
        mark.annotations.push(spotlight(block, ""));
        mark.annotations.extend(fate.annotation(flow));
        mark
    }

    fn praise(&self, given_kill: &Facts, killed: &Facts) -> Sentence {
        let flow = &self.solved.flow;
        let [near, far] = flow.direction().sides().map(|side| side.word());
        let template = match given_kill == killed {
            true => "These sets give the block’s transfer function, {equation}.",
            false => {
                "Phiscope writes the kill set as {killed}, but yours gives the same transfer \
                 function. In {equation}, it makes no difference whether a fact that is killed and generated is in kill."
            }
        };
        say!(
            template,
            equation = Mention::code(format!("{far} = gen ∪ ({near} − kill)")),
            killed = Mention::code(ticking::written(flow, killed))
        )
    }
}
