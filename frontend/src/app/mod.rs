//! The root component. It hands each message to the state, carries out the effects that come back,
//! and has the state drawn.

mod browser;
mod effects;
mod listeners;
mod loading;

use std::rc::Rc;

use gloo::events::EventListener;
use web_sys::File;
use yew::html::Scope;
use yew::prelude::*;

use crate::state::{Msg, State};
use crate::storage::history::{self, HistoryWriter};
use crate::ui::controls::SourceHandle;
use crate::ui::export::{ExportMsg, Exports};
use crate::ui::page::{PageView, Wiring};
use crate::workers::Workers;
use crate::workers::engine::{Engine, News, Signal};
use browser::RealBrowser;
use effects::Pending;

pub struct App {
    state: State,
    engine: Engine,
    history: HistoryWriter,
    exports: Exports,
    pending: Pending,
    wiring: Wiring,
    _listeners: Vec<EventListener>,
}

/// A message for the state, or one about something that only the app holds.
pub enum AppMsg {
    State(Msg),
    /// The result of the load of this number.
    Loaded(u32, Msg),
    OpenFiles(Vec<File>),
    Export(ExportMsg),
    Unloading,
    Worker(Signal),
}

impl From<Msg> for AppMsg {
    fn from(message: Msg) -> AppMsg {
        AppMsg::State(message)
    }
}

impl Component for App {
    type Message = AppMsg;
    type Properties = ();

    fn create(context: &Context<App>) -> App {
        let (link, mode) = (context.link(), history::mode());
        link.send_message(Msg::Navigated);
        let engine = Engine::new(link.callback(AppMsg::Worker));
        let workers = Workers::beside(&engine);
        App {
            state: State::new(mode, Rc::new(RealBrowser)),
            engine,
            history: HistoryWriter::default(),
            exports: Exports::new(link.callback(AppMsg::Export)),
            pending: Pending::default(),
            wiring: Wiring {
                send: link.callback(AppMsg::State),
                open_files: link.callback(AppMsg::OpenFiles),
                source: SourceHandle::default(),
                workers,
            },
            _listeners: listeners::install(link, mode),
        }
    }

    fn update(&mut self, context: &Context<App>, message: AppMsg) -> bool {
        let link = context.link();
        match message {
            AppMsg::State(message) => self.dispatch(link, message),
            AppMsg::Loaded(number, message) if self.pending.is_latest_load(number) => {
                self.dispatch(link, message);
            }
            AppMsg::Loaded(..) => {}
            AppMsg::OpenFiles(files) => {
                self.dispatch(link, Msg::DragFile(false));
                if !files.is_empty() {
                    let open = self.state.document.clone();
                    self.pending.load_chosen(link, loading::files(files, open));
                }
            }
            AppMsg::Export(message) => {
                let panel = self.page().shown_panel();
                self.exports.update(message, &self.state, panel);
            }
            AppMsg::Unloading => self.history.flush(),
            AppMsg::Worker(signal) => match self.engine.receive(signal) {
                Some(News::Opened { input, opened, is_current }) => {
                    self.dispatch(link, Msg::Traced { input, opened, is_current });
                }
                Some(News::Frame(step, view, frame)) => {
                    self.dispatch(link, Msg::Frame(step, view, frame));
                }
                None => {}
            },
        }
        self.engine.work(self.state.playback.missing_frame());
        true
    }

    fn view(&self, _: &Context<App>) -> Html {
        self.page().view()
    }
}

impl App {
    fn dispatch(&mut self, link: &Scope<App>, message: Msg) {
        for effect in self.state.update(message) {
            self.carry_out(link, effect);
        }
    }

    fn page(&self) -> PageView<'_> {
        let App { state, wiring, engine, exports, .. } = self;
        PageView { state, wiring, engine, exports }
    }
}
