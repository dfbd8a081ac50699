//! The page's end of the worker.
//!
//! One request is under way at a time, so a burst of typing becomes one request for the newest
//! text. The worker holds nothing that the page cannot give it again, so it can be ended at will.

use gloo::timers::callback::Timeout;
use js_sys::JsString;
use phiscope_link::{Script, StepName};
use phiscope_session::{Frame, Opened, Request, Response, decode};
use yew::Callback;

use crate::worker::Worker;

/// After this long, the page says that it is working and offers to cancel.
pub const SLOW_MS: u32 = 700;

/// What a trace is made from.
#[derive(Clone, PartialEq)]
pub struct Input {
    /// Left in JavaScript's heap, where passing megabytes along costs nothing.
    pub text: JsString,
    pub pipeline: String,
    pub function: Option<String>,
    pub by_hand: Script,
    /// Whether its scenes show the inputs of phis as copies.
    pub phi_sources: bool,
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
        input: Input,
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
    worker: Option<Tracer>,
    status: Status,
    /// Why the newest input has no trace, if the worker was ended while making it.
    unfinished: Option<Status>,
    waiting: Option<(Input, Option<StepName>)>,
    /// The input of the last trace that could be made, which is the one on show.
    last_good: Option<Input>,
}

struct Tracer {
    thread: Worker,
    job: Option<(Job, Timeout)>,
    has_trace: bool,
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
        let worker = self.worker.get_or_insert_with(|| Tracer {
            thread: Worker::start(&self.signals),
            job: None,
            has_trace: false,
        });
        if worker.job.is_some() {
            return;
        }
        let job = if let Some((input, step)) = self.waiting.take() {
            worker.thread.open(&input, step);
            Job::Open(input)
        } else if let (Some(step), Some(input)) = (missing_frame, &self.last_good) {
            if worker.has_trace {
                worker.thread.post(&Request::Frame(step), None);
                Job::Frame(step)
            } else {
                worker.thread.open(input, None);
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
                    self.last_good = Some(input.clone());
                }
                return Some(News::Opened { input, opened, is_current: self.waiting.is_none() });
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
