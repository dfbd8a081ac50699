//! A load that follows a store through the same pointer gives the value that was stored.
//!
//! ```text
//! store i32 %n, ptr %p               store i32 %n, ptr %p
//! %back = load i32, ptr %p     →
//! ret i32 %back                      ret i32 %n
//! ```

use phiscope_ir::{Editor, Function, Inst, Op};

use super::Lookup;
use super::conditions::{
    DOMINATES, PLAIN, SAME_TYPE, UNCHANGED, check_load, value_of, why_unchanged,
};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "reuse-stored-value",
    title: "Reuse the value that was stored",
    concept: "redundant-load elimination",
    llvm: "EarlyCSE::getMatchingValue",
    conditions: &[&DOMINATES, &SAME_TYPE, &PLAIN, &UNCHANGED],
    finders: &[Finder::Inst(|search, load| found(find(search, load)))],
};

struct Stored(Lookup);

fn find(search: &mut Search, load: Inst) -> Option<Stored> {
    let Op::Load(_) = search.func[load].op else { return None };
    let lookup = Lookup::of(search, load)?;
    let Op::Store(_) = search.func[lookup.entry.inst].op else { return None };
    check_load(search, lookup)?;
    Some(Stored(lookup))
}

impl Rewrite for Stored {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Replace the load {load} with {value}, because {store} wrote that value and \
             {unchanged}.",
            load = self.0.inst,
            value = value_of(func, self.0.entry.inst),
            store = self.0.entry.inst,
            unchanged = why_unchanged(self.0)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        edit.replace(self.0.inst, value_of(edit, self.0.entry.inst));
    }
}
