//! Finds an earlier call that gives the same result as a call that only reads memory.

use phiscope_ir::{Block, DominatorTree, Function, Inst, ModRef, Op};
use rustc_hash::FxHashSet;

use super::scan::MAX_INSTS;
use crate::alias::{Aliases, Location};
use crate::{are_identical, may_write};

/// How many blocks are searched.
const MAX_BLOCKS: usize = 1000;

/// An identical call that dominates `call`, with no change in between to what they read.
pub fn earlier_call(
    func: &Function,
    tree: &DominatorTree,
    aliases: &Aliases,
    call: Inst,
) -> Option<Inst> {
    let is_twin =
        |inst: Inst| inst != call && are_identical(func, inst, call) && !may_write(func, inst);
    // As in LLVM, even a load of what the call reads ends the search.
    let ends_search = |inst: Inst| match (func[inst].op, Location::of(func, inst)) {
        (Op::Load(access) | Op::Store(access), Some(touched)) if access.is_unordered() => {
            aliases.effect(call, touched).access != ModRef::NONE
        }
        _ => {
            inst == call
                || is_twin(inst)
                || (may_write(func, inst) && aliases.may_change_result(inst, call))
        }
    };
    let last_in = |insts: &mut dyn Iterator<Item = Inst>| {
        (1..)
            .zip(insts)
            .find(|&(count, inst)| count == MAX_INSTS || ends_search(inst))
            .map(|(_, inst)| inst)
    };
    if let Some(last) = last_in(&mut func.insts_before(call)) {
        return is_twin(last).then_some(last);
    }

    let home = func.block_of(call);
    let (mut waiting, mut seen, mut twin) =
        (func.preds(home).collect::<Vec<Block>>(), FxHashSet::default(), None);
    while let Some(block) = waiting.pop() {
        if !seen.insert(block) {
            continue;
        }
        let end = func.terminator(block);
        match last_in(&mut std::iter::once(end).chain(func.insts_before(end))) {
            None if block != func.entry() && seen.len() < MAX_BLOCKS => {
                waiting.extend(func.preds(block))
            }
            Some(last)
                if twin.is_none()
                    && is_twin(last)
                    && block != home
                    && tree.dominates(block, home) =>
            {
                twin = Some(last);
            }
            _ => return None,
        }
    }
    twin
}
