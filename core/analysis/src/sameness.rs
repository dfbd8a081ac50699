//! Whether two instructions do the same thing, so that one could stand for both.

use phiscope_ir::{Access, Align, Attribute, Attrs, Call, Context, Function, Inst, Op, Signature};

use crate::access_alignment;

/// Attributes that only promise something. Where two calls differ in them, the one call that
/// replaces both keeps what they share. A difference in any other attribute changes the call.
const PROMISES: &[&str] = &[
    "align",
    "captures",
    "cold",
    "dereferenceable",
    "dereferenceable_or_null",
    "hot",
    "memory",
    "mustprogress",
    "noalias",
    "nocallback",
    "nocapture",
    "nofpclass",
    "nofree",
    "nonnull",
    "norecurse",
    "noreturn",
    "nosync",
    "noundef",
    "nounwind",
    "range",
    "readnone",
    "readonly",
    "returned",
    "speculatable",
    "willreturn",
    "writable",
    "writeonly",
    "dead_on_unwind",
    "dead_on_return",
    "inlinehint",
];

/// The operation that serves for both `a` and `b`, if they differ at most in their operands'
/// values, their flags and their promises.
pub fn common_operation(func: &Function, a: Inst, b: Inst) -> Option<Op> {
    let (first, second) = (&func[a], &func[b]);
    let types = |inst: Inst| func[inst].operands.iter().map(|&operand| func.type_of(operand));
    if first.ty != second.ty || first.blocks.len() != second.blocks.len() || !types(a).eq(types(b))
    {
        return None;
    }
    let context = &func.context;
    let common = |x, y| Some(context.intern_call(common_call(context, &context[x], &context[y])?));
    let spelled_out = |access: Access, ty| Access {
        align: Align::new(access_alignment(func, access, ty)),
        ..access
    };
    match (first.op, second.op) {
        (x, y) if x == y => Some(x),
        (Op::Call(x), Op::Call(y)) => common(x, y).map(Op::Call),
        (Op::Invoke(x), Op::Invoke(y)) => common(x, y).map(Op::Invoke),
        (Op::Load(x), Op::Load(y)) => {
            (spelled_out(x, first.ty) == spelled_out(y, first.ty)).then_some(first.op)
        }
        (Op::Store(x), Op::Store(y)) => {
            let ty = func.type_of(first.operands[0]);
            (spelled_out(x, ty) == spelled_out(y, ty)).then_some(first.op)
        }
        _ => None,
    }
}

/// Whether `a` and `b` give the same result whenever neither gives poison.
pub fn are_identical(func: &Function, a: Inst, b: Inst) -> bool {
    func[a].operands == func[b].operands
        && func[a].blocks == func[b].blocks
        && common_operation(func, a, b).is_some()
}

fn common_call(context: &Context, a: &Call, b: &Call) -> Option<Call> {
    let (x, y) = (&a.signature, &b.signature);
    if (x.ty, x.convention, a.tail, &a.bundles) != (y.ty, y.convention, b.tail, &b.bundles) {
        return None;
    }
    let params = x.param_attrs.iter().zip(&y.param_attrs);
    let signature = Signature {
        attrs: common_attrs(context, x.attrs, y.attrs)?,
        result_attrs: common_attrs(context, x.result_attrs, y.result_attrs)?,
        param_attrs: params.map(|(&x, &y)| common_attrs(context, x, y)).collect::<Option<_>>()?,
        ..x.clone()
    };
    Some(Call { signature, ..a.clone() })
}

fn common_attrs(context: &Context, a: Attrs, b: Attrs) -> Option<Attrs> {
    if a == b {
        return Some(a);
    }
    let (first, second): (Vec<_>, Vec<_>) =
        (context.attributes(a).collect(), context.attributes(b).collect());
    let (shared, differing): (Vec<Attribute>, Vec<Attribute>) =
        first.iter().partition(|it| second.contains(it));
    // The alignment of an argument that is passed by value is part of how it is passed.
    let by_value = context.has_attribute(a, "byval");
    let is_promise = |attribute: &Attribute| match *attribute {
        Attribute::Keyword { name, .. } => {
            PROMISES.contains(&&context[name]) && !(by_value && &context[name] == "align")
        }
        _ => false,
    };
    let mut differing = differing.iter().chain(second.iter().filter(|it| !first.contains(it)));
    differing.all(is_promise).then(|| context.intern_attrs(&shared))
}
