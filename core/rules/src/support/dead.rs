//! Clears away what a rewrite has left unused.

use phiscope_analysis::{has_side_effects, is_dead, is_intrinsic};
use phiscope_ir::{Block, Editor, Function, Inst, Value};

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
