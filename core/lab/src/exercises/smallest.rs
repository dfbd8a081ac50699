//! Reach the smallest graph by hand.

use phiscope_link::{Answer, HandStep};
use phiscope_session::Subject;
use phiscope_session::wording::{code, name, say, text};
use phiscope_trace::{Choice, Opportunity, Trace, block_of, opportunities, rule_named};

use super::{Form, Mark, Question, Task, counted};

/// The passes that shrink a graph. The others also grow it, and may undo their work.
const SHRINKING: [&str; 3] = ["mem2reg", "instsimplify", "simplifycfg"];
const LONGEST_SEARCH: usize = 200;
const LONGEST_ANSWER: usize = 1000;

pub struct Smallest {
    blocks: usize,
}

pub fn set(subject: &Subject, blocks: Option<usize>) -> Result<Smallest, String> {
    let blocks = blocks.unwrap_or_else(|| fewest_found(subject));
    match size(subject.trace) > blocks {
        true => Ok(Smallest { blocks }),
        false => Err("this graph is already as small as was asked".into()),
    }
}

fn size(trace: &Trace) -> usize {
    trace.function().blocks().count()
}

fn first_shrinking(subject: &Subject, trace: &Trace) -> Option<Opportunity> {
    let shrinks = |it: &Opportunity| {
        rule_named(it.choice.rule.id).is_some_and(|it| SHRINKING.contains(&it.0.name))
    };
    opportunities(trace.function(), subject.pipeline).into_iter().find(shrinks)
}

/// Takes the first offer again and again, so the student can always do as well.
fn fewest_found(subject: &Subject) -> usize {
    let mut trace = subject.trace.clone();
    let mut fewest = size(&trace);
    for _ in 0..LONGEST_SEARCH {
        let Some(Opportunity { choice, .. }) = first_shrinking(subject, &trace) else { break };
        trace.apply(choice, subject.pipeline, false);
        fewest = fewest.min(size(&trace));
    }
    fewest
}

impl Task for Smallest {
    fn question(&self, subject: &Subject) -> Question {
        let prompt = format!(
            "This graph has {}. Apply rules by hand until it has no more than {}.",
            counted(size(subject.trace), "block"),
            self.blocks
        );
        Question { prompt: text(&prompt), form: Form::Steps, annotations: Vec::new() }
    }

    fn mark(&self, subject: &Subject, answer: &Answer) -> Option<Mark> {
        let Answer::Steps(steps) = answer else { return None };
        if steps.len() > LONGEST_ANSWER {
            return Some(Mark::wrong(text(&format!("That is more than {LONGEST_ANSWER} steps."))));
        }
        let mut trace = subject.trace.clone();
        for HandStep { rule, place, occurrence, .. } in steps {
            // Never forced, whatever the answer says.
            let choice = Choice::named(trace.function(), rule, place, *occurrence);
            if !choice.is_some_and(|choice| trace.apply(choice, subject.pipeline, false)) {
                let template = "{} does not apply at {} with this exercise’s settings.";
                return Some(Mark::wrong(say(template, [code(rule), code(place)])));
            }
        }
        let left = text(&counted(size(&trace), "block"));
        if size(&trace) <= self.blocks {
            return Some(Mark::right(say(
                "You reached {} in {}.",
                [left, text(&counted(steps.len(), "step"))],
            )));
        }
        let func = trace.function();
        Some(Mark::wrong(match first_shrinking(subject, &trace) {
            Some(Opportunity { choice, explanation }) => {
                let lit = explanation.spotlight.iter().find_map(|&it| block_of(func, it));
                let block = lit.unwrap_or(choice.site.block(func));
                say("There are still {}, and there is more to do at {}.", [left, name(func, block)])
            }
            None => say(
                "There are still {}, and nothing shrinks them. Undo, and try another order.",
                [left],
            ),
        }))
    }
}
