//! Computes what an instruction gives when its operands are constants.
//!
//! As in LLVM, flags such as `nsw` are ignored: the wrapped result is a fine stand-in for the
//! poison that they would make.

mod aggregates;
mod casts;
mod compare;
mod float_calls;
mod floats;
mod integers;
mod intrinsics;
mod maths;
mod memory;

use phiscope_ir::{CastOp, ConstKind, Flags, Function, InstData, Op, Type, Value};

use super::matchers::Matchers;
use super::{MAX_INT_BITS, Query, is_never_poison, is_never_undef_or_poison};

pub(super) use aggregates::{build, lanewise, member, member_count};
pub(super) use floats::{classes_of_constant, float, is_greatest_finite, rounded};
pub(super) use intrinsics::{limit, swap_bytes};
pub(super) use memory::{load, load_relative};

/// A constant expression with more parts than this is not built upon.
const MAX_EXPRESSION_SIZE: u32 = 16;

/// The constant that `data` gives, if its operands are constants and we can tell.
/// `data` need not be in the function.
pub fn fold_constant(func: &Function, data: &InstData) -> Option<Value> {
    if !data.operands.iter().all(|operand| operand.is_const()) {
        return None;
    }
    match data.op {
        Op::Call(_) if func.context.scalar_type(data.ty).int_bits() > Some(MAX_INT_BITS) => None,
        Op::Call(_) => intrinsics::fold(func, data),
        op => fold(func, op, data.flags, data.ty, &data.operands),
    }
}

/// Like [`fold_constant`], for anything but a call.
pub(super) fn fold(
    func: &Function,
    op: Op,
    flags: Flags,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    let context = &func.context;
    let is_too_wide = context.scalar_type(ty).int_bits() > Some(MAX_INT_BITS);
    if is_too_wide || !operands.iter().all(|operand| operand.is_const()) {
        return None;
    }
    let by_lane = |fold: &dyn Fn(Type, &[Value]) -> Option<Value>| {
        if operands.iter().any(|&operand| func.is_poison(operand)) {
            return Some(context.poison(ty));
        }
        aggregates::lanewise(func, ty, operands, fold)
    };
    match op {
        Op::Binary(op) if op.is_float() => by_lane(&|_, it| floats::binary(func, op, it[0], it[1])),
        Op::Binary(op) => by_lane(&|_, it| integers::binary(func, op, it[0], it[1])),
        Op::FNeg => by_lane(&|_, it| floats::negate(func, it[0])),
        Op::ICmp(predicate) => by_lane(&|_, it| compare::icmp(func, predicate, it[0], it[1])),
        Op::FCmp(predicate) => by_lane(&|_, it| floats::compare(func, predicate, it[0], it[1])),
        Op::Cast(CastOp::BitCast) => casts::bitcast(func, operands[0], ty),
        Op::Cast(op) => by_lane(&|ty, it| casts::cast(func, op, it[0], ty)),
        Op::Select => select(func, ty, operands),
        Op::Freeze => is_never_undef_or_poison(Query::new(func), operands[0]).then(|| operands[0]),
        Op::Phi => {
            let mut defined = operands.iter().copied().filter(|&it| !func.is_poison(it));
            let first = defined.next().unwrap_or_else(|| context.poison(ty));
            defined.all(|it| it == first).then_some(first)
        }
        Op::GetElementPtr { source } => memory::address(func, source, flags, ty, operands),
        Op::Load(access) if !access.volatile => load(func, operands[0], ty),
        _ => aggregates::fold(func, op, ty, operands),
    }
}

fn select(func: &Function, ty: Type, operands: &[Value]) -> Option<Value> {
    let context = &func.context;
    let [condition, a, b] = *operands else { return None };
    let is_sound = |it| is_never_poison(Query::new(func), it);
    match func.int(condition) {
        Some(int) => Some(if int.is_one() { a } else { b }),
        None if func.is_poison(condition) => Some(context.poison(ty)),
        None if context.is_undef_or_poison(condition) => {
            Some(if context.is_undef_or_poison(a) { a } else { b })
        }
        None if func.is_vector(condition) => {
            aggregates::lanewise(func, ty, operands, &|ty, it| select(func, ty, it))
        }
        None if a == b || func.is_poison(b) || context.is_undef_or_poison(b) && is_sound(a) => {
            Some(a)
        }
        None if func.is_poison(a) || context.is_undef_or_poison(a) && is_sound(b) => Some(b),
        None => None,
    }
}

/// `op` on `operands` as a constant expression, for what only the linker can work out.
fn expression(
    func: &Function,
    op: Op,
    flags: Flags,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    let context = &func.context;
    let operands: Box<[_]> = operands.iter().map(|it| it.as_const()).collect::<Option<_>>()?;
    let mut pending = operands.to_vec();
    for _ in 0..MAX_EXPRESSION_SIZE {
        let Some(part) = pending.pop() else {
            return Some(context.constant(ty, ConstKind::Expr { op, flags, operands }));
        };
        if let ConstKind::Expr { operands, .. } = &context[part].kind {
            pending.extend(operands);
        }
    }
    None
}
