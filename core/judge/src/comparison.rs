//! The two versions of a function that are checked, and run side by side.

use phiscope_check::{Surroundings, Verdict, check_pair, check_step_given, pair_names};
use phiscope_ir::Function;
use phiscope_llvm::{Module, Note, ReadError, bare_name};

use crate::Snapshot;

/// Goes before the name of an edited function, so that it can stand beside the original.
const EDITED: &str = "edited.";

pub enum ComparisonKind {
    /// The states before and after the step on show.
    Step,
    /// The module's `@src` and `@tgt`.
    Pair,
    /// The state on show and the user's edit, in a module that was made for them.
    Edit(Box<Module>),
}

pub struct Comparison {
    pub kind: ComparisonKind,
    pub functions: [Function; 2],
    /// See [`Snapshot::inlined`].
    pub(crate) inlined: Option<Function>,
}

impl Comparison {
    /// The two sides of the step that led to `snapshot`. Before any rewrite, they are `@src` and
    /// `@tgt`, with the suffix that the function has.
    pub fn at(module: &Module, snapshot: &Snapshot) -> Option<Comparison> {
        let Snapshot { function, before, inlined, .. } = snapshot;
        if let Some(before) = before {
            let functions = [before.clone(), function.clone()];
            return Some(Comparison {
                kind: ComparisonKind::Step,
                functions,
                inlined: inlined.clone(),
            });
        }
        let read = |name: &str| module.function(module.find(name).ok()?).ok();
        let pair =
            |name: &str| pair_names(name).and_then(|[old, new]| Some([read(&old)?, read(&new)?]));
        let own = bare_name(module.context(), function.name);
        Some(Comparison {
            kind: ComparisonKind::Pair,
            functions: pair(&own).or_else(|| pair("src"))?,
            inlined: None,
        })
    }

    /// `func` and the text that the user wrote in its place.
    pub fn of_edit(module: &Module, func: &Function, edit: &str) -> Result<Comparison, String> {
        let index = module.find(&bare_name(&func.context, func.name))?;
        let original = module.print_with(index, func).map_err(|error| error.message)? + "\n";
        let lines_before = original.matches('\n').count();
        let located = |ReadError { line, message, .. }| match line.saturating_sub(lines_before) {
            0 => message,
            line => format!("line {line}: {message}"),
        };
        let both = phiscope_llvm::read(original + &renamed(edit)?).map_err(located)?;
        let count = module.functions().len();
        if both.functions().len() != count + 1 {
            return Err("the edit must define one function".to_owned());
        }
        let [old, new] = [index, count].map(|index| both.function(index).map_err(located));
        let name = old.as_ref().map_err(String::clone)?.name;
        let functions = [old?, new?].map(|mut read| {
            // The edit stands in for the original, so its recursive calls run the edit.
            read.name = name;
            read.signs = func.signs.clone();
            read
        });
        // The original declares all that it uses, so what is missing is a slip of the edit's.
        if let Some(Note::MissingGlobals(names)) =
            both.notes([count]).iter().find(|note| matches!(note, Note::MissingGlobals(_)))
        {
            return Err(format!("{} is not declared", names[0]));
        }
        Ok(Comparison { functions, kind: ComparisonKind::Edit(both.into()), inlined: None })
    }

    pub fn labels(&self) -> [&'static str; 2] {
        match self.kind {
            ComparisonKind::Step => ["Before the step", "After the step"],
            ComparisonKind::Pair => ["@src", "@tgt"],
            ComparisonKind::Edit(_) => ["The original", "Your rewrite"],
        }
    }

    /// `module` is the one on show.
    pub fn verdict(&self, module: &Module) -> Verdict {
        let [old, new] = &self.functions;
        match &self.kind {
            ComparisonKind::Step => {
                check_step_given(old, new, self.inlined.as_ref(), &Surroundings::of(module))
            }
            ComparisonKind::Pair => check_pair(old, new, &Surroundings::of(module)),
            ComparisonKind::Edit(both) => check_pair(old, new, &Surroundings::of(&**both)),
        }
    }
}

/// Only the definition is renamed. A recursive call then has the same callee on both sides.
fn renamed(edit: &str) -> Result<String, String> {
    let is_other = |line: &&str| !line.trim_start().starts_with("define");
    let start: usize = edit.split_inclusive('\n').take_while(is_other).map(str::len).sum();
    let sigil = edit[start..].find('@').ok_or("a function starts with `define` and its name")?;
    let name = start + sigil + 1;
    let (head, rest) = edit.split_at(name + usize::from(edit[name..].starts_with('"')));
    Ok(format!("{head}{EDITED}{rest}"))
}
