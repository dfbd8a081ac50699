//! Reads a lesson. `#` names it, each `##` starts a page, and three kinds of fenced block say what
//! the page shows and asks: `program`, `show` and `exercise`.

mod exercise;
mod prose;
mod show;

use std::ops::Range;

use phiscope_link::{Language, Place, Program, Recipe};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag};
use serde::de::DeserializeOwned;

use crate::{DEFAULT_PASSES, Lesson, LessonError, MAX_LESSON, MAX_PAGES, MAX_SHOW, Page, Prose};
use prose::Events;

/// An error at a byte of the text that is being read.
struct Fault {
    at: usize,
    message: String,
}

impl Fault {
    fn new(at: usize, message: impl Into<String>) -> Fault {
        Fault { at, message: message.into() }
    }
}

pub fn read(text: &str) -> Result<Lesson, LessonError> {
    if text.len() > MAX_LESSON {
        let message = format!("this lesson is larger than the limit of {} MiB", MAX_LESSON >> 20);
        return Err(LessonError { line: 1, message });
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let text: String = text.split_inclusive('\n').map(with_plain_heading).collect();
    Reader::new(&text)
        .lesson()
        .map_err(|Fault { at, message }| LessonError { line: line_at(&text, at), message })
}

/// Pasted text brings no-break spaces, and Markdown would take `#` and one for no heading.
fn with_plain_heading(line: &str) -> String {
    let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with('\u{a0}');
    line.replacen('\u{a0}', " ", is_heading.into())
}

fn line_at(text: &str, at: usize) -> usize {
    1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count()
}

struct Reader<'a> {
    text: &'a str,
    events: Events<'a>,
    title: Option<String>,
    programs: Vec<Program>,
    pages: Vec<Page>,
    page: Page,
    /// The page's `show` block. It is applied last, so that it may stand above the program.
    show: Option<show::Show>,
    /// The page's `exercise` block. It is read after that, since it may ask about what is shown.
    exercise: Option<Toml<'a>>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Reader<'a> {
        let page = Page {
            title: String::new(),
            line: 1,
            body: Vec::new(),
            program: 0,
            recipe: Recipe::new(DEFAULT_PASSES),
            place: Place::default(),
            exercise: None,
            explanation: Vec::new(),
        };
        let (programs, pages) = (Vec::new(), Vec::new());
        Reader {
            text,
            events: Events::new(text),
            title: None,
            programs,
            pages,
            page,
            show: None,
            exercise: None,
        }
    }

    fn lesson(mut self) -> Result<Lesson, Fault> {
        while let Some((event, range)) = self.events.next() {
            match event {
                Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })
                    if self.title.is_none() =>
                {
                    self.title = Some(self.events.plain_text());
                }
                Event::Start(Tag::Heading {
                    level: HeadingLevel::H1 | HeadingLevel::H2, ..
                }) => {
                    self.end_page(range.start)?;
                    self.page.title = self.events.plain_text();
                    self.page.line = line_at(self.text, range.start);
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let content = self.events.plain_text();
                    self.fenced(&info, content, range)?;
                }
                event => self.page.body.push(self.events.prose(event, range.start, 0)?),
            }
        }
        self.end_page(self.text.len())?;
        let Reader { title, programs, mut pages, .. } = self;
        let title = title.ok_or_else(|| Fault::new(0, "a lesson starts with `# Its title`"))?;
        if programs.is_empty() {
            let message = "this lesson has no program. Put one in a block that opens with \
                           ```c program or ```llvm program";
            return Err(Fault::new(0, message));
        }
        // What stands before the first `##` is a page only if it says or asks something.
        let is_silent = |page: &Page| {
            page.exercise.is_none() && page.body.iter().all(|it| *it == Prose::Program)
        };
        if pages.len() > 1 && is_silent(&pages[0]) {
            pages.remove(0);
        } else {
            pages[0].title.clone_from(&title);
        }
        Ok(Lesson { title, programs, pages })
    }

    /// The next page goes on from this one's recipe and place.
    fn end_page(&mut self, at: usize) -> Result<(), Fault> {
        if self.pages.len() == MAX_PAGES {
            return Err(Fault::new(at, format!("a lesson may have at most {MAX_PAGES} pages")));
        }
        if let Some(show) = self.show.take() {
            (self.page.recipe, self.page.place) = show.after(&self.page.recipe);
        }
        if let Some(block) = self.exercise.take() {
            let (exercise, explanation) = exercise::read(&block, &self.page.place)?;
            self.page.exercise = Some(exercise);
            self.page.explanation =
                Events::new(&explanation).all().map_err(|fault| block.fault(fault.message))?;
        }
        self.pages.push(self.page.clone());
        (self.page.body, self.page.exercise, self.page.explanation) = Default::default();
        Ok(())
    }

    fn fenced(&mut self, info: &str, content: String, range: Range<usize>) -> Result<(), Fault> {
        let info = info.to_lowercase();
        let words: Vec<_> = info.split_whitespace().collect();
        let only = |is_first: bool, what| match is_first {
            true => Ok(()),
            false => {
                let message = format!("this page has {what} already. Start another with `##`");
                Err(Fault::new(range.start, message))
            }
        };
        let block = Toml::new(content.clone(), self.text, range.clone());
        match words[..] {
            [.., "program"] => {
                only(!self.page.body.contains(&Prose::Program), "a program")?;
                let Some(language) = language_of(words[0]) else {
                    let fences = Language::ALL.iter().map(|it| format!("```{} program", it.id()));
                    let fences = fences.collect::<Vec<_>>().join(" or ");
                    return Err(Fault::new(range.start, format!("write {fences}")));
                };
                self.page.program = self.programs.len();
                let passes = if language.imports(&&*content) { "" } else { DEFAULT_PASSES };
                (self.page.recipe, self.page.place) = (Recipe::new(passes), Place::default());
                self.programs.push(Program { language, text: content });
                self.page.body.push(Prose::Program);
            }
            [.., "show"] => {
                only(self.show.is_none(), "a `show` block")?;
                if content.len() > MAX_SHOW {
                    return Err(block
                        .fault(format!("a `show` block may have at most {} KiB", MAX_SHOW >> 10)));
                }
                let show: show::Show = block.parse()?;
                self.show = Some(show.checked().map_err(|message| block.fault(message))?);
            }
            [.., "exercise"] => {
                only(self.exercise.is_none(), "an exercise")?;
                self.exercise = Some(block);
            }
            // A misspelt exercise would be shown to students, answers and all.
            [first, word]
                if (first == "toml" || language_of(first).is_some())
                    && word.bytes().all(|it| it.is_ascii_lowercase()) =>
            {
                return Err(block
                    .fault(format!("a block is a program, show or exercise, and not `{word}`")));
            }
            _ => self.page.body.push(Prose::Listing(content)),
        }
        Ok(())
    }
}

/// The language that a fence names.
fn language_of(word: &str) -> Option<Language> {
    Language::with_id(if word == "ll" { "llvm" } else { word })
}

/// A block of settings, and where it stands in the lesson.
struct Toml<'a> {
    content: String,
    /// The block with its fences, and its start.
    fenced: &'a str,
    start: usize,
}

impl<'a> Toml<'a> {
    fn new(content: String, text: &'a str, range: Range<usize>) -> Toml<'a> {
        Toml { content, start: range.start, fenced: &text[range] }
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        let content = self.content.replace('\u{a0}', " ");
        toml::from_str(&content).map_err(|error| {
            let line = error.span().map_or(0, |span| line_at(&content, span.start));
            let before: usize = self.fenced.split_inclusive('\n').take(line).map(str::len).sum();
            Fault::new(self.start + before, error.message().trim_end())
        })
    }

    fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.start, message)
    }
}

/// Authors write a name with its sigil or without.
fn bare(name: String) -> String {
    name.strip_prefix(['%', '@']).map_or(name.clone(), Into::into)
}
