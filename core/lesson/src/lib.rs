//! Lessons: Markdown whose pages each point at a place in a trace, and may ask about it.
//!
//! [`read`] turns a file into plain data, and [`write`] adds a page to a file. What the answer to
//! an exercise is, `phiscope_exercises` works out from the program, so a file holds none.

mod built_in;
mod exercise;
mod read;
mod step;
pub mod write;

use std::fmt;

use phiscope_link::{Place, Program, Recipe, StepName};
use serde::{Deserialize, Serialize};

pub use built_in::{BUILT_IN, BuiltIn};
pub use exercise::{BlockSide, ChoiceOption, Dataflow, Exercise, Goal};
pub use read::read;
pub use step::spell as spell_step;

/// The longest file, in bytes.
pub const MAX_LESSON: usize = 8 << 20;
pub const MAX_PAGES: usize = 500;
/// Later pages inherit a `show` block, so its size counts once for each of them.
pub const MAX_SHOW: usize = 32 << 10;
/// How deep lists, quotes and emphasis may nest.
pub const MAX_NESTING: usize = 16;

/// The passes of a program that names none. Files rely on it, so it must never change.
pub const DEFAULT_PASSES: &str = "mem2reg,simplifycfg";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub title: String,
    pub programs: Vec<Program>,
    /// At least one.
    pub pages: Vec<Page>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub title: String,
    /// Where it starts in the file, from 1.
    pub line: usize,
    pub body: Vec<Prose>,
    /// Its place in [`Lesson::programs`].
    pub program: usize,
    pub recipe: Recipe,
    pub place: Place,
    pub exercise: Option<Exercise>,
    /// Shown once the exercise has been answered rightly.
    pub explanation: Vec<Prose>,
}

/// All that a lesson's text can be. None of it is HTML, and none of it loads anything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Prose {
    Text(String),
    Code(String),
    Listing(String),
    /// The page's program stands here.
    Program,
    Styled(Style, Vec<Prose>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Style {
    Paragraph,
    Heading,
    Quote,
    /// With its first number, if it is numbered.
    List(Option<u64>),
    Item,
    Emphasis,
    Strong,
    Table,
    HeadRow,
    Row,
    Cell,
    LineBreak,
    Rule,
    /// A link to an `http` or `https` address.
    Web(String),
    /// A link that moves the stepper, named as [`Place::step`] is.
    Step(Option<StepName>),
    Plain,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LessonError {
    /// From 1.
    pub line: usize,
    pub message: String,
}

impl fmt::Display for LessonError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for LessonError {}

impl Lesson {
    pub fn program_of(&self, page: &Page) -> &Program {
        &self.programs[page.program]
    }

    /// The pages that ask something, each with its index.
    pub fn exercises(&self) -> impl Iterator<Item = (usize, &Page, &Exercise)> {
        let pages = self.pages.iter().enumerate();
        pages.filter_map(|(index, page)| Some((index, page, page.exercise.as_ref()?)))
    }

    /// Whether an answer to one is an answer to the other, and gets the same mark.
    pub fn asks_the_same_as(&self, other: &Lesson) -> bool {
        let questions = |lesson: &Lesson| -> Vec<_> {
            let question = |(_, page, asked): (_, &Page, &Exercise)| {
                let mut asked = asked.clone();
                if let Exercise::Choice(options) = &mut asked {
                    options.iter_mut().for_each(|option| option.why.clear());
                }
                (
                    lesson.program_of(page).clone(),
                    page.recipe.clone(),
                    page.place.step.clone(),
                    asked,
                )
            };
            lesson.exercises().map(question).collect()
        };
        questions(self) == questions(other)
    }

    /// What a student's answer to page `index` is stored under. It survives changes of wording,
    /// and pages added around it. Stored answers rely on it, so it must never change.
    pub fn answer_key(&self, index: usize) -> u64 {
        let page = &self.pages[index];
        let identity = page.identity();
        let is_twin = |it: &&Page| it.program == page.program && it.identity() == identity;
        let twins = self.pages[..index].iter().filter(is_twin).count().to_string();
        let (asked, source) = (identity.join("\0"), &self.program_of(page).text);
        fingerprint(&[&self.title, &asked, &twins, source])
    }
}

/// FNV-1a, which unlike the standard library's hash is the same in every release.
fn fingerprint(texts: &[&str]) -> u64 {
    let bytes = texts.iter().flat_map(|text| text.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl Page {
    /// What tells its question from others about the same program.
    fn identity(&self) -> Vec<String> {
        let Recipe { pipeline, function, .. } = self.recipe.clone();
        let mut parts = vec![self.title.clone(), pipeline, function.unwrap_or_default()];
        parts.push(spell_step(self.place.step.as_ref()));
        parts.extend(self.exercise.iter().map(|it| it.kind().to_owned()));
        parts.extend(match self.exercise.clone() {
            Some(Exercise::PhiBlocks { variable, form }) => vec![variable, form.word().into()],
            Some(Exercise::PhiEntries { variable, block }) => vec![variable, block],
            Some(Exercise::Frontier { block }) => vec![block],
            Some(Exercise::NextMove(place)) => {
                vec![place.id, place.variant, place.frame.to_string()]
            }
            Some(Exercise::Result { arguments }) => arguments,
            Some(Exercise::Dataflow(analysis, asked)) => {
                let mut parts = asked.identity();
                parts.push(analysis);
                parts
            }
            _ => Vec::new(),
        });
        parts
    }

    /// Every piece of its text and its explanation, at any depth.
    pub fn all_prose(&self) -> impl Iterator<Item = &Prose> {
        let mut waiting: Vec<_> = self.body.iter().chain(&self.explanation).rev().collect();
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            if let Prose::Styled(_, children) = next {
                waiting.extend(children.iter().rev());
            }
            Some(next)
        })
    }
}
