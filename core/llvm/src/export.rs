//! Prints a whole module for LLVM 22: the bodies from the IR, and the rest as it was written.

use std::borrow::Cow;
use std::rc::Rc;

use phiscope_ir::{Attrs, Const, Context, Function, GlobalKind, Name, Signature, Symbol, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Span, quote};
use crate::lexer::{Kind, Lexer};
use crate::linking::add_personality;
use crate::names::parse_name;
use crate::print::{Export, Printer};
use crate::read::{Item, ItemKind, LeftBehind, Patch};
use crate::{Module, ReadError, print_type, spell_name};

/// One function from its `{` on, and what the rest of the module must know of it.
pub(crate) struct PrintedBody {
    text: String,
    /// Its list of parameters, if the text has other names for them. An imported function keeps
    /// the names of its first version.
    parameters: Option<String>,
    /// What a `blockaddress` is now written as, by the label that was read.
    addresses: FxHashMap<Name, String>,
    /// Its personality, if the text gives it none.
    personality: Option<String>,
    /// The globals that it uses.
    globals: Vec<Name>,
    /// The globals that it uses and the text does not declare.
    implied: Vec<(Name, Type)>,
    /// The definitions of the lookup tables that it uses.
    tables: Vec<String>,
}

impl PrintedBody {
    pub fn new(module: &Module, index: usize, func: &Function) -> PrintedBody {
        let (context, definition) = (&*module.context, &module.definitions[index]);
        let mut text = String::with_capacity(definition.body.len());
        let export = Export::body(func, &mut text);
        text.shrink_to_fit();
        let names = func.args().map(|arg| func.param(arg).name);
        let is_renamed = !names.eq(definition.header.params.iter().map(|param| param.name));
        let is_changed = func.signature.param_attrs != definition.header.signature.param_attrs;
        let parameters = (is_renamed || is_changed).then(|| {
            let mut list = String::new();
            Printer::new(func, &mut list).parameters(&func.signature);
            list
        });
        let address = |label| match func.addressed_block(label) {
            Some(block) => {
                let names = [func.name, export.name(func.block_name(block))];
                let [function, block] = names.map(|name| spell_name(context, name));
                format!("blockaddress(@{function}, %{block})")
            }
            None => {
                let ty = print_type(context, Type::Ptr(definition.header.address_space));
                format!("inttoptr (i32 1 to {ty})")
            }
        };
        let addresses = definition.addresses.iter().map(|&(label, _)| (label, address(label)));
        let addresses = addresses.collect();
        let is_implied = |(name, _): &(Name, Type)| !module.defined.globals.contains(name);
        let globals = export.globals.keys().copied().collect();
        let implied = export.globals.into_iter().filter(is_implied).collect();
        let tables = export.tables.iter().map(|&(name, entries)| table(context, name, entries));
        let gained = func.personality.filter(|_| definition.header.personality.is_none());
        let personality = gained.map(|personality| {
            let mut text = String::new();
            Printer::outside_function(context, &mut text).typed_value(personality);
            text
        });
        let tables = tables.collect();
        PrintedBody { text, parameters, addresses, personality, globals, implied, tables }
    }
}

fn table(context: &Context, name: Symbol, entries: Const) -> String {
    let space = match context.data_layout.global_space {
        0 => String::new(),
        space => format!(" addrspace({space})"),
    };
    let name = spell_name(context, Name::Text(name));
    let mut line = format!("@{name} = private unnamed_addr{space} constant ");
    Printer::outside_function(context, &mut line).typed_value(entries.into());
    // A word is best kept on a multiple of its size, even where the target does not insist.
    let element = context.member_type(context[entries].ty, 0);
    let size = element.and_then(|it| context.alloc_size(it)).filter(|it| [2, 4, 8].contains(it));
    let align = size.max(element.and_then(|it| context.abi_alignment(it))).unwrap_or(1);
    format!("{line}, align {align}")
}

impl Module {
    /// The module with the functions that were put back. It fails if another cannot be read.
    pub fn print(&self) -> Result<String, ReadError> {
        self.print_swapping(None)
    }

    /// As [`Module::print`], but with `func` as the function at `index`.
    pub fn print_with(&self, index: usize, func: &Function) -> Result<String, ReadError> {
        self.print_swapping(Some((index, PrintedBody::new(self, index, func).into())))
    }

    fn printed_body(&self, index: usize) -> Result<Rc<PrintedBody>, ReadError> {
        let cell = &self.definitions[index].printed;
        if let Some(printed) = cell.borrow().clone() {
            return Ok(printed);
        }
        let printed = PrintedBody::new(self, index, &self.function(index)?);
        Ok(cell.borrow_mut().insert(printed.into()).clone())
    }

    fn print_swapping(&self, swap: Option<(usize, Rc<PrintedBody>)>) -> Result<String, ReadError> {
        let body = |index| match &swap {
            Some((swapped, body)) if *swapped == index => Ok(body.clone()),
            _ => self.printed_body(index),
        };
        let bodies: Vec<_> = (0..self.definitions.len()).map(body).collect::<Result<_, _>>()?;
        let mut missing = self.left_behind.clone();
        let mut addresses = FxHashMap::default();
        for (definition, body) in self.definitions.iter().zip(&bodies) {
            definition.left_behind.get().inspect(|more| missing.include(more));
            missing.globals.extend(body.implied.iter().copied());
            if !body.addresses.is_empty() {
                addresses.insert(definition.header.name, &body.addresses);
            }
        }

        let mut out = String::with_capacity(self.text.len());
        let mut push = |text: &str| {
            let mut copied = 0;
            if !addresses.is_empty() && text.contains("blockaddress") {
                for (function, label, span) in block_addresses(&self.context, Lexer::new(text, 0)) {
                    out.extend([&text[copied..span.start], &addresses[&function][&label]]);
                    copied = span.end;
                }
            }
            out.push_str(&text[copied..]);
        };
        // LLVM wants the target first, and a struct's fields before anything uses its size.
        let opening = self.items.iter().take_while(|item| item.kind == ItemKind::Target).count();
        let mut previous = None;
        let mut implied = self.implied_globals(&missing).into_iter().peekable();
        let left_out = self.left_out(|index| &bodies[index].globals);
        let items = self.items_in_order().filter(|item| !left_out.contains(&item.global));
        // Inlining lets several functions use one table.
        let mut tables = FxHashSet::default();
        for (position, item) in items.enumerate() {
            let section = std::mem::discriminant(&item.kind);
            if previous
                .replace(section)
                .is_some_and(|it| it != section || item.kind.is_definition())
            {
                push("\n");
            }
            if position == opening {
                push(&paragraph(self.implied_types(&missing)));
            }
            // Numbered globals must come in order.
            while let Name::Number(number) = item.global
                && let Some((_, line)) =
                    implied.next_if(|&(name, _)| matches!(name, Name::Number(it) if it < number))
            {
                push(&line);
            }
            let written = patched(&self.text, item.span.clone(), &self.patches);
            let mut written = tidy(&written);
            if let ItemKind::Definition(index) = item.kind {
                let new_tables = bodies[index].tables.iter().filter(|&table| tables.insert(table));
                push(&paragraph(new_tables.cloned().collect()));
                if let Some(personality) = &bodies[index].personality {
                    add_personality(&mut written, personality);
                }
                if let Some(list) = &bodies[index].parameters {
                    let span = parameter_list(&written);
                    written.to_mut().replace_range(span, list);
                }
            }
            push(&written);
            push(match item.kind {
                ItemKind::Definition(index) => &bodies[index].text,
                _ => "\n",
            });
        }
        if implied.peek().is_some() {
            push("\n");
        }
        implied.for_each(|(_, line)| push(&line));
        if missing.types.is_empty() { Ok(out) } else { refuse_unfit_placeholders(out) }
    }

    /// Numbered globals change places with each other, so that their numbers go up.
    fn items_in_order(&self) -> impl Iterator<Item = &Item> {
        let mut numbered = Vec::from_iter(self.items.iter().filter(|item| item.number().is_some()));
        numbered.sort_by_key(|item| std::cmp::Reverse(item.number()));
        self.items
            .iter()
            .map(move |item| item.number().and_then(|_| numbered.pop()).unwrap_or(item))
    }

    fn implied_types(&self, missing: &LeftBehind) -> Vec<String> {
        let context = &*self.context;
        let types = missing.types.iter().map(|(&name, shape)| {
            let mut line = format!("%{} = type ", spell_name(context, name));
            Printer::outside_function(context, &mut line).struct_body(&shape.placeholder(context));
            line + " ; a placeholder: the real fields are unknown"
        });
        let comdats = missing.comdats.iter();
        let comdats = comdats.map(|&name| format!("${} = comdat any", spell_name(context, name)));
        let mut lines: Vec<String> = types.chain(comdats).collect();
        lines.sort();
        lines
    }

    /// A line to declare each, with the numbered ones first.
    fn implied_globals(&self, missing: &LeftBehind) -> Vec<(Name, String)> {
        let context = &*self.context;
        let mut globals: Vec<(Name, Type)> = missing.globals.clone().into_iter().collect();
        globals.retain(|(name, _)| !missing.overloaded.contains(name));
        globals.sort_by_key(|&(name, _)| match name {
            Name::Number(number) => (number, ""),
            Name::Text(symbol) => (u32::MAX, &context[symbol]),
            Name::None => unreachable!("a global has a name"),
        });
        let declaration = |(name, address): (Name, Type)| {
            let space = match address {
                Type::Ptr(space @ 1..) => format!(" addrspace({space})"),
                _ => String::new(),
            };
            let global = context.global(name);
            let mode = match global.as_ref().map(|global| &global.kind) {
                Some(GlobalKind::Function(signature)) => {
                    let mut line = "declare".to_owned();
                    let bare = Signature { attrs: Attrs::NONE, ..signature.clone() };
                    Printer::outside_function(context, &mut line).signature(name, &bare);
                    return line + &space;
                }
                Some(GlobalKind::Variable { thread_local: true, .. }) => " thread_local",
                _ => "",
            };
            format!("@{} = external{mode}{space} global i8", spell_name(context, name))
        };
        globals.into_iter().map(|global| (global.0, declaration(global) + "\n")).collect()
    }
}

/// The uses of a missing struct can contradict each other, and then no placeholder fits them.
fn refuse_unfit_placeholders(printed: String) -> Result<String, ReadError> {
    let read_whole = |module: Module| {
        (0..module.definitions.len()).try_for_each(|index| module.function(index).map(drop))?;
        Ok(module.text)
    };
    crate::read(printed).and_then(read_whole).map_err(|error| {
        ReadError::whole(format!(
            "no placeholder fits every use of a struct that is not defined, so add its `type` \
             line. At {}: {}",
            quote(error.source_line.trim()),
            error.message
        ))
    })
}

/// Where a function's `header` has its parameters, with their parentheses.
fn parameter_list(header: &str) -> Span {
    let mut tokens = Lexer::new(header, 0);
    let name = tokens.find(|token| token.kind == Kind::Global).expect("a header has a name");
    let mut depth = 0;
    let close = tokens.find(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0
    });
    name.end()..close.expect("a header that was read closes its list").end()
}

/// The lines and a blank one after them, or nothing.
fn paragraph(lines: Vec<String>) -> String {
    if lines.is_empty() { String::new() } else { lines.join("\n") + "\n\n" }
}

/// Each `blockaddress(@function, %label)` among the tokens.
pub(crate) fn block_addresses<'a>(
    context: &'a Context,
    mut lexer: Lexer<'a>,
) -> impl Iterator<Item = (Name, Name, Span)> {
    std::iter::from_fn(move || {
        loop {
            let start = lexer.find(|token| token.text == "blockaddress")?.start;
            let [_, function, _, label, close] = std::array::from_fn(|_| lexer.token());
            if (function.kind, label.kind, close.text) == (Kind::Global, Kind::Local, ")")
                && let Some(function) = parse_name(context, &function.text[1..])
                && let Some(label) = parse_name(context, &label.text[1..])
            {
                return Some((function, label, start..close.end()));
            }
        }
    })
}

/// `span` of `text`, with those of the sorted `patches` that fall inside it.
pub(crate) fn patched<'a>(text: &'a str, span: Span, patches: &[Patch]) -> Cow<'a, str> {
    let first = patches.partition_point(|(patch, _)| patch.start <= span.start);
    let mut out = String::new();
    let mut copied = span.start;
    for (patch, replacement) in patches[first..].iter().take_while(|(it, _)| it.end <= span.end) {
        // One patch can lie within the text that another removes.
        if patch.start >= copied {
            out.extend([&text[copied..patch.start], replacement]);
            copied = patch.end;
        }
    }
    if copied == span.start { text[span].into() } else { (out + &text[copied..span.end]).into() }
}

/// The tokens of `text` on one line, with no comment and no unusual space between them.
pub(crate) fn tidy(text: &str) -> Cow<'_, str> {
    // Without early exit, so that the compiler checks many bytes at once.
    if text.bytes().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(&byte)) {
        return text.trim_matches(' ').into();
    }
    let (mut out, mut end) = (String::new(), None);
    for token in Lexer::new(text, 0) {
        if end.replace(token.end()).is_some_and(|end| end < token.start) {
            out.push(' ');
        }
        out.push_str(&token.text.replace("\r\n", "\n"));
    }
    out.into()
}
