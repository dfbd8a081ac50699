//! Works out the right side of a peephole, as a plan of new instructions.
//!
//! A law does not say its types. A literal or a cast takes the type that its place needs: in
//! `x == trunc(c)`, that is the type of `x`. An operation on constants is folded, so `log2(c)` or
//! `c + d` costs nothing when the program runs.

use phiscope_ir::{CastOp, Function, InstData, Int, Op, Type, Value};
use smallvec::SmallVec;

use super::{Bindings, Literal, Operation, Operator, Pattern, Plan};
use crate::values::matchers::Matchers;

pub(super) struct Builder<'a> {
    func: &'a Function,
    bindings: Bindings,
    pub plan: Plan,
}

impl<'a> Builder<'a> {
    pub fn new(func: &'a Function, bindings: &Bindings) -> Builder<'a> {
        Builder { func, bindings: *bindings, plan: Plan::new(func) }
    }

    /// `pattern` as a value of type `ty`. `None` if the types do not fit, or a constant is poison.
    pub fn value(&mut self, pattern: &Pattern, ty: Type) -> Option<Value> {
        let value = match pattern {
            &Pattern::Variable(variable) => self.bindings.get(variable)?,
            &Pattern::Literal(literal) => literal.constant(self.func, ty)?,
            Pattern::Int(int) => self.func.context.int(int.clone()),
            Pattern::Operation(operation) => {
                let value = self.operation(operation, ty)?;
                if self.func.is_poison(value) {
                    return None;
                }
                if let Some(name) = operation.name {
                    self.bindings.set(name, value);
                }
                value
            }
        };
        (self.plan.type_of(self.func, value) == ty).then_some(value)
    }

    /// The type that `pattern` has wherever it stands.
    pub fn own_type(&self, pattern: &Pattern) -> Option<Type> {
        let operation = match pattern {
            &Pattern::Variable(variable) => {
                return Some(self.plan.type_of(self.func, self.bindings.get(variable)?));
            }
            Pattern::Int(int) => return Some(Type::Int(int.bits())),
            Pattern::Literal(_) => return None,
            Pattern::Operation(operation) => operation,
        };
        match &operation.operator {
            _ if let Some(types) = operation.types => Some(types.result),
            Operator::Inst(Op::Cast(_)) => None,
            Operator::Intrinsic(name) if &**name == "bits" => None,
            Operator::Inst(Op::Select) => self.shared_type(&operation.operands[1..]),
            Operator::Inst(Op::ICmp(_)) => {
                let compared = self.shared_type(&operation.operands).unwrap_or(Type::BOOL);
                Some(self.func.context.shaped_like(compared, Type::BOOL))
            }
            _ => self.shared_type(&operation.operands),
        }
    }

    pub fn shared_type(&self, patterns: &[Pattern]) -> Option<Type> {
        patterns.iter().find_map(|pattern| self.own_type(pattern))
    }

    fn operation(&mut self, operation: &Operation, ty: Type) -> Option<Value> {
        let (func, operands) = (self.func, &operation.operands[..]);
        let boolean = func.context.shaped_like(ty, Type::BOOL);
        let operand_type = || Some(operation.types?.operand);
        let (op, values): (Op, SmallVec<[Value; 3]>) = match (&operation.operator, operands) {
            (Operator::Intrinsic(name), _) => return self.call(name, operands, ty),
            (Operator::LogicalAnd, [p, q]) => {
                let otherwise = Pattern::Literal(Literal::Int(0));
                (Op::Select, self.values(&[p.clone(), q.clone(), otherwise], boolean)?)
            }
            (Operator::LogicalOr, [p, q]) => {
                let then = Pattern::Literal(Literal::Int(1));
                (Op::Select, self.values(&[p.clone(), then, q.clone()], boolean)?)
            }
            (Operator::Inst(Op::Select), [condition, arms @ ..]) => {
                let is_scalar = self.own_type(condition) == Some(Type::BOOL);
                let condition = self.value(condition, if is_scalar { Type::BOOL } else { boolean });
                (Op::Select, [condition?].into_iter().chain(self.values(arms, ty)?).collect())
            }
            (&Operator::Inst(op @ Op::ICmp(_)), _) => {
                let compared = operand_type().or_else(|| self.shared_type(operands));
                // Widths can be compared with each other, as in `1 ult bits(x)`.
                let compared = compared.unwrap_or(Type::Int(32));
                if ty != func.context.shaped_like(compared, Type::BOOL) {
                    return None;
                }
                (op, self.values(operands, compared)?)
            }
            (&Operator::Inst(Op::Cast(cast)), [source]) => {
                let from = operand_type().or_else(|| self.own_type(source))?;
                let source = self.value(source, from)?;
                if from == ty {
                    return Some(source);
                }
                is_cast(func, cast, from, ty).then_some((Op::Cast(cast), [source][..].into()))?
            }
            (&Operator::Inst(op @ Op::Binary(binary)), _) => {
                let lane = func.context.scalar_type(ty);
                let fits = if binary.is_float() { lane.is_float() } else { lane.is_int() };
                (op, self.values(operands, ty).filter(|_| fits)?)
            }
            (&Operator::Inst(op), _) => (op, self.values(operands, ty)?),
            _ => return None,
        };
        // A law counts on its constants being folded. If they were not, it could apply for ever.
        let must_fold = values.iter().all(|value| value.is_const());
        let value = self.plan.add(func, InstData::new(op, ty, values).with_flags(operation.flags));
        (value.is_const() || !must_fold).then_some(value)
    }

    fn values(&mut self, patterns: &[Pattern], ty: Type) -> Option<SmallVec<[Value; 3]>> {
        patterns.iter().map(|pattern| self.value(pattern, ty)).collect()
    }

    fn call(&mut self, name: &str, args: &[Pattern], ty: Type) -> Option<Value> {
        let func = self.func;
        let width = func.context.scalar_type(ty).int_bits()?;
        let number = |number: u32| Int::new(width, number.into());
        let constant = match (name, args) {
            ("bits", [of]) => number(func.context.scalar_type(self.own_type(of)?).int_bits()?),
            ("log2", [of]) => {
                let zeros = func.int(self.value(of, ty)?)?.leading_zeros();
                number(width.checked_sub(zeros + 1)?)
            }
            ("mask", [count]) => {
                let count = func.int(self.value(count, ty)?)?.to_u64()?;
                Int::low_bits(width, count.min(width.into()) as u32)
            }
            ("abs", [of, flag]) => {
                let args = [self.value(of, ty)?, self.value(flag, Type::BOOL)?];
                return Some(self.plan.call(name, ty, &args));
            }
            _ => {
                let args = self.values(args, ty)?;
                return Some(self.plan.call(name, ty, &args));
            }
        };
        Some(func.context.int_or_splat(ty, constant))
    }
}

fn is_cast(func: &Function, cast: CastOp, from: Type, to: Type) -> bool {
    let lanes = [from, to].map(|ty| func.context.scalar_type(ty));
    func.context.shaped_like(from, lanes[1]) == to
        && match (cast, lanes) {
            (CastOp::Trunc, [Type::Int(from), Type::Int(to)]) => from > to,
            (CastOp::ZExt | CastOp::SExt, [Type::Int(from), Type::Int(to)]) => from < to,
            (CastOp::SiToFp | CastOp::UiToFp, [Type::Int(_), Type::Float(_)]) => true,
            _ => false,
        }
}
