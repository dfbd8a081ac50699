//! Putting things into words: sentences whose names light up in the graph, counts and file names.

use phiscope_ir::Function;
use phiscope_llvm::{print_block, print_value};
use phiscope_trace::Entity;

use crate::protocol::Piece;
use crate::stepper::name_of;
pub use crate::stepper::pieces;

/// A longer list ends in "and 5 more".
pub const LONGEST_LIST: usize = 24;
/// In characters.
const LONGEST_FILE_STEM: usize = 60;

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

/// Text in which backticks mark code.
pub fn with_code(words: &str) -> Vec<Piece> {
    let is_code = [false, true].into_iter().cycle();
    let piece = |(part, is_code)| if is_code { code(part) } else { text(part) };
    words.split('`').zip(is_code).flat_map(piece).collect()
}

/// A sentence without its links.
pub fn plain(pieces: &[Piece]) -> String {
    pieces.iter().map(|(Piece::Text(text) | Piece::Code(text, _))| text.as_str()).collect()
}

/// "1 block", "3 blocks".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Safe on any file system, and in a shell without quotes. Letters of every script stay, so that
/// students' names tell their files apart.
pub fn file_stem(words: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() { c } else { '_' };
    match words.trim() {
        "" => "phiscope".into(),
        words => words.chars().take(LONGEST_FILE_STEM).map(safe).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_stem_is_short_and_never_a_path_or_empty() {
        assert_eq!(file_stem("../Quiz: 李明 "), "___Quiz__李明");
        assert_eq!(file_stem(&"é".repeat(99)), "é".repeat(LONGEST_FILE_STEM));
        assert_eq!(file_stem(" "), "phiscope");
    }
}
