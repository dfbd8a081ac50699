//! The checker's verdicts, as the page shows them.

use phiscope_check::Verdict;
use phiscope_exec::parse_input;
use phiscope_ir::Function;
use phiscope_llvm::Module;
use serde::{Deserialize, Serialize};

use crate::{Comparison, ImportedPass, Modules, Snapshot};

/// The verdict on the step on show or, before any rewrite, on `@src` and `@tgt`. A step that only
/// builds the function has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckStep;

/// May this text replace the function on show? The error says why it cannot be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckRewrite(pub String);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgement {
    pub grade: Grade,
    pub sentence: String,
    /// Whether there is an input on which the two runs differ.
    pub can_replay: bool,
    /// Its arguments, if a user could have typed them.
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grade {
    Proved,
    Tested,
    Unknown,
    Wrong,
}

impl Grade {
    pub fn word(self) -> &'static str {
        match self {
            Grade::Proved => "proved",
            Grade::Tested => "tested",
            Grade::Unknown => "unknown",
            Grade::Wrong => "wrong",
        }
    }
}

impl CheckStep {
    pub(crate) fn answer(self, modules: &Modules, snapshot: &Snapshot) -> Option<Judgement> {
        if let Some(fault) = &snapshot.fault {
            let (grade, sentence) =
                match modules.import()?.versions[snapshot.imported?[1]].excuse(fault) {
                    Some(why) => (Grade::Unknown, format!("Not checked: {why}.")),
                    None => (Grade::Wrong, "Wrong: the result is not valid IR.".to_owned()),
                };
            return Some(Judgement { grade, sentence, can_replay: false, arguments: Vec::new() });
        }
        if let Some(pass) = ImportedPass::of_step(modules, snapshot) {
            return Some(judgement(&pass.verdict(&snapshot.function), snapshot.before.as_ref()?));
        }
        let module = modules.of(&snapshot.function);
        Comparison::at(module, snapshot).map(|comparison| judge(&comparison, module))
    }
}

impl CheckRewrite {
    pub(crate) fn answer(
        self,
        modules: &Modules,
        snapshot: &Snapshot,
    ) -> Result<Judgement, String> {
        snapshot.require_valid()?;
        let (module, func) = (modules.of(&snapshot.function), &snapshot.function);
        Comparison::of_edit(module, func, &self.0).map(|comparison| judge(&comparison, module))
    }
}

pub(crate) fn judge(comparison: &Comparison, module: &Module) -> Judgement {
    judgement(&comparison.verdict(module), &comparison.functions[0])
}

fn judgement(verdict: &Verdict, original: &Function) -> Judgement {
    let grade = match verdict {
        Verdict::Proved | Verdict::ProvedGiven { .. } => Grade::Proved,
        Verdict::Tested { .. } => Grade::Tested,
        Verdict::Unknown { .. } => Grade::Unknown,
        Verdict::Wrong(_) => Grade::Wrong,
    };
    let values = verdict.example().into_iter().flat_map(|found| &found.arguments);
    let mut arguments: Vec<String> = values.map(|(_, value)| value.clone()).collect();
    if parse_input(original, &arguments).is_err() {
        arguments.clear();
    }
    let can_replay = verdict.example().is_some();
    Judgement { grade, sentence: verdict.sentence(), can_replay, arguments }
}
