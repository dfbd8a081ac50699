//! The lesson that is open beside the graph, and a student's answers to it.

use serde::{Deserialize, Serialize};

use crate::HandStep;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LessonPlace {
    pub file: LessonFile,
    /// From 0.
    #[serde(default)]
    pub page: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand_in: Option<HandIn>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LessonFile {
    /// The id of a lesson that comes with Phiscope.
    BuiltIn(String),
    /// The lesson's Markdown.
    Text(String),
}

/// It holds no marks, which a student could edit. Whoever opens it marks it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandIn {
    pub name: String,
    /// One for each of the lesson's exercises, in order.
    pub answers: Vec<Option<Answer>>,
}

const DATAFLOW_LESSONS: [&str; 3] = ["liveness", "reaching-and-available", "lattices"];
const SCALAR_LESSONS: [&str; 4] = ["constants", "dead-code", "value-numbering", "inlining"];

impl LessonPlace {
    pub(crate) fn needs_format_7(&self) -> bool {
        matches!(&self.file, LessonFile::BuiltIn(id) if SCALAR_LESSONS.contains(&&**id))
    }

    pub(crate) fn needs_format_6(&self) -> bool {
        let is_about_dataflow =
            matches!(&self.file, LessonFile::BuiltIn(id) if DATAFLOW_LESSONS.contains(&&**id));
        let mut answers = self.hand_in.iter().flat_map(|hand_in| &hand_in.answers);
        is_about_dataflow || answers.any(|answer| matches!(answer, Some(Answer::Sets(_))))
    }
}

/// Blocks and values are spelled as in the IR, with their `%`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Blocks(Vec<String>),
    /// Each predecessor, with the value that it brings.
    Entries(Vec<(String, String)>),
    Rule {
        rule: String,
        place: String,
    },
    Value(String),
    Function(String),
    Steps(Vec<HandStep>),
    /// The text of the option.
    Choice(String),
    /// The name of each set, with its facts. Facts have their names in the Simple notation. A set
    /// that is left out is empty.
    Sets(Vec<(String, Vec<String>)>),
}
