//! A value that the solver finds to be constant is replaced by that constant.
//!
//! ```text
//! loop:  %step = phi i32 [ 1, %entry ], [ %same, %loop ]          loop:
//!        %same = mul i32 %step, %step                       →            %same = mul i32 1, 1
//! ```

use std::rc::Rc;

use phiscope_analysis::{CallSite, is_removable};
use phiscope_ir::{ConstKind, Editor, Function, GlobalKind, Inst, Op, Value};

use super::reasons::{constant_input, objection, varying_operand, why_constant};
use super::solution::Solution;
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "propagate-constant",
    title: "Replace a value with its constant",
    concept: "sparse conditional constant propagation",
    llvm: "tryToReplaceWithConstant",
    conditions: &[&INPUTS_AGREE, &CONSTANT_MEMORY, &OPERANDS_DECIDE],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static INPUTS_AGREE: Condition = Condition::correct(
    "inputs-agree",
    "No executable edge brings {phi} another value",
    "{phi} is not a constant. It is {constant} on the edge from {pred}, but {objection}",
)
.obvious();

static CONSTANT_MEMORY: Condition = Condition::correct(
    "constant-memory",
    "The memory that it reads never changes",
    "{load} is not a constant. {global} starts as {constant}, but it is not declared constant, so \
     a store may have changed it",
)
.obvious();

static OPERANDS_DECIDE: Condition = Condition::possible(
    "operands-decide",
    "What is known about its operands leaves only one result",
    "{inst} is not a constant, because it depends on {culprit}, which {variety}",
)
.obvious();

struct Constant {
    inst: Inst,
    constant: Value,
    solution: Rc<Solution>,
}

fn find(search: &mut Search, inst: Inst) -> Option<Constant> {
    let (func, solution) = (search.func, search.remembered::<Solution>());
    let known = solution.constant(func, inst);
    search.shortcut(known.is_some())?;
    if !solution.is_executable(func.block_of(inst)) || !is_replaceable(func, inst) {
        return None;
    }
    let constant = match (func[inst].op, known) {
        (Op::Phi, Some(constant)) => {
            check!(search, INPUTS_AGREE, true, phi = inst);
            constant
        }
        (Op::Phi, None) => {
            let (constant, pred) = constant_input(func, &solution, inst)?;
            let objection = objection(func, &solution, inst, constant)?;
            check!(search, INPUTS_AGREE, false, phi = inst, constant, pred, objection);
            constant
        }
        (Op::Load(_), Some(constant)) if !solution.is_left_at_top(inst) => {
            check!(search, CONSTANT_MEMORY, true);
            constant
        }
        (Op::Load(access), None) if access.is_simple() => {
            let global = func[inst].operands[0];
            let constant =
                initial_value(func, global).filter(|&it| func.type_of(it) == func[inst].ty)?;
            check!(search, CONSTANT_MEMORY, false, load = inst, global, constant);
            constant
        }
        (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), _) => {
            let varying = known.is_none().then(|| varying_operand(func, &solution, inst));
            let (culprit, variety) = varying.map_or(Some(None), |found| found.map(Some))?.unzip();
            check!(search, OPERANDS_DECIDE, known.is_some(), inst, culprit, variety);
            known?
        }
        _ => known?,
    };
    Some(Constant { inst, constant, solution })
}

fn is_replaceable(func: &Function, inst: Inst) -> bool {
    // The `ret` after a `musttail` call, and the bundle of an Objective-C call, need the call itself.
    let is_tied = |call: CallSite| {
        let mut tags = call.call.bundles.iter().map(|&(tag, _)| &func.context[tag]);
        (call.is_must_tail() && !is_removable(func, inst))
            || tags.any(|tag| tag == "clang.arc.attachedcall")
    };
    (!func.is_unused(inst) || is_removable(func, inst))
        && !CallSite::of(func, inst).is_some_and(is_tied)
}

fn initial_value(func: &Function, address: Value) -> Option<Value> {
    let &ConstKind::Global(name) = func.context.const_kind(address)? else { return None };
    match func.context.global(name)?.kind {
        GlobalKind::Variable { constant: false, initializer, .. } => initializer.map(Value::from),
        _ => None,
    }
}

impl Rewrite for Constant {
    fn explain(&self, func: &Function) -> Explanation {
        let (inst, constant) = (self.inst, self.constant);
        let because = match self.solution.constant(func, inst) {
            Some(_) => why_constant(func, &self.solution, inst),
            None => say!("it has that value at least sometimes"),
        };
        let reason =
            say!("Replace {inst} with {constant}, because {because}.", inst, constant, because);
        Explanation::new(reason).lighting(func.users(inst))
    }

    fn apply(&self, edit: &mut Editor) {
        match is_removable(edit, self.inst) {
            true => edit.replace(self.inst, self.constant),
            false => edit.replace_uses(self.inst.into(), self.constant),
        }
    }
}
