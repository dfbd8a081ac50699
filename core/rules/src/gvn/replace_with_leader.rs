//! An instruction is replaced with an earlier value that has the same value number.
//!
//! ```text
//! %x = add i32 %a, %b            %x = add i32 %a, %b
//! %y = add i32 %b, %a      →
//! %z = mul i32 %x, %y            %z = mul i32 %x, %x
//! ```

use phiscope_ir::{Editor, Function, Inst, Op};

use super::numbers::Leader;
use super::progress::with_numbering;
use super::promises::weaken;
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "replace-with-leader",
    title: "Merge two equal values",
    concept: "value numbering",
    llvm: "processInstruction",
    conditions: &[&DOMINATES],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static DOMINATES: Condition = Condition::possible(
    "dominates",
    "{other} is known on every path to {inst}",
    "{other} has the same value number as {inst}, but is not computed on every path to it",
)
.obvious();

struct Redundant {
    inst: Inst,
    leader: Leader,
}

fn find(search: &mut Search, inst: Inst) -> Option<Redundant> {
    let func = search.func;
    let (leader, other) = with_numbering(search, |numbering| {
        let leader = numbering.replacement(inst);
        let earlier = || numbering.leaders(func, numbering.known_number(inst.into())?).next();
        Some((leader, leader.or_else(earlier)?.value)).filter(|&(_, other)| other != inst)
    })?;
    check!(search, DOMINATES, leader.is_some(), inst, other);
    Some(Redundant { inst, leader: leader? })
}

impl Rewrite for Redundant {
    fn explain(&self, func: &Function) -> Explanation {
        let (inst, leader) = (self.inst, self.leader.value);
        if let Some(test) = self.leader.shown_by {
            let reason = say!(
                "Replace {inst} with {leader}, because {test} in {block} has shown that a value with \
                 the same number is {leader} here.",
                inst,
                leader,
                test,
                block = func.block_of(test)
            );
            return Explanation::new(reason);
        }
        let sameness = match func[inst].op {
            Op::GetElementPtr { .. } => "both add the same offset to the same pointer",
            Op::Call(_) => {
                "both make the same call, which writes no memory and reads none that has changed"
            }
            _ => "both do the same operation on the same values",
        };
        let loses =
            leader.as_inst().is_some_and(|kept| !func[inst].flags.contains(func[kept].flags));
        Explanation::new(say!(
            "Replace {inst} with {leader}, because they have the same value number: {sameness}.{loss}",
            inst,
            leader,
            sameness,
            loss = loses.then(|| say!(" {leader} keeps only the flags that both have.", leader))
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        if let Some(kept) = self.leader.value.as_inst() {
            weaken(edit, kept, self.inst);
        }
        edit.replace(self.inst, self.leader.value);
    }
}
