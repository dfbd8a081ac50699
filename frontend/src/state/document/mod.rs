//! The program that is open, where it came from, and all that the user has set up for it.

mod by_hand;
mod edit;
mod editing;
mod files;
mod hand_history;
mod opening;
mod sharing;

use std::rc::Rc;

use phiscope_lesson::Exercise;
use phiscope_link::{Language, Link, Place, Program, Recipe, Settings, Tab};
use phiscope_session::with_lowering;
use serde::{Deserialize, Serialize};

use super::course::OpenLesson;
use super::examples::Example;
use super::{Input, Text};
pub use by_hand::HandMsg;
pub(super) use by_hand::steps_by_hand;
pub(super) use edit::Edit;
pub use editing::TextChange;
pub use files::FilesMsg;
pub use hand_history::HandHistory;
pub use opening::Visit;

pub const DEFAULT_PIPELINE: &str = "mem2reg,instsimplify,simplifycfg";

/// Only [`Origin::OwnDraft`] is ever written to. Editing anything else starts a new draft, so
/// no link, example or other tab can destroy a text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Example(String),
    /// The fragment of the page's address.
    Link,
    /// A draft that another tab is writing to.
    Draft(String),
    /// A draft that only this tab writes to.
    OwnDraft(String),
    /// The open lesson's program of this index.
    Lesson(usize),
}

impl Origin {
    fn is_draft(&self) -> bool {
        matches!(self, Origin::Draft(_) | Origin::OwnDraft(_))
    }
}

#[derive(Clone, PartialEq)]
pub struct Document {
    pub origin: Origin,
    pub program: Program<Text>,
    /// Which of the program's files the editor shows, if it has several.
    pub shown_file: usize,
    pub recipe: Recipe,
    pub place: Place,
    /// The pipeline came with an example, a lesson or a link, so a pasted program does not keep it.
    pub is_pipeline_given: bool,
    pub hand_history: HandHistory,
    pub open_lesson: Option<OpenLesson>,
    /// See [`Input::function_index`].
    pub function_index: usize,
    /// The document whose text was pasted over or deleted to make this one.
    pub overwritten: Option<Rc<Document>>,
}

impl Document {
    pub fn new(origin: Origin, program: Program<Text>, recipe: Recipe, place: Place) -> Document {
        Document {
            is_pipeline_given: !origin.is_draft(),
            origin,
            program,
            shown_file: 0,
            recipe,
            place,
            hand_history: HandHistory::default(),
            open_lesson: None,
            function_index: 0,
            overwritten: None,
        }
    }

    fn with_default_passes(origin: Origin, program: Program<Text>) -> Document {
        let recipe = default_recipe(&program);
        let settings = Settings::for_new_program(program.language);
        Document::new(origin, program, recipe, Place { settings, ..Place::default() })
    }

    pub fn example(example: &Example) -> Document {
        let program = Program { text: example.source().into(), language: example.language() };
        let document = Document::with_default_passes(Origin::Example(example.id.into()), program);
        Document { recipe: example.pipeline().map_or(document.recipe, Recipe::new), ..document }
    }

    pub fn new_draft(id: String, program: Program<Text>) -> Document {
        Document::with_default_passes(Origin::OwnDraft(id), program)
    }

    /// `origin` is where the link's text can be found again, and `open_lesson` is its lesson, read.
    pub fn of_link(link: Link, origin: Origin, open_lesson: Option<OpenLesson>) -> Document {
        let Link { program, recipe, place, .. } = link;
        Document { open_lesson, ..Document::new(origin, Text::share(&program), recipe, place) }
    }

    /// What the lesson's page shows. A lesson that cannot be read gets the first example.
    pub fn at_page(open: OpenLesson) -> Document {
        let (Some(lesson), Some(page)) = (&open.lesson, open.shown_page()) else {
            let example = Document::example(Example::first(Language::C));
            return Document { open_lesson: Some(open), ..example };
        };
        let (program, mut place) = (Text::share(lesson.program_of(page)), page.place.clone());
        if matches!(page.exercise, Some(Exercise::Smallest { .. })) && !place.names_a_tool() {
            place.tab = Tab::ByHand;
        }
        let document =
            Document::new(Origin::Lesson(page.program), program, page.recipe.clone(), place);
        Document { open_lesson: Some(open), ..document }
    }

    pub fn input(&self) -> Input {
        Input {
            program: self.program.clone(),
            lowered: None,
            law_verdict: None,
            recipe: self.recipe.clone(),
            function_index: self.function_index,
            settings: self.place.settings,
        }
    }

    /// A source shows its lowering until the user takes that out of the pipeline.
    pub fn set_program(&mut self, program: Program<Text>) {
        if is_imported(&program) != self.is_imported() {
            let (function, law) = (self.recipe.function.take(), self.recipe.law.take());
            self.recipe = Recipe { function, law, ..default_recipe(&program) };
        }
        if program.language != self.program.language {
            let is_lowered = shows_lowering(&program);
            self.recipe.pipeline = with_lowering(&self.recipe.pipeline, is_lowered);
            self.place.settings.notation = Settings::for_new_program(program.language).notation;
        }
        self.program = program;
    }

    /// Where the open lesson has this very text.
    pub fn origin_in_lesson(&self) -> Option<Origin> {
        let programs = &self.open_lesson.as_ref()?.lesson.as_ref()?.programs;
        // A fenced block always ends its last line.
        let text = self.program.text.copy();
        let has_text = |program: &Program| program.text.trim_end() == text.trim_end();
        match self.origin {
            Origin::Lesson(index) if programs.get(index).is_some_and(has_text) => Some(index),
            _ => programs.iter().position(has_text),
        }
        .map(Origin::Lesson)
    }

    /// Whether its text can be found again without the open lesson or the address that it came in.
    pub fn stands_alone(&self) -> bool {
        !matches!(self.origin, Origin::Link | Origin::Lesson(_))
    }

    pub fn is_blank(&self) -> bool {
        self.program.text.length() == 0
    }

    /// Whether it is a log, or several files.
    pub fn is_imported(&self) -> bool {
        is_imported(&self.program)
    }
}

fn is_imported(program: &Program<Text>) -> bool {
    program.language.imports(&program.text)
}

pub fn shows_lowering(program: &Program<Text>) -> bool {
    program.language.is_lowered() && !is_imported(program)
}

/// None of our passes runs after somebody else's until the user asks.
fn default_recipe(program: &Program<Text>) -> Recipe {
    let passes = if is_imported(program) { "" } else { DEFAULT_PIPELINE };
    Recipe::new(with_lowering(passes, shows_lowering(program)))
}
