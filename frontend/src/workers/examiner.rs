//! What lessons need of the workers.

use std::rc::Rc;

use phiscope_exercises::{ExerciseQuestion, Pose, Posed, Review};
use phiscope_lesson::{Lesson, LessonError, Page};
use phiscope_link::{Answer, Notation, Settings};
use phiscope_session::questions::{Ask, BindPages, File, PrintPage};

use super::Reply;
use super::client::{Client, Module};
use super::preparer::Preparer;
use super::query_client::{QueryClient, tracing_module};
use super::thread::Source;
use crate::state::Input;

/// The outer error is the worker's, and the inner one the lesson's.
pub async fn read_lesson(text: &str) -> Result<Result<Rc<Lesson>, LessonError>, String> {
    let source = Source { text: text.into(), lowered: None };
    let json = Client::new(Module::named("lesson")).reply(source.into(), None).await;
    let json = json.map_err(|why| format!("The lesson reader failed: {why}."))?;
    Ok(serde_json::from_slice(&json).expect("the reader is of the same release"))
}

/// Works on a lesson's own programs, whatever the stepper shows.
#[derive(Clone, PartialEq)]
pub struct Examiner {
    exercises: QueryClient<ExerciseQuestion>,
    preparer: Preparer,
}

impl Examiner {
    pub(super) fn new(preparer: Preparer) -> Examiner {
        Examiner {
            exercises: QueryClient::over(Client::new(tracing_module("exercises"))),
            preparer,
        }
    }

    pub async fn ask<Q: Ask<ExerciseQuestion>>(
        &self,
        input: Input,
        step: usize,
        question: Q,
    ) -> Reply<Q::Answer> {
        self.exercises.ask(&self.prepared(input).await?, step, question).await
    }

    async fn prepared(&self, mut input: Input) -> Reply<Input> {
        while let Some(preparation) = input.next_preparation() {
            input = self.preparer.prepare(input, preparation).await?;
        }
        Ok(input)
    }

    /// Has `engine` print every page of `lesson`, which has at least one. `notation` is for the
    /// pages that name none.
    pub async fn handout(
        &self,
        lesson: &Lesson,
        notation: Option<Notation>,
        engine: &QueryClient,
    ) -> Reply<File> {
        let (mut pages, mut input) = (Vec::new(), Input::of_page(lesson, &lesson.pages[0]));
        for page in &lesson.pages {
            let own = page.place.settings;
            let settings = own.in_notation(own.notation.or(notation));
            let question = match page.exercise {
                Some(_) => Some(self.pose(lesson, page, settings, None).await?.on_paper()),
                None => None,
            };
            input = self.prepared(Input { settings, ..Input::of_page(lesson, page) }).await?;
            let print = PrintPage::new(page, input.program.language, question);
            pages.push(engine.ask(&input, 0, print).await??);
        }
        engine.ask(&input, 0, BindPages { title: lesson.title.clone(), pages }).await
    }

    /// Sets the exercise of `page`, and marks `answer`.
    pub async fn pose(
        &self,
        lesson: &Lesson,
        page: &Page,
        settings: Settings,
        answer: Option<Answer>,
    ) -> Result<Posed, String> {
        let exercise = page.exercise.clone().ok_or("this page has no exercise")?;
        let question = Pose { step: page.place.step.clone(), exercise, answer };
        self.ask(Input { settings, ..Input::of_page(lesson, page) }, 0, question).await?
    }

    /// Replays what each page points to. Gives the first fault, or else the pages' doubts.
    pub async fn review(&self, lesson: &Lesson) -> Result<Vec<LessonError>, LessonError> {
        let mut doubts = Vec::new();
        for page in &lesson.pages {
            let located = |message| LessonError { line: page.line, message };
            let reviewed =
                self.ask(Input::of_page(lesson, page), 0, Review::of(page)).await.flatten();
            doubts.extend(reviewed.map_err(located)?.map(located));
        }
        Ok(doubts)
    }
}
