//! The Markdown of pages that the page writes for the user.

use phiscope_exercises::{MAX_BLOCKS, Proposal, random_program};
use phiscope_lesson::Exercise;
use phiscope_lesson::write::{self, NewPage};
use phiscope_link::{Language, Link, Notation, Place, Program, Recipe, Settings};
use phiscope_session::Outline;

use crate::state::document::Document;
use crate::state::{Input, Text};

/// Stands where the author is to write, and is selected so that typing replaces it.
pub const PLACEHOLDER: &str = "Write your note here.";

/// How many seeds there are. A seed is in its lesson's title, so it is kept short.
pub const RANDOM_GRAPHS: u32 = 1_000_000;

/// A page that shows what `document` shows now. `shown` is the trace on show and its step. The
/// program is left out if it is the `previous` one.
pub fn page_here(
    document: &Document,
    shown: Option<(&Outline, usize)>,
    previous: Option<&Program>,
    exercise: Option<&Exercise>,
) -> String {
    let Link { program, mut recipe, mut place, .. } = document.to_link();
    let mut step_title = None;
    if let Some((outline, step)) = shown {
        recipe.by_hand = outline.script.clone();
        if step == outline.lowering_steps() {
            place.step = None;
        } else {
            step_title = step.checked_sub(1).map(|index| outline.steps[index].title.clone());
        }
    }
    let title = exercise.map(Exercise::title).or(step_title).unwrap_or("The program".into());
    let is_new =
        previous.is_none_or(|previous| previous.text.trim_end() != program.text.trim_end());
    let (program, recipe, place) = (is_new.then_some(&program), &recipe, &place);
    write::page(NewPage { title: &title, text: PLACEHOLDER, program, recipe, place, exercise })
}

/// A lesson that asks the proposed questions about a trace.
pub fn practice(
    input: &Input,
    outline: &Outline,
    proposals: Vec<Proposal>,
) -> Result<String, String> {
    let name = &outline.function;
    if proposals.is_empty() {
        return Err(format!(
            "There is nothing to ask about @{name}. Try a function with branches, and at most {MAX_BLOCKS} blocks."
        ));
    }
    let recipe = Recipe { by_hand: outline.script.clone(), ..input.recipe.clone() };
    Ok(lesson_of(&format!("Practice on @{name}"), &input.program, &recipe, proposals))
}

pub fn random_input(seed: u32) -> Input {
    Input {
        program: Text::share(&Program { text: random_program(seed), language: Language::Tac }),
        lowered: None,
        law_verdict: None,
        recipe: Recipe::new("mem2reg"),
        function_index: 0,
        settings: Settings::default(),
    }
}

/// A lesson that asks the proposed questions about the [`random_input`] of `seed`.
pub fn random_practice(seed: u32, input: &Input, proposals: Vec<Proposal>) -> String {
    lesson_of(&format!("Practice on random graph {seed}"), &input.program, &input.recipe, proposals)
}

fn lesson_of(
    title: &str,
    program: &Program<Text>,
    recipe: &Recipe,
    proposals: Vec<Proposal>,
) -> String {
    let program = Text::unshare(program);
    let page = |(index, Proposal { step, exercise }): (usize, Proposal)| {
        // Dataflow facts are about the statements that Simple shows.
        let notation = matches!(exercise, Exercise::Dataflow(..)).then_some(Notation::Simple);
        let settings = Settings::default().in_notation(notation);
        write::page(NewPage {
            title: &exercise.title(),
            text: "",
            program: (index == 0).then_some(&program),
            recipe,
            place: &Place { step, settings, ..Place::default() },
            exercise: Some(&exercise),
        })
    };
    let pages: String = proposals.into_iter().enumerate().map(page).collect();
    write::title(title) + &pages
}
