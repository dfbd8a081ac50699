//! What the page asks and what the worker answers, as plain data. One request gets one response.

use std::ops::Range;
use std::rc::Rc;

use phiscope_judge::check_law;
use phiscope_link::{
    HandStep, Landing, Language, Recipe, Script, Settings, StepName, WalkthroughPlace,
};
pub use phiscope_readers::FunctionEntry;
use phiscope_rules::own_law;
use phiscope_scene::{Scene, Transition, View};
use phiscope_trace::IMPORTED;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::findings::Findings;
use crate::{Piece, Question, SourceMap};

/// How the id of each rule that lowers a source begins.
const LOWERING_RULE: &str = "lower-";

/// A request or a response as it travels. As JSON, a large function's frame is several times the
/// size. This format names no fields, so no type below may skip one.
pub fn encode<Message: Serialize>(message: &Message) -> Vec<u8> {
    postcard::to_allocvec(message).expect("a message is plain data")
}

pub fn decode<Message: DeserializeOwned>(bytes: &[u8]) -> Option<Message> {
    postcard::from_bytes(bytes).ok()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request<Table = Question> {
    /// Trace a function of the text that the session was last given.
    Open(Query),
    /// Describe a step of the last trace that could be made.
    Frame(usize, View),
    /// Answer a question about a step of that trace.
    Ask(usize, Table),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub recipe: Recipe,
    /// Whether the checker upholds the recipe's law. No link can say so: it is asked each time.
    pub law_holds: bool,
    /// If the text has no function of the recipe's name, as after a renaming, the one at this
    /// index is taken.
    pub function_index: usize,
    /// The default is the whole function before any pass, so after any steps that lower it.
    pub step: Option<StepName>,
    pub settings: Settings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Opened(Opened),
    /// `None` if there is no such step.
    Frame(Option<Frame>),
    /// Encoded, since its type depends on the question. `None` if there is no trace.
    Answer(#[serde(with = "serde_bytes")] Option<Vec<u8>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// Empty if the text could not be read far enough to tell.
    pub functions: Vec<FunctionEntry>,
    pub outcome: Result<Traced, Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traced {
    pub outline: Rc<Outline>,
    /// Where the query's step is, and its frame in the default view.
    pub landing: Landing,
    pub frame: Frame,
}

/// A whole trace at a glance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub function: String,
    /// Its place among the functions of the text.
    pub function_index: usize,
    pub language: Language,
    /// Whether the text has only edges.
    pub is_bare_graph: bool,
    /// What the reader or the driver wants the user to know.
    pub notes: Vec<String>,
    pub steps: Vec<StepEntry>,
    /// The states before and after each run of a pass that took steps. None is empty.
    pub passes: Vec<Range<usize>>,
    /// The steps by hand that were asked for, without those that could not be made.
    pub script: Script,
    pub skipped: Vec<HandStep>,
    pub source: SourceMap,
    /// Set if the text is a log, or several files.
    pub import: Option<ImportOutline>,
    pub pins: Vec<Pin>,
    /// Set if the recipe has a law.
    pub law: Option<OwnLawOutline>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnLawOutline {
    /// Why its text is not a law.
    pub fault: Option<String>,
    /// The numbers of the steps that apply it.
    pub steps: Vec<usize>,
    /// If the pipeline does not apply it, one that does.
    pub pipeline: Option<String>,
}

impl OwnLawOutline {
    pub const RULE: &str = own_law::NAME;
    pub const SAMPLE: &str = own_law::SAMPLE;
}

impl Query {
    /// For a caller that has the checker at hand.
    pub fn checking_law(recipe: Recipe) -> Query {
        let verdict = recipe.law.as_deref().and_then(check_law);
        let law_holds = verdict.is_some_and(|judgement| judgement.upholds_law());
        Query { recipe, law_holds, ..Query::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportOutline {
    /// How many of the first steps are imported.
    pub steps: usize,
    /// These two are for the card before any step.
    pub title: String,
    pub introduction: Vec<Piece>,
    /// The passes that changed nothing, in order, each with the state that it ran on.
    pub idle: Vec<(usize, String)>,
    pub printed: Vec<Printed>,
    /// The states at which the function has other parameters than before. The first is 0.
    pub new_signatures: Vec<usize>,
}

/// What a pass printed between the dumps of a log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Printed {
    pub state: usize,
    pub heading: String,
    pub text: String,
}

/// Marks that stand on the graph in some states, with their legend on the card.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    pub states: Range<usize>,
    pub findings: Findings,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepEntry {
    pub pass: String,
    pub rule: String,
    pub title: String,
    /// As the IR spells it, which is how links name it.
    pub place: String,
    /// The same in the graph's notation. An imported step says what it does to the size instead.
    pub shown_place: String,
    /// It only tidies up, so a reader can skip it.
    pub is_housekeeping: bool,
}

impl StepEntry {
    pub fn is_imported(&self) -> bool {
        self.rule == IMPORTED
    }
}

impl Outline {
    pub fn imported_steps(&self) -> usize {
        self.import.as_ref().map_or(0, |import| import.steps)
    }

    pub fn pins_at(&self, state: usize) -> impl Iterator<Item = &Findings> {
        self.pins.iter().filter(move |pin| pin.states.contains(&state)).map(|pin| &pin.findings)
    }

    /// The first state in which the function has the parameters that it has in `state`.
    pub fn signature_since(&self, state: usize) -> usize {
        let mut changes = self.import.iter().flat_map(|import| &import.new_signatures);
        changes.rfind(|&&change| change <= state).map_or(0, |&change| change)
    }

    /// How a link names step `index`.
    pub fn name_of(&self, index: usize) -> Option<StepName> {
        StepName::of(index, &self.rules_and_places())
    }

    /// How a [`Query`] asks for step `index`.
    pub fn bookmark(&self, index: usize) -> StepName {
        self.name_of(index).unwrap_or(StepName::START)
    }

    /// How many of the first steps lower the source.
    pub fn lowering_steps(&self) -> usize {
        self.source.lowered.len()
    }

    /// The first step after `step` that is not housekeeping, or else the last step.
    pub fn next_that_matters(&self, step: usize) -> usize {
        let last = self.steps.len();
        (step + 1..last).find(|number| !self.steps[number - 1].is_housekeeping).unwrap_or(last)
    }

    /// The pass that took `step`, or else the nearest one.
    pub fn pass_at(&self, step: usize) -> Option<Range<usize>> {
        self.passes.iter().find(|pass| step <= pass.end).or(self.passes.last()).cloned()
    }

    /// The named step, or else the one most like it. That is in the lowering only if the named one was.
    pub fn find(&self, name: &StepName) -> Landing {
        let (steps, whole) = (self.rules_and_places(), self.lowering_steps());
        match name.find(&steps) {
            _ if *name == StepName::INPUT => Landing::Exact(whole),
            Landing::Nearest(_) if name.rule.starts_with(LOWERING_RULE) => {
                name.find(&steps[..whole])
            }
            Landing::Nearest(_) => {
                let name = StepName { index: name.index.saturating_sub(whole), ..name.clone() };
                Landing::Nearest(whole + name.find(&steps[whole..]).step())
            }
            exact => exact,
        }
    }

    pub(crate) fn rules_and_places(&self) -> Vec<(&str, &str)> {
        self.steps.iter().map(|step| (&*step.rule, &*step.place)).collect()
    }
}

/// Why there is no new trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Problem {
    Source { message: String, at: Option<Location> },
    Pipeline { message: String },
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Problem::Source { message, at: Some(at) } => {
                write!(f, "line {} of the program: {message}", at.line)
            }
            Problem::Source { message, .. } | Problem::Pipeline { message } => f.write_str(message),
        }
    }
}

/// A stretch of one line. Lines count from 1, and `start` and `end` from 0 in UTF-16 units, as an
/// editor in a browser does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// Which of the text's files it is in, from 0.
    pub file: usize,
    pub line: usize,
    pub start: usize,
    pub end: usize,
    pub line_text: String,
}

/// All that the page shows of one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Frame {
    /// The function before any step.
    Start(Rc<Scene>),
    Step(Rc<Card>, Rc<Transition>),
}

impl Frame {
    pub fn card(&self) -> Option<&Rc<Card>> {
        match self {
            Frame::Start(_) => None,
            Frame::Step(card, _) => Some(card),
        }
    }

    /// The picture once the step is done.
    pub fn scene(&self) -> &Rc<Scene> {
        match self {
            Frame::Start(scene) => scene,
            Frame::Step(_, transition) => &transition.after,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    /// What a textbook calls the idea, such as "if-conversion".
    pub concept: String,
    /// What an imported pass is for, if we know it.
    pub purpose: Option<String>,
    pub reason: Vec<Piece>,
    pub conditions: Vec<Vec<Piece>>,
    /// These held too, but they hardly ever fail, or the graph shows them.
    pub minor_conditions: Vec<Vec<Piece>>,
    /// The conditions that failed, if the step was forced.
    pub overruled: Vec<Vec<Piece>>,
    /// Says that LLVM may weigh the costs differently for the module's target.
    pub caveat: Option<String>,
    pub llvm_function: String,
    /// The `opt` command that shows where the step's pass ends, or why there is none.
    pub command: Result<String, String>,
    /// After an imported step, the pipeline that goes on from it with our own passes.
    pub continuation: Option<String>,
    pub diff: Vec<DiffLine>,
    /// The first frame of the walkthrough that the step opens into.
    pub walkthrough: Option<WalkthroughPlace>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DiffLine {
    Kept(String),
    Removed(String),
    Added(String),
    /// Unchanged lines are left out here.
    Gap,
    /// The diff is too long to show, and this many lines are left out at its end.
    More(usize),
}
