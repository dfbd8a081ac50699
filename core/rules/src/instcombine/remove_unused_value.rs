//! An instruction that nothing uses, and that does nothing else, goes. So does whatever was
//! computed only for it.
//!
//! ```text
//! %spare = add i32 %n, 1     →
//! ret i32 %n                       ret i32 %n
//! ```

use phiscope_analysis::is_dead;

use crate::instsimplify::remove_dead_instruction;
use crate::{Finder, Rule, Site};

pub static RULE: Rule = Rule {
    id: "remove-unused-value",
    title: "Remove an unused instruction",
    concept: "dead-code elimination",
    llvm: "InstCombinerImpl::eraseInstFromFunction",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| {
        is_dead(search.func, inst).then_some(())?;
        remove_dead_instruction::RULE.rewrite_at(&mut search.quietly(), Site::Inst(inst))
    })],
};
