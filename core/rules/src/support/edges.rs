//! Removes edges that a correct run never takes.

use phiscope_ir::{Block, Editor, Inst, InstData, Op, Phis, Type};

use super::build::{Branch, above, end_with};
use super::metadata::copy_metadata;

/// Ends the block of `first` in `unreachable`, in place of `first` and all that follows it.
pub fn cut_from(edit: &mut Editor, first: Inst) {
    let block = edit.block_of(first);
    let unreachable = edit.set_terminator(block, InstData::unreachable(), None, Phis::Fold);
    copy_metadata(edit, first, unreachable, &["dbg"]);
    let doomed: Vec<Inst> = edit.insts_and_records(block).skip_while(|&it| it != first).collect();
    for &inst in doomed.iter().rev().filter(|&&it| it != unreachable) {
        edit.remove(inst);
    }
}

/// Removes the edge from `pred`, which ends in a `br`, to `block`. What a conditional branch
/// tested is worth knowing, so it stays as an assumption.
pub fn cut_edge(edit: &mut Editor, pred: Block, block: Block) {
    let ending = match Branch::ending(edit, pred).filter(|it| it.targets != [block, block]) {
        Some(branch) => {
            let survives_when = branch.target(true) != block;
            let mut build = above(edit, branch.inst);
            let known = if survives_when { branch.condition } else { build.not(branch.condition) };
            build.assume(known);
            InstData::jump(branch.target(survives_when))
        }
        None => InstData::unreachable(),
    };
    end_with(edit, pred, ending, None, Phis::Fold);
}

/// Makes an exception leave the function from `block`, instead of going to its unwind target.
/// Returns the call that takes the place of an `invoke`.
pub fn stop_catching(edit: &mut Editor, block: Block) -> Option<Inst> {
    let old = edit.terminator(block);
    let mut data = edit[old].clone();
    data.blocks.pop();
    let Op::Invoke(call) = data.op else {
        if let Op::CatchSwitch { unwinds_here } = &mut data.op {
            *unwinds_here = false;
        }
        edit.set_terminator(block, data, None, Phis::Fold);
        return None;
    };

    let normal = data.blocks.pop()?;
    let call = above(edit, old).inst(InstData { op: Op::Call(call), ..data }, "call");
    edit.set_metadata(call, "prof", None);
    if edit[call].ty != Type::Void {
        edit.replace_uses(old.into(), call.into());
        edit.inherit_name(call, old);
    }
    edit.note_replacement(old, call);
    let jump = edit.set_terminator(block, InstData::jump(normal), None, Phis::Fold);
    copy_metadata(edit, old, jump, &["dbg"]);
    Some(call)
}
