//! Costs when nothing is known of the target but its data layout.

use phiscope_ir::{BinaryOp, CastOp, ConstKind, Function, Inst, Op, Type};

use super::EXPENSIVE;
use crate::{CallSite, gep_offset, strip_casts};

/// Intrinsics that leave no machine code.
const FREE_INTRINSICS: &[&str] = &[
    "annotation",
    "assume",
    "sideeffect",
    "pseudoprobe",
    "arithmetic.fence",
    "invariant",
    "launder.invariant.group",
    "strip.invariant.group",
    "is.constant",
    "lifetime",
    "experimental.noalias.scope.decl",
    "objectsize",
    "ptr.annotation",
    "var.annotation",
    "threadlocal.address",
    "experimental.widenable.condition",
    "ssa.copy",
];

/// Library functions that usually become an instruction or two. Each may end in `f` or `l`.
const INLINE_FUNCTIONS: &[&str] = &[
    "copysign", "fabs", "fmin", "fmax", "sin", "cos", "tan", "asin", "acos", "atan", "atan2",
    "sinh", "cosh", "tanh", "sqrt", "exp10", "pow", "exp2", "floor", "ceil", "round", "ffs", "abs",
    "labs", "llabs",
];

pub(super) fn cost(func: &Function, inst: Inst) -> u32 {
    let data = &func[inst];
    match data.op {
        Op::Phi | Op::Freeze | Op::ExtractValue(_) => 0,
        Op::Alloca { .. } => {
            let fixed =
                func.block_of(inst) == func.entry() && data.operands.iter().all(|it| it.is_const());
            u32::from(!fixed)
        }
        Op::Binary(op) if op.is_int_division() => EXPENSIVE,
        Op::Binary(BinaryOp::FDiv | BinaryOp::FRem) => EXPENSIVE,
        Op::Cast(op) => u32::from(!cast_is_free(func, op, func.type_of(data.operands[0]), data.ty)),
        Op::GetElementPtr { source } => {
            // Only `register + register` is assumed to be an addressing mode.
            let base = strip_casts(func, data.operands[0]);
            let is_global = matches!(
                func.context.const_kind(base),
                Some(ConstKind::Global(_) | ConstKind::Table { .. })
            );
            let folds = gep_offset(func, source, &data.operands[1..]).is_some_and(|offset| {
                offset.constant == 0 && matches!(offset.scaled[..], [] | [(_, 0 | 1)])
            });
            u32::from(is_global || !folds)
        }
        _ => CallSite::of(func, inst).map_or(1, |call| call_cost(&call)),
    }
}

pub(super) fn cast_is_free(func: &Function, op: CastOp, from: Type, to: Type) -> bool {
    let layout = &func.context.data_layout;
    let native = |bits: u32| layout.native_ints.contains(&bits);
    match (op, from, to) {
        (CastOp::BitCast, ..) => from == to,
        (CastOp::Trunc, _, Type::Int(bits)) => native(bits),
        (CastOp::IntToPtr, Type::Int(bits), Type::Ptr(space)) => {
            native(bits) && bits <= layout.pointer_bits(space)
        }
        (CastOp::PtrToInt | CastOp::PtrToAddr, Type::Ptr(space), Type::Int(bits)) => {
            native(bits) && bits >= layout.pointer_bits(space)
        }
        _ => false,
    }
}

fn call_cost(call: &CallSite) -> u32 {
    if call.intrinsic().is_some() {
        return u32::from(!FREE_INTRINSICS.iter().any(|family| call.is_intrinsic(family)));
    }
    let is_inline = call.name().is_some_and(|name| {
        [Some(name), name.strip_suffix(['f', 'l'])]
            .iter()
            .flatten()
            .any(|it| INLINE_FUNCTIONS.contains(it))
    });
    if is_inline { 1 } else { 1 + call.args().len() as u32 }
}
