//! What a click on a scene selects.

use serde::{Deserialize, Serialize};

use crate::geometry::Point;
use crate::scene::{BlockBox, BlockId, Name, Row, RowId, Scene};

/// A block, or one of its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub block: BlockId,
    pub row: Option<RowId>,
}

/// The rows that can be selected. A click on any other selects its block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selectable {
    #[default]
    Phis,
    AllRows,
}

impl Selectable {
    fn includes(self, row: &Row) -> bool {
        row.is_phi || self == Selectable::AllRows && !row.is_fold()
    }
}

impl Selection {
    pub fn of_block(block: BlockId) -> Selection {
        Selection { block, row: None }
    }

    pub fn at(scene: &Scene, point: Point, selectable: Selectable) -> Option<Selection> {
        let block = scene.blocks.iter().find(|block| block.rect.contains(point))?;
        let mut rows = block.placed_rows();
        let row = rows.find(|(row, rect)| selectable.includes(row) && rect.contains(point));
        Some(Selection { block: block.id, row: row.map(|(row, _)| row.id) })
    }

    /// All that can be selected, in the order of the function's text.
    pub fn all(scene: &Scene, selectable: Selectable) -> Vec<Selection> {
        let in_block = |block: &BlockBox| {
            let rows = block.rows.iter().filter(|row| selectable.includes(row));
            let all = [None].into_iter().chain(rows.map(|row| Some(row.id)));
            all.map(|row| Selection { block: block.id, row }).collect::<Vec<_>>()
        };
        scene.blocks.iter().flat_map(in_block).collect()
    }

    /// The row of the block named `block` that has this number, from 1. Otherwise the block.
    pub fn named(scene: &Scene, block: &str, number: Option<usize>) -> Option<Selection> {
        let block = scene.blocks.iter().find(|shown| shown.name == block)?;
        let row = number.and_then(|number| block.rows.get(number.checked_sub(1)?));
        Some(Selection { block: block.id, row: row.map(|row| row.id) })
    }

    /// `None` if `scene` does not have it. A row that cannot be selected gives way to its block.
    pub fn within(self, scene: &Scene, selectable: Selectable) -> Option<Selection> {
        let block = self.block_in(scene)?;
        match self.row {
            Some(_) if selectable.includes(self.row_in(scene)?) => Some(self),
            _ => Some(Selection::of_block(block.id)),
        }
    }

    pub fn block_in(self, scene: &Scene) -> Option<&BlockBox> {
        scene.blocks.iter().find(|block| block.id == self.block)
    }

    pub fn row_in(self, scene: &Scene) -> Option<&Row> {
        let id = self.row?;
        Some(self.block_in(scene)?.rows.iter().find(|row| row.id == id)?)
    }

    pub fn phi_in(self, scene: &Scene) -> Option<&Row> {
        self.row_in(scene).filter(|row| row.is_phi)
    }

    /// The number of its row in the block, from 1.
    pub fn number_in(self, scene: &Scene) -> Option<usize> {
        Some(1 + self.block_in(scene)?.rows.iter().position(|row| Some(row.id) == self.row)?)
    }

    pub fn name(self) -> Name {
        self.row.map_or(Name::Block(self.block), Name::Inst)
    }

    /// Its block, or else every instruction that its row is made of.
    pub fn names(self, scene: &Scene) -> Vec<Name> {
        self.row_in(scene).map_or(vec![self.name()], |row| row.ids().map(Name::Inst).collect())
    }

    /// What the graph calls it. A row that is no phi is quoted whole, since it may have no name.
    pub fn label(self, scene: &Scene) -> Option<String> {
        match self.row_in(scene) {
            Some(row) if row.is_phi => Some(scene.in_its_words(row.result()?)),
            Some(row) => Some(row.text()),
            None => Some(scene.block_label(self.block_in(scene)?)),
        }
    }
}
