//! The visitor's answers and how far they have got, kept in this browser's localStorage.
//!
//! Each has a key of its own, so two tabs cannot overwrite each other's work. What is stored must
//! open in every later release: a new field needs a default.

use std::cell::RefCell;

use gloo::utils::window;
use phiscope_lesson::Lesson;
use phiscope_link::Answer;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Course;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub answer: Answer,
    /// How it was last marked, if it has been. Wherever it is shown, it is marked again.
    pub right: Option<bool>,
}

/// Of a built-in lesson, for the menu.
#[derive(Serialize, Deserialize)]
pub struct Standing {
    pub page: usize,
    pub right: usize,
    pub of: usize,
}

thread_local! {
    /// What the browser would not store. It lasts as long as the page, and can still be handed in.
    static UNSAVED: RefCell<Vec<(String, String)>> = RefCell::default();
}

fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    let unsaved = UNSAVED.with_borrow(|all| all.iter().find(|it| it.0 == key).cloned());
    let json =
        unsaved.map(|it| it.1).or_else(|| window().local_storage().ok()??.get_item(key).ok()?);
    serde_json::from_str(&json?).ok()
}

/// Tells whether the browser stored it.
fn store(key: String, value: &impl Serialize) -> bool {
    let json = serde_json::to_string(value).expect("progress is plain data");
    let storage = window().local_storage().ok().flatten();
    let is_stored = storage.is_some_and(|it| it.set_item(&key, &json).is_ok());
    UNSAVED.with_borrow_mut(|all| {
        all.retain(|it| it.0 != key);
        all.extend((!is_stored).then_some((key, json)));
    });
    is_stored
}

fn answer_key(lesson: &Lesson, page: usize) -> String {
    format!("phiscope.answer.{:016x}", lesson.answer_key(page))
}

pub fn attempt(lesson: &Lesson, page: usize) -> Option<Attempt> {
    load(&answer_key(lesson, page))
}

pub fn keep_attempt(lesson: &Lesson, page: usize, attempt: &Attempt) -> bool {
    store(answer_key(lesson, page), attempt)
}

pub fn is_solved(lesson: &Lesson, page: usize) -> bool {
    attempt(lesson, page).is_some_and(|it| it.right == Some(true))
}

pub fn standing(id: &str) -> Option<Standing> {
    load(&format!("phiscope.lesson.{id}"))
}

pub fn keep_standing(course: &Course) {
    let (Some(id), Some(lesson), None) =
        (course.built_in.as_deref(), &course.lesson, &course.hand_in)
    else {
        return;
    };
    let right = lesson.exercises().filter(|&(page, ..)| is_solved(lesson, page)).count();
    let standing = Standing { page: course.page, right, of: lesson.exercises().count() };
    store(format!("phiscope.lesson.{id}"), &standing);
}

/// The answer on show at `page`: the one that was handed in, or else the visitor's.
pub fn answer(course: &Course, lesson: &Lesson, page: usize) -> Option<Answer> {
    match &course.hand_in {
        Some(hand_in) => {
            hand_in.answers.get(lesson.exercises().position(|it| it.0 == page)?)?.clone()
        }
        None => attempt(lesson, page).map(|it| it.answer),
    }
}
