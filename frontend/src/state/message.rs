//! What can happen: the user's actions, and the results of effects.

use phiscope_link::{Language, Notation, Settings, Tab, Trial};
use phiscope_scene::{Name, Selection, View};
use phiscope_session::{Frame, Opened};

use super::Input;
use super::course::CourseMsg;
use super::document::{Document, FilesMsg, HandMsg, TextChange, Visit};
use super::examples::Example;
use super::playback::Move;
use super::tools::{Mode, Overlay, Pointer, SearchMsg, WalkthroughMsg};

pub enum Msg {
    Command(Command),

    // The document.
    /// The browser moved to another entry of its history.
    Navigated,
    Visited(Box<Result<Visit, String>>),
    Choose(Choice),
    /// A draft, a lesson or a file that the user chose.
    Loaded(Box<Result<Document, String>>),
    Edit(TextChange),
    Files(FilesMsg),
    SetLanguage(Language),
    SetPipeline(String),
    /// Changes the pipeline, and stays at the step on show or the one most like it.
    Retune(String),
    SetLaw(Option<String>),
    SetFunction(String),
    SetSettings(Settings),
    SetNotation(Notation),
    Hand(HandMsg),
    Try(Trial),
    Share,

    // Playback.
    Traced {
        input: Box<Input>,
        opened: Box<Opened>,
        /// No newer input has been asked for since.
        is_current: bool,
    },
    Frame(usize, View, Frame),
    Cancel,
    Retry,
    /// The graph has come to rest.
    Settled,
    PlayOn,
    SetSpeed(f64),
    SetView(View),

    // The tools.
    Highlight(Option<Name>),
    Point(Option<Pointer>),
    Select(Option<Selection>),
    ShowMode(Mode),
    ShowTab(Tab),
    /// From the panel of this tab, or else from the walkthrough.
    Overlay(Option<Tab>, Overlay),
    /// The id of an analysis.
    SetTopic(String),
    /// Asks about a dataflow fact or a statement, or stops asking.
    AskWhy(Option<String>),
    Walkthrough(WalkthroughMsg),
    AskWhyNot(Option<String>),
    Search(SearchMsg),
    /// Opens the gallery at a rule, or closes it.
    ShowRule(Option<String>),
    /// Asks again the questions of the panels, the checker and the lesson.
    RetryQuestions,

    Course(CourseMsg),

    // The window.
    Notify(Option<String>),
    DismissNote,
    ShowProblem,
    DragFile(bool),
}

/// What a key, or the button beside the graph that does the same, asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Go(Move),
    /// From a presenter's clicker, which in a lesson also turns the pages.
    Click(Move),
    TogglePlay,
    /// Makes a step take two presses, or one again.
    ToggleHolding,
    /// Of the step on show.
    ToggleWholePass,
    /// Of the step with this number.
    ShowWholePass(usize),
    ToggleSource,
    /// On a narrow screen, where the list takes the place of the card.
    ToggleStepList,
    ToggleHelp,
    /// Starts or stops presenting.
    Present(bool),
    /// Selects the block or phi that is this many places on.
    SelectNext(isize),
    Deselect,
}

/// Something to open from a menu.
#[derive(Clone, PartialEq)]
pub enum Choice {
    Example(&'static Example),
    /// The id of a built-in lesson.
    Lesson(&'static str),
    /// The id of a draft.
    Draft(String),
    Blank,
}
