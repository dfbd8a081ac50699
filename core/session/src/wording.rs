//! Putting things into words: sentences whose names light up in the graph, counts and file names.

use phiscope_explain::{Entity, Sentence};
use phiscope_ir::Function;
use phiscope_scene::Name;

use crate::stepper::name_of;

/// In characters.
const MAX_FILE_STEM_LENGTH: usize = 60;

/// Part of a sentence, with what to light in the graph when it is pointed at.
pub type Piece = phiscope_explain::Piece<Name>;

pub fn pieces(sentence: &Sentence, func: &Function) -> Vec<Piece> {
    let piece = |piece: phiscope_explain::Piece<Entity>| match piece {
        phiscope_explain::Piece::Text(text) => Piece::Text(text),
        phiscope_explain::Piece::Code(code, entity) => Piece::Code(code, entity.and_then(name_of)),
        phiscope_explain::Piece::Fact(text, change, why) => Piece::Fact(text, change, why),
    };
    sentence.pieces(func).into_iter().map(piece).collect()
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
        words => words.chars().take(MAX_FILE_STEM_LENGTH).map(safe).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_stem_is_short_and_never_a_path_or_empty() {
        assert_eq!(file_stem("../Quiz: 李明 "), "___Quiz__李明");
        assert_eq!(file_stem(&"é".repeat(99)), "é".repeat(MAX_FILE_STEM_LENGTH));
        assert_eq!(file_stem(" "), "phiscope");
    }
}
