//! The module, pipeline and function that a command works on.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Error, Result, anyhow, bail, ensure};
use phiscope_ir::{Function, Lowered, Lowering};
use phiscope_link::{Language, Recipe};
use phiscope_llvm::{Module, ReadError, spell_name};
use phiscope_session::{FileKind, kind_of_file, no_function};
use phiscope_trace::{Callees, Pipeline, TooManySteps, Trace};

use crate::args::{Command, Common};
use crate::files::{read_file, read_stdin};
use crate::{c, law};

pub struct Input {
    /// What messages call the file.
    label: String,
    pub module: Rc<Module>,
    pub callees: Callees,
    pub language: Language,
    /// Set unless the language is LLVM IR.
    pub source: Option<Source>,
    pub pipeline: Pipeline,
    /// The pipeline as a link holds it.
    pub recipe: Recipe,
    /// The indices of the functions to work on.
    pub chosen: Range<usize>,
    /// What to tell the user at the end, beside what the reader has to say.
    pub remarks: Vec<String>,
}

/// What a module was lowered from.
pub struct Source {
    /// As a link holds it. C comes after a `#define` for each `-D`, so that it stands alone.
    pub text: String,
    /// The first header that was read from a file.
    pub header: Option<String>,
    /// Its text has been moved into the module.
    pub lowered: Lowered,
}

/// One file as it was written.
pub struct File {
    /// What messages call it.
    pub label: String,
    pub text: String,
}

impl File {
    pub fn read(path: &Path) -> Result<File> {
        let is_stdin = path == Path::new("-");
        let label = if is_stdin { "<stdin>".to_owned() } else { path.display().to_string() };
        let text = if is_stdin { read_stdin(&label) } else { read_file(path) }?;
        Ok(File { label, text })
    }
}

/// One file as LLVM's text.
pub struct Text {
    /// What messages call the file.
    pub label: String,
    pub language: Language,
    pub source: Option<Source>,
    pub ir: String,
}

impl Text {
    pub fn of(File { label, text }: File, args: &Common, shows_lowering: bool) -> Result<Text> {
        let language = match args.language {
            Some(language) => language.into(),
            None => language_of(&label, &text).map_err(|message| anyhow!("{label}: {message}"))?,
        };
        let mut source = if language == Language::C {
            Some(c::lower(&text, &label, args, shows_lowering)?)
        } else if let Some(reading) = phiscope_readers::read(language, &text, None) {
            let lowered = reading.outcome.map_err(|error| located(&label, *error.error))?;
            let text = text.trim_start_matches('\u{feff}').to_owned();
            Some(Source { text, header: None, lowered })
        } else {
            None
        };
        let ir = source.as_mut().map_or(text, |source| std::mem::take(&mut source.lowered.text));
        Ok(Text { label, language, source, ir })
    }

    /// One of several versions of a program.
    pub fn of_version(path: &Path, args: &Common) -> Result<Text> {
        let file = File::read(path)?;
        // That is what `opt … > FILE` leaves if the pass crashes, and it must not pass a check.
        ensure!(!file.text.trim().is_empty(), "{} is empty", file.label);
        let is_log = args.language.is_none() && phiscope_dumps::is_log(&file.text);
        ensure!(!is_log, "{} is a log of passes. Give it alone, to `phiscope steps`", file.label);
        Text::of(file, args, false)
    }
}

impl Input {
    pub fn open(file: File, command: &Command) -> Result<Input> {
        let args = command.common();
        let (pipeline, recipe) = law::pipeline(args)?;
        let shows_steps =
            matches!(command, Command::Steps { .. } | Command::Draw { .. } | Command::Link { .. });
        let Text { label, language, source, ir } =
            Text::of(file, args, shows_steps && pipeline.shows_lowering())?;
        let mut remarks = Vec::new();
        if source.is_none() && pipeline.shows_lowering() {
            remarks.push("`lower` has no steps here, since this is read as IR.".into());
        }
        let module =
            phiscope_llvm::read(ir).map_err(|error| located(&ir_label(&label, language), error))?;
        let chosen = match &args.function {
            Some(name) => module.find(name).map(|index| index..index + 1).map_err(Error::msg)?,
            None => 0..module.functions().len(),
        };
        let module = Rc::new(module);
        let callees = Callees::new(module.clone());
        Ok(Input { label, module, callees, language, source, pipeline, recipe, chosen, remarks })
    }

    pub fn locate(&self, error: ReadError) -> Error {
        located(&ir_label(&self.label, self.language), error)
    }

    pub fn function(&self, index: usize) -> Result<Function> {
        let mut func = self.module.function(index).map_err(|error| self.locate(error))?;
        func.signs =
            self.lowering(index).map(|lowering| lowering.signs.clone()).unwrap_or_default();
        self.callees.show_to(&mut func);
        Ok(func)
    }

    pub fn lowering(&self, index: usize) -> Option<&Lowering> {
        Some(&self.source.as_ref()?.lowered.functions[index])
    }

    pub fn is_bare_graph(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.lowered.is_bare_graph)
    }

    pub fn no_function(&self) -> &'static str {
        no_function(self.language)
    }

    pub fn require_function(&self) -> Result<()> {
        if self.chosen.is_empty() {
            bail!("{}: {}", self.label, self.no_function());
        }
        Ok(())
    }

    /// Traces the function that was named, or else the first.
    pub fn trace(&mut self) -> Result<Trace> {
        self.require_function()?;
        let Range { start, end } = self.chosen;
        let func = self.function(start)?;
        if end - start > 1 {
            let name = mention(&func);
            self.remarks
                .push(format!("{name} is the first of {end} functions; -f chooses another."));
            self.chosen = start..start + 1;
        }
        let trace = match self.lowering(start) {
            Some(lowering) => Trace::record_lowered(func, lowering, &self.pipeline),
            None => Trace::record(func, &self.pipeline),
        };
        match trace.was_stopped() {
            Some(limit) => Err(unfinished(trace.function(), limit)),
            None => Ok(trace),
        }
    }

    pub fn notes(self) -> Vec<String> {
        let mut notes = self.module.notes(self.chosen);
        notes.retain(|note| *note != phiscope_llvm::Note::OptNone || !self.pipeline.is_empty());
        notes.extend(self.module.layout_note().filter(|_| !self.pipeline.is_empty()));
        let of_reader = self.source.into_iter().flat_map(|source| source.lowered.notes);
        of_reader.chain(notes.iter().map(ToString::to_string)).chain(self.remarks).collect()
    }
}

fn language_of(name: &str, text: &str) -> Result<Language, &'static str> {
    match kind_of_file(name, text)? {
        // A command that takes a log has had its turn. One that shows each function once is IR.
        FileKind::Program(Language::Log) => Ok(Language::Llvm),
        FileKind::Program(language) => Ok(language),
        FileKind::Remarks => {
            Err("these are LLVM's remarks. Drop them on the page, beside the program's IR")
        }
        FileKind::Lesson => {
            Err("this is a lesson. Check it with `phiscope lesson`, or open it in the page")
        }
        FileKind::Saved => {
            Err("this file was saved by the page. Open it there, or mark its answers with \
                 `phiscope mark`")
        }
    }
}

/// What messages call the module's text.
pub fn ir_label(label: &str, language: Language) -> String {
    if language.is_lowered() { format!("the IR of {label}") } else { label.to_owned() }
}

/// `@name`, as the module writes it.
pub fn mention(func: &Function) -> String {
    format!("@{}", spell_name(&func.context, func.name))
}

pub fn unfinished(func: &Function, error: TooManySteps) -> Error {
    anyhow!("in {}, {error}", mention(func))
}

pub fn located(label: &str, error: ReadError) -> Error {
    anyhow!("{label}:{}{error}", if error.line == 0 { " " } else { "" })
}
