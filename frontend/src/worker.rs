//! A Web Worker that runs the core. Dropping it ends it.

use gloo::events::EventListener;
use js_sys::{Array, JsString, Uint8Array};
use phiscope_link::StepName;
use phiscope_session::{Query, Request, encode};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ErrorEvent, MessageEvent};
use yew::Callback;

use crate::engine::{Input, Signal};
use crate::host;

pub struct Worker {
    handle: web_sys::Worker,
    /// The text that it was last given.
    text: Option<JsString>,
    _listeners: [EventListener; 2],
}

impl Worker {
    pub fn start(signals: &Callback<Signal>) -> Worker {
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
        Worker { handle, text: None, _listeners }
    }

    pub fn open(&mut self, input: &Input, step: Option<StepName>) {
        let Input { text, pipeline, function, by_hand } = input.clone();
        let is_new = self.text.as_ref() != Some(&text);
        self.post(
            &Request::Open(Query { pipeline, function, by_hand, step }),
            is_new.then_some(&text),
        );
        self.text = Some(text);
    }

    pub fn post(&self, request: &Request, text: Option<&JsString>) {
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
