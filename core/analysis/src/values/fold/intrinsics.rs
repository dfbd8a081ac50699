//! Calls of built-in functions on constants.

use phiscope_ir::{BinaryOp, ConstKind, Function, InstData, Int, Type, Value};

use super::{aggregates, floats, integers};
use crate::values::intrinsic::{Intrinsic, intrinsic_call};
use crate::values::matchers::Matchers;

pub fn fold(func: &Function, call: &InstData) -> Option<Value> {
    let (context, ty) = (&func.context, call.ty);
    let (name, args) = intrinsic_call(func, call)?;
    if name.starts_with("is.constant") && ty == Type::BOOL {
        let is_plain = |&arg: &Value| {
            matches!(
                context.const_kind(arg),
                Some(ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::Zero)
            )
        };
        return args.iter().all(is_plain).then(|| context.bool(true));
    }
    let Some((intrinsic, _)) = Intrinsic::called_by(func, call) else {
        let stem = name.split('.').next().filter(|_| !func.has_attribute("strictfp"))?;
        return aggregates::lanewise(func, ty, args, &|ty, args| {
            floats::intrinsic(func, stem, ty, args)
        });
    };
    if let Intrinsic::WithOverflow { op, signed } = intrinsic {
        let (result, overflows) =
            checked(op, signed, context.as_int(args[0])?, context.as_int(args[1])?);
        let members = [context.int(result), context.bool(overflows)];
        return aggregates::build(func, ty, |index| Some(members[index as usize]));
    }
    aggregates::lanewise(func, ty, args, &|ty, args| {
        if args.iter().any(|&arg| func.is_poison(arg)) {
            return Some(context.poison(ty));
        }
        let args: Vec<&Int> = args.iter().map(|&arg| func.int(arg)).collect::<Option<_>>()?;
        let result = evaluate(intrinsic, &args, ty.int_bits()?);
        Some(result.map_or_else(|| context.poison(ty), |int| context.int(int)))
    })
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
