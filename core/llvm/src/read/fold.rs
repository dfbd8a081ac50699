//! Gives each constant the one form that LLVM's reader gives it. Rewrites compare constants
//! by id, so `[i32 0, i32 0]` and `zeroinitializer` must be the same thing.

use phiscope_ir::{
    BinaryOp, CastOp, Const, ConstData, ConstKind, Context, Flags, FloatKind, Int, Op, Type,
};

fn make(context: &Context, ty: Type, kind: ConstKind) -> Const {
    context.intern_const(ConstData { ty, kind })
}

pub(super) fn zero(context: &Context, ty: Type) -> Const {
    context.zero(ty).as_const().expect("zero is a constant")
}

pub(super) fn bytes(context: &Context, ty: Type, bytes: Vec<u8>) -> Const {
    let is_zero = bytes.iter().all(|&byte| byte == 0);
    make(context, ty, if is_zero { ConstKind::Zero } else { ConstKind::Bytes(bytes.into()) })
}

pub(super) fn splat(context: &Context, ty: Type, lane: Const) -> Const {
    match &context[lane].kind {
        kind @ (ConstKind::Undef | ConstKind::Poison) => make(context, ty, kind.clone()),
        _ if context.is_zero(lane.into()) => zero(context, ty),
        _ => make(context, ty, ConstKind::Splat(lane)),
    }
}

pub(super) fn aggregate(context: &Context, ty: Type, members: Vec<Const>) -> Const {
    let all = |kind: &ConstKind| members.iter().all(|&member| context[member].kind == *kind);
    let byte = |&member: &Const| {
        context.as_int(member.into()).filter(|int| int.bits() == 8)?.to_u64().map(|it| it as u8)
    };
    let is_array = matches!(context.compound(ty), Some(phiscope_ir::CompoundType::Array { .. }));
    if members.is_empty() && is_array {
        make(context, ty, ConstKind::Poison)
    } else if members.iter().all(|&member| context.is_zero(member.into())) {
        zero(context, ty)
    } else if let Some(kind) = [ConstKind::Undef, ConstKind::Poison].into_iter().find(all) {
        make(context, ty, kind)
    } else if context.is_vector(ty) && members.iter().all(|&member| member == members[0]) {
        splat(context, ty, members[0])
    } else if is_array && let Some(text) = members.iter().map(byte).collect() {
        bytes(context, ty, text)
    } else {
        make(context, ty, ConstKind::Aggregate(members.into()))
    }
}

pub(super) fn expression(
    context: &Context,
    ty: Type,
    op: Op,
    flags: Flags,
    operands: Vec<Const>,
) -> Const {
    let folded = match (op, &operands[..]) {
        (Op::Cast(cast), &[operand]) => fold_cast(context, cast, operand, ty),
        (Op::Binary(op), &[left, right]) => fold_binary(context, op, left, right),
        (Op::GetElementPtr { .. }, &[base, ref indices @ ..]) => {
            let stays = context.is_undef_or_poison(base.into())
                || indices.iter().all(|&index| context.is_zero(index.into()));
            (stays && context[base].ty == ty).then_some(base)
        }
        _ => None,
    };
    folded.unwrap_or_else(|| {
        make(context, ty, ConstKind::Expr { op, flags, operands: operands.into() })
    })
}

fn fold_cast(context: &Context, cast: CastOp, operand: Const, ty: Type) -> Option<Const> {
    let from = &context[operand];
    let kind = match (cast, &from.kind, ty) {
        (CastOp::BitCast, ..) if from.ty == ty => return Some(operand),
        (_, ConstKind::Undef | ConstKind::Poison, _) => from.kind.clone(),
        (CastOp::AddrSpaceCast, ..) => return None,
        (_, _, Type::Int(bits)) if bits > crate::MAX_CONSTANT_BITS => return None,
        _ if context.is_zero(operand.into()) => return Some(zero(context, ty)),
        (CastOp::Trunc, ConstKind::Int(int), Type::Int(bits)) => ConstKind::Int(int.zext(bits)),
        (CastOp::BitCast, ConstKind::Int(int), Type::Float(kind)) if kind.bits() == int.bits() => {
            ConstKind::Float(int.to_u64().filter(|_| kind.bits() <= 64)?.into())
        }
        (CastOp::BitCast, &ConstKind::Float(float), Type::Int(bits))
            if from.ty != Type::Float(FloatKind::PpcFp128) =>
        {
            ConstKind::Int(Int::new(bits, float as i128))
        }
        _ => return None,
    };
    Some(make(context, ty, kind))
}

fn fold_binary(context: &Context, op: BinaryOp, left: Const, right: Const) -> Option<Const> {
    if context.is_zero(right.into()) || context.is_poison(left.into()) {
        return Some(left);
    }
    if (op.is_commutative() && context.is_zero(left.into())) || context.is_poison(right.into()) {
        return Some(right);
    }
    let (left, right) = (context.as_int(left.into())?, context.as_int(right.into())?);
    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Xor => left ^ right,
        _ => return None,
    };
    context.int(result).as_const()
}
