//! Comparisons of integer constants and of addresses.

use std::cmp::Ordering;

use phiscope_ir::{
    BinaryOp, CastOp, ConstKind, Function, GlobalKind, Int, IntPredicate, Linkage, Op, Type, Value,
};

use crate::operation;
use crate::values::facts::predicate_implies;
use crate::values::matchers::{Comparison, Matchers};
use crate::values::offsets::{Address, compare_offsets};
use crate::values::{Query, is_known_non_zero};

pub fn icmp(func: &Function, predicate: IntPredicate, x: Value, y: Value) -> Option<Value> {
    let context = &func.context;
    if func.is_poison(x) || func.is_poison(y) {
        return Some(context.poison(Type::BOOL));
    }
    if context.is_undef_or_poison(x) || context.is_undef_or_poison(y) {
        // An undef can be made equal or unequal at will, but not less than the least value.
        let is_free = predicate.is_equality() || x == y;
        return Some(if is_free {
            context.undef(Type::BOOL)
        } else {
            context.bool(predicate.accepts(Ordering::Equal))
        });
    }
    let (x, y) = match (pointer_behind(func, x), pointer_behind(func, y)) {
        (Some(x), Some(y)) if func.type_of(x) == func.type_of(y) => (x, y),
        _ => (x, y),
    };
    let asked = Comparison::new(predicate, x, y);
    let outcome = match (number(func, x), number(func, y)) {
        (Some(x), Some(y)) => predicate.holds(&x, &y),
        _ => by_address(func, asked).or_else(|| by_address(func, asked.swapped()))?,
    };
    Some(context.bool(outcome))
}

fn cast_of(func: &Function, op: CastOp, value: Value) -> Option<Value> {
    operation(func, value).filter(|it| it.op == Op::Cast(op)).map(|it| it.operands[0])
}

/// The pointer that has the same bits as the integer `value`.
fn pointer_behind(func: &Function, value: Value) -> Option<Value> {
    let pointer = match func.int(value) {
        Some(int) => int.is_zero().then(|| func.context.zero(Type::PTR)),
        None => cast_of(func, CastOp::PtrToInt, value),
    };
    pointer.filter(|&pointer| func.width(pointer) == func.width(value))
}

/// An integer, or the address in `null` or `inttoptr (i64 8)`.
fn number(func: &Function, value: Value) -> Option<Int> {
    let bits = func.width(value)?;
    if func.is_zero(value) {
        return Some(Int::zero(bits));
    }
    Some(func.int(cast_of(func, CastOp::IntToPtr, value).unwrap_or(value))?.zext(bits))
}

fn by_address(func: &Function, asked: Comparison) -> Option<bool> {
    let Comparison { predicate, left, right, .. } = asked;
    if left == right {
        return Some(predicate.accepts(Ordering::Equal));
    }
    if func.is_zero(right) {
        let above_null = is_known_non_zero(Query::new(func), left);
        return predicate_implies(
            if above_null { IntPredicate::Ugt } else { IntPredicate::Uge },
            predicate,
        );
    }
    if predicate.is_equality()
        && let Some(((base, offset), (other, other_offset))) =
            place(func, left).zip(place(func, right))
        && base == other
    {
        return Some(predicate.holds(&offset, &other_offset));
    }
    compare_offsets(func, asked).or_else(|| {
        are_distinct(func, left, right).then(|| predicate_implies(IntPredicate::Ne, predicate))?
    })
}

/// A base and an offset from it, looking through `inttoptr (ptrtoint p + c)` too.
fn place(func: &Function, pointer: Value) -> Option<(Value, Int)> {
    let outer = Address::of(func, pointer, false)?;
    let through_integer = || {
        let sum = operation(func, cast_of(func, CastOp::IntToPtr, outer.base)?)?;
        (sum.op == Op::Binary(BinaryOp::Add)).then_some(())?;
        let start = pointer_behind(func, sum.operands[0])
            .filter(|&it| func.type_of(it) == func.type_of(pointer))?;
        let inner = Address::of(func, start, false)?;
        Some((inner.base, &(&inner.offset + func.int(sum.operands[1])?) + &outer.offset))
    };
    through_integer().or_else(|| Some((outer.base, outer.offset.clone())))
}

fn are_distinct(func: &Function, x: Value, y: Value) -> bool {
    use ConstKind::{BlockAddress, Global};
    let context = &func.context;
    // The linker may merge or redirect any other global, and an empty one takes up no room.
    let has_own_address = |name| {
        context.global(name).is_some_and(|global| {
            let takes_room = match global.kind {
                GlobalKind::Function(_) => true,
                GlobalKind::Variable { ty, .. } => context.alloc_size(ty).is_some_and(|it| it > 0),
                GlobalKind::Alias(_) => false,
            };
            takes_room
                && global.linkage == Linkage::Exact
                && !global.unnamed_addr
                && !global.implied
        })
    };
    match (context.const_kind(x), context.const_kind(y)) {
        (Some(&Global(x)), Some(&Global(y))) => has_own_address(x) && has_own_address(y),
        // Two blocks of one function may be at one address, if the first is empty.
        (Some(BlockAddress { function: x, .. }), Some(BlockAddress { function: y, .. })) => x != y,
        (Some(BlockAddress { .. }), Some(Global(_))) => true,
        _ => false,
    }
}
