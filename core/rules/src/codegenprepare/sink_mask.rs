//! The processor can test some bits of a value in one instruction, but only if the code generator
//! finds the `and` in the same block as its comparison with zero.
//!
//! ```text
//! entry:  %bit = and i32 %flags, 4           entry:  …
//! later:  %off = icmp eq i32 %bit, 0    →    later:  %bit1 = and i32 %flags, 4
//!                                                    %off = icmp eq i32 %bit1, 0
//! ```

use phiscope_analysis::{TargetFeatures, distinct};
use phiscope_ir::{BinaryOp, Editor, Function, Inst, Op, Position};

use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "sink-mask",
    title: "Copy an `and` to the tests of it",
    concept: "code sinking",
    llvm: "sinkAndCmp0Expression",
    conditions: &[&ONLY_TESTED, &NO_MORE_REGISTERS],
    finders: &[Finder::Inst(|search, mask| found(find(search, mask)))],
};

static ONLY_TESTED: Condition = Condition::profitable(
    "only-tested",
    "{mask} is only compared with zero",
    "{culprit} needs the value of {mask}, so that would still have to be computed",
);
static NO_MORE_REGISTERS: Condition = Condition::profitable(
    "no-more-registers",
    "Moving it keeps no more values in registers",
    "Only {mask} uses its two operands, so moving it would keep two values in registers, not one",
);

struct SinkMask {
    mask: Inst,
    tests: Vec<Inst>,
}

fn find(search: &mut Search, mask: Inst) -> Option<SinkMask> {
    let (func, data) = (search.func, &search.func[mask]);
    (data.op == Op::Binary(BinaryOp::And) && data.ty.is_int()).then_some(())?;
    let is_test = |&user: &Inst| {
        matches!(func[user].op, Op::ICmp(_)) && func.context.is_zero(func[user].operands[1])
    };
    let tests: Vec<Inst> = func.users(mask).filter(is_test).collect();
    let is_apart = tests.iter().any(|&test| func.block_of(test) != func.block_of(mask));
    ((is_apart || tests.len() > 1 || func.is_unused(mask))
        && TargetFeatures::of(func).has_bit_tests)
        .then_some(())?;
    check_none!(search, ONLY_TESTED, func.users(mask).find(|user| !is_test(user)), mask);
    let frees_both = data.operands.iter().all(|&operand| func.only_user(operand).is_some());
    check!(search, NO_MORE_REGISTERS, !frees_both, mask);
    Some(SinkMask { mask, tests })
}

impl Rewrite for SinkMask {
    fn explain(&self, func: &Function) -> Explanation {
        let template = if self.tests.is_empty() {
            "Remove {mask}. It would be copied to each comparison of it, but nothing uses it."
        } else {
            "Copy {mask} to each comparison of it with zero, in {blocks}. The processor can do an \
             `and` and such a comparison in one instruction."
        };
        Explanation::new(say!(
            template,
            mask = self.mask,
            blocks = &distinct(self.tests.iter().rev().map(|&test| func.block_of(test)))
        ))
        .lighting(self.tests.iter().copied())
    }

    fn apply(&self, edit: &mut Editor) {
        for &test in &self.tests {
            let is_near = edit.block_of(test) == edit.block_of(self.mask);
            let place = Position::Before(if is_near { self.mask } else { test });
            let copy = edit.copy(self.mask, place, |same| same);
            edit.set_operand(test, 0, copy.into());
        }
        if edit.is_unused(self.mask) {
            edit.remove(self.mask);
        }
    }
}
