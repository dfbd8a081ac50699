//! A module: its text, what was learnt from it, and the functions that were put back.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use memchr::memmem;
use phiscope_ir::{Additions, Context, Definitions, Function, Linking, Name, Violation, Watermark};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::demangled::{Unquoted, quote_names};
use crate::error::{Fault, Span, nearest};
use crate::export::{PrintedBody, block_addresses};
use crate::input::{refuse_damaged, refuse_unreadable};
use crate::lexer::Lexer;
use crate::names::unescape;
use crate::read::{Defined, Header, Item, LeftBehind, Patch, TopLevel, read_body};
use crate::{Note, ReadError, bare_name, spell_name};

pub struct Module {
    /// What is read. Every span inside this crate is a part of it.
    pub(crate) text: String,
    /// What the user wrote, if that differs.
    unquoted: Option<Unquoted>,
    /// Where each line starts that is not IR.
    prose: Vec<usize>,
    pub(crate) context: Rc<Context>,
    /// What the context held before any body was read.
    watermark: Watermark,
    pub(crate) defined: Defined,
    pub(crate) items: Vec<Item>,
    /// In the order of the text.
    pub(crate) patches: Vec<Patch>,
    /// What the text outside the bodies lacks.
    pub(crate) left_behind: LeftBehind,
    pub(crate) definitions: Vec<Definition>,
    /// The place of each among the definitions.
    indices: OnceCell<FxHashMap<Name, usize>>,
    pub(crate) deleted: RefCell<FxHashSet<Name>>,
}

pub(crate) struct Definition {
    pub start: usize,
    pub header: Header,
    pub body: Span,
    /// Each label that a `blockaddress` anywhere names, and where.
    pub addresses: Vec<(Name, Span)>,
    /// Known once the body has been read.
    pub left_behind: OnceCell<LeftBehind>,
    pub printed: RefCell<Option<Rc<PrintedBody>>>,
}

/// What is known of a function without reading its body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionSummary {
    /// Its place among the module's definitions, by which [`Module`] knows it.
    pub index: usize,
    /// With no `@`, quotes or escapes.
    pub name: String,
    /// The bytes of the text, from `define` to `}`.
    pub span: Range<usize>,
    pub lines: usize,
}

/// Reads all of a module but its functions' bodies.
pub fn read(text: impl Into<String>) -> Result<Module, ReadError> {
    read_into(text.into(), Context::default())
}

/// Reads another version of `other`, into a [sibling](Context::sibling) of its context.
pub fn read_beside(text: impl Into<String>, other: &Module) -> Result<Module, ReadError> {
    read_into(text.into(), other.context.sibling())
}

fn read_into(text: String, context: Context) -> Result<Module, ReadError> {
    refuse_unreadable(text.as_bytes(), text.len())?;
    refuse_damaged(&text)?;
    let (text, unquoted) = quote_names(text);
    let top = TopLevel::read(&text, context)
        .map_err(|fault| locate(fault.at_last_word(&text), &text, unquoted.as_ref()))?;
    let TopLevel { context, defined, found, items, definitions, is_cut_off, prose, .. } = top;
    for personality in definitions.iter().filter_map(|(header, _)| header.personality) {
        found.undefined.declare_personality(&context, personality);
    }
    found.undefined.declare_variables(&context);
    let starts = items.iter().filter(|item| item.kind.is_definition()).map(|item| item.span.start);
    let definitions = (definitions.into_iter().zip(starts))
        .map(|((header, body), start)| Definition {
            start,
            header,
            body,
            addresses: Vec::new(),
            left_behind: OnceCell::new(),
            printed: RefCell::default(),
        })
        .collect();
    let (patches, left_behind) = (found.patches, found.undefined);
    let context = Rc::new(context);
    let mut module = Module {
        text,
        unquoted,
        prose,
        watermark: context.watermark(),
        context,
        defined,
        items,
        patches,
        left_behind,
        definitions,
        indices: OnceCell::new(),
        deleted: RefCell::default(),
    };
    if is_cut_off {
        // Reading the body finds where its braces go wrong.
        let body = read_body(&module, module.definitions.len() - 1, |_| false);
        body.map_err(|fault| module.locate(fault.on_last_line(&module.text)))?;
    }
    module.find_block_addresses()?;
    // That may have added names, which the module keeps.
    module.watermark = module.context.watermark();
    Ok(module)
}

fn locate(fault: Fault, text: &str, unquoted: Option<&Unquoted>) -> ReadError {
    match unquoted {
        Some(unquoted) => unquoted.locate(&fault),
        None => fault.locate(text),
    }
}

impl Module {
    /// As it was written.
    pub fn text(&self) -> &str {
        self.unquoted.as_ref().map_or(&self.text, |unquoted| &unquoted.text)
    }

    fn locate(&self, fault: Fault) -> ReadError {
        locate(fault, &self.text, self.unquoted.as_ref())
    }

    pub fn context(&self) -> &Rc<Context> {
        &self.context
    }

    /// What the context held before any body was read or rewritten.
    pub fn watermark(&self) -> Watermark {
        self.watermark
    }

    /// Takes the additions of another module that was read from the same text, so that its
    /// functions can be used here. No function of this module may still exist.
    pub fn adopt(&mut self, additions: Additions) {
        Rc::get_mut(&mut self.context).expect("no function shares the context").adopt(additions);
        // These hold ids that may now mean something else.
        for definition in &mut self.definitions {
            (definition.left_behind, definition.printed) = Default::default();
        }
    }

    /// The functions that are defined, in order.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = FunctionSummary> {
        (0..self.definitions.len()).map(|index| self.outline(index))
    }

    pub fn outline(&self, index: usize) -> FunctionSummary {
        let definition = &self.definitions[index];
        let span = definition.start..definition.body.end;
        let lines = memchr::memchr_iter(b'\n', self.text[span.clone()].as_bytes()).count() + 1;
        let name = bare_name(&self.context, definition.header.name).into_owned();
        let span = self.unquoted.as_ref().map_or(span.clone(), |unquoted| unquoted.span(span));
        FunctionSummary { index, name, span, lines }
    }

    /// The index of the function `name`, which may have its `@`, quotes and escapes or not.
    /// The error is a message that suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        let names = || self.definitions.iter().map(|it| bare_name(&self.context, it.header.name));
        let unmarked = name.strip_prefix('@').unwrap_or(name);
        let unquoted = unmarked.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let plain = unescape(unquoted.unwrap_or(unmarked));
        let position = |wanted: &str| names().position(|it| it == wanted);
        if let Some(index) = position(name).or_else(|| position(&plain)) {
            return Ok(index);
        }
        let is_declared = (self.context.find_symbol(&plain))
            .is_some_and(|symbol| self.defined.globals.contains(&Name::Text(symbol)));
        // A C++ or Rust name is somewhere inside its mangled form.
        let containing = || names().filter(|it| it.contains(&*plain)).min_by_key(|it| it.len());
        Err(match nearest(&plain, names()).or_else(containing) {
            _ if is_declared => format!("@{unmarked} has no body in this module"),
            Some(near) => format!("there is no function @{unmarked}; did you mean @{near}?"),
            None => format!("there is no function @{unmarked}"),
        })
    }

    /// Reads and verifies a function. Each call gives it afresh, as the text has it.
    pub fn function(&self, index: usize) -> Result<Function, ReadError> {
        self.function_despite(index, |_| false)
    }

    /// As [`Module::function`], but it gives an invalid function if its first fault `is_tolerated`.
    pub fn function_despite(
        &self,
        index: usize,
        is_tolerated: fn(Violation) -> bool,
    ) -> Result<Function, ReadError> {
        let (func, left_behind) =
            read_body(self, index, is_tolerated).map_err(|fault| self.locate(fault))?;
        self.definitions[index].left_behind.get_or_init(|| left_behind);
        Ok(func)
    }

    /// Makes `func` what [`Module::print`] prints for the function at `index`.
    pub fn put_back(&self, index: usize, func: &Function) {
        self.definitions[index].printed.replace(Some(PrintedBody::new(self, index, func).into()));
    }

    /// What to tell the user about the functions at `indices`, once they have been read.
    pub fn notes(&self, indices: impl IntoIterator<Item = usize>) -> Vec<Note> {
        let mut missing = self.left_behind.clone();
        let mut has_optnone = false;
        for definition in indices.into_iter().map(|index| &self.definitions[index]) {
            has_optnone |= self.context.has_attribute(definition.header.signature.attrs, "optnone");
            definition.left_behind.get().inspect(|more| missing.include(more));
        }
        let spelled = |sigil, names: Vec<&Name>| {
            let spell = |&name| format!("{sigil}{}", spell_name(&self.context, name));
            let mut names: Vec<String> = names.into_iter().map(spell).collect();
            // LLVM needs no declaration of an intrinsic.
            names.retain(|name| !name.starts_with("@llvm."));
            names.sort();
            Some(names).filter(|names| !names.is_empty())
        };
        let groups = Some(Vec::from_iter(missing.groups)).filter(|groups| !groups.is_empty());
        let (mut line, mut counted) = (1, 0);
        let line_of = |&start: &usize| {
            line += self.text[counted..start].matches('\n').count();
            counted = start;
            line
        };
        let prose: Vec<usize> = self.prose.iter().map(line_of).collect();
        let notes = [
            (!prose.is_empty()).then_some(Note::Prose(prose)),
            self.unquoted.is_some().then_some(Note::Demangled),
            missing.other_release.then_some(Note::OtherRelease),
            missing.numbers_out_of_order.then_some(Note::NumbersOutOfOrder),
            has_optnone.then_some(Note::OptNone),
            spelled('@', missing.globals.keys().collect()).map(Note::MissingGlobals),
            spelled('%', missing.types.keys().collect()).map(Note::MissingTypes),
            groups.map(Note::MissingAttributes),
            match self.defined.has_old_debug_info {
                true => Some(Note::OldDebugInfo),
                false => missing.metadata.then_some(Note::MissingMetadata),
            },
        ];
        notes.into_iter().flatten().collect()
    }

    /// What to tell a user whose passes would measure a struct otherwise than a run does.
    pub fn layout_note(&self) -> Option<Note> {
        let structs = self.context.structs_with_two_layouts().into_iter();
        let names: Vec<String> = structs.map(|ty| crate::print_type(&self.context, ty)).collect();
        (!names.is_empty()).then_some(Note::TwoLayouts(names))
    }

    /// A function must know of its blocks' addresses even where another function takes them.
    fn find_block_addresses(&mut self) -> Result<(), ReadError> {
        let finder = memmem::Finder::new("blockaddress");
        if finder.find(self.text.as_bytes()).is_none() {
            return Ok(());
        }
        let indices: FxHashMap<Name, usize> = self
            .definitions
            .iter()
            .enumerate()
            .map(|(index, it)| (it.header.name, index))
            .collect();
        let bodies = self.definitions.iter().map(|definition| definition.body.clone());
        let pieces: Vec<Span> =
            self.items.iter().map(|item| item.span.clone()).chain(bodies).collect();
        for piece in pieces {
            if finder.find(self.text[piece.clone()].as_bytes()).is_none() {
                continue;
            }
            let lexer = Lexer::new(&self.text[..piece.end], piece.start);
            for (function, label, span) in block_addresses(&self.context, lexer) {
                let Some(&index) = indices.get(&function) else {
                    let fault = Fault::new(span, "this function has no body in this module");
                    return Err(self.locate(fault));
                };
                self.definitions[index].addresses.push((label, span));
            }
        }
        Ok(())
    }
}

impl Definitions for Module {
    fn names(&self) -> Vec<Name> {
        self.definitions.iter().map(|definition| definition.header.name).collect()
    }

    fn body(&self, name: Name) -> Option<Function> {
        let indices = self.indices.get_or_init(|| self.names().into_iter().zip(0..).collect());
        read_body(self, *indices.get(&name)?, |_| false).ok().map(|(func, _)| func)
    }

    fn linking(&self) -> Linking {
        self.read_linking()
    }
}
