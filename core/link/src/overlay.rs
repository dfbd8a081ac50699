//! What is laid over the graph.

use serde::{Deserialize, Serialize};

/// The analyses of the Explore tab, which are all that format 1 has.
const ANALYSES: [&str; 5] =
    ["dominators", "post-dominators", "loops", "critical-edges", "liveness"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct OverlayName {
    /// One of [`OverlayName::topics`]. The page ignores one that it does not know.
    pub topic: String,
    /// The chosen block, without `%` or quotes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
    /// The chosen phi, as the IR spells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phi: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub walk: Option<WalkName>,
}

/// A place in the walkthrough of the step on show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WalkName {
    pub form: SsaForm,
    /// How many of its moves have been made.
    pub moves: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SsaForm {
    Minimal,
    SemiPruned,
    #[default]
    Pruned,
}

impl SsaForm {
    pub fn word(self) -> &'static str {
        match self {
            SsaForm::Minimal => "minimal",
            SsaForm::SemiPruned => "semi-pruned",
            SsaForm::Pruned => "pruned",
        }
    }
}

impl OverlayName {
    pub const WHY_NOT: &str = "why-not";
    pub const BY_HAND: &str = "by-hand";
    pub const RULES: &str = "rules";
    pub const WALKTHROUGH: &str = "walkthrough";

    pub fn topics() -> impl Iterator<Item = &'static str> {
        ANALYSES.into_iter().chain([Self::WHY_NOT, Self::BY_HAND, Self::RULES, Self::WALKTHROUGH])
    }

    pub(crate) fn fits_format_1(&self) -> bool {
        ANALYSES.contains(&&*self.topic) && self.phi.is_none() && self.walk.is_none()
    }
}
