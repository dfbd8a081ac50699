//! What the page's panels add to a scene at rest.

use serde::{Deserialize, Serialize};

use crate::geometry::{Point, Rect};
use crate::scene::{BlockId, Name, RowId, Scene};

/// A tint on one part of the graph. One whose part is not in the scene is not drawn. A block or a
/// row with several has all their labels, and the tint of the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotation {
    pub part: Part,
    pub tone: Tone,
    /// A word or two that say what the tint means, so that colour is not the only cue. May be empty.
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Part {
    Block(BlockId),
    Edge {
        from: BlockId,
        to: BlockId,
    },
    Row(RowId),
    /// Where a block starts, and where it ends. These take a label but no tint.
    Head(BlockId),
    Foot(BlockId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    /// Amber, as a step's spotlight is.
    Attention,
    /// Red.
    Bad,
    /// Green.
    Good,
    /// Blue.
    Info,
    /// Violet, as phis are.
    Phi,
    /// Grey. It veils a block or a row.
    Faded,
    /// A grey label, and no tint.
    Plain,
}

impl Part {
    /// An argument has no part of its own.
    pub fn of(name: Name) -> Option<Part> {
        match name {
            Name::Block(block) => Some(Part::Block(block)),
            Name::Inst(row) => Some(Part::Row(row)),
            Name::Arg(_) => None,
        }
    }

    /// The row or the block's header at `point`.
    pub fn at(scene: &Scene, point: Point) -> Option<Part> {
        let block = scene.blocks.iter().find(|block| block.rect.contains(point))?;
        let row = block.placed_rows().find(|(_, rect)| rect.contains(point));
        let header = block.header_rect().contains(point).then_some(Part::Block(block.id));
        row.map(|(row, _)| Part::Row(row.id)).or(header)
    }

    /// Where it is, if `scene` has it. An instruction with no row is at its fold, its user or its block.
    pub fn rect(self, scene: &Scene) -> Option<Rect> {
        match self {
            Part::Block(id) | Part::Head(id) | Part::Foot(id) => {
                Some(scene.blocks.iter().find(|block| block.id == id)?.rect)
            }
            Part::Edge { from, to } => {
                Some(scene.edges.iter().find(|edge| (edge.from, edge.to) == (from, to))?.bounds())
            }
            Part::Row(id) if id == scene.heading.id => Some(scene.heading_rect()),
            Part::Row(id) => {
                let block = scene.block_with(id)?;
                let row = block.placed_rows().find(|(row, _)| row.ids().any(|it| it == id));
                Some(row.map_or(block.rect, |(_, rect)| rect))
            }
        }
    }

    pub fn toned(self, tone: Tone) -> Annotation {
        self.labelled(tone, "")
    }

    pub fn labelled(self, tone: Tone, label: impl Into<String>) -> Annotation {
        Annotation { part: self, tone, label: label.into() }
    }
}

impl Scene {
    /// Where `name` is defined: its row, or its block's header. An argument is not a place.
    pub fn place_of(&self, name: Name) -> Option<Rect> {
        match Part::of(name)? {
            Part::Block(id) => Some(self.blocks.iter().find(|block| block.id == id)?.header_rect()),
            row => row.rect(self),
        }
    }
}
