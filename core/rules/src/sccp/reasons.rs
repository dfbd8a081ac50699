//! Says why a value is a constant, or why it is not.

use phiscope_analysis::distinct;
use phiscope_ir::{Block, Function, Inst, Op, Value};

use super::lattice::Lattice;
use super::promises::is_recursive_call;
use super::solution::{Solution, field_types};
use super::solver::MAX_PHI_ENTRIES;
use super::versions::Node;
use crate::{Mention, Sentence};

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
pub(super) fn constant_input(
    func: &Function,
    solution: &Solution,
    phi: Inst,
) -> Option<(Value, Block)> {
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
pub(super) fn objection(
    func: &Function,
    solution: &Solution,
    phi: Inst,
    constant: Value,
) -> Option<Sentence> {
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

/// The only operand that is not a constant, if it is nearly one: it is a phi of a constant, or it has
/// a range and is compared. An operation on a value that is plainly unknown is no near miss.
pub(super) fn varying_operand(
    func: &Function,
    solution: &Solution,
    inst: Inst,
) -> Option<(Value, Sentence)> {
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

fn why_phi(func: &Function, solution: &Solution, phi: Inst) -> Sentence {
    let (data, block) = (&func[phi], func.block_of(phi));
    let preds = data.blocks.iter().copied();
    let unused = distinct(preds.filter(|&pred| !solution.is_executable_edge(pred, block)));
    let entries = executable_entries(func, solution, phi);
    let has_undef = entries.iter().any(|(.., lattice)| lattice.may_be_undef());
    say!(
        "every executable edge into {block} brings that value{undef}{unused||. The edge from |. \
             The edges from }{unused}{unused|| is never taken| are never taken}",
        block,
        undef = match has_undef && solution.of(func, Node::Value(phi.into())).is_constant() {
            true => ", or undef, which may stand for any value",
            false => "",
        },
        unused = &unused
    )
}

/// What follows "`inst` is a constant, because".
pub(super) fn why_constant(func: &Function, solution: &Solution, inst: Inst) -> Sentence {
    let data = &func[inst];
    let mut open = operands(func, solution, inst);
    open.retain(|(value, _)| !value.is_const());
    open.dedup();
    let (unknown, known): (Vec<_>, Vec<_>) =
        open.into_iter().partition(|(_, lattice)| *lattice == Lattice::Bottom);
    let is_at_top = solution.is_left_at_top(inst);
    match data.op {
        Op::Phi => why_phi(func, solution, inst),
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
        Op::Select if let Some(condition) = solution.of_operand(func, inst, 0).as_int() => {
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
