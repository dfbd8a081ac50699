//! What lessons need of the workers, as futures.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::JsString;
use phiscope_lab::exercises::{Pose, Posed};
use phiscope_lesson::{Lesson, LessonError, Page};
use phiscope_link::{Answer, Language};
use phiscope_session::decode;
use phiscope_session::questions::Ask;
use wasm_bindgen_futures::spawn_local;
use yew::platform::pinned::oneshot;
use yew::prelude::*;

use crate::asker::Asker;
use crate::document::input_of;
use crate::engine::{Input, Signal};
use crate::thread::Thread;

/// A callback, and the first thing that it is called with.
fn first_call<T: 'static>() -> (Callback<T>, impl Future<Output = Option<T>>) {
    let (sender, receiver) = oneshot::channel();
    let sender = Cell::new(Some(sender));
    let callback = move |value| _ = sender.take().map(|sender| sender.send(value));
    (callback.into(), async { receiver.await.ok() })
}

/// Starts a worker for one text, and ends it.
async fn once(module: &str, text: &JsString) -> Result<Vec<u8>, String> {
    let (signals, signal) = first_call();
    let thread = Thread::start(module, &signals);
    thread.post(&[], Some(text));
    match signal.await {
        Some(Signal::Answered(bytes)) => Ok(bytes),
        Some(Signal::Failed(why)) => Err(why),
        _ => Err("it gave no answer".into()),
    }
}

/// The outer error is the worker's, and the inner one the lesson's.
pub async fn read_lesson(text: &str) -> Result<Result<Rc<Lesson>, LessonError>, String> {
    let json = once("lesson", &text.into()).await;
    let json = json.map_err(|why| format!("The lesson reader failed: {why}."))?;
    Ok(serde_json::from_slice(&json).expect("the reader is of the same release"))
}

pub async fn ask<Q: Ask>(
    asker: &Asker,
    input: Input,
    step: usize,
    question: Q,
) -> Result<Q::Answer, String> {
    let (on_reply, reply) = first_call();
    let _ticket = asker.ask(input, step, question.into(), on_reply);
    let bytes = reply.await.ok_or("it gave no answer")??;
    Ok(decode(&bytes).expect("`Ask` names its type"))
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

/// Sets the exercise of `page` on the lesson's own program, whatever the stepper shows.
pub async fn pose(
    lab: &Asker,
    lesson: &Lesson,
    page: &Page,
    answer: Option<Answer>,
) -> Result<Posed, String> {
    let mut input = input_of(lesson, page);
    if input.language == Language::C {
        input.lowered = Some(lower(&input.text).await?);
    }
    let exercise = page.exercise.clone().ok_or("this page has no exercise")?;
    ask(lab, input, 0, Pose { step: page.moment.step.clone(), exercise, answer }).await?
}

/// The outcome of `work` on `subject`, once it is known.
#[hook]
pub fn use_outcome<S, T, F, W>(subject: S, work: W) -> Option<Rc<T>>
where
    S: Clone + PartialEq + 'static,
    T: 'static,
    F: Future<Output = T> + 'static,
    W: FnOnce(S) -> F + 'static,
{
    let last = use_state(|| None::<(S, Rc<T>)>);
    let setter = last.setter();
    use_effect_with(subject.clone(), move |subject| {
        let (subject, is_wanted) = (subject.clone(), Rc::new(Cell::new(true)));
        let is_still_wanted = is_wanted.clone();
        spawn_local(async move {
            let outcome = work(subject.clone()).await;
            if is_still_wanted.get() {
                setter.set(Some((subject, outcome.into())));
            }
        });
        move || is_wanted.set(false)
    });
    last.as_ref().filter(|(known, _)| *known == subject).map(|(_, outcome)| outcome.clone())
}
