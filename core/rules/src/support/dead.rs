//! Clears away what a rewrite has left unused.

use phiscope_analysis::{has_side_effects, is_dead, is_intrinsic, may_throw, may_write};
use phiscope_ir::{Block, Editor, Function, Inst, Op, Value};

/// Removes `value` if nothing needs it, and then likewise its operands.
pub fn remove_if_dead(edit: &mut Editor, value: Value) {
    let mut candidates = vec![value];
    while let Some(value) = candidates.pop() {
        if let Some(inst) = value.as_inst().filter(|&it| edit.has_inst(it) && is_dead(edit, it)) {
            candidates.extend(&edit[inst].operands);
            edit.remove(inst);
        }
    }
}

/// What `inst`, which has a side effect, does. The words follow "it".
pub fn side_effect(func: &Function, inst: Inst) -> &'static str {
    match func[inst].op {
        Op::Load(_) => "is a volatile or atomic load",
        Op::Store(_) => "writes to memory",
        _ if may_write(func, inst) => "may write to memory",
        _ if may_throw(func, inst) => "may throw an exception",
        _ => "may never return",
    }
}

/// The calls of `llvm.assume` in `block`, and what is computed there only for them. They leave
/// no machine code, so they cost nothing.
pub fn assumptions_in(func: &Function, block: Block) -> Vec<Inst> {
    let mut found: Vec<Inst> = Vec::new();
    for inst in func.insts_before(func.terminator(block)) {
        let only_assumed =
            || !has_side_effects(func, inst) && func.users(inst).all(|it| found.contains(&it));
        if is_intrinsic(func, inst, "assume") || only_assumed() {
            found.push(inst);
        }
    }
    found
}
