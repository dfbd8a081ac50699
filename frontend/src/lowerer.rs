//! The page's end of the worker that lowers C. It starts, and so is downloaded, at the first C
//! that is not an example.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use js_sys::JsString;
use yew::Callback;

use crate::engine::{SLOW_MS, Signal, Status};
use crate::host;
use crate::thread::Thread;

pub struct Lowerer {
    signals: Callback<Signal>,
    thread: Option<Thread>,
    /// Whether the thread has its module. Until then, starting again would only lose time.
    is_loaded: bool,
    /// The text that the thread is working on.
    job: Option<(JsString, Timeout)>,
    /// The last text that was lowered, and the encoded result.
    last: Option<(JsString, Rc<[u8]>)>,
    pub status: Status,
}

impl Lowerer {
    pub fn new(signals: Callback<Signal>) -> Lowerer {
        Lowerer {
            signals,
            thread: None,
            is_loaded: false,
            job: None,
            last: None,
            status: Status::Fine,
        }
    }

    /// What `text` is lowered to. If that is not known yet, work on it begins as soon as it can:
    /// ask again after each signal.
    pub fn lowered(&mut self, text: &JsString) -> Option<Rc<[u8]>> {
        if let Some((_, lowered)) = self.last.as_ref().filter(|(known, _)| known == text) {
            return Some(lowered.clone());
        }
        if let Some(lowered) = host::lowered_example(text) {
            return Some(lowered.into());
        }
        let is_outdated = self.job.as_ref().is_some_and(|(old, _)| old != text);
        if self.status == Status::Slow && self.is_loaded && is_outdated {
            self.stop(Status::Fine);
        }
        if self.job.is_none() && self.status == Status::Fine {
            // The answer about an empty text tells that the download is over.
            let text = if self.is_loaded { text.clone() } else { JsString::from("") };
            let signals = self.signals.clone();
            self.thread.get_or_insert_with(|| Thread::start("c", &signals)).post(&[], Some(&text));
            self.job = Some((text, Timeout::new(SLOW_MS, move || signals.emit(Signal::Slow))));
        }
        None
    }

    pub fn receive(&mut self, signal: Signal) {
        match signal {
            Signal::Answered(bytes) => {
                self.last = self.job.take().map(|(text, _)| (text, bytes.into()));
                (self.is_loaded, self.status) = (true, Status::Fine);
            }
            Signal::Failed(why) => self.stop(Status::Failed(why)),
            // While the page is busy, a timer can run out behind the answer that it waited for.
            Signal::Slow if self.job.is_none() => {}
            Signal::Slow => self.status = Status::Slow,
        }
    }

    pub fn cancel(&mut self) {
        if self.job.is_some() {
            self.stop(Status::Cancelled);
        }
    }

    /// Lets work go on after a cancel or a failure.
    pub fn resume(&mut self) {
        if self.job.is_none() {
            self.status = Status::Fine;
        }
    }

    fn stop(&mut self, status: Status) {
        (self.thread, self.job, self.is_loaded, self.status) = (None, None, false, status);
    }
}
