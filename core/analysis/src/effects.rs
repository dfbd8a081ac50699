//! What an instruction does besides giving a value.

use phiscope_ir::{ConstKind, Function, Inst, Name, Op};

use crate::CallSite;

pub fn may_read(func: &Function, inst: Inst) -> bool {
    match func[inst].op {
        Op::Load(_) | Op::VaArg | Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => true,
        Op::CatchPad | Op::CatchRet => true,
        Op::Store(access) => !access.is_unordered(),
        _ => CallSite::of(func, inst).is_some_and(|call| call.memory().reads),
    }
}

/// A volatile or ordered load counts as a write, since it must keep its place.
pub fn may_write(func: &Function, inst: Inst) -> bool {
    match func[inst].op {
        Op::Store(_) | Op::VaArg | Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => true,
        Op::CatchPad | Op::CatchRet => true,
        Op::Load(access) => !access.is_unordered(),
        _ => CallSite::of(func, inst).is_some_and(|call| call.memory().writes),
    }
}

/// Whether an exception may leave the function from here.
pub fn may_throw(func: &Function, inst: Inst) -> bool {
    match func[inst].op {
        Op::Resume => true,
        Op::CleanupRet => func[inst].blocks.is_empty(),
        Op::CatchSwitch { unwinds_here } => !unwinds_here,
        Op::Call(_) | Op::Invoke(_) => !crate::call_has(func, inst, "nounwind"),
        _ => false,
    }
}

/// Whether it is sure to finish, rather than loop forever or end the program.
pub fn will_return(func: &Function, inst: Inst) -> bool {
    match func[inst].op {
        Op::Store(access) => !access.volatile,
        _ => CallSite::of(func, inst).is_none_or(|call| call.has("willreturn")),
    }
}

pub fn has_side_effects(func: &Function, inst: Inst) -> bool {
    may_write(func, inst) || may_throw(func, inst) || !will_return(func, inst)
}

/// Whether whatever follows `inst` is sure to run once it has started.
pub fn always_continues(func: &Function, inst: Inst) -> bool {
    match func[inst].op {
        Op::Ret | Op::Unreachable => false,
        // .NET only tests the exception's type here. Others may run code, such as a constructor.
        Op::CatchPad => personality_name(func) == Some("ProcessCLRException"),
        _ => !may_throw(func, inst) && will_return(func, inst),
    }
}

/// The name of the routine that guides exceptions through `func`.
pub fn personality_name(func: &Function) -> Option<&str> {
    match *func.context.const_kind(func.personality?)? {
        ConstKind::Global(Name::Text(name)) => Some(&func.context[name]),
        _ => None,
    }
}

/// Whether `inst` could be deleted if nothing used its value.
pub fn is_removable(func: &Function, inst: Inst) -> bool {
    let op = func[inst].op;
    if op.is_terminator() || op.is_pad() {
        return false;
    }
    !has_side_effects(func, inst)
        || loads_constant(func, inst)
        || crate::values::may_lose_exceptions(func, &func[inst])
        || CallSite::of(func, inst)
            .is_some_and(|call| is_idle(func, &call) || is_idle_heap_call(func, &call))
}

/// An atomic load orders nothing if no thread can write what it reads.
fn loads_constant(func: &Function, inst: Inst) -> bool {
    matches!(func[inst].op, Op::Load(access) if !access.volatile)
        && crate::alias::is_constant(func, crate::strip_casts(func, func[inst].operands[0]))
}

/// An allocation, which has no effect but to give its result, or `free` of a null pointer.
fn is_idle_heap_call(func: &Function, call: &CallSite) -> bool {
    let frees_nothing = |(index, &arg)| {
        call.arg_attribute(index, "allocptr").is_some()
            && (func.context.is_zero(arg) || func.context.is_undef_or_poison(arg))
    };
    call.has_alloc_kind("alloc")
        || (call.has_alloc_kind("free")
            && call.has("willreturn")
            && call.args().iter().enumerate().any(frees_nothing))
}

/// Whether `inst` can be deleted as it stands.
pub fn is_dead(func: &Function, inst: Inst) -> bool {
    func.is_unused(inst) && is_removable(func, inst)
}

/// Intrinsics that claim an effect only to keep their place, in cases where they say nothing.
fn is_idle(func: &Function, call: &CallSite) -> bool {
    let Some(&last) = call.args().last() else { return call.is_intrinsic("stacksave") };
    if call.is_intrinsic("assume") {
        return call.call.bundles.is_empty() && func.context.as_bool(last) == Some(true);
    }
    if call.is_intrinsic("experimental.guard") {
        return func.context.as_bool(call.args()[0]) == Some(true);
    }
    if call.is_intrinsic("lifetime") {
        let only_marked =
            || func.users(last).all(|user| crate::is_intrinsic(func, user, "lifetime"));
        let is_slot = matches!(func.definition(last).map(|it| it.op), Some(Op::Alloca { .. }));
        return func.context.is_undef_or_poison(last) || (is_slot && only_marked());
    }
    call.is_intrinsic("launder.invariant.group")
}
