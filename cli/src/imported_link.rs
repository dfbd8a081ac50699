//! `phiscope link` for a log or for several files. The page's own engine opens them first, so the
//! link names a step that the page has.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail, ensure};
use phiscope_link::{
    Language, Link, MAX_WHOLE_IMPORT, NamedFile, Notation, Place, Program, Recipe, Settings,
    join_files,
};
use phiscope_session::questions::Excerpt;
use phiscope_session::{Opened, Problem, Query, Request, Response, Session, decode};

use crate::args::Common;
use crate::input::Text;

/// `args.file` and the `later` files as one text. They keep their language if they share it and
/// need no other file.
pub fn program_of_files(args: &Common, later: &[PathBuf]) -> Result<Program> {
    let read = |path: &PathBuf| Text::of_version(path, args);
    let texts = std::iter::once(&args.file).chain(later).map(read).collect::<Result<Vec<_>>>()?;
    let stands_alone = |text: &Text| {
        text.language == texts[0].language
            && text.source.as_ref().is_some_and(|source| source.header.is_none())
    };
    let language = if texts.iter().all(stands_alone) { texts[0].language } else { Language::Llvm };
    let file = |Text { label, source, ir, .. }: Text| NamedFile {
        name: Path::new(&label).file_name().unwrap_or_default().to_string_lossy().into_owned(),
        text: source.filter(|_| language != Language::Llvm).map_or(ir, |source| source.text),
    };
    Ok(Program { text: join_files(&Vec::from_iter(texts.into_iter().map(file))), language })
}

pub fn link(
    mut program: Program,
    args: &Common,
    step: usize,
    notation: Option<Notation>,
    notes: &mut Vec<String>,
) -> Result<Link> {
    let function = args.function.as_deref().map(|name| name.trim_start_matches('@'));
    let recipe = Recipe { function: function.map(Into::into), ..crate::law::pipeline(args)?.1 };
    let mut session = Session::default();
    session.set_program_for(program.language, &program.text, function);
    let query = Query::checking_law(recipe.clone());
    let Response::Opened(Opened { functions, outcome }) = session.answer(Request::Open(query))
    else {
        unreachable!("opening is answered in kind")
    };
    let outline = match outcome {
        Ok(traced) => traced.outline,
        Err(Problem::Source { message, at: Some(at) }) => bail!("line {}: {message}", at.line),
        Err(problem) => bail!("{problem}"),
    };
    let (name, last) = (&outline.function, outline.steps.len());
    match function {
        Some(wanted) => ensure!(wanted == name, "there is no function @{wanted}"),
        None if functions.len() > 1 => {
            notes.push(format!(
                "@{name} is one of {} functions; -f chooses another.",
                functions.len()
            ));
        }
        None => {}
    }
    ensure!(step <= last, "there is no step {step}: the last step of @{name} is {last}");
    if program.text.len() > MAX_WHOLE_IMPORT {
        let Response::Answer(Some(answer)) = session.answer(Request::Ask(0, Excerpt.into())) else {
            unreachable!("the function has been traced")
        };
        let excerpt: Result<String, String> = decode(&answer).expect("`Ask` names its type");
        program = Program { text: excerpt.map_err(Error::msg)?, language: Language::Log };
        notes.push(format!("The input is long, so the link holds only @{name}."));
    }
    let settings = Settings::default().in_notation(notation);
    let place = Place { step: Some(outline.bookmark(step)), settings, ..Place::default() };
    Ok(Link { program, recipe: recipe.on(name), place, lesson: None })
}
