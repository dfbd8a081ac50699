//! A lesson as one HTML file to print: each page's text, question and graph, and no answers.
//!
//! Each page has a trace of its own, so the pages are printed one at a time and then bound.

use phiscope_lesson::{Page, Prose, Style};
use phiscope_link::{Landing, Language, StepName, Tab};
use phiscope_scene::export::escaped_markup as escaped;
use phiscope_scene::{Annotation, Selection};
use serde::{Deserialize, Serialize};

use super::File;
use super::figures::{Figures, Overlay};
use super::handout::{document, section, sentence};
use crate::questions::{NearMiss, WhyNot};
use crate::stepper::Stepper;
use crate::wording::{Piece, file_stem};

/// Asked about the trace of the page's program. The answer is the page as HTML.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrintPage {
    title: String,
    body: Vec<Prose>,
    /// The graph shows IR already, so only other languages are printed.
    prints_program: bool,
    step: Option<StepName>,
    overlay: Option<Overlay>,
    /// Set if the page opens Why not, with the block and the row that it asks about.
    why_not: Option<(Option<String>, Option<usize>)>,
    question: Option<PrintedQuestion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrintedQuestion {
    pub prompt: Vec<Piece>,
    /// What it is about, in the graph.
    pub marks: Vec<Annotation>,
    /// To tick. Backquotes mark code.
    pub options: Vec<String>,
    /// What stands before each blank to fill in.
    pub blanks: Vec<String>,
}

/// Joins printed pages. It may be asked about any trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BindPages {
    pub title: String,
    pub pages: Vec<String>,
}

impl PrintPage {
    pub fn new(page: &Page, language: Language, question: Option<PrintedQuestion>) -> PrintPage {
        PrintPage {
            title: page.title.clone(),
            body: page.body.clone(),
            prints_program: language != Language::Llvm,
            step: page.place.step.clone(),
            overlay: Overlay::at(&page.place),
            why_not: (page.place.tab == Tab::WhyNot)
                .then(|| (page.place.block.clone(), page.place.row)),
            question,
        }
    }

    pub(crate) fn answer(self, stepper: &mut Stepper) -> Result<String, String> {
        let Stepper { trace, stage, outline, home, .. } = stepper;
        let whole = Landing::Exact(outline.lowering_steps());
        trace.seek(self.step.as_ref().map_or(whole, |step| outline.find(step)).step());
        let mut figures = Figures::new(stage, trace, self.overlay.as_ref())?;
        let mut figure = figures.figure(figures.current);
        let program = self.prints_program.then(|| home.text());
        let mut text = format!("<h2>{}</h2>\n{}", escaped(&self.title), prose(&self.body, program));
        if let Some((block, row)) = self.why_not {
            let selection = block.and_then(|block| Selection::named(&figure.scene, &block, row));
            let about =
                selection.map(|selection| selection.names(&figure.scene)).unwrap_or_default();
            text.extend(
                WhyNot { about, rule: None }.answer(stepper).nearest.first().map(near_miss),
            );
        }
        if let Some(question) = self.question {
            text += &question.html();
            figure.marks.splice(..0, question.marks);
        }
        Ok(section(&text, figure))
    }
}

impl PrintedQuestion {
    fn html(&self) -> String {
        let item = |class: &str, text: &String| {
            format!("<li class=\"{class}\">{}</li>\n", sentence(&Piece::split(text)))
        };
        let options = self.options.iter().map(|option| item("option", option));
        let items: String =
            options.chain(self.blanks.iter().map(|blank| item("blank", blank))).collect();
        let prompt = sentence(&self.prompt);
        format!("<div class=\"question\">\n<p><b>{prompt}</b></p>\n<ul>\n{items}</ul>\n</div>\n")
    }
}

impl BindPages {
    pub(crate) fn answer(self, _: &mut Stepper) -> File {
        let title = escaped(&self.title);
        // The first page usually has the lesson's own title.
        let pages = self.pages.concat().replacen(&format!("<h2>{title}</h2>\n"), "", 1);
        let content = document(&title, &format!("<h1>{title}</h1>\n{pages}"));
        let name = format!("{}-handout.html", file_stem(&self.title));
        File { name, media_type: "text/html".into(), content }
    }
}

fn near_miss(NearMiss { title, obstacles, .. }: &NearMiss) -> String {
    let item =
        |obstacle: &Vec<Piece>| format!("<li class=\"failed\">{}</li>\n", sentence(obstacle));
    let items: String = obstacles.iter().map(item).collect();
    format!("<h3>Why not: {}</h3>\n<ul>\n{items}</ul>\n", escaped(title))
}

/// A lesson's text nests only as deep as its reader allows.
fn prose(text: &[Prose], program: Option<&str>) -> String {
    let listing = |text: &str| format!("<pre>\n{}</pre>\n", escaped(text.trim_end()));
    let one = |part: &Prose| match part {
        Prose::Text(text) => escaped(text),
        Prose::Code(code) => format!("<code>{}</code>", escaped(code)),
        Prose::Listing(text) => listing(text),
        Prose::Program => program.map(listing).unwrap_or_default(),
        Prose::Styled(style, children) => styled(style, &prose(children, program)),
    };
    text.iter().map(one).collect()
}

fn styled(style: &Style, content: &str) -> String {
    let tag = match style {
        Style::Paragraph => "p",
        Style::Heading => "h3",
        Style::Quote => "blockquote",
        Style::List(None) => "ul",
        Style::Item => "li",
        Style::Emphasis => "em",
        Style::Strong => "strong",
        Style::Table => "table",
        Style::Row => "tr",
        Style::Cell => "td",
        Style::HeadRow => return format!("<tr class=\"heads\">{content}</tr>"),
        Style::List(Some(first)) => return format!("<ol start=\"{first}\">{content}</ol>"),
        Style::Web(address) => return format!("<a href=\"{}\">{content}</a>", escaped(address)),
        Style::LineBreak => return "<br>".into(),
        Style::Rule => return "<hr>".into(),
        Style::Step(_) | Style::Plain => return content.into(),
    };
    format!("<{tag}>{content}</{tag}>")
}
