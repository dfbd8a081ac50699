//! Finds uses at which a null, zero or undefined value is sure to be undefined behaviour.

use phiscope_ir::{CastOp, Flags, Function, Inst, Op, Value};

use crate::{CallSite, always_continues, null_is_valid};

pub struct UndefinedUse {
    pub user: Inst,
    /// Something above `user` that may throw or never return, so that it might not be reached.
    pub unless_stopped_by: Option<Inst>,
}

/// As [`undefined_use`], if that use is sure to be reached.
pub fn certain_undefined_use(func: &Function, phi: Inst, value: Value) -> Option<Inst> {
    undefined_use(func, phi, value).filter(|it| it.unless_stopped_by.is_none()).map(|it| it.user)
}

/// The instruction in the block of `phi` that would have undefined behaviour if `phi` were
/// `value`. Like LLVM, it looks only at the newest use that could.
pub fn undefined_use(func: &Function, phi: Inst, value: Value) -> Option<UndefinedUse> {
    let context = &func.context;
    let is_undef = context.is_undef_or_poison(value);
    if !is_undef && !context.is_zero(value) {
        return None;
    }
    let (mut carrier, mut maybe_offset) = (phi, false);
    loop {
        let user = func.users(carrier).find(|&user| may_be_undefined(func[user].op))?;
        let follows = func.block_of(user) == func.block_of(carrier)
            && func.position(carrier) < func.position(user);
        if !follows {
            return None;
        }
        let (data, null_is_bad) = (&func[user], !null_is_valid(func, func[carrier].ty));
        let is_null = !is_undef && !maybe_offset;
        let is_undefined = match data.op {
            Op::GetElementPtr { .. } if data.operands[0] == carrier && data.ty.is_ptr() => {
                // An in-bounds offset from null is poison, which is no better than null.
                let stays_bad = data.flags.contains(Flags::INBOUNDS) && null_is_bad;
                maybe_offset |=
                    !stays_bad && !data.operands[1..].iter().all(|&it| context.is_zero(it));
                carrier = user;
                continue;
            }
            Op::Ret => {
                let promises = |name| context.has_attribute(func.signature.result_attrs, name);
                promises("noundef") && (is_undef || (is_null && promises("nonnull")))
            }
            Op::Load(access) => !access.volatile && null_is_bad,
            Op::Store(access) => !access.volatile && null_is_bad && data.operands[1] == carrier,
            Op::Binary(_) => data.operands[1] == carrier,
            _ => CallSite::of(func, user).is_some_and(|call| {
                if call.is_intrinsic("assume") {
                    return call.args().first() == Some(&carrier.into());
                }
                let breaks_promise = |index: usize| {
                    let has = |name| call.arg_attribute(index, name).is_some();
                    let must_be_defined =
                        has("noundef") || has("dereferenceable") || has("dereferenceable_or_null");
                    let must_point = (has("nonnull") && has("noundef"))
                        || (has("dereferenceable") && null_is_bad);
                    (is_undef && must_be_defined) || (is_null && must_point)
                };
                (is_undef || !func.has_attribute("null_pointer_is_valid"))
                    && (call.callee() == carrier
                        || call
                            .args()
                            .iter()
                            .rposition(|&arg| arg == carrier)
                            .is_some_and(breaks_promise))
            }),
        };
        let obstacle = || {
            func.insts_after(phi)
                .take_while(|&it| it != user)
                .find(|&it| !always_continues(func, it))
        };
        return is_undefined.then(|| UndefinedUse { user, unless_stopped_by: obstacle() });
    }
}

fn may_be_undefined(op: Op) -> bool {
    match op {
        Op::GetElementPtr { .. }
        | Op::Ret
        | Op::Load(_)
        | Op::Store(_)
        | Op::Cast(CastOp::BitCast) => true,
        Op::Binary(op) => op.is_int_division(),
        _ => op.call().is_some(),
    }
}
