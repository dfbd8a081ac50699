//! What each edge does in a step: follow its blocks, bend to a new target, or fade.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::beats::{Clock, Fate, Marks, Part};
use super::blocks::BlockActor;
use crate::geometry::{Point, Rect, Route};
use crate::scene::{BlockId, Edge, Transition};

/// No label or badge reaches further than this from its middle.
const MARK_REACH: f64 = 80.0;

pub struct EdgeActor {
    edges: [Edge; 2],
    part: Part,
}

pub struct EdgeSprite<'a> {
    /// The edge that it is more like now, which gives its label and colour.
    pub edge: &'a Edge,
    /// Its ends, the same in every frame.
    pub id: (BlockId, BlockId),
    pub route: Route,
    pub opacity: f64,
    pub marks: Marks,
    /// The place and opacity of its label and badge, if it ever has them.
    pub label: Option<(Point, f64)>,
    pub badge: Option<(Point, f64)>,
}

pub fn cast(step: &Transition, blocks: &[BlockActor]) -> Vec<EdgeActor> {
    let (old_edges, new_edges) = (&step.before.edges, &step.after.edges);
    let blocks: FxHashMap<BlockId, &BlockActor> =
        blocks.iter().map(|block| (block.id, block)).collect();
    let former = pair_up(step);
    let actor = |edges: [Edge; 2], fate: Fate| {
        let [old, new] = &edges;
        let is_spotlit = fate != Fate::Stays || (old.from, old.to) != (new.from, new.to);
        let is_bright =
            is_spotlit || [new.from, new.to].iter().all(|end| blocks[end].part.shade == 0.0);
        let changed = [old.changed && fate.is_there_before(), new.changed && fate.is_there_after()];
        EdgeActor {
            edges,
            part: Part { fate, is_spotlit, shade: if is_bright { 0.0 } else { 1.0 }, changed },
        }
    };

    let kept: FxHashSet<usize> = former.iter().flatten().copied().collect();
    let gone = old_edges.iter().enumerate().filter(|(index, _)| !kept.contains(index));
    let gone = gone.map(|(_, old)| actor([old.clone(), carried(old, &blocks, [0, 1])], Fate::Dies));
    let present = new_edges.iter().zip(&former).map(|(new, old)| match *old {
        Some(old) => actor([old_edges[old].clone(), new.clone()], Fate::Stays),
        None => actor([carried(new, &blocks, [1, 0]), new.clone()], Fate::Appears),
    });
    gone.chain(present).collect()
}

/// An edge's source and target, where they matter.
type Ends = [Option<BlockId>; 2];

/// For each edge after the step, the edge before it that it continues.
fn pair_up(step: &Transition) -> Vec<Option<usize>> {
    let heirs: FxHashMap<BlockId, BlockId> = step.merges.iter().copied().collect();
    let heir = |block: BlockId| heirs.get(&block).copied().unwrap_or(block);
    // From the surest likeness to the loosest: the same ends; the same once merged blocks count
    // as one; the same source, with a new target; the same target, with a new source.
    let likenesses: [&dyn Fn(&Edge) -> Ends; 4] = [
        &|edge| [Some(edge.from), Some(edge.to)],
        &|edge| [Some(heir(edge.from)), Some(heir(edge.to))],
        &|edge| [Some(heir(edge.from)), None],
        &|edge| [None, Some(heir(edge.to))],
    ];
    let mut former = vec![None; step.after.edges.len()];
    let mut is_taken = vec![false; step.before.edges.len()];
    for likeness in likenesses {
        let mut free: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        for (index, old) in step.before.edges.iter().enumerate() {
            let closes_up = old.from != old.to && heir(old.from) == heir(old.to);
            if !is_taken[index] && !closes_up {
                free.entry(likeness(old)).or_default().push_back(index);
            }
        }
        for (new, former) in
            step.after.edges.iter().zip(&mut former).filter(|pair| pair.1.is_none())
        {
            if let Some(old) = free.get_mut(&likeness(new)).and_then(VecDeque::pop_front) {
                *former = Some(old);
                is_taken[old] = true;
            }
        }
    }
    former
}

/// An edge that only one scene has, with its ends carried along as its blocks change pose.
fn carried(edge: &Edge, blocks: &FxHashMap<BlockId, &BlockActor>, [now, then]: [usize; 2]) -> Edge {
    let shift = |block: BlockId, y: fn(Rect) -> f64| {
        let [now, then] = [now, then].map(|pose| blocks[&block].rects[pose]);
        Point::new(then.centre().x - now.centre().x, y(then) - y(now))
    };
    let (start, end) = (shift(edge.from, Rect::bottom), shift(edge.to, |rect| rect.y));
    let shifts = [start, start, Point::new(end.x, start.y), end, end, end];
    Edge {
        route: std::array::from_fn(|corner| edge.route[corner] + shifts[corner]),
        label_at: edge.label_at + start,
        badge_at: edge.badge_at + end,
        ..edge.clone()
    }
}

impl EdgeActor {
    pub fn sprite(&self, clock: &Clock, shows: &impl Fn(Rect) -> bool) -> Option<EdgeSprite<'_>> {
        let [old, new] = &self.edges;
        let route: Route = std::array::from_fn(|corner| {
            old.route[corner].towards(new.route[corner], clock.travel)
        });
        Rect::around(route).filter(|&bounds| shows(bounds))?;
        // A mark that changes fades out and in again, so that it is never seen to flip.
        let unless_same = |same: bool| if same { 1.0 } else { (1.0 - 2.0 * clock.travel).abs() };
        let edge = &self.edges[usize::from(clock.travel >= 0.5)];
        let mark = |has: fn(&Edge) -> bool, at: fn(&Edge) -> Point, same: bool| {
            let opacity = if has(edge) { unless_same(same) } else { 0.0 };
            let place = at(old).towards(at(new), clock.travel);
            let is_near = shows(Rect::new(place.x, place.y, 0.0, 0.0).grown(MARK_REACH));
            ((has(old) || has(new)) && is_near).then_some((place, opacity))
        };
        Some(EdgeSprite {
            edge,
            id: (new.from, new.to),
            route,
            opacity: self.part.opacity(clock)?,
            marks: self.part.marks(clock),
            label: mark(
                |edge| !edge.label.is_empty(),
                |edge| edge.label_at,
                old.label == new.label,
            ),
            badge: mark(|edge| edge.entry.is_some(), |edge| edge.badge_at, old.entry == new.entry),
        })
    }
}
