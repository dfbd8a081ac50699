//! Give one set of the solution.

use phiscope_dataflow::{Domain, Fact, Facts, Side};
use phiscope_explain::{Sentence, say};
use phiscope_ir::Block;
use phiscope_link::Answer;
use phiscope_scene::Tone;
use phiscope_session::Subject;
use phiscope_session::dataflow::{Solved, Why};
use phiscope_session::questions::Findings;

use super::ticking::{self, complaint, first_difference, sets_of};
use super::{part, point, set_name, title};
use crate::kinds::{Mark, Question, SetField, Task, spotlight};

pub struct Set {
    solved: Solved,
    block: Block,
    side: Side,
    field: SetField,
}

pub fn set(block: Block, side: Side, solved: Solved) -> Result<Set, String> {
    ticking::require_sets(&solved.flow)?;
    let label = set_name(&solved.flow, side.word(), block);
    Ok(Set {
        solved,
        block,
        side,
        field: SetField { key: side.word().into(), label, before: None },
    })
}

impl Task for Set {
    fn question(&self, _: &Subject) -> Question<Sentence> {
        let Set { solved: Solved { flow, .. }, block, side, .. } = self;
        let mut annotations = self.solved.definition_labels();
        annotations.push(spotlight(*block, ""));
        annotations
            .push(part(*block, *side).labelled(Tone::Attention, format!("{}: ?", side.word())));
        let template = match flow.domain() {
            Domain::Blocks => {
                "Which blocks does every path from the entry pass through before it reaches {point}?"
            }
            _ => {
                "In the solution for {analysis}, which {noun}s are in the set at {point}? There may be none."
            }
        };
        Question {
            prompt: say!(
                template,
                analysis = title(flow),
                noun = flow.domain().noun(),
                point = point(*block, *side)
            ),
            form: ticking::form(flow, vec![self.field.clone()]),
            annotations,
        }
    }

    fn mark(&self, _: &Subject, answer: &Answer) -> Option<Mark<Sentence>> {
        let flow = &self.solved.flow;
        let given = match self.given(answer)? {
            Ok(given) => given,
            Err(mark) => return Some(mark),
        };
        Some(match self.mistake(&given) {
            Some(fact) => Mark::wrong(complaint(flow, &self.field, &given, fact)),
            None => Mark::right(say!(
                "The set has exactly the {noun}s that {paths} path brings.",
                noun = flow.domain().noun(),
                paths = if sets_of(flow).is_must() { "every" } else { "at least one" }
            )),
        })
    }

    fn refutation(&self, subject: &Subject, answer: &Answer) -> Option<Findings> {
        let fact = self.mistake(&self.given(answer)?.ok()?)?;
        let why = Why::Fact(self.block, self.side, fact.subject);
        Some(self.solved.explain(subject.trace.function(), why))
    }
}

impl Set {
    fn given(&self, answer: &Answer) -> Option<Result<Facts, Mark<Sentence>>> {
        let Answer::Sets(given) = answer else { return None };
        let fields = std::slice::from_ref(&self.field);
        Some(ticking::ticked(&self.solved.flow, fields, given).map(|mut sets| sets.remove(0)))
    }

    fn mistake(&self, given: &Facts) -> Option<Fact> {
        first_difference(given, self.solved.solution.at(self.block, self.side))
    }
}
