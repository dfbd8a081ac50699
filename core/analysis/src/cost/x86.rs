//! Where baseline x86-64 differs from the generic costs.

use phiscope_ir::{
    BinaryOp, CastOp, ConstKind, FloatKind, Function, Inst, InstData, Op, Type, Value,
};

use crate::speculation::int_or_splat;
use crate::{CallSite, gep_offset, strip_casts};

/// `None` where the generic cost holds.
pub(super) fn cost(func: &Function, inst: Inst) -> Option<u32> {
    let data = &func[inst];
    match data.op {
        Op::Binary(op) => binary_cost(func, op, data),
        Op::ICmp(_) => Some(registers(func.type_of(data.operands[0]))),
        Op::Select if is_logical(func, data) => Some(1),
        Op::Select => Some(select_cost(func, data.ty)),
        Op::Cast(op) => cast_is_free(func, op, data).then_some(0),
        Op::GetElementPtr { source } => {
            Some(u32::from(!fits_address_mode(func, source, &data.operands)))
        }
        Op::Store(_) => {
            let address = func.definition(data.operands[1])?;
            let indexed = matches!(address.op, Op::GetElementPtr { .. })
                && !address.operands[1..].iter().all(|index| index.is_const());
            indexed.then_some(2)
        }
        Op::ExtractElement => Some(if func.context.is_zero(data.operands[1]) {
            u32::from(!data.ty.is_float())
        } else {
            2
        }),
        Op::InsertElement => Some(if func.context.is_zero(data.operands[2]) { 1 } else { 3 }),
        Op::ShuffleVector => Some(2),
        _ => intrinsic_cost(func, &CallSite::of(func, inst)?),
    }
}

/// How many general registers hold a `ty`.
fn registers(ty: Type) -> u32 {
    ty.int_bits().map_or(1, |bits| bits.next_power_of_two().div_ceil(64))
}

pub(super) fn select_cost(func: &Function, ty: Type) -> u32 {
    match ty {
        // SSE2 has no blend, so these take an and, an and-not and an or.
        Type::Float(FloatKind::Float | FloatKind::Double) => 3,
        _ if func.context.is_vector(ty) => {
            3 * func.context.bit_size(ty).map_or(1, |it| it.div_ceil(128) as u32)
        }
        _ => registers(ty),
    }
}

/// A select that is really an `and` or an `or`.
fn is_logical(func: &Function, select: &InstData) -> bool {
    func.context.as_bool(select.operands[1]) == Some(true)
        || func.context.as_bool(select.operands[2]) == Some(false)
}

fn binary_cost(func: &Function, op: BinaryOp, data: &InstData) -> Option<u32> {
    let right = int_or_splat(func, data.operands[1]);
    let by_power_of_two = right.is_some_and(|it| it.is_power_of_two());
    match op {
        // These become shifts and masks.
        BinaryOp::Mul | BinaryOp::UDiv | BinaryOp::URem if by_power_of_two => Some(1),
        BinaryOp::Mul if right.is_some_and(|it| (-it).is_power_of_two()) => Some(2),
        BinaryOp::SDiv if by_power_of_two => Some(4),
        BinaryOp::SRem if by_power_of_two => Some(6),
        BinaryOp::Mul if data.ty.int_bits()? > 32 => Some(2 * registers(data.ty)),
        BinaryOp::FDiv if matches!(data.ty, Type::Float(FloatKind::Float | FloatKind::Double)) => {
            Some(1)
        }
        _ => None,
    }
}

fn cast_is_free(func: &Function, op: CastOp, data: &InstData) -> bool {
    let source = data.operands[0];
    let from = func.type_of(source);
    // A load can extend what it reads.
    let extends_load = || {
        source.as_inst().is_some_and(|it| matches!(func[it].op, Op::Load(_)))
            && matches!((from, data.ty), (Type::Int(8 | 16 | 32), Type::Int(16 | 32 | 64)))
    };
    match op {
        CastOp::Trunc => from.is_int(),
        CastOp::ZExt => (from, data.ty) == (Type::Int(32), Type::Int(64)) || extends_load(),
        CastOp::SExt => extends_load(),
        CastOp::BitCast => func.context.is_vector(from) && func.context.is_vector(data.ty),
        _ => false,
    }
}

/// Whether the address is `base + scale × index + offset`, which one instruction can use.
fn fits_address_mode(func: &Function, source: Type, operands: &[Value]) -> bool {
    let Some(offset) = gep_offset(func, source, &operands[1..]) else { return false };
    let global = match func.context.const_kind(strip_casts(func, operands[0])) {
        Some(&ConstKind::Global(name)) => func.context.global(name),
        _ => None,
    };
    let scale_fits = match offset.scaled[..] {
        [] | [(_, 0 | 1 | 2 | 4 | 8)] => true,
        // With a global for a base, the base register is free to add the index once more.
        [(_, 3 | 5 | 9)] => global.is_some(),
        _ => false,
    };
    scale_fits && i32::try_from(offset.constant).is_ok() && global.is_none_or(|it| it.dso_local)
}

fn intrinsic_cost(func: &Function, call: &CallSite) -> Option<u32> {
    let name = call.intrinsic()?;
    let zero_is_poison =
        || call.args().get(1).and_then(|&it| func.context.as_bool(it)) == Some(true);
    Some(match name.split('.').next()? {
        "ctlz" => {
            if zero_is_poison() {
                2
            } else {
                3
            }
        }
        "cttz" | "fabs" | "copysign" | "fmuladd" => 2,
        // There is no conditional move of one byte, and that of two is long.
        "smax" | "smin" | "umax" | "umin" if name.ends_with(".i8") || name.ends_with(".i16") => 4,
        "smax" | "smin" | "umax" | "umin" | "abs" | "fshl" | "fshr" => 3,
        "scmp" | "ucmp" => 5,
        "sadd" | "ssub" | "uadd" | "usub" if name.contains("overflow") => 6,
        "sadd" | "ssub" | "uadd" | "usub" | "smul" | "umul" | "maxnum" | "minnum" => 7,
        "ceil" | "cos" | "exp" | "exp2" | "floor" | "fma" | "log" | "log10" | "log2"
        | "nearbyint" | "pow" | "rint" | "round" | "roundeven" | "sin" | "tan" | "trunc" => 10,
        "ctpop" => 15,
        "bitreverse" => 19,
        _ => return None,
    })
}
