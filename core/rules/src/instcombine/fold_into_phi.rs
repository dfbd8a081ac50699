//! An operation on the result of a phi is done on each incoming value instead, if at most one of
//! them then needs an instruction.
//!
//! ```text
//! %sign = phi i32 [ -1, %less ], [ 1, %more ]
//! %step = shl i32 %sign, 2                       →     %step = phi i32 [ -4, %less ], [ 4, %more ]
//! ```

use phiscope_analysis::values::law::{Plan, is_good_type_change};
use phiscope_analysis::values::{Query, simplify_data};
use phiscope_analysis::{are_identical, operation, speculation_hazard};
use phiscope_ir::{BinaryOp, Block, Function, Inst, InstData, Op, Position, Value};

use super::shapes::conditions::decided_on_edge;
use super::shapes::order::ReversePostorder;
use super::shapes::{Edit, Edits, at, made_by};
use crate::rule::found;
use crate::{Condition, Finder, Mention, Rule, Search};

pub static RULE: Rule = Rule {
    id: "fold-into-phi",
    title: "Fold an operation into a phi",
    concept: "peephole optimisation",
    llvm: "InstCombinerImpl::foldOpIntoPhi",
    conditions: &[&ONLY_USER],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static ONLY_USER: Condition = Condition::profitable(
    "only-user",
    "Nothing else needs the old phi",
    "{inst} is not folded into {phi}, because {culprit} also uses that phi",
);

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, phi) = (search.func, phi_operand(search.func, inst)?);
    let other = func.users(phi).find(|&user| user != inst && !is_twin(func, user, inst));
    // A phi of booleans that are all constants costs almost nothing, so the old phi may stay.
    let is_free = matches!(func[inst].op, Op::ICmp(_))
        && func[phi].operands.iter().all(|value| value.is_const());
    let other = other.filter(|_| !is_free);
    search.shortcut(other.is_none())?;
    let block = func.block_of(phi);
    at(search, inst, |search, query| {
        let tree = query.dominators?;
        let is_known_on_entry = |&operand: &Value| {
            made_by(func, Op::Phi, operand).is_some_and(|phi| func.block_of(phi) == block)
                || tree.available_on_entry(func, operand, block)
        };
        let is_movable = speculation_hazard(func, inst).is_none();
        (is_movable && func[inst].operands.iter().all(is_known_on_entry)).then_some(())?;

        let (mut plan, mut entries) = (Plan::new(func), Vec::new());
        let mut copied_to = None;
        for &pred in &func[phi].blocks {
            let data = on_edge(func, inst, pred, block);
            let value = simplified_on_edge(query, &data, pred, block).filter(|&value| value != phi);
            let value = value.or_else(|| {
                // A copy must not run on other paths, or go round a loop and come back for ever.
                let is_good_place = func[func.terminator(pred)].op == Op::Jump
                    && !search.remembered::<ReversePostorder>().leads_back(pred, block);
                plan.place = Some(Position::Bottom(pred));
                (is_good_place && copied_to.replace(pred).is_none()).then(|| plan.add(func, data))
            });
            entries.push((value?, pred));
        }
        check_none!(search, ONLY_USER, other, inst, phi);

        plan.place = Some(Position::Before(phi));
        let new = plan.add(func, InstData::phi(func[inst].ty, entries));
        let mut edits = vec![Edit::Replace(inst, new)];
        for twin in func.users(phi).filter(|&user| user != inst && is_twin(func, user, inst)) {
            if !matches!(edits.last(), Some(&Edit::Replace(last, _)) if last == twin) {
                edits.push(Edit::Replace(twin, new));
            }
        }
        let reason = say!(
            "Compute {inst} for each incoming value of {phi}, because {copied_to|none of them then \
             needs|only the one from |}{copied_to}{copied_to|| then needs|} an instruction.",
            inst,
            phi,
            copied_to = Mention::list(copied_to)
        );
        Some(Edits { inst, plan, edits, reason })
    })
}

fn is_twin(func: &Function, one: Inst, other: Inst) -> bool {
    are_identical(func, one, other) && func[one].flags == func[other].flags
}

/// The phi that `inst` works on, if LLVM tries this for such an instruction.
fn phi_operand(func: &Function, inst: Inst) -> Option<Inst> {
    let data = &func[inst];
    let operand = match (data.op, &data.operands[..]) {
        (Op::Binary(BinaryOp::Sub), &[left, right]) if left.is_const() => right,
        (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[left, right]) if right.is_const() => left,
        (Op::Cast(_), &[source]) => {
            let from = func.type_of(source);
            let are_ints = from.is_int() && data.ty.is_int();
            (!are_ints || is_good_type_change(func, data.ty, from)).then_some(source)?
        }
        (Op::Select | Op::ExtractValue(_), &[first, ..]) => first,
        _ => return None,
    };
    made_by(func, Op::Phi, operand)
}

/// `inst` with the values that the phis of `block` take when control comes from `pred`.
fn on_edge(func: &Function, inst: Inst, pred: Block, block: Block) -> InstData {
    let incoming = |&operand: &Value| {
        let phi = made_by(func, Op::Phi, operand).filter(|&phi| func.block_of(phi) == block);
        phi.and_then(|phi| func[phi].incoming(pred)).unwrap_or(operand)
    };
    let data = &func[inst];
    InstData::new(data.op, data.ty, data.operands.iter().map(incoming)).with_flags(data.flags)
}

fn simplified_on_edge(query: Query, data: &InstData, pred: Block, block: Block) -> Option<Value> {
    let func = query.func;
    query.dominators?.is_reachable(pred).then_some(())?;
    // A constant expression may hide a computation.
    let is_plain = |&value: &Value| !value.is_const() || operation(func, value).is_none();
    let simpler = simplify_data(query.at(func.terminator(pred)), data).filter(is_plain);
    simpler.or_else(|| Some(func.context.bool(decided_on_edge(func, data, pred, block)?)))
}
