//! Tells two pointers apart by the objects that they lead into.

use phiscope_ir::{
    AttributeValue, CastOp, ConstKind, EntityRef, Function, GlobalKind, Linkage, Op, PointerParts,
    Value,
};

use super::{Aliases, Reason, Span};
use crate::{CallSite, null_is_valid, operation, strip_casts, underlying_object};

/// How far a pointer is followed to its object. Unreachable code can make the way a cycle.
const MAX_CHAIN_LENGTH: usize = 16;

impl Aliases<'_> {
    /// Why the two spans, which lead into `objects`, cannot be in the same object.
    pub(super) fn separate_objects(&self, spans: [Span; 2], objects: [Value; 2]) -> Option<Reason> {
        let func = self.func;
        let is_null = |&object: &Value| {
            func.context.is_zero(object) && !null_is_valid(func, func.type_of(object))
        };
        if let Some(null) = objects.into_iter().find(is_null) {
            return Some(Reason::NoObject(null));
        }
        let [first, second] = objects;
        if first == second {
            return None;
        }
        if is_identified_object(func, first) && is_identified_object(func, second) {
            return Some(Reason::DifferentObjects(first, second));
        }
        [(first, second, spans[1]), (second, first, spans[0])].into_iter().find_map(
            |(object, other, access)| {
                self.out_of_reach(object, other).or_else(|| too_small(func, object, access))
            },
        )
    }

    /// Why `other` cannot have got the address of `object`.
    fn out_of_reach(&self, object: Value, other: Value) -> Option<Reason> {
        if !is_local_object(self.func, object) {
            return None;
        }
        if matches!(other, Value::Arg(_)) {
            return Some(Reason::ArgumentAndLocal { argument: other, local: object });
        }
        let escaped =
            || self.escapes.by(self.func, self.tree.as_deref(), object, other.as_inst(), true);
        (comes_from_outside(self.func, other) && !escaped().intersects(PointerParts::PROVENANCE))
            .then_some(Reason::NotEscaped(object))
    }

    pub(super) fn why_unknown(&self, [first, second]: [Value; 2]) -> Reason {
        match first == second {
            true => Reason::UnknownExtent(first),
            false => Reason::UnknownObjects(first, second),
        }
    }
}

fn too_small(func: &Function, object: Value, access: Span) -> Option<Reason> {
    let (bytes, align) = size_and_alignment(func, object)?;
    let promised = parameter_attribute(func, access.address, "dereferenceable");
    let needed = access.size.bytes().max(promised.and_then(AttributeValue::bytes))?;
    // A widened load may read the padding up to the object's alignment.
    (bytes.checked_next_multiple_of(align)? < needed).then_some(Reason::TooSmall { object, bytes })
}

/// The argument that a call is known to return.
pub(crate) fn returned_argument(call: &CallSite) -> Option<Value> {
    if call.is_intrinsic("launder.invariant.group") || call.is_intrinsic("strip.invariant.group") {
        return call.args().first().copied();
    }
    let index =
        (0..call.args().len()).find(|&index| call.arg_attribute(index, "returned").is_some());
    index.map(|index| call.args()[index])
}

/// The pointer that `pointer` is only another name for.
pub(super) fn passed_on(func: &Function, pointer: Value) -> Option<Value> {
    let inst = pointer.as_inst()?;
    let source = match (func[inst].op, &func[inst].operands[..]) {
        (Op::Phi, &[only]) => Some(only),
        _ => returned_argument(&CallSite::of(func, inst)?),
    };
    source.filter(|&source| func.type_of(source).is_ptr())
}

/// Goes from `pointer` to its base for as long as it can. It passes an offset only if `passes_offsets`.
fn follow(func: &Function, mut pointer: Value, passes_offsets: bool) -> Value {
    for _ in 0..MAX_CHAIN_LENGTH {
        let Some(data) = func.definition(pointer) else {
            let is_expression =
                matches!(func.context.const_kind(pointer), Some(ConstKind::Expr { .. }));
            return match (is_expression, passes_offsets) {
                (false, _) => pointer,
                (true, false) => strip_casts(func, pointer),
                (true, true) => underlying_object(func, pointer),
            };
        };
        let base = match data.op {
            Op::GetElementPtr { .. } => {
                let passes = passes_offsets
                    || data.operands[1..].iter().all(|&index| func.context.is_zero(index));
                passes.then(|| data.operands[0])
            }
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => Some(data.operands[0]),
            Op::Load(_) => None,
            _ => passed_on(func, pointer),
        };
        match base {
            Some(base) if func.type_of(base).is_ptr() => pointer = base,
            _ => break,
        }
    }
    pointer
}

/// The simplest name for the address in `pointer`.
pub(super) fn strip(func: &Function, pointer: Value) -> Value {
    follow(func, pointer, false)
}

/// As [`underlying_object`], but also through calls and phis that only pass a pointer on.
pub fn object_of(func: &Function, pointer: Value) -> Value {
    follow(func, pointer, true)
}

pub(super) fn parameter_attribute(
    func: &Function,
    value: Value,
    name: &str,
) -> Option<AttributeValue> {
    let Value::Arg(arg) = value else { return None };
    func.context.attribute(*func.signature.param_attrs.get(arg.index())?, name)
}

/// A stack slot or a `noalias` pointer: no argument or global leads to the same memory.
pub(crate) fn is_local_object(func: &Function, object: Value) -> bool {
    match object {
        Value::Inst(inst) => {
            matches!(func[inst].op, Op::Alloca { .. })
                || CallSite::of(func, inst)
                    .is_some_and(|call| call.result_attribute("noalias").is_some())
        }
        _ => ["noalias", "byval"]
            .iter()
            .any(|name| parameter_attribute(func, object, name).is_some()),
    }
}

/// Whether `object` shares no memory with any other object for which this holds.
pub fn is_identified_object(func: &Function, object: Value) -> bool {
    match func.context.const_kind(object) {
        Some(&ConstKind::Global(name)) => (func.context.global(name))
            .is_some_and(|global| !global.implied && !matches!(global.kind, GlobalKind::Alias(_))),
        Some(ConstKind::Table { .. }) => true,
        _ => is_local_object(func, object),
    }
}

/// Whether `object` is the first byte of a stack slot or of a global.
pub(super) fn is_start_of_object(func: &Function, object: Value) -> bool {
    match func.definition(object) {
        Some(data) => matches!(data.op, Op::Alloca { .. }),
        None => object.is_const() && is_identified_object(func, object),
    }
}

pub(crate) fn is_constant(func: &Function, object: Value) -> bool {
    match func.context.const_kind(object) {
        Some(&ConstKind::Global(name)) => (func.context.global(name)).is_some_and(|global| {
            matches!(global.kind, GlobalKind::Variable { constant: true, .. })
        }),
        kind => matches!(kind, Some(ConstKind::Table { .. })),
    }
}

/// Whether `pointer` can lead into a local object only after that object has escaped.
fn comes_from_outside(func: &Function, pointer: Value) -> bool {
    if let Some(call) = pointer.as_inst().and_then(|inst| CallSite::of(func, inst)) {
        let may_return = |index| {
            let captures = call.arg_attribute(index, "captures").and_then(AttributeValue::captures);
            captures.is_some_and(|parts| !parts.otherwise.contains(parts.by_result))
        };
        return returned_argument(&call).is_none() && !(0..call.args().len()).any(may_return);
    }
    operation(func, pointer).is_some_and(|made| {
        matches!(
            made.op,
            Op::Load(_) | Op::Cast(CastOp::IntToPtr) | Op::ExtractValue(_) | Op::ExtractElement
        )
    })
}

pub(super) fn size_of(func: &Function, object: Value) -> Option<u64> {
    size_and_alignment(func, object).map(|(bytes, _)| bytes)
}

fn size_and_alignment(func: &Function, object: Value) -> Option<(u64, u64)> {
    let context = &func.context;
    let number = |value: Value| context.as_int(value)?.to_u64();
    match object {
        Value::Const(_) => {
            let &ConstKind::Global(name) = context.const_kind(object)? else { return None };
            let global = context.global(name).filter(|global| global.linkage == Linkage::Exact)?;
            let GlobalKind::Variable { ty, align, initializer: Some(_), .. } = global.kind else {
                return None;
            };
            Some((context.alloc_size(ty)?, align.unwrap_or(1)))
        }
        Value::Arg(_) => {
            let AttributeValue::Type(ty) = parameter_attribute(func, object, "byval")? else {
                return None;
            };
            let align = parameter_attribute(func, object, "align").and_then(AttributeValue::bytes);
            Some((context.alloc_size(ty)?, align.unwrap_or(1)))
        }
        Value::Inst(inst) => {
            if let Op::Alloca { ty, align, .. } = func[inst].op {
                let count = func[inst].operands.first().map_or(Some(1), |&count| number(count))?;
                let align =
                    align.map(|align| align.bytes()).or_else(|| context.preferred_alignment(ty));
                return Some((context.alloc_size(ty)?.checked_mul(count)?, align?));
            }
            let call = CallSite::of(func, inst).filter(|_| is_local_object(func, object))?;
            let AttributeValue::Text(factors) = call.attribute("allocsize")? else { return None };
            let bytes = context[factors].split(',').try_fold(1, |product: u64, index| {
                product.checked_mul(number(*call.args().get(index.trim().parse::<usize>().ok()?)?)?)
            });
            Some((bytes?, 1))
        }
    }
}
