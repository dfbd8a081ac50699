//! Draws a frame as SVG elements. The page and the exports share it, so they look the same.
//!
//! While a step plays, every frame gives a tree of the same shape, and only attributes and
//! texts differ. That keeps the page's updates small, and lets an export interpolate them.

mod annotations;
mod edge;
mod element;
mod highlight;
mod overview;
mod row;
mod style;
mod tour;

pub use annotations::{annotations, selection, tone_class};
pub use element::{Element, Node};
pub use highlight::{highlight, names_at};
pub use overview::{map, overview};
pub use row::row_text;
pub use style::{page_stylesheet, standalone_stylesheet};
pub use tour::{tour_marks, tour_path};

use crate::animation::{BlockSprite, Frame, Marks};
use crate::geometry::{Point, Rect};
use crate::metrics::{self, HEADER, PADDING};

const BLOCK_RADIUS: f64 = 7.0;

/// How much is worth drawing at some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Outlines,
    Names,
    Everything,
}

impl Detail {
    pub fn at_scale(scale: f64) -> Self {
        match scale {
            ..0.1 => Detail::Outlines,
            ..0.25 => Detail::Names,
            _ => Detail::Everything,
        }
    }
}

pub fn draw(frame: &Frame, detail: Detail) -> Element {
    let lines = frame.edges.iter().map(|sprite| edge::line(sprite, detail));
    let marks = frame.edges.iter().filter(|_| detail == Detail::Everything).filter_map(edge::marks);
    let loose_rows = frame.loose_rows.iter().filter_map(|sprite| row::row(sprite, detail));
    Element::new("g", "").children([
        Element::new("g", "").children(frame.blocks.iter().map(|sprite| block(sprite, detail))),
        Element::new("g", "").children(lines),
        Element::new("g", "").children(marks),
        Element::new("g", "").children(loose_rows),
    ])
}

fn block(sprite: &BlockSprite, detail: Detail) -> Element {
    let frame = Rect { x: 0.0, y: 0.0, ..sprite.rect };
    let class = match (sprite.unreachable, sprite.open) {
        (false, false) => "block",
        (false, true) => "block open",
        (true, false) => "block unreachable",
        (true, true) => "block unreachable open",
    };
    let mut block = Element::new("g", class)
        .keyed(sprite.id.into())
        .with("data-block", metrics::visible(sprite.name))
        .moved(sprite.rect.corner())
        .opacity(sprite.opacity)
        .child(Element::rect("body", frame, BLOCK_RADIUS));
    if detail >= Detail::Names {
        let (r, across, down) = (BLOCK_RADIUS, element::rounded(frame.width), HEADER);
        let strip =
            format!("M0 {down}V{r}Q0 0 {r} 0H{}Q{across} 0 {across} {r}V{down}Z", across - r);
        let name = Element::new("text", "name").at(Point::new(PADDING, 17.0));
        block = block.children([
            Element::new("path", "header").with("d", strip),
            name.text(metrics::block_title(sprite.name)),
        ]);
    }
    let rings = tints(sprite.marks).map(|(tint, strength)| {
        Element::rect(&format!("ring {tint}"), frame, BLOCK_RADIUS).opacity(strength)
    });
    // The outline goes under the rows, whose φ marks straddle it.
    block
        .child(Element::rect("outline", frame, BLOCK_RADIUS))
        .child(Element::new("g", "").children(rings))
        .child(
            Element::new("g", "")
                .children(sprite.rows.iter().filter_map(|sprite| row::row(sprite, detail))),
        )
}

/// The class and strength of each tint that a sprite takes.
fn tints(marks: Marks) -> impl Iterator<Item = (&'static str, f64)> {
    [("changed", marks.changed), ("matched", marks.matched), ("doomed", marks.doomed)]
        .into_iter()
        .filter_map(|(class, strength)| Some((class, strength?)))
}

/// A class, with the one that colours a phi's entry and its edge.
fn coloured(class: &str, entry: Option<u32>) -> String {
    match entry {
        Some(number) => format!("{class} entry{}", style::entry_colour(number)),
        None => class.into(),
    }
}

/// The numbered disc that ties a phi's entry to its edge.
fn badge(number: Option<u32>, centre: Point) -> Element {
    let digits = number.map(|number| number.to_string()).unwrap_or_default();
    let width = 9.0 + 7.0 * digits.len().max(1) as f64;
    Element::new("g", &coloured("badge", number)).moved(centre).children([
        Element::rect("", Rect::new(-width / 2.0, -8.0, width, 16.0), 8.0),
        Element::new("text", "").at(Point::new(0.0, 4.2)).text(digits),
    ])
}
