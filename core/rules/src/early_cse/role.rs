//! What an instruction means to the table, and the key under which it is found there.

use phiscope_analysis::{CallSite, Expression, may_write};
use phiscope_ir::{Function, Inst, Md, ModRef, Op, Ordering, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Expression(Expression),
    /// The last load or store through this very pointer.
    Address(Value),
    /// A call that only reads memory, or only writes it.
    Call(Expression),
    /// Memory that never changes again: its address, its size and its `!tbaa` tag.
    Invariant(Value, u64, Option<Md>),
}

pub(super) enum Role {
    /// It may repeat an earlier instruction with this key.
    Repeatable(Key),
    /// `llvm.assume` or a guard: its condition is true from here on.
    Promise(Inst, Key),
    /// `llvm.invariant.start`, with no end.
    Freezes(Key),
    /// It may write memory, and that is all that is known.
    Writes,
    None,
}

impl Role {
    pub fn of(func: &Function, inst: Inst) -> Role {
        if let Some(expression) = Expression::of(func, inst) {
            return Role::Repeatable(Key::Expression(expression));
        }
        let data = &func[inst];
        let role = match data.op {
            Op::Load(_) => Some(Role::Repeatable(Key::Address(data.operands[0]))),
            Op::Store(_) => Some(Role::Repeatable(Key::Address(data.operands[1]))),
            // It holds back the stores above it, but a load below may still run early.
            Op::Fence(access) if access.ordering == Some(Ordering::Release) => Some(Role::None),
            Op::Call(_) => Role::of_call(func, inst),
            _ => None,
        };
        role.unwrap_or_else(|| if may_write(func, inst) { Role::Writes } else { Role::None })
    }

    fn of_call(func: &Function, inst: Inst) -> Option<Role> {
        let call = CallSite::of(func, inst)?;
        if call.is_intrinsic("assume") || call.is_intrinsic("experimental.guard") {
            let promise = || {
                let condition = call.args().first()?.as_inst()?;
                Some(Role::Promise(condition, Key::Expression(Expression::of(func, condition)?)))
            };
            return promise().or(Some(Role::None));
        }
        if let (true, &[size, address]) = (call.is_intrinsic("invariant.start"), call.args())
            && let Some(size) = func.context.as_int(size).and_then(|size| size.to_u64())
            && func.is_unused(inst)
        {
            return Some(Role::Freezes(Key::Invariant(address, size, func.metadata(inst, "tbaa"))));
        }
        if is_marker(func, inst) {
            return Some(Role::None);
        }
        // LLVM leaves `memset` to its pass dse, which removes the first of two instead.
        let may_repeat = call.memory() != ModRef::READ_WRITE
            && !call.is_intrinsic("memset")
            && !func.has_attribute("presplitcoroutine");
        may_repeat.then(|| Role::Repeatable(Key::Call(Expression::of_call(&func[inst]))))
    }
}

/// Whether `inst` claims to touch memory only so that it keeps its place.
pub(super) fn is_marker(func: &Function, inst: Inst) -> bool {
    const MARKERS: &[&str] = &[
        "assume",
        "invariant.start",
        "sideeffect",
        "pseudoprobe",
        "experimental.noalias.scope.decl",
    ];
    CallSite::of(func, inst).is_some_and(|call| MARKERS.iter().any(|name| call.is_intrinsic(name)))
}

/// The key that says that the bytes of a load or store never change.
pub(super) fn invariant_key(func: &Function, access: Inst) -> Option<Key> {
    let (address, ty) = match (func[access].op, &func[access].operands[..]) {
        (Op::Load(_), &[address]) => (address, func[access].ty),
        (Op::Store(_), &[value, address]) => (address, func.type_of(value)),
        _ => return None,
    };
    Some(Key::Invariant(address, func.context.store_size(ty)?, func.metadata(access, "tbaa")))
}
