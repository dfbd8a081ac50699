//! Sentences whose names light up in the graph.

use phiscope_ir::Function;
use phiscope_llvm::{print_block, print_value};
use phiscope_trace::Entity;

use crate::protocol::Piece;
use crate::stepper::name_of;
pub use crate::stepper::pieces;

/// A longer list ends in "and 5 more".
pub const LONGEST_LIST: usize = 24;

pub fn text(words: &str) -> Vec<Piece> {
    vec![Piece::Text(words.into())]
}

/// Fills each `{}` of `template` with the next of `slots`.
pub fn say<const N: usize>(template: &str, slots: [Vec<Piece>; N]) -> Vec<Piece> {
    let slots = slots.into_iter().chain([Vec::new()]);
    template.split("{}").zip(slots).flat_map(|(words, slot)| [text(words), slot].concat()).collect()
}

pub fn name(func: &Function, entity: impl Into<Entity>) -> Vec<Piece> {
    let entity = entity.into();
    let spelling = match entity {
        Entity::Block(block) => print_block(func, block),
        Entity::Value(value) => print_value(func, value),
    };
    vec![Piece::Code(spelling, name_of(entity))]
}

pub fn list<T: Into<Entity> + Copy>(func: &Function, items: &[T]) -> Vec<Piece> {
    joined(items.iter().map(|&item| name(func, item)), ", ")
}

pub fn joined(items: impl ExactSizeIterator<Item = Vec<Piece>>, between: &str) -> Vec<Piece> {
    let count = items.len();
    let mut pieces =
        items.take(LONGEST_LIST).collect::<Vec<_>>().join(&Piece::Text(between.into()));
    if count == 0 {
        pieces = text("none");
    } else if count > LONGEST_LIST {
        pieces.push(Piece::Text(format!(" and {} more", count - LONGEST_LIST)));
    }
    pieces
}

pub fn code(text: &str) -> Vec<Piece> {
    vec![Piece::Code(text.into(), None)]
}

/// A sentence without its links.
pub fn plain(pieces: &[Piece]) -> String {
    pieces.iter().map(|(Piece::Text(text) | Piece::Code(text, _))| text.as_str()).collect()
}
