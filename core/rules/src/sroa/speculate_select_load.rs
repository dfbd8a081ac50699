//! A load through a select of addresses becomes a select between two loads.
//!
//! ```text
//! %p = select i1 %c, ptr %a, ptr %b       %x.true = load i32, ptr %a
//! %x = load i32, ptr %p              →    %x.false = load i32, ptr %b
//!                                         %x = select i1 %c, i32 %x.true, i32 %x.false
//! ```
//!
//! Each slot is then loaded directly, and can be promoted.

use phiscope_ir::{Editor, Function, Inst, InstData, Op, Value};

use super::shapes::conditions::NOT_VOLATILE;
use super::shapes::emit::{Emit, stem};
use super::shapes::merges::ThroughSelect;
use super::shapes::pointers::{LoadOrStore, is_safe_to_load};
use crate::rule::found;
use crate::support::build::above;
use crate::support::metadata::copy_metadata;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "speculate-select-load",
    title: "Load from both addresses of a select",
    concept: "speculation",
    llvm: "speculateSelectInstLoads",
    conditions: &[&NOT_VOLATILE, &BOTH_SAFE],
    finders: &[Finder::Inst(|search, load| found(find(search, load)))],
};

static BOTH_SAFE: Condition = Condition::correct(
    "both-safe-to-load",
    "Neither load can trap",
    "A load from {culprit} may trap when {select} chooses the other address",
);

struct SelectLoad(ThroughSelect);

fn find(search: &mut Search, load: Inst) -> Option<SelectLoad> {
    let func = search.func;
    let through = ThroughSelect::at(func, load)?;
    let ThroughSelect { access, select, addresses, .. } = through;
    (access.stored.is_none() && access.access.ordering.is_none()).then_some(())?;
    check!(search, NOT_VOLATILE, !access.access.volatile, access = load);
    let may_trap = addresses.into_iter().find(|&it| !is_safe_to_load(func, access, it, load));
    check_none!(search, BOTH_SAFE, may_trap, select);
    Some(SelectLoad(through))
}

impl Rewrite for SelectLoad {
    fn explain(&self, _: &Function) -> Explanation {
        let ThroughSelect { access, addresses: [first, second], slot, .. } = self.0;
        Explanation::new(say!(
            "Replace {load} with loads from both {first} and {second}, and a select between their \
             values. This load then no longer keeps the slot {slot} in \
             memory.",
            load = access.inst,
            first,
            second,
            slot
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let ThroughSelect { access, select, condition, addresses, .. } = self.0;
        let LoadOrStore { inst: load, ty, access, .. } = access;
        let mut emit = Emit { stem: stem(edit, load), below: load, edit };
        let [if_true, if_false] = [(0, "true"), (1, "false")].map(|(side, ending)| {
            let copy = emit.load(ty, addresses[side], access, ending);
            emit.edit.note_copy(load, copy);
            Value::from(copy)
        });
        let data = InstData::new(Op::Select, ty, [condition, if_true, if_false]);
        let chosen = above(edit, load).inst(data, "loaded");
        copy_metadata(edit, select, chosen, &["prof", "unpredictable"]);
        edit.supersede(load, chosen);
        self.0.remove_if_unused(edit);
    }
}
