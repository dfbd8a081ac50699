//! An address that is computed from a phi becomes a phi of addresses, each of which has a constant
//! offset.
//!
//! ```text
//!                                              entry: %p.0 = getelementptr i32, ptr %a, i64 0
//!                                                     %p.1 = getelementptr i32, ptr %a, i64 1
//! %i = phi i64 [ 0, %left ], [ 1, %right ]  →  join:  %p = phi ptr [ %p.0, %left ], [ %p.1, %right ]
//! %p = getelementptr i32, ptr %a, i64 %i
//! ```

use phiscope_ir::{Block, Editor, Function, Inst, InstData, Op, Position, Value};
use rustc_hash::FxHashMap;

use super::shapes::emit::{Emit, stem};
use super::shapes::merges::{OTHERS_CONSTANT, VaryingAddress};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "index-through-phi",
    title: "Merge addresses with a phi",
    concept: "scalar replacement of aggregates",
    llvm: "AggLoadStoreRewriter::unfoldGEPPhi",
    conditions: &[&OTHERS_CONSTANT, &KNOWN_IN_ENTRY],
    finders: &[Finder::Inst(|search, gep| found(find(search, gep)))],
};

static KNOWN_IN_ENTRY: Condition = Condition::possible(
    "known-in-entry",
    "Each address can be computed in the entry block",
    "{culprit} is not a slot, a parameter or a constant, so an address that uses it cannot be \
     computed in the entry block",
);

struct MergedAddress(VaryingAddress);

fn find(search: &mut Search, gep: Inst) -> Option<MergedAddress> {
    let func = search.func;
    let address = VaryingAddress::at(search, gep, |inst| func[inst].op == Op::Phi)?;
    let choices = &func[address.merge].operands[..];
    // A loop's counter is no choice between constants, and split-slot says so.
    let is_constant = |&choice: &Value| func.context.as_int(choice).is_some();
    (address.operand == 0 || choices.iter().all(is_constant)).then_some(())?;
    address.check_constant(search, choices)?;

    let bases = if address.operand == 0 { choices } else { &func[gep].operands[..1] };
    let is_slot = |base: Inst| {
        matches!(func[base].op, Op::Alloca { .. }) && func.block_of(base) == func.entry()
    };
    let computed = bases.iter().filter_map(|base| base.as_inst()).find(|&base| !is_slot(base));
    check_none!(search, KNOWN_IN_ENTRY, computed);
    Some(MergedAddress(address))
}

impl Rewrite for MergedAddress {
    fn explain(&self, _: &Function) -> Explanation {
        let VaryingAddress { gep, merge, slot, .. } = self.0;
        Explanation::new(say!(
            "Replace {gep} with a phi of addresses, one for each value of {merge}. Each has a \
             constant offset, so the accesses of the slot {slot} become known.",
            gep,
            merge,
            slot
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let VaryingAddress { gep, merge, .. } = self.0;
        let mut entries: Vec<(Value, Block)> = edit[merge].entries().collect();
        let mut emit = Emit { stem: stem(edit, gep), below: edit.terminator(edit.entry()), edit };
        let mut made = FxHashMap::default();
        for (index, (value, pred)) in entries.iter_mut().enumerate() {
            let data = self.0.with(emit.edit, *value);
            *value = *made.entry(*pred).or_insert_with(|| emit.value(data, &index.to_string()));
        }
        let data = InstData::phi(edit[gep].ty, entries);
        let phi = edit.insert(Position::Before(merge), data, "address");
        edit.supersede(gep, phi);
    }
}
