//! All that the page knows, and how each message changes it.
//!
//! Nothing here touches the DOM, storage, a worker or a clock. [`State::update`] takes a message
//! and returns the [`Effect`]s that the app must carry out, so it is tested without a browser.
//!
//! Each of the four parts has a folder. It holds the part's data, and the handlers of the messages
//! that are mainly about that part.

pub mod course;
pub mod document;
mod effect;
pub mod examples;
mod input;
mod message;
mod notices;
pub mod playback;
mod text;
pub mod tools;
mod window;

use std::mem::take;
use std::rc::Rc;

use course::Course;
use document::Document;
pub use effect::{Browser, Effect, Load};
pub use input::Input;
pub use message::{Choice, Command, Msg};
pub use notices::{Note, Notices};
use playback::{Arrival, Move, Playback};
pub use text::Text;
use tools::Tools;
pub use window::{Address, PageMode, Window};

pub struct State {
    /// `None` until the first one has been loaded.
    pub document: Option<Document>,
    pub playback: Playback,
    pub tools: Tools,
    pub course: Course,
    pub window: Window,
    pub notices: Notices,
    browser: Rc<dyn Browser>,
    /// Those of the message that is being handled.
    effects: Vec<Effect>,
}

impl State {
    pub fn new(mode: PageMode, browser: Rc<dyn Browser>) -> State {
        State {
            document: None,
            playback: Playback::default(),
            tools: Tools::default(),
            course: Course::default(),
            window: Window { mode, shows_source: browser.is_wide(), ..Window::default() },
            notices: Notices::default(),
            browser,
            effects: Vec::new(),
        }
    }

    /// The effects must be carried out in their order.
    pub fn update(&mut self, message: Msg) -> Vec<Effect> {
        self.handle(message);
        self.mark_lesson_as_presented();
        self.restore_place();
        self.end_outdated_pacing();
        self.end_outdated_search();
        self.record_place();
        self.playback.show_in_view(self.tools.shown_tab());
        take(&mut self.effects)
    }

    fn handle(&mut self, message: Msg) {
        match message {
            Msg::Command(command) => self.obey(command),

            Msg::Navigated => self.navigate(),
            Msg::Visited(visit) => self.arrive(*visit),
            Msg::Choose(choice) => self.choose(choice),
            Msg::Loaded(loaded) => self.open_chosen(*loaded),
            Msg::Edit(change) => self.edit(change),
            Msg::Files(message) => self.update_files(message),
            Msg::SetLanguage(language) => self.set_language(language),
            Msg::SetPipeline(pipeline) => self.set_pipeline(pipeline),
            Msg::Retune(pipeline) => self.retune(pipeline),
            Msg::SetLaw(law) => self.set_law(law),
            Msg::SetFunction(name) => self.set_function(name),
            Msg::SetSettings(settings) => {
                self.revise(Arrival::Retuned, |document| document.place.settings = settings);
            }
            Msg::SetNotation(notation) => self.set_notation(notation),
            Msg::Hand(message) => self.update_by_hand(message),
            Msg::Try(trial) => self.set_trial(trial),
            Msg::Share => self.share(),

            Msg::Traced { input, opened, is_current } => self.show(*input, *opened, is_current),
            Msg::Frame(step, view, frame) => self.playback.receive(step, &view, frame),
            Msg::Cancel => self.effects.push(Effect::CancelTracing),
            Msg::Retry => self.trace(Arrival::Opened),
            Msg::Settled => self.read_then_play_on(),
            Msg::PlayOn if self.playback.is_playing => self.go(Move::Next),
            Msg::PlayOn => {}
            Msg::SetSpeed(speed) => self.playback.speed = speed,
            Msg::SetView(view) => {
                self.playback.view = view;
                self.effects.push(Effect::ResumeTracing);
            }

            Msg::Highlight(name) => self.tools.highlight = name,
            Msg::Point(pointer) => self.tools.pointer = pointer,
            Msg::Select(selection) => self.select(selection),
            Msg::ShowMode(mode) => self.show_tab(self.tools.tab_of(mode)),
            Msg::ShowTab(tab) => self.show_tab(tab),
            Msg::Overlay(tab, overlay) => self.set_overlay(tab, overlay),
            Msg::SetTopic(topic) => self.tools.set_topic(topic),
            Msg::AskWhy(why) => self.tools.why = why,
            Msg::Walkthrough(message) => self.update_walkthrough(message),
            Msg::AskWhyNot(rule) => self.ask_why_not(rule),
            Msg::Search(message) => self.update_search(message),
            Msg::ShowRule(rule) => self.tools.gallery = rule,
            Msg::RetryQuestions => self.tools.retries += 1,

            Msg::Course(message) => self.update_course(message),

            Msg::Notify(notice) => self.notices.notice = notice,
            Msg::DismissNote => self.notices.note = None,
            Msg::ShowProblem => self.show_problem(),
            Msg::DragFile(is_over) => self.window.is_dragging_file = is_over,
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Go(movement) => {
                self.notices.note = None;
                self.pause();
                self.go(movement);
            }
            Command::Click(movement) => {
                self.pause();
                self.click(movement);
            }
            Command::TogglePlay if self.playback.is_playing => self.pause(),
            Command::TogglePlay => self.play(),
            Command::ToggleHolding => self.window.switch_holding(),
            Command::ToggleWholePass => self.toggle_whole_pass(),
            Command::ShowWholePass(step) => self.show_whole_pass(step),
            Command::ToggleSource if self.window.mode == PageMode::Present => {
                self.window.presents_source = !self.window.presents_source;
            }
            Command::ToggleSource => {
                self.window.shows_source = !self.window.shows_source;
                self.window.shows_step_list = false;
            }
            Command::ToggleStepList => self.window.shows_step_list = !self.window.shows_step_list,
            Command::ToggleHelp => self.window.shows_help = !self.window.shows_help,
            Command::Present(presents) => self.present(presents),
            Command::SelectNext(by) => self.select_next(by),
            Command::Deselect => self.select(None),
        }
    }
}
