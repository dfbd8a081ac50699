//! Constant vectors, arrays and structs: taking them apart and putting them together.

use phiscope_ir::{CompoundType, Const, ConstKind, Flags, Function, Int, Op, Type, Value};
use smallvec::SmallVec;

use crate::values::matchers::Matchers;

/// A constant with more members than this is not built, nor one nested more deeply.
const MAX_MEMBERS: u64 = 1024;
const MAX_NESTING: usize = 32;

/// `None` for a scalar, and for a vector whose length is not known until it runs.
pub fn member_count(func: &Function, ty: Type) -> Option<u64> {
    match *func.context.compound(ty)? {
        CompoundType::Array { len, .. } => Some(len),
        CompoundType::Vector { len, scalable, .. } => (!scalable).then_some(len.into()),
        _ => Some(func.context.struct_body(ty)?.fields.len() as u64),
    }
}

/// Member or lane `index` of a constant.
pub fn member(func: &Function, value: Value, index: u64) -> Option<Value> {
    let context = &func.context;
    let ty = context.member_type(func.type_of(value), index)?;
    let at = usize::try_from(index).ok()?;
    match context.const_kind(value)? {
        ConstKind::Zero => Some(context.zero(ty)),
        ConstKind::Undef => Some(context.undef(ty)),
        ConstKind::Poison => Some(context.poison(ty)),
        ConstKind::Splat(lane) => Some((*lane).into()),
        ConstKind::Aggregate(members) => Some((*members.get(at)?).into()),
        ConstKind::Bytes(bytes) => Some(context.int(Int::new(8, (*bytes.get(at)?).into()))),
        _ => None,
    }
}

/// The constant of type `ty` whose members `make` gives.
pub fn build(func: &Function, ty: Type, make: impl Fn(u64) -> Option<Value>) -> Option<Value> {
    let count = member_count(func, ty).filter(|&count| count <= MAX_MEMBERS)?;
    let members: Box<[Const]> = (0..count).map(|it| make(it)?.as_const()).collect::<Option<_>>()?;
    Some(func.context.constant(ty, ConstKind::Aggregate(members)))
}

/// Applies `fold` to scalars as they are, and to vectors lane by lane.
pub fn lanewise(
    func: &Function,
    ty: Type,
    operands: &[Value],
    fold: &dyn Fn(Type, &[Value]) -> Option<Value>,
) -> Option<Value> {
    if !func.context.is_vector(ty) {
        return fold(ty, operands);
    }
    if member_count(func, ty).is_none() {
        // A constant of a scalable type has the same value in every lane.
        let lane = |&it: &Value| if func.is_vector(it) { member(func, it, 0) } else { Some(it) };
        let lanes: SmallVec<[Value; 3]> = operands.iter().map(lane).collect::<Option<_>>()?;
        let result = fold(func.context.scalar_type(ty), &lanes)?;
        return Some(func.context.constant(ty, ConstKind::Splat(result.as_const()?)));
    }
    build(func, ty, |index| {
        let lane =
            |&it: &Value| if func.is_vector(it) { member(func, it, index) } else { Some(it) };
        let lanes: SmallVec<[Value; 3]> = operands.iter().map(lane).collect::<Option<_>>()?;
        fold(func.context.scalar_type(ty), &lanes)
    })
}

pub fn fold(func: &Function, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    let context = &func.context;
    match op {
        Op::ExtractValue(path) => {
            context[path].iter().try_fold(operands[0], |it, &index| member(func, it, index.into()))
        }
        Op::InsertValue(path) if context[path].len() <= MAX_NESTING => {
            insert(func, operands[0], &context[path], operands[1])
        }
        Op::ExtractElement
            if context.is_undef_or_poison(operands[0])
                && !context.is_undef_or_poison(operands[1]) =>
        {
            member(func, operands[0], 0)
        }
        // The lanes of a scalable vector cannot be listed.
        Op::InsertElement
            if member_count(func, ty).is_none() && func.int(operands[2]).is_some() =>
        {
            let is_idle = context.is_zero(operands[0]) && context.is_zero(operands[1]);
            if is_idle {
                Some(operands[0])
            } else {
                super::expression(func, op, Flags::empty(), ty, operands)
            }
        }
        Op::ExtractElement
            if member_count(func, func.type_of(operands[0])).is_none()
                && func.int(operands[1]).is_some() =>
        {
            let &CompoundType::Vector { len, .. } = context.compound(func.type_of(operands[0]))?
            else {
                return None;
            };
            let may_not_exist =
                func.int(operands[1])?.to_u64().is_none_or(|lane| lane >= len.into());
            (may_not_exist && func.splat(operands[0]).is_some())
                .then(|| super::expression(func, op, Flags::empty(), ty, operands))?
        }
        Op::ShuffleVector if context.is_undef_or_poison(operands[2]) => Some(context.poison(ty)),
        Op::ExtractElement => match lane_index(func, operands[0], operands[1])? {
            Some(index) => member(func, operands[0], index.into()),
            None => Some(context.poison(ty)),
        },
        Op::InsertElement => match lane_index(func, operands[0], operands[2])? {
            Some(index) => insert(func, operands[0], &[index], operands[1]),
            None => Some(context.poison(ty)),
        },
        Op::ShuffleVector if member_count(func, ty).is_none() => {
            let lane = match context.const_kind(operands[0])? {
                ConstKind::Expr { op: Op::InsertElement, operands, .. } => {
                    context.is_zero(operands[2].into()).then(|| operands[1].into())?
                }
                _ => member(func, operands[0], 0)?,
            };
            Some(context.constant(ty, ConstKind::Splat(lane.as_const()?)))
        }
        Op::ShuffleVector => {
            let count = member_count(func, func.type_of(operands[0]))?;
            build(func, ty, |lane| match context.as_int(member(func, operands[2], lane)?) {
                Some(index) => {
                    let index = index.to_u64()?;
                    member(func, operands[usize::from(index >= count)], index.checked_rem(count)?)
                }
                // The lane is poison, but LLVM writes undef.
                None => Some(context.undef(context.scalar_type(ty))),
            })
        }
        _ => None,
    }
}

/// The inner `None` is an index that is, or could be, past the end of `vector`.
fn lane_index(func: &Function, vector: Value, index: Value) -> Option<Option<u32>> {
    if func.context.is_undef_or_poison(index) {
        return Some(None);
    }
    let count = member_count(func, func.type_of(vector))?;
    Some(func.int(index)?.to_u64().filter(|&index| index < count).map(|index| index as u32))
}

fn insert(func: &Function, whole: Value, path: &[u32], new: Value) -> Option<Value> {
    let Some((&first, rest)) = path.split_first() else { return Some(new) };
    build(func, func.type_of(whole), |index| {
        let old = member(func, whole, index)?;
        if index == first.into() { insert(func, old, rest, new) } else { Some(old) }
    })
}
