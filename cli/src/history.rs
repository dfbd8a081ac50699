//! An input with several versions of one program, such as the files before and after a pass.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Error, Result, bail, ensure};
use phiscope_import::Versions;
use phiscope_link::Language;
use phiscope_llvm::ReadError;
use phiscope_session::no_function;
use phiscope_trace::{ImportError, Pipeline, Trace};

use crate::args::Common;
use crate::input::{File, Text, ir_label, located, unfinished};

pub struct History {
    pub versions: Versions,
    origin: Origin,
    /// That of the first version.
    pub language: Language,
    pub is_bare_graph: bool,
    /// Our own passes, which continue from the last version.
    pub pipeline: Pipeline,
    /// The names of the functions to work on.
    pub chosen: Vec<String>,
    /// What to tell the user at the end.
    pub remarks: Vec<String>,
}

enum Origin {
    /// What messages call the text of each version.
    Files(Vec<String>),
    /// A log, and what it says about the one chosen function.
    Log(Rc<File>, phiscope_dumps::History),
}

impl History {
    /// `args.file` and then the `later` files. Each is named as a pass, by its stem.
    pub fn of_files(args: &Common, later: &[PathBuf]) -> Result<History> {
        let paths = || std::iter::once(&args.file).chain(later);
        let from_stdin = paths().filter(|&path| path == Path::new("-")).count();
        ensure!(from_stdin <= 1, "only one of the files can be the standard input");
        let (mut history, mut labels) = (History::new(args)?, Vec::new());
        for path in paths() {
            let Text { label, language, source, ir } = Text::of_version(path, args)?;
            if history.versions.is_empty() {
                history.language = language;
                history.is_bare_graph =
                    source.as_ref().is_some_and(|source| source.lowered.is_bare_graph);
            }
            history.remarks.extend(source.into_iter().flat_map(|source| source.lowered.notes));
            let pass = Path::new(&label).file_stem().unwrap_or_default().to_string_lossy();
            let label = ir_label(&label, language);
            history.versions.push(&pass, ir).map_err(|error| located(&label, error))?;
            labels.push(label);
        }
        history.origin = Origin::Files(labels);
        history.choose(args.function.as_deref())?;
        Ok(history)
    }

    /// The function `name`, as the log in `file` has `logged` it.
    pub fn of_log(
        args: &Common,
        file: &Rc<File>,
        name: &str,
        logged: phiscope_dumps::History,
    ) -> Result<History> {
        let versions = Versions::of_log(&logged).map_err(|(number, error)| {
            located(&file.label, logged.versions[number].locate(&file.text, &error))
        })?;
        let remarks = logged.notes.iter().map(|note| format!("@{name}: {note}")).collect();
        let (origin, chosen) = (Origin::Log(file.clone(), logged), vec![name.to_owned()]);
        Ok(History { versions, origin, chosen, remarks, ..History::new(args)? })
    }

    /// It has no version yet.
    fn new(args: &Common) -> Result<History> {
        let (pipeline, _) = crate::law::pipeline(args)?;
        let (versions, chosen, remarks) = Default::default();
        let (language, origin) = (Language::Llvm, Origin::Files(Vec::new()));
        Ok(History { versions, origin, language, is_bare_graph: false, pipeline, chosen, remarks })
    }

    /// Chooses `function`, or else all that any version defines.
    fn choose(&mut self, function: Option<&str>) -> Result<()> {
        let modules = || self.versions.iter().map(|version| &version.module);
        self.chosen = match function {
            Some(name) => {
                let mut found = modules().map(|module| Ok(module.outline(module.find(name)?).name));
                let first: Result<String, String> = found.next().expect("there is a version");
                vec![
                    first
                        .or_else(|why| found.find_map(Result::ok).ok_or(why))
                        .map_err(Error::msg)?,
                ]
            }
            None => {
                let mut seen = HashSet::new();
                let names =
                    modules().flat_map(|module| module.functions()).map(|summary| summary.name);
                names.filter(|name| seen.insert(name.clone())).collect()
            }
        };
        if self.chosen.is_empty() {
            bail!("{}: {}", self.label(0), no_function(self.language));
        }
        Ok(())
    }

    /// Whether it is two files, so that a verdict is on a function and not on a step.
    pub fn is_pair(&self) -> bool {
        matches!(&self.origin, Origin::Files(labels) if labels.len() == 2)
    }

    pub fn label(&self, version: usize) -> &str {
        match &self.origin {
            Origin::Files(labels) => &labels[version],
            Origin::Log(file, _) => &file.label,
        }
    }

    fn logged(&self, version: usize) -> Option<(&File, &phiscope_dumps::Version)> {
        let Origin::Log(file, history) = &self.origin else { return None };
        Some((file, &history.versions[self.versions[version].logged.as_ref()?.number]))
    }

    /// What the pass that made `version` printed.
    pub fn printed(&self, version: usize) -> &str {
        self.logged(version).map_or("", |(_, logged)| &logged.output)
    }

    /// Moves an `error` in the module of `version` to its place in the user's file.
    pub fn in_file(&self, version: usize, error: ReadError) -> ReadError {
        match self.logged(version) {
            Some((file, logged)) => logged.locate(&file.text, &error),
            None => error,
        }
    }

    pub fn locate(&self, version: usize, error: ReadError) -> Error {
        located(self.label(version), self.in_file(version, error))
    }

    /// The imported steps of one of the chosen functions, and then those of our own passes.
    pub fn trace(&self, name: &str) -> Result<Trace> {
        let mut trace = Trace::import(&self.versions, name).map_err(|error| match error {
            ImportError::Absent => Error::msg(format!("there is no function @{name}")),
            ImportError::Unreadable { version, error } => self.locate(version, error),
        })?;
        trace.continue_import(&self.pipeline);
        match trace.was_stopped() {
            Some(limit) => Err(unfinished(trace.function(), limit)),
            None => Ok(trace),
        }
    }

    /// Why the state that `trace` is in is not valid IR, and where.
    pub fn fault(&self, trace: &Trace) -> Option<Error> {
        Some(self.locate(trace.last_step()?.imported()?.versions[1], trace.fault()?.clone()))
    }
}
