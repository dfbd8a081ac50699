//! A load or store can add an offset to its address for free, but only if the code generator
//! finds that addition in the same block.
//!
//! ```text
//! entry:  %p = getelementptr i64, ptr %a, i64 5        entry:  …
//! later:  load i64, ptr %p                        →    later:  %sunkaddr = getelementptr i8, ptr %a, i64 40
//!                                                              load i64, ptr %sunkaddr
//! ```

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{Editor, Function, Inst, Op, Value};

use super::shapes::address::{Address, address_operand};
use super::shapes::matching::Matched;
use super::shapes::paths::Paths;
use crate::rule::found;
use crate::support::dead::remove_if_dead;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "sink-address",
    title: "Compute an address where it is used",
    concept: "code sinking",
    llvm: "optimizeMemoryInst",
    conditions: &[],
    finders: &[Finder::Inst(|search, access| found(find(search, access)))],
};

/// How far up its block an access looks for an address that it can share.
const MAX_DISTANCE: usize = 256;

/// The addresses that the pass has made, which are those from this instruction on.
pub(super) struct SunkAddresses(Inst);

impl Analysis for SunkAddresses {
    fn compute(func: &Function, _: &Analyses) -> SunkAddresses {
        SunkAddresses(func.next_inst_id())
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

struct SinkAddress {
    access: Inst,
    operand: usize,
    address: Address,
    /// The same address, if it has been sunk into this block already.
    earlier: Option<Value>,
}

fn find(search: &mut Search, access: Inst) -> Option<SinkAddress> {
    let (func, block) = (search.func, search.func.block_of(access));
    let paths = Paths::to(search, access)?;
    let (_, address) = paths.ends[0];
    let is_elsewhere = paths.folded.iter().any(|&inst| func.block_of(inst) != block);
    let is_agreed = paths.ends.iter().all(|&(_, other)| other == address);
    ((is_elsewhere || !paths.merges.is_empty()) && is_agreed).then_some(())?;
    address.terms(func)?;
    address.registers().all(|part| paths.is_settled(search, part)).then_some(())?;

    let SunkAddresses(first_sunk) = *search.remembered();
    let same_address = |other: Inst| {
        let pointer = func[other].operands[address_operand(func, other)?];
        let gep = func.defined_in(pointer, block).filter(|&gep| gep >= first_sunk)?;
        matches!(func[gep].op, Op::GetElementPtr { .. }).then_some(())?;
        let theirs = Matched::of(search, pointer, other).address;
        let is_same = Address { may_stray: address.may_stray, ..theirs } == address;
        (is_same && (theirs.may_stray || !address.may_stray)).then_some(pointer)
    };
    let earlier = func.insts_before(access).take(MAX_DISTANCE).find_map(same_address);
    let earlier = earlier.filter(|&pointer| pointer != paths.pointer);
    Some(SinkAddress { access, operand: paths.operand, address, earlier })
}

impl Rewrite for SinkAddress {
    fn explain(&self, func: &Function) -> Explanation {
        let is_plain = self.address.offset == 0
            && self.address.terms(func).is_some_and(|(_, integers)| integers.is_empty());
        let template = if is_plain {
            "Use {base} as the address of {access}, because {pointer} is always that address."
        } else {
            "Compute {pointer} again in {block}. It is an offset from {base}, which the processor \
             can add as part of {access}, but only if the code generator finds the addition in \
             the same block."
        };
        Explanation::new(say!(
            template,
            pointer = func[self.access].operands[self.operand],
            base = self.address.terms(func).map(|(pointer, _)| pointer),
            access = self.access,
            block = func.block_of(self.access)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let (old, first_new) = (edit[self.access].operands[self.operand], edit.next_inst_id());
        let pointer = self.earlier.unwrap_or_else(|| self.address.build(edit, self.access));
        if let Some((original, copy)) = old.as_inst().zip(pointer.as_inst())
            && copy >= first_new
        {
            edit.note_copy(original, copy);
        }
        edit.set_operand(self.access, self.operand, pointer);
        remove_if_dead(edit, old);
    }
}
