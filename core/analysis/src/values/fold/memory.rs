//! Constant addresses, and loads from variables that never change.

use phiscope_ir::{
    BinaryOp, CastOp, ConstKind, Flags, Function, GlobalKind, Int, Linkage, Op, Type, Value,
};

use super::{aggregates, casts, expression};
use crate::values::intrinsic::arguments;
use crate::values::matchers::Matchers;
use crate::values::offsets::{Address, object_size};
use crate::{base_and_offset, gep_offset, operation, underlying_object};

/// The most bytes that are pieced together for one load.
const MAX_LOAD_SIZE: u64 = 32;

/// A `getelementptr` of constants, as so many bytes past a base.
pub fn address(
    func: &Function,
    source: Type,
    flags: Flags,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    let context = &func.context;
    let (&pointer, indices) = operands.split_first()?;
    if operands.iter().any(|&it| func.is_poison(it)) {
        return Some(context.poison(ty));
    }
    if context.is_undef_or_poison(pointer) {
        return Some(context.undef(ty));
    }
    let Type::Ptr(space) = ty else { return vector_address(func, source, flags, ty, operands) };
    if indices.iter().all(|&index| func.is_zero(index)) {
        return Some(pointer);
    }
    let Some(step) = gep_offset(func, source, indices).filter(|it| it.scaled.is_empty()) else {
        return expression(func, Op::GetElementPtr { source }, flags, ty, operands);
    };
    let Address { base, offset, in_bounds } = Address::of(func, pointer, false)?;
    let offset = offset.plus(step.constant.into());
    if offset.is_zero() {
        return Some(base);
    }
    // (inttoptr 8) + 4 → inttoptr 12
    let number = operation(func, base).filter(|it| it.op == Op::Cast(CastOp::IntToPtr));
    let number =
        number.and_then(|it| context.as_int(it.operands[0])).map(|it| it.zext(offset.bits()));
    if let Some(number) = number.or_else(|| func.is_zero(base).then(|| Int::zero(offset.bits())))
        && !context.data_layout.non_integral.contains(&space)
    {
        return casts::from_bits(func, &(&number + &offset), ty);
    }
    let inside = offset.to_u64().is_some_and(|it| object_size(func, base) >= Some(it));
    let mut promises = Flags::empty();
    if inside || in_bounds && flags.contains(Flags::INBOUNDS) {
        promises = Flags::INBOUNDS;
        promises.set(Flags::NUW, !offset.is_negative());
    }
    let op = Op::GetElementPtr { source: Type::Int(8) };
    expression(func, op, promises, ty, &[base, context.int(offset)])
}

/// A vector of addresses stays an expression. As in LLVM, each index of an array becomes a vector
/// of integers as wide as a pointer.
fn vector_address(
    func: &Function,
    source: Type,
    flags: Flags,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    let context = &func.context;
    let (&pointer, indices) = operands.split_first()?;
    let splat = |ty, lane: Value| Some(context.constant(ty, ConstKind::Splat(lane.as_const()?)));
    if indices.iter().all(|&index| func.is_zero(index) || context.is_undef_or_poison(index)) {
        return if func.is_vector(pointer) { Some(pointer) } else { splat(ty, pointer) };
    }
    let wide = context.shaped_like(ty, Type::Int(func.width(pointer)?));
    let (mut widened, mut outer) = (vec![pointer], None);
    for &index in indices {
        let is_field = outer.is_some_and(|outer| context.struct_body(outer).is_some());
        let member = if is_field { func.int(index)?.to_u64()? } else { 0 };
        outer = Some(outer.map_or(Some(source), |outer| context.member_type(outer, member))?);
        let extend =
            |ty: Type, lanes: &[Value]| Some(context.int(func.int(lanes[0])?.sext(ty.int_bits()?)));
        widened.push(if is_field {
            func.splat(index)?
        } else {
            aggregates::lanewise(func, wide, &[index], &extend)?
        });
    }
    expression(func, Op::GetElementPtr { source }, flags, ty, &widened)
}

/// `llvm.load.relative`: the pointer whose distance from `table` is stored at `offset` in it.
pub fn load_relative(func: &Function, table: Value, offset: Value) -> Option<Value> {
    let entry = address(func, Type::Int(8), Flags::empty(), func.type_of(table), &[table, offset])?;
    let operands_of =
        |op, value| operation(func, value).filter(|it| it.op == op).map(|it| it.operands);
    let stored = load(func, entry, Type::Int(32))?;
    let distance =
        operands_of(Op::Cast(CastOp::Trunc), stored).map_or(stored, |operands| operands[0]);
    let ends = operands_of(Op::Binary(BinaryOp::Sub), distance)?;
    let pointer = |end: usize| Some(operands_of(Op::Cast(CastOp::PtrToInt), ends[end])?[0]);
    (base_and_offset(func, pointer(1)?) == base_and_offset(func, table)).then(|| pointer(0))?
}

/// The contents of the variable at `base`, if they are the same in every run.
fn contents(func: &Function, base: Value) -> Option<Value> {
    let name = match *func.context.const_kind(base)? {
        ConstKind::Global(name) => name,
        ConstKind::Table { entries, .. } => return Some(entries.into()),
        _ => return None,
    };
    let global = func.context.global(name).filter(|it| it.linkage == Linkage::Exact)?;
    let GlobalKind::Variable { constant: true, initializer, .. } = global.kind else { return None };
    initializer.map(Value::from)
}

/// What a load gives from anywhere in `contents`, if its bytes are all alike.
fn uniform(func: &Function, contents: Value, ty: Type) -> Option<Value> {
    let context = &func.context;
    context.alloc_size(ty)?;
    match context.const_kind(contents)? {
        kind @ (ConstKind::Undef | ConstKind::Poison) => Some(context.constant(ty, kind.clone())),
        _ if context.is_zero(contents) => Some(context.zero(ty)),
        _ => {
            let is_ones =
                func.int(contents).is_some_and(|int| int.is_all_ones() && int.bits() % 8 == 0);
            let bits = context.bit_size(ty).filter(|&bits| is_ones && bits <= 8 * MAX_LOAD_SIZE)?;
            let is_number = !context.scalar_type(ty).is_ptr();
            is_number.then(|| casts::from_bits(func, &Int::all_ones(bits as u32), ty))?
        }
    }
}

/// What a load gives, if `pointer` points into a constant. It need not be a constant itself.
pub fn load(func: &Function, pointer: Value, ty: Type) -> Option<Value> {
    let context = &func.context;
    let mut object = underlying_object(func, pointer);
    let laundered = without_invariant_group(func, object);
    let whole = contents(func, laundered.map_or(object, |inner| underlying_object(func, inner)))?;
    let Address { mut base, mut offset, .. } = Address::of(func, pointer, false)?;
    if let Some(inner) = laundered.filter(|_| base == object) {
        let further =
            Address::of(func, inner, false).filter(|it| it.offset.bits() == offset.bits())?;
        (object, base, offset) =
            (underlying_object(func, inner), further.base, &offset + &further.offset);
    } else if laundered.is_some() {
        return uniform(func, whole, ty);
    }
    if base != object {
        return uniform(func, whole, ty);
    }
    if offset.is_negative() {
        let is_before = offset.abs().to_u64() >= context.store_size(ty);
        return uniform(func, whole, ty).or_else(|| is_before.then(|| context.poison(ty)));
    }
    let offset = offset.to_u64()?;
    if offset >= context.alloc_size(func.type_of(whole))?.max(1) {
        return Some(context.poison(ty));
    }
    let whole_part = parts_around(func, whole, offset).find_map(|(part, at)| {
        let part_ty = func.type_of(part);
        if at == 0 && part_ty == ty {
            return Some(part);
        }
        // An address that is read as an integer.
        if at == 0
            && part_ty.is_ptr()
            && func.width(part) == ty.int_bits()
            && is_integral(func, part_ty)
        {
            return casts::cast(func, CastOp::PtrToInt, part, ty);
        }
        let ends_inside =
            at.checked_add(context.store_size(ty)?)? <= context.store_size(part_ty)?;
        uniform(func, part, ty).filter(|_| ends_inside || part == whole)
    });
    whole_part.or_else(|| {
        let size = context.store_size(ty).filter(|size| (1..=MAX_LOAD_SIZE).contains(size))? as u32;
        let bits = (0..size).try_fold(Int::zero(8 * size), |all, index| {
            let byte = byte_at(func, whole, offset + u64::from(index))?.zext(8 * size);
            Some(&all | &byte.shl(byte_shift(func, index, size)))
        })?;
        // An integer such as `i1` is stored with zeros above it.
        let narrow =
            ty.int_bits().map(|width| bits.zext(width)).filter(|int| int.zext(8 * size) == bits);
        casts::from_bits(func, narrow.as_ref().unwrap_or(&bits), ty)
    })
}

fn is_integral(func: &Function, ty: Type) -> bool {
    matches!(ty, Type::Ptr(space) if !func.context.data_layout.non_integral.contains(&space))
}

/// The pointer behind a call that changes only what `!invariant.group` may assume of it.
fn without_invariant_group(func: &Function, pointer: Value) -> Option<Value> {
    let call = func.definition(pointer)?;
    let families = ["launder.invariant.group", "strip.invariant.group"];
    families.into_iter().find_map(|family| arguments(func, family, call)?.first().copied())
}

/// How far up a number of `size` bytes lies the one that is `index` bytes into memory.
fn byte_shift(func: &Function, index: u32, size: u32) -> u32 {
    8 * if func.context.data_layout.big_endian { size - 1 - index } else { index }
}

/// Ever smaller parts of `whole` that start at or before `offset`, each with the offset into it.
fn parts_around(func: &Function, whole: Value, offset: u64) -> impl Iterator<Item = (Value, u64)> {
    let context = &func.context;
    std::iter::successors(Some((whole, offset)), move |&(part, offset)| {
        let ty = func.type_of(part);
        let count = aggregates::member_count(func, ty)?;
        let (index, start) = if context.struct_body(ty).is_some() {
            let fields: Vec<usize> = (0..count as usize).collect();
            let started =
                fields.partition_point(|&it| context.field_offset(ty, it) <= Some(offset));
            let field = started.checked_sub(1)?;
            (field as u64, context.field_offset(ty, field)?)
        } else {
            let element = context.member_type(ty, 0)?;
            let stride = context.alloc_size(element)?;
            // The lanes of a vector have no padding between them.
            if context.is_vector(ty) && context.bit_size(element) != stride.checked_mul(8) {
                return None;
            }
            let index = offset.checked_div(stride).filter(|&index| index < count)?;
            (index, index * stride)
        };
        Some((aggregates::member(func, part, index)?, offset - start))
    })
}

fn byte_at(func: &Function, whole: Value, offset: u64) -> Option<Int> {
    let (part, offset) = parts_around(func, whole, offset).last()?;
    let size = func.context.store_size(func.type_of(part))?;
    if offset >= size {
        // Padding is written as zeros.
        return Some(Int::zero(8));
    }
    let bits = casts::to_bits(func, part).filter(|it| u64::from(it.bits()) == 8 * size)?;
    Some(bits.lshr(byte_shift(func, offset as u32, size as u32)).zext(8))
}
