//! What a branch tells about variables: on the true edge of `if i < 10`, `i` is at most 9.

use phiscope_analysis::values::{as_logical_and, as_logical_or, as_not};
use phiscope_ir::{Block, CastOp, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Interval;
use crate::analyses::intervals::Intervals;
use crate::values::Environment;
use crate::{Procedure, Variable};

/// How far back through its operands a condition is followed.
const MAX_DEPTH: u32 = 6;

/// `None` if the edge cannot be taken.
pub fn refine(facts: &mut Environment<Intervals>, from: Block, to: Block) -> Option<()> {
    let procedure = &*facts.all.procedure;
    let (func, last) = (&procedure.func, &procedure.func[procedure.func.terminator(from)]);
    let allowed = match last.op {
        Op::Branch if last.blocks[0] != last.blocks[1] => {
            Some(Interval::truth(last.blocks[0] == to))
        }
        Op::Switch if last.blocks[0] != to => {
            let cases = last.cases().filter(|&(_, target)| target == to);
            let cases = cases.filter_map(|(case, _)| Interval::single(func.context.as_int(case)?));
            cases.reduce(Interval::hull)
        }
        _ => None,
    };
    match allowed {
        Some(allowed) => {
            EndOfBlock::of(procedure, from).assume(facts, last.operands[0], allowed, 0)
        }
        None => Some(()),
    }
}

/// A condition compares values that were loaded, and facts are about variables. This joins the two.
#[derive(Default)]
struct EndOfBlock {
    /// The variables that still hold a value which was loaded from them or stored to them.
    holders: FxHashMap<Value, SmallVec<[Variable; 1]>>,
    /// For a load, the value that this block stored there, as in `t = a < b; if t goto L`.
    stored: FxHashMap<Value, Value>,
}

impl EndOfBlock {
    fn of(procedure: &Procedure, block: Block) -> EndOfBlock {
        let (func, mut end) = (&procedure.func, EndOfBlock::default());
        let mut contents = FxHashMap::<Variable, Value>::default();
        let mut equal = FxHashMap::<Variable, FxHashSet<Value>>::default();
        for inst in func.insts(block) {
            let effect = procedure.effect(inst);
            if effect.may_assign_escaped {
                contents.retain(|&variable, _| !procedure.has_escaped(variable));
                equal.retain(|&variable, _| !procedure.has_escaped(variable));
            }
            if let Some(variable) = effect.reads {
                end.stored.extend(contents.get(&variable).map(|&value| (inst.into(), value)));
                equal.entry(variable).or_default().insert(inst.into());
            } else if let (Some(variable), Op::Store(_)) = (effect.assigns, func[inst].op) {
                contents.insert(variable, func[inst].operands[0]);
                equal.insert(variable, FxHashSet::from_iter([func[inst].operands[0]]));
            }
        }
        for (variable, values) in equal {
            values
                .into_iter()
                .for_each(|value| end.holders.entry(value).or_default().push(variable));
        }
        end
    }

    fn variables(&self, procedure: &Procedure, value: Value) -> impl Iterator<Item = Variable> {
        self.holders.get(&value).into_iter().flatten().copied().chain(procedure.variable_of(value))
    }

    /// `None` unless it is an integer.
    fn interval(
        &self,
        facts: &Environment<Intervals>,
        value: Value,
        depth: u32,
    ) -> Option<Interval> {
        let (procedure, func) = (&*facts.all.procedure, &facts.all.procedure.func);
        let full = Interval::of_type(func.type_of(value))?;
        let known = match (self.variables(procedure, value).next(), value) {
            (_, Value::Const(_)) => facts.of_value(value),
            (Some(variable), _) => facts.get(variable),
            (None, Value::Inst(inst)) if depth < MAX_DEPTH && func[inst].operands.len() <= 3 => {
                let operand = |&operand: &Value| self.interval(facts, operand, depth + 1);
                facts.all.evaluate(inst, &Vec::from_iter(func[inst].operands.iter().map(operand)))
            }
            _ => None,
        };
        known.or(Some(full))
    }

    /// Takes it that `value` is in `allowed`. `None` if it cannot be.
    fn assume(
        &self,
        facts: &mut Environment<Intervals>,
        value: Value,
        allowed: Interval,
        depth: u32,
    ) -> Option<()> {
        let procedure = &*facts.all.procedure;
        let Some(before) = self.interval(facts, value, 0).filter(|_| depth < MAX_DEPTH) else {
            return Some(());
        };
        let now = before.intersection(allowed)?;
        for variable in self.variables(procedure, value) {
            let both = facts.get(variable).map_or(Some(now), |known| known.intersection(now))?;
            facts.set(variable, both.if_informative());
        }
        for (operand, allowed) in self.consequences(facts, value, now)? {
            self.assume(facts, operand, allowed, depth + 1)?;
        }
        Some(())
    }

    /// What follows for the operands of `value` if it is in `now`.
    fn consequences(
        &self,
        facts: &Environment<Intervals>,
        value: Value,
        now: Interval,
    ) -> Option<Vec<(Value, Interval)>> {
        let func = &facts.all.procedure.func;
        let Some(data) = func.definition(value) else { return Some(Vec::new()) };
        let operand = |nth: usize| self.interval(facts, data.operands[nth], 0);
        let truth = now.as_single().filter(|_| now.bits == 1).map(|number| number == 1);
        Some(match (data.op, truth) {
            _ if let Some(&stored) = self.stored.get(&value) => vec![(stored, now)],
            (Op::ICmp(predicate), Some(truth))
                if let Some((left, right)) = operand(0).zip(operand(1)) =>
            {
                let predicate = if truth { predicate } else { predicate.inverse() };
                vec![
                    (data.operands[0], left.satisfying(predicate, right)?),
                    (data.operands[1], right.satisfying(predicate.swapped(), left)?),
                ]
            }
            (_, Some(truth)) if let Some(negated) = as_not(func, value) => {
                vec![(negated, Interval::truth(!truth))]
            }
            (_, Some(true)) if let Some((a, b)) = as_logical_and(func, value) => {
                vec![(a, now), (b, now)]
            }
            (_, Some(false)) if let Some((a, b)) = as_logical_or(func, value) => {
                vec![(a, now), (b, now)]
            }
            (Op::Cast(cast), _) if let Some(from) = operand(0) => {
                let keeps_the_number = match cast {
                    CastOp::BitCast => true,
                    CastOp::SExt => from.bits > 1,
                    CastOp::ZExt => from.low >= 0 || from.between(now.low, now.high).fits(),
                    _ => false,
                };
                let same = (data.operands[0], from.between(now.low, now.high));
                Vec::from_iter(keeps_the_number.then_some(same))
            }
            _ => Vec::new(),
        })
    }
}
