//! The checker's verdicts, as the page shows them.

use phiscope_check::Verdict;
use phiscope_exec::parse_input;
use phiscope_llvm::print_function;
use phiscope_session::Subject;
use serde::{Deserialize, Serialize};

use crate::rivals::Rivals;

/// The verdict on the step on show or, before any rewrite, on `@src` and `@tgt`. A step that only
/// builds the function has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckStep;

/// May this text replace the function on show? The error says why it cannot be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckRewrite(pub String);

/// The text of the function on show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgement {
    pub grade: Grade,
    pub sentence: String,
    /// The arguments that go wrong, if a user could have typed them.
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
    pub(crate) fn answer(self, subject: &mut Subject) -> Option<Judgement> {
        Rivals::on_show(subject).as_ref().map(judge)
    }
}

impl CheckRewrite {
    pub(crate) fn answer(self, subject: &mut Subject) -> Result<Judgement, String> {
        Rivals::edited(subject, &self.0).map(|rivals| judge(&rivals))
    }
}

impl Listing {
    pub(crate) fn answer(self, subject: &mut Subject) -> String {
        print_function(subject.trace.function())
    }
}

fn judge(rivals: &Rivals) -> Judgement {
    let verdict = rivals.verdict();
    let (grade, mut arguments) = match &verdict {
        Verdict::Proved => (Grade::Proved, Vec::new()),
        Verdict::Tested { .. } => (Grade::Tested, Vec::new()),
        Verdict::Unknown { .. } => (Grade::Unknown, Vec::new()),
        Verdict::Wrong(found) => {
            (Grade::Wrong, found.arguments.iter().map(|(_, value)| value.clone()).collect())
        }
    };
    if parse_input(&rivals.functions[0], &arguments).is_err() {
        arguments.clear();
    }
    Judgement { grade, sentence: verdict.sentence(), arguments }
}
