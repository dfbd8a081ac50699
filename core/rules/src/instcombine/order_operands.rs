//! Where the order of two operands does not matter, the simpler one goes on the right. So each law
//! need be written for one order only.
//!
//! ```text
//! %next = add i32 1, %n          →     %next = add i32 %n, 1
//! %big = icmp slt i32 9, %n      →     %big = icmp sgt i32 %n, 9
//! ```

use phiscope_analysis::CallSite;
use phiscope_analysis::values::as_not;
use phiscope_ir::{BinaryOp, Function, Inst, Op, Value};

use super::shapes::{Edit, Edits};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "order-operands",
    title: "Order the operands",
    concept: "canonical form",
    llvm: "InstCombiner::getComplexity",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

const COMMUTATIVE_INTRINSICS: &[&str] = &[
    "smax",
    "smin",
    "umax",
    "umin",
    "fmuladd",
    "sadd.with.overflow",
    "uadd.with.overflow",
    "smul.with.overflow",
    "umul.with.overflow",
];

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, data) = (search.func, &search.func[inst]);
    let [left, right, ..] = data.operands[..] else { return None };
    let op = match data.op {
        Op::Binary(op) if op.is_commutative() => data.op,
        Op::ICmp(predicate) => Op::ICmp(predicate.swapped()),
        Op::FCmp(predicate) => Op::FCmp(predicate.swapped()),
        Op::Call(_) if left.is_const() && !right.is_const() => {
            let call = CallSite::of(func, inst)?;
            let is_plain =
                call.call.signature.param_attrs.windows(2).all(|pair| pair[0] == pair[1]);
            let commutes = COMMUTATIVE_INTRINSICS.iter().any(|name| call.is_intrinsic(name));
            (commutes && is_plain && func.type_of(left) == func.type_of(right))
                .then_some(data.op)?
        }
        _ => return None,
    };
    if complexity(func, left) >= complexity(func, right) {
        return None;
    }
    let kind = if left.is_const() { "a constant" } else { "a cast or a negation" };
    let edits = vec![
        Edit::SetOperand(inst, 0, right),
        Edit::SetOperand(inst, 1, left),
        Edit::SetOp(inst, op),
    ];
    let reason = say!(
        "Move {left} to the right side of {inst}, because that is where LLVM keeps {kind}.",
        left,
        inst,
        kind
    );
    Some(Edits::new(func, inst, edits, reason))
}

fn complexity(func: &Function, value: Value) -> u8 {
    match func.definition(value).map(|data| (data.op, &data.operands)) {
        _ if value.is_const() => u8::from(!func.context.is_undef_or_poison(value)),
        Some((Op::Cast(_) | Op::FNeg, _)) => 2,
        Some((Op::Binary(BinaryOp::Sub), operands)) if func.context.is_zero(operands[0]) => 2,
        _ if as_not(func, value).is_some() => 2,
        _ => 3,
    }
}
