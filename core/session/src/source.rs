//! A text that has been read, and its errors in the terms of an editor.

use phiscope_ir::Function;
use phiscope_llvm::{Module, ReadError};

use crate::protocol::{FunctionEntry, Location, Problem};

/// A text up to this size has every function checked, so that a typing error is shown wherever it
/// is. A longer one is a compiler's, and only the chosen function is read.
const CHECKED_WHOLE: usize = 200_000;

/// How much of a line with an error is quoted, in characters.
const QUOTED: usize = 200;

pub(crate) struct Source {
    module: Module,
    pub functions: Vec<FunctionEntry>,
}

pub(crate) struct Chosen {
    pub name: String,
    pub function: Function,
    pub notes: Vec<String>,
}

impl Source {
    pub fn read(text: String) -> Result<Source, Problem> {
        phiscope_llvm::refuse_damaged(&text)?;
        let module = phiscope_llvm::read(text)?;
        let (mut line, mut counted) = (1, 0);
        let functions = module.functions().map(|outline| {
            line += module.text()[counted..outline.span.start].matches('\n').count();
            counted = outline.span.start;
            FunctionEntry { name: outline.name, line }
        });
        let functions: Vec<_> = functions.collect();
        if functions.is_empty() {
            let message = "there is no function here. One starts with `define`".to_owned();
            return Err(Problem::Source { message, at: None });
        }
        if module.text().len() <= CHECKED_WHOLE {
            (0..functions.len()).try_for_each(|index| module.function(index).map(drop))?;
        }
        Ok(Source { module, functions })
    }

    /// The function `name`, or else the first: a paste replaces the one that was chosen.
    pub fn choose(&self, name: Option<&str>) -> Result<Chosen, Problem> {
        let index = self.functions.iter().position(|it| Some(&*it.name) == name).unwrap_or(0);
        let function = self.module.function(index)?;
        let notes = self.module.notes([index]).iter().map(ToString::to_string).collect();
        Ok(Chosen { name: self.functions[index].name.clone(), function, notes })
    }
}

impl From<ReadError> for Problem {
    fn from(ReadError { message, line, column, span, source_line }: ReadError) -> Problem {
        let at = (line > 0).then(|| {
            let first = source_line.char_indices().nth(column - 1);
            let (before, rest) = source_line.split_at(first.map_or(source_line.len(), |it| it.0));
            let start = before.encode_utf16().count();
            let end = start + rest[..rest.floor_char_boundary(span.len())].encode_utf16().count();
            Location { line, start, end, line_text: source_line.chars().take(QUOTED).collect() }
        });
        Problem::Source { message, at }
    }
}
