//! An expression is computed on an edge that lacks it, so that a later computation becomes fully
//! redundant.
//!
//! ```text
//! left:   %x = add i32 %a, %b             left:   %x = add i32 %a, %b
//! right:                            →     right:  %t = add i32 %a, %b
//! join:   %y = add i32 %a, %b             join:   %y = add i32 %a, %b
//! ```

use phiscope_analysis::distinct;
use phiscope_dataflow::Fact;
use phiscope_dataflow::code_motion::{CodeMotion, Form, Operand, Point, can_hold_code};
use phiscope_ir::{
    Access, Block, Editor, EntityRef, EntitySet, Function, Inst, InstData, Op, Value,
};

use super::plan::{Plan, spell};
use super::sources::{Goal, Sources, Walk};
use crate::rule::found;
use crate::support::build::above;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search, Sentence};

pub static RULE: Rule = Rule {
    id: "insert-computation",
    title: "Compute an expression on an edge",
    concept: "lazy code motion",
    llvm: "performScalarPREInsertion",
    conditions: &[&NO_NEW_TRAP, &ANTICIPATED],
    finders: &[
        Finder::Edge(|search, pred, block| found(find(search, pred, block))),
        Finder::Inst(|search, inst| found(find_near_miss(search, inst))),
    ],
};

static NO_NEW_TRAP: Condition = Condition::correct(
    "no-new-trap",
    "It may trap, but the same trap would follow before any side effect",
    "{expression} is partially redundant, but it may trap. It cannot be computed on the edge from \
     {pred} to {block}, because {obstacle}",
);

static ANTICIPATED: Condition = Condition::profitable(
    "anticipated",
    "Every path from the edge computes {expression}, so no path will compute more",
    "{expression} is partially redundant, but it is not anticipated on the edge from {pred} to \
     {block}, because {obstacle}",
);

struct Insertion {
    pred: Block,
    block: Block,
    form: Form,
    /// The computations of the expression that are to be removed.
    redundant: Vec<Inst>,
}

fn find(search: &mut Search, pred: Block, block: Block) -> Option<Insertion> {
    let (func, plan) = (search.func, search.remembered::<Plan>());
    let motion = plan.motion.as_ref().filter(|_| !plan.is_new(block))?;
    let from = if plan.is_new(pred) { func.unique_pred(pred)? } else { pred };
    // A lone rule plans anew after each round. Its earlier insertion may then look like another
    // expression, since a phi among its operands has become that phi's entry.
    let first = if search.is_lone_rule() { Inst::new(0) } else { plan.first_new_inst };
    let is_still_valid = |inst: Inst, form: &Form| {
        inst >= plan.first_new_inst
            || !form.operands.iter().any(|operand| matches!(operand, Operand::Slot(_)))
    };
    let inserted = func.insts_before(func.terminator(pred)).take_while(|&inst| inst >= first);
    let inserted = Vec::from_iter(inserted.filter_map(|inst| {
        motion.slots().form_of(func, inst).filter(|form| is_still_valid(inst, form))
    }));
    let (number, form) = motion.insertions(from, block).iter().find_map(|fact| {
        let form = motion.form_on_edge(fact.subject, from, block)?;
        (!inserted.contains(&form)).then_some((fact.subject, form))
    })?;
    // Once removals have begun, the plan's operands may be gone.
    let expression = &motion.expressions()[number as usize];
    let exists = |operand: &Operand| !matches!(*operand, Operand::Value(Value::Inst(inst)) if !func.has_inst(inst));
    if !form.operands.iter().all(exists)
        || !expression.computations.iter().all(|&inst| func.has_inst(inst))
    {
        return None;
    }
    let condition = if expression.may_trap { &NO_NEW_TRAP } else { &ANTICIPATED };
    check!(search, *condition, true, expression = spell(&form));
    let redundant =
        expression.computations.iter().copied().filter(|&inst| plan.is_redundant(inst)).collect();
    Some(Insertion { pred, block, form, redundant })
}

/// Says why a computation that some paths have already made is left where it is.
fn find_near_miss(search: &mut Search, inst: Inst) -> Option<Insertion> {
    search.shortcut(false)?;
    let (func, plan) = (search.func, search.remembered::<Plan>());
    let motion = plan.motion.as_ref().filter(|_| !plan.is_redundant(inst))?;
    let (number, form) = (motion.expression_of(inst)?, motion.slots().form_of(func, inst)?);
    let (slots, is_reachable) = (motion.slots(), &|block| plan.is_reachable(block));
    let mut sources = Walk { func, slots, is_reachable, may_give: &|_| true, goal: Goal::AnyPath }
        .from(inst, &form)?;
    let is_anticipated = |block| {
        plan.is_new(block) || motion.anticipated(Point::Start(block)).contains(Fact::member(number))
    };
    let (pred, block) =
        gaps(func, inst, &sources).into_iter().find(|&(_, block)| !is_anticipated(block))?;

    let may_trap = motion.expressions()[number as usize].may_trap;
    let obstacle = obstacle(func, motion, (inst, number), block, &is_anticipated);
    let condition = if may_trap { &NO_NEW_TRAP } else { &ANTICIPATED };
    check!(search, *condition, false, expression = spell(&form), pred, block, obstacle);
    Some(Insertion { pred, block, form: sources.forms.remove(&pred)?, redundant: vec![inst] })
}

/// The edges that bring no computation into a block which another edge brings one into.
fn gaps(func: &Function, inst: Inst, sources: &Sources) -> Vec<(Block, Block)> {
    let mut waiting: Vec<Block> =
        sources.computations.iter().map(|&source| func.block_of(source)).collect();
    let (mut has_at_end, mut joins) = (EntitySet::new(), Vec::new());
    while let Some(block) = waiting.pop() {
        for &succ in func.succs(block).iter().filter(|_| !has_at_end.contains(block)) {
            let is_passed = sources.passed.contains(&succ);
            joins.extend((is_passed || succ == func.block_of(inst)).then_some(succ));
            waiting.extend(is_passed.then_some(succ));
        }
        has_at_end.insert(block);
    }
    let edges = distinct(joins)
        .into_iter()
        .flat_map(|block| func.preds(block).map(move |pred| (pred, block)));
    let is_gap = |&(pred, block): &(Block, Block)| {
        !has_at_end.contains(pred)
            && !sources.unreachable.contains(&pred)
            && can_hold_code(func, pred, block)
    };
    edges.filter(is_gap).collect()
}

/// Follows a path from `start` on which the expression is not anticipated, to what makes it so.
fn obstacle(
    func: &Function,
    motion: &CodeMotion,
    (inst, number): (Inst, u32),
    start: Block,
    is_anticipated: &dyn Fn(Block) -> bool,
) -> Sentence {
    let (may_trap, mut seen) = (motion.expressions()[number as usize].may_trap, EntitySet::new());
    let mut block = start;
    while seen.insert(block) {
        for other in func.insts(block) {
            if may_trap && motion.slots().is_barrier(func, other) {
                return say!(
                    "{other} comes first, and it has a side effect or may not return",
                    other
                );
            } else if other != inst && motion.kills(other, number) {
                return say!(
                    "a path through {block} changes an operand before it computes it",
                    block
                );
            }
        }
        if func.succs(block).is_empty() {
            return say!("the path that ends in {block} does not compute it", block);
        }
        match func.succs(block).iter().find(|&&succ| !is_anticipated(succ)) {
            Some(&succ) => block = succ,
            None => break,
        }
    }
    say!("a path may go on through {block} and never compute the same value", block)
}

impl Rewrite for Insertion {
    fn explain(&self, func: &Function) -> Explanation {
        let (pred, block) = (self.pred, self.block);
        let place = match func.unique_succ(pred) {
            Some(_) => say!("at the end of {pred}", pred),
            None => say!("in a new block on the edge from {pred} to {block}", pred, block),
        };
        let reason = say!(
            "Compute {expression} {place}, because another edge into {block} brings that value, and \
             every path from {block} needs it. A later computation can then be removed.",
            expression = spell(&self.form),
            place,
            block
        );
        Explanation { reason, spotlight: Vec::new() }
            .lighting(self.redundant.iter().copied())
            .lighting([pred, block])
    }

    fn apply(&self, edit: &mut Editor) {
        let mut home = self.pred;
        if edit.unique_succ(home).is_none() {
            let [from, to] =
                [home, self.block].map(|block| edit.stem(edit.block_name(block), "edge"));
            let (name, before) =
                (format!("{from}.to.{to}"), edit.next_block(home).unwrap_or(self.block));
            home = edit.split_preds(self.block, &[home], &name, before);
        }
        let (&Form { op, ty, flags, .. }, terminator) = (&self.form, edit.terminator(home));
        let mut operands = Vec::new();
        for &operand in &self.form.operands {
            operands.push(match operand {
                Operand::Slot(slot) => {
                    let align =
                        if let Op::Alloca { align, .. } = edit[slot].op { align } else { None };
                    let load = InstData::new(
                        Op::Load(Access { align, ..Access::default() }),
                        ty,
                        [slot.into()],
                    );
                    let name = format!("{}.now", edit.stem(edit[slot].name, "slot"));
                    above(edit, terminator).inst(load, &name).into()
                }
                Operand::Value(value) => value,
                Operand::Versioned(_) => unreachable!("the form on an edge has SSA values"),
            });
        }
        above(edit, terminator).inst(InstData::new(op, ty, operands).with_flags(flags), "t");
    }
}
