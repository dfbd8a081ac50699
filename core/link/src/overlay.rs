//! What is laid over the graph.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OverlayName {
    /// Such as `dominators`. The page ignores one that it does not know.
    pub topic: String,
    /// The chosen block, without `%` or quotes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
}
