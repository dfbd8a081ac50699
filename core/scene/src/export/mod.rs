//! Scenes as files. A name stays text in each format, whatever characters it holds.

mod dot;
mod json;
mod svg;
mod tikz;

pub use dot::dot;
pub use json::json;
pub use svg::{animated_svg, escaped_markup, inline_svg, svg, svg_stylesheet};
pub use tikz::tikz;
