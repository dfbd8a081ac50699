//! A signed operation on numbers that are never negative becomes the unsigned one, which is often
//! cheaper and easier to simplify.
//!
//! ```text
//! %digit = and i32 %code, 15            %digit = and i32 %code, 15
//! %third = sdiv i32 %digit, 3     →     %third = udiv i32 %digit, 3
//! ```

use phiscope_analysis::values::Range;
use phiscope_ir::{BinaryOp, CastOp, Editor, Flags, Function, Inst, InstData, Op, Value};

use super::bounds::{Bounds, facts};
use super::ranges::is_non_negative;
use crate::rule::found;
use crate::support::build::above;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "make-unsigned",
    title: "Use the unsigned operation",
    concept: "range analysis",
    llvm: "replaceSignedInst",
    conditions: &[&NON_NEGATIVE],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static NON_NEGATIVE: Condition = Condition::correct(
    "non-negative",
    "No operand whose sign matters can be negative",
    "{inst} must stay signed, because its range does not show that {culprit} is never negative",
);

struct Unsigned {
    inst: Inst,
    op: Op,
    operands: Vec<(Value, Range)>,
}

fn find(search: &mut Search, inst: Inst) -> Option<Unsigned> {
    let (func, data) = (search.func, &search.func[inst]);
    let (op, signed_operands) = match data.op {
        Op::Cast(CastOp::SExt) => (Op::Cast(CastOp::ZExt), 1),
        Op::Cast(CastOp::SiToFp) => (Op::Cast(CastOp::UiToFp), 1),
        Op::Binary(BinaryOp::AShr) => (Op::Binary(BinaryOp::LShr), 1),
        Op::Binary(BinaryOp::SDiv) => (Op::Binary(BinaryOp::UDiv), 2),
        Op::Binary(BinaryOp::SRem) => (Op::Binary(BinaryOp::URem), 2),
        _ => return None,
    };
    let operands = search.remembered::<Bounds>().of_operands(func, inst, 0..signed_operands)?;
    let negative = operands.iter().find(|(_, range)| !is_non_negative(range));
    // C extends nearly every array index. That is a near miss only if the index has some range.
    if matches!(op, Op::Cast(_)) && operands[0].1.is_full() {
        return None;
    }
    check_none!(search, NON_NEGATIVE, negative.map(|&(value, _)| value), inst);
    Some(Unsigned { inst, op, operands })
}

impl Rewrite for Unsigned {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Replace the {signed} of {inst} with {unsigned}, because {facts}. The two give the same \
             result if no number is negative.",
            signed = Mention::code(func[self.inst].op.keyword()),
            unsigned = Mention::code(self.op.keyword()),
            inst = self.inst,
            facts = facts(func, &self.operands)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let old = &edit[self.inst];
        let flags = if let Op::Cast(_) = self.op { Flags::NNEG } else { old.flags };
        let data = InstData::new(self.op, old.ty, old.operands.clone()).with_flags(flags);
        let new = above(edit, self.inst).inst(data, self.op.keyword());
        edit.supersede(self.inst, new);
    }
}
