//! The processor compares by subtracting. If the program also subtracts the same two values, in
//! the same order, one machine instruction can do both.
//!
//! ```text
//! %c = icmp sgt i32 %a, %b     →     %c = icmp slt i32 %b, %a
//! %d = sub i32 %b, %a                %d = sub i32 %b, %a
//! ```

use phiscope_ir::{BinaryOp, Editor, Function, Inst, Op};

use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "swap-comparison",
    title: "Compare in the order of a subtraction",
    concept: "instruction selection",
    llvm: "swapICmpOperandsToExposeCSEOpportunities",
    conditions: &[],
    finders: &[Finder::Inst(|search, comparison| found(find(search, comparison)))],
};

/// LLVM leaves a comparison alone if its first operand has more uses than this.
const MAX_USES: usize = 128;

struct Swap {
    comparison: Inst,
    subtraction: Inst,
}

fn find(search: &mut Search, comparison: Inst) -> Option<Swap> {
    let (func, data) = (search.func, &search.func[comparison]);
    let (Op::ICmp(_), &[left, right]) = (data.op, &data.operands[..]) else { return None };
    let is_wanted = func.type_of(left).is_int() && !right.is_const() && left != right;
    (is_wanted && func.users(left).nth(MAX_USES).is_none()).then_some(())?;
    let subtractions = |operands: [_; 2]| {
        func.users(left).filter(move |&user| {
            func[user].op == Op::Binary(BinaryOp::Sub) && func[user].operands[..] == operands
        })
    };
    let subtraction = subtractions([right, left]).next()?;
    (subtractions([right, left]).count() > subtractions([left, right]).count())
        .then_some(Swap { comparison, subtraction })
}

impl Rewrite for Swap {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Order the operands of {comparison} as those of {subtraction}. The processor compares \
             by subtracting, so one instruction may then do both.",
            comparison = self.comparison,
            subtraction = self.subtraction
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let operands = edit[self.comparison].operands.clone();
        edit.set_operand(self.comparison, 0, operands[1]);
        edit.set_operand(self.comparison, 1, operands[0]);
        edit.amend(self.comparison, |data| {
            if let Op::ICmp(predicate) = &mut data.op {
                *predicate = predicate.swapped();
            }
        });
    }
}
