//! Calls of built-in functions on constants.

use phiscope_ir::{BinaryOp, ConstKind, Function, InstData, Int, IntPredicate, Type, Value};

use super::{aggregates, float_calls, integers, memory};
use crate::null_is_valid;
use crate::values::Range;
use crate::values::constrained::Constrained;
use crate::values::intrinsic::{Intrinsic, intrinsic_call};
use crate::values::matchers::Matchers;

pub fn fold(func: &Function, call: &InstData) -> Option<Value> {
    let (context, ty) = (&func.context, call.ty);
    let Some((name, args)) = intrinsic_call(func, call) else {
        return float_calls::library(func, call);
    };
    if name.starts_with("is.constant") && ty == Type::BOOL {
        return args.iter().all(|&arg| is_plain(func, arg, 0)).then(|| context.bool(true));
    }
    let Some((intrinsic, _)) = Intrinsic::called_by(func, call) else {
        return others(func, call, name, args).filter(|&result| func.type_of(result) == ty);
    };
    if let Intrinsic::WithOverflow { op, signed } = intrinsic {
        return aggregates::build(func, ty, |index| {
            aggregates::lanewise(func, context.member_type(ty, index)?, args, &|ty, args| {
                if args.iter().any(|&arg| func.is_poison(arg)) {
                    return Some(context.poison(ty));
                }
                let (result, overflows) =
                    checked(op, signed, func.int(args[0])?, func.int(args[1])?);
                Some(if index == 0 { context.int(result) } else { context.bool(overflows) })
            })
        });
    }
    aggregates::lanewise(func, ty, args, &|ty, args| {
        if args.iter().any(|&arg| func.is_poison(arg)) {
            return Some(context.poison(ty));
        }
        if args.iter().any(|&arg| context.is_undef_or_poison(arg)) {
            return with_undef(func, intrinsic, ty, args);
        }
        let args: Vec<&Int> = args.iter().map(|&arg| func.int(arg)).collect::<Option<_>>()?;
        let result = evaluate(intrinsic, &args, ty.int_bits()?);
        Some(result.map_or_else(|| context.poison(ty), |int| context.int(int)))
    })
}

/// Whether `value` is made of numbers alone, with no address in it.
fn is_plain(func: &Function, value: Value, depth: u32) -> bool {
    match func.context.const_kind(value) {
        Some(ConstKind::Aggregate(members)) => {
            depth < 4 && members.iter().all(|&member| is_plain(func, member.into(), depth + 1))
        }
        Some(&ConstKind::Splat(lane)) => is_plain(func, lane.into(), depth),
        kind => matches!(
            kind,
            Some(ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::Zero | ConstKind::Bytes(_))
        ),
    }
}

/// The intrinsics that are not an [`Intrinsic`].
fn others(func: &Function, call: &InstData, name: &str, args: &[Value]) -> Option<Value> {
    let (context, ty) = (&func.context, call.ty);
    if let Some(call) = Constrained::of(func, call) {
        return float_calls::constrained(func, &call, ty);
    }
    if let (Some(operation), &[vector]) = (name.strip_prefix("vector.reduce."), args) {
        return func
            .is_vector(vector)
            .then(|| reduced(func, operation.split('.').next()?, vector))?;
    }
    if let (true, &[pointer]) = (name.contains(".invariant.group"), args) {
        let is_nothing = func.is_zero(pointer) && !null_is_valid(func, ty);
        return (is_nothing || context.is_undef_or_poison(pointer)).then_some(pointer);
    }
    if let (true, &[whole, first]) = (name.starts_with("vector.extract"), args) {
        let (first, count) =
            (func.int(first)?.to_u64()?, aggregates::member_count(func, func.type_of(whole))?);
        let lane = |index: u64| {
            aggregates::member(func, whole, first.checked_add(index).filter(|&lane| lane < count)?)
        };
        return (func.lane_type(whole) == context.scalar_type(ty))
            .then(|| aggregates::build(func, ty, lane))?;
    }
    if let (true, &[pointer, .., mask, otherwise]) = (name.starts_with("masked.load"), args) {
        let fits =
            func.type_of(pointer).is_ptr() && func.type_of(otherwise) == ty && func.is_vector(mask);
        let lanes = [mask, fits.then(|| memory::load(func, pointer, ty))??, otherwise];
        return aggregates::lanewise(func, ty, &lanes, &|_, lanes| {
            Some(if context.as_bool(lanes[0]) == Some(true) { lanes[1] } else { lanes[2] })
        });
    }
    if name.starts_with("smul.fix") {
        return aggregates::lanewise(func, ty, args, &|_, args| {
            let &[x, y, scale] = args else { return None };
            let (x, y, scale) = (func.int(x)?, func.int(y)?, func.int(scale)?.to_u64()?);
            let (bits, wide) = (x.bits(), 2 * x.bits());
            let product = (&x.sext(wide) * &y.sext(wide)).ashr(scale.min(bits.into()) as u32);
            Some(context.int(
                match product.signed_bits() > bits && name.starts_with("smul.fix.sat") {
                    true if product.is_negative() => Int::signed_min(bits),
                    true => Int::signed_max(bits),
                    false => product.zext(bits),
                },
            ))
        });
    }
    if let (true, &[first, end]) = (name.starts_with("get.active.lane.mask"), args) {
        let (first, end) = (func.int(first)?.to_u64()?, func.int(end)?.to_u64()?);
        return aggregates::build(func, ty, |lane| {
            Some(context.bool(first.saturating_add(lane) < end))
        });
    }
    // These do not depend on the rounding mode, and raise nothing.
    let is_quiet = ["fabs", "copysign", "is.fpclass"].iter().any(|quiet| name.starts_with(quiet));
    (is_quiet || !func.has_attribute("strictfp"))
        .then(|| float_calls::intrinsic(func, name, ty, args))?
}

/// `operation` is such as `add` or `umax`.
fn reduced(func: &Function, operation: &str, vector: Value) -> Option<Value> {
    let count =
        aggregates::member_count(func, func.type_of(vector)).filter(|&count| count <= 1024)?;
    let lanes: Vec<Value> =
        (0..count).map(|lane| aggregates::member(func, vector, lane)).collect::<Option<_>>()?;
    if let Some(&poison) = lanes.iter().find(|&&lane| func.is_poison(lane)) {
        return Some(poison);
    }
    let combine = |all: Int, &lane: &Value| match Intrinsic::named(operation) {
        Some(extreme @ Intrinsic::MinMax(_)) => {
            evaluate(extreme, &[&all, func.int(lane)?], all.bits())
        }
        _ => {
            let op = BinaryOp::from_keyword(operation).filter(|op| !op.is_float())?;
            integers::evaluate(op, &all, func.int(lane)?)
        }
    };
    let (&first, rest) = lanes.split_first()?;
    Some(func.context.int(rest.iter().try_fold(func.int(first)?.clone(), combine)?))
}

/// An undef may be any value, so we pick the one that gives the simplest result.
fn with_undef(func: &Function, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Option<Value> {
    use Intrinsic::*;
    let (context, bits) = (&func.context, ty.int_bits()?);
    let is_undef = |&arg: &Value| context.is_undef_or_poison(arg);
    Some(match intrinsic {
        FunnelShift { left } if is_undef(&args[2]) => args[usize::from(!left)],
        MinMax(_) | Saturating { .. } | ByteSwap | BitReverse | FunnelShift { .. }
            if args.iter().take(2).all(is_undef) =>
        {
            context.undef(ty)
        }
        FunnelShift { .. } => {
            let zero = Int::zero(bits);
            let known = |arg: &Value| if is_undef(arg) { Some(&zero) } else { func.int(*arg) };
            let args: Vec<&Int> = args.iter().map(known).collect::<Option<_>>()?;
            context.int(evaluate(intrinsic, &args, bits)?)
        }
        MinMax(wins) => context.int(limit(wins, bits)),
        Saturating { op: BinaryOp::Add, .. } => context.int(Int::all_ones(bits)),
        Abs | LeadingZeros | TrailingZeros if func.is_one(args[1]) => context.poison(ty),
        _ => context.zero(ty),
    })
}

/// The number that no other can beat in the comparison `wins`.
pub fn limit(wins: IntPredicate, bits: u32) -> Int {
    let all = Range::full(bits);
    if wins.accepts(std::cmp::Ordering::Greater) {
        all.max(wins.is_signed())
    } else {
        all.min(wins.is_signed())
    }
}

/// `None` stands for poison.
fn evaluate(intrinsic: Intrinsic, args: &[&Int], bits: u32) -> Option<Int> {
    use Intrinsic::*;
    let (x, y) = (args[0], args[args.len().min(2) - 1]);
    let number = |value: u32| Int::new(bits, value.into());
    Some(match intrinsic {
        Abs if x.is_signed_min() && y.is_one() => return None,
        LeadingZeros | TrailingZeros if x.is_zero() && y.is_one() => return None,
        MinMax(wins) => if wins.holds(x, y) { x } else { y }.clone(),
        Abs => x.abs(),
        CountOnes => number(x.count_ones()),
        LeadingZeros => number(x.leading_zeros()),
        TrailingZeros => number(x.trailing_zeros()),
        ByteSwap => swap_bytes(x),
        BitReverse => x.reverse_bits(),
        FunnelShift { left } => {
            let amount = args[2].udiv_rem(&number(bits))?.1.to_u64()? as u32;
            let up = if left { amount } else { bits - amount };
            &x.shl(up) | &y.lshr(bits - up)
        }
        Saturating { op, signed } => match checked(op, signed, x, y) {
            (result, false) => result,
            _ if signed && x.is_negative() => Int::signed_min(bits),
            _ if signed => Int::signed_max(bits),
            _ if op == BinaryOp::Add => Int::all_ones(bits),
            _ => Int::zero(bits),
        },
        ThreeWay { signed } => {
            Int::new(bits, if signed { x.signed_cmp(y) } else { x.unsigned_cmp(y) } as i128)
        }
        WithOverflow { .. } => unreachable!("gives a pair"),
    })
}

/// The wrapped result of `add`, `sub` or `mul`, and whether it differs from the true one.
fn checked(op: BinaryOp, signed: bool, x: &Int, y: &Int) -> (Int, bool) {
    let widen = |it: &Int| if signed { it.sext(2 * x.bits()) } else { it.zext(2 * x.bits()) };
    let exact = integers::evaluate(op, &widen(x), &widen(y)).expect("these always have a result");
    let wrapped = exact.zext(x.bits());
    let overflows = widen(&wrapped) != exact;
    (wrapped, overflows)
}

pub fn swap_bytes(int: &Int) -> Int {
    let byte = Int::low_bits(int.bits(), 8);
    (0..int.bits() / 8)
        .fold(Int::zero(int.bits()), |all, index| &all.shl(8) | &(&int.lshr(8 * index) & &byte))
}
