//! What the page's panels ask about one step of the trace.
//!
//! A question is a struct with a method `answer(self, &mut Stepper)`, and a line in the table
//! below. The stepper's trace is at the step that is asked about, and may be left at any other.

mod by_hand;
mod export;
mod gallery;
mod listing;
mod overlays;
mod search;
mod settings;
mod step_counts;
mod walkthrough;
mod whole_pass;
mod why_here;
mod why_not;

use serde::de::DeserializeOwned;

use crate::checking::{Prepare, Prepared};
use crate::protocol::Frame;
use crate::stepper::Stepper;

pub use crate::findings::{Fact, Findings, Switch, Table, TableRow};
pub use by_hand::{Offer, Offers, Preview, WhatApplies};
pub use export::{
    BindPages, Export, ExportOf, Figures, File, Layers, Overlay, PrintPage, PrintedQuestion,
};
pub use gallery::{AllRules, ConditionEntry, Exhibit, ExhibitOf, RuleEntry, Spot};
pub use listing::{Excerpt, Listing};
pub use overlays::{Explore, Explored, Topic};
pub use search::{Hit, Hits, Search, StepsTouching, Touching};
pub use settings::{
    Change, PassSettings, PresetEntry, Setting, SettingKind, Settings, WithChanges,
};
pub use step_counts::CountSteps;
pub(crate) use walkthrough::CachedWalkthrough;
pub use walkthrough::{WalkthroughAt, WalkthroughFrame};
pub use whole_pass::{BeforeAndAfter, Size, WholePass};
pub use why_here::WhyHere;
pub use why_not::{NearMiss, NearMisses, Remedy, TooEarly, WhyNot};

/// Ties a question to the table that it is in, and so to its worker, and to the type of its answer.
pub trait Ask<Table = Question>: Into<Table> {
    type Answer: DeserializeOwned;
}

/// Makes an enum of questions. Each has a method `answer` that is given the subject.
#[macro_export]
macro_rules! question_table {
    ($table:ident about $subject:ty; $($question:ident => $answer:ty,)*) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum $table {
            $($question($question),)*
        }

        impl $table {
            /// The answer, encoded.
            pub(crate) fn answer(self, subject: &mut $subject) -> Vec<u8> {
                match self {
                    $($table::$question(question) => {
                        $crate::encode::<$answer>(&question.answer(subject))
                    })*
                }
            }
        }

        $(
            impl $crate::questions::Ask<$table> for $question {
                type Answer = $answer;
            }

            impl From<$question> for $table {
                fn from(question: $question) -> $table {
                    $table::$question(question)
                }
            }
        )*
    };
}

question_table! {
    Question about Stepper;
    WhyNot => NearMisses,
    WhatApplies => Offers,
    Preview => Option<Frame>,
    WithChanges => Settings,
    AllRules => Vec<RuleEntry>,
    ExhibitOf => Option<Exhibit>,
    Explore => Explored,
    WhyHere => Findings,
    WalkthroughAt => Option<WalkthroughFrame>,
    WholePass => BeforeAndAfter,
    ExportOf => Result<File, String>,
    PrintPage => Result<String, String>,
    BindPages => File,
    Search => Hits,
    StepsTouching => Option<Touching>,
    CountSteps => Vec<Option<usize>>,
    Listing => String,
    Excerpt => Result<String, String>,
    Prepare => Prepared,
}
