//! What the user is trying on the function: an input to run, or a rewrite of their own.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trial {
    /// The tab that shows it, if that is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<TrialTab>,
    /// As they were typed, one for each parameter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// A step that is wrong runs on the checker's counterexample instead of the arguments.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replay: bool,
    /// The user's edit of the function's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TrialTab {
    Run,
    Check,
}

impl Trial {
    pub fn is_empty(&self) -> bool {
        *self == Trial::default()
    }
}
