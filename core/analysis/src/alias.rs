//! Whether an instruction can change what a load reads. Saying yes is always safe.

use phiscope_ir::{ConstKind, EntityRef, Function, GlobalKind, Inst, Md, Op, Value};

use crate::{CallSite, base_and_offset, may_be_captured, may_write, underlying_object};

/// How deep a tree of `!tbaa` types is followed. Faulty metadata can make it a cycle.
const MAX_TYPE_DEPTH: usize = 32;

/// The bytes that a load or store touches.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub address: Value,
    pub size: Option<u64>,
    /// The `!tbaa` tag: the type that the source language says is there.
    pub tag: Option<Md>,
}

impl Location {
    pub fn of(func: &Function, access: Inst) -> Option<Location> {
        let data = &func[access];
        let (address, ty) = match data.op {
            Op::Load(_) => (data.operands[0], data.ty),
            Op::Store(_) => (data.operands[1], func.type_of(data.operands[0])),
            _ => return None,
        };
        let (size, tag) = (func.context.store_size(ty), func.metadata(access, "tbaa"));
        Some(Location { address, size, tag })
    }

    pub fn may_be_changed_by(self, func: &Function, inst: Inst) -> bool {
        if !may_write(func, inst) {
            return false;
        }
        match func[inst].op {
            Op::Load(access) | Op::Store(access)
                if access.ordering.is_some() && !access.is_unordered() =>
            {
                true
            }
            Op::Load(_) | Op::Store(_) => {
                Location::of(func, inst).is_none_or(|other| self.may_overlap(func, other))
            }
            _ => CallSite::of(func, inst)
                .is_none_or(|call| self.may_be_changed_in(func, inst, &call)),
        }
    }

    fn may_be_changed_in(self, func: &Function, inst: Inst, call: &CallSite) -> bool {
        const ONLY_MARKERS: &[&str] = &[
            "assume",
            "experimental.guard",
            "invariant.start",
            "experimental.noalias.scope.decl",
            "sideeffect",
        ];
        let object = underlying_object(func, self.address);
        if ONLY_MARKERS.iter().any(|it| call.is_intrinsic(it)) || is_constant(func, object) {
            return false;
        }
        if types_differ(func, self.tag, func.metadata(inst, "tbaa")) {
            return false;
        }
        let written = match call.args() {
            args if call.is_intrinsic("lifetime") => args,
            [target, ..]
                if ["memcpy", "memmove", "memset"].iter().any(|it| call.is_intrinsic(it)) =>
            {
                std::slice::from_ref(target)
            }
            _ if call.is_intrinsic("stackrestore") || !stays_private(func, object) => return true,
            _ => &func[inst].operands,
        };
        let mut pointers = written.iter().filter(|&&it| func.type_of(it).is_ptr());
        pointers.any(|&address| self.may_overlap(func, Location { address, size: None, tag: None }))
    }

    fn may_overlap(self, func: &Function, other: Location) -> bool {
        let [(base, start), (other_base, other_start)] =
            [self, other].map(|it| base_and_offset(func, it.address));
        if base == other_base {
            let ends_by = |start: i64, size: Option<u64>, limit: i64| {
                size.is_some_and(|size| i128::from(start) + i128::from(size) <= limit.into())
            };
            return !ends_by(start, self.size, other_start)
                && !ends_by(other_start, other.size, start);
        }
        let [a, b] = [self, other].map(|it| underlying_object(func, it.address));
        let apart = a != b && (are_apart(func, a, b) || are_apart(func, b, a));
        !apart && !is_constant(func, a) && !types_differ(func, self.tag, other.tag)
    }
}

/// For two different pointers that are not offsets from anything.
fn are_apart(func: &Function, a: Value, b: Value) -> bool {
    let is_global = |it| match func.context.const_kind(it) {
        Some(&ConstKind::Global(name)) => func
            .context
            .global(name)
            .is_some_and(|it| !it.implied && !matches!(it.kind, GlobalKind::Alias(_))),
        _ => false,
    };
    let comes_from_outside = |it: Value| {
        func.definition(it)
            .is_none_or(|it| matches!(it.op, Op::Load(_) | Op::Call(_) | Op::Invoke(_)))
    };
    (is_global(a) && is_global(b))
        || (is_own_object(func, a) && (is_own_object(func, b) || b.as_inst().is_none()))
        || (comes_from_outside(b) && stays_private(func, a))
}

/// A stack slot or a `noalias` pointer: no argument or global leads to the same memory.
fn is_own_object(func: &Function, object: Value) -> bool {
    match object {
        Value::Arg(arg) => func.signature.param_attrs.get(arg.index()).is_some_and(|&attrs| {
            func.context.has_attribute(attrs, "noalias")
                || func.context.has_attribute(attrs, "byval")
        }),
        Value::Inst(inst) => {
            matches!(func[inst].op, Op::Alloca { .. })
                || CallSite::of(func, inst)
                    .is_some_and(|it| it.result_attribute("noalias").is_some())
        }
        Value::Const(_) => false,
    }
}

pub(crate) fn is_constant(func: &Function, object: Value) -> bool {
    let Some(&ConstKind::Global(name)) = func.context.const_kind(object) else { return false };
    let global = func.context.global(name);
    global.is_some_and(|it| matches!(it.kind, GlobalKind::Variable { constant: true, .. }))
}

/// Whether `object` is the function's own, and no other code keeps its address.
fn stays_private(func: &Function, object: Value) -> bool {
    is_own_object(func, object) && !may_be_captured(func, object)
}

/// Whether the tags name types from one tree, of which neither is a kind of the other.
fn types_differ(func: &Function, first: Option<Md>, second: Option<Md>) -> bool {
    let context = &func.context;
    // A tag is `!{base, accessed type, offset}`, and a plain type is `!{name, parent, …}`.
    let second_member =
        |&node: &Md| context.tuple(node)?.get(1).copied().filter(|&it| context.tuple(it).is_some());
    let ancestry = |tag: Option<Md>| -> Option<Vec<Md>> {
        context.tuple(*context.tuple(tag?)?.first()?)?;
        let is_named = |&node: &Md| {
            context
                .tuple(node)
                .and_then(|it| it.first())
                .is_some_and(|&it| context.tuple(it).is_none())
        };
        let accessed = second_member(&tag?).filter(is_named)?;
        Some(std::iter::successors(Some(accessed), second_member).take(MAX_TYPE_DEPTH).collect())
    };
    let Some((a, b)) = ancestry(first).zip(ancestry(second)) else { return false };
    let same = |x: &Md, y: &Md| context.resolve(*x) == context.resolve(*y);
    same(&a[a.len() - 1], &b[b.len() - 1])
        && !a.iter().any(|it| same(it, &b[0]))
        && !b.iter().any(|it| same(it, &a[0]))
}
