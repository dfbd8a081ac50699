//! A value that the solver finds to be constant is replaced by that constant.
//!
//! ```text
//! loop:  %step = phi i32 [ 1, %entry ], [ %same, %loop ]          loop:
//!        %same = mul i32 %step, %step                       →            %same = mul i32 1, 1
//! ```

use phiscope_analysis::{CallSite, distinct, is_removable};
use phiscope_ir::{Block, ConstKind, Editor, Function, GlobalKind, Inst, Op, Value};

use super::lattice::Lattice;
use super::promises::is_recursive_call;
use super::solution::{Solution, field_types};
use super::solver::MAX_PHI_ENTRIES;
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search, Sentence};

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
    solution: std::rc::Rc<Solution>,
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

/// The values that the executable edges bring to `phi`, with what is known about them there.
fn executable_entries(
    func: &Function,
    solution: &Solution,
    phi: Inst,
) -> Vec<(Value, Block, Lattice)> {
    let entries = func[phi].entries().enumerate();
    let entries =
        entries.filter(|&(_, (_, pred))| solution.is_executable_edge(pred, func.block_of(phi)));
    entries
        .map(|(index, (value, pred))| (value, pred, solution.of_operand(func, phi, index)))
        .collect()
}

/// The first constant that an executable edge brings to `phi`.
fn constant_input(func: &Function, solution: &Solution, phi: Inst) -> Option<(Value, Block)> {
    let data = &func[phi];
    if data.op != Op::Phi
        || data.operands.len() > MAX_PHI_ENTRIES
        || field_types(func, data.ty).is_some()
    {
        return None;
    }
    let constant =
        |(_, pred, lattice): (_, _, Lattice)| Some((lattice.as_constant(func, data.ty)?, pred));
    executable_entries(func, solution, phi).into_iter().find_map(constant)
}

/// Names an executable edge on which `phi` may be something other than `constant`.
fn objection(func: &Function, solution: &Solution, phi: Inst, constant: Value) -> Option<Sentence> {
    let entries = executable_entries(func, solution, phi).into_iter();
    entries.filter(|&(value, ..)| value != phi).find_map(|(value, pred, lattice)| {
        let (template, value) = match lattice.as_constant(func, func[phi].ty) {
            Some(other) if other != constant => ("{value} on the edge from {pred}", other),
            None if !lattice.is_undecided() => {
                ("the edge from {pred} brings {value}, which is not a constant", value)
            }
            _ => return None,
        };
        Some(say!(template, value, pred))
    })
}

/// Each operand that is not a struct, with what is known about it at `inst`.
fn operands(func: &Function, solution: &Solution, inst: Inst) -> Vec<(Value, Lattice)> {
    let all = func[inst].operands.iter().enumerate();
    let scalars = all.filter(|&(_, &value)| field_types(func, func.type_of(value)).is_none());
    scalars.map(|(index, &value)| (value, solution.of_operand(func, inst, index))).collect()
}

fn initial_value(func: &Function, address: Value) -> Option<Value> {
    let &ConstKind::Global(name) = func.context.const_kind(address)? else { return None };
    match func.context.global(name)?.kind {
        GlobalKind::Variable { constant: false, initializer, .. } => initializer.map(Value::from),
        _ => None,
    }
}

/// The only operand that is not a constant, if it is nearly one: it is a phi of a constant, or it has
/// a range and is compared. An operation on a value that is plainly unknown is no near miss.
fn varying_operand(func: &Function, solution: &Solution, inst: Inst) -> Option<(Value, Sentence)> {
    let mut operands = operands(func, solution, inst).into_iter();
    let (value, lattice) = operands.clone().find(|(_, lattice)| !lattice.is_constant())?;
    if operands.any(|(other, lattice)| other != value && !lattice.is_constant()) {
        return None;
    }
    // The range of an extended value says only what its old type was.
    let is_cast = func.definition(value).is_some_and(|data| matches!(data.op, Op::Cast(_)));
    if lattice.as_range().is_some() && matches!(func[inst].op, Op::ICmp(_)) && !is_cast {
        let spelled = Mention::code(lattice.spell(func));
        return Some((value, say!("has the lattice value {spelled}", spelled)));
    }
    let (constant, pred) = constant_input(func, solution, value.as_inst()?)?;
    Some((
        value,
        say!("is {constant} on the edge from {pred}, but not on every edge", constant, pred),
    ))
}

impl Constant {
    fn why_phi(&self, func: &Function) -> Sentence {
        let (data, block) = (&func[self.inst], func.block_of(self.inst));
        let preds = data.blocks.iter().copied();
        let unused = distinct(preds.filter(|&pred| !self.solution.is_executable_edge(pred, block)));
        let entries = executable_entries(func, &self.solution, self.inst);
        let has_undef = entries.iter().any(|(.., lattice)| lattice.may_be_undef());
        say!(
            "every executable edge into {block} brings that value{undef}{unused||. The edge from |. \
             The edges from }{unused}{unused|| is never taken| are never taken}",
            block,
            undef = match has_undef && !func.context.is_undef_or_poison(self.constant) {
                true => ", or undef, which may stand for any value",
                false => "",
            },
            unused = &unused
        )
    }

    fn why(&self, func: &Function) -> Sentence {
        let (inst, data) = (self.inst, &func[self.inst]);
        let mut open = operands(func, &self.solution, inst);
        open.retain(|(value, _)| !value.is_const());
        open.dedup();
        let (unknown, known): (Vec<_>, Vec<_>) =
            open.into_iter().partition(|(_, lattice)| *lattice == Lattice::Bottom);
        let is_at_top = self.solution.is_left_at_top(inst);
        match data.op {
            Op::Phi => self.why_phi(func),
            _ if is_recursive_call(func, inst) => match is_at_top {
                true => say!("this function calls itself here, and never returns"),
                false => say!("this function calls itself here, and returns no other value"),
            },
            Op::Load(_) if is_at_top => say!("a correct program never loads from this address"),
            Op::Load(_) if known.is_empty() && unknown.is_empty() => {
                say!("it reads constant memory")
            }
            Op::ExtractValue(_) | Op::InsertValue(_) => {
                say!("the solver follows each field of a struct")
            }
            Op::Select
                if let Some(condition) = self.solution.of_operand(func, inst, 0).as_int() =>
            {
                say!("its condition is always {truth}", truth = condition.is_one())
            }
            Op::Load(_) | Op::Call(_) | Op::Invoke(_) if func.metadata(inst, "range").is_some() => {
                say!("its `!range` allows no other value")
            }
            _ if !known.is_empty() => {
                say!(
                    "at this point {facts}",
                    facts = Mention::list(
                        known.iter().map(|(value, lattice)| lattice.clause(func, *value))
                    )
                )
            }
            _ if !unknown.is_empty() => {
                say!(
                    "that is the result for every value of {unknown}",
                    unknown = Mention::list(unknown.iter().map(|&(value, _)| value))
                )
            }
            _ => say!("it depends only on constants"),
        }
    }
}

impl Rewrite for Constant {
    fn explain(&self, func: &Function) -> Explanation {
        let (inst, constant) = (self.inst, self.constant);
        let because = match self.solution.constant(func, inst) {
            Some(_) => self.why(func),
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
