//! An `and` that keeps the low bits changes nothing if its operand has no others.
//!
//! ```text
//! %day = urem i32 %count, 7           %day = urem i32 %count, 7
//! %byte = and i32 %day, 255     →
//! ret i32 %byte                       ret i32 %day
//! ```

use phiscope_analysis::values::Range;
use phiscope_ir::{BinaryOp, Editor, Function, Inst, Op, Value};

use super::bounds::{Bounds, facts, literal};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-mask",
    title: "Remove a mask that clears no bit",
    concept: "range analysis",
    llvm: "simplifyInstsInBlock",
    conditions: &[&WITHIN_MASK],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static WITHIN_MASK: Condition = Condition::correct(
    "within-mask",
    "{masked} is never greater than the mask",
    "The mask of {inst} is needed, because the range of {masked} has numbers above {mask}",
)
.obvious();

struct Mask {
    inst: Inst,
    masked: (Value, Range),
}

fn find(search: &mut Search, inst: Inst) -> Option<Mask> {
    let (func, data) = (search.func, &search.func[inst]);
    let (Op::Binary(BinaryOp::And), &[masked, mask]) = (data.op, &data.operands[..]) else {
        return None;
    };
    let most =
        literal(func, mask).filter(|int| !int.is_zero() && (*int & &int.plus(1)).is_zero())?;
    let (_, range) = search.remembered::<Bounds>().of_operand(func, inst, 0)?;
    let is_within = range.max(false).unsigned_cmp(most).is_le();
    if range.is_full() && !is_within {
        return None;
    }
    check!(search, WITHIN_MASK, is_within, inst, masked, mask);
    Some(Mask { inst, masked: (masked, range) })
}

impl Rewrite for Mask {
    fn explain(&self, func: &Function) -> Explanation {
        let reason = say!(
            "Replace {inst} with {masked}, because {facts}, so the mask {mask} clears no bit.",
            inst = self.inst,
            masked = self.masked.0,
            facts = facts(func, std::slice::from_ref(&self.masked)),
            mask = func[self.inst].operands[1]
        );
        Explanation::new(reason).lighting(func.users(self.inst))
    }

    fn apply(&self, edit: &mut Editor) {
        edit.replace(self.inst, self.masked.0);
    }
}
