//! A store that writes back what was just loaded from the same address changes nothing.
//!
//! ```text
//! %old = load i32, ptr %p            %old = load i32, ptr %p
//! store i32 %old, ptr %p       →
//! ```

use phiscope_ir::{Editor, Function, Inst, Op};

use super::Lookup;
use super::conditions::{PLAIN, UNCHANGED, check_unchanged, why_unchanged};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-store-of-loaded-value",
    title: "Remove a store that changes nothing",
    concept: "dead store",
    llvm: "EarlyCSE::getMatchingValue",
    conditions: &[&PLAIN, &UNCHANGED],
    finders: &[Finder::Inst(|search, store| found(find(search, store)))],
};

struct WrittenBack(Lookup);

fn find(search: &mut Search, store: Inst) -> Option<WrittenBack> {
    let data = &search.func[store];
    let Op::Store(access) = data.op else { return None };
    let lookup = Lookup::of(search, store)
        .filter(|lookup| lookup.is_in_scope && data.operands[0] == lookup.entry.inst)?;
    check!(search, PLAIN, access.is_unordered(), inst = store);
    check_unchanged(search, lookup)?;
    Some(WrittenBack(lookup))
}

impl Rewrite for WrittenBack {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Remove {store}, because its value is already there: {load} was loaded from that \
             address, and {unchanged}.",
            store = self.0.inst,
            load = self.0.entry.inst,
            unchanged = why_unchanged(self.0)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        edit.remove(self.0.inst);
    }
}
