//! A whole lesson at once: checking it against the stepper, and marking a student's answers.

use itertools::Itertools;
use phiscope_lesson::{Lesson, LessonError, Page, Prose};
use phiscope_link::Answer;
use phiscope_session::questions::{Ask, BindPages, File, PrintPage};
use phiscope_session::{Opened, Query, Request, Response, Session, Subject, decode};

use crate::Review;
use crate::kinds::{Pose, Posed, find};
use crate::review::{linked_steps, names};

/// Traces the program of `page`.
pub fn open_page(lesson: &Lesson, page: &Page) -> Result<Session, String> {
    let (mut session, program) = (Session::default(), lesson.program_of(page));
    let query = Query { settings: page.place.settings, ..Query::checking_law(page.recipe.clone()) };
    session.set_program_for(program.language, &program.text, page.recipe.function.as_deref());
    let Response::Opened(Opened { outcome, .. }) = session.answer(Request::Open(query)) else {
        unreachable!("opening is answered in kind")
    };
    outcome.map(|_| session).map_err(|problem| problem.to_string())
}

fn subject(session: &mut Session) -> Subject<'_> {
    session.subject(0).expect("the page's program has been traced")
}

/// Sets the exercise of `page`, and marks `answer`.
pub fn pose(lesson: &Lesson, page: &Page, answer: Option<Answer>) -> Result<Posed, String> {
    let exercise = page.exercise.clone().ok_or("this page has no exercise")?;
    Pose { step: page.place.step.clone(), exercise, answer }
        .answer(&mut subject(&mut open_page(lesson, page)?))
}

/// Every page of `lesson` in one file to print, with its questions and without their answers.
pub fn handout(lesson: &Lesson) -> Result<File, String> {
    let (mut session, mut pages) = (Session::default(), Vec::new());
    for page in &lesson.pages {
        let posed = page.exercise.as_ref().map(|_| pose(lesson, page, None)).transpose()?;
        let question = posed.map(Posed::on_paper);
        session = open_page(lesson, page)?;
        pages.push(ask(
            &mut session,
            PrintPage::new(page, lesson.program_of(page).language, question),
        )?);
    }
    Ok(ask(&mut session, BindPages { title: lesson.title.clone(), pages }))
}

fn ask<Q: Ask>(session: &mut Session, question: Q) -> Q::Answer {
    let Response::Answer(Some(answer)) = session.answer(Request::Ask(0, question.into())) else {
        unreachable!("the page's program has been traced")
    };
    decode(&answer).expect("`Ask` names its type")
}

fn review_page(lesson: &Lesson, page: &Page) -> Result<Option<String>, String> {
    Review::of(page).answer(&mut subject(&mut open_page(lesson, page)?))
}

/// Replays every step that `lesson` points to. Gives the first fault of each page that has one.
pub fn review(lesson: &Lesson) -> Vec<LessonError> {
    let fault = |page: &Page| {
        review_page(lesson, page).err().map(|message| LessonError { line: page.line, message })
    };
    lesson.pages.iter().filter_map(fault).collect()
}

/// Why the exercise of `page` may have no right answer.
pub fn doubt(lesson: &Lesson, page: &Page) -> Option<String> {
    review_page(lesson, page).ok()?
}

/// The `%names` in the text of `page` that its graph lacks: just before and after its step and
/// those that it links to, and after the next. Text that has drifted from the stepper has some.
pub fn unknown_names(lesson: &Lesson, page: &Page) -> Vec<String> {
    let Ok(mut session) = open_page(lesson, page) else { return Vec::new() };
    let subject = subject(&mut session);
    let codes = page.all_prose().filter_map(|prose| match prose {
        Prose::Code(code) => Some(code),
        _ => None,
    });
    let words = codes.flat_map(|code| code.split([' ', ',', '(', ')', '[', ']']));
    let mut mentioned = words.filter(|word| word.len() > 1 && word.starts_with('%')).collect_vec();
    for step in linked_steps(page).chain([&page.place.step]) {
        let Ok(step) = find(&subject, step.as_ref()) else { continue };
        for state in step.saturating_sub(1)..=step + 1 {
            subject.trace.seek(state);
            let known = names(subject.trace.function());
            mentioned.retain(|name| known.iter().all(|it| it != name));
        }
    }
    mentioned.into_iter().unique().map(Into::into).collect()
}
