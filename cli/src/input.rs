//! The module, pipeline and function that a command works on.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, bail};
use phiscope_ir::Function;
use phiscope_llvm::{MAX_INPUT, Module, ReadError, spell_name};
use phiscope_trace::{Pipeline, TooManySteps, Trace};

use crate::args::Common;

pub const NO_FUNCTION: &str = "there is no function here. One starts with `define`";

pub struct Input {
    /// What messages call the file.
    label: String,
    pub module: Module,
    pub pipeline: Pipeline,
    pub pipeline_text: String,
    /// The indices of the functions to work on.
    pub chosen: Range<usize>,
    /// What to tell the user at the end, beside what the reader has to say.
    pub remarks: Vec<String>,
}

impl Input {
    pub fn open(args: &Common) -> Result<Input> {
        let pipeline_text = args.passes.clone().unwrap_or_default();
        let pipeline = Pipeline::parse(&pipeline_text).context("in the pipeline")?;
        let is_stdin = args.file == Path::new("-");
        let label = if is_stdin { "<stdin>".to_owned() } else { args.file.display().to_string() };
        let bytes = if is_stdin {
            read_limited(io::stdin())
        } else {
            File::open(&args.file).and_then(read_limited)
        };
        let text = phiscope_llvm::decode(&bytes.with_context(|| format!("cannot read {label}"))?);
        let module = text.and_then(phiscope_llvm::read).map_err(|error| located(&label, error))?;
        let chosen = match &args.function {
            Some(name) => module.find(name).map(|index| index..index + 1).map_err(Error::msg)?,
            None => 0..module.functions().len(),
        };
        Ok(Input { label, module, pipeline, pipeline_text, chosen, remarks: Vec::new() })
    }

    pub fn locate(&self, error: ReadError) -> Error {
        located(&self.label, error)
    }

    pub fn function(&self, index: usize) -> Result<Function> {
        self.module.function(index).map_err(|error| self.locate(error))
    }

    pub fn require_function(&self) -> Result<()> {
        if self.chosen.is_empty() {
            bail!("{}: {NO_FUNCTION}", self.label);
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
        let trace = Trace::record(func, &self.pipeline);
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

/// `@name`, as the module writes it.
pub fn mention(func: &Function) -> String {
    format!("@{}", spell_name(&func.context, func.name))
}

pub fn unfinished(func: &Function, error: TooManySteps) -> Error {
    anyhow!("in {}, {error}", mention(func))
}

/// Stops just past the limit, so that endless input is refused and not waited for.
fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn located(label: &str, error: ReadError) -> Error {
    anyhow!("{label}:{}{error}", if error.line == 0 { " " } else { "" })
}
