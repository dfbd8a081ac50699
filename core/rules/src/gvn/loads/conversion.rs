//! Reads bits that memory holds as one type as another type, with casts and shifts.

use phiscope_analysis::values::{Query, is_never_poison};
use phiscope_ir::{
    BinaryOp, CastOp, CompoundType, Editor, Function, Inst, InstData, Int, Op, Type, Value,
};

use crate::support::build::above;

/// Wider values are not taken apart.
const MAX_BITS: u64 = 4096;

/// Whether `ty` is a number, a pointer or a fixed vector of those.
pub(super) fn is_plain_bits(func: &Function, ty: Type) -> bool {
    matches!(func.context.compound(ty), None | Some(CompoundType::Vector { scalable: false, .. }))
        && func.context.bit_size(ty).is_some_and(|bits| (1..=MAX_BITS).contains(&bits))
}

/// Some targets have pointers with no stable value as a number.
pub(super) fn is_integral(func: &Function, ty: Type) -> bool {
    !matches!(func.context.scalar_type(ty), Type::Ptr(space) if func.context.data_layout.non_integral.contains(&space))
}

pub(super) fn can_convert(func: &Function, value: Value, wanted: Type) -> bool {
    let (context, ty) = (&func.context, func.type_of(value));
    let (bits, wanted_bits) =
        (context.bit_size(ty).unwrap_or(0), context.bit_size(wanted).unwrap_or(0));
    ty == wanted
        || (is_plain_bits(func, ty)
            && is_plain_bits(func, wanted)
            && bits % 8 == 0
            && bits >= wanted_bits
            && ((is_integral(func, ty) && is_integral(func, wanted)) || context.is_zero(value)))
}

/// What a load of `wanted` gives, `offset` bytes into memory that holds `value`.
pub(super) fn convert(
    edit: &mut Editor,
    place: Inst,
    value: Value,
    offset: u64,
    wanted: Type,
) -> Value {
    let (context, ty) = (edit.context.clone(), edit.type_of(value));
    if ty == wanted {
        return value;
    }
    if context.is_zero(value) {
        return context.zero(wanted);
    }
    let width = |ty| context.bit_size(ty).expect("only plain bits are converted") as u32;
    let (bits, wanted_bits) = (width(ty), width(wanted));
    let (offset, read_bits) = (8 * offset as u32, wanted_bits.next_multiple_of(8));

    // As one number, a vector is poison if any lane is, even one that the load does not read.
    let mut value = value;
    let mixes_lanes = context.is_vector(ty) && (wanted_bits < bits || context.is_vector(wanted));
    if mixes_lanes && !is_never_poison(Query::new(edit), value) {
        value = above(edit, place).inst(InstData::new(Op::Freeze, ty, [value]), "frozen").into();
    }
    value = cast(edit, place, CastOp::PtrToInt, value, as_numbers(edit, ty));
    value = cast(edit, place, CastOp::BitCast, value, Type::Int(bits));
    let shift = if context.data_layout.big_endian { bits - read_bits - offset } else { offset };
    if shift > 0 {
        value = above(edit, place).binary(
            BinaryOp::LShr,
            value,
            context.int(Int::new(bits, shift.into())),
            "shifted",
        );
    }
    value = cast(edit, place, CastOp::Trunc, value, Type::Int(read_bits));
    value = cast(edit, place, CastOp::Trunc, value, Type::Int(wanted_bits));
    value = cast(edit, place, CastOp::BitCast, value, as_numbers(edit, wanted));
    cast(edit, place, CastOp::IntToPtr, value, wanted)
}

/// The `wanted` whose bytes are all `byte`. Its size is a whole number of bytes.
pub(super) fn repeat_byte(edit: &mut Editor, place: Inst, byte: Value, wanted: Type) -> Value {
    let bits = edit.context.bit_size(wanted).expect("only plain bits are converted") as u32;
    let one = cast(edit, place, CastOp::ZExt, byte, Type::Int(bits));
    let (mut value, mut filled) = (one, 8);
    while filled < bits {
        // Double what is filled while that fits, and then add one byte at a time.
        let (shift, low) = if 2 * filled <= bits { (filled, value) } else { (8, one) };
        let amount = edit.context.int(Int::new(bits, shift.into()));
        let mut build = above(edit, place);
        let high = build.binary(BinaryOp::Shl, value, amount, "shifted");
        value = build.binary(BinaryOp::Or, low, high, "filled");
        filled += shift;
    }
    convert(edit, place, value, 0, wanted)
}

/// `ty`, with integers in place of pointers.
fn as_numbers(func: &Function, ty: Type) -> Type {
    let context = &func.context;
    match context.scalar_type(ty) {
        Type::Ptr(space) => {
            context.shaped_like(ty, Type::Int(context.data_layout.pointer_bits(space)))
        }
        _ => ty,
    }
}

fn cast(edit: &mut Editor, place: Inst, op: CastOp, value: Value, ty: Type) -> Value {
    match edit.type_of(value) == ty {
        true => value,
        false => above(edit, place).value(InstData::new(Op::Cast(op), ty, [value]), "bits"),
    }
}
