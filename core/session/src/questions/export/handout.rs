//! A trace as one HTML file to print: the source, then every step with its graph. With a
//! walkthrough open, the steps are its moves.

use phiscope_scene::export::{self, Figure, LegendLine, escaped_markup as escaped};
use phiscope_scene::picture::tone_class;
use phiscope_scene::{Rect, View, visible};

use super::{Figures, Overlay, step_count};
use crate::protocol::{Card, Frame, Outline, StepEntry};
use crate::source::Home;
use crate::stepper::Stepper;
use crate::wording::Piece;

const STYLE: &str = include_str!("handout.css");
/// Of a longer source, only the function is printed.
const MAX_SOURCE_LINES: usize = 120;
/// These set a graph's text at about seven points, and at five and a half.
const USUAL_SCALE: f64 = 0.62;
const MIN_SCALE: f64 = 0.48;
/// The room for a graph, in CSS pixels: its height if two steps share a sheet, and its width.
const HALF_SHEET: f64 = 435.0;
const BESIDE_TEXT: f64 = 465.0;
/// The most of a graph that can be read on one sheet, in the drawing's pixels.
const SHEET_WIDTH: f64 = 1400.0;
const SHEET_HEIGHT: f64 = 1400.0;

pub(super) fn handout(stepper: &mut Stepper, overlay: Option<&Overlay>) -> Result<String, String> {
    let mut figures = Figures::new(&mut stepper.stage, &mut stepper.trace, overlay)?;
    let last = step_count(&figures)?;
    let figures: Vec<Figure> = (0..=last).map(|number| figures.figure(number)).collect();
    let outline = stepper.outline.clone();
    let function = escaped(&visible(&outline.function));
    let pipeline = match stepper.pipeline.to_string() {
        text if outline.imported_steps() > 0 => match &*text {
            "" => "Imported passes".to_owned(),
            _ => format!("Imported passes, and then <code>{}</code>", escaped(&text)),
        },
        text if text.is_empty() => "No passes".to_owned(),
        text => format!("Pipeline <code>{}</code>", escaped(&text)),
    };
    let steps = if last == 1 { "1 step".to_owned() } else { format!("{last} steps") };
    let notes = paragraphs(&outline.notes);
    let source = source(&stepper.home);
    let whole = View { is_unfolded: true, ..View::default() };
    let mut words = |number: usize| match overlay {
        // A move's words are in its legend.
        Some(Overlay::Walkthrough(_)) => String::new(),
        _ => {
            let told = match stepper.frame(number, &whole).as_ref().and_then(Frame::card) {
                Some(card) => explanation(&outline.steps[number - 1], card, number, last),
                None => "<h2>Before any step</h2>\n".to_owned(),
            };
            told + &asides(&outline, number)
        }
    };
    let green = if figures[0].hides_changes { "" } else { " · Green marks what a step changed." };
    let sections: String = figures
        .into_iter()
        .enumerate()
        .map(|(number, mut figure)| {
            let pins = outline.pins_at(number).filter(|_| overlay.is_none());
            figure.marks.extend(pins.flat_map(|findings| findings.marks.iter().cloned()));
            section(&words(number), figure)
        })
        .collect();
    let body = format!(
        "<h1><code>@{function}</code>, step by step</h1>\n\
         <p class=\"aside\">{pipeline} · {steps}{green}</p>\n{notes}{source}{sections}"
    );
    Ok(document(&format!("@{function}, step by step"), &body))
}

/// Both are HTML.
pub(super) fn document(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{}{STYLE}</style>\n</head>\n\
         <body>\n<main>\n{body}</main>\n</body>\n</html>\n",
        export::svg_stylesheet(),
    )
}

/// The legend follows `text`, where it is easier to read than inside the picture.
pub(super) fn section(text: &str, mut figure: Figure) -> String {
    let legend: String = figure.legend.drain(..).map(legend_line).collect();
    format!(
        "<section class=\"step\">\n<div>\n{text}{legend}</div>\n{}</section>\n",
        picture(figure)
    )
}

fn legend_line(line: LegendLine) -> String {
    match line {
        LegendLine::Heading(text) => format!("<h3>{}</h3>\n", escaped(&text)),
        LegendLine::Text(text) => format!("<p>{}</p>\n", escaped(&text)),
        LegendLine::Row(_, cells) => {
            let cells: String =
                cells.iter().map(|cell| format!("<code>{}</code>", escaped(cell))).collect();
            format!("<div class=\"row\">{cells}</div>\n")
        }
        LegendLine::Key(tone, label, text) => format!(
            "<p><span class=\"cfg\"><span class=\"key {}\"><b>{}</b></span></span> {}</p>\n",
            tone_class(tone),
            escaped(&label),
            escaped(&text),
        ),
    }
}

fn source(home: &Home) -> String {
    let (heading, text) = match home.text().lines().nth(MAX_SOURCE_LINES) {
        None => ("The source", home.text()),
        Some(_) => ("The function’s source", &home.text()[home.span.clone()]),
    };
    format!("<h2>{heading}</h2>\n<pre>\n{}</pre>\n", escaped(text.trim_end()))
}

fn explanation(entry: &StepEntry, card: &Card, number: usize, last: usize) -> String {
    let [pass, rule, title] = [&entry.pass, &entry.rule, &entry.title].map(|it| escaped(it));
    let forced =
        if card.overruled.is_empty() { "" } else { "<b>Forced, as if this were true:</b> " };
    let item = |class: &str, pieces: &[Piece]| {
        format!("<li class=\"{class}\">{}</li>\n", sentence(pieces))
    };
    let failed = card.overruled.iter().map(|it| item("failed", it));
    let held = card.conditions.iter().chain(&card.minor_conditions).map(|it| item("held", it));
    let conditions: String = failed.chain(held).collect();
    let concept = escaped(&card.concept);
    format!(
        "<p class=\"aside\">Step {number} of {last} · {pass} · {concept} · <code>{rule}</code></p>\n\
         <h2>{title}</h2>\n<p>{forced}{}</p>\n<ul>\n{conditions}</ul>\n{}",
        sentence(&card.reason),
        paragraphs(card.caveat.as_slice()) + &paragraphs(card.purpose.as_slice()),
    )
}

/// What is pinned to the graph in `state`, and what passes printed there.
fn asides(outline: &Outline, state: usize) -> String {
    let facts = outline.pins_at(state).flat_map(|findings| &findings.facts);
    let facts = facts.map(|fact| format!("<p>{}</p>\n", sentence(&fact.text)));
    let printed = outline.import.iter().flat_map(|import| &import.printed);
    let printed = printed.filter(|printed| printed.state == state).map(|printed| {
        format!("<h3>{}</h3>\n<pre>\n{}</pre>\n", escaped(&printed.heading), escaped(&printed.text))
    });
    facts.chain(printed).collect()
}

fn picture(figure: Figure) -> String {
    let (scene, bounds) = (&figure.scene, figure.bounds());
    let area = legible_area(bounds, scene.focus.unwrap_or(scene.heading_rect()));
    let caption = match area.width >= bounds.width && area.height >= bounds.height {
        true => "",
        false => {
            "<figcaption class=\"aside\">Part of a graph that is too large for one sheet.</figcaption>\n"
        }
    };
    format!("<figure>\n{}{caption}</figure>\n", export::inline_svg(figure, area, scale(area)))
}

/// A graph shrinks to share a sheet or to stand beside its text, if it can still be read then.
fn scale(area: Rect) -> f64 {
    let fitting = [HALF_SHEET / area.height, BESIDE_TEXT / area.width];
    fitting.into_iter().filter(|&scale| scale >= MIN_SCALE).fold(USUAL_SCALE, f64::min)
}

/// As much of the graph as fits a sheet, around where the step took place or else the entry.
fn legible_area(bounds: Rect, focus: Rect) -> Rect {
    let centre = focus.centre();
    let (width, height) = (bounds.width.min(SHEET_WIDTH), bounds.height.min(SHEET_HEIGHT));
    let x = (centre.x - width / 2.0).min(bounds.right() - width).max(bounds.x);
    let y = (centre.y - height / 2.0).min(bounds.bottom() - height).max(bounds.y);
    Rect::new(x, y, width, height)
}

fn paragraphs(notes: &[String]) -> String {
    notes.iter().map(|note| format!("<p class=\"aside\">{}</p>\n", escaped(note))).collect()
}

pub(super) fn sentence(pieces: &[Piece]) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => escaped(text),
        code => format!("<code>{}</code>", escaped(code.text())),
    };
    pieces.iter().map(piece).collect()
}
