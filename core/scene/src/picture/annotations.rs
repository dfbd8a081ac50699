//! Draws annotations and the selection over a scene at rest.

use phiscope_link::Notation;
use rustc_hash::FxHashMap;

use super::element::Element;
use super::placement::{Placement, leader};
use super::row::phi_mark;
use super::{BLOCK_RADIUS, badge, edge};
use crate::annotation::{Annotation, Part, Tone};
use crate::geometry::{Point, Rect};
use crate::metrics::{LABEL_HEIGHT, LINE, fitted, label_width};
use crate::scene::{BlockBox, BlockId, Edge, RowId, Scene};
use crate::selection::Selection;

const MAX_LABEL_LENGTH: usize = 60;
const LABEL_GAP: f64 = 4.0;

/// Only what reaches into `area` is drawn, if there is one.
pub fn annotations(scene: &Scene, annotations: &[Annotation], area: Option<Rect>) -> Element {
    lay_out(scene, annotations, area).0
}

/// The room that `scene` takes with the labels of `annotations`.
pub fn labelled_bounds(scene: &Scene, annotations: &[Annotation]) -> Rect {
    lay_out(scene, annotations, None).1
}

fn lay_out(scene: &Scene, annotations: &[Annotation], area: Option<Rect>) -> (Element, Rect) {
    let mut by_part: FxHashMap<Part, Vec<&Annotation>> = FxHashMap::default();
    for annotation in annotations {
        by_part.entry(annotation.part).or_default().push(annotation);
    }
    let (mut tints, mut labels) = (Vec::new(), Vec::new());
    let mut placement = None;
    // The labels of one part stand in a line. Given its width, `start` says where that usually is.
    let mut draw = |part,
                    (subject, home): (Rect, Option<BlockId>),
                    text_end: Option<f64>,
                    shape: &dyn Fn() -> Element,
                    start: &dyn Fn(f64) -> Point| {
        let Some(on_part) = by_part.get(&part) else { return };
        let most_tints = if matches!(part, Part::Edge { .. }) { on_part.len() } else { 1 };
        tints.extend(
            on_part
                .iter()
                .take(most_tints)
                .map(|it| Element::new("g", tone_class(it.tone)).child(shape())),
        );
        let texts = on_part.iter().filter(|it| !it.label.is_empty());
        let texts: Vec<_> =
            texts.map(|it| (it.tone, fitted(&it.label, MAX_LABEL_LENGTH))).collect();
        let width: f64 = texts.iter().map(|(_, text)| label_width(text) + LABEL_GAP).sum();
        if texts.is_empty() {
            return;
        }
        let Point { x, y } = start(width - LABEL_GAP);
        let usual = Rect::new(x, y - LABEL_HEIGHT / 2.0, width - LABEL_GAP, LABEL_HEIGHT);
        let placement = placement.get_or_insert_with(|| Placement::new(scene, area));
        // A row's label that has no room beside its block may have some after the row's text.
        let tucked =
            text_end.map(|x| Rect { x, ..usual }).filter(|_| !placement.is_free(usual, home));
        let usual = tucked.filter(|&tucked| placement.is_free(tucked, home)).unwrap_or(usual);
        let place = placement.place(usual, home, subject);
        tints.extend(leader(place, subject));
        let mut at = Point::new(place.x, place.centre().y);
        for (tone, text) in texts {
            labels.push(label(tone, &text, at));
            at.x += label_width(&text) + LABEL_GAP;
        }
    };

    let is_drawn = |rect: Rect| area.is_none_or(|area| area.touches(rect));
    for it in scene.edges.iter().filter(|edge| is_drawn(edge.bounds())) {
        draw(
            Part::Edge { from: it.from, to: it.to },
            (spot_on(it), None),
            None,
            &|| Element::new("path", "tint-edge").with("d", edge::path(&it.route)),
            &|width| on_edge(scene, it, width),
        );
    }
    for block in scene.blocks.iter().filter(|block| is_drawn(block.rect)) {
        let Rect { x, y, .. } = block.rect;
        // In the header's free end, or jutting out of it if the name leaves no room.
        let name_ends = x + block.title_width() + LABEL_GAP;
        let in_header = |width: f64| {
            Point::new((block.rect.right() - LABEL_GAP - width).max(name_ends), y + 12.0)
        };
        let (frame, nothing) =
            (|| Element::rect("tint-block", block.rect, BLOCK_RADIUS), || Element::new("g", ""));
        if scene.notation == Notation::Names {
            // The name fills the block, and the block stands for its rows.
            let beside = |_| Point::new(block.rect.right() + LABEL_GAP, block.rect.centre().y);
            let mut rows = block.unseen.iter().map(|&id| Part::Row(id));
            let whole = Some(Part::Block(block.id)).filter(|part| by_part.contains_key(part));
            if let Some(part) = whole.or_else(|| rows.find(|part| by_part.contains_key(part))) {
                draw(part, (block.rect, None), None, &frame, &beside);
            }
            draw(Part::Head(block.id), (block.rect, None), None, &nothing, &beside);
            draw(Part::Foot(block.id), (block.rect, None), None, &nothing, &beside);
            continue;
        }
        let home = Some(block.id);
        let foot = Rect { y: block.rect.bottom() - LINE, height: LINE, ..block.rect };
        draw(Part::Block(block.id), (block.header_rect(), home), None, &frame, &in_header);
        draw(Part::Head(block.id), (block.header_rect(), home), None, &nothing, &in_header);
        let is_marked = |id: &RowId| by_part.contains_key(&Part::Row(*id));
        let marked_rows = block.rows.ids().iter().any(is_marked).then(|| block.placed_rows());
        for (row, rect) in marked_rows.into_iter().flatten() {
            // A fold bears the mark of the first row in it that has one.
            let Some(id) = row.ids().find(is_marked) else { continue };
            let band = Rect { x: rect.x + 2.0, width: rect.width - 4.0, ..rect };
            let text_end = Some(rect.x + row.width() - LABEL_GAP);
            draw(
                Part::Row(id),
                (rect, home),
                text_end,
                &|| Element::rect("tint-row", band, 3.0),
                &|_| Point::new(rect.right() + LABEL_GAP, rect.y + LINE / 2.0),
            );
        }
        // It comes last, since a row's label would be misread anywhere but beside its row.
        draw(Part::Foot(block.id), (foot, home), None, &nothing, &|width| at_foot(block, width));
    }
    // A tint would run through an edge's label and badge, or a block's φ marks, so those are drawn
    // again over it.
    let is_tinted = |it: &&Edge| {
        by_part.contains_key(&Part::Edge { from: it.from, to: it.to }) && is_drawn(it.bounds())
    };
    for it in scene.edges.iter().filter(is_tinted) {
        tints.extend((!it.label.is_empty()).then(|| edge::label(it, it.label_at)));
        tints.extend(it.entry.map(|_| badge(it.entry, it.badge_at)));
    }
    let is_framed = |it: &&BlockBox| by_part.contains_key(&Part::Block(it.id)) && is_drawn(it.rect);
    let rows = scene.blocks.iter().filter(is_framed).flat_map(BlockBox::placed_rows);
    let phi_marks = rows
        .filter(|(row, _)| row.is_phi)
        .map(|(_, rect)| Element::new("g", "").moved(rect.corner()).child(phi_mark(1.0)));
    let drawn =
        Element::new("g", "annotations").children(tints).children(phi_marks).children(labels);
    (drawn, placement.map_or(scene.bounds, |placement| placement.extent))
}

pub fn selection(scene: &Scene, selection: Selection) -> Option<Element> {
    let block = selection.block_in(scene)?;
    let rect = match selection.row {
        Some(id) => {
            let (row, rect) = block.placed_rows().find(|(row, _)| row.id == id)?;
            // It takes in a phi's mark, which juts out of the block.
            let (rect, mark) = (rect.grown(2.0), if row.is_phi { 8.0 } else { 0.0 });
            Rect { x: rect.x - 3.0 - mark, width: rect.width + 6.0 + mark, ..rect }
        }
        None => block.rect.grown(5.0),
    };
    Some(Element::rect("selection", rect, BLOCK_RADIUS + 3.0))
}

pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Attention => "tone-attention",
        Tone::Bad => "tone-bad",
        Tone::Good => "tone-good",
        Tone::Info => "tone-info",
        Tone::Phi => "tone-phi",
        Tone::Faded => "tone-faded",
        Tone::Plain => "tone-plain",
    }
}

/// `start` is the middle of its left side.
fn label(tone: Tone, text: &str, start: Point) -> Element {
    let width = label_width(text);
    let pill = Rect::new(0.0, -LABEL_HEIGHT / 2.0, width, LABEL_HEIGHT);
    Element::new("g", &format!("tag {}", tone_class(tone))).moved(start).children([
        Element::rect("", pill, LABEL_HEIGHT / 2.0),
        Element::new("text", "").at(Point::new(width / 2.0, 4.2)).text(text),
    ])
}

/// After the block's last row.
fn at_foot(block: &BlockBox, width: f64) -> Point {
    let flush = block.rect.right() - LABEL_GAP - width;
    match block.placed_rows().last() {
        Some((row, rect)) => {
            Point::new(flush.max(rect.x + row.width() - LABEL_GAP), rect.bottom() - LINE / 2.0)
        }
        None => Point::new(flush, block.rect.bottom() + LABEL_HEIGHT / 2.0),
    }
}

/// The point of an edge that its labels belong to.
pub(super) fn spot_on(edge: &Edge) -> Rect {
    let Point { x, y } = middle(edge);
    Rect::new(x, y, 0.0, 0.0)
}

/// Across the middle of an edge, or beside its own label or badge if the edge is that short.
pub(super) fn on_edge(scene: &Scene, edge: &Edge, width: f64) -> Point {
    let middle = middle(edge);
    let own = [
        (edge.label_at, edge.label_width()),
        (edge.badge_at, if edge.entry.is_some() { LINE } else { 0.0 }),
    ];
    let in_the_way = own.iter().filter(|(at, width)| *width > 0.0 && at.distance(middle) < LINE);
    let beside = in_the_way.map(|(at, width)| at.x + width / 2.0 + LABEL_GAP).reduce(f64::max);
    Point::new(beside.unwrap_or(middle.x - width / 2.0).max(scene.bounds.x), middle.y)
}

/// The middle of an edge's longest straight stretch.
fn middle(edge: &Edge) -> Point {
    let length = |ends: &&[Point]| ends[0].distance(ends[1]);
    let longest = edge.route.windows(2).max_by(|a, b| length(a).total_cmp(&length(b)));
    longest.map_or(edge.route[0], |ends| ends[0].towards(ends[1], 0.5))
}
