//! What stands behind the checker's worker: it runs and checks functions that the engine sends.
//!
//! A [`Judge`] knows no rule. It reads a module's text once, for the callees and globals that a
//! check or a run may come to need. Each question then arrives with the functions that it is about,
//! and every block, instruction and constant has the id that it has in the engine.

mod comparison;
mod imported;
mod law;
mod modules;
mod parting;
mod runs;
mod verdicts;
mod whole_module;

use phiscope_ir::{Additions, Function};
use phiscope_llvm::ReadError;
use phiscope_readers::Reading;
use serde::{Deserialize, Serialize};

pub use comparison::{Comparison, ComparisonKind};
pub use imported::{ImportedPass, Ruling};
pub use law::check_law;
pub use modules::{Import, Modules};
pub use parting::Parting;
pub use phiscope_exec::{BufferTable, Column, Difference, EdgeCount, Happening};
pub use runs::{
    BadInput, Parameter, Path, Progress, RunOn, RunReport, Suggest, Suggestions, interpreter,
};
pub use verdicts::{CheckRewrite, CheckStep, Grade, Judgement};
pub use whole_module::reliance;

/// One state of a trace, which is all that a question needs of it.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub function: Function,
    /// The function before the step that led here, if that step was a rewrite.
    pub before: Option<Function>,
    /// If that step inlined a call, the version of the callee that it copied.
    pub inlined: Option<Function>,
    /// If that step was imported, the versions that it leads from and to.
    pub imported: Option<[usize; 2]>,
    /// Why the version that it led to cannot be run or checked.
    pub fault: Option<ReadError>,
}

impl Snapshot {
    fn require_valid(&self) -> Result<(), String> {
        match &self.fault {
            Some(fault) if fault.is_past_limit() => Err(fault.message.clone()),
            Some(_) => Err("this version is not valid IR".to_owned()),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Suggest(Suggest),
    RunOn(RunOn),
    CheckStep(CheckStep),
    CheckRewrite(CheckRewrite),
}

/// A question as the engine sends it.
#[derive(Serialize, Deserialize)]
pub struct Case {
    pub question: Question,
    /// The error says that the function is still being built.
    pub snapshot: Result<Snapshot, String>,
    /// The modules of the function before the step and of the function, as [`Modules::number_of`].
    pub modules: [usize; 2],
    /// What the snapshot's ids refer to, apart from what reading the module's text gives.
    pub additions: Additions,
}

/// What the page asks of the checker's worker.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// An encoded [`Case`], which the page only passes on.
    Case(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The text for [`check_law`].
    Law(String),
}

pub struct Judge {
    modules: Modules,
    /// The text of several versions, which share tables that cannot be rolled back.
    versions_text: Option<String>,
    /// The additions that the module has. Most cases bring the same as the case before.
    adopted: Option<Additions>,
}

impl Judge {
    /// `lowered` is the encoded [`Reading`] of a text that is not LLVM IR. The engine has already
    /// traced the same text, so a failure here is a bug.
    pub fn read(text: String, lowered: Option<&[u8]>) -> Judge {
        let ir = lowered.map_or(text, |lowered| {
            let Reading { outcome, .. } = decode(lowered);
            outcome.expect("the engine has traced this source").text
        });
        let is_imported = phiscope_link::has_files(&&*ir) || phiscope_dumps::is_extract(&ir);
        Judge { versions_text: is_imported.then(|| ir.clone()), modules: read(ir), adopted: None }
    }

    /// The encoded answer to an encoded [`Case`].
    pub fn answer(&mut self, case: &[u8]) -> Vec<u8> {
        let Case { question, mut snapshot, modules: [earlier, later], additions } = decode(case);
        if self.adopted.as_ref() != Some(&additions) {
            if let Some(text) = self.versions_text.as_ref().filter(|_| self.adopted.is_some()) {
                self.modules = read(text.clone());
            }
            match &mut self.modules {
                Modules::One(module) => module.adopt(additions.clone()),
                versions => versions.all()[later].context().append(additions.clone()),
            }
            self.adopted = Some(additions);
        }
        if let Ok(Snapshot { function, before, inlined, .. }) = &mut snapshot {
            let modules = self.modules.all();
            function.context = modules[later].context().clone();
            inlined.iter_mut().for_each(|func| func.context = function.context.clone());
            before.iter_mut().for_each(|func| func.context = modules[earlier].context().clone());
        }
        question.answer(&self.modules, snapshot)
    }
}

fn read(ir: String) -> Modules {
    Modules::read(ir).expect("the engine has read this text")
}

impl Question {
    fn answer(self, modules: &Modules, snapshot: Result<Snapshot, String>) -> Vec<u8> {
        match self {
            Question::Suggest(suggest) => {
                let func = snapshot.expect("suggestions are asked of a whole state").function;
                encode(&suggest.answer(modules.of(&func), &func))
            }
            Question::RunOn(run) => {
                let snapshot = snapshot.map_err(BadInput::from);
                encode(&snapshot.and_then(|snapshot| run.answer(modules, &snapshot)))
            }
            Question::CheckStep(check) => {
                encode(&snapshot.ok().and_then(|snapshot| check.answer(modules, &snapshot)))
            }
            Question::CheckRewrite(check) => {
                encode(&snapshot.and_then(|snapshot| check.answer(modules, &snapshot)))
            }
        }
    }
}

fn encode(answer: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(answer).expect("an answer is plain data")
}

fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> T {
    postcard::from_bytes(bytes).expect("all workers are of the same release")
}
