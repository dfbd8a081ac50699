//! Recounts what the editing API keeps up to date. Only a bug there can make this fail.

use rustc_hash::FxHashMap;

use super::{VerifyError, require};
use crate::{Block, Function, Inst, Name, Value};

/// Checks each use list and predecessor list, and the links between instructions, against the
/// instructions themselves.
pub fn verify_lists(func: &Function) -> Result<(), VerifyError> {
    let mut uses: FxHashMap<Value, Vec<Inst>> = FxHashMap::default();
    let mut edges: FxHashMap<Block, Vec<Inst>> = FxHashMap::default();
    let mut homes: FxHashMap<Inst, Block> = FxHashMap::default();
    let is_listed = |name| !matches!(name, Name::Text(symbol) if !func.names.contains(&symbol));
    for block in func.blocks() {
        let mut above = None;
        for inst in func.insts_and_records(block) {
            let (data, here) = (&func[inst], fault_at(block, Some(inst)));
            homes.insert(inst, block);
            data.operands.iter().for_each(|&it| uses.entry(it).or_default().push(inst));
            if data.op.is_terminator() {
                data.blocks.iter().for_each(|&it| edges.entry(it).or_default().push(inst));
            }
            here(func.inst_links.previous(inst) == above, "the link upward is wrong")?;
            here(is_listed(data.name), "the name is not marked as taken")?;
            above = Some(inst);
        }
        let here = fault_at(block, None);
        here(func.blocks[block].insts.previous.expand() == above, "the last link is wrong")?;
        here(func.has_block(block), "the block is marked as removed")?;
        here(is_listed(func.block_name(block)), "the name is not marked as taken")?;
    }

    // Removed blocks and instructions are checked too: nothing may list them, or be listed.
    for (block, node) in func.blocks.iter() {
        let holds = same_members(&node.users, edges.remove(&block));
        fault_at(block, None)(holds, "the list of predecessors is wrong")?;
    }
    for (inst, node) in func.insts.iter() {
        let here = fault_at(node.block.unwrap_or(func.entry()), Some(inst));
        here(node.block == homes.get(&inst).copied(), "the instruction names the wrong block")?;
        here(same_members(&node.users, uses.remove(&inst.into())), "the list of uses is wrong")?;
    }
    for (arg, node) in func.params.iter() {
        let holds = same_members(&node.users, uses.remove(&arg.into()));
        fault_at(func.entry(), None)(holds, "a parameter's list of uses is wrong")?;
    }
    Ok(())
}

fn fault_at(
    block: Block,
    inst: Option<Inst>,
) -> impl Fn(bool, &'static str) -> Result<(), VerifyError> {
    move |holds, rule| {
        require(holds, rule).map_err(|violation| VerifyError { block, inst, violation })
    }
}

fn same_members(listed: &[Inst], counted: Option<Vec<Inst>>) -> bool {
    let (mut listed, mut counted) = (listed.to_vec(), counted.unwrap_or_default());
    listed.sort_unstable();
    counted.sort_unstable();
    listed == counted
}
