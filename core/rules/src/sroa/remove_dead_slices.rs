//! The uses of a slot that cannot matter are removed, so that they do not get in the way.
//!
//! ```text
//! %a = alloca [2 x i32]                         %a = alloca [2 x i32]
//! %past = getelementptr i8, ptr %a, i64 8   →
//! store i32 0, ptr %past
//! ```

use phiscope_ir::{Editor, Function, Inst};

use super::shapes::pointers::{remove_unused, remove_with_operands};
use super::shapes::slices::{Futility, Slices};
use crate::rule::found;
use crate::{Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-dead-slices",
    title: "Remove the useless accesses of a slot",
    concept: "dead-code elimination",
    llvm: "AllocaSlices::SliceBuilder::markAsDead",
    conditions: &[],
    finders: &[Finder::Inst(|search, slot| found(find(search, slot)))],
};

struct DeadSlices {
    slot: Inst,
    dead: Vec<(Inst, Futility)>,
    dead_operands: Vec<(Inst, usize)>,
}

fn find(search: &mut Search, slot: Inst) -> Option<DeadSlices> {
    // LLVM leaves a slot alone unless it knows every access.
    let slices = Slices::of(search.func, slot).filter(|it| it.obstacles().next().is_none())?;
    let Slices { dead, dead_operands, .. } = slices;
    (dead.len() + dead_operands.len() > 0).then_some(DeadSlices { slot, dead, dead_operands })
}

impl Rewrite for DeadSlices {
    fn explain(&self, _: &Function) -> Explanation {
        let those = |wanted| self.dead.iter().filter(move |it| it.1 == wanted).map(|it| it.0);
        let groups: [(Vec<Inst>, _); 4] = [
            (those(Futility::UnusedAddress).collect(), "nothing is accessed through {uses}"),
            (
                those(Futility::OutOfBounds).collect(),
                "{uses} {uses|goes|go} outside the slot, which is undefined behaviour",
            ),
            (those(Futility::ChangesNothing).collect(), "{uses} {uses|changes|change} no byte"),
            (
                self.dead_operands.iter().map(|&(merge, _)| merge).collect(),
                "{uses} cannot lead to a byte of the slot",
            ),
        ];
        let present = groups.iter().filter(|(uses, _)| !uses.is_empty());
        let reasons = Mention::list(present.map(|(uses, template)| say!(*template, uses)));
        Explanation::new(say!(
            "Remove {count|a use|some uses} of the slot {slot}, because {reasons}.",
            count = self.dead.len() + self.dead_operands.len(),
            slot = self.slot,
            reasons
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let mut leftovers = Vec::new();
        for &(merge, index) in &self.dead_operands {
            leftovers.push(edit[merge].operands[index]);
            edit.set_operand(merge, index, edit.context.poison(edit[merge].ty));
        }
        remove_with_operands(edit, &Vec::from_iter(self.dead.iter().map(|&(user, _)| user)));
        remove_unused(edit, leftovers);
    }
}
