//! The module, pipeline and function that a command works on.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, bail};
use phiscope_ir::{Function, Lowering};
use phiscope_link::FILE_EXTENSION;
use phiscope_llvm::{MAX_INPUT, Module, ReadError, refuse_unreadable, spell_name};
use phiscope_session::language_of_file;
use phiscope_trace::{Pipeline, TooManySteps, Trace};

use crate::args::{Command, Language};
use crate::c;

/// Enough of a file to tell its language, in bytes.
const TELLING: usize = 1 << 16;

pub struct Input {
    /// What messages call the file.
    label: String,
    pub module: Module,
    /// Set if the module was lowered from C.
    pub c: Option<c::Source>,
    pub pipeline: Pipeline,
    pub pipeline_text: String,
    /// The indices of the functions to work on.
    pub chosen: Range<usize>,
    /// What to tell the user at the end, beside what the reader has to say.
    pub remarks: Vec<String>,
}

impl Input {
    pub fn open(command: &Command) -> Result<Input> {
        let args = command.common();
        let pipeline_text = args.passes.clone().unwrap_or_default();
        let pipeline = Pipeline::parse(&pipeline_text).context("in the pipeline")?;
        let is_stdin = args.file == Path::new("-");
        let label = if is_stdin { "<stdin>".to_owned() } else { args.file.display().to_string() };
        let bytes = if is_stdin {
            read_limited(io::stdin())
        } else {
            File::open(&args.file).and_then(read_limited)
        };
        let bytes = bytes.with_context(|| format!("cannot read {label}"))?;
        refuse_unreadable(&bytes).map_err(|error| located(&label, error))?;
        let is_c = match args.language {
            Some(language) => language == Language::C,
            None => holds_c(&label, &bytes).map_err(|message| anyhow!("{label}: {message}"))?,
        };
        let mut remarks = Vec::new();
        let (text, c) = if is_c {
            let shows_steps = matches!(
                command,
                Command::Steps { .. } | Command::Draw { .. } | Command::Link { .. }
            );
            let (text, source) =
                c::lower(&bytes, &label, args, shows_steps && pipeline.shows_lowering())?;
            (Ok(text), Some(source))
        } else {
            if pipeline.shows_lowering() {
                remarks
                    .push("`lower` has no steps here, since this is read as IR and not C.".into());
            }
            (phiscope_llvm::decode(&bytes), None)
        };
        let module = text
            .and_then(phiscope_llvm::read)
            .map_err(|error| located(&ir_label(&label, &c), error))?;
        let chosen = match &args.function {
            Some(name) => module.find(name).map(|index| index..index + 1).map_err(Error::msg)?,
            None => 0..module.functions().len(),
        };
        Ok(Input { label, module, c, pipeline, pipeline_text, chosen, remarks })
    }

    pub fn locate(&self, error: ReadError) -> Error {
        located(&ir_label(&self.label, &self.c), error)
    }

    pub fn function(&self, index: usize) -> Result<Function> {
        self.module.function(index).map_err(|error| self.locate(error))
    }

    pub fn lowering(&self, index: usize) -> Option<&Lowering> {
        Some(&self.c.as_ref()?.functions[index])
    }

    pub fn no_function(&self) -> &'static str {
        match self.c {
            Some(_) => "there is no function with a body here",
            None => "there is no function here. One starts with `define`",
        }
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
        if !trace.is_complete() {
            return Err(unfinished(trace.function(), TooManySteps));
        }
        Ok(trace)
    }

    pub fn notes(self) -> Vec<String> {
        let mut notes = self.module.notes(self.chosen);
        notes.retain(|note| *note != phiscope_llvm::Note::OptNone || !self.pipeline.is_empty());
        notes.iter().map(ToString::to_string).chain(self.remarks).collect()
    }
}

fn holds_c(name: &str, bytes: &[u8]) -> Result<bool, &'static str> {
    let is_named = |ending| name.to_lowercase().ends_with(ending);
    if is_named(".md") {
        return Err("this is a lesson. Check it with `phiscope lesson`, or open it in the page");
    }
    if is_named(FILE_EXTENSION) {
        return Err("the page saved this. Open it there, or mark its answers with `phiscope mark`");
    }
    let start = c::decode(&bytes[..bytes.len().min(TELLING)]);
    Ok(language_of_file(name, &start)? == phiscope_link::Language::C)
}

/// What messages call the module's text.
fn ir_label(label: &str, c: &Option<c::Source>) -> String {
    if c.is_some() { format!("the IR of {label}") } else { label.to_owned() }
}

/// `@name`, as the module writes it.
pub fn mention(func: &Function) -> String {
    format!("@{}", spell_name(&func.context, func.name))
}

pub fn unfinished(func: &Function, error: TooManySteps) -> Error {
    anyhow!("in {}, {error}", mention(func))
}

/// Stops just past the limit, so that endless input is refused and not waited for.
pub fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn located(label: &str, error: ReadError) -> Error {
    anyhow!("{label}:{}{error}", if error.line == 0 { " " } else { "" })
}
