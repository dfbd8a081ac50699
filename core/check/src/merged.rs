//! Proves a step that only merges a block with its one predecessor.
//!
//! The same instructions then run in the same order. The solver would find that too, but it must
//! first model every one of them, and inlining makes long blocks.

use phiscope_ir::{Block, Function, Inst, Op, Value};

use crate::encode::has;

pub fn is_merged([before, after]: [&Function; 2]) -> bool {
    compare(before, after).is_some()
}

fn compare(before: &Function, after: &Function) -> Option<()> {
    let is_same_header =
        (&before.signature, before.personality, before.entry(), before.block_ids())
            == (&after.signature, after.personality, after.entry(), after.block_ids());
    let mut lost = before.blocks().filter(|&block| !after.has_block(block));
    let gone = is_same_header.then(|| lost.next())??;
    let into =
        |pred: Block| before.single_succ(pred).filter(|_| !has(after, before.terminator(pred)));
    let (pred, succ) =
        into(gone).map(|succ| (gone, succ)).or(before.single_pred(gone).zip(Some(gone)))?;
    let is_plain = lost.next().is_none()
        && before[before.terminator(pred)].op == Op::Jump
        && before.single_pred(succ) == Some(pred)
        && pred != succ
        && !before.is_address_taken(pred)
        && !before.is_address_taken(succ)
        && after.blocks().all(|block| before.has_block(block));
    is_plain.then_some(())?;

    let kept = if gone == pred { succ } else { pred };
    let block_now = |&block: &Block| if block == gone { kept } else { block };
    // A phi with one entry is that entry's value.
    let value_now = |&value: &Value| match before.defined_in(value, succ) {
        Some(phi) if before[phi].op == Op::Phi => before[phi].operands[0],
        _ => value,
    };
    let is_kept = |inst: Inst| {
        let (old, new) = (&before[inst], &after[inst]);
        (old.op, old.ty, old.flags, &old.metadata) == (new.op, new.ty, new.flags, &new.metadata)
            && old.operands.iter().map(value_now).eq(new.operands.iter().copied())
            && old.blocks.iter().map(block_now).eq(new.blocks.iter().copied())
    };
    let is_as_expected = |block: Block| {
        let (upper, lower) = if block == kept { (Some(pred), succ) } else { (None, block) };
        let above = upper.into_iter().flat_map(|pred| before.phis(pred).chain(before.body(pred)));
        let below =
            before.insts(lower).filter(|&inst| upper.is_none() || before[inst].op != Op::Phi);
        above.chain(below).eq(after.insts(block)) && after.insts(block).all(is_kept)
    };
    after.blocks().all(is_as_expected).then_some(())
}
