//! An instruction that nothing uses, and that has no side effect, is removed. Its operands may
//! then be unused, and each is removed in a step of its own.
//!
//! ```text
//! %twice = shl i32 %n, 1               %twice = shl i32 %n, 1
//! %spare = add i32 %twice, 1     →
//! ret i32 %n                           ret i32 %n
//! ```

use phiscope_analysis::is_removable;
use phiscope_ir::{Editor, Function, Inst, Type};

use crate::rule::found;
use crate::support::dead::side_effect;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-unused-instruction",
    title: "Remove one unused instruction",
    concept: "dead-code elimination",
    llvm: "DCEInstruction",
    conditions: &[&NO_EFFECT],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static NO_EFFECT: Condition = Condition::correct(
    "no-effect",
    "It has no side effect",
    "Nothing uses the result of {inst}, but it {effect}",
);

struct Unused(Inst);

fn find(search: &mut Search, inst: Inst) -> Option<Unused> {
    let func = search.func;
    if !func.is_unused(inst) || func[inst].op.is_terminator() || func[inst].op.is_pad() {
        return None;
    }
    let removable = is_removable(func, inst);
    // A store is there for its effect alone, so it is not near to being dead.
    if func[inst].ty == Type::Void && !removable {
        return None;
    }
    check!(search, NO_EFFECT, removable, inst, effect = side_effect(func, inst));
    Some(Unused(inst))
}

impl Rewrite for Unused {
    fn explain(&self, func: &Function) -> Explanation {
        let inst = self.0;
        let mut freed = Vec::new();
        for operand in func[inst].operands.iter().filter_map(|operand| operand.as_inst()) {
            if func.users(operand).all(|user| user == inst) && !freed.contains(&operand) {
                freed.push(operand);
            }
        }
        let why = match func[inst].ty {
            Type::Void => "it has no effect",
            _ => "it is never used and has no side effect",
        };
        Explanation::new(say!(
            "Remove {inst}, because {why}.\
             {freed|| This was the last use of | This was the last use of }{freed}{freed||.|.}",
            inst,
            why,
            freed = &freed
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        edit.remove(self.0);
    }
}
