//! Chooses the type of the slot that a partition becomes.

use phiscope_ir::{CompoundType, Context, MAX_CONSTANT_BITS, Type};

use super::partitions::Partition;
use super::plan::{Basis, Form};
use super::slices::{Kind, Slice};
use super::types::{can_convert, fills_its_bytes, int_of, is_native, is_scalar, type_at};
use super::vectors::{Vector, vector_for};

/// Prefers the type that the accesses use, then what `slot_type` has at those bytes, and then
/// plain bits.
pub fn choose_type(
    context: &Context,
    slot_type: Type,
    partition: &Partition,
) -> (Type, Form, Basis) {
    let size = partition.size();
    let vector = vector_for(context, partition);
    let as_vector = vector.map(|vector| (vector.ty(context), Form::Vector, Basis::Lanes));
    let widened =
        |ty, basis| can_widen(context, partition, ty).then_some((ty, Form::Integer, basis));
    let is_large_enough = |&ty: &Type| context.alloc_size(ty) >= Some(size);
    let (common, integer) = types_of_whole_accesses(partition);
    let (common, integer) = (common.filter(is_large_enough), integer.filter(is_large_enough));
    let native = is_native(context, size * 8).then(|| int_of(size));

    if let Some(vector @ Vector { len: 2.., element: Type::Float(_) }) = vector {
        return (vector.ty(context), Form::Vector, Basis::Lanes);
    }
    if let Some(ty) = common {
        return as_vector.or_else(|| widened(ty, Basis::Agreed)).unwrap_or((
            ty,
            Form::Plain,
            Basis::Agreed,
        ));
    }
    if let Some(declared) = type_at(context, slot_type, partition.begin, size) {
        let ty = match context.compound(declared) {
            Some(CompoundType::Array { element: Type::Int(_), .. }) => native.unwrap_or(declared),
            _ => declared,
        };
        let basis = if ty == declared { Basis::Declared } else { Basis::Size };
        let best = widened(ty, basis).or(as_vector).or_else(|| widened(integer?, Basis::Size));
        return best.unwrap_or((ty, Form::Plain, basis));
    }
    let bytes = || context.intern_type(CompoundType::Array { len: size, element: Type::Int(8) });
    (integer.or(native).unwrap_or_else(bytes), Form::Plain, Basis::Size)
}

/// Of the accesses to all of `partition`: their type if they agree, and the widest integer.
fn types_of_whole_accesses(partition: &Partition) -> (Option<Type>, Option<Type>) {
    let own = partition.own_slices();
    let (mut common, mut do_agree, mut widest) = (None, true, None);
    for slice in own.iter().filter(|it| it.begin == own[0].begin && it.end == partition.end) {
        match slice.kind {
            Kind::Fill | Kind::Copy | Kind::Marker => {}
            Kind::Merge => do_agree = false,
            Kind::Load(ty) | Kind::Store(ty) => {
                let fits = |bits: u32| u64::from(bits) == 8 * (slice.end - slice.begin);
                if ty.int_bits().is_none_or(fits) {
                    widest = widest.max(ty.int_bits());
                    do_agree &= *common.get_or_insert(ty) == ty;
                }
            }
        }
    }
    (common.filter(|_| do_agree), widest.map(Type::Int))
}

/// Whether `partition` can be held as the bits of one `ty`. It is worth the shifts and masks only
/// if some access takes all of them.
fn can_widen(context: &Context, partition: &Partition, ty: Type) -> bool {
    let Some(size) = context.store_size(ty) else { return false };
    let is_whole =
        |slice: &Slice| slice.begin == partition.begin && slice.end - slice.begin == size;
    let fits = |slice: &Slice| match slice.kind {
        Kind::Marker => true,
        _ if slice.is_volatile || slice.end - partition.begin > size => false,
        Kind::Merge => false,
        Kind::Fill | Kind::Copy => slice.is_splittable,
        Kind::Load(accessed) | Kind::Store(accessed) => {
            (slice.begin >= partition.begin && context.store_size(accessed) <= Some(size))
                && match accessed {
                    Type::Int(_) => fills_its_bytes(context, accessed),
                    _ => is_whole(slice) && can_convert(context, ty, accessed),
                }
        }
    };
    let takes_all = |slice: &Slice| match slice.kind {
        Kind::Load(accessed) | Kind::Store(accessed) => {
            is_whole(slice) && !context.is_vector(accessed)
        }
        _ => false,
    };
    is_scalar(context, ty)
        && size <= u64::from(MAX_CONSTANT_BITS / 8)
        && can_convert(context, ty, int_of(size))
        && partition.slices.iter().all(fits)
        && (partition.slices.iter().any(takes_all)
            || partition.own_slices().is_empty() && is_native(context, size * 8))
}
