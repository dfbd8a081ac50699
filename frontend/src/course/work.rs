//! What lessons need of the workers.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::JsString;
use phiscope_lab::Review;
use phiscope_lab::exercises::{Pose, Posed};
use phiscope_lesson::{Lesson, LessonError, Page};
use phiscope_link::{Answer, Language};

use crate::asker::Asker;
use crate::document::input_of;
use crate::engine::Input;
use crate::waiting::{ask, once};

/// The outer error is the worker's, and the inner one the lesson's.
pub async fn read_lesson(text: &str) -> Result<Result<Rc<Lesson>, LessonError>, String> {
    let json = once("lesson", &text.into()).await;
    let json = json.map_err(|why| format!("The lesson reader failed: {why}."))?;
    Ok(serde_json::from_slice(&json).expect("the reader is of the same release"))
}

thread_local! {
    /// Pages mostly share their program with the page before.
    static LAST_LOWERED: RefCell<Option<(JsString, Rc<[u8]>)>> = RefCell::default();
}

async fn lower(text: &JsString) -> Result<Rc<[u8]>, String> {
    if let Some((_, lowered)) = LAST_LOWERED.with_borrow(Clone::clone).filter(|it| it.0 == *text) {
        return Ok(lowered);
    }
    let lowered: Rc<[u8]> = once("c", text).await?.into();
    LAST_LOWERED.set(Some((text.clone(), lowered.clone())));
    Ok(lowered)
}

async fn ready_input(lesson: &Lesson, page: &Page) -> Result<Input, String> {
    let mut input = input_of(lesson, page);
    if input.language == Language::C {
        input.lowered = Some(lower(&input.text).await?);
    }
    Ok(input)
}

/// Sets the exercise of `page` on the lesson's own program, whatever the stepper shows.
pub async fn pose(
    lab: &Asker,
    lesson: &Lesson,
    page: &Page,
    answer: Option<Answer>,
) -> Result<Posed, String> {
    let exercise = page.exercise.clone().ok_or("this page has no exercise")?;
    let question = Pose { step: page.moment.step.clone(), exercise, answer };
    ask(lab, ready_input(lesson, page).await?, 0, question).await?
}

/// Replays what each page points to, up to the first that is at fault.
pub async fn review(lab: &Asker, lesson: &Lesson) -> Result<(), LessonError> {
    for page in &lesson.pages {
        let reviewed =
            async { ask(lab, ready_input(lesson, page).await?, 0, Review::of(page)).await? };
        reviewed.await.map_err(|message| LessonError { line: page.line, message })?;
    }
    Ok(())
}
