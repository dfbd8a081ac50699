//! From a checked program to the text of an LLVM module. Nothing here can fail.

mod abi;
mod branches;
mod calls;
mod data;
mod expressions;
mod function;
mod graph;
mod places;
mod spelling;
mod statements;
mod variadic;

use std::collections::BTreeSet;
use std::fmt::Write;

use phiscope_ir::Lowering;
use rustc_hash::FxHashSet;

use crate::Lowered;
use crate::sources::Sources;
use crate::tree::{Definition, Linkage, Program};
use abi::Convention;
use spelling::{Types, spell, threading};

const TARGET: &str = "\
target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"
target triple = \"x86_64-pc-linux-gnu\"
";

/// What the functions of one module share while they are lowered.
pub struct Module<'a> {
    program: &'a Program,
    sources: &'a Sources,
    wants_steps: bool,
    types: Types,
    /// Whether each global is needed, and those that are needed but not yet written.
    is_needed: Vec<bool>,
    waiting: Vec<usize>,
    /// The constants that initialise locals.
    images: Vec<String>,
    intrinsics: BTreeSet<&'static str>,
}

pub fn module(program: &Program, sources: &Sources, wants_steps: bool) -> Lowered {
    let (types, waiting, images, intrinsics) = Default::default();
    let is_needed = vec![false; program.globals.len()];
    let mut module =
        Module { program, sources, wants_steps, types, is_needed, waiting, images, intrinsics };
    for (index, global) in program.globals.iter().enumerate() {
        let is_wanted = match (&global.definition, global.linkage) {
            (Definition::Elsewhere, _) | (_, Linkage::Literal) => false,
            (_, Linkage::External) => true,
            (Definition::Function(_), Linkage::Internal) => !sources.is_in_header(global.span),
            (_, Linkage::Internal) => false,
        };
        if is_wanted {
            module.mention(index);
        }
    }

    let (mut data, mut declared) = (Vec::new(), Vec::new());
    let mut functions: Vec<(usize, String, Lowering)> = Vec::new();
    while let Some(index) = module.waiting.pop() {
        let global = &program.globals[index];
        match &global.definition {
            Definition::Elsewhere => declared.push(index),
            Definition::Tentative => data.push((index, module.variable(global, &[]))),
            Definition::Data(pieces) => data.push((index, module.variable(global, pieces))),
            Definition::Function(body) => {
                let (text, lowering) = function::lower(&mut module, global, body);
                functions.push((index, text, lowering));
            }
        }
    }
    data.sort();
    declared.sort();
    // The source comes before its headers, so the first function is the user's own.
    functions.sort_by_key(|&(index, ..)| (program.globals[index].span.start, index));

    let declarations = module.declarations(&declared);
    let data = data.into_iter().map(|(_, line)| line).chain(module.images).collect();
    let mut sections = vec![TARGET.to_owned(), module.types.definitions, data];
    let functions = functions.into_iter().map(|(_, text, lowering)| {
        sections.push(text);
        lowering
    });
    let functions = functions.collect();
    sections.push(declarations);
    sections.retain(|section| !section.is_empty());
    Lowered { text: sections.join("\n"), functions }
}

impl Module<'_> {
    /// The name of a global, which the module will therefore have.
    fn mention(&mut self, index: usize) -> String {
        if !std::mem::replace(&mut self.is_needed[index], true) {
            self.waiting.push(index);
        }
        spell('@', &self.program.globals[index].name)
    }

    fn declarations(&mut self, declared: &[usize]) -> String {
        // `__builtin_puts` and `puts` are two globals with one name.
        let globals = &self.program.globals;
        let defined = globals.iter().zip(&self.is_needed).filter(|(global, is_needed)| {
            **is_needed && !matches!(global.definition, Definition::Elsewhere)
        });
        let mut names: FxHashSet<&str> = defined.map(|(global, _)| &*global.name).collect();
        let mut text = String::new();
        for global in declared.iter().map(|&it| &globals[it]).filter(|it| names.insert(&it.name)) {
            let name = spell('@', &global.name);
            let Some(signature) = global.ty.signature() else {
                let ty =
                    global.ty.size().map_or("i8".to_owned(), |_| self.types.memory(&global.ty));
                _ = writeln!(text, "{name} = external {}global {ty}", threading(global));
                continue;
            };
            let params = signature.params.as_deref().unwrap_or_default();
            let convention = Convention::new(&signature.result, params, &mut self.types);
            let mut params: Vec<String> = convention.params().map(|it| it.to_string()).collect();
            params.extend(
                (signature.is_variadic || signature.params.is_none()).then(|| "...".into()),
            );
            let attribute = match global.name.trim_start_matches('_') {
                "setjmp" | "sigsetjmp" | "vfork" => " returns_twice",
                _ if global.never_returns => " noreturn",
                _ => "",
            };
            _ = writeln!(
                text,
                "declare {} {name}({}){attribute}",
                convention.result(),
                params.join(", ")
            );
        }
        text.extend(self.intrinsics.iter().map(|it| format!("declare {it}\n")));
        text
    }
}
