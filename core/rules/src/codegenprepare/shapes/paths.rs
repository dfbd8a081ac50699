//! The address of an access on each path to it, through phis and selects.

use phiscope_analysis::UnreachableBlocks;
use phiscope_ir::{Function, Inst, Op, Value};
use rustc_hash::FxHashSet;

use super::address::{Address, address_operand};
use super::matching::Matched;
use crate::Search;

/// How many phis, selects and addresses are looked at.
const MAX_VISITED: usize = 100;

pub struct Paths {
    /// Which operand of the access is the address, and that operand.
    pub operand: usize,
    pub pointer: Inst,
    /// The phis and selects on the way.
    pub merges: Vec<Inst>,
    /// What they choose between, or else `pointer` alone.
    pub ends: Vec<(Value, Address)>,
    pub folded: Vec<Inst>,
}

/// The values that a phi or a select chooses between.
pub fn choices(func: &Function, merge: Inst) -> Option<&[Value]> {
    match func[merge].op {
        Op::Phi => Some(&func[merge].operands),
        Op::Select => Some(&func[merge].operands[1..]),
        _ => None,
    }
}

impl Paths {
    pub fn to(search: &Search, access: Inst) -> Option<Paths> {
        let func = search.func;
        let operand = address_operand(func, access)?;
        let pointer = func[access].operands[operand].as_inst()?;
        matches!(func[pointer].op, Op::GetElementPtr { .. } | Op::Phi | Op::Select).then_some(())?;
        let (merges, ends, folded) = Default::default();
        let mut paths = Paths { operand, pointer, merges, ends, folded };
        let (mut waiting, mut seen) = (vec![Value::from(pointer)], FxHashSet::default());
        while let Some(value) = waiting.pop() {
            match value.as_inst().and_then(|inst| Some((inst, choices(func, inst)?))) {
                _ if seen.len() > MAX_VISITED => return None,
                _ if !seen.insert(value) => {}
                Some((merge, choices)) => {
                    waiting.extend(choices);
                    paths.merges.push(merge);
                }
                None => {
                    let Matched { address, folded, .. } = Matched::of(search, value, access);
                    paths.ends.push((value, address));
                    paths.folded.extend(folded);
                }
            }
        }
        // What every path computes its address from is ready before they part, unless one is dead code.
        let unreachable = search.remembered::<UnreachableBlocks>();
        let is_reachable = |&inst: &Inst| !unreachable.contains(func.block_of(inst));
        let is_live = paths.folded.iter().chain(&paths.merges).chain([&access]).all(is_reachable);
        (is_live && !paths.ends.is_empty()).then_some(paths)
    }

    /// Whether `value` is the same at the access as it was on the way there. Round a loop, one
    /// instruction gives different values on different turns.
    pub fn is_settled(&self, search: &Search, value: Value) -> bool {
        let func = search.func;
        let mut phis = self.merges.iter().filter(|&&merge| func[merge].op == Op::Phi);
        phis.all(|&phi| search.dominators().available_on_entry(func, value, func.block_of(phi)))
    }
}
