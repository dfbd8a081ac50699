//! Questions about types: which lies at some bytes of another, and which have the same bits.

use phiscope_ir::{CompoundType, Context, StructBody, Type};

/// Whether a value of `ty` fits a register: a number, a pointer or a vector.
pub fn is_scalar(context: &Context, ty: Type) -> bool {
    matches!(ty, Type::Int(_) | Type::Float(_) | Type::Ptr(_)) || context.is_vector(ty)
}

/// The integer of `bytes` bytes.
pub fn int_of(bytes: u64) -> Type {
    Type::Int(u32::try_from(bytes.saturating_mul(8)).unwrap_or(u32::MAX))
}

/// Whether the target has registers of exactly `bits` bits.
pub fn is_native(context: &Context, bits: u64) -> bool {
    context.data_layout.native_ints.iter().any(|&native| u64::from(native) == bits)
}

/// Whether a value of `ty` has no padding bits, as `i1` has.
pub fn fills_its_bytes(context: &Context, ty: Type) -> bool {
    context.bit_size(ty).is_some_and(|bits| bits.is_multiple_of(8))
}

/// Whether casts can turn a `from` into a `to` with the same bits.
pub fn can_convert(context: &Context, from: Type, to: Type) -> bool {
    let is_number = |space| !context.data_layout.non_integral.contains(&space);
    let bits = |space| context.data_layout.pointer_bits(space);
    let has_same_size = context.bit_size(from).is_some_and(|it| context.bit_size(to) == Some(it));
    from == to
        || has_same_size
            && match (context.scalar_type(from), context.scalar_type(to)) {
                (Type::Ptr(old), Type::Ptr(new)) => {
                    old == new || is_number(old) && is_number(new) && bits(old) == bits(new)
                }
                (Type::Ptr(space), other) | (other, Type::Ptr(space)) => {
                    other.is_int() && is_number(space)
                }
                _ => true,
            }
}

/// The type of the `size` bytes at `offset` in `ty`: a member of it, or a run of whole members.
pub fn type_at(context: &Context, mut ty: Type, mut offset: u64, size: u64) -> Option<Type> {
    loop {
        let total = context.alloc_size(ty)?;
        if (offset, size) == (0, total) {
            return Some(unwrapped(context, ty));
        }
        if offset + size > total {
            return None;
        }
        let (index, start) = member_at(context, ty, offset)?;
        let member = context.member_type(ty, index)?;
        let member_size = context.alloc_size(member)?;
        if offset > start || size <= member_size {
            (ty, offset) = (member, offset - start);
            continue;
        }
        let run = match context.struct_body(ty) {
            None => CompoundType::Array { len: size / member_size, element: member },
            Some(body) => {
                let last = match member_at(context, ty, offset + size) {
                    _ if offset + size == total => body.fields.len() as u64,
                    next => next.filter(|&(_, start)| start == offset + size)?.0,
                };
                let fields = body.fields[index as usize..last as usize].into();
                CompoundType::Struct(StructBody { fields, packed: body.packed })
            }
        };
        return Some(context.intern_type(run)).filter(|&run| context.alloc_size(run) == Some(size));
    }
}

/// The index and the offset of the last member of `ty` that starts at or before `offset`.
fn member_at(context: &Context, ty: Type, offset: u64) -> Option<(u64, u64)> {
    let Some(body) = context.struct_body(ty) else {
        let stride = context.alloc_size(context.member_type(ty, 0)?)?;
        let index = offset.checked_div(stride)?;
        return (index < member_count(context, ty)?).then_some((index, index * stride));
    };
    let indices: Vec<usize> = (0..body.fields.len()).collect();
    let is_reached = |&index: &usize| context.field_offset(ty, index) <= Some(offset);
    let index = indices.partition_point(is_reached).checked_sub(1)?;
    Some((index as u64, context.field_offset(ty, index)?))
}

pub fn member_count(context: &Context, ty: Type) -> Option<u64> {
    match *context.compound(ty)? {
        CompoundType::Array { len, .. } => Some(len),
        CompoundType::Vector { len, scalable: false, .. } => Some(len.into()),
        _ => Some(context.struct_body(ty)?.fields.len() as u64),
    }
}

/// `ty` without the structs and arrays of one member around it.
fn unwrapped(context: &Context, mut ty: Type) -> Type {
    let bits = |ty| context.bit_size(ty).or_else(|| context.alloc_size(ty)?.checked_mul(8));
    while !is_scalar(context, ty)
        && let Some(inner) = member_at(context, ty, 0).and_then(|it| context.member_type(ty, it.0))
        && bits(inner) == bits(ty)
    {
        ty = inner;
    }
    ty
}
