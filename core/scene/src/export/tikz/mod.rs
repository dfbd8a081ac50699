//! Figures as a LaTeX document. It draws what `picture` draws of a scene at rest.

mod additions;
mod text;

use super::figure::{Additions, Figure};
use crate::geometry::{Point, Rect, corners};
use crate::metrics::{
    BASELINE, CHARACTER, CORNER_RADIUS, INSIDE_ARROWHEAD, LINE, NAME_BASELINE, PADDING, TYPE,
    block_title, fitted, large_title,
};
use crate::picture::entry_colour;
use crate::scene::{BlockBox, Edge, Row, Token, TokenKind};
use phiscope_link::Notation;
use text::escaped;
pub use text::escaped as escaped_tex;

/// What [`escaped_tex`] needs. The sizes are in units of `\px`.
pub const TEX_FONTS: &str = include_str!("fonts.tex");
const STYLES: &str = include_str!("styles.tex");
/// The advance of TeX's typewriter font at its design size, in points.
const CHARACTER_POINTS: f64 = 5.25;
/// TeX has no number or length above 16,383, so a picture with a longer side is shrunk to this.
const MAX_SIDE_LENGTH: f64 = 16_000.0;
/// TeX holds a picture in memory until its page is done, and has room for about three times this many
/// bytes of commands.
const MAX_BYTES_HELD: usize = 500_000;

const PREAMBLE: &str = r"% To use a picture in a document of your own, copy its tikzpicture and load the package tikz.
\documentclass{article}
\usepackage{tikz}
\newsavebox\graphbox
\hoffset=-1in \voffset=-1in
\newcommand\shipgraph{\pdfpagewidth=\wd\graphbox \pdfpageheight=\ht\graphbox \shipout\box\graphbox}
\begin{document}
";

/// A page for each figure, cropped to its picture.
pub fn tikz(figures: &[impl Into<Figure> + Clone]) -> String {
    let page = |figure: Figure| {
        format!(
            "\n\\begin{{lrbox}}{{\\graphbox}}\n{}\\end{{lrbox}}\n\\shipgraph\n",
            picture(&figure)
        )
    };
    format!(
        "{PREAMBLE}{}\n\\end{{document}}\n",
        figures.iter().cloned().map(Into::into).map(page).collect::<String>()
    )
}

fn picture(figure: &Figure) -> String {
    let (scene, shows_changes) = (&figure.scene, !figure.hides_changes);
    let Additions { under, over, bounds } = figure.additions(figure.graph_bounds());
    let shrink = (MAX_SIDE_LENGTH / bounds.width.max(bounds.height)).min(1.0);
    let mut picture =
        Picture { commands: Vec::new(), origin: bounds.corner(), shrink, shows_changes };
    picture.comment(&format!("@{}", fitted(&scene.function, 200)));
    picture.redraw(&under);
    picture.row(&scene.heading, scene.heading_rect());
    scene.blocks.iter().for_each(|block| picture.block(block, scene.notation == Notation::Names));
    picture.comment("Edges");
    scene.edges.iter().for_each(|edge| picture.edge(edge));
    scene.edges.iter().for_each(|edge| picture.edge_marks(edge));
    picture.redraw(&over);

    let unit = CHARACTER_POINTS / CHARACTER;
    format!(
        "\\begin{{tikzpicture}}[x={unit:.5}pt, y=-{unit:.5}pt]\n  \
         \\ifdefined\\phiscopepixel\\else\\newdimen\\phiscopepixel\\fi\n  \
         \\let\\px\\phiscopepixel \\px={:.5}pt\n  \
         % The fonts, colours and styles are local to this picture, so it needs only \\usepackage{{tikz}}.\n\
         {TEX_FONTS}{STYLES}  \\useasboundingbox {};\n{}\\end{{tikzpicture}}\n",
        unit * shrink,
        picture.rectangle(bounds),
        within_memory(
            &picture.commands,
            bounds.width * unit * shrink,
            bounds.height * unit * shrink
        ),
    )
}

/// Too many commands are drawn in batches, each of which pdfTeX writes out and forgets.
fn within_memory(commands: &[String], width: f64, height: f64) -> String {
    let mut batches = vec![String::new()];
    for command in commands {
        match batches.last_mut() {
            Some(batch) if batch.len() < MAX_BYTES_HELD => *batch += command,
            _ => batches.push(command.clone()),
        }
    }
    if batches.len() == 1 {
        return batches.concat();
    }
    let written_out = |batch: &String| {
        format!(
            "  \\setbox0=\\hbox{{\n{batch}  }}\\wd0={width:.2}pt \\dp0={height:.2}pt\n  \
             \\immediate\\pdfxform resources{{\\the\\pdfpageresources}}0 \
             \\rlap{{\\smash{{\\pdfrefxform\\pdflastxform}}}}\n"
        )
    };
    batches.iter().map(written_out).collect()
}

struct Picture {
    commands: Vec<String>,
    origin: Point,
    shrink: f64,
    shows_changes: bool,
}

impl Picture {
    fn add(&mut self, command: String) {
        self.commands.push(format!("  {command}\n"));
    }

    fn comment(&mut self, text: &str) {
        self.add(format!("% {}", text.escape_default()));
    }

    fn point(&self, point: Point) -> String {
        let Point { x, y } = point - self.origin;
        let [x, y] = [x, y].map(|it| (it * self.shrink * 1000.0).round() / 1000.0);
        format!("({x},{y})")
    }

    fn rectangle(&self, rect: Rect) -> String {
        let far = Point::new(rect.right(), rect.bottom());
        format!("{} rectangle {}", self.point(rect.corner()), self.point(far))
    }

    fn fill(&mut self, colour: &str, rect: Rect) {
        self.add(format!(r"\path[fill={colour}] {};", self.rectangle(rect)));
    }

    fn node(&mut self, style: &str, at: Point, content: &str) {
        self.add(format!(r"\node[{style}] at {} {{{content}}};", self.point(at)));
    }

    fn badge(&mut self, number: u32, centre: Point) {
        self.node(
            &format!("badge, fill={}", entry_colour(number)),
            centre,
            &bold(&number.to_string()),
        );
    }

    fn block(&mut self, block: &BlockBox, is_plate: bool) {
        let (title, body) = (block_title(&block.name), self.rectangle(block.rect));
        self.comment(&title);
        self.add(format!(r"\path[block, fill=paper] {body};"));
        if !block.unreachable && !is_plate {
            let strip = block.header_rect();
            let (left, right, top, bottom) = (strip.x, strip.right(), strip.y, strip.bottom());
            let [a, b, c, d] = [(left, bottom), (left, top), (right, top), (right, bottom)]
                .map(|(x, y)| self.point(Point::new(x, y)));
            self.add(format!(
                r"\path[fill=header] {a} [block] -- {b} -- {c} [sharp corners] -- {d};"
            ));
        }
        let styles = [
            (", ring", block.changed && self.shows_changes),
            (", unreachable", block.unreachable),
            (", open", block.open),
        ];
        let styles: String = styles.iter().filter(|style| style.1).map(|style| style.0).collect();
        self.add(format!(r"\path[frame{styles}] {body};"));
        if is_plate {
            let title = large_title(&block.name, block.phis).concat();
            return self.node("plate", block.rect.centre(), &bold(&escaped(&title)));
        }
        self.node(
            "code",
            block.rect.corner() + Point::new(PADDING, NAME_BASELINE),
            &bold(&escaped(&title)),
        );
        block.placed_rows().for_each(|(row, rect)| self.row(row, rect));
    }

    fn row(&mut self, row: &Row, rect: Rect) {
        let band = Rect { x: rect.x + 1.0, width: rect.width - 2.0, ..rect };
        if row.changed && self.shows_changes {
            self.fill("changed-wash", band);
            self.fill("changed", Rect { width: 4.0, ..band });
        } else if row.is_phi {
            self.fill("phi-wash", band);
        }
        if row.follows_gap {
            self.fill("doomed", Rect { y: band.y - 1.0, height: 2.0, ..band });
        }
        if row.is_phi {
            let centre = self.point(rect.corner() + Point::new(0.0, LINE / 2.0));
            self.add(format!(r"\pic at {centre} {{phi}};"));
        }
        for tokens in row.tokens.chunk_by(|a, b| a.line == b.line) {
            let start = rect.corner() + tokens[0].rect().corner();
            self.node("code", start + Point::new(0.0, BASELINE), &line(tokens));
        }
        for token in &row.tokens {
            if let (TokenKind::Badge, Some(number)) = (token.kind, token.entry) {
                self.badge(number, rect.corner() + token.rect().centre() - Point::new(1.0, 0.0));
            }
        }
        if let Some(note) = row.line_note() {
            self.node("note", rect.corner() + Point::new(rect.width - PADDING, BASELINE), &note);
        }
    }

    fn edge(&mut self, edge: &Edge) {
        let (mut route, tip) = (edge.route, edge.route[5]);
        route[5].y -= INSIDE_ARROWHEAD;
        let corners = corners(&route);
        let mut path = self.point(route[0]);
        let mut rounding = 0.0;
        for around in corners.windows(3) {
            let room = around[1].distance(around[0]).min(around[1].distance(around[2]));
            let radius = (room / 2.0).min(CORNER_RADIUS);
            if std::mem::replace(&mut rounding, radius) != radius {
                path += &format!(r" [rounded corners={radius}\px]");
            }
            path += &format!(" -- {}", self.point(around[1]));
        }
        path += &format!(" -- {}", self.point(route[5]));
        if edge.changed && self.shows_changes {
            self.add(format!(r"\path[glow] {path};"));
        }
        let colour = edge.entry.map_or("line", entry_colour);
        self.add(format!(r"\path[flow, draw={colour}] {path};"));
        self.add(format!(r"\path[fill={colour}] {} [head];", self.point(tip)));
    }

    /// Drawn after all the lines, so that no edge runs over them.
    fn edge_marks(&mut self, edge: &Edge) {
        if !edge.label.is_empty() {
            let style = if edge.label_type > TYPE { "large condition" } else { "condition" };
            self.node(style, edge.label_at, &escaped(&edge.label));
        }
        if let Some(number) = edge.entry {
            self.badge(number, edge.badge_at);
        }
    }
}

/// One line of a row, with spaces where its badges go.
fn line(tokens: &[Token]) -> String {
    let (mut line, mut column) = (String::new(), usize::from(tokens[0].column));
    for token in tokens.iter().filter(|token| token.kind != TokenKind::Badge) {
        line += &escaped(&" ".repeat(usize::from(token.column).saturating_sub(column)));
        line += &word(token);
        column = usize::from(token.column) + token.columns();
    }
    line
}

fn word(token: &Token) -> String {
    let text = escaped(&token.text);
    let (colour, text) = match (token.kind, token.entry) {
        (TokenKind::Keyword | TokenKind::Type | TokenKind::Punctuation, _) => ("quiet", text),
        (TokenKind::Block, Some(number)) => (entry_colour(number), text),
        (_, Some(number)) => (entry_colour(number), bold(&text)),
        (TokenKind::Opcode, None) => ("opcode", bold(&text)),
        (TokenKind::Constant, None) => ("constant", text),
        (TokenKind::Global, None) => return bold(&text),
        (TokenKind::Value | TokenKind::Block | TokenKind::Badge, None) => return text,
    };
    format!(r"\textcolor{{{colour}}}{{{text}}}")
}

fn bold(text: &str) -> String {
    format!(r"\bold {text}\plain{{}}")
}
