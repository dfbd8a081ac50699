//! A Web Worker that runs the core. Dropping it ends it.

use js_sys::JsString;
use phiscope_link::StepName;
use phiscope_session::{Query, Request, encode};
use yew::Callback;

use crate::engine::{Input, Signal};
use crate::thread::Thread;

pub struct Worker {
    thread: Thread,
    /// The text that it was last given.
    text: Option<JsString>,
}

impl Worker {
    pub fn start(signals: &Callback<Signal>) -> Worker {
        Worker { thread: Thread::start("engine", signals), text: None }
    }

    pub fn open(&mut self, input: &Input, step: Option<StepName>) {
        let Input { text, pipeline, function, by_hand, phi_sources } = input.clone();
        let is_new = self.text.as_ref() != Some(&text);
        self.post(
            &Request::Open(Query { pipeline, function, by_hand, step, phi_sources }),
            is_new.then_some(&text),
        );
        self.text = Some(text);
    }

    pub fn post(&self, request: &Request, text: Option<&JsString>) {
        self.thread.post(&encode(request), text);
    }
}
