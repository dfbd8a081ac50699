//! What attributes and metadata promise about a value.

use phiscope_ir::{
    AttributeValue, ConstKind, EntityRef, Function, GlobalKind, Int, Md, Metadata, Op, Value,
};
use smallvec::SmallVec;

use crate::CallSite;
use crate::values::Range;
use crate::values::matchers::Matchers;

/// The value of the attribute `name` on a parameter or on a call's result.
pub fn promise(func: &Function, value: Value, name: &str) -> Option<AttributeValue> {
    match value {
        Value::Arg(arg) => {
            func.context.attribute(*func.signature.param_attrs.get(arg.index())?, name)
        }
        Value::Inst(inst) => CallSite::of(func, inst)?.result_attribute(name),
        Value::Const(_) => None,
    }
}

/// The same, but a call may have one value of its own and another from its callee.
pub fn promises(func: &Function, value: Value, name: &str) -> SmallVec<[AttributeValue; 2]> {
    let of_callee = || {
        let call = CallSite::of(func, value.as_inst()?).filter(|call| call.name().is_some())?;
        let &ConstKind::Global(callee) = func.context.const_kind(call.callee())? else {
            return None;
        };
        func.context.attribute(func.context.global(callee)?.signature()?.result_attrs, name)
    };
    promise(func, value, name)
        .into_iter()
        .flat_map(|own| [Some(own), of_callee()])
        .flatten()
        .collect()
}

/// Whether `value` has the attribute `name`, or is a load with the metadata of that name.
pub fn is_promised(func: &Function, value: Value, name: &str) -> bool {
    promise(func, value, name).is_some() || load_metadata(func, value, name).is_some()
}

fn load_metadata(func: &Function, value: Value, kind: &str) -> Option<Md> {
    func.metadata(value.as_inst().filter(|&inst| matches!(func[inst].op, Op::Load(_)))?, kind)
}

fn number(func: &Function, node: Md) -> Option<&Int> {
    match *func.context.resolve(node) {
        Metadata::Const(constant) => func.context.as_int(constant.into()),
        _ => None,
    }
}

/// Ranges of which the integer `value` is in one. None at all means no promise.
pub fn promised_ranges(func: &Function, value: Value) -> SmallVec<[Range; 1]> {
    let Some(bits) = func.lane_type(value).int_bits() else { return SmallVec::new() };
    let from_metadata = || {
        let bounds = func.context.tuple(func.metadata(value.as_inst()?, "range")?)?;
        let bound = |node| number(func, node).filter(|it| it.bits() == bits).cloned();
        let range = |pair: &[Md]| Some(Range::new(bound(pair[0])?, bound(*pair.get(1)?)?));
        bounds.chunks(2).map(range).collect::<Option<SmallVec<[Range; 1]>>>()
    };
    let from_attribute = || {
        let (lower, upper) = promise(func, value, "range")?.range(&func.context)?;
        (lower.bits() == bits).then(|| Range::new(lower.clone(), upper.clone()))
    };
    match (from_metadata(), from_attribute()) {
        (Some(ranges), Some(outer)) => ranges.iter().map(|range| range.intersect(&outer)).collect(),
        (ranges, outer) => ranges.unwrap_or_else(|| outer.into_iter().collect()),
    }
}

/// What `llvm.vscale` can give: how many times longer a scalable vector is than its type says.
pub fn vscale_range(func: &Function, bits: u32) -> Range {
    let stated = || {
        let AttributeValue::Text(text) =
            func.context.attribute(func.signature.attrs, "vscale_range")?
        else {
            return None;
        };
        let text = &func.context[text];
        let (least, most) = text.split_once(',').unwrap_or((text, text));
        let number = |text: &str| text.trim().parse::<u32>().ok();
        let fits = |number: &u32| u32::BITS - number.leading_zeros() <= bits;
        // A greatest value of 0 means that there is none.
        let most = number(most).filter(|most| *most != 0 && fits(most));
        let upper = most.map_or(0, |most| i128::from(most) + 1);
        Some(Range::new(Int::new(bits, number(least).filter(fits)?.into()), Int::new(bits, upper)))
    };
    stated().unwrap_or_else(|| Range::single(&Int::zero(bits)).inverse())
}

/// A number of bytes that the address in `pointer` is a multiple of.
pub fn alignment(func: &Function, pointer: Value) -> Option<u64> {
    let context = &func.context;
    if let Some(&ConstKind::Global(name)) = context.const_kind(pointer) {
        let global = context.global(name).filter(|it| !it.implied)?;
        let GlobalKind::Variable { ty, align, .. } = global.kind else { return None };
        return align.or_else(|| context.abi_alignment(ty));
    }
    match func.definition(pointer).map(|data| data.op) {
        Some(Op::Alloca { ty, align, .. }) => {
            align.map(|it| it.bytes()).or_else(|| context.preferred_alignment(ty))
        }
        Some(Op::Load(_)) => {
            number(func, *context.tuple(load_metadata(func, pointer, "align")?)?.first()?)?.to_u64()
        }
        _ => promise(func, pointer, "align")?.bytes(),
    }
}
