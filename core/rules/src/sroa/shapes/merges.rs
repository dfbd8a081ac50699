//! Phis and selects that choose between addresses.

use phiscope_ir::{CastOp, Editor, Function, Inst, InstData, Op, Value};
use rustc_hash::FxHashSet;

use super::pointers::{LoadOrStore, slot_behind};
use crate::{Condition, Search};

/// An access whose address is a select that may choose a slot.
#[derive(Clone, Copy)]
pub struct ThroughSelect {
    pub access: LoadOrStore,
    pub select: Inst,
    pub condition: Value,
    /// If true, and if false.
    pub addresses: [Value; 2],
    pub slot: Inst,
}

impl ThroughSelect {
    pub fn at(func: &Function, inst: Inst) -> Option<ThroughSelect> {
        let access = LoadOrStore::at(func, inst)?;
        let select = access.address.as_inst().filter(|&address| func[address].op == Op::Select)?;
        let &[condition, if_true, if_false] = &func[select].operands[..] else { return None };
        let slot = slot_behind(func, access.address)?;
        Some(ThroughSelect { access, select, condition, addresses: [if_true, if_false], slot })
    }

    pub fn remove_if_unused(self, edit: &mut Editor) {
        if edit.is_unused(self.select) {
            edit.remove(self.select);
        }
    }
}

/// The loads and stores that reach memory through `merge`.
pub fn accesses_through(func: &Function, merge: Inst) -> Result<Vec<LoadOrStore>, Inst> {
    let (mut waiting, mut seen) = (vec![merge], FxHashSet::from_iter([merge]));
    let mut accesses = Vec::new();
    while let Some(pointer) = waiting.pop() {
        for user in func.users(pointer) {
            let data = &func[user];
            let keeps_address = match data.op {
                Op::GetElementPtr { .. } => {
                    data.operands[1..].iter().all(|&index| func.context.is_zero(index))
                }
                Op::Phi | Op::Select | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => true,
                _ => false,
            };
            match LoadOrStore::at(func, user) {
                Some(access) if access.stored != Some(pointer.into()) => accesses.push(access),
                _ if keeps_address && data.ty.is_ptr() => {
                    waiting.extend(seen.insert(user).then_some(user))
                }
                _ => return Err(user),
            }
        }
    }
    Ok(accesses)
}

/// The most bytes that are loaded or stored through `merge`, or else a use of another kind.
pub fn widest_access(func: &Function, merge: Inst) -> Result<u64, Inst> {
    // Such a block has no room for any other instruction.
    if matches!(func[func.first_non_phi(func.block_of(merge))].op, Op::CatchSwitch { .. }) {
        return Err(merge);
    }
    accesses_through(func, merge)?.into_iter().try_fold(0, |widest, access| {
        Ok(func.context.store_size(access.ty).ok_or(access.inst)?.max(widest))
    })
}

/// The value of a phi or a select that can have only one.
pub fn only_choice(func: &Function, merge: Inst) -> Option<Value> {
    let mut choices = &func[merge].operands[..];
    if let (Op::Select, &[condition, ..]) = (func[merge].op, choices) {
        if let Some(is_true) = func.context.as_bool(condition) {
            return Some(choices[if is_true { 1 } else { 2 }]);
        }
        choices = &choices[1..];
    }
    let mut others = choices.iter().filter(|&&choice| choice != merge);
    others.next().copied().filter(|first| others.all(|choice| choice == first))
}

pub static OTHERS_CONSTANT: Condition = Condition::possible(
    "indices-become-constant",
    "Every index is then a constant",
    "{culprit} is not a constant, so the offset of {gep} would still be unknown",
);

/// A `getelementptr` that may point into a slot, and has a phi or a select for an operand.
#[derive(Clone, Copy)]
pub struct VaryingAddress {
    pub gep: Inst,
    pub operand: usize,
    pub merge: Inst,
    pub slot: Inst,
}

impl VaryingAddress {
    pub fn at(search: &Search, gep: Inst, is_merge: impl Fn(Inst) -> bool) -> Option<Self> {
        let (func, data) = (search.func, &search.func[gep]);
        (matches!(data.op, Op::GetElementPtr { .. }) && data.ty.is_ptr()).then_some(())?;
        let as_merge = |(index, value): (usize, &Value)| {
            Some((index, value.as_inst().filter(|&inst| is_merge(inst))?))
        };
        let (operand, merge) = data.operands.iter().enumerate().find_map(as_merge)?;
        let slot = slot_behind(func, data.operands[0])?;
        // In unreachable code an address can depend on itself, and the rewriting would never end.
        let is_reachable = search.dominators().is_reachable(func.block_of(gep));
        is_reachable.then_some(VaryingAddress { gep, operand, merge, slot })
    }

    /// Checks [`OTHERS_CONSTANT`], where the merge has one of `choices`.
    pub fn check_constant(self, search: &mut Search, choices: &[Value]) -> Option<()> {
        let (func, gep) = (search.func, self.gep);
        let indices = func[gep].operands.iter().enumerate().skip(1);
        let mut indices = indices.flat_map(|(operand, index)| {
            if operand == self.operand { choices } else { std::slice::from_ref(index) }
        });
        let variable = indices.find(|&&index| func.context.as_int(index).is_none());
        check_none!(search, OTHERS_CONSTANT, variable.copied(), gep);
        Some(())
    }

    /// The `getelementptr`, with `choice` in place of the merge.
    pub fn with(self, func: &Function, choice: Value) -> InstData {
        let mut data = func[self.gep].clone();
        data.operands[self.operand] = choice;
        data
    }
}
