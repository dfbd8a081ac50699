//! An access through a select of addresses becomes a branch, with a direct access on each side.
//!
//! ```text
//! %p = select i1 %c, ptr %a, ptr %b              br i1 %c, label %then, label %else
//! store i32 %x, ptr %p                →   then:  store i32 %x, ptr %a
//!                                         else:  store i32 %x, ptr %b
//! ```
//!
//! A load that cannot trap needs no block of its own, and stays above the branch.

use phiscope_ir::{Editor, Function, Inst, Position, Value};

use super::shapes::merges::ThroughSelect;
use super::shapes::pointers::is_safe_to_load;
use crate::rule::found;
use crate::support::fork::{Fork, frozen};
use crate::support::metadata::{copy_metadata, forget_guarded_promises};
use crate::{Condition, Explanation, Finder, Knob, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "branch-on-select",
    title: "Branch instead of selecting an address",
    concept: "scalar replacement of aggregates",
    llvm: "rewriteMemOpOfSelect",
    conditions: &[&MAY_ADD_BLOCKS],
    finders: &[Finder::Inst(|search, access| found(find(search, access)))],
};

pub static PRESERVE_CFG: Knob = Knob::switch(
    "preserve-cfg",
    false,
    "Never add a branch. `modify-cfg` is another way to write `no-preserve-cfg`",
);

static MAY_ADD_BLOCKS: Condition = Condition::profitable(
    "may-add-blocks",
    "The pass may change the graph",
    "{access} would need a new branch, and the pass was told to keep the graph as it is",
)
.set_by(&PRESERVE_CFG)
.rarely_fails();

struct BranchedAccess {
    through: ThroughSelect,
    /// For each address, whether its access may run whichever is chosen.
    is_safe: [bool; 2],
}

fn find(search: &mut Search, inst: Inst) -> Option<BranchedAccess> {
    let func = search.func;
    let through = ThroughSelect::at(func, inst).filter(|it| !it.access.access.volatile)?;
    let access = through.access;
    let is_plain_load = access.stored.is_none() && access.access.is_simple();
    let is_safe =
        through.addresses.map(|it| is_plain_load && is_safe_to_load(func, access, it, inst));
    (is_safe != [true; 2]).then_some(())?;
    check!(search, MAY_ADD_BLOCKS, !search.options.is_on(&PRESERVE_CFG), access = inst);
    Some(BranchedAccess { through, is_safe })
}

impl Rewrite for BranchedAccess {
    fn explain(&self, _: &Function) -> Explanation {
        let ThroughSelect { access, condition, slot, .. } = self.through;
        Explanation::new(say!(
            "Replace {access} with a branch on {condition}, and a direct access to each address. \
             This access then no longer keeps the slot {slot} in memory.",
            access = access.inst,
            condition,
            slot
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let ThroughSelect { access, select, condition, addresses, .. } = self.through;
        let head = edit.block_of(access.inst);
        let stem = edit.stem(edit.block_name(head), "select").to_owned();
        let [then, otherwise, join] = ["then", "else", "cont"].map(|it| format!("{stem}.{it}"));
        let arms = [(0, &then), (1, &otherwise)]
            .map(|(side, name)| (!self.is_safe[side]).then_some(name.as_str()));
        // A select may choose by `undef`, but a branch may not.
        let condition = frozen(edit, condition, access.inst);
        let fork = Fork::open(edit, access.inst, condition, arms, &join);
        copy_metadata(edit, select, fork.branch, &["prof"]);
        let copies = [0, 1].map(|side| {
            let copy = edit.copy(access.inst, Position::Bottom(fork.sides[side]), |same| same);
            edit.set_operand(copy, access.address_index(), addresses[side]);
            if self.is_safe[side] {
                forget_guarded_promises(edit, copy);
            }
            Value::from(copy)
        });
        match access.stored {
            Some(_) => edit.remove(access.inst),
            None => _ = fork.merge(edit, access.inst, copies),
        }
        self.through.remove_if_unused(edit);
    }
}
