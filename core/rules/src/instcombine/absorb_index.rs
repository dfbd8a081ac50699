//! The arithmetic that computes an index becomes a part of the address. `a[i + 1]` is `a[i]` and 4
//! more bytes, which shows what it shares with `a[i]`.
//!
//! ```text
//! %next = add i64 %i, 1                            %address = getelementptr i32, ptr %a, i64 %i
//! %at = getelementptr i32, ptr %a, i64 %next   →   %at = getelementptr i32, ptr %address, i64 1
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_analysis::values::{Query, known_bits};
use phiscope_ir::{BinaryOp, CastOp, Flags, Function, Inst, Op, Value};

use super::shapes::address::{BYTE, Indexed, advance};
use super::shapes::{Edits, at, has_one_use};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "absorb-index",
    title: "Move arithmetic into an address",
    concept: "address arithmetic",
    llvm: "InstCombinerImpl::visitGetElementPtrInst",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    use BinaryOp::*;
    let func = search.func;
    let address = Indexed::of(func, inst.into())?;
    let Indexed { base, index, element, flags, stride } = address;
    let data = func.definition(index)?;
    let constant = data.operands.get(1).and_then(|&right| func.context.as_int(right));
    at(search, inst, |_, query| {
        let mut plan = Plan::new(func);
        // The difference of two pointers is divided by the stride, and here it is multiplied again.
        let is_undone = data.flags.contains(Flags::EXACT)
            && match (data.op, constant.and_then(|constant| constant.to_u64())) {
                (Op::Binary(AShr | LShr), Some(amount @ ..32)) => stride == 1 << amount,
                (Op::Binary(SDiv | UDiv), divisor) => divisor == Some(stride),
                _ => false,
            };
        let (value, why) = match data.op {
            _ if is_undone => {
                let is_signed = matches!(data.op, Op::Binary(AShr | SDiv));
                let flags = if is_signed { flags - Flags::NUW } else { Flags::empty() };
                (
                    advance(func, &mut plan, flags, BYTE, [base, data.operands[0]]),
                    "it only divides by the size of an element",
                )
            }
            _ if !has_one_use(func, index) => return None,
            Op::Binary(Mul | Shl) if constant.is_some() && element != BYTE => {
                let bytes = address.offset(func, &mut plan);
                (
                    advance(func, &mut plan, flags, BYTE, [base, bytes]),
                    "one multiplication can give the offset in bytes",
                )
            }
            _ => {
                let (terms, keeps_flags) = terms(query, &mut plan, index, flags)?;
                let flags = if keeps_flags { flags } else { Flags::empty() };
                let first = advance(func, &mut plan, flags, element, [base, terms[0]]);
                (
                    advance(func, &mut plan, flags, element, [first, terms[1]]),
                    "each term of the sum can be a step of its own",
                )
            }
        };
        let reason =
            say!("Compute {inst} without the index {index}, because {why}.", inst, index, why);
        Some(Edits::replacing(inst, plan, value, reason))
    })
}

/// The operands of `value` if it is a sum, and the flags that hold of that sum.
fn sum(func: &Function, value: Value) -> Option<([Value; 2], Flags)> {
    let data = func.definition(value)?;
    let flags = match data.op {
        Op::Binary(BinaryOp::Add) => data.flags,
        Op::Binary(BinaryOp::Or) if data.flags.contains(Flags::DISJOINT) => Flags::NUW | Flags::NSW,
        _ => return None,
    };
    Some(([data.operands[0], data.operands[1]], flags))
}

/// Two indices that add up to `index`, and whether the address after the first has `flags` too.
fn terms(query: Query, plan: &mut Plan, index: Value, flags: Flags) -> Option<([Value; 2], bool)> {
    let func = query.func;
    let is_non_negative = |term| known_bits(query, term).is_some_and(|bits| bits.is_non_negative());
    if let Some((terms, promises)) = sum(func, index) {
        let goes_up = promises.contains(Flags::NSW) && terms.into_iter().all(is_non_negative);
        return Some((terms, goes_up || (flags & promises).contains(Flags::NUW)));
    }
    let cast = func.definition(index)?;
    let is_signed = cast.op == Op::Cast(CastOp::SExt) || cast.flags.contains(Flags::NNEG);
    let narrow =
        *cast.operands.first().filter(|&&narrow| is_signed && has_one_use(func, narrow))?;
    let (terms, promises) = sum(func, narrow)?;
    (promises.contains(Flags::NSW) && func.context.as_int(terms[1]).is_some()).then_some(())?;
    let goes_up = terms.into_iter().all(is_non_negative);
    Some((terms.map(|term| plan.resize(func, CastOp::SExt, term, cast.ty)), goes_up))
}
