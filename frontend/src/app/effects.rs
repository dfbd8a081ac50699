//! Carries out the state's effects.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use phiscope_lesson::LessonError;
use yew::html::Scope;

use super::{App, AppMsg, listeners, loading};
use crate::state::course::{AuthorMsg, CourseMsg};
use crate::state::document::Document;
use crate::state::{Effect, Load, Msg, PageMode};
use crate::storage::{drafts, history, progress};
use crate::ui::full_screen;
use crate::workers::examiner::read_lesson;

/// An author's text is read once typing has paused for this long.
const TYPING_PAUSE_MS: u32 = 250;

const NOT_SAVED: &str = "The browser would not store your text, so it will be lost if you reload. Copy it somewhere \
     safe.";

/// The effects whose results are still to come. Each takes the place of the last of its kind.
#[derive(Default)]
pub struct Pending {
    loads_started: u32,
    _play_on: Option<Timeout>,
    _read_lesson: Option<Timeout>,
}

impl Pending {
    pub fn is_latest_load(&self, number: u32) -> bool {
        number == self.loads_started
    }

    fn load(&mut self, link: &Scope<App>, loading: impl Future<Output = Msg> + 'static) {
        self.loads_started += 1;
        let number = self.loads_started;
        link.send_future(async move { AppMsg::Loaded(number, loading.await) });
    }

    pub fn load_chosen(
        &mut self,
        link: &Scope<App>,
        loading: impl Future<Output = Result<Document, String>> + 'static,
    ) {
        self.load(link, async { Msg::Loaded(loading.await.into()) });
    }
}

impl App {
    pub(super) fn carry_out(&mut self, link: &Scope<App>, effect: Effect) {
        match effect {
            Effect::Trace(input, step) => self.engine.open(input, step),
            Effect::CancelTracing => self.engine.cancel(),
            Effect::ResumeTracing => self.engine.resume(),
            Effect::PlayOnAfter(delay) => {
                let link = link.clone();
                let play_on = move || link.send_message(Msg::PlayOn);
                self.pending._play_on = delay.map(|delay| Timeout::new(delay, play_on));
            }

            Effect::Load(load) => self.load(link, load),
            Effect::CancelLoad => self.pending.loads_started += 1,
            Effect::StartLesson(text) => link.send_future(async {
                Msg::from(AuthorMsg::Started(loading::lesson_of_text(text).await))
            }),
            Effect::ReadLesson(text) => {
                let link = link.clone();
                let read = move || link.send_future(read_for_author(text));
                self.pending._read_lesson = Some(Timeout::new(TYPING_PAUSE_MS, read));
            }

            Effect::SaveDraft { id, document } => warn_unless(link, drafts::save(&id, &document)),
            Effect::SaveLesson { id, title, text } => {
                warn_unless(link, drafts::save_lesson(&id, title, &text));
            }
            Effect::SaveStanding(open) => progress::keep_standing(&open),

            Effect::PushHistory(document) => self.history.push(&document),
            Effect::ReplaceHistory(document, address) => self.history.replace(document, address),
            Effect::ShowLink(document, url) => self.history.show_link(&document, &url),

            Effect::EnterMode(mode) => {
                self._listeners = listeners::install(link, mode);
                history::show_mode(mode);
                progress::forget_presented_answers();
                if mode == PageMode::Present { full_screen::enter() } else { full_screen::leave() }
            }
            Effect::FocusSource => self.wiring.source.focus(),
        }
    }

    fn load(&mut self, link: &Scope<App>, load: Load) {
        let (pending, mode) = (&mut self.pending, self.state.window.mode);
        match load {
            Load::Visit if mode == PageMode::Embed => {
                pending.load(link, async { Msg::Visited(loading::visit_embedded().await.into()) });
            }
            Load::Visit => {
                self.history.discard();
                history::show_mode(mode);
                pending.load(link, async { Msg::Visited(Ok(loading::visit().await).into()) });
            }
            Load::Draft(id) => pending.load_chosen(link, loading::draft(id)),
            Load::Lesson(id) => pending.load_chosen(link, loading::built_in_lesson(id)),
            Load::Practice(input, outline) => {
                let examiner = self.wiring.workers.examiner.clone();
                pending.load_chosen(link, loading::practice(examiner, input, outline));
            }
            Load::RandomPractice => {
                let examiner = self.wiring.workers.examiner.clone();
                pending.load_chosen(link, loading::random_practice(examiner));
            }
            Load::Welcome => pending.load(link, async {
                Msg::Course(CourseMsg::Closed(loading::welcome().await.into()))
            }),
        }
    }
}

async fn read_for_author(text: Rc<str>) -> Msg {
    let read = read_lesson(&text).await;
    let read = read.unwrap_or_else(|message| Err(LessonError { line: 1, message }));
    AuthorMsg::Read(text, read).into()
}

fn warn_unless(link: &Scope<App>, is_saved: impl Future<Output = bool> + 'static) {
    link.send_future_batch(async {
        (!is_saved.await).then(|| AppMsg::State(Msg::Notify(Some(NOT_SAVED.to_owned()))))
    });
}
