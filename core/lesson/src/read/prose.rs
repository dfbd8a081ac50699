//! Markdown as a tree of [`Prose`]. HTML stays the text that it is, and an image is its description.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag};

use super::Fault;
use crate::{MAX_NESTING, Prose, Style, step};

pub(super) struct Events<'a>(OffsetIter<'a>);

impl<'a> Events<'a> {
    pub fn new(text: &'a str) -> Events<'a> {
        Events(Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter())
    }

    pub fn next(&mut self) -> Option<(Event<'a>, Range<usize>)> {
        self.0.next()
    }

    pub fn all(mut self) -> Result<Vec<Prose>, Fault> {
        self.children(0)
    }

    /// The rest of the element that has just started, without its markup.
    pub fn plain_text(&mut self) -> String {
        let (mut text, mut open) = (String::new(), 1);
        while open > 0
            && let Some((event, _)) = self.next()
        {
            match event {
                Event::Start(_) => open += 1,
                Event::End(_) => open -= 1,
                Event::Text(it) | Event::Code(it) | Event::Html(it) | Event::InlineHtml(it) => {
                    text.push_str(&it);
                }
                _ => text.push(' '),
            }
        }
        text
    }

    /// The whole of what `event` starts.
    pub fn prose(&mut self, event: Event, at: usize, depth: usize) -> Result<Prose, Fault> {
        let tag = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if is_ours(&info) => {
                return Err(misplaced(at));
            }
            Event::Start(Tag::HtmlBlock) => {
                // HTML runs on to the next blank line, over any fence.
                let text = self.plain_text();
                let hides_ours =
                    text.lines().any(|line| line.strip_prefix("```").is_some_and(is_ours));
                return if hides_ours { Err(misplaced(at)) } else { Ok(Prose::Listing(text)) };
            }
            Event::Start(Tag::CodeBlock(_)) => return Ok(Prose::Listing(self.plain_text())),
            Event::Start(tag) => tag,
            Event::Code(code) => return Ok(Prose::Code(code.into_string())),
            Event::Text(text) | Event::InlineHtml(text) => {
                return Ok(Prose::Text(text.into_string()));
            }
            Event::HardBreak => return Ok(Prose::Styled(Style::LineBreak, Vec::new())),
            Event::Rule => return Ok(Prose::Styled(Style::Rule, Vec::new())),
            _ => return Ok(Prose::Text(" ".into())),
        };
        if depth == MAX_NESTING {
            return Err(Fault::new(at, format!("this nests more than {MAX_NESTING} levels deep")));
        }
        let style = style(tag).map_err(|message| Fault::new(at, message))?;
        Ok(Prose::Styled(style, self.children(depth + 1)?))
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Prose>, Fault> {
        let mut children = Vec::new();
        while let Some((event, range)) = self.next().filter(|it| !matches!(it.0, Event::End(_))) {
            children.push(self.prose(event, range.start, depth)?);
        }
        Ok(children)
    }
}

fn is_ours(info: &str) -> bool {
    matches!(info.split_whitespace().last(), Some("program" | "show" | "exercise"))
}

fn misplaced(at: usize) -> Fault {
    Fault::new(
        at,
        "a program, show or exercise block needs a blank line before it, and no indentation",
    )
}

fn style(tag: Tag) -> Result<Style, String> {
    Ok(match tag {
        Tag::Paragraph => Style::Paragraph,
        Tag::Heading { .. } => Style::Heading,
        Tag::BlockQuote(_) => Style::Quote,
        Tag::List(first) => Style::List(first),
        Tag::Item => Style::Item,
        Tag::Emphasis => Style::Emphasis,
        Tag::Strong => Style::Strong,
        Tag::Table(_) => Style::Table,
        Tag::TableHead => Style::HeadRow,
        Tag::TableRow => Style::Row,
        Tag::TableCell => Style::Cell,
        Tag::Link { dest_url, .. } => match dest_url.split_once(':') {
            Some(("step", name)) => Style::Step(step::parse(name)?),
            Some(("http" | "https", _)) => Style::Web(dest_url.into_string()),
            _ => Style::Plain,
        },
        _ => Style::Plain,
    })
}
