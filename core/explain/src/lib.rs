//! Sentences about a function. Rules, walkthroughs, overlays and exercises all make theirs with
//! [`say!`]. A sentence holds ids, and becomes words only when someone reads it.

mod piece;
mod sentence;
pub mod simple;
mod words;

pub use piece::{Change, Piece};
pub use sentence::{Entity, Explanation, Mention, Sentence, Slots};
