//! An instruction gets a flag that is known to be true of it. Later laws can then rely on the flag.
//!
//! ```text
//! %wide = zext i8 %byte to i32           %wide = zext i8 %byte to i32
//! %next = add i32 %wide, 1         →     %next = add nsw i32 %wide, 1
//! ```

use phiscope_analysis::values::law::{FLAG_LAWS, Peephole};
use phiscope_ir::{Editor, Flags, Function, Inst};

use super::shapes::at;
use crate::rule::found;
use crate::{Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "add-flag",
    title: "Add a flag",
    concept: "range analysis",
    llvm: "InstCombinerImpl::visit",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct AddFlag {
    inst: Inst,
    law: &'static Peephole,
    flag: Flags,
}

fn find(search: &mut Search, inst: Inst) -> Option<AddFlag> {
    let (law, instance) = at(search, inst, |_, query| FLAG_LAWS.first(query, inst))?;
    Some(AddFlag { inst, law, flag: instance.same_but_for_flags(search.func, inst)? })
}

impl Rewrite for AddFlag {
    fn explain(&self, _: &Function) -> Explanation {
        let names = self.flag.iter_names().map(|(name, _)| Mention::code(name.to_lowercase()));
        Explanation::new(say!(
            "Add the flag {flag} to {inst}, by the law {statement}. It applies because {words}.",
            flag = Mention::list(names),
            inst = self.inst,
            statement = Mention::code(&self.law.statement),
            words = Mention::list(self.law.conditions.iter().map(|needed| needed.words(true)))
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        edit.amend(self.inst, |data| data.flags |= self.flag);
    }
}
