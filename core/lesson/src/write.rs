//! Writes the parts of a lesson, so that an author can point at a step instead of spelling it.

use std::ops::Range;

use phiscope_link::{HandStep, Place, Program, Recipe, StepName, Tab, WalkthroughPlace};

use crate::{Dataflow, Exercise, Goal, spell_step};

pub struct NewPage<'a> {
    pub title: &'a str,
    /// Markdown.
    pub text: &'a str,
    /// `None` keeps that of the page before.
    pub program: Option<&'a Program>,
    pub recipe: &'a Recipe,
    pub place: &'a Place,
    pub exercise: Option<&'a Exercise>,
}

pub fn title(title: &str) -> String {
    format!("# {}\n", literal(title))
}

/// Markdown to append to a lesson.
pub fn page(NewPage { title, text, program, recipe, place, exercise }: NewPage) -> String {
    let mut parts = vec![format!("## {}\n", literal(title))];
    parts.extend(Some(format!("{text}\n")).filter(|_| !text.is_empty()));
    parts.extend(program.map(program_block));
    let place = match exercise {
        Some(Exercise::NextMove(frame)) => &Place {
            step: place.step.clone(),
            walkthrough: Some(frame.clone()),
            settings: place.settings,
            ..Place::default()
        },
        _ => place,
    };
    parts.push(fenced("toml show", &show(recipe, place).0));
    parts.extend(exercise.map(|it| fenced("toml exercise", &asked(it).0)));
    format!("\n{}", parts.join("\n"))
}

/// `lesson` with `new` in place of its program `old`, if it has that program. Of several that are
/// the same, number `index` is preferred.
pub fn with_program(lesson: &str, index: usize, old: &str, new: &Program) -> Option<String> {
    let blocks = program_blocks(lesson);
    let is_old = |(_, source): &&(_, String)| source.trim_end().lines().eq(old.trim_end().lines());
    let (range, _) = blocks.get(index).filter(is_old).or_else(|| blocks.iter().find(is_old))?;
    Some([&lesson[..range.start], &program_block(new), &lesson[range.end..]].concat())
}

/// Where each `program` block is, with its fences, and its source. The reader is not used, since
/// it is a download of its own, and refuses a lesson that is only half written.
fn program_blocks(lesson: &str) -> Vec<(Range<usize>, String)> {
    let mut lines = lesson.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line))
    });
    let mut blocks = Vec::new();
    while let Some((opening, line)) = lines.next() {
        let Some((indent, fence, info)) = fence_of(line) else { continue };
        let mut source = String::new();
        for (range, line) in lines.by_ref() {
            if matches!(fence_of(line), Some((_, closing, "")) if closing.starts_with(fence)) {
                let is_program = info.to_ascii_lowercase().ends_with(" program");
                blocks.extend(is_program.then_some((opening.start..range.end, source)));
                break;
            }
            source += &line[indent.min(indent_of(line))..];
        }
    }
    blocks
}

/// The indentation, the backticks or tildes, and the words of a line that is a fence.
fn fence_of(line: &str) -> Option<(usize, &str, &str)> {
    let (indent, line) = (indent_of(line), line.trim_start_matches(' '));
    let mark = line.chars().next().filter(|mark| "`~".contains(*mark))?;
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (indent < 4 && fence.len() >= 3 && !info.contains('`')).then(|| (indent, fence, info.trim()))
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn program_block(Program { text, language }: &Program) -> String {
    fenced(&format!("{} program", language.id()), text)
}

/// `text` as Markdown that means just that text.
fn literal(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&' | '#' => format!("\\{c}"),
        '\n' | '\r' => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}

fn fenced(info: &str, content: &str) -> String {
    let longest_run = content.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{info}\n{}\n{fence}\n", content.strip_suffix('\n').unwrap_or(content))
}

/// Lines of TOML.
#[derive(Default)]
struct Keys(String);

impl Keys {
    fn set(&mut self, key: &str, value: Option<impl ToString>) {
        self.0.extend(value.map(|value| format!("{key} = {}\n", value.to_string())));
    }

    fn text(&mut self, key: &str, text: &str) {
        self.set(key, Some(quoted(text)));
    }

    fn flag(&mut self, key: &str, is_on: bool) {
        self.set(key, is_on.then_some(true));
    }

    fn tables(&mut self, key: &str, tables: impl Iterator<Item = String>) {
        let rows: String = tables.map(|table| format!("  {{ {table} }},\n")).collect();
        self.set(key, (!rows.is_empty()).then(|| format!("[\n{rows}]")));
    }
}

fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_control() || c == '\u{a0}' => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn array(texts: &[String]) -> String {
    format!("[{}]", texts.iter().map(|it| quoted(it)).collect::<Vec<_>>().join(", "))
}

fn show(Recipe { pipeline, function, by_hand, law }: &Recipe, place: &Place) -> Keys {
    let Place { step, tab, block, phi, row, why, walkthrough, trial, settings, .. } = place;
    let mut keys = Keys::default();
    keys.text("passes", pipeline);
    keys.set("function", function.as_deref().map(quoted));
    keys.set("law", law.as_deref().map(quoted));
    keys.tables("by-hand", by_hand.steps.iter().map(hand_step));
    keys.flag("resumed", by_hand.resumed);
    keys.text("step", &spell_step(step.as_ref()));
    if let Some(overlay) = place.overlay() {
        keys.text("overlay", overlay);
        keys.set("block", block.as_deref().map(quoted));
        keys.set("phi", phi.as_deref().map(quoted));
        keys.set("row", *row);
        keys.set("why", why.as_deref().map(quoted));
        if let Some(WalkthroughPlace { id, variant, frame }) = walkthrough {
            keys.set("walkthrough", (id != WalkthroughPlace::DEFAULT_ID).then(|| quoted(id)));
            keys.set("form", (!variant.is_empty()).then(|| quoted(variant)));
            keys.set("moves", Some(frame));
        }
    }
    keys.flag("phi-sources", settings.phi_sources);
    keys.set("notation", settings.notation.map(|notation| quoted(notation.word())));
    let runs = *tab == Tab::Run;
    keys.set("run", runs.then(|| array(&trial.arguments)));
    keys.set("input", (runs && !trial.input.is_empty()).then(|| quoted(&trial.input)));
    keys.flag("replay", runs && trial.replay);
    keys.set(
        "rewrite",
        trial.rewrite.as_deref().filter(|_| runs || *tab == Tab::Check).map(quoted),
    );
    keys
}

fn hand_step(step: &HandStep) -> String {
    let HandStep { after, rule, place, occurrence, forced } = step.clone();
    let spelled = |step: &StepName| quoted(&spell_step(Some(step)));
    let mut table = format!("step = {}", spelled(&StepName { rule, place, occurrence, index: 0 }));
    table.extend(after.map(|after| format!(", after = {}", spelled(&after))));
    table.extend(forced.then_some(", forced = true"));
    table
}

fn asked(exercise: &Exercise) -> Keys {
    let mut keys = Keys::default();
    keys.text("kind", exercise.kind());
    match exercise {
        Exercise::PhiBlocks { variable, form } => {
            keys.text("variable", variable);
            keys.text("form", form.word());
        }
        Exercise::Frontier { block } => keys.text("block", block),
        Exercise::PhiEntries { variable, block } => {
            keys.text("variable", variable);
            keys.text("block", block);
        }
        Exercise::NextRule | Exercise::NextMove(_) => {}
        Exercise::Result { arguments } => keys.set("arguments", Some(array(arguments))),
        Exercise::Write(Goal { max_blocks, max_phis, max_instructions, with, without }) => {
            keys.set("max-blocks", *max_blocks);
            keys.set("max-phis", *max_phis);
            keys.set("max-instructions", *max_instructions);
            keys.set("with", (!with.is_empty()).then(|| array(with)));
            keys.set("without", (!without.is_empty()).then(|| array(without)));
        }
        Exercise::Smallest { blocks } => keys.set("max-blocks", *blocks),
        Exercise::Choice(options) => keys.tables(
            "options",
            options.iter().map(|it| {
                let right = if it.right { ", right = true" } else { "" };
                format!("text = {}, why = {}{right}", quoted(&it.text), quoted(&it.why))
            }),
        ),
        Exercise::Dataflow(analysis, asked) => {
            keys.text("analysis", analysis);
            match asked {
                Dataflow::GenKill { block } => keys.text("block", block),
                Dataflow::Set { block, side } => {
                    keys.text("block", block);
                    keys.text("side", side.word());
                }
                Dataflow::Round { round, order } => {
                    keys.set("round", Some(round));
                    keys.set("order", order.as_deref().map(quoted));
                }
                Dataflow::Value { block, side, variable } => {
                    keys.text("block", block);
                    keys.text("side", side.word());
                    keys.text("variable", variable);
                }
            }
        }
    }
    keys
}
