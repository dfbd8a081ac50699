//! Finds room for the labels of an overlay or a run, so that none covers code or another label.
//!
//! Each label has a usual place. If that is taken, it gets the free place nearest to its subject.

use rustc_hash::FxHashMap;

use super::element::Element;
use crate::geometry::{Point, Rect};
use crate::metrics::LINE;
use crate::scene::{BlockId, Scene};

/// What is taken is filed by strips of this height, so that a search looks only at what is near.
const STRIP: f64 = 64.0;
/// Between the places that are tried.
const STRIDE: f64 = 7.0;
/// How far from its subject a label is looked for, first nearby and then further.
const REACHES: [f64; 3] = [28.0, 84.0, 252.0];
/// Only a view that is too crowded to read has more labels to move. The rest stay where they are.
const MAX_SEARCHES: usize = 200;
/// A label that is further than this from its subject is joined to it by a line.
const MAX_UNJOINED_DISTANCE: f64 = 9.0;
/// How far a block's φ marks jut out of its left side.
const PHI_MARK: f64 = 10.0;

pub struct Placement {
    bounds: Rect,
    /// With the block, if it is one.
    taken: FxHashMap<i32, Vec<(Rect, Option<BlockId>)>>,
    searches: usize,
    /// The scene's bounds, and the labels that jut out of them.
    pub extent: Rect,
}

impl Placement {
    /// Labels must be placed in or near `area`, if there is one.
    pub fn new(scene: &Scene, area: Option<Rect>) -> Placement {
        let mut placement = Placement {
            bounds: scene.bounds,
            taken: FxHashMap::default(),
            searches: 0,
            extent: scene.bounds,
        };
        let area = area.map(|area| area.grown(REACHES[2]));
        let mut take = |rect: Rect, block| {
            if area.is_none_or(|area| area.touches(rect)) {
                placement.take(rect, block);
            }
        };
        take(scene.heading_rect(), None);
        for block in &scene.blocks {
            let Rect { x, width, .. } = block.rect;
            take(Rect { x: x - PHI_MARK, width: width + PHI_MARK, ..block.rect }, Some(block.id));
        }
        for edge in &scene.edges {
            if let Some(label) = edge.label_rect() {
                take(label, None);
            }
            if edge.entry.is_some() {
                take(centred(edge.badge_at, LINE - 2.0, LINE - 2.0), None);
            }
        }
        placement
    }

    /// Takes a place for a label about `subject`. `usual` may be in the block `home`, clear of its text.
    pub fn place(&mut self, usual: Rect, home: Option<BlockId>, subject: Rect) -> Rect {
        let is_free = self.is_free(usual, home);
        let mut best = (usual, if is_free { self.overhang(usual) } else { f64::INFINITY });
        if best.1 > 0.0 && self.searches < MAX_SEARCHES {
            self.searches += 1;
            for reach in REACHES {
                self.search(usual, subject, reach, &mut best);
                if best.1.is_finite() {
                    break;
                }
            }
        }
        self.take(best.0, None);
        self.extent = self.extent.union(best.0.grown(STRIDE));
        best.0
    }

    /// Improves on the `best` place and its cost, if it can within `reach`.
    fn search(&self, usual: Rect, subject: Rect, reach: f64, best: &mut (Rect, f64)) {
        let along = |start: f64, end: f64, size: f64| {
            let first = start - size - reach;
            (0..=((end + reach - first) / STRIDE) as usize).map(move |n| first + n as f64 * STRIDE)
        };
        for y in along(subject.y, subject.bottom(), usual.height) {
            for x in along(subject.x, subject.right(), usual.width) {
                let place = Rect { x, y, ..usual };
                // A label that is off to one side may seem to belong to the next block.
                let sideways = (place.centre().x - subject.centre().x).abs();
                let cost = 4.0 * distance(place, subject)
                    + sideways / 4.0
                    + self.overhang(place)
                    + place.corner().distance(usual.corner()) / 8.0;
                if cost < best.1 && self.is_free(place.grown(1.5), None) {
                    *best = (place, cost);
                }
            }
        }
    }

    /// How far it juts out of the scene, where it may be cut off.
    fn overhang(&self, place: Rect) -> f64 {
        let both = self.bounds.union(place);
        (both.width - self.bounds.width + both.height - self.bounds.height).floor().max(0.0)
    }

    pub fn is_free(&self, place: Rect, home: Option<BlockId>) -> bool {
        let mut near = strips(place).filter_map(|strip| self.taken.get(&strip)).flatten();
        near.all(|&(rect, block)| !rect.touches(place) || home.is_some() && block == home)
    }

    fn take(&mut self, rect: Rect, block: Option<BlockId>) {
        for strip in strips(rect) {
            self.taken.entry(strip).or_default().push((rect, block));
        }
    }
}

pub fn centred(centre: Point, width: f64, height: f64) -> Rect {
    Rect::new(centre.x - width / 2.0, centre.y - height / 2.0, width, height)
}

/// The line from a label to its subject, if it had to stand apart.
pub fn leader(label: Rect, subject: Rect) -> Option<Element> {
    let [from, to] = nearest_points(label, subject);
    (from.distance(to) > MAX_UNJOINED_DISTANCE)
        .then(|| Element::new("path", "leader").with("d", format!("M{from}L{to}")))
}

fn distance(label: Rect, subject: Rect) -> f64 {
    let [from, to] = nearest_points(label, subject);
    from.distance(to)
}

fn nearest_points(label: Rect, subject: Rect) -> [Point; 2] {
    let within = |rect: Rect, point: Point| {
        Point::new(point.x.max(rect.x).min(rect.right()), point.y.max(rect.y).min(rect.bottom()))
    };
    let on_subject = within(subject, label.centre());
    [within(label, on_subject), on_subject]
}

fn strips(rect: Rect) -> impl Iterator<Item = i32> {
    (rect.y / STRIP).floor() as i32..=(rect.bottom() / STRIP).floor() as i32
}
