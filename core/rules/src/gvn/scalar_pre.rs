//! A value that some predecessors have computed already becomes a phi. The one that lacks it gets a
//! copy of the instruction.
//!
//! ```text
//! left:   %x = add i32 %a, %b          left:   %x = add i32 %a, %b
//! right:  …                       →    right:  %y.pre = add i32 %a, %b
//! done:   %y = add i32 %a, %b          done:   %y = phi i32 [ %x, %left ], [ %y.pre, %right ]
//! ```

use phiscope_analysis::{CallSite, distinct, has_side_effects, may_read};
use phiscope_ir::{Block, Editor, Function, Inst, Op, Position, Type, Value};
use rustc_hash::FxHashMap;

use super::edges::{
    ONE_COPY, OWN_BLOCK, ReversePostorder, SURE_TO_RUN, can_split, check_own_block, guard_of,
    only_jumps,
};
use super::progress::{Progress, with_numbering};
use super::promises::weaken_with_operands;
use crate::rule::found;
use crate::support::metadata::copy_metadata;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "scalar-pre",
    title: "Turn a partly redundant value into a phi",
    concept: "partial-redundancy elimination",
    llvm: "performScalarPRE",
    conditions: &[&WORTH_A_PHI, &ONE_COPY, &SURE_TO_RUN, &OWN_BLOCK, &OPERANDS_KNOWN],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static WORTH_A_PHI: Condition = Condition::profitable(
    "worth-a-phi",
    "It is neither a comparison nor an address",
    "{inst} is a comparison or an address, which costs less to compute again than to keep in a register",
)
.rarely_fails();

static OPERANDS_KNOWN: Condition = Condition::possible(
    "operands-known",
    "The operands are known wherever a copy is needed",
    "A copy of {inst} in {pred} would need {culprit}, and no instruction computes that value there",
);

/// An instruction whose value at least one predecessor has.
pub(super) struct Partial {
    inst: Inst,
    have: Vec<(Block, Value)>,
    /// One for each edge.
    lack: Vec<Block>,
}

impl Partial {
    pub fn of(search: &Search, inst: Inst) -> Option<Partial> {
        let (func, data) = (search.func, &search.func[inst]);
        let block = func.block_of(inst);
        let is_dead = || search.remembered::<Progress>().dead.borrow().contains(block);
        let is_pinned = data.op.is_terminator()
            || matches!(data.op, Op::Phi | Op::Alloca { .. })
            || matches!(data.ty, Type::Void | Type::Token);
        if is_pinned
            || (func.preds(block).len() < 2 && !func.has_phis(block) && !is_dead())
            || may_read(func, inst)
            || has_side_effects(func, inst)
            || CallSite::of(func, inst).is_some_and(|call| call.assembly().is_some())
        {
            return None;
        }
        let (tree, order) = (search.dominators(), search.analysis::<ReversePostorder>());
        func.preds(block).all(|pred| order.goes_forward(pred, block)).then_some(())?;
        let (mut have, mut lack) = (Vec::new(), Vec::new());
        with_numbering(search, |numbering| {
            for pred in func.preds(block) {
                match numbering.leader_in_pred(func, &tree, (pred, block), inst.into(), true) {
                    Some(value) => have.push((pred, value)),
                    None => lack.push(pred),
                }
            }
        });
        let is_pad = || func[func.first_non_phi(block)].op.is_pad();
        (!have.is_empty() && !is_pad()).then_some(Partial { inst, have, lack })
    }

    /// The predecessor whose critical edge is all that stands in the way.
    pub fn wanted_edge(&self, func: &Function) -> Option<Block> {
        let &[pred] = &self.lack[..] else { return None };
        let is_wanted =
            is_worth_a_phi(func, self.inst) && can_split(func, pred, func.block_of(self.inst));
        (is_wanted && guard_of(func, self.inst).is_none()).then_some(pred)
    }
}

fn is_worth_a_phi(func: &Function, inst: Inst) -> bool {
    !matches!(func[inst].op, Op::ICmp(_) | Op::FCmp(_) | Op::GetElementPtr { .. })
}

struct ToPhi {
    inst: Inst,
    have: Vec<(Block, Value)>,
    /// Each block that gets a copy, with the operands of that copy.
    copies: Vec<(Block, Vec<Value>)>,
}

fn find(search: &mut Search, inst: Inst) -> Option<ToPhi> {
    let Partial { have, lack, .. } = Partial::of(search, inst)?;
    let (func, tree) = (search.func, search.dominators());
    check!(search, WORTH_A_PHI, is_worth_a_phi(func, inst), inst);
    check!(search, ONE_COPY, lack.len() <= 1, inst, preds = &lack);
    let mut copies = Vec::new();
    if !lack.is_empty() {
        check_none!(search, SURE_TO_RUN, guard_of(func, inst), inst);
        check_own_block(search, inst, lack.iter().copied().find(|&pred| !only_jumps(func, pred)))?;
        let operands_in = |pred| {
            let there = |&operand: &Value| match operand {
                Value::Inst(_) => with_numbering(search, |numbering| {
                    numbering
                        .leader_in_pred(func, &tree, (pred, func.block_of(inst)), operand, false)
                        .ok_or((pred, operand))
                }),
                _ => Ok(operand),
            };
            Ok((pred, func[inst].operands.iter().map(there).collect::<Result<_, _>>()?))
        };
        let planned: Result<Vec<_>, (Block, Value)> =
            lack.iter().copied().map(operands_in).collect();
        let (pred, missing) = planned.as_ref().err().copied().unzip();
        check_none!(search, OPERANDS_KNOWN, missing, inst, pred);
        copies = planned.ok()?;
    }
    Some(ToPhi { inst, have, copies })
}

impl Rewrite for ToPhi {
    fn explain(&self, _: &Function) -> Explanation {
        let mut have = self.have.clone();
        have.dedup();
        Explanation::new(say!(
            "Replace {inst} with a phi, because its value is already known {have}.\
             {lack|| Compute it in | Compute it in }{lack}{lack|| too, so that no path computes it \
             twice.| too, so that no path computes it twice.}",
            inst = self.inst,
            have = Mention::list(have.iter().map(|&(pred, value)| say!(
                "as {value} in {pred}",
                value,
                pred
            ))),
            lack = &distinct(self.copies.iter().map(|&(pred, _)| pred))
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let (inst, block) = (self.inst, edit.block_of(self.inst));
        let name = edit.stem(edit[inst].name, edit[inst].op.keyword()).to_owned();
        let mut inputs: FxHashMap<Block, Value> = self.have.iter().copied().collect();
        for (pred, operands) in &self.copies {
            let mut data = edit[inst].clone();
            data.operands = operands[..].into();
            let copy = edit.insert(Position::Bottom(*pred), data, &format!("{name}.pre"));
            edit.note_copy(inst, copy);
            inputs.insert(*pred, copy.into());
        }
        for pred in distinct(edit.preds(block)) {
            weaken_with_operands(edit, inputs[&pred], inst);
        }
        let phi = edit.insert_phi(block, edit[inst].ty, &name, |pred| inputs[&pred]);
        copy_metadata(edit, inst, phi, &["dbg"]);
        edit.supersede(inst, phi);
    }
}
