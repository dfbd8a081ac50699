//! The page's end of the worker.
//!
//! One request is under way at a time, so a burst of typing becomes one request for the newest
//! text. The worker holds nothing that the page cannot give it again, so it can be ended at will.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, JsString, Uint8Array};
use phiscope_link::StepName;
use phiscope_session::{Frame, Opened, Query, Request, Response, decode, encode};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ErrorEvent, MessageEvent};
use yew::Callback;

use crate::host;

/// After this long, the page says that it is working and offers to cancel.
const SLOW_MS: u32 = 700;

/// What a trace is made from.
#[derive(Clone, PartialEq)]
pub struct Input {
    /// Left in JavaScript's heap, where passing megabytes along costs nothing.
    pub text: JsString,
    pub pipeline: String,
    pub function: Option<String>,
}

/// Something that happened to the worker. Hand it to [`Engine::receive`].
pub enum Signal {
    Answered(Vec<u8>),
    Failed(String),
    Slow,
}

/// What a [`Signal`] means for the page.
pub enum News {
    Opened {
        opened: Opened,
        /// No newer input has been asked for since.
        is_current: bool,
    },
    Frame(usize, Frame),
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Fine,
    Slow,
    /// The worker was ended, and gets no work until the user does something.
    Cancelled,
    Failed(String),
}

enum Job {
    Open(Input),
    /// Makes the trace on show again, in a new worker.
    Restore,
    Frame(usize),
}

pub struct Engine {
    signals: Callback<Signal>,
    worker: Option<Worker>,
    status: Status,
    /// Why the newest input has no trace, if the worker was ended while making it.
    unfinished: Option<Status>,
    waiting: Option<(Input, Option<StepName>)>,
    /// The input of the last trace that could be made, which is the one on show.
    last_good: Option<Input>,
}

struct Worker {
    handle: web_sys::Worker,
    job: Option<(Job, Timeout)>,
    text: Option<JsString>,
    has_trace: bool,
    _listeners: [EventListener; 2],
}

impl Engine {
    pub fn new(signals: Callback<Signal>) -> Engine {
        Engine {
            signals,
            worker: None,
            status: Status::Fine,
            unfinished: None,
            waiting: None,
            last_good: None,
        }
    }

    pub fn status(&self) -> &Status {
        self.unfinished.as_ref().filter(|_| self.status == Status::Fine).unwrap_or(&self.status)
    }

    /// Asks for a trace of `input`, in place of any that was asked for before.
    pub fn open(&mut self, input: Input, step: Option<StepName>) {
        if self.status == Status::Slow {
            self.worker = None;
        }
        self.status = Status::Fine;
        self.unfinished = None;
        self.waiting = Some((input, step));
    }

    pub fn cancel(&mut self) {
        self.stop(Status::Cancelled);
    }

    /// Lets stepping go on after a cancel or a failure.
    pub fn resume(&mut self) {
        if self.status != Status::Slow {
            self.status = Status::Fine;
        }
    }

    /// Gives an idle worker its next job: a new trace, or else the frame that the player lacks.
    pub fn work(&mut self, missing_frame: Option<usize>) {
        if self.status != Status::Fine {
            return;
        }
        let worker = self.worker.get_or_insert_with(|| Worker::start(&self.signals));
        if worker.job.is_some() {
            return;
        }
        let job = if let Some((input, step)) = self.waiting.take() {
            worker.open(&input, step);
            Job::Open(input)
        } else if let (Some(step), Some(input)) = (missing_frame, &self.last_good) {
            if worker.has_trace {
                worker.post(&Request::Frame(step), None);
                Job::Frame(step)
            } else {
                worker.open(input, None);
                Job::Restore
            }
        } else {
            return;
        };
        let signals = self.signals.clone();
        worker.job = Some((job, Timeout::new(SLOW_MS, move || signals.emit(Signal::Slow))));
    }

    pub fn receive(&mut self, signal: Signal) -> Option<News> {
        match signal {
            Signal::Answered(bytes) => return self.finish_job(&bytes),
            Signal::Failed(why) => self.fail(why),
            // What is taking so long is no longer wanted.
            Signal::Slow if self.waiting.is_some() => self.worker = None,
            Signal::Slow => self.status = Status::Slow,
        }
        None
    }

    fn finish_job(&mut self, bytes: &[u8]) -> Option<News> {
        let worker = self.worker.as_mut()?;
        let (job, _) = worker.job.take()?;
        self.status = Status::Fine;
        match (job, decode(bytes)) {
            (Job::Open(input), Some(Response::Opened(opened))) => {
                if opened.outcome.is_ok() {
                    worker.has_trace = true;
                    self.last_good = Some(input);
                }
                return Some(News::Opened { opened, is_current: self.waiting.is_none() });
            }
            (Job::Frame(step), Some(Response::Frame(Some(frame)))) => {
                return Some(News::Frame(step, frame));
            }
            (Job::Restore, Some(Response::Opened(Opened { outcome: Ok(_), .. }))) => {
                worker.has_trace = true;
            }
            _ => self.fail("its answer did not fit the question".to_owned()),
        }
        None
    }

    fn fail(&mut self, why: String) {
        // A failure on older input is no reason to hold up newer input.
        self.stop(if self.waiting.is_some() { Status::Fine } else { Status::Failed(why) });
    }

    fn stop(&mut self, status: Status) {
        if let Some((Job::Open(_), _)) = self.worker.take().and_then(|mut it| it.job.take()) {
            self.unfinished = Some(status.clone());
        }
        self.status = status;
    }
}

impl Worker {
    fn start(signals: &Callback<Signal>) -> Worker {
        let handle = host::start_worker();
        let answers = signals.reform(Signal::Answered);
        let on_message = EventListener::new(&handle, "message", move |event| {
            let data = event.unchecked_ref::<MessageEvent>().data();
            answers.emit(Uint8Array::new(&data).to_vec());
        });
        let failures = signals.reform(Signal::Failed);
        let on_error = EventListener::new(&handle, "error", move |event| {
            let thrown = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message);
            failures.emit(thrown.unwrap_or_else(|| "it could not be downloaded".to_owned()));
        });
        let _listeners = [on_message, on_error];
        Worker { handle, job: None, text: None, has_trace: false, _listeners }
    }

    fn open(&mut self, input: &Input, step: Option<StepName>) {
        let Input { text, pipeline, function } = input.clone();
        let is_new = self.text.as_ref() != Some(&text);
        self.post(&Request::Open(Query { pipeline, function, step }), is_new.then_some(&text));
        self.text = Some(text);
    }

    fn post(&self, request: &Request, text: Option<&JsString>) {
        let request = Uint8Array::from(&encode(request)[..]);
        let message = Array::of2(&request, &JsValue::from(text.cloned()));
        self.handle.post_message(&message).expect("bytes and strings can be posted");
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.handle.terminate();
    }
}
