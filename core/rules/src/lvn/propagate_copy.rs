//! A use of a copy becomes a use of the original: a constant, or the variable that has held the
//! value for longest. The copy itself stays, since a later block may read it.
//!
//! ```text
//! y = x               y = x
//! z = y + 1     →     z = x + 1
//! ```
//!
//! In SSA form the original is never assigned again, so the copy goes too.

use phiscope_ir::{Editor, Function, Inst, Value};

use super::variables::{assigned_by, copied_by, read_above, read_by};
use super::{Finding, Number, Numbering};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "lvn-propagate-copy",
    title: "Use the original in place of a copy",
    concept: "copy propagation",
    llvm: "simplifyCastInst",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

enum Copied {
    /// `original` is a constant or another variable.
    Read {
        read: Inst,
        variable: Inst,
        number: Number,
        original: Value,
    },
    InSsaForm {
        copy: Inst,
        original: Value,
    },
}

fn find(search: &mut Search, inst: Inst) -> Option<Copied> {
    let func = search.func;
    if let Some(original) = copied_by(func, inst) {
        let is_statement =
            func.only_user(inst).is_some_and(|user| assigned_by(func, user).is_some());
        return (!is_statement).then_some(Copied::InSsaForm { copy: inst, original });
    }
    let variable = read_by(func, inst).filter(|_| !func.is_unused(inst))?;
    let numbering = search.remembered::<Numbering>();
    let &Finding::Copy { number, original } = numbering.finding(inst)? else { return None };
    Some(Copied::Read { read: inst, variable, number, original })
}

impl Rewrite for Copied {
    fn explain(&self, func: &Function) -> Explanation {
        let (inst, reason) = match *self {
            Copied::Read { read, variable, number, original } => {
                let template = match original.is_const() {
                    true => {
                        "Use {original} in place of {variable}, because {variable} holds the value number {number}, which is that constant."
                    }
                    false => {
                        "Use {original} in place of {variable}, because both hold the value number {number}, and {original} had it first."
                    }
                };
                (read, say!(template, original, variable, number))
            }
            Copied::InSsaForm { copy, original } => {
                let template = "Use {original} in place of {copy}, which is only a copy of it.";
                (copy, say!(template, original, copy))
            }
        };
        let spotlight = std::iter::once(inst).chain(func.users(inst)).map(Into::into).collect();
        Explanation { reason, spotlight }
    }

    fn apply(&self, edit: &mut Editor) {
        match *self {
            Copied::Read { read, original: Value::Inst(variable), .. } => {
                let original = read_above(edit, read, variable);
                edit.replace(read, original);
            }
            Copied::Read { read: inst, original, .. }
            | Copied::InSsaForm { copy: inst, original } => edit.replace(inst, original),
        }
    }
}
