//! Turns the states of a trace into pictures, and its steps into motion.
//!
//! ```text
//! Trace ─ Stage ─> Scene, Transition ─ Animation ─> Frame ─ picture ─> the page, or an export
//! ```
//!
//! Scenes and transitions are plain data, which the worker sends to the page.

mod action;
pub mod animation;
mod annotation;
mod camera;
pub mod export;
mod geometry;
pub mod layout;
mod metrics;
mod names;
pub mod picture;
mod rows;
mod scene;
mod selection;
mod stage;
pub mod tour;
mod tree;

pub use action::Action;
pub use annotation::{Annotation, Part, Tone};
pub use camera::{Camera, Viewport};
pub use geometry::{Point, Rect, Route};
pub use metrics::{LABEL_HEIGHT, visible};
pub use rows::Rows;
pub use scene::{
    BlockBox, BlockId, Edge, Name, Row, RowId, Scene, Show, Token, TokenKind, Transition,
};
pub use selection::{Selectable, Selection};
pub use stage::{Abridger, Stage, View, unfolded_for};
pub use tree::{Tree, TreeNode};
