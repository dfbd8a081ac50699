//! Write the result yourself. Any function will do that meets the goal and satisfies the checker.

use phiscope_check::Verdict;
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::Function;
use phiscope_judge::Comparison;
use phiscope_lesson::Goal;
use phiscope_link::Answer;
use phiscope_llvm::{OPCODES, print_function};
use phiscope_session::Subject;
use phiscope_session::wording::counted;

use super::{Form, Mark, Question, Task, instruction_count};

pub struct Write(Goal);

pub fn set(func: &Function, goal: &Goal) -> Result<Write, String> {
    if let Some(word) =
        goal.with.iter().chain(&goal.without).find(|it| !OPCODES.contains(&it.as_str()))
    {
        return Err(format!("`{word}` is not an instruction"));
    }
    let task = Write(goal.clone());
    match task.shortfall(func) {
        Some(_) => Ok(task),
        None => Err("the function already meets this goal".into()),
    }
}

impl Task for Write {
    fn question(&self, subject: &Subject) -> Question<Sentence> {
        let func = subject.trace.function();
        let limits = self.limits(func).map(|(thing, most, _)| match most {
            0 => say!("no {thing}", thing),
            _ => say!("at most {limit}", limit = counted(most, thing)),
        });
        let with = self
            .0
            .with
            .iter()
            .map(|opcode| say!("at least one {opcode}", opcode = Mention::code(opcode)));
        let without =
            self.0.without.iter().map(|opcode| say!("no {opcode}", opcode = Mention::code(opcode)));
        let demands = Mention::series(limits.chain(with).chain(without), " and ");
        Question {
            prompt: say!(
                "Rewrite the function so that it behaves in the same way and has {demands}.",
                demands
            ),
            form: Form::Function(print_function(func)),
            annotations: Vec::new(),
        }
    }

    fn mark(&self, subject: &Subject, answer: &Answer) -> Option<Mark<Sentence>> {
        let Answer::Function(edit) = answer else { return None };
        let comparison = match Comparison::of_edit(subject.module(), subject.trace.function(), edit)
        {
            Ok(comparison) => comparison,
            Err(why) => return Some(Mark::wrong(say!("That is not valid IR: {why}.", why))),
        };
        if let Some(shortfall) = self.shortfall(&comparison.functions[1]) {
            return Some(Mark::wrong(shortfall));
        }
        let verdict = comparison.verdict(subject.module());
        let sentence = say!("{verdict}", verdict = verdict.sentence());
        Some(match verdict {
            Verdict::Proved | Verdict::ProvedGiven { .. } | Verdict::Tested { .. } => {
                Mark::right(sentence)
            }
            Verdict::Wrong(found) if found.arguments.iter().any(|it| it.1 == "poison") => {
                let aside = " A caller may pass poison, an invalid value that makes most results computed \
                     from it poison too.";
                Mark::wrong(say!("{sentence}{aside}", sentence, aside))
            }
            Verdict::Wrong(_) | Verdict::Unknown { .. } => Mark::wrong(sentence),
        })
    }
}

impl Write {
    /// Each thing that is limited, its limit, and how many `func` has.
    fn limits(&self, func: &Function) -> impl Iterator<Item = (&'static str, usize, usize)> {
        let phis = func.blocks().flat_map(|block| func.phis(block)).count();
        let all = [
            ("block", self.0.max_blocks, func.blocks().count()),
            ("phi", self.0.max_phis, phis),
            ("instruction", self.0.max_instructions, instruction_count(func)),
        ];
        all.into_iter().filter_map(|(thing, most, count)| Some((thing, most?, count)))
    }

    /// The first way in which `func` misses the goal.
    fn shortfall(&self, func: &Function) -> Option<Sentence> {
        if let Some((thing, most, count)) = self.limits(func).find(|it| it.2 > it.1) {
            return Some(say!(
                "It has {count}, and the limit is {most}.",
                count = counted(count, thing),
                most
            ));
        }
        let insts = func.blocks().flat_map(|block| func.insts(block));
        let has = |opcode: &&String| insts.clone().any(|inst| func[inst].op.keyword() == *opcode);
        let lacking = self
            .0
            .with
            .iter()
            .find(|it| !has(it))
            .map(|opcode| say!("It has no {opcode}.", opcode = Mention::code(opcode)));
        lacking.or(self
            .0
            .without
            .iter()
            .find(has)
            .map(|opcode| say!("It still uses {opcode}.", opcode = Mention::code(opcode))))
    }
}
