//! A phi of constants may only repeat the value that an earlier branch or switch tested.
//!
//! ```text
//! entry:  br i1 %ok, label %yes, label %no
//! join:   %flag = phi i1 [ true, %yes ], [ false, %no ]     →     uses of %flag use %ok
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_ir::{BinaryOp, Block, Flags, Inst, Int, Op, Position};

use super::shapes::{Edits, at};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "phi-to-condition",
    title: "Replace a phi with a condition",
    concept: "correlated branches",
    llvm: "simplifyUsingControlFlow",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, phi: Inst) -> Option<Edits> {
    let (func, context, block) = (search.func, &search.func.context, search.func.block_of(phi));
    let is_constant = |&value| context.as_int(value).is_some();
    (func[phi].op == Op::Phi && func[phi].operands.iter().all(is_constant)).then_some(())?;
    at(search, phi, |_, query| {
        let tree = query.dominators?;
        let decider = tree.parent(block)?;
        let test = &func[func.terminator(decider)];
        let tested =
            *test.operands.first().filter(|&&tested| func.type_of(tested) == func[phi].ty)?;
        let target_for = |value: &Int| -> Option<Block> {
            let target = match test.op {
                Op::Branch => test.blocks[usize::from(value.is_zero())],
                Op::Switch => {
                    test.cases().find(|&(case, _)| context.as_int(case) == Some(value))?.1
                }
                _ => return None,
            };
            (test.blocks.iter().filter(|&&other| other == target).count() == 1).then_some(target)
        };
        let repeats = |is_inverted: bool| {
            func[phi].entries().all(|(value, pred)| {
                let value =
                    context.as_int(value).map(|int| if is_inverted { !int } else { int.clone() });
                value.and_then(|value| target_for(&value)).is_some_and(|target| {
                    match pred == decider {
                        true => target == block,
                        false => tree.edge_dominates(func, (decider, target), pred),
                    }
                })
            })
        };
        let is_inverted = [false, true].into_iter().find(|&way| repeats(way))?;
        let mut plan = Plan::new(func);
        let value = if is_inverted {
            (!func[func.terminator(block)].op.is_pad()).then_some(())?;
            plan.place = Some(Position::AfterPhis(block));
            let ones = context.int(Int::all_ones(func[phi].ty.int_bits()?));
            plan.binary(func, BinaryOp::Xor, Flags::empty(), [tested, ones])
        } else {
            tested
        };
        let reason = say!(
            "Replace {phi} with {opposite}{tested}, because it only records which way {decider} went.",
            phi,
            opposite = if is_inverted { "the opposite of " } else { "" },
            tested,
            decider
        );
        Some(Edits::replacing(phi, plan, value, reason))
    })
}
