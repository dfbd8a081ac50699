//! Often only some bits of a value can affect the result that it is used for. A simpler value that
//! agrees with it in those bits takes its place.
//!
//! ```text
//! %marked = or i32 %n, 256
//! %low = trunc i32 %marked to i8     →     %low = trunc i32 %n to i8
//! ```

use phiscope_ir::{BinaryOp, CastOp, Flags, Function, Inst, Int, IntPredicate, Op};

use super::shapes::demanded::{Demand, Simpler};
use super::shapes::{Edit, Edits, at, comparison_with_constant};
use crate::rule::found;
use crate::{Finder, Mention, Rule, Search};

pub static RULE: Rule = Rule {
    id: "ignore-unused-bits",
    title: "Ignore bits that do not matter",
    concept: "demanded bits",
    llvm: "InstCombinerImpl::SimplifyDemandedUseBits",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

/// Wider integers are rare, and slow to reason about.
const MAX_BITS: u32 = 128;

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let func = search.func;
    let is_comparison = match func[inst].op {
        Op::ICmp(_) => true,
        Op::Binary(BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::URem) => return None,
        Op::Binary(_) | Op::Cast(CastOp::Trunc) => false,
        _ => return None,
    };
    let width = func.type_of(func[inst].operands[0]).int_bits().filter(|&bits| bits <= MAX_BITS)?;
    let (simpler, plan) = at(search, inst, |_, query| {
        let mut demand = Demand::new(query);
        let simpler = match is_comparison {
            true => demand.of_operand(inst, 0, &compared_bits(func, inst, width)?),
            false => demand.of_result(inst, &Int::all_ones(func[inst].ty.int_bits()?)),
        };
        Some((simpler?, demand.plan))
    })?;

    let Simpler { old, new, demanded, operand, affected } = simpler;
    // A flag is a promise about all the bits.
    let mut edits =
        Vec::from_iter(affected.into_iter().map(|user| Edit::SetFlags(user, Flags::empty())));
    let replacement = match plan.index_of(new) {
        Some(index) => Mention::code(plan.insts[index].data.op.keyword()),
        None => new.into(),
    };
    let reason = match operand {
        None => say!(
            "Replace {inst} with {replacement}, because the bits that are known make them equal.",
            inst,
            replacement
        ),
        Some((user, _)) => say!(
            "Use {replacement} in place of {old} in {user}. They are equal in the bits {mask}, and \
             no other bit can affect {inst}.",
            replacement,
            old,
            user,
            inst,
            mask = Mention::code(format!("0x{}", demanded.to_string_radix(16)))
        ),
    };
    edits.push(match (operand, plan.index_of(new), old.as_inst()) {
        (Some((user, index)), None, _) => Edit::SetOperand(user, index, new),
        (.., old) => Edit::Replace(old?, new),
    });
    Some(Edits { inst, plan, edits, reason })
}

/// The bits of its left operand that can affect the result of a comparison.
fn compared_bits(func: &Function, inst: Inst, width: u32) -> Option<Int> {
    let (predicate, _, bound) = comparison_with_constant(func, inst.into())?;
    Some(match predicate {
        IntPredicate::Slt if bound.is_zero() => Int::signed_min(width),
        IntPredicate::Sgt if bound.is_all_ones() => Int::signed_min(width),
        IntPredicate::Ult => !&Int::low_bits(width, bound.trailing_zeros()),
        IntPredicate::Ugt => !&Int::low_bits(width, (!bound).trailing_zeros()),
        _ => return None,
    })
}
