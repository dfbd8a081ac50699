//! A law whose right side may be new instructions, such as `x * c = x << log2(c)`.

use phiscope_ir::{BinaryOp, Flags, Function, Inst, InstData, Op, Value};

use super::build::Builder;
use super::{Bindings, Match, Operation, Operator, Pattern, Plan, SideCondition, Test, Variable};
use crate::values::Query;
use crate::values::simplify::Simplifier;

/// `left = right`: wherever `left` is defined, `right` gives a value that `left` could give.
#[derive(Clone)]
pub struct Peephole {
    /// The laws that come from one row share it.
    pub name: String,
    /// As it is shown.
    pub statement: String,
    pub left: Operation,
    pub right: Pattern,
    pub conditions: Vec<SideCondition>,
}

/// A law at one instruction.
pub struct Instance {
    pub bindings: Bindings,
    pub plan: Plan,
    /// What replaces the instruction. It may be one of the plan's.
    pub value: Value,
}

/// Why a law does not apply to an instruction that has its shape.
#[derive(Clone, Copy)]
pub enum Obstacle<'l> {
    LacksFlags(Value, Flags),
    OtherUse(Value),
    Fails(&'l SideCondition),
}

impl Peephole {
    /// `None` if `statement` does not follow the grammar. What the right side or a condition spells
    /// like a part of the left side is that very instruction.
    pub fn parse(name: &str, statement: &str, conditions: &[(&str, bool)]) -> Option<Peephole> {
        let (left, right) = statement.split_once(" = ")?;
        let (Pattern::Operation(mut left), mut right) =
            (Pattern::parse(left)?, Pattern::parse(right)?)
        else {
            return None;
        };
        let mut parts = Vec::new();
        left.operands.iter_mut().for_each(|operand| name_parts(operand, &mut parts));
        use_parts(&mut right, &parts, false);
        let condition = |&(text, is_needed): &(&str, bool)| {
            let mut condition = SideCondition::parse(text, is_needed)?;
            if !matches!(condition.test, Test::NoOverflow { .. }) {
                condition.subjects.iter_mut().for_each(|subject| use_parts(subject, &parts, true));
            }
            Some(condition)
        };
        let conditions = conditions.iter().map(condition).collect::<Option<_>>()?;
        let statement = statement.replace('-', "−").replace('{', "(").replace('}', ")");
        Some(Peephole { name: name.into(), statement, left, right, conditions })
    }

    /// The law at `inst`, if it applies there and would change something. `inst` must be reachable.
    pub fn instance(&self, query: Query, inst: Inst) -> Option<Instance> {
        let query = query.at(inst);
        self.find(query, inst, false, &mut |bindings| {
            self.flaws(query.func, bindings).is_empty()
                && self.conditions.iter().all(|condition| condition.holds(query, bindings))
        })
    }

    /// The law at `inst`, if exactly one thing stops it. The instance is what would be made anyway.
    pub fn near_miss(&self, query: Query, inst: Inst) -> Option<(Instance, Obstacle<'_>)> {
        let (query, mut only) = (query.at(inst), None);
        let instance = self.find(query, inst, true, &mut |bindings| {
            let mut obstacles = self.flaws(query.func, bindings);
            let failed = self.conditions.iter().filter(|test| !test.holds(query, bindings));
            obstacles.extend(failed.map(Obstacle::Fails));
            only = obstacles.pop();
            only.is_some() && obstacles.is_empty()
        });
        instance.zip(only)
    }

    fn find(
        &self,
        query: Query,
        inst: Inst,
        ignores_flags: bool,
        accepts: &mut dyn FnMut(&Bindings) -> bool,
    ) -> Option<Instance> {
        let (func, data, mut instance) = (query.func, &query.func[inst], None);
        if self.only_adds_flags().is_some_and(|flags| data.flags.contains(flags)) {
            return None;
        }
        let mut matcher = Match::new(Simplifier::new(query), data);
        matcher.ignores_flags = ignores_flags;
        matcher.bindings.set(Variable::Result, inst.into());
        matcher.operation(&self.left, data, &mut |found| {
            accepts(&found.bindings).then_some(())?;
            let mut builder = Builder::new(func, &found.bindings);
            let value = builder.value(&self.right, data.ty)?;
            let mut made = Instance { bindings: found.bindings, plan: builder.plan, value };
            self.keep_order(data, &mut made);
            if made.same_but_for_flags(func, inst).is_some_and(|flags| data.flags.contains(flags)) {
                return None;
            }
            instance = Some(made);
            Some(value)
        });
        instance
    }

    /// If the law matched `b > a` as `a < b`, turns its result round again.
    fn keep_order(&self, data: &InstData, made: &mut Instance) {
        let first = match self.left.operands.first() {
            Some(&Pattern::Variable(variable)) => Some(variable),
            Some(Pattern::Operation(operation)) => operation.name,
            _ => None,
        };
        let is_exchanged = matches!(data.op, Op::ICmp(_))
            && first.is_some_and(|first| made.bindings.get(first) != Some(data.operands[0]));
        if let Some(index) = made.plan.index_of(made.value).filter(|_| is_exchanged)
            && let new = &mut made.plan.insts[index].data
            && let Op::ICmp(predicate) = new.op
            && !new.operands[1].is_const()
        {
            new.op = Op::ICmp(predicate.swapped());
            new.operands.swap(0, 1);
        }
    }

    /// The flags of the right side, if that is the left side in all else.
    fn only_adds_flags(&self) -> Option<Flags> {
        let Pattern::Operation(right) = &self.right else { return None };
        (right.operator == self.left.operator && right.operands == self.left.operands)
            .then_some(right.flags)
    }

    /// The flags and the single uses that the left side asks for, and does not find.
    fn flaws(&self, func: &Function, bindings: &Bindings) -> Vec<Obstacle<'_>> {
        let mut flaws = Vec::new();
        self.left.each(&mut |part| {
            let name =
                if std::ptr::eq(part, &self.left) { Some(Variable::Result) } else { part.name };
            let Some(Value::Inst(inst)) = name.and_then(|name| bindings.get(name)) else { return };
            if !func[inst].flags.contains(part.flags) {
                flaws.push(Obstacle::LacksFlags(inst.into(), part.flags - func[inst].flags));
            }
            if part.has_one_use && func.only_user(inst).is_none() {
                flaws.push(Obstacle::OtherUse(inst.into()));
            }
        });
        flaws
    }

    /// Whether a reader would want to be told of `obstacle`. Any `x + y` is one condition away from
    /// `x | y`, and saying so at each addition would hide the real near misses.
    pub fn is_worth_telling(&self, obstacle: Obstacle) -> bool {
        let is_nested = self.left.operands.iter().any(|part| matches!(part, Pattern::Operation(_)));
        let is_costly = matches!(self.left.operator, Operator::Inst(Op::Binary(op))
            if op.is_int_division() || op == BinaryOp::Mul);
        match obstacle {
            Obstacle::Fails(condition) => match condition.test {
                Test::PowerOfTwo => {
                    is_costly && self.left.operands.iter().any(Pattern::is_constant)
                }
                Test::NotNegative => is_nested || is_costly,
                Test::NoOverflow { .. } => is_nested && is_costly,
                _ => false,
            },
            // In C, only signed arithmetic comes with a flag.
            Obstacle::LacksFlags(_, flags) => is_costly || (is_nested && flags == Flags::NSW),
            Obstacle::OtherUse(_) => true,
        }
    }
}

impl Instance {
    /// If it makes only `inst` again, the flags that it gives it.
    pub fn same_but_for_flags(&self, func: &Function, inst: Inst) -> Option<Flags> {
        let [only] = &self.plan.insts[..] else { return None };
        let (old, new) = (&func[inst], &only.data);
        (only.intrinsic.is_none() && (old.op, &old.operands) == (new.op, &new.operands))
            .then_some(new.flags)
    }
}

/// Names each operation in `pattern`, and lists it in `parts` as it was spelled.
fn name_parts(pattern: &mut Pattern, parts: &mut Vec<Pattern>) {
    let Pattern::Operation(operation) = pattern else { return };
    let spelled = Pattern::Operation(operation.clone());
    let number = parts.iter().position(|part| *part == spelled).unwrap_or_else(|| {
        parts.push(spelled);
        parts.len() - 1
    });
    operation.name = Some(Variable::Numbered(number as u8));
    operation.operands.iter_mut().for_each(|operand| name_parts(operand, parts));
}

/// The spelling of a cast does not tell its type, so on the right side a cast is a new one. Only
/// where its width is asked for does it mean the one on the left.
fn use_parts(pattern: &mut Pattern, parts: &[Pattern], includes_casts: bool) {
    let number = parts.iter().position(|part| part == pattern);
    let Pattern::Operation(operation) = pattern else { return };
    let is_cast = matches!(operation.operator, Operator::Inst(Op::Cast(_)));
    match number.filter(|_| includes_casts || !is_cast) {
        Some(number) => *pattern = Pattern::Variable(Variable::Numbered(number as u8)),
        None => {
            let is_width = operation.operator == Operator::Intrinsic("bits".into());
            for operand in &mut operation.operands {
                use_parts(operand, parts, includes_casts || is_width);
            }
        }
    }
}
