//! A sentence as it is shown.

use serde::{Deserialize, Serialize};

/// A run of text. `Link` names what to light in the graph when the run is pointed at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Piece<Link> {
    Text(String),
    /// Something from the program, in the font of code.
    Code(String, Option<Link>),
    /// A dataflow fact, with the question that a click on it asks.
    Fact(String, Change, Option<String>),
}

/// What has just happened to a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Unchanged,
    Added,
    /// It is shown struck out, after its set.
    Removed,
}

impl<Link> Piece<Link> {
    /// Splits text in which backquotes mark code. If they do not pair up, they are only text.
    pub fn split(text: &str) -> Vec<Piece<Link>> {
        let has_code = text.contains('`') && text.matches('`').count().is_multiple_of(2);
        if !has_code {
            return Vec::from_iter((!text.is_empty()).then(|| Piece::Text(text.into())));
        }
        let piece = |(index, run): (usize, &str)| match index % 2 {
            0 => Piece::Text(run.into()),
            _ => Piece::Code(run.into(), None),
        };
        text.split('`').enumerate().filter(|(_, run)| !run.is_empty()).map(piece).collect()
    }

    /// Its text without its font and its link. A fact that is struck out has none.
    pub fn text(&self) -> &str {
        match self {
            Piece::Fact(_, Change::Removed, _) => "",
            Piece::Text(text) | Piece::Code(text, _) | Piece::Fact(text, ..) => text,
        }
    }

    pub fn plain(pieces: &[Piece<Link>]) -> String {
        Vec::from_iter(pieces.iter().map(Piece::text)).concat()
    }
}
