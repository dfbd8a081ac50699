//! Draws annotations and the selection over a scene at rest.

use rustc_hash::FxHashMap;

use super::element::Element;
use super::{BLOCK_RADIUS, edge};
use crate::annotation::{Annotation, Part, Selection, Tone};
use crate::geometry::{Point, Rect};
use crate::metrics::{LABEL_HEIGHT, LINE, fitted, label_width};
use crate::scene::{Edge, Scene};

const LONGEST_LABEL: usize = 60;
const LABEL_GAP: f64 = 4.0;

/// Only what reaches into `area` is drawn, if there is one.
pub fn annotations(scene: &Scene, annotations: &[Annotation], area: Option<Rect>) -> Element {
    let mut by_part: FxHashMap<Part, Vec<&Annotation>> = FxHashMap::default();
    for annotation in annotations {
        by_part.entry(annotation.part).or_default().push(annotation);
    }
    let (mut tints, mut labels) = (Vec::new(), Vec::new());
    // The labels of one part stand in a line, which `start` places given its width.
    let mut draw = |part, shape: &dyn Fn() -> Element, start: &dyn Fn(f64) -> Point| {
        let Some(on_part) = by_part.get(&part) else { return };
        tints.extend(on_part.iter().map(|it| Element::new("g", class(it.tone)).child(shape())));
        let texts = on_part.iter().filter(|it| !it.label.is_empty());
        let texts: Vec<_> = texts.map(|it| (it.tone, fitted(&it.label, LONGEST_LABEL))).collect();
        let width: f64 = texts.iter().map(|(_, text)| label_width(text) + LABEL_GAP).sum();
        let mut at = start(width - LABEL_GAP);
        for (tone, text) in texts {
            labels.push(label(tone, &text, at));
            at.x += label_width(&text) + LABEL_GAP;
        }
    };

    let is_drawn = |rect: Rect| area.is_none_or(|area| area.touches(rect));
    for it in scene.edges.iter().filter(|edge| is_drawn(edge.bounds())) {
        draw(
            Part::Edge { from: it.from, to: it.to },
            &|| Element::new("path", "tint-edge").with("d", edge::path(&it.route)),
            &|width| middle(it) - Point::new(width / 2.0, 0.0),
        );
    }
    for block in scene.blocks.iter().filter(|block| is_drawn(block.rect)) {
        let Rect { x, y, .. } = block.rect;
        // In the header's free end, or jutting out of it if the name leaves no room.
        let name_ends = x + block.title_width() + LABEL_GAP;
        draw(
            Part::Block(block.id),
            &|| Element::rect("tint-block", block.rect, BLOCK_RADIUS),
            &|width| Point::new((block.rect.right() - LABEL_GAP - width).max(name_ends), y + 12.0),
        );
        for (row, rect) in block.placed_rows() {
            let band = Rect { x: rect.x + 2.0, width: rect.width - 4.0, ..rect };
            draw(Part::Row(row.id), &|| Element::rect("tint-row", band, 3.0), &|_| {
                Point::new(rect.right() + LABEL_GAP, rect.y + LINE / 2.0)
            });
        }
    }
    Element::new("g", "annotations").children(tints).children(labels)
}

pub fn selection(scene: &Scene, Selection { block, phi }: Selection) -> Option<Element> {
    let block = scene.blocks.iter().find(|it| it.id == block)?;
    let rect = match phi {
        Some(phi) => {
            let row = block.placed_rows().find(|(row, _)| row.id == phi)?.1.grown(2.0);
            // It takes in the φ mark, which juts out of the block.
            Rect { x: row.x - 11.0, width: row.width + 14.0, ..row }
        }
        None => block.rect.grown(5.0),
    };
    Some(Element::rect("selection", rect, BLOCK_RADIUS + 3.0))
}

fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Attention => "tone-attention",
        Tone::Bad => "tone-bad",
        Tone::Good => "tone-good",
        Tone::Info => "tone-info",
        Tone::Phi => "tone-phi",
        Tone::Faded => "tone-faded",
    }
}

/// `start` is the middle of its left side.
fn label(tone: Tone, text: &str, start: Point) -> Element {
    let width = label_width(text);
    let pill = Rect::new(0.0, -LABEL_HEIGHT / 2.0, width, LABEL_HEIGHT);
    Element::new("g", &format!("tag {}", class(tone))).moved(start).children([
        Element::rect("", pill, LABEL_HEIGHT / 2.0),
        Element::new("text", "").at(Point::new(width / 2.0, 4.2)).text(text),
    ])
}

/// The middle of an edge's longest straight stretch, which its own label and badge leave free.
fn middle(edge: &Edge) -> Point {
    let length = |ends: &&[Point]| ends[0].distance(ends[1]);
    let longest = edge.route.windows(2).max_by(|a, b| length(a).total_cmp(&length(b)));
    longest.map_or(edge.route[0], |ends| ends[0].towards(ends[1], 0.5))
}
