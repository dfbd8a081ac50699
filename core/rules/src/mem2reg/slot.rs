//! What all of mem2reg's rules share: sorting a slot's uses, and removing them.

use phiscope_analysis::is_intrinsic;
use phiscope_analysis::values::{Query, is_known_non_zero};
use phiscope_ir::{
    Access, CastOp, DebugKind, DebugRecord, Editor, Function, Inst, InstData, IntPredicate,
    Metadata, Name, Op, Position, Type, Value,
};
use rustc_hash::FxHashSet;

use crate::support::build::above;
use crate::support::metadata::without_line;
use crate::{Condition, Explanation, Search, Sentence};

pub static IN_ENTRY: Condition = Condition::possible(
    "in-entry-block",
    "{slot} is allocated once, in the entry block",
    "{slot} is not allocated in the entry block, and mem2reg looks only there",
)
.rarely_fails();
pub static PRIVATE: Condition = Condition::possible(
    "address-stays-private",
    "Only loads and stores use its address, so no other code can access it",
    "The address of {slot} {escape}, so other code may read or write it",
);
pub static NOT_VOLATILE: Condition = Condition::correct(
    "not-volatile",
    "No access is volatile",
    "{culprit} is volatile, so it must access memory",
)
.rarely_fails();
pub static ONE_TYPE: Condition = Condition::possible(
    "one-type",
    "It is always read and written as {ty}",
    "{culprit} accesses {slot} as {other}, but the slot holds {ty}",
)
.rarely_fails();

/// An `alloca` and its uses.
pub struct Slot {
    pub alloca: Inst,
    pub ty: Type,
    pub loads: Vec<Inst>,
    pub stores: Vec<Inst>,
    /// Lifetime markers and the like, which go when the slot does. Users come before their casts.
    markers: Vec<Inst>,
    /// The debug records that mention it.
    records: Vec<Inst>,
    /// The first use that is none of these.
    escape: Option<Inst>,
}

pub fn is_promotable(func: &Function, alloca: Inst) -> bool {
    Slot::at(func, alloca).is_some_and(|slot| {
        slot.escape
            .or_else(|| slot.volatile_access(func))
            .or_else(|| slot.mistyped_access(func))
            .is_none()
    })
}

impl Slot {
    pub fn at(func: &Function, alloca: Inst) -> Option<Slot> {
        let Op::Alloca { ty, .. } = func[alloca].op else { return None };
        let mut slot = Slot {
            alloca,
            ty,
            loads: Vec::new(),
            stores: Vec::new(),
            markers: Vec::new(),
            records: func.debug_users(alloca).collect(),
            escape: None,
        };
        let is_marker =
            |inst| is_intrinsic(func, inst, "lifetime") || is_intrinsic(func, inst, "fake.use");
        for user in func.users(alloca) {
            let data = &func[user];
            let is_same_address = match data.op {
                Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => true,
                Op::GetElementPtr { .. } => {
                    data.operands[1..].iter().all(|&it| func.context.is_zero(it))
                }
                _ => false,
            };
            match data.op {
                Op::Load(_) => slot.loads.push(user),
                Op::Store(_) if data.operands[0] != alloca => slot.stores.push(user),
                _ if is_marker(user) => slot.markers.push(user),
                _ if is_same_address && func.users(user).all(is_marker) => {
                    slot.markers.extend(func.users(user).chain([user]));
                }
                _ => slot.escape = Some(user),
            }
        }
        slot.loads.reverse();
        slot.stores.reverse();
        Some(slot)
    }

    pub fn accesses(&self) -> impl Iterator<Item = Inst> + Clone {
        self.stores.iter().chain(&self.loads).copied()
    }

    /// Checks that the slot is used only by loads and stores that can be promoted.
    pub fn check_promotable(&self, search: &mut Search) -> Option<()> {
        let (func, slot, ty) = (search.func, self.alloca, self.ty);
        check!(search, IN_ENTRY, func.block_of(slot) == func.entry(), slot);
        check_none!(
            search,
            PRIVATE,
            self.escape,
            slot,
            escape = self.escape.map(|it| how_it_escapes(func, it))
        );
        let mistyped = self.mistyped_access(func);
        check_none!(
            search,
            ONE_TYPE,
            mistyped,
            slot,
            ty,
            other = mistyped.map(|it| accessed_type(func, it))
        );
        check_none!(search, NOT_VOLATILE, self.volatile_access(func));
        Some(())
    }

    fn volatile_access(&self, func: &Function) -> Option<Inst> {
        self.accesses().find(
            |&it| matches!(func[it].op, Op::Load(access) | Op::Store(access) if access.volatile),
        )
    }

    fn mistyped_access(&self, func: &Function) -> Option<Inst> {
        self.accesses().find(|&it| accessed_type(func, it) != self.ty)
    }

    /// What its phis are named after.
    pub fn variable_name(&self, func: &Function) -> String {
        match func[self.alloca].name {
            Name::Number(number) => format!("slot{number}"),
            name => func.stem(name, "slot").to_owned(),
        }
    }

    pub fn explain(&self, reason: Sentence) -> Explanation {
        Explanation::new(reason).lighting(self.accesses())
    }

    /// Tells a debugger that the slot's source variable has `value` from `at` on.
    pub fn describe_variable(&self, edit: &mut Editor, value: Value, at: Position) {
        let context = edit.context.clone();
        for &declaration in &self.records {
            let Op::Debug(record) = edit[declaration].op else { continue };
            let record = &context[record];
            if record.kind != DebugKind::Declare {
                continue;
            }
            // An expression that computes on the address does not describe the value.
            let computes = record.expression.is_some_and(|it| match context.resolve(it) {
                &Metadata::Other(text) => {
                    context[text].contains("DW_OP_deref,") || context[text].contains("DW_OP_plus")
                }
                _ => false,
            });
            let location = without_line(&context, record.location);
            let record = context.intern_debug(DebugRecord {
                kind: DebugKind::Value,
                location,
                ..record.clone()
            });
            let value = if computes { context.poison(self.ty) } else { value };
            edit.insert(at, InstData::new(Op::Debug(record), Type::Void, [value]), "");
        }
    }

    /// Removes the slot and its accesses, once nothing uses the loads. Those in `unreachable`
    /// code stay, as in LLVM, with poison for their address.
    pub fn remove(&self, edit: &mut Editor, unreachable: &FxHashSet<Inst>) {
        for user in
            edit.users(self.alloca).filter(|it| !unreachable.contains(it)).collect::<Vec<_>>()
        {
            match edit[user].op {
                Op::Store(_) => {
                    self.describe_variable(edit, edit[user].operands[0], Position::Before(user))
                }
                Op::Load(_) => {}
                _ => continue,
            }
            edit.remove(user);
        }
        let records: Vec<Inst> = edit.debug_users(self.alloca).collect();
        for inst in self.markers.iter().copied().chain(records).chain([self.alloca]) {
            if edit.has_inst(inst) {
                edit.remove(inst);
            }
        }
    }
}

/// Makes the users of `load` use `value`, keeping what its metadata promised.
pub fn replace_load(edit: &mut Editor, load: Inst, value: Value) {
    let context = edit.context.clone();
    if edit.metadata(load, "noundef").is_some() {
        if context.is_undef_or_poison(value) {
            // The promise is broken, so this point cannot be reached. A store to a poison
            // address says so without changing the graph.
            let operands = [context.bool(true), context.poison(Type::PTR)];
            above(edit, load)
                .inst(InstData::new(Op::Store(Access::default()), Type::Void, operands), "");
        } else if edit.metadata(load, "nonnull").is_some()
            && value != load
            && !is_known_non_zero(Query::new(edit).at(load), value)
        {
            let null = context.zero(edit[load].ty);
            let compare = InstData::new(Op::ICmp(IntPredicate::Ne), Type::BOOL, [value, null]);
            let not_null = above(edit, load).inst(compare, "nonnull");
            above(edit, load).assume(not_null.into());
        }
    }
    edit.replace_uses(load.into(), value);
    edit.note_replacement(load, value);
}

fn accessed_type(func: &Function, access: Inst) -> Type {
    match func[access].op {
        Op::Store(_) => func.type_of(func[access].operands[0]),
        _ => func[access].ty,
    }
}

/// The words follow "the address".
pub(crate) fn how_it_escapes(func: &Function, user: Inst) -> Sentence {
    match (func[user].op, phiscope_analysis::CallSite::of(func, user)) {
        (_, Some(call)) if call.assembly().is_none() => {
            say!("is passed to {callee}", callee = call.callee())
        }
        (Op::Store(_), _) => say!("is stored in {target}", target = func[user].operands[1]),
        _ => say!("is used by {user}", user),
    }
}
