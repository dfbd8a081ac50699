//! An address that is computed from a select becomes a select between two addresses, each of which
//! has a constant offset.
//!
//! ```text
//! %i = select i1 %c, i64 0, i64 1            %p.true = getelementptr i32, ptr %a, i64 0
//! %p = getelementptr i32, ptr %a, i64 %i  →  %p.false = getelementptr i32, ptr %a, i64 1
//!                                            %p = select i1 %c, ptr %p.true, ptr %p.false
//! ```

use phiscope_ir::{CastOp, Editor, Function, Inst, InstData, Int, Op, Type, Value};

use super::shapes::emit::{Emit, stem};
use super::shapes::merges::{OTHERS_CONSTANT, VaryingAddress};
use crate::rule::found;
use crate::support::build::above;
use crate::support::metadata::copy_metadata;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "index-through-select",
    title: "Select between two addresses",
    concept: "scalar replacement of aggregates",
    llvm: "AggLoadStoreRewriter::unfoldGEPSelect",
    conditions: &[&OTHERS_CONSTANT],
    finders: &[Finder::Inst(|search, gep| found(find(search, gep)))],
};

struct SelectedAddress {
    address: VaryingAddress,
    condition: Value,
    choices: [Value; 2],
}

fn find(search: &mut Search, gep: Inst) -> Option<SelectedAddress> {
    let func = search.func;
    let address = VaryingAddress::at(search, gep, |inst| choice(func, inst).is_some())?;
    let (condition, choices) = choice(func, address.merge)?;
    address.check_constant(search, &choices)?;
    Some(SelectedAddress { address, condition, choices })
}

/// A `zext` of a condition is a select between 1 and 0.
fn choice(func: &Function, inst: Inst) -> Option<(Value, [Value; 2])> {
    match (func[inst].op, func[inst].ty, &func[inst].operands[..]) {
        (Op::Select, _, &[condition, if_true, if_false]) => Some((condition, [if_true, if_false])),
        (Op::Cast(CastOp::ZExt), Type::Int(bits), &[bit]) if func.type_of(bit) == Type::BOOL => {
            Some((bit, [1, 0].map(|number| func.context.int(Int::new(bits, number)))))
        }
        _ => None,
    }
}

impl Rewrite for SelectedAddress {
    fn explain(&self, _: &Function) -> Explanation {
        let VaryingAddress { gep, merge, slot, .. } = self.address;
        Explanation::new(say!(
            "Replace {gep} with a select between two addresses, one for each value of {merge}. \
             Each has a constant offset, so the accesses of the slot {slot} become known.",
            gep,
            merge,
            slot
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let VaryingAddress { gep, merge, .. } = self.address;
        let mut emit = Emit { stem: stem(edit, gep), below: gep, edit };
        let [if_true, if_false] = [(0, "true"), (1, "false")].map(|(side, ending)| {
            emit.value(self.address.with(emit.edit, self.choices[side]), ending)
        });
        let data = InstData::new(Op::Select, edit[gep].ty, [self.condition, if_true, if_false]);
        let select = above(edit, gep).inst(data, "address");
        copy_metadata(edit, merge, select, &["prof", "unpredictable"]);
        edit.supersede(gep, select);
    }
}
