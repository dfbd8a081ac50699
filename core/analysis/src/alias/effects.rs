//! What an instruction may do to a location: LLVM's "mod/ref" question.

use phiscope_ir::{
    Access, Function, Inst, MemoryEffects, MemoryLocation, ModRef, Op, Ordering, PointerParts,
    TailKind, Value,
};

use super::location::is_bulk_write;
use super::objects::parameter_attribute;
use super::{
    Aliases, Effect, Location, Overlap, Reason, is_constant, is_local_object, object_of, types,
};
use crate::CallSite;

/// How many objects behind phis and selects are tested for being constant.
const MAX_OBJECTS: usize = 8;
const ERRNO_BYTES: u64 = 4;

impl Aliases<'_> {
    pub fn effect(&self, inst: Inst, location: Location) -> Effect {
        let func = self.func;
        let is_ordered =
            |access: Access| !matches!(access.ordering, None | Some(Ordering::Unordered));
        let synchronises = Effect { access: ModRef::READ_WRITE, reason: Reason::Synchronises };
        let effect = match func[inst].op {
            Op::Load(access) | Op::Store(access) if is_ordered(access) => return synchronises,
            Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. }
                if access.ordering != Some(Ordering::Monotonic) =>
            {
                return synchronises;
            }
            Op::Fence(_) => synchronises,
            Op::Load(_) => self.of_access(inst, ModRef::READ, location),
            Op::Store(_) => self.of_access(inst, ModRef::WRITE, location),
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg => {
                self.of_access(inst, ModRef::READ_WRITE, location)
            }
            Op::CatchPad | Op::CatchRet => {
                Effect { access: ModRef::READ_WRITE, reason: Reason::WritesAnything }
            }
            _ => match CallSite::of(func, inst) {
                Some(call) => self.of_call(inst, &call, location),
                None => Effect { access: ModRef::NONE, reason: Reason::WritesNothing },
            },
        };
        if effect.access.writes
            && let Some(object) = self.never_written(location)
        {
            return Effect {
                access: effect.access & ModRef::READ,
                reason: Reason::NeverWritten(object),
            };
        }
        effect
    }

    /// The object of `location`, if it cannot change while the function runs.
    pub fn never_written(&self, location: Location) -> Option<Value> {
        is_never_written(self.func, location).then(|| object_of(self.func, location.address))
    }

    /// Whether `writer` may write something that the call `reader` reads.
    pub fn may_change_result(&self, writer: Inst, reader: Inst) -> bool {
        let func = self.func;
        let Some((writing, reading)) = CallSite::of(func, writer).zip(CallSite::of(func, reader))
        else {
            return true;
        };
        let touched_by = |inst: Inst, call: &CallSite| {
            let is_pointer = |&index: &usize| func.type_of(call.args()[index]).is_ptr();
            let elsewhere = stated_effects(call).with(MemoryLocation::Arguments, ModRef::NONE);
            let arguments = (0..call.args().len()).filter(is_pointer);
            (elsewhere.anywhere() == ModRef::NONE).then(|| {
                arguments
                    .map(|index| (index, Location::of_argument(func, inst, index)))
                    .collect::<Vec<_>>()
            })
        };
        if let Some(targets) = touched_by(writer, &writing) {
            return targets.into_iter().any(|(index, target)| {
                argument_access(&writing, index).writes && self.effect(reader, target).access.reads
            });
        }
        touched_by(reader, &reading).is_none_or(|sources| {
            sources.into_iter().any(|(_, source)| self.effect(writer, source).access.writes)
        })
    }

    fn of_access(&self, inst: Inst, access: ModRef, location: Location) -> Effect {
        let touched = Location::of(self.func, inst).expect("an access has a location");
        let alias = self.alias(touched, location);
        let access = if alias.overlap == Overlap::No { ModRef::NONE } else { access };
        Effect { access, reason: alias.reason }
    }

    fn of_call(&self, inst: Inst, call: &CallSite, location: Location) -> Effect {
        let func = self.func;
        let untouched = |reason| Effect { access: ModRef::NONE, reason };
        let object = object_of(func, location.address);
        let is_slot =
            func.definition(object).is_some_and(|data| matches!(data.op, Op::Alloca { .. }));
        let copies_argument =
            || (0..call.args().len()).any(|index| call.arg_attribute(index, "byval").is_some());
        if is_slot
            && matches!(call.call.tail, Some(TailKind::Tail | TailKind::MustTail))
            && !copies_argument()
        {
            return untouched(Reason::TailCall);
        }
        if is_slot && call.is_intrinsic("stackrestore") && !is_fixed_slot(func, object) {
            return Effect { access: ModRef::WRITE, reason: Reason::WritesAnything };
        }
        let of_call = Location { tags_of: Some(inst), ..location };
        if let Some(reason) = self.promised_apart(of_call, location) {
            return untouched(reason);
        }

        let stated = stated_effects(call);
        let mut effect =
            Effect { access: stated[MemoryLocation::Other], reason: Reason::WritesAnything };
        if !effect.access.writes {
            let has_target = stated[MemoryLocation::Arguments].writes;
            effect.reason =
                if has_target { Reason::OnlyOtherArguments } else { Reason::WritesNothing };
        }
        let is_local = is_local_object(func, object);
        // `longjmp` comes back through `setjmp`, and with it the later writes to the heap.
        if effect.access != ModRef::NONE
            && is_local
            && object != inst
            && (is_slot || !call.has("returns_twice"))
        {
            let escaped = self.escapes.by(func, self.tree.as_deref(), object, Some(inst), false);
            let (reads, writes) = (
                escaped.intersects(PointerParts::PROVENANCE),
                escaped.contains(PointerParts::PROVENANCE),
            );
            if effect.access.writes {
                effect.reason = match writes {
                    true => Reason::Escaped { object, through: self.escapes.example(object) },
                    false => Reason::NotEscaped(object),
                };
            }
            effect.access = effect.access & ModRef { reads, writes };
        }
        if !is_local && location.size.bytes().is_none_or(|bytes| bytes <= ERRNO_BYTES) {
            effect.add(stated[MemoryLocation::Errno], Reason::WritesAnything);
        }

        let operands = &func[inst].operands;
        for (index, &operand) in operands[..operands.len() - 1].iter().enumerate() {
            let access = stated[MemoryLocation::Arguments];
            if effect.access | access == effect.access || !func.type_of(operand).is_ptr() {
                continue;
            }
            let access = access & argument_access(call, index);
            let alias = self.alias(Location::of_argument(func, inst, index), location);
            if alias.overlap != Overlap::No {
                effect.add(access, Reason::Argument(operand));
            } else if access.writes && !effect.access.writes && is_bulk_write(call) {
                effect.reason = alias.reason;
            }
        }
        effect
    }
}

impl Effect {
    fn add(&mut self, access: ModRef, reason: Reason) {
        if access.writes && !self.access.writes {
            self.reason = reason;
        }
        self.access = self.access | access;
    }
}

/// A slot that is made once, on entry.
fn is_fixed_slot(func: &Function, slot: Value) -> bool {
    (func.defined_in(slot, func.entry()))
        .is_some_and(|slot| func[slot].operands.iter().all(|count| count.is_const()))
}

/// Intrinsics mean the same even if their declaration has no attributes.
fn stated_effects(call: &CallSite) -> MemoryEffects {
    const MARKERS: &[&str] =
        &["assume", "experimental.noalias.scope.decl", "sideeffect", "donothing"];
    const READERS: &[&str] = &["experimental.guard", "experimental.deoptimize", "invariant.start"];
    let nothing = MemoryEffects::everywhere(ModRef::NONE);
    let is_any = |families: &[&str]| families.iter().any(|family| call.is_intrinsic(family));
    match call.intrinsic() {
        Some(_) if is_any(MARKERS) => nothing,
        Some(_) if is_any(READERS) => MemoryEffects::everywhere(ModRef::READ),
        Some(_) if is_bulk_write(call) || call.is_intrinsic("lifetime") => {
            nothing.with(MemoryLocation::Arguments, ModRef::READ_WRITE)
        }
        _ => call.effects(),
    }
}

fn argument_access(call: &CallSite, index: usize) -> ModRef {
    if is_bulk_write(call) {
        return if index == 0 { ModRef::WRITE } else { ModRef::READ };
    }
    let has = |name| index < call.args().len() && call.arg_attribute(index, name).is_some();
    // The callee gets a copy of a `byval` argument, and the call only reads the original.
    match has("byval") {
        true => ModRef::READ,
        false if has("readnone") => ModRef::NONE,
        false => ModRef { reads: !has("writeonly"), writes: !has("readonly") },
    }
}

fn is_never_written(func: &Function, location: Location) -> bool {
    if location.tags_of.is_some_and(|access| types::is_immutable(func, access)) {
        return true;
    }
    let mut objects = smallvec::SmallVec::<[Value; MAX_OBJECTS]>::new();
    objects.push(object_of(func, location.address));
    let mut done = 0;
    while let Some(&object) = objects.get(done) {
        done += 1;
        let promises = |name| parameter_attribute(func, object, name).is_some();
        let choices = match func.definition(object) {
            Some(data) if data.op == Op::Phi => &data.operands[..],
            Some(data) if data.op == Op::Select => &data.operands[1..],
            _ if is_constant(func, object) || (promises("noalias") && promises("readonly")) => &[],
            _ => return false,
        };
        for choice in choices.iter().map(|&choice| object_of(func, choice)) {
            if objects.len() == MAX_OBJECTS {
                return false;
            }
            objects.extend((!objects.contains(&choice)).then_some(choice));
        }
    }
    true
}
