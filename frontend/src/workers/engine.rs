//! Asks for the trace on show, and for its frames.
//!
//! Each new input withdraws the one before, so a burst of typing becomes one request for the newest
//! text. The answers about the first example were recorded when the site was built, so a first visit
//! draws it and steps through it with no worker.

use phiscope_link::{Language, StepName};
use phiscope_scene::View;
use phiscope_session::{Frame, Opened, Request, Response, decode, encode};
use yew::Callback;

use super::Reply;
use super::client::{Client, Ticket};
use super::preparer::{Preparation, Preparer};
use super::query_client::{ENGINE, QueryClient, UNFITTING, trace_of};
use super::scheduler::Activity;
use super::task::Task;
use super::thread::Source;
use crate::host;
use crate::state::Input;

impl Input {
    pub(super) fn source(&self) -> Source {
        // A log can be 100 MB, and its reader has taken out all that the other workers need.
        let is_log = self.program.language == Language::Log;
        let text = if is_log { "".into() } else { self.program.text.to_js() };
        Source { text, lowered: self.lowered.clone() }
    }

    /// The recorded answer to opening this at `step`, or the recorded `frame` of that trace.
    fn recorded(&self, step: Option<StepName>, frame: Option<usize>) -> Option<Vec<u8>> {
        let query = (self.program.language == Language::C).then(|| encode(&self.query(step)))?;
        host::recorded_answer(&self.program.text.to_js(), &query, frame)
    }
}

/// Something that a worker did. Hand it to [`Engine::receive`].
pub struct Signal(Happened);

/// Each but the last has the number of its request.
enum Happened {
    Prepared(u32, Option<StepName>, Reply<Input>),
    Opened(u32, Reply<Box<(Input, Opened)>>),
    Frame(u32, usize, View, Reply<Frame>),
    PaceChanged,
}

/// What a [`Signal`] means for the page.
pub enum News {
    Opened {
        input: Box<Input>,
        opened: Box<Opened>,
        /// No newer input has been asked for since.
        is_current: bool,
    },
    Frame(usize, View, Frame),
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Fine,
    Slow,
    /// The work was given up, and is not asked for again until the user does something.
    Cancelled,
    Failed(String),
}

/// How far the newest input has got. Dropping a stage withdraws its request.
enum Opening {
    Preparing { preparation: Preparation, _task: Task },
    Tracing { function: Option<String>, _ticket: Option<Ticket> },
    Done,
    Stopped(Status),
}

/// The request for a frame.
enum Fetching {
    Idle,
    Frame { number: u32, step: usize, _ticket: Option<Ticket> },
    Stopped(Status),
}

pub struct Engine {
    signals: Callback<Happened>,
    client: Client,
    preparer: Preparer,
    inputs_asked: u32,
    frames_asked: u32,
    opening: Opening,
    fetching: Fetching,
    /// The input of the last trace that could be made, which is the one on show.
    on_show: Option<Input>,
    /// The input whose recorded trace is on show. The recording serves until a worker has started.
    played_back: Option<Input>,
}

impl Engine {
    pub fn new(signals: Callback<Signal>) -> Engine {
        let signals = signals.reform(Signal);
        let on_pace = signals.reform(|()| Happened::PaceChanged);
        Engine {
            signals,
            client: Client::watched(ENGINE, on_pace.clone()),
            preparer: Preparer::new(on_pace),
            inputs_asked: 0,
            frames_asked: 0,
            opening: Opening::Done,
            fetching: Fetching::Idle,
            on_show: None,
            played_back: None,
        }
    }

    /// For quick questions about the trace on show, which this worker has already.
    pub(super) fn queries(&self) -> QueryClient {
        QueryClient::over(self.client.clone())
    }

    pub(super) fn preparer(&self) -> Preparer {
        self.preparer.clone()
    }

    pub fn status(&self) -> Status {
        let pace = |client: &Client| if client.is_slow() { Status::Slow } else { Status::Fine };
        match (&self.opening, &self.fetching) {
            (Opening::Preparing { preparation, .. }, _) => pace(self.preparer.client(*preparation)),
            (Opening::Tracing { .. }, _) => pace(&self.client),
            (_, Fetching::Frame { .. }) if self.client.is_slow() => Status::Slow,
            (_, Fetching::Stopped(status)) | (Opening::Stopped(status), _) => status.clone(),
            (Opening::Done, _) => Status::Fine,
        }
    }

    /// What the workers are doing, for one who has to wait for them.
    pub fn work_in_hand(&self) -> Option<String> {
        if let Opening::Preparing { preparation, .. } = self.opening {
            return Some(match preparation {
                Preparation::Lowering(language) => format!("Reading the {}", language.name()),
                Preparation::CheckingLaw => "Checking your law".into(),
            });
        }
        Some(match (self.client.activity()?, &self.opening, &self.fetching) {
            (Activity::Downloading, ..) => "Downloading the engine".into(),
            (_, Opening::Tracing { function: Some(name), .. }, _) => format!("Tracing @{name}"),
            (_, Opening::Tracing { .. }, _) => {
                "Reading the text, and tracing its first function".into()
            }
            (Activity::Loading, ..) => "Tracing the function again".into(),
            (.., Fetching::Frame { step, .. }) => format!("Laying out step {step}"),
            _ => return None,
        })
    }

    /// Asks for a trace of `input`, in place of any that was asked for before.
    pub fn open(&mut self, mut input: Input, step: Option<StepName>) {
        (self.opening, self.fetching) = (Opening::Done, Fetching::Idle);
        self.inputs_asked += 1;
        let same_text = |old: &&Input| {
            let is_log = input.program.language == Language::Log;
            old.program == input.program
                && (!is_log || old.recipe.function == input.recipe.function)
        };
        input.lowered = self.on_show.as_ref().filter(same_text).and_then(|old| old.lowered.clone());
        let same_law = self.on_show.as_ref().filter(|old| old.recipe.law == input.recipe.law);
        input.law_verdict = same_law.and_then(|old| old.law_verdict.clone());
        self.prepare(input, step);
    }

    fn prepare(&mut self, input: Input, step: Option<StepName>) {
        let Some(preparation) = input.next_preparation() else { return self.trace(input, step) };
        let (number, preparer, signals) =
            (self.inputs_asked, self.preparer(), self.signals.clone());
        let _task = Task::start(Box::pin(async move {
            let input = preparer.prepare(input, preparation).await;
            signals.emit(Happened::Prepared(number, step, input));
        }));
        self.opening = Opening::Preparing { preparation, _task };
    }

    pub fn cancel(&mut self) {
        self.stop(Status::Cancelled);
        self.client.interrupt();
        // After the task that was preparing has withdrawn its request.
        let preparer = self.preparer();
        wasm_bindgen_futures::spawn_local(async move { preparer.interrupt() });
    }

    /// Lets stepping go on after a cancel or a failure.
    pub fn resume(&mut self) {
        if let Fetching::Stopped(_) = self.fetching {
            self.fetching = Fetching::Idle;
        }
    }

    /// Asks for the frame that the player lacks, unless the worker has something else to do first.
    pub fn work(&mut self, missing_frame: Option<(usize, View)>) {
        let is_free = matches!(self.fetching, Fetching::Idle)
            && !matches!(self.opening, Opening::Tracing { .. });
        let (Some((step, view)), Some(input), true) = (missing_frame, &self.on_show, is_free)
        else {
            return;
        };
        self.frames_asked += 1;
        let (number, request) = (self.frames_asked, Request::Frame(step, view.clone()));
        let on_reply = self.signals.reform(move |reply: Reply<Vec<u8>>| {
            let frame = reply.and_then(|bytes| match decode(&bytes) {
                Some(Response::Frame(Some(frame))) => Ok(frame),
                _ => Err(UNFITTING.to_owned()),
            });
            Happened::Frame(number, step, view.clone(), frame)
        });
        let recording = self.played_back.as_ref().filter(|_| !self.client.has_worker());
        let _ticket = match recording.and_then(|input| input.recorded(None, Some(step))) {
            Some(answer) => play_back(answer, on_reply),
            None => {
                let question = encode::<Request>(&request);
                Some(self.client.add(trace_of(input, None), Some(question), on_reply))
            }
        };
        self.fetching = Fetching::Frame { number, step, _ticket };
    }

    pub fn receive(&mut self, Signal(happened): Signal) -> Option<News> {
        match happened {
            Happened::Prepared(number, step, input) if self.awaits_input(number) => match input {
                Ok(input) => self.prepare(input, step),
                Err(why) => self.opening = Opening::Stopped(Status::Failed(why)),
            },
            Happened::Opened(number, Ok(reply)) => {
                let ((input, opened), is_current) = (*reply, self.awaits_input(number));
                if is_current {
                    self.opening = Opening::Done;
                }
                if opened.outcome.is_ok() {
                    (self.on_show, self.fetching) = (Some(input.clone()), Fetching::Idle);
                }
                return Some(News::Opened {
                    input: input.into(),
                    opened: opened.into(),
                    is_current,
                });
            }
            Happened::Opened(number, Err(why)) if self.awaits_input(number) => {
                self.stop(Status::Failed(why));
            }
            Happened::Frame(number, step, view, frame) if self.awaits_frame(number) => {
                self.fetching = Fetching::Idle;
                match frame {
                    Ok(frame) => return Some(News::Frame(step, view, frame)),
                    Err(why) => self.fetching = Fetching::Stopped(Status::Failed(why)),
                }
            }
            // What happened to a withdrawn request is no reason to hold up a newer one.
            _ => {}
        }
        None
    }

    fn trace(&mut self, input: Input, step: Option<StepName>) {
        let (number, client) = (self.inputs_asked, self.client.clone());
        let recorded = input.recorded(step.clone(), None).filter(|_| !client.has_worker());
        self.played_back = recorded.is_some().then(|| input.clone());
        let (subject, function) = (trace_of(&input, step), input.recipe.function.clone());
        let on_reply = self.signals.reform(move |reply: Reply<Vec<u8>>| {
            let opened = reply.and_then(|bytes| read_opened(&bytes, input.clone(), &client));
            Happened::Opened(number, opened.map(Box::new))
        });
        let _ticket = match recorded {
            Some(answer) => play_back(answer, on_reply),
            None => Some(self.client.add(subject, None, on_reply)),
        };
        self.opening = Opening::Tracing { function, _ticket };
    }

    fn awaits_input(&self, number: u32) -> bool {
        number == self.inputs_asked && self.is_opening()
    }

    fn awaits_frame(&self, frame: u32) -> bool {
        matches!(self.fetching, Fetching::Frame { number, .. } if number == frame)
    }

    fn is_opening(&self) -> bool {
        matches!(self.opening, Opening::Preparing { .. } | Opening::Tracing { .. })
    }

    fn stop(&mut self, status: Status) {
        if self.is_opening() {
            self.opening = Opening::Stopped(status.clone());
        }
        self.fetching = Fetching::Stopped(status);
    }
}

/// Tells `client` of a new trace at once, before it can start on a question about the old one.
fn read_opened(reply: &[u8], mut input: Input, client: &Client) -> Reply<(Input, Opened)> {
    let Some(Response::Opened(opened)) = decode(reply) else { return Err(UNFITTING.to_owned()) };
    if let Ok(traced) = &opened.outcome {
        input.name_function(&traced.outline);
        client.settle_on(trace_of(&input, None));
    }
    Ok((input, opened))
}

/// A recorded answer needs no ticket, since there is nothing to withdraw.
fn play_back(answer: Vec<u8>, on_reply: Callback<Reply<Vec<u8>>>) -> Option<Ticket> {
    on_reply.emit(Ok(answer));
    None
}
