//! Inlining an `invoke`: whatever the copy throws must still reach the `invoke`'s handler.
//!
//! Each call in the copy that may throw becomes an `invoke`. Each `resume` jumps into the handler,
//! just below its `landingpad`.

use phiscope_analysis::CallSite;
use phiscope_ir::{Block, Editor, Function, Inst, InstData, Op, Phis, Position, Type, Value};

use crate::support::metadata::copy_metadata;

/// `invoke` stands alone at the end of the block that the copy returns to.
pub(super) fn catch_in_copy(edit: &mut Editor, invoke: Inst, copies: &[Inst]) {
    let (exit, [normal, landing]) =
        (edit.block_of(invoke), [0, 1].map(|at| edit[invoke].blocks[at]));
    let present: Vec<Inst> = copies.iter().copied().filter(|&copy| edit.has_inst(copy)).collect();
    // From the last, so that each instruction is moved only once.
    for &copy in present.iter().rev() {
        if let (Op::Call(id), true) = (edit[copy].op, may_unwind(edit, copy)) {
            let (block, next) = (edit.block_of(copy), edit.insts_after(copy).next());
            let rest = edit.split_block(next.expect("a block has a terminator"), "noexc");
            let blocks = [rest, landing][..].into();
            let mut data = InstData { op: Op::Invoke(id), blocks, ..edit[copy].clone() };
            data.metadata.retain(|attached| &edit.context[attached.kind] != "prof");
            let new = edit.set_terminator(block, data, Some(exit), Phis::Keep);
            if edit[new].ty != Type::Void {
                edit.inherit_name(new, copy);
            }
            edit.replace(copy, new);
        }
    }
    let resumes: Vec<Inst> =
        present.into_iter().filter(|&end| edit[end].op == Op::Resume).collect();
    if !resumes.is_empty() {
        forward_resumes(edit, &resumes, exit, landing);
    }
    let block = edit.block_of(invoke);
    let jump = edit.set_terminator(block, InstData::jump(normal), None, Phis::Fold);
    copy_metadata(edit, invoke, jump, &["dbg"]);
}

/// The intrinsics that may throw, and that LLVM allows an `invoke` of.
const THROWING: [&str; 4] =
    ["experimental.gc.statepoint", "experimental.patchpoint", "wasm.rethrow", "wasm.throw"];

fn may_unwind(func: &Function, call: Inst) -> bool {
    CallSite::of(func, call).is_some_and(|call| {
        let keywords = call.assembly().and_then(|text| text.split('"').next());
        !call.has("nounwind")
            && (call.intrinsic().is_none() || THROWING.iter().any(|name| call.is_intrinsic(name)))
            && keywords.is_none_or(|keywords| keywords.contains("unwind"))
    })
}

fn forward_resumes(edit: &mut Editor, resumes: &[Inst], exit: Block, landing: Block) {
    let pad = edit.first_non_phi(landing);
    let name = format!("{}.body", edit.stem(edit.block_name(landing), "handler"));
    let next = edit.insts_after(pad).next().expect("a block has a terminator");
    let handler = edit.split_block(next, &name);
    let mut joins = Vec::new();
    for own in Vec::from_iter(edit.phis(landing).chain([pad])) {
        let (ty, name) = (edit[own].ty, format!("{}.body", edit.stem(edit[own].name, "caught")));
        let data = InstData::phi(ty, [(edit.context.poison(ty), landing)]);
        let join = edit.insert(Position::AfterPhis(handler), data, &name);
        edit.replace_uses(own.into(), join.into());
        edit.set_incoming(join, landing, own.into());
        joins.push((own, join));
    }
    for &resume in resumes {
        let (block, exception) = (edit.block_of(resume), edit[resume].operands[0]);
        edit.set_terminator(block, InstData::jump(handler), None, Phis::Keep);
        for &(own, join) in &joins {
            let arriving: Option<Value> = edit[own].incoming(exit);
            edit.set_incoming(join, block, arriving.unwrap_or(exception));
        }
    }
}
