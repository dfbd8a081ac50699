//! A textbook's statements, as the IR has them.
//!
//! ```text
//!                     %0 = load i64, ptr %b
//! a = b + 1           %1 = add i64 %0, 1
//!                     store i64 %1, ptr %a
//! ```

use phiscope_analysis::is_dead;
use phiscope_explain::simple::is_shift_mask;
use phiscope_ir::{Access, CastOp, Editor, Function, Inst, InstData, Op, Type, Value};

use crate::support::build::above;

/// The variable that `inst` reads: a stack slot, loaded whole.
pub fn read_by(func: &Function, inst: Inst) -> Option<Inst> {
    let is_load = matches!(func[inst].op, Op::Load(access) if access.is_simple());
    is_load.then(|| variable_at(func, func[inst].operands[0], func[inst].ty))?
}

/// The variable that `inst` assigns to.
pub fn assigned_by(func: &Function, inst: Inst) -> Option<Inst> {
    let data = &func[inst];
    let is_store = matches!(data.op, Op::Store(access) if access.is_simple());
    is_store.then(|| variable_at(func, data.operands[1], func.type_of(data.operands[0])))?
}

fn variable_at(func: &Function, address: Value, accessed: Type) -> Option<Inst> {
    let slot = func.defined_in(address, func.entry())?;
    let is_one = |&count: &Value| func.context.as_int(count).is_some_and(|count| count.is_one());
    let is_whole =
        matches!(func[slot].op, Op::Alloca { ty, swift_error: false, .. } if ty == accessed);
    (is_whole && func[slot].operands.iter().all(is_one)).then_some(slot)
}

/// Whether a pointer may lead to `variable`, so that more than its own assignments can change it.
pub fn is_exposed(func: &Function, variable: Inst) -> bool {
    !func.users(variable).all(|user| {
        read_by(func, user).is_some()
            || (assigned_by(func, user).is_some() && func[user].operands[0] != variable)
    })
}

/// The value that `inst` copies. Three-address code writes `x = y` as a cast to the same type.
pub fn copied_by(func: &Function, inst: Inst) -> Option<Value> {
    let data = &func[inst];
    (data.op == Op::Cast(CastOp::BitCast) && func.type_of(data.operands[0]) == data.ty)
        .then(|| data.operands[0])
}

/// Whether a textbook writes `inst` as a part of its user's operator, as the address in `a[i]` is.
pub fn is_part_of_user(func: &Function, inst: Inst) -> bool {
    let is_address_of = |user: Inst| match func[user].op {
        Op::Load(_) => true,
        Op::Store(_) => func[user].operands[1] == inst,
        _ => false,
    };
    match func[inst].op {
        Op::GetElementPtr { .. } => func.users(inst).all(is_address_of),
        _ => is_shift_mask(func, inst),
    }
}

/// Adds a read of `variable` just above `inst`.
pub fn read_above(edit: &mut Editor, inst: Inst, variable: Inst) -> Value {
    let Op::Alloca { ty, align, .. } = edit[variable].op else { unreachable!("it is a slot") };
    let stem = edit.stem(edit[variable].name, "slot");
    let name = format!("{}.value", stem.strip_suffix(".addr").unwrap_or(stem));
    let load =
        InstData::new(Op::Load(Access { align, ..Access::default() }), ty, [variable.into()]);
    above(edit, inst).inst(load, &name).into()
}

/// Replaces `inst`, and removes the reads and the parts that only its statement needed. Any other
/// unused code stays, since the table may still refer to it.
pub fn replace(edit: &mut Editor, inst: Inst, value: Value) {
    let is_minor = |func: &Function, operand: Inst| {
        func.has_inst(operand)
            && (read_by(func, operand).is_some() || is_part_of_user(func, operand))
    };
    let minor_operands = |func: &Function, user: Inst| -> Vec<Inst> {
        let operands = func[user].operands.iter().filter_map(|operand| operand.as_inst());
        operands.filter(|&operand| is_minor(func, operand)).collect()
    };
    let mut waiting = minor_operands(edit, inst);
    edit.replace(inst, value);
    while let Some(operand) = waiting.pop() {
        if edit.has_inst(operand) && is_dead(edit, operand) {
            waiting.extend(minor_operands(edit, operand));
            edit.remove(operand);
        }
    }
}
