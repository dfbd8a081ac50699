//! The steps that the user picked by hand, named so that they can be made again.

use serde::{Deserialize, Serialize};

use crate::StepName;

/// With no steps, the passes simply run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Script {
    pub steps: Vec<HandStep>,
    /// Whether the passes take over after the last of them.
    #[serde(default)]
    pub resumed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandStep {
    /// If the passes ran just before it, the last step that they made.
    #[serde(default)]
    pub after: Option<StepName>,
    pub rule: String,
    pub place: String,
    /// How many earlier sites of the rule have the same place, as two calls in one block do.
    #[serde(default)]
    pub occurrence: usize,
    /// Made even if the rule refuses.
    #[serde(default)]
    pub forced: bool,
}

impl Script {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }
}
