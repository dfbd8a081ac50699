//! A test of an entry in a constant table becomes a test of the index, if the entries that pass
//! are few, or form a range. A short table fits in the bits of one constant.
//!
//! ```text
//! @days = constant [4 x i8] [i8 31, i8 28, i8 31, i8 30]
//! %length = load i8, ptr (@days + %month)
//! %short = icmp ult i8 %length, 30            →     %short = icmp eq i64 %month, 1
//! ```

use phiscope_analysis::base_and_offset;
use phiscope_analysis::values::fold_constant;
use phiscope_analysis::values::law::Plan;
use phiscope_ir::{
    BinaryOp, ConstKind, Flags, Function, GlobalKind, Inst, InstData, Int, IntPredicate, Op, Type,
    Value,
};

use super::shapes::address::{BYTE, Indexed, advance};
use super::shapes::{Edits, reachable, with_constant};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "test-index-of-table",
    title: "Test the index of a constant table",
    concept: "peephole optimisation",
    llvm: "InstCombinerImpl::foldCmpLoadFromIndexedGlobal",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

const MAX_ENTRIES: u64 = 1024;

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, context, test) = (search.func, &search.func.context, &search.func[inst]);
    let (Op::ICmp(_), Type::BOOL, &[left, bound]) = (test.op, test.ty, &test.operands[..]) else {
        return None;
    };
    let masked = with_constant(func, BinaryOp::And, left);
    let load = func.definition(masked.map_or(left, |(loaded, _)| loaded))?;
    (bound.is_const() && matches!(load.op, Op::Load(access) if access.is_simple())).then_some(())?;
    let (indexed, field) = base_and_offset(func, load.operands[0]);
    let Indexed { base: table, index, stride, flags, .. } = Indexed::of(func, indexed)?;
    // Only an index that cannot wrap around is sure to be the number of the entry.
    (flags.contains(Flags::INBOUNDS) && (0..stride as i64).contains(&field)).then_some(())?;
    let size = table_size(func, table)?.checked_sub(field as u64 + context.store_size(load.ty)?)?;
    let count = Some(size / stride + 1).filter(|&count| count <= MAX_ENTRIES)?;
    reachable(search, inst)?;

    let width = func.type_of(index).int_bits()?;
    let number = |number: u64| context.int(Int::new(width, number.into()));
    let mut plan = Plan::new(func);
    let mut passes = |entry: u64| {
        let address = advance(
            func,
            &mut plan,
            Flags::empty(),
            BYTE,
            [table, number(entry * stride + field as u64)],
        );
        let loaded =
            fold_constant(func, &InstData::new(load.op, load.ty, [address.as_const()?.into()]))?;
        let loaded = match masked {
            Some((_, mask)) => context.int(context.as_int(loaded)? & mask),
            None => loaded,
        };
        context.as_bool(fold_constant(func, &InstData::new(test.op, test.ty, [loaded, bound]))?)
    };
    let outcomes = (0..count).map(&mut passes).collect::<Option<Vec<bool>>>()?;
    let value = test_of_index(func, &mut plan, index, &outcomes)?;
    let reason = say!(
        "Test the index {index} in place of the entry, because {table} is constant and we know which of \
         its {count} entries pass {inst}.",
        index,
        table,
        count,
        inst
    );
    Some(Edits::replacing(inst, plan, value, reason))
}

fn table_size(func: &Function, table: Value) -> Option<u64> {
    let &ConstKind::Global(name) = func.context.const_kind(table)? else { return None };
    let GlobalKind::Variable { ty, constant: true, .. } = func.context.global(name)?.kind else {
        return None;
    };
    func.context.alloc_size(ty)
}

/// Plans `outcomes[index]`, without a load.
fn test_of_index(
    func: &Function,
    plan: &mut Plan,
    index: Value,
    outcomes: &[bool],
) -> Option<Value> {
    use IntPredicate::*;
    let (context, width) = (&func.context, func.type_of(index).int_bits()?);
    let number = |number: i128| context.int(Int::new(width, number));
    let entries = |outcome| {
        Vec::from_iter((0..).zip(outcomes).filter(|entry| *entry.1 == outcome).map(|entry| entry.0))
    };
    let (passing, failing): (Vec<i128>, Vec<i128>) = (entries(true), entries(false));
    for (few, predicate, join) in [(&passing, Eq, BinaryOp::Or), (&failing, Ne, BinaryOp::And)] {
        let mut test = |entry| plan.compare(func, predicate, [index, number(entry)]);
        match few[..] {
            [] => return Some(context.bool(predicate == Ne)),
            [only] => return Some(test(only)),
            [first, second] => {
                let tests = [test(first), test(second)];
                return Some(plan.binary(func, join, Flags::empty(), tests));
            }
            _ => {}
        }
    }
    for (run, predicate) in [(&passing, Ult), (&failing, Uge)] {
        let (first, length) = (run[0], run.len() as i128);
        if run[run.len() - 1] - first < length {
            let offset = match first {
                0 => index,
                _ => plan.binary(func, BinaryOp::Add, Flags::empty(), [index, number(-first)]),
            };
            return Some(plan.compare(func, predicate, [offset, number(length)]));
        }
    }
    (outcomes.len() <= width.min(64) as usize).then_some(())?;
    let bits = number(passing.iter().map(|entry| 1 << entry).sum());
    let shifted = plan.binary(func, BinaryOp::LShr, Flags::empty(), [bits, index]);
    let bit = plan.binary(func, BinaryOp::And, Flags::empty(), [shifted, number(1)]);
    Some(plan.compare(func, Ne, [bit, number(0)]))
}
