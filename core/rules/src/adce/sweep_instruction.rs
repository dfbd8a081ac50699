//! An instruction that the mark phase did not reach is removed, once its dead users have gone.
//!
//! ```text
//! %spare = mul i32 %n, %n
//! store i32 %n, ptr %out      →     store i32 %n, ptr %out
//! ```

use phiscope_ir::{Editor, Function, Inst, Type};

use super::marking::Marking;
use crate::rule::found;
use crate::support::dead::side_effect;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "sweep-instruction",
    title: "Remove an unmarked instruction",
    concept: "mark and sweep",
    llvm: "removeDeadInstructions",
    conditions: &[&UNMARKED],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static UNMARKED: Condition = Condition::correct(
    "unmarked",
    "It is not marked live",
    "Nothing uses the result of {inst}, but it is marked live, because it {effect}",
);

struct Unmarked(Inst);

fn find(search: &mut Search, inst: Inst) -> Option<Unmarked> {
    let func = search.func;
    if !func.is_unused(inst) || func[inst].op.is_terminator() || func[inst].op.is_pad() {
        return None;
    }
    let is_dead = search.remembered::<Marking>().is_dead(func, inst);
    // A store is there for its effect alone, so it is not near to being dead.
    if func[inst].ty == Type::Void && !is_dead {
        return None;
    }
    check!(search, UNMARKED, is_dead, inst, effect = side_effect(func, inst));
    Some(Unmarked(inst))
}

impl Rewrite for Unmarked {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Remove {inst}, because it is not marked live: neither a side effect nor the \
             function's result depends on it.",
            inst = self.0
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        edit.remove(self.0);
    }
}
