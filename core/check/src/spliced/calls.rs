//! Whether a call in the callee does the same in the caller.

use phiscope_ir::{Attribute, CallId, ConstKind, Inst, Op, Signature, TailKind, Value};

use super::{Splice, called_intrinsic};

/// Intrinsics whose result depends on whose stack frame they run in.
const OF_FRAME: [&str; 8] = [
    "va_start",
    "frameaddress",
    "returnaddress",
    "addressofreturnaddress",
    "sponentry",
    "local",
    "coro.",
    "experimental.deoptimize",
];

/// Intrinsics that may throw.
const THROWING: [&str; 6] = [
    "experimental.gc.statepoint",
    "experimental.guard",
    "experimental.patchpoint",
    "seh.",
    "wasm.rethrow",
    "wasm.throw",
];

impl Splice<'_> {
    /// Whether it is undefined for an exception to leave the call that was inlined.
    fn never_unwinds(&self) -> bool {
        self.signatures().any(|own| self.before.context.has_attribute(own.attrs, "nounwind"))
    }

    /// Whether the call `inst` of the callee, or the function that it names, has `attribute`.
    fn inner_call_has(&self, inst: Inst, id: CallId, attribute: &str) -> bool {
        let context = &self.callee.context;
        let declared =
            match self.callee[inst].operands.last().and_then(|&own| context.const_kind(own)) {
                Some(&ConstKind::Global(name)) => context.global(name),
                _ => None,
            };
        let declared = declared.as_ref().and_then(|global| global.signature());
        declared
            .into_iter()
            .chain([&context[id].signature])
            .any(|own| context.has_attribute(own.attrs, attribute))
    }

    pub(super) fn may_unwind(&self, inst: Inst, id: CallId) -> bool {
        let is_quiet = called_intrinsic(self.callee, inst)
            .is_some_and(|name| !THROWING.iter().any(|family| name.starts_with(family)));
        !(is_quiet || self.never_unwinds() || self.inner_call_has(inst, id, "nounwind"))
    }

    pub(super) fn is_same_call(&self, inst: Inst, was: CallId, now: CallId) -> bool {
        let context = &self.callee.context;
        let (old, new) = (&context[was], &context[now]);
        let is_tail_site = self.before[self.call]
            .op
            .call()
            .is_some_and(|id| context[id].tail == Some(TailKind::Tail));
        let has_copied_argument = self.slots.keys().any(|own| matches!(own, Value::Arg(_)));
        let tail_holds = match new.tail {
            Some(TailKind::Tail) => old.tail == new.tail && is_tail_site && !has_copied_argument,
            Some(TailKind::MustTail) => false,
            Some(TailKind::NoTail) | None => old.tail != Some(TailKind::MustTail),
        };
        // Only a call that leaves the callee when it unwinds can take over the callee's promise.
        let may_gain = self.never_unwinds() && matches!(self.callee[inst].op, Op::Call(_));
        let attributes = |attrs| {
            let is_gained = move |own: &Attribute| {
                may_gain
                    && matches!(*own, Attribute::Keyword { name, .. } if &context[name] == "nounwind")
            };
            context.attributes(attrs).filter(move |own| !is_gained(own))
        };
        let intrinsic = called_intrinsic(self.callee, inst).unwrap_or("");
        tail_holds
            && old.bundles == new.bundles
            && old.signature == Signature { attrs: old.signature.attrs, ..new.signature.clone() }
            && attributes(old.signature.attrs).eq(attributes(new.signature.attrs))
            && !self.inner_call_has(inst, was, "returns_twice")
            && !OF_FRAME.iter().any(|family| intrinsic.starts_with(family))
    }
}
