//! What the state needs from the world outside it.

use std::rc::Rc;

use phiscope_link::StepName;
use phiscope_session::Outline;

use super::course::OpenLesson;
use super::document::Document;
use super::{Address, Input, PageMode};

/// Something that the app must do. Any result comes back as the message that is named here.
pub enum Effect {
    /// Takes the place of any trace that was asked for before. Gives `Msg::Traced`.
    Trace(Input, Option<StepName>),
    CancelTracing,
    /// Lets frames be fetched again after a cancel or a failure.
    ResumeTracing,
    /// Gives `Msg::PlayOn` after this many milliseconds. `None` stops the timer.
    PlayOnAfter(Option<u32>),

    /// Takes the place of any load that is under way, so a slow one cannot replace a later one.
    Load(Load),
    CancelLoad,
    /// Reads the first text of a new lesson. Gives `AuthorMsg::Started`.
    StartLesson(String),
    /// Reads the author's text once typing has paused. Gives `AuthorMsg::Read`.
    ReadLesson(Rc<str>),

    SaveDraft {
        id: String,
        document: Document,
    },
    SaveLesson {
        id: String,
        title: String,
        text: Rc<str>,
    },
    /// Notes how far the visitor has got.
    SaveStanding(OpenLesson),

    PushHistory(Document),
    ReplaceHistory(Document, Address),
    /// Puts this link to the document in the address bar.
    ShowLink(Document, String),

    EnterMode(PageMode),
    FocusSource,
}

/// A document that takes time to fetch.
pub enum Load {
    /// What the address and the history's current entry stand for. Gives `Msg::Visited`.
    Visit,
    /// By its id. Gives `Msg::Loaded`, as the next three do.
    Draft(String),
    /// A built-in lesson, by its id.
    Lesson(&'static str),
    /// A lesson of exercises on this trace.
    Practice(Input, Rc<Outline>),
    /// A lesson of dataflow exercises on a new random program.
    RandomPractice,
    /// What a first visit opens. Gives `CourseMsg::Closed`.
    Welcome,
}

/// The few things that the state must know at once, and so cannot ask for by an effect.
pub trait Browser {
    /// The id for a new draft, which only this tab will write to.
    fn new_draft_id(&self) -> String;
    fn owns_draft(&self, id: &str) -> bool;
    /// Whether the exercise of the open page has been answered correctly.
    fn is_solved(&self, open: &OpenLesson) -> bool;
    /// Whether there is room for the source beside the graph.
    fn is_wide(&self) -> bool;
    /// Where links lead: the full page, without a fragment.
    fn page_url(&self) -> String;
}
