//! Finds the additions that only count.
//!
//! In three-address code and Bril every number wraps around, so after `i = i + 1` in a loop with
//! no bound, `i` could be negative. But a 64-bit counter that starts small and moves in small steps
//! needs more than 10¹⁶ steps to get there. No run does that, so it gets the book's `[0, inf]`.

use phiscope_ir::{BinaryOp, CastOp, Inst, Op, SecondaryMap, Type, Value};
use rustc_hash::FxHashSet;

use crate::{Procedure, Variable};

const MAX_START: u64 = 1 << 32;
const MAX_STEP: u64 = 255;
/// How many operations one assignment to a counter may have.
const MAX_OPERATIONS: usize = 16;

pub fn counting_operations(procedure: &Procedure) -> FxHashSet<Inst> {
    let func = &procedure.func;
    let mut assigned = SecondaryMap::<Variable, Vec<Value>>::new();
    for statement in procedure.all_statements() {
        let data = &func[statement.inst];
        let is_store = matches!(data.op, Op::Store(_));
        let value = if is_store { data.operands[0] } else { statement.inst.into() };
        statement.assigns.into_iter().for_each(|variable| assigned[variable].push(value));
    }
    let is_own = |variable| !procedure.has_escaped(variable) && !procedure.is_parameter(variable);
    let only_holds_steps = |variable| {
        is_own(variable) && assigned[variable].iter().all(|&it| is_small(procedure, it, MAX_STEP))
    };
    let steps = procedure.variables().filter(|&variable| only_holds_steps(variable)).collect();

    // Every variable is a counter, until one of its assignments or sources shows otherwise.
    let mut operations = SecondaryMap::<Variable, Vec<Inst>>::new();
    let mut dependents = SecondaryMap::<Variable, Vec<Variable>>::new();
    let mut refuted = Vec::new();
    for variable in procedure.variables() {
        let counts = assigned[variable].iter().map(|&value| Count::of(procedure, value, &steps));
        match counts.collect::<Option<Vec<_>>>().filter(|_| is_own(variable)) {
            Some(counts) => counts.into_iter().for_each(|count| {
                operations[variable].extend(count.operations);
                count.sources.into_iter().for_each(|source| dependents[source].push(variable));
            }),
            None => refuted.push(variable),
        }
    }
    while let Some(variable) = refuted.pop() {
        operations[variable].clear();
        refuted.append(&mut dependents[variable]);
    }
    operations.values().flatten().copied().collect()
}

/// A value that is a small constant, or is a few small steps away from one of its `sources`.
#[derive(Default)]
struct Count {
    sources: Vec<Variable>,
    operations: Vec<Inst>,
}

impl Count {
    fn of(procedure: &Procedure, assigned: Value, steps: &FxHashSet<Variable>) -> Option<Count> {
        let func = &procedure.func;
        let is_step = |value| {
            is_small(procedure, value, MAX_STEP)
                || procedure.variable_read_as(value).is_some_and(|it| steps.contains(&it))
        };
        // An SSA value is assigned by its own instruction, and anywhere else it is a source.
        let is_defined_here = |value| value == assigned && procedure.variable_of(value).is_some();
        let (mut count, mut waiting) =
            (Count::default(), vec![(assigned, is_defined_here(assigned))]);
        while let Some((value, is_definition)) = waiting.pop() {
            let source = match is_definition {
                true => procedure.effect(value.as_inst()?).reads,
                false => procedure.variable_read_as(value),
            };
            if source.is_some() || is_small(procedure, value, MAX_START) {
                count.sources.extend(source);
                continue;
            }
            let inst = value.as_inst().filter(|&inst| func[inst].ty == Type::Int(64))?;
            let continued = match (func[inst].op, &func[inst].operands[..]) {
                (Op::Phi | Op::Cast(CastOp::BitCast), inputs) => inputs,
                (Op::Binary(BinaryOp::Add | BinaryOp::Sub), both @ &[_, step]) if is_step(step) => {
                    &both[..1]
                }
                (Op::Binary(BinaryOp::Add), both @ &[step, _]) if is_step(step) => &both[1..],
                _ => return None,
            };
            waiting.extend(continued.iter().map(|&operand| (operand, false)));
            count.operations.push(inst);
            if count.operations.len() > MAX_OPERATIONS {
                return None;
            }
        }
        Some(count)
    }
}

/// Whether `value` is a constant, or a copy of one, that is at most `limit` away from zero.
fn is_small(procedure: &Procedure, value: Value, limit: u64) -> bool {
    let func = &procedure.func;
    let copy = func.definition(value).filter(|data| data.op == Op::Cast(CastOp::BitCast));
    let int = func.context.as_int(copy.map_or(value, |copy| copy.operands[0]));
    int.and_then(|int| int.to_i64()).is_some_and(|number| number.unsigned_abs() <= limit)
}
