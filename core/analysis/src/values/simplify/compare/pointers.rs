//! Comparisons of addresses.

use phiscope_ir::{ConstKind, Flags, Function, GlobalKind, IntPredicate, Linkage, Op, Value};
use smallvec::{SmallVec, smallvec};

use crate::values::facts::predicate_implies;
use crate::values::matchers::{Comparison, both_orders};
use crate::values::offsets::{Address, compare_offsets, copied_argument, object_size};
use crate::values::simplify::Simplifier;
use crate::values::simplify::law::opcodes::ICMP;
use crate::values::simplify::law::{Row, procedure};
use crate::{CallSite, operation};

/// How many offsets, selects and phis are looked through in a search for the objects.
const MAX_VISITS: usize = 16;

pub(in crate::values::simplify) const LAWS: &[Row] = &[
    procedure(
        "compare-offsets",
        ICMP,
        "the two addresses are at constant offsets from the same pointer",
        |simplifier, data| {
            simplifier
                .decide(data, |simplifier, asked| compare_offsets(simplifier.query.func, asked))
        },
    ),
    procedure(
        "compare-objects",
        ICMP,
        "the two pointers lead into different objects",
        |simplifier, data| simplifier.decide(data, by_object),
    ),
    procedure(
        "compare-new-memory",
        ICMP,
        "one pointer leads into newly allocated memory, and the other into a variable",
        |simplifier, data| simplifier.decide(data, by_allocation),
    ),
];

/// A stack slot overlaps no other object. But the end of one may be the start of the next.
fn by_object(simplifier: Simplifier, asked: Comparison) -> Option<bool> {
    let (func, outcome) =
        (simplifier.query.func, predicate_implies(IntPredicate::Ne, asked.predicate)?);
    let (x, y) = (Address::of(func, asked.left, false)?, Address::of(func, asked.right, false)?);
    let is_slot = |address: &Address| {
        func.definition(address.base).is_some_and(|data| matches!(data.op, Op::Alloca { .. }))
            || copied_argument(func, address.base).is_some()
    };
    let size = |address: &Address| object_size(func, address.base).filter(|&size| size > 0);
    let (x_size, y_size) = (size(&x)?, size(&y)?);
    // If the two were equal, one base would lie this far into the other's object.
    let distance = &x.offset - &y.offset;
    let room = if distance.is_negative() { y_size } else { x_size };
    (x.base != y.base && (is_slot(&x) || is_slot(&y)) && distance.abs().to_u64()? < room)
        .then_some(outcome)
}

fn by_allocation(simplifier: Simplifier, asked: Comparison) -> Option<bool> {
    let func = simplifier.query.func;
    let outcome = predicate_implies(IntPredicate::Ne, asked.predicate)?;
    let is_new = |object: Value| {
        let call = object.as_inst().and_then(|inst| CallSite::of(func, inst));
        call.is_some_and(|call| call.result_attribute("noalias").is_some())
    };
    let are_apart = |(x, y)| {
        leads_only_to(func, x, &|object| is_variable(func, object))
            && leads_only_to(func, y, &is_new)
    };
    (func.type_of(asked.left).is_ptr() && both_orders(asked.left, asked.right).any(are_apart))
        .then_some(outcome)
}

/// Whether `object` exists for the whole call, in memory that no allocator gives out.
fn is_variable(func: &Function, object: Value) -> bool {
    if let Some(&ConstKind::Global(name)) = func.context.const_kind(object) {
        // A variable of another library, or of one thread, may have been allocated for it.
        return func.context.global(name).is_some_and(|global| {
            matches!(global.kind, GlobalKind::Variable { thread_local: false, .. })
                && global.linkage != Linkage::MayBeAbsent
                && (global.is_internal || global.dso_local || global.unnamed_addr)
        });
    }
    let is_in_entry = object
        .as_inst()
        .is_none_or(|inst| func.has_inst(inst) && func.block_of(inst) == func.entry());
    is_in_entry && object_size(func, object).is_some()
}

/// Whether `test` holds of every object that `pointer` can point into.
fn leads_only_to(func: &Function, pointer: Value, test: &dyn Fn(Value) -> bool) -> bool {
    let mut seen: SmallVec<[Value; 4]> = smallvec![pointer];
    for index in 0..MAX_VISITS {
        let Some(&pointer) = seen.get(index) else { return true };
        if func.definition(pointer).is_some_and(|data| data.operands.len() > MAX_VISITS) {
            return false;
        }
        let step = operation(func, pointer);
        let sources = match &step {
            Some(step) if step.op == Op::Select => &step.operands[1..],
            Some(step) if step.op == Op::Phi => &step.operands[..],
            Some(step) if step.flags.contains(Flags::INBOUNDS) => &step.operands[..1],
            _ if test(pointer) => &[],
            _ => return false,
        };
        for source in sources {
            if !seen.contains(source) {
                seen.push(*source);
            }
        }
    }
    false
}
