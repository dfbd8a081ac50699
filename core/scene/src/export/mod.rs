//! Scenes as files. A name stays text in each format, whatever characters it holds.

mod dot;
mod json;
mod svg;

pub use dot::dot;
pub use json::json;
pub use svg::{animated_svg, svg};
