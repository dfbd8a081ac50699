//! A computation is removed if every path to it has already computed the same value.
//!
//! ```text
//! left:   %x = add i32 %a, %b             left:   %x = add i32 %a, %b
//! right:  %t = add i32 %a, %b       →     right:  %t = add i32 %a, %b
//! join:   %y = add i32 %a, %b             join:   %t1 = phi i32 [ %x, %left ], [ %t, %right ]
//! ```

use phiscope_analysis::{Source, SsaUpdater};
use phiscope_dataflow::code_motion::{Form, Operand};
use phiscope_ir::{Block, Editor, Function, Inst, Op, Value};
use rustc_hash::FxHashMap;

use super::plan::{Plan, spell};
use super::sources::{Goal, Sources, Walk};
use crate::rule::found;
use crate::support::build::above;
use crate::support::dead::remove_if_dead;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-redundant-computation",
    title: "Remove a redundant computation",
    concept: "partial-redundancy elimination",
    llvm: "performScalarPRE",
    conditions: &[&OPERANDS_UNCHANGED],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static OPERANDS_UNCHANGED: Condition = Condition::correct(
    "operands-unchanged",
    "Every path has computed {expression}, and no operand has changed since",
    "Every path has computed {expression} before, but {culprit} in {block} may have changed {slot} since",
);

struct Redundant {
    inst: Inst,
    form: Form,
    sources: Sources,
}

fn find(search: &mut Search, inst: Inst) -> Option<Redundant> {
    let (func, plan) = (search.func, search.remembered::<Plan>());
    let (slots, form) = (plan.slots()?, plan.slots()?.form_of(func, inst)?);
    let is_reachable = &|block| plan.is_reachable(block);
    if !is_reachable(func.block_of(inst)) {
        return None;
    }
    let walk = |may_give: &dyn Fn(Inst) -> bool, goal| {
        Walk { func, slots, is_reachable, may_give, goal }.from(inst, &form)
    };
    // Passing the computations that will go too avoids phis that would then be useless.
    let sources = walk(&|other| other != inst && !plan.is_redundant(other), Goal::EveryPath)
        .or_else(|| walk(&|other| other != inst, Goal::EveryPath))
        .or_else(|| {
            search
                .shortcut(false)
                .and_then(|()| walk(&|other| other != inst, Goal::EveryPathDespiteStores))
        })?;
    let (store, slot) = sources.store.unzip();
    check_none!(
        search,
        OPERANDS_UNCHANGED,
        store,
        expression = spell(&form),
        slot,
        block = store.map(|store| func.block_of(store))
    );
    Some(Redundant { inst, form, sources })
}

impl Rewrite for Redundant {
    fn explain(&self, func: &Function) -> Explanation {
        let (inst, expression) = (self.inst, spell(&self.form));
        let mut blocks: Vec<Block> =
            self.sources.computations.iter().map(|&source| func.block_of(source)).collect();
        blocks.sort();
        let because = match self.sources.local {
            Some(_) => say!("the same block has already computed that value"),
            None => say!(
                "every path to it has already computed that value, in {blocks|the block|one of the \
                 blocks} {blocks}",
                blocks = &blocks
            ),
        };
        let reason = say!(
            "Remove the computation of {expression} in {block}, because {because}.",
            expression,
            block = func.block_of(inst),
            because
        );
        let computations = [inst]
            .into_iter()
            .chain(self.sources.local)
            .chain(self.sources.computations.iter().copied());
        Explanation { reason, spotlight: Vec::new() }.lighting(computations)
    }

    fn apply(&self, edit: &mut Editor) {
        let has_slots =
            self.form.operands.iter().any(|operand| matches!(operand, Operand::Slot(_)));
        let mut keep =
            |source: Inst| if has_slots { save_in_temporary(edit, source) } else { source };
        let value = match self.sources.local {
            Some(source) => keep(source).into(),
            None => {
                let kept: Vec<Inst> =
                    self.sources.computations.iter().map(|&source| keep(source)).collect();
                let poison = edit.context.poison(self.form.ty);
                let computed =
                    kept.into_iter().map(|source| (edit.block_of(source), source.into()));
                let definitions: Vec<_> = computed
                    .chain(self.sources.unreachable.iter().map(|&block| (block, poison)))
                    .collect();
                join(edit, self.inst, &definitions)
            }
        };
        edit.replace(self.inst, value);
        for (index, operand) in self.form.operands.iter().enumerate() {
            if let Operand::Slot(_) = operand {
                remove_if_dead(edit, edit[self.inst].operands[index]);
            }
        }
    }
}

/// Turns `x = a + b` into `t = a + b` and `x = t`, as the textbook does when a value is needed again.
fn save_in_temporary(edit: &mut Editor, computation: Inst) -> Inst {
    if !edit.only_user(computation).is_some_and(|user| matches!(edit[user].op, Op::Store(_)))
        || edit.stem(edit[computation].name, "").trim_end_matches(char::is_numeric) == "t"
    {
        return computation;
    }
    let data = edit[computation].clone();
    let saved = above(edit, computation).inst(data, "t");
    edit.replace(computation, saved);
    saved
}

/// The value that reaches `inst` from `definitions`, through new phis where two of them meet.
fn join(edit: &mut Editor, inst: Inst, definitions: &[(Block, Value)]) -> Value {
    let (ty, home) = (edit[inst].ty, edit.block_of(inst));
    let updater = SsaUpdater::new(edit, ty, definitions, [home]);
    let inputs_of =
        |block| (block, Vec::from_iter(edit.preds(block).map(|pred| (pred, updater.at_end(pred)))));
    let (joins, result): (Vec<_>, _) =
        (updater.new_phis().into_iter().map(inputs_of).collect(), updater.at_top(home));

    let poison = edit.context.poison(ty);
    let phis: FxHashMap<Block, Inst> = joins
        .iter()
        .map(|&(block, _)| (block, edit.insert_phi(block, ty, "t", |_| poison)))
        .collect();
    let value_of = |source| match source {
        Some(Source::Existing(value)) => value,
        Some(Source::NewPhi(block)) => phis[&block].into(),
        None => poison,
    };
    for (block, inputs) in joins {
        for (index, (_, source)) in inputs.into_iter().enumerate() {
            edit.set_operand(phis[&block], index, value_of(source));
        }
    }
    value_of(result)
}
