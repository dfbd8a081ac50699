//! A second load through one pointer is replaced by the first, if memory has not changed.
//!
//! ```text
//! %first = load i32, ptr %p            %first = load i32, ptr %p
//! %again = load i32, ptr %p      →
//! %sum = add i32 %first, %again        %sum = add i32 %first, %first
//! ```

use phiscope_ir::{Editor, Function, Inst, Op};

use super::Lookup;
use super::conditions::{DOMINATES, PLAIN, SAME_TYPE, UNCHANGED, check_load, why_unchanged};
use crate::rule::found;
use crate::support::reuse::weaken_for_reuse;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "reuse-earlier-load",
    title: "Reuse an earlier load",
    concept: "redundant-load elimination",
    llvm: "EarlyCSE::getMatchingValue",
    conditions: &[&DOMINATES, &SAME_TYPE, &PLAIN, &UNCHANGED],
    finders: &[Finder::Inst(|search, load| found(find(search, load)))],
};

struct LoadedAgain(Lookup);

fn find(search: &mut Search, load: Inst) -> Option<LoadedAgain> {
    let Op::Load(_) = search.func[load].op else { return None };
    let lookup = Lookup::of(search, load)?;
    let Op::Load(_) = search.func[lookup.entry.inst].op else { return None };
    check_load(search, lookup)?;
    Some(LoadedAgain(lookup))
}

impl Rewrite for LoadedAgain {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Replace the load {load} with the earlier load {earlier}, because both read the same \
             address and {unchanged}.",
            load = self.0.inst,
            earlier = self.0.entry.inst,
            unchanged = why_unchanged(self.0)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        weaken_for_reuse(edit, self.0.entry.inst, self.0.inst);
        edit.replace(self.0.inst, self.0.entry.inst);
    }
}
