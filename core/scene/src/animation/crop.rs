//! Cuts a step down to what is near the view, so that playing it costs the same in any function.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::{Rect, Route};
use crate::rows::Rows;
use crate::scene::{BlockBox, BlockId, Edge, Name, RowId, Scene, Transition};

/// In a step with no more journeys than this, rows also fly in from out of view. A promotion can
/// send a thousand loads to one place, where they would only hide it.
const FEW_JOURNEYS: usize = 16;

impl Transition {
    /// The part of the step that can be seen in `area`, once things have come `travel` of their way.
    pub fn cropped(&self, area: Rect, travel: f64) -> Transition {
        let mut near = self.blocks_in(area, travel);
        near.extend(self.partners_of(&near));
        let edges = self.edges_in(area, travel);
        // An edge or a block that moves with another needs that block's place, but not its rows.
        let pairs = edges.iter().chain(&self.merges).chain(&self.origins);
        let placed: FxHashSet<BlockId> = pairs.flat_map(|&(one, other)| [one, other]).collect();

        let block = |block: &BlockBox| match block.id {
            id if near.contains(&id) => Some(block.clone()),
            id if placed.contains(&id) => Some(BlockBox { rows: Rows::default(), ..block.clone() }),
            _ => None,
        };
        let crop = |scene: &Scene| {
            let kept = scene.edges.iter().filter(|edge| edges.contains(&edge.ends()));
            Rc::new(scene.with(scene.blocks.iter().filter_map(block), kept.cloned()))
        };
        Transition { before: crop(&self.before), after: crop(&self.after), ..self.clone() }
    }

    fn blocks_in(&self, area: Rect, travel: f64) -> FxHashSet<BlockId> {
        let mut starts: FxHashMap<BlockId, &BlockBox> =
            self.before.blocks.iter().map(|block| (block.id, block)).collect();
        let mut near = FxHashSet::default();
        for block in &self.after.blocks {
            let start = starts.remove(&block.id).unwrap_or(block).rect;
            near.extend(start.towards(block.rect, travel).touches(area).then_some(block.id));
        }
        let is_seen = |gone: &&BlockBox| {
            gone.rect.towards(self.action.last_place(gone.rect, &self.before), travel).touches(area)
        };
        near.extend(starts.into_values().filter(is_seen).map(|gone| gone.id));
        // These slide into or out of another, so they may be in view wherever that one is.
        for &(block, other) in self.merges.iter().chain(&self.origins) {
            if near.contains(&other) {
                near.insert(block);
            }
        }
        near
    }

    /// The blocks at the other end of the journeys that rows in `near` make.
    fn partners_of(&self, near: &FxHashSet<BlockId>) -> Vec<BlockId> {
        let blocks = || self.before.blocks.iter().chain(&self.after.blocks);
        let near_rows = blocks().filter(|it| near.contains(&it.id)).flat_map(|it| it.rows.ids());
        let near_rows: FxHashSet<RowId> = near_rows.copied().collect();
        let replaced = self.replacements.iter().filter_map(|&(old, new)| match new? {
            Name::Inst(new) => Some((old, new)),
            _ => None,
        });
        let moved = self.moves.iter().map(|&row| (row, row));
        let journeys: Vec<_> = replaced.chain(moved).chain(self.copies.iter().copied()).collect();
        let are_few = journeys.len() <= FEW_JOURNEYS;
        let wanted = journeys.iter().filter(|(row, _)| are_few || near_rows.contains(row));
        let wanted: FxHashSet<RowId> = wanted.flat_map(|&(row, other)| [row, other]).collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let is_partner = |block: &&BlockBox| block.rows.ids().iter().any(|id| wanted.contains(id));
        blocks().filter(is_partner).map(|block| block.id).collect()
    }

    /// Those that can be seen, and all that come or go, since one of them may turn into another.
    fn edges_in(&self, area: Rect, travel: f64) -> FxHashSet<(BlockId, BlockId)> {
        let mut starts: FxHashMap<_, &Edge> =
            self.before.edges.iter().map(|edge| (edge.ends(), edge)).collect();
        let (mut kept, mut looks) = (FxHashSet::default(), FxHashSet::default());
        // Hundreds of edges can share a trunk, and only the one that is drawn last shows.
        for edge in self.after.edges.iter().rev() {
            let is_kept = starts.remove(&edge.ends()).is_none_or(|old| {
                let route = std::array::from_fn(|at| old.route[at].towards(edge.route[at], travel));
                let look = look_in(area, &route);
                !look.is_empty() && (looks.insert(look) || edge.changed)
            });
            kept.extend(is_kept.then(|| edge.ends()));
        }
        kept.extend(starts.into_keys());
        kept
    }
}

/// The ends of each stretch of a route that is in `area`.
fn look_in(area: Rect, route: &Route) -> Vec<i32> {
    let mut look = Vec::new();
    for index in 1..route.len() {
        let (from, to) = (route[index - 1], route[index]);
        let is_aside = (from.x < area.x && to.x < area.x)
            || (from.y < area.y && to.y < area.y)
            || (from.x > area.right() && to.x > area.right())
            || (from.y > area.bottom() && to.y > area.bottom());
        if !is_aside && from != to {
            for end in [from, to] {
                look.push(end.x.max(area.x).min(area.right()) as i32);
                look.push(end.y.max(area.y).min(area.bottom()) as i32);
            }
        }
    }
    look
}
