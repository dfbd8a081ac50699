//! What an exported picture holds: a scene, and all that an overlay, a walkthrough or a run adds.

use std::rc::Rc;

use super::shapes::shapes;
use crate::annotation::{Annotation, Part, Tone};
use crate::geometry::{Point, Rect};
use crate::metrics::{BASELINE, CHARACTER, LABEL_HEIGHT, LINE, columns, label_width, visible};
use crate::picture::{self, Element, tone_class};
use crate::scene::Scene;
use crate::tour::Tour;
use crate::tree::{Tree, TreeNode};

/// Around the tree, the legend and any label that juts out of the graph.
const MARGIN: f64 = 12.0;
/// A legend is as wide as the picture above it, within these limits.
const MIN_LEGEND_WIDTH: f64 = 540.0;
const MAX_LEGEND_WIDTH: f64 = 900.0;

#[derive(Clone, Default)]
pub struct Figure {
    pub scene: Rc<Scene>,
    pub marks: Vec<Annotation>,
    pub tour: Option<Tour>,
    /// Drawn to the right of the graph.
    pub tree: Option<Rc<Tree>>,
    /// Written under the graph.
    pub legend: Vec<LegendLine>,
    /// The green of the last step would be taken for a part of an analysis or a run.
    pub hides_changes: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LegendLine {
    Heading(String),
    Text(String),
    /// What the marks of this tone and label mean.
    Key(Tone, String, String),
    /// A row of a table, with its cells padded to line up, and then the cells alone.
    Row(String, Vec<String>),
}

/// What is drawn under and over a figure's scene, and the room that the whole figure takes.
pub(super) struct Additions {
    pub under: Element,
    pub over: Element,
    pub bounds: Rect,
}

impl From<&Rc<Scene>> for Figure {
    fn from(scene: &Rc<Scene>) -> Figure {
        Figure { scene: scene.clone(), ..Figure::default() }
    }
}

impl From<Rc<Scene>> for Figure {
    fn from(scene: Rc<Scene>) -> Figure {
        Figure { scene, ..Figure::default() }
    }
}

impl LegendLine {
    pub fn plain(&self) -> String {
        match self {
            LegendLine::Key(_, label, text) => format!("[{label}] {text}"),
            LegendLine::Heading(text) | LegendLine::Text(text) | LegendLine::Row(text, _) => {
                text.clone()
            }
        }
    }
}

impl Figure {
    pub fn bounds(&self) -> Rect {
        self.additions(self.graph_bounds()).bounds
    }

    /// The room for the graph with its labels.
    pub(super) fn graph_bounds(&self) -> Rect {
        let marks = self.on_graph();
        let boxes = shapes(&marks).into_iter().filter_map(|shape| shape.rect());
        boxes.map(|rect| rect.grown(MARGIN / 2.0)).fold(self.scene.bounds, Rect::union)
    }

    /// The tree and the legend keep clear of `graph`.
    pub(super) fn additions(&self, graph: Rect) -> Additions {
        let path = self.tour.as_ref().map(|tour| picture::tour_path(&self.scene, tour));
        let (mut over, mut bounds) = (Element::new("g", "").child(self.on_graph()), graph);
        if let Some(tree) = &self.tree {
            let (drawing, size) = self.draw_tree(tree);
            let place = size.moved(Point::new(graph.right() + 2.0 * MARGIN, graph.y + MARGIN));
            over = over.child(drawing.moved(place.corner()));
            bounds = bounds.union(place.grown(MARGIN));
        }
        if !self.legend.is_empty() {
            let width = (bounds.width - 2.0 * MARGIN).clamp(MIN_LEGEND_WIDTH, MAX_LEGEND_WIDTH);
            let (drawing, size) = draw_legend(&self.legend, width);
            let left = (bounds.centre().x - size.width / 2.0).round();
            let place = size.moved(Point::new(left, bounds.bottom()));
            over = over.child(drawing.moved(place.corner()));
            bounds = bounds.union(place.grown(MARGIN));
        }
        Additions { under: Element::new("g", "").children(path), over, bounds }
    }

    /// The marks, with a run's counts and values as more marks, for formats that draw nothing.
    pub(super) fn all_marks(&self) -> Vec<Annotation> {
        let mut marks = self.marks.clone();
        if let Some(trail) = self.tour.as_ref().map(Tour::trail) {
            marks.extend(trail.edges.iter().map(|(&(from, to), count)| {
                Part::Edge { from, to }.labelled(Tone::Attention, format!("×{count}"))
            }));
            let values = trail.values.iter();
            marks.extend(
                values.map(|(&row, shown)| Part::Row(row).labelled(Tone::Attention, shown.value)),
            );
        }
        marks
    }

    fn on_graph(&self) -> Element {
        let marks =
            (!self.marks.is_empty()).then(|| picture::annotations(&self.scene, &self.marks, None));
        let run = self.tour.as_ref().map(|tour| picture::tour_values(&self.scene, tour));
        Element::new("g", "").children(marks).children(run)
    }

    fn draw_tree(&self, tree: &Tree) -> (Element, Rect) {
        let node = |(index, node): (usize, &TreeNode)| {
            let part = node.block.map(Part::Block);
            let mark = self.marks.iter().find(|mark| Some(mark.part) == part);
            let tone = mark.map(|mark| mark.tone).or(tree.tone_at(index));
            let tone = tone_class(tone.unwrap_or(Tone::Plain));
            let [x, y, width, height] =
                [node.x, node.y, node.width, TreeNode::HEIGHT].map(f64::from);
            Element::new("g", &format!("tree-node {tone}")).moved(Point::new(x, y)).children([
                Element::rect("", Rect::new(0.0, 0.0, width, height), 7.0),
                Element::new("text", "").at(Point::new(width / 2.0, 18.0)).text(&*node.name),
            ])
        };
        let (width, height) = tree.size();
        let branches = Element::new("path", "branches").with("d", &tree.lines);
        let below_title = Point::new(0.0, LINE + MARGIN);
        let body = Element::new("g", "").moved(below_title).child(branches);
        let drawing = Element::new("g", "").children([
            text("heading", &tree.title, Point::default()),
            body.children(tree.nodes.iter().enumerate().map(node)),
        ]);
        let width = f64::from(width).max(text_width(&tree.title));
        (drawing, Rect::new(0.0, 0.0, width, below_title.y + f64::from(height)))
    }
}

fn draw_legend(legend: &[LegendLine], width: f64) -> (Element, Rect) {
    let (mut drawing, mut size) = (Element::new("g", "legend"), Rect::default());
    for line in legend {
        let (class, indent, words) = match line {
            LegendLine::Heading(words) => ("heading", 0.0, words),
            LegendLine::Text(words) | LegendLine::Row(words, _) => ("", 0.0, words),
            LegendLine::Key(tone, label, words) => {
                drawing = drawing.child(key(*tone, label, size.height + LINE / 2.0));
                ("", label_width(label) + CHARACTER, words)
            }
        };
        let lines = match line {
            LegendLine::Row(..) => vec![visible(words).into_owned()],
            _ => wrapped(&visible(words), ((width - indent) / CHARACTER) as usize),
        };
        for words in lines {
            drawing = drawing.child(text(class, &words, Point::new(indent, size.height)));
            size.width = size.width.max(indent + text_width(&words));
            size.height += LINE;
        }
        size.height += LINE / 4.0;
    }
    (drawing, size)
}

/// It looks like the label of a mark.
fn key(tone: Tone, label: &str, middle: f64) -> Element {
    let width = label_width(label);
    let pill = Rect::new(0.0, middle - LABEL_HEIGHT / 2.0, width, LABEL_HEIGHT);
    Element::new("g", &format!("tag {}", tone_class(tone))).children([
        Element::rect("", pill, LABEL_HEIGHT / 2.0),
        Element::new("text", "").at(Point::new(width / 2.0, middle + 4.2)).text(label),
    ])
}

fn text(class: &str, words: &str, corner: Point) -> Element {
    Element::new("text", class).at(corner + Point::new(0.0, BASELINE)).text(words)
}

fn text_width(words: &str) -> f64 {
    columns(words) as f64 * CHARACTER
}

/// A word that is wider than `most` columns has a line of its own.
pub(super) fn wrapped(text: &str, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if columns(line) + 1 + columns(word) <= most => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// The name of a tone's colour in the palette, as `graph.css` has it.
pub(super) fn tone_colour(tone: Tone) -> &'static str {
    match tone {
        Tone::Attention => "matched",
        Tone::Bad => "doomed",
        Tone::Good => "changed",
        Tone::Info => "entry0",
        Tone::Phi => "phi",
        Tone::Faded | Tone::Plain => "outline",
    }
}
