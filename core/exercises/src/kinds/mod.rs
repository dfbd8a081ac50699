//! Sets exercises on any program, and marks the answers. One kind is one file.
//!
//! No answer is written down anywhere. Each is worked out by the analyses, rules, interpreter and
//! checker that the rest of Phiscope uses, so an exercise cannot disagree with the stepper.

mod choice;
mod dataflow;
mod frontier;
mod ideas;
mod names;
mod next_move;
mod next_rule;
mod phi_blocks;
mod phi_entries;
mod result;
mod shrinking;
mod smallest;
mod variable;
mod write;

use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, Function};
use phiscope_lesson::{Exercise, spell_step};
use phiscope_link::{Answer, Landing, StepName};
use phiscope_llvm::{bare_name, print_block};
use phiscope_scene::{Annotation, BlockId, Part, Tone};
use phiscope_session::checking::{first_whole_state, require_whole};
use phiscope_session::questions::Findings;
use phiscope_session::questions::PrintedQuestion;
use phiscope_session::wording::pieces;
use phiscope_session::{Piece, Subject};
use serde::{Deserialize, Serialize};

pub use ideas::{DataflowPractice, Ideas, Practice, Proposal};
pub use names::ShownNames;

/// Nobody works a larger function by hand, and the searches here assume as much.
pub const MAX_BLOCKS: usize = 200;
pub const MAX_INSTRUCTIONS: usize = 2000;

/// Sets `exercise` at `step`, and marks the answer if there is one. The error says why it cannot
/// be set there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// `None` is the whole function before any pass.
    pub step: Option<StepName>,
    pub exercise: Exercise,
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posed {
    /// The number of its step.
    pub step: usize,
    pub question: Question,
    pub mark: Option<Mark>,
    pub names: ShownNames,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question<Words = Vec<Piece>> {
    pub prompt: Words,
    pub form: Form,
    /// What it is about, in the graph.
    pub annotations: Vec<Annotation>,
}

impl Posed {
    /// With boxes to tick and blanks to fill in, in place of its controls.
    pub fn on_paper(self) -> PrintedQuestion {
        let lines = |count: usize| vec![String::new(); count];
        let Posed { question: Question { mut prompt, form, annotations }, names, .. } = self;
        let (options, blanks) = match form {
            Form::Choice(options) => {
                (options.into_iter().map(|(_, text)| text).collect(), Vec::new())
            }
            Form::Entries { preds, .. } => {
                let blank = |pred: &String| format!("From `{}`:", names.shown(pred));
                (Vec::new(), preds.iter().map(blank).collect())
            }
            Form::Rule { .. } => (Vec::new(), vec!["Rule:".into(), "Where:".into()]),
            Form::Sets { sets, facts } => {
                let names = Vec::from_iter(facts.iter().map(|fact| format!("`{}`", fact.name)));
                prompt.extend(Piece::split(&format!(" Choose from {}.", names.join(", "))));
                let blank = |SetField { label, before, .. }: &SetField| match before {
                    Some(before) => format!("`{label}` was `{before}`, and becomes"),
                    None => format!("`{label}` ="),
                };
                (Vec::new(), sets.iter().map(blank).collect())
            }
            Form::Blocks(_) | Form::Value(_) => (Vec::new(), lines(1)),
            Form::Function(_) | Form::Steps(_) => (Vec::new(), lines(6)),
        };
        PrintedQuestion { prompt, marks: annotations, options, blanks }
    }
}

/// What the student fills in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    Blocks(Vec<(BlockId, String)>),
    Entries {
        preds: Vec<String>,
        values: Vec<String>,
    },
    /// A rule is its id and its title. A place that can be clicked has its block.
    Rule {
        rules: Vec<(String, String)>,
        places: Vec<(Option<BlockId>, String)>,
    },
    /// With the words before its field.
    Value(String),
    /// With the text to start from.
    Function(String),
    /// With the id and the title of every rule, since a step names its rule by id.
    Steps(Vec<(String, String)>),
    /// An option is its name in an answer, and its text.
    Choice(Vec<(String, String)>),
    /// Each of the facts can be ticked in each of the sets.
    Sets {
        sets: Vec<SetField>,
        facts: Vec<FactChoice>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetField {
    /// Its name in an answer.
    pub key: String,
    /// Such as `in[B2]`.
    pub label: String,
    /// What the round before left in it.
    pub before: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FactChoice {
    /// Its name in an answer.
    pub key: String,
    /// In the notation of the graph.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark<Words = Vec<Piece>> {
    pub is_right: bool,
    pub reason: Words,
    /// What refutes the answer, in the graph. If there are any, they replace the question's.
    pub annotations: Vec<Annotation>,
}

impl Mark<Sentence> {
    fn new(is_right: bool, reason: Sentence) -> Self {
        Mark { is_right, reason, annotations: Vec::new() }
    }

    fn right(reason: Sentence) -> Self {
        Mark::new(true, reason)
    }

    fn wrong(reason: Sentence) -> Self {
        Mark::new(false, reason)
    }
}

/// An exercise whose answer has been worked out.
trait Task {
    fn question(&self, subject: &Subject) -> Question<Sentence>;

    /// The function that its sentences are about.
    fn function<'a>(&'a self, subject: &'a Subject) -> &'a Function {
        subject.trace.function()
    }

    /// The function whose names its form and its answers use.
    fn answers_about<'a>(&'a self, subject: &'a Subject) -> &'a Function {
        self.function(subject)
    }

    /// `None` if the answer is to another kind of exercise.
    fn mark(&self, subject: &Subject, answer: &Answer) -> Option<Mark<Sentence>>;

    /// The paths that refute a wrong answer. Their legend continues the mark's reason.
    fn refutation(&self, _subject: &Subject, _answer: &Answer) -> Option<Findings> {
        None
    }
}

impl Mark {
    fn add_paths(&mut self, paths: Findings) {
        for line in paths.facts {
            let lead = line.key.map_or(" ".into(), |(_, letter)| format!("\n{letter}: "));
            self.reason.push(Piece::Text(lead));
            self.reason.extend(line.text);
        }
        self.annotations.extend(paths.marks);
    }
}

impl Pose {
    pub(crate) fn answer(self, subject: &mut Subject) -> Result<Posed, String> {
        let step = find(subject, self.step.as_ref())?;
        subject.trace.seek(step);
        let task = set(subject, &self.exercise)?;
        let names = ShownNames::of(task.answers_about(subject));
        let words = |sentence: &Sentence| names.rename(pieces(sentence, task.function(subject)));
        let mark = self.answer.map(|answer| {
            let stray = || Mark::wrong(say!("This answer is for a different kind of question."));
            let Mark { is_right, reason, annotations } =
                task.mark(subject, &answer).unwrap_or_else(stray);
            let mut mark = Mark { is_right, reason: words(&reason), annotations };
            if let Some(paths) = task.refutation(subject, &answer) {
                mark.add_paths(paths);
            }
            mark
        });
        let Question { prompt, form, annotations } = task.question(subject);
        let question = Question { prompt: words(&prompt), form, annotations };
        Ok(Posed { step, question, mark, names })
    }
}

/// The number of the very step that a lesson names.
pub(crate) fn find(subject: &Subject, step: Option<&StepName>) -> Result<usize, String> {
    match step.map(|step| subject.outline.find(step)) {
        None => Ok(first_whole_state(subject.trace)),
        Some(Landing::Exact(number)) => Ok(number),
        Some(Landing::Nearest(0)) => Err(format!("there is no step {}", spell_step(step))),
        Some(Landing::Nearest(number)) => Err(format!(
            "there is no step {}; the nearest is {}",
            spell_step(step),
            spell_step(subject.outline.name_of(number).as_ref())
        )),
    }
}

fn set(subject: &Subject, exercise: &Exercise) -> Result<Box<dyn Task>, String> {
    if !matches!(exercise, Exercise::Choice(_)) {
        require_whole(subject.trace)?;
        require_small(subject.trace.function())?;
        if subject.trace.fault().is_some() {
            return Err("this version is not valid IR".into());
        }
    }
    let func = subject.trace.function();
    Ok(match exercise {
        Exercise::PhiBlocks { variable, form } => Box::new(phi_blocks::set(func, variable, *form)?),
        Exercise::Frontier { block } => Box::new(frontier::set(subject.trace, block)?),
        Exercise::PhiEntries { variable, block } => {
            Box::new(phi_entries::set(func, variable, block)?)
        }
        Exercise::NextRule => Box::new(next_rule::set(subject)?),
        Exercise::NextMove(place) => Box::new(next_move::set(subject.trace, place)?),
        Exercise::Result { arguments } => Box::new(result::set(subject, arguments)?),
        Exercise::Write(goal) => Box::new(write::set(func, goal)?),
        Exercise::Smallest { blocks } => Box::new(smallest::set(subject, *blocks)?),
        Exercise::Choice(options) => Box::new(choice::Choice(options.clone())),
        Exercise::Dataflow(analysis, asked) => dataflow::set(subject.trace, analysis, asked)?,
    })
}

/// Why an exercise that can be set may still have no right answer. It takes a search, so only
/// authors ask.
pub(crate) fn doubt(subject: &Subject, exercise: &Exercise) -> Option<String> {
    match *exercise {
        Exercise::Smallest { blocks: Some(blocks) } => smallest::doubt(subject, blocks),
        _ => None,
    }
}

fn require_small(func: &Function) -> Result<(), String> {
    if func.blocks().count() > MAX_BLOCKS || instruction_count(func) > MAX_INSTRUCTIONS {
        return Err(format!(
            "an exercise takes a function of at most {MAX_BLOCKS} blocks and {MAX_INSTRUCTIONS} \
             instructions"
        ));
    }
    Ok(())
}

fn instruction_count(func: &Function) -> usize {
    func.blocks().map(|block| func.insts(block).count()).sum()
}

/// The block that a lesson calls `name`.
fn block_named(func: &Function, name: &str) -> Result<Block, String> {
    let found = func.blocks().find(|&it| bare_name(&func.context, func.block_name(it)) == name);
    found.ok_or_else(|| format!("there is no block %{name} at this step"))
}

fn all_blocks(func: &Function) -> Form {
    Form::Blocks(func.blocks().map(|it| (it.as_u32(), print_block(func, it))).collect())
}

/// The blocks of an answer, in the function's order.
fn picked_blocks(func: &Function, names: &[String]) -> Result<Vec<Block>, Mark<Sentence>> {
    let spelled: Vec<_> = func.blocks().map(|it| (it, print_block(func, it))).collect();
    if let Some(stranger) = names.iter().find(|&name| spelled.iter().all(|it| it.1 != *name)) {
        return Err(Mark::wrong(say!(
            "There is no block {stranger} here.",
            stranger = Mention::code(stranger)
        )));
    }
    Ok(spelled.into_iter().filter(|it| names.contains(&it.1)).map(|it| it.0).collect())
}

fn spotlight(block: Block, label: &str) -> Annotation {
    Part::Block(block.as_u32()).labelled(Tone::Attention, label)
}
