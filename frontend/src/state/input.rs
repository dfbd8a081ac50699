//! All that a worker needs in order to make a trace and draw it.

use std::rc::Rc;

use phiscope_judge::Judgement;
use phiscope_lesson::{Lesson, Page};
use phiscope_link::{Program, Recipe, Settings, StepName};
use phiscope_session::{Outline, Query};

use super::Text;

#[derive(Clone, PartialEq)]
pub struct Input {
    pub program: Program<Text>,
    /// What the source is lowered to. The engine fills this in.
    pub lowered: Option<Rc<[u8]>>,
    /// The verdict on the recipe's law, if that can be read. The engine fills this in too.
    pub law_verdict: Option<Rc<Option<Judgement>>>,
    pub recipe: Recipe,
    /// Where the function was among the program's, so that it is found again when it is renamed.
    pub function_index: usize,
    pub settings: Settings,
}

impl Input {
    pub fn of_page(lesson: &Lesson, page: &Page) -> Input {
        Input {
            program: Text::share(lesson.program_of(page)),
            lowered: None,
            law_verdict: None,
            recipe: page.recipe.clone(),
            function_index: 0,
            settings: page.place.settings,
        }
    }

    /// Names the function that was traced, since the one that was asked for may be gone.
    pub fn name_function(&mut self, outline: &Outline) {
        self.recipe.function = Some(outline.function.clone());
        self.function_index = outline.function_index;
    }

    pub fn query(&self, step: Option<StepName>) -> Query {
        let Input { function_index, settings, .. } = *self;
        let verdict = self.law_verdict.as_deref().and_then(Option::as_ref);
        let law_holds = verdict.is_some_and(Judgement::upholds_law);
        Query { recipe: self.recipe.clone(), law_holds, function_index, step, settings }
    }

    /// Whether this, the input of a trace, is the function of `page` with its passes.
    pub fn is_on_page(&self, lesson: &Lesson, page: &Page) -> bool {
        let is_its_function = match page.recipe.function {
            Some(_) => self.recipe.function == page.recipe.function,
            // An import opens at the first function that changes.
            None => self.function_index == 0 || self.program.language.imports(&self.program.text),
        };
        self.recipe.pipeline == page.recipe.pipeline
            && self.recipe.law == page.recipe.law
            && is_its_function
            && self.program.text == Text::from(lesson.program_of(page).text.as_str())
    }
}
