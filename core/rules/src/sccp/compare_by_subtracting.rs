//! A three-way comparison gives -1, 0 or 1. So does a subtraction, if its operands differ by at
//! most 1.
//!
//! ```text
//! ; %a and %b are 0 or 1
//! %order = call i32 @llvm.scmp(i32 %a, i32 %b)     →     %order = sub nsw i32 %a, %b
//! ```

use std::cmp::Ordering;

use phiscope_analysis::CallSite;
use phiscope_analysis::values::Range;
use phiscope_ir::{
    BinaryOp, CastOp, Editor, Flags, Function, Inst, InstData, Int, IntPredicate, Op, Value,
};

use super::bounds::{Bounds, facts};
use super::lattice::range_bits;
use crate::rule::found;
use crate::support::build::above;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "compare-by-subtracting",
    title: "Compare by subtracting",
    concept: "range analysis",
    llvm: "simplifyInstsInBlock",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Difference {
    call: Inst,
    signed: bool,
    operands: Vec<(Value, Range)>,
    resize: Option<CastOp>,
}

fn find(search: &mut Search, inst: Inst) -> Option<Difference> {
    let (func, data) = (search.func, &search.func[inst]);
    let result_bits = range_bits(func, data.ty).filter(|_| matches!(data.op, Op::Call(_)))?;
    let call = CallSite::of(func, inst)?;
    let signed = call.is_intrinsic("scmp");
    let (&[x, y], true) = (call.args(), signed || call.is_intrinsic("ucmp")) else { return None };
    let operands = search.remembered::<Bounds>().of_operands(func, inst, 0..2)?;
    let (left, right, ty) = (&operands[0].1, &operands[1].1, func.type_of(x));
    let bits = left.bits();
    if bits == 1
        || ty != func.type_of(y)
        || data.ty != func.context.shaped_like(ty, func.context.scalar_type(data.ty))
    {
        return None;
    }
    let (one, at_most) =
        (Int::one(bits), if signed { IntPredicate::Sle } else { IntPredicate::Ule });
    let is_small = |range: &Range| range.size().is_some_and(|size| size <= 3);
    let are_close = is_small(left)
        && is_small(right)
        && right.minus(&one).decides(at_most, left) == Some(true)
        && left.decides(at_most, &right.plus(&one)) == Some(true);
    let resize = match result_bits.cmp(&bits) {
        Ordering::Less => Some(CastOp::Trunc),
        Ordering::Equal => None,
        Ordering::Greater => Some(CastOp::SExt),
    };
    are_close.then_some(Difference { call: inst, signed, operands, resize })
}

impl Rewrite for Difference {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Replace the three-way comparison {call} with a subtraction, because {facts}. So the \
             difference is -1, 0 or 1.",
            call = self.call,
            facts = facts(func, &self.operands)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let (x, y, result) = (self.operands[0].0, self.operands[1].0, edit[self.call].ty);
        let flags = if self.signed { Flags::NSW } else { Flags::empty() };
        let sub =
            InstData::new(Op::Binary(BinaryOp::Sub), edit.type_of(x), [x, y]).with_flags(flags);
        let mut build = above(edit, self.call);
        let mut new = build.inst(sub, "difference");
        if let Some(cast) = self.resize {
            new = build.inst(InstData::new(Op::Cast(cast), result, [new.into()]), "order");
        }
        edit.supersede(self.call, new);
    }
}
