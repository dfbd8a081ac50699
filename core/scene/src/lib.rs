//! Turns the states of a trace into pictures, and its steps into motion.

mod geometry;
pub mod layout;
mod scene;

pub use geometry::{Point, Rect, Route, mix};
pub use scene::{
    BlockBox, BlockId, Edge, Name, Row, RowId, Scene, Show, Token, TokenKind, Transition,
};
