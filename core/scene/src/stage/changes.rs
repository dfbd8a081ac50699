//! Marks what a step left different, to be tinted, and says where it took place.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::Rect;
use crate::scene::{BlockBox, BlockId, Row, RowId, Scene, Transition};

/// `scene` is the state after `step`, already arranged.
pub fn mark(scene: &mut Scene, step: &Transition) {
    let old_blocks: FxHashMap<BlockId, &BlockBox> =
        step.before.blocks.iter().map(|block| (block.id, block)).collect();
    let moved: FxHashSet<RowId> = step.moves.iter().copied().collect();
    let mut places = Vec::new();

    for block in &mut scene.blocks {
        let old_rows = old_blocks.get(&block.id).map_or(&[][..], |old| &old.rows);
        let old_texts: FxHashMap<RowId, &str> =
            old_rows.iter().map(|row| (row.id, &*row.full_text)).collect();
        let is_same = |row: &Row| {
            old_texts.get(&row.id) == Some(&&*row.full_text) && !moved.contains(&row.id)
        };
        for row in block.rows.iter_mut().filter(|row| !is_same(row)) {
            Rc::make_mut(row).changed = true;
        }
        block.changed = !old_blocks.contains_key(&block.id);
        // A row that follows another than it did shows where something was taken out.
        let mut rows = block.placed_rows().enumerate();
        let gap =
            rows.find(|(index, (row, _))| old_rows.get(*index).is_none_or(|old| old.id != row.id));
        places.extend(gap.map(|(_, (_, rect))| rect));
    }

    let heirs: FxHashMap<BlockId, BlockId> = step.merges.iter().copied().collect();
    let old_edges: FxHashSet<_> = step
        .before
        .edges
        .iter()
        .map(|edge| (*heirs.get(&edge.from).unwrap_or(&edge.from), edge.to))
        .collect();
    for edge in &mut scene.edges {
        edge.changed = !old_edges.contains(&(edge.from, edge.to));
    }

    // If the changes are too far apart to see at once, the first of these wins.
    let is_heir = |block: &&BlockBox| block.changed || heirs.values().any(|&heir| heir == block.id);
    let changed_rows = || scene.placed_rows().filter(|(row, _)| row.changed);
    let in_heirs = scene
        .blocks
        .iter()
        .filter(is_heir)
        .flat_map(BlockBox::placed_rows)
        .filter(|(row, _)| row.changed);
    let rows = in_heirs.chain(changed_rows().filter(|(row, _)| row.is_phi)).chain(changed_rows());
    let is_involved = |block: &&BlockBox| block.changed || step.spotlit_blocks.contains(&block.id);
    let blocks = scene.blocks.iter().filter(is_involved).map(|block| block.rect);
    scene.focus = Rect::around_nearby(rows.map(|(_, rect)| rect).chain(places).chain(blocks));
}
