//! What is known about parameters and calls without running them.

use phiscope_analysis::values::{Query, Range, range};
use phiscope_analysis::{CallSite, null_is_valid};
use phiscope_ir::{
    AttributeValue, BinaryOp, ConstKind, EntityRef, Function, Inst, Int, Linkage, Type, Value,
};

use super::lattice::{Lattice, range_bits};
use super::solution::field_types;

/// What attributes and metadata promise about a parameter, a load or a call.
pub(super) fn promised(func: &Function, value: Value) -> Lattice {
    let ty = func.type_of(value);
    let call = value.as_inst().and_then(|inst| CallSite::of(func, inst));
    let attribute = |name: &str| match value {
        Value::Arg(arg) => func.context.attribute(func.signature.param_attrs[arg.index()], name),
        _ => call.as_ref()?.result_attribute(name),
    };
    let has_metadata =
        |kind| value.as_inst().is_some_and(|inst| func.metadata(inst, kind).is_some());
    if ty.is_ptr() {
        let is_valid_address = attribute("dereferenceable").is_some() && !null_is_valid(func, ty);
        let is_not_null =
            is_valid_address || attribute("nonnull").is_some() || has_metadata("nonnull");
        return if is_not_null { Lattice::Not(func.context.zero(ty)) } else { Lattice::Bottom };
    }
    let promised = range_bits(func, ty).and_then(|bits| match attribute("range") {
        Some(stated) => {
            let (lower, upper) =
                stated.range(&func.context).filter(|(lower, _)| lower.bits() == bits)?;
            Some(Range::new(lower.clone(), upper.clone()))
        }
        None => has_metadata("range").then(|| range(Query::new(func), value, false))?,
    });
    promised.map_or(Lattice::Bottom, Lattice::of_range)
}

/// The values of `llvm.vscale`, which the function's `vscale_range(least, most)` may limit.
pub(super) fn vscale(func: &Function, bits: u32) -> Option<Range> {
    let mut limits = [1, 0];
    if let Some(AttributeValue::Text(text)) =
        func.context.attribute(func.signature.attrs, "vscale_range")
    {
        let mut numbers = func.context[text].split(',').map(|number| number.trim().parse().ok());
        let least: u32 = numbers.next()??;
        limits = [least, numbers.next().unwrap_or(Some(least))?];
    }
    let [least, most] = limits.map(|limit| {
        Some(Int::new(bits, limit.into()))
            .filter(|int| limit > 0 && int.to_u64() == Some(limit.into()))
    });
    Some(Range::inclusive(least?, &most.unwrap_or(Int::all_ones(bits))))
}

/// The operation, and whether it is signed, if `inst` calls `llvm.*.with.overflow`.
pub(super) fn operation_with_overflow(func: &Function, inst: Inst) -> Option<(BinaryOp, bool)> {
    let &[ty, flag] = field_types(func, func[inst].ty)? else { return None };
    let call = CallSite::of(func, inst)?;
    let (name, _) = call.intrinsic()?.split_once(".with.overflow")?;
    let (op, args) =
        (BinaryOp::from_keyword(name.get(1..)?)?, <[Value; 2]>::try_from(call.args()).ok()?);
    // Text may declare an `llvm.` name with any type.
    let fits = matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)
        && args.iter().all(|&arg| func.type_of(arg) == ty)
        && flag == func.context.shaped_like(ty, Type::BOOL);
    fits.then_some((op, name.starts_with('s')))
}

/// Whether `inst` calls `func` itself, and the linker cannot give it another body.
pub fn is_recursive_call(func: &Function, inst: Inst) -> bool {
    let data = &func[inst];
    let callee = data.op.call().and_then(|_| func.context.const_kind(*data.operands.last()?));
    callee == Some(&ConstKind::Global(func.name))
        && CallSite::of(func, inst).is_some_and(|call| call.call.signature.ty == func.signature.ty)
        && func.context.global(func.name).is_some_and(|own| own.linkage == Linkage::Exact)
        && !func.has_attribute("naked")
}
