//! A store is removed if the next store in its block overwrites it before anything can read it.
//!
//! ```text
//! store i32 0, ptr %p
//! store i32 %n, ptr %p     →     store i32 %n, ptr %p
//! ```

use phiscope_analysis::{is_expression, may_read, may_throw};
use phiscope_ir::{Editor, Function, Inst, Op};

use super::conditions::PLAIN;
use super::role::is_marker;
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-overwritten-store",
    title: "Remove an overwritten store",
    concept: "dead store",
    llvm: "EarlyCSE::overridingStores",
    conditions: &[&PLAIN, &NOT_READ, &LAST_STORE],
    finders: &[Finder::Inst(|search, store| found(find(search, store)))],
};

static NOT_READ: Condition = Condition::correct(
    "not-read",
    "Nothing between the two stores can read memory",
    "{earlier} is overwritten, but {culprit} comes first, and {effect}",
)
.obvious();

static LAST_STORE: Condition = Condition::profitable(
    "last-store",
    "No other store comes between the two",
    "{earlier} is overwritten, but {culprit} comes first, and early-cse remembers only the last \
     store",
);

/// How many stores "why not" looks back over. The pass looks at one.
const MAX_STORES: usize = 4;

struct Overwritten {
    earlier: Inst,
    later: Inst,
}

fn find(search: &mut Search, later: Inst) -> Option<Overwritten> {
    let func = search.func;
    let is_store = |&inst: &Inst| matches!(func[inst].op, Op::Store(_));
    let target = |store: Inst| (func[store].operands[1], func.type_of(func[store].operands[0]));
    if !is_store(&later) {
        return None;
    }
    let mut stores = func.insts_before(later).filter(is_store).take(MAX_STORES);
    let last = stores.next()?;
    search.shortcut(target(last) == target(later))?;
    let earlier = [last].into_iter().chain(stores).find(|&store| target(store) == target(later))?;

    let is_ordered =
        |&store: &Inst| matches!(func[store].op, Op::Store(access) if !access.is_unordered());
    let ordered = [earlier, later].into_iter().find(is_ordered);
    // Only the first store would go, so the second being volatile is no near miss.
    if ordered == Some(later) {
        return None;
    }
    check!(search, PLAIN, ordered.is_none(), inst = earlier);
    let mut between = func.insts_after(earlier).take_while(|&inst| inst != later);
    let reads = |inst| may_read(func, inst) && !is_marker(func, inst) && !is_expression(func, inst);
    let reader = between.find(|&inst| reads(inst) || may_throw(func, inst));
    let effect = match reader.is_some_and(reads) {
        true => "it may read the value",
        false => "it may throw an exception to code that reads the value",
    };
    check_none!(search, NOT_READ, reader, earlier, effect);
    check_none!(search, LAST_STORE, (last != earlier).then_some(last), earlier);
    Some(Overwritten { earlier, later })
}

impl Rewrite for Overwritten {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Remove {earlier}, because a later store overwrites its value before anything can \
             read it.",
            earlier = self.earlier
        ))
        .lighting([self.later])
    }

    fn apply(&self, edit: &mut Editor) {
        edit.remove(self.earlier);
    }
}
