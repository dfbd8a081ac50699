//! A text that has been read, and its errors in the terms of an editor.

use std::ops::Range;
use std::rc::Rc;

use phiscope_ir::{Definitions, Function, Linking, Lowering, Name};
use phiscope_judge::Modules;
use phiscope_link::Language;
use phiscope_llvm::{Module, Note, ReadError};
use phiscope_readers::{FileError, Reading};
use phiscope_remarks::Remark;
use phiscope_trace::{Callees, Step, Trace};

use crate::language::no_function;
use crate::protocol::{FunctionEntry, Location, Problem};
use crate::source_map::Offsets;
use crate::{imported, remarks};

/// A text up to this size has every function checked, so that a typing error is shown wherever it
/// is. A longer one is a compiler's, and only the chosen function is read.
const CHECKED_WHOLE: usize = 200_000;

/// How much of a line with an error is quoted, in characters.
const MAX_QUOTED: usize = 200;

pub(crate) struct Source {
    modules: Rc<Modules>,
    callees: Callees,
    pub functions: Rc<[FunctionEntry]>,
    language: Language,
    is_bare_graph: bool,
    /// Those of the language's reader.
    notes: Vec<String>,
    remarks: Rc<[Remark]>,
    original: Option<Original>,
}

/// Lets the callees share the ownership of the module.
struct FirstModule(Rc<Modules>);

impl Definitions for FirstModule {
    fn names(&self) -> Vec<Name> {
        self.0.all()[0].names()
    }

    fn body(&self, name: Name) -> Option<Function> {
        self.0.all()[0].body(name)
    }

    fn linking(&self) -> Linking {
        self.0.all()[0].linking()
    }
}

/// The text that the one module was lowered from.
struct Original {
    text: Rc<str>,
    /// How each function was lowered.
    lowerings: Vec<Lowering>,
    offsets: Rc<Offsets>,
}

/// Where a function came from.
pub(crate) struct Home {
    pub modules: Rc<Modules>,
    pub callees: Callees,
    pub functions: Rc<[FunctionEntry]>,
    /// Its place among those.
    pub index: usize,
    pub language: Language,
    pub is_bare_graph: bool,
    pub remarks: Rc<[Remark]>,
    /// The first module that defines it.
    first_module: usize,
    original_text: Option<Rc<str>>,
    /// Where [`Home::text`] defines it.
    pub span: Range<usize>,
}

impl Home {
    pub fn name(&self) -> &str {
        &self.functions[self.index].name
    }

    /// What the user wrote, in whichever language. Of an import, it is the first version as IR.
    pub fn text(&self) -> &str {
        self.original_text.as_deref().unwrap_or(self.modules.all()[self.first_module].text())
    }

    pub fn module(&self, func: &Function) -> &Module {
        self.modules.of(func)
    }

    /// The whole module, with the function in the state that `trace` is at.
    pub fn print(&self, trace: &Trace) -> Result<String, ReadError> {
        let step = trace.last_step().and_then(Step::imported);
        if let Some(invalid) = step.filter(|step| step.fault.is_some()) {
            return Ok(self.modules.all()[invalid.versions[1]].text().to_owned());
        }
        let module = self.module(trace.function());
        module.print_with(module.find(self.name()).map_err(ReadError::whole)?, trace.function())
    }
}

pub(crate) struct Chosen {
    pub start: Start,
    pub home: Home,
    pub notes: Vec<String>,
    /// Whether it uses declarations or metadata that the text left behind.
    pub is_fragment: bool,
}

/// What our own passes start from.
pub(crate) enum Start {
    Function(Function),
    Lowered(Function, Lowering, Rc<Offsets>),
    Imported(Trace),
}

pub(crate) fn entries(module: &Module) -> Vec<FunctionEntry> {
    let (mut line, mut counted) = (1, 0);
    let functions = module.functions().map(|outline| {
        line += module.text()[counted..outline.span.start].matches('\n').count();
        counted = outline.span.start;
        FunctionEntry { name: outline.name, line, lines: outline.lines }
    });
    functions.collect()
}

impl Source {
    pub fn read(text: String) -> Result<Source, Problem> {
        let source = Source::of_ir(text, Language::Llvm)?;
        if let Modules::One(module) = &*source.modules
            && module.text().len() <= CHECKED_WHOLE
        {
            (0..source.functions.len()).try_for_each(|index| module.function(index).map(drop))?;
        }
        Ok(source)
    }

    fn of_ir(text: String, language: Language) -> Result<Source, Problem> {
        let modules = Modules::read(text)?;
        let (functions, remarks) = match &modules {
            Modules::One(module) => (entries(module), Vec::new()),
            Modules::Imported(import) => (imported::functions(import), remarks::read(import)?),
        };
        if functions.is_empty() {
            return Err(Problem::Source { message: no_function(language).into(), at: None });
        }
        let modules = Rc::new(modules);
        Ok(Source {
            callees: Callees::new(Rc::new(FirstModule(modules.clone()))),
            modules,
            functions: functions.into(),
            language,
            is_bare_graph: false,
            notes: Vec::new(),
            remarks: remarks.into(),
            original: None,
        })
    }

    pub fn of_reading(text: &str, reading: Reading) -> Result<Source, Problem> {
        let lowered = reading.outcome?;
        let mut source = Source::of_ir(lowered.text, reading.language)?;
        (source.is_bare_graph, source.notes) = (lowered.is_bare_graph, lowered.notes);
        if !reading.logged_functions.is_empty() {
            source.functions = reading.logged_functions.into();
        }
        if source.modules.import().is_some() {
            return Ok(source);
        }
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let entries = source.functions.iter().zip(&lowered.functions).map(|(entry, lowering)| {
            let line = 1 + line_ends.partition_point(|&end| end < lowering.span.range().start);
            let lines = text[lowering.span.range()].lines().count();
            FunctionEntry { name: entry.name.clone(), line, lines }
        });
        let offsets = Offsets::new(text).into();
        Ok(Source {
            functions: entries.collect(),
            original: Some(Original { text: text.into(), lowerings: lowered.functions, offsets }),
            ..source
        })
    }

    /// The function `name`, or else the one that is nearest to `index`.
    fn index_of(&self, name: Option<&str>, index: usize) -> usize {
        let named = |name: &str| self.functions.iter().position(|function| function.name == name);
        let found = match self.modules.import() {
            // The log's reader has chosen already.
            Some(import) if import.log.is_some() => {
                named(&import.versions[0].module.outline(0).name)
            }
            Some(import) if name.is_none() => imported::first_changed(import, &self.functions),
            _ => name.and_then(named),
        };
        found.unwrap_or(index.min(self.functions.len() - 1))
    }

    pub fn choose(&self, name: Option<&str>, index: usize) -> Result<Chosen, Problem> {
        let index = self.index_of(name, index);
        let (name, original) = (&self.functions[index].name, self.original.as_ref());
        let mut notes = self.notes.clone();
        let (start, first_module, own_index) = match &*self.modules {
            Modules::One(module) => {
                let mut function = module.function(index)?;
                self.callees.show_to(&mut function);
                let start = match original {
                    Some(Original { lowerings, offsets, .. }) => {
                        Start::Lowered(function, lowerings[index].clone(), offsets.clone())
                    }
                    None => Start::Function(function),
                };
                (start, 0, index)
            }
            Modules::Imported(import) => {
                notes.extend(imported::notes(import, name));
                let trace = imported::trace(import, name)?;
                let mut versions = import.versions.iter().enumerate();
                let first = versions.find_map(|(at, version)| Some((at, version.index_of(name)?)));
                let (first, own_index) = first.expect("the trace starts with some version");
                (Start::Imported(trace), first, own_index)
            }
        };
        let module = self.modules.all()[first_module];
        let mut of_module = module.notes([own_index]);
        let is_fragment = of_module.iter().any(|note| !matches!(note, Note::OptNone));
        of_module.extend(module.layout_note());
        // A log's own notes say what it lacks.
        let is_log = self.language == Language::Log;
        notes.extend(of_module.iter().filter(|_| !is_log).map(ToString::to_string));
        let span = match &start {
            Start::Lowered(_, lowering, _) => lowering.span.range(),
            _ => module.outline(own_index).span,
        };
        let home = Home {
            modules: self.modules.clone(),
            callees: self.callees.clone(),
            functions: self.functions.clone(),
            index,
            language: self.language,
            is_bare_graph: self.is_bare_graph,
            remarks: self.remarks.clone(),
            first_module,
            original_text: original.map(|original| original.text.clone()),
            span,
        };
        Ok(Chosen { start, home, notes, is_fragment })
    }
}

impl From<ReadError> for Problem {
    fn from(error: ReadError) -> Problem {
        FileError::from(error).into()
    }
}

impl From<FileError> for Problem {
    fn from(FileError { file, error }: FileError) -> Problem {
        let ReadError { message, line, column, span, source_line } = *error;
        let at = (line > 0).then(|| {
            let first = source_line.char_indices().nth(column - 1);
            let (before, rest) = source_line.split_at(first.map_or(source_line.len(), |it| it.0));
            let start = before.encode_utf16().count();
            let end = start + rest[..rest.floor_char_boundary(span.len())].encode_utf16().count();
            let line_text = source_line.chars().take(MAX_QUOTED).collect();
            Location { file, line, start, end, line_text }
        });
        Problem::Source { message, at }
    }
}
