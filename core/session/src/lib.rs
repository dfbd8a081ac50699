//! What stands behind the page: a text, the trace of one of its functions, and the answers to the
//! page's requests. The worker is a thin shell around a [`Session`].

pub mod checking;
pub mod dataflow;
mod diff;
mod findings;
mod graph_overlays;
mod imported;
mod language;
mod own_law;
mod protocol;
pub mod questions;
mod remarks;
mod script;
mod source;
mod source_map;
mod stepper;
pub mod walkthroughs;
pub mod wording;

use std::rc::Rc;

use phiscope_judge::Modules;
use phiscope_link::Language;
use phiscope_llvm::Module;
use phiscope_readers::Reading;
use phiscope_trace::{Pipeline, Trace};
use serde::de::DeserializeOwned;

pub use language::{FileKind, TELLING, guess_language, kind_of_file, no_function};
pub use phiscope_explain::Change;
pub use phiscope_trace::with_lowering;
pub use protocol::{
    Card, DiffLine, Frame, FunctionEntry, ImportOutline, Location, Opened, Outline, OwnLawOutline,
    Printed, Problem, Query, Request, Response, StepEntry, Traced, decode, encode,
};
pub use questions::Question;
use source::Source;
pub use source_map::{SourceMap, TextRange};
use stepper::Stepper;
pub use wording::Piece;

pub struct Session {
    source: Result<Source, Problem>,
    /// The last trace that could be made. It outlives a text or a pipeline with a problem.
    stepper: Option<Stepper>,
}

/// What a session has made, for questions that are answered outside it.
pub struct Subject<'a> {
    pub modules: &'a Modules,
    pub trace: &'a mut Trace,
    pub pipeline: &'a Pipeline,
    pub outline: &'a Outline,
}

impl<'a> Subject<'a> {
    /// That of the state which the trace is at.
    pub fn module(&self) -> &'a Module {
        self.modules.of(self.trace.function())
    }
}

impl Default for Session {
    fn default() -> Session {
        Session { source: Source::read(String::new()), stepper: None }
    }
}

impl Session {
    pub fn set_text(&mut self, text: String) {
        self.source = Source::read(text);
    }

    /// `lowered` is the encoded [`Reading`] of `text`, which a reader's worker has made.
    pub fn set_lowered(&mut self, text: &str, lowered: &[u8]) {
        let reading: Reading = decode(lowered).expect("the reader is of the same release");
        self.source = Source::of_reading(text, reading);
    }

    /// Runs the language's reader too. No worker calls this, so that none links every reader.
    pub fn set_program(&mut self, language: Language, text: &str) {
        self.set_program_for(language, text, None);
    }

    /// As [`Session::set_program`]. Of a log, only `function` can then be opened.
    pub fn set_program_for(&mut self, language: Language, text: &str, function: Option<&str>) {
        self.source = match phiscope_readers::read(language, text, function) {
            Some(reading) => Source::of_reading(text, reading),
            None => Source::read(text.to_owned()),
        };
    }

    /// All that a worker does with a message: takes any new text, with what it was lowered to if
    /// it is not LLVM IR, and has `answer` respond to the encoded request.
    pub fn serve<Table: DeserializeOwned>(
        &mut self,
        request: &[u8],
        source: Option<(String, Option<Vec<u8>>)>,
        answer: fn(&mut Session, Request<Table>) -> Response,
    ) -> Vec<u8> {
        match source {
            Some((text, Some(lowered))) => self.set_lowered(&text, &lowered),
            Some((text, None)) => self.set_text(text),
            None => {}
        }
        encode(&answer(self, decode(request).expect("the page is of the same release")))
    }

    pub fn answer(&mut self, request: Request) -> Response {
        self.respond(request, Question::answer)
    }

    /// As [`Session::answer`], for a table of questions that another crate answers.
    pub fn answer_with<Table>(
        &mut self,
        request: Request<Table>,
        answer: fn(Table, &mut Subject) -> Vec<u8>,
    ) -> Response {
        self.respond(request, |question, stepper| answer(question, &mut stepper.subject()))
    }

    fn respond<Table>(
        &mut self,
        request: Request<Table>,
        answer: impl FnOnce(Table, &mut Stepper) -> Vec<u8>,
    ) -> Response {
        match request {
            Request::Open(query) => Response::Opened(Opened {
                functions: self.source.as_ref().map_or(Vec::new(), |it| it.functions.to_vec()),
                outcome: self.open(query),
            }),
            Request::Frame(step, view) => Response::Frame(
                self.stepper.as_mut().and_then(|stepper| stepper.frame(step, &view)),
            ),
            Request::Ask(step, question) => {
                Response::Answer(self.stepper.as_mut().map(|stepper| {
                    stepper.trace.seek(step);
                    answer(question, stepper)
                }))
            }
        }
    }

    /// The trace at `step`, if the text has one.
    pub fn subject(&mut self, step: usize) -> Option<Subject<'_>> {
        let stepper = self.stepper.as_mut()?;
        stepper.trace.seek(step);
        Some(stepper.subject())
    }

    fn open(&mut self, query: Query) -> Result<Traced, Problem> {
        let source = self.source.as_ref().map_err(Problem::clone)?;
        let mut pipeline = Pipeline::parse(&query.recipe.pipeline)
            .map_err(|error| Problem::Pipeline { message: error.message })?;
        let chosen = source.choose(query.recipe.function.as_deref(), query.function_index)?;
        let law = query.recipe.law.map(|text| own_law::give(&mut pipeline, &text, query.law_holds));
        let mut stepper = Stepper::new(chosen, pipeline, &query.recipe.by_hand, query.settings);
        let law = law.map(|read| own_law::outline(read, &stepper));
        Rc::make_mut(&mut stepper.outline).law = law;
        Ok(self.stepper.insert(stepper).land(query.step.as_ref()))
    }
}
