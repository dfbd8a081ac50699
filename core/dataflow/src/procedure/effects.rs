//! What one instruction does to the variables.

use phiscope_analysis::{CallSite, is_intrinsic, may_read, may_write, underlying_object};
use phiscope_explain::simple::{variable_read_by, variable_written_by};
use phiscope_ir::{ConstKind, Inst, Op, SecondaryMap, Value};

use super::{Procedure, Variable};

#[derive(Clone, Copy, Default)]
pub(crate) struct Effect {
    /// The variable whose slot it loads.
    pub reads: Option<Variable>,
    /// The variable whose slot it stores, or the one that its result is.
    pub assigns: Option<Variable>,
    /// A phi, or the store that gives a phi to a variable, as in `x = φ(a, b)`.
    pub is_phi: bool,
    /// It only makes room for a variable, or puts a parameter there.
    pub is_bookkeeping: bool,
    pub may_use_escaped: bool,
    pub may_assign_escaped: bool,
    pub may_write_memory: bool,
}

impl Procedure {
    pub(crate) fn effect(&self, inst: Inst) -> Effect {
        self.effects[inst]
    }
}

pub(super) fn of_all(procedure: &Procedure) -> SecondaryMap<Inst, Effect> {
    let insts = procedure.blocks.iter().flat_map(|&block| procedure.func.insts(block));
    insts.map(|inst| (inst, of(procedure, inst))).collect()
}

fn of(procedure: &Procedure, inst: Inst) -> Effect {
    let (func, data) = (&procedure.func, &procedure.func[inst]);
    let in_slot = |slot: Inst| procedure.slots.get(&slot).copied();
    let plain = Effect { assigns: procedure.variable_of(inst.into()), ..Effect::default() };
    let bookkeeping = Effect { is_bookkeeping: true, ..Effect::default() };
    if let Some(variable) = variable_read_by(func, inst).and_then(in_slot) {
        return Effect { reads: Some(variable), ..plain };
    }
    if let Some(variable) = variable_written_by(func, inst).and_then(in_slot) {
        let is_folded_phi = |phi: Inst| func[phi].op == Op::Phi && procedure.folded.contains(phi);
        return match data.operands[0] {
            parameter @ Value::Arg(_) if procedure.variable_of(parameter).is_none() => bookkeeping,
            value => Effect {
                assigns: Some(variable),
                is_phi: value.as_inst().is_some_and(is_folded_phi),
                may_write_memory: procedure.has_escaped(variable),
                ..plain
            },
        };
    }
    match data.op {
        Op::Phi => Effect { is_phi: true, ..plain },
        Op::Alloca { .. } if data.operands.iter().all(|count| count.is_const()) => bookkeeping,
        _ if is_intrinsic(func, inst, "lifetime") => bookkeeping,
        _ if is_built_in(procedure, inst) => plain,
        _ => {
            let can_reach =
                !procedure.escaped.is_empty() && !is_apart_from_variables(procedure, inst);
            Effect {
                may_use_escaped: can_reach && may_read(func, inst),
                may_assign_escaped: can_reach && may_write(func, inst),
                may_write_memory: may_write(func, inst),
                ..plain
            }
        }
    }
}

/// Three-address code's `print x`, `read x`, `...` and `?` are calls, but touch no memory.
fn is_built_in(procedure: &Procedure, inst: Inst) -> bool {
    let name = CallSite::of(&procedure.func, inst).and_then(|call| call.name());
    name.is_some_and(|name| {
        matches!(name, "tac.print" | "tac.read" | "tac.value" | "tac.choice" | "bril.print")
            || name.starts_with("bril.print.")
    })
}

/// Whether it loads or stores a part of a global, an array or a struct.
fn is_apart_from_variables(procedure: &Procedure, inst: Inst) -> bool {
    let func = &procedure.func;
    let address = match (func[inst].op, &func[inst].operands[..]) {
        (Op::Load(access) | Op::Store(access), &[.., address]) if access.is_simple() => address,
        _ => return false,
    };
    match underlying_object(func, address) {
        Value::Inst(slot) => {
            matches!(func[slot].op, Op::Alloca { .. }) && !procedure.slots.contains_key(&slot)
        }
        object => matches!(func.context.const_kind(object), Some(ConstKind::Global(_))),
    }
}
