//! Matches the left side of an identity against an instruction, and works out the right side.
//!
//! A commutative operation can match in two ways, and only a later operand or the condition may
//! tell which is right. So each function takes what is to happen next as `then`, and tries its
//! other way if `then` gives nothing.

use std::ops::Index;

use phiscope_ir::{BinaryOp, Function, InstData, Int, Op, Type, Value};
use rustc_apfloat::Float;
use smallvec::SmallVec;

use super::pattern::widened;
use super::{Literal, Operation, Operator, Pattern, Types, Variable};
use crate::intrinsics::in_family;
use crate::values::KnownBits;
use crate::values::facts::Probe;
use crate::values::fold::float;
use crate::values::intrinsic::{Intrinsic, intrinsic_call};
use crate::values::matchers::Matchers;
use crate::values::simplify::Simplifier;

/// The value that each variable stands for.
#[derive(Clone, Copy)]
pub struct Bindings([Option<Value>; Variable::COUNT]);

impl Default for Bindings {
    fn default() -> Bindings {
        Bindings([None; Variable::COUNT])
    }
}

impl Bindings {
    pub fn get(&self, variable: Variable) -> Option<Value> {
        self.0[variable.index()]
    }

    pub(super) fn set(&mut self, variable: Variable, value: Value) {
        self.0[variable.index()] = Some(value);
    }
}

/// What a condition is asked about. Index it with a variable to get its value.
pub(in crate::values::simplify) struct Match<'a> {
    pub simplifier: Simplifier<'a>,
    /// The instruction that the whole left side stands for.
    pub data: &'a InstData,
    pub bindings: Bindings,
    /// For finding a law that would apply if an instruction had one more flag.
    pub(super) ignores_flags: bool,
}

type Then<'t, 'a> = &'t mut dyn FnMut(&mut Match<'a>) -> Option<Value>;

impl Index<Variable> for Match<'_> {
    type Output = Value;
    fn index(&self, variable: Variable) -> &Value {
        self.bindings.0[variable.index()].as_ref().expect("the left side has this variable")
    }
}

impl Matchers for Match<'_> {
    fn func(&self) -> &Function {
        self.simplifier.query.func
    }
}

impl<'a> Match<'a> {
    pub(super) fn new(simplifier: Simplifier<'a>, data: &'a InstData) -> Match<'a> {
        Match { simplifier, data, bindings: Bindings::default(), ignores_flags: false }
    }

    /// The number that `c` or `d` stands for.
    pub fn constant(&self, variable: Variable) -> &Int {
        self.int(self[variable]).expect("this variable matches only integer constants")
    }

    pub fn facts(&self) -> Probe<'a> {
        self.simplifier.facts()
    }

    pub fn bits(&self, variable: Variable) -> KnownBits {
        self.facts().bits(self[variable])
    }

    /// The width of the integer that `variable` stands for.
    pub fn width_of(&self, variable: Variable) -> u32 {
        self.width(self[variable]).expect("the operation takes integers")
    }

    pub(super) fn operation(
        &mut self,
        pattern: &Operation,
        data: &InstData,
        then: Then<'_, 'a>,
    ) -> Option<Value> {
        let has_types = |types: Types| {
            let last = data.operands.last().map(|&operand| self.func().type_of(operand));
            data.ty == types.result && last == Some(types.operand)
        };
        let has_flags = data.flags.contains(pattern.flags) || self.ignores_flags;
        if !has_flags || !pattern.types.is_none_or(has_types) {
            return None;
        }
        let operands = self.operands(&pattern.operator, data);
        operands.and_then(|operands| self.all(&pattern.operands, &operands, then)).or_else(|| {
            let [first, second] = self.operands(pattern.exchanged.as_ref()?, data)?[..] else {
                return None;
            };
            self.all(&pattern.operands, &[second, first], then)
        })
    }

    fn all(&mut self, patterns: &[Pattern], values: &[Value], then: Then<'_, 'a>) -> Option<Value> {
        match (patterns, values) {
            ([], []) => then(self),
            ([pattern], &[value]) => self.one(pattern, value, then),
            ([pattern, patterns @ ..], [value, values @ ..]) => {
                self.one(pattern, *value, &mut |found| found.all(patterns, values, then))
            }
            _ => None,
        }
    }

    fn one(&mut self, pattern: &Pattern, value: Value, then: Then<'_, 'a>) -> Option<Value> {
        match pattern {
            &Pattern::Variable(variable) => self.bind(variable, value, then),
            &Pattern::Literal(literal) => self.is_literal(literal, value).then(|| then(self))?,
            Pattern::Int(int) => (self.func().context.as_int(value)? == int).then(|| then(self))?,
            Pattern::Operation(operation) => {
                let data = self.simplifier.query.func.definition(value)?;
                match operation.name {
                    Some(name) => {
                        self.bind(name, value, &mut |found| found.operation(operation, data, then))
                    }
                    None => self.operation(operation, data, then),
                }
            }
        }
    }

    fn bind(&mut self, variable: Variable, value: Value, then: Then<'_, 'a>) -> Option<Value> {
        let earlier = self.bindings.get(variable);
        let fits = match variable {
            _ if let Some(earlier) = earlier => earlier == value,
            Variable::P | Variable::Q => self.is_boolean(value),
            Variable::C | Variable::D | Variable::E => self.int(value).is_some(),
            _ => true,
        };
        if !fits {
            return None;
        }
        self.bindings.0[variable.index()] = Some(value);
        let result = then(self);
        self.bindings.0[variable.index()] = earlier;
        result
    }

    fn is_literal(&self, literal: Literal, value: Value) -> bool {
        let int_is = |test: &dyn Fn(&Int) -> bool| self.int(value).is_some_and(test);
        match literal {
            _ if !value.is_const() => false,
            Literal::Int(0) => self.is_zero(value),
            Literal::Int(1) => self.is_one(value),
            Literal::Int(-1) => self.is_all_ones(value),
            Literal::Int(number) => int_is(&|int| *int == Int::new(int.bits(), number.into())),
            Literal::SignedMin => int_is(&Int::is_signed_min),
            Literal::SignedMax => int_is(&Int::is_signed_max),
            Literal::Float(number) => {
                float(self.func(), value).is_some_and(|found| found.bitwise_eq(widened(number)))
            }
            Literal::Undef => self.simplifier.is_undef(value),
            Literal::Poison => self.is_poison(value),
        }
    }

    /// The operands of `data`, if it applies `operator`.
    fn operands(&self, operator: &Operator, data: &InstData) -> Option<SmallVec<[Value; 3]>> {
        let func = self.func();
        let is_boolean = || func.context.scalar_type(data.ty) == Type::BOOL;
        match (operator, data.op, &data.operands[..]) {
            (&Operator::Inst(wanted), op, operands) if wanted == op => {
                Some(SmallVec::from_slice(operands))
            }
            // Before LLVM had `fneg`, this is how it was written.
            (Operator::Inst(Op::FNeg), Op::Binary(BinaryOp::FSub), &[zero, x]) => {
                self.is_literal(Literal::Float(-0.0), zero).then(|| [x][..].into())
            }
            (Operator::LogicalAnd, Op::Binary(BinaryOp::And), operands)
            | (Operator::LogicalOr, Op::Binary(BinaryOp::Or), operands) => {
                is_boolean().then(|| SmallVec::from_slice(operands))
            }
            (Operator::LogicalAnd, Op::Select, &[p, q, otherwise]) => {
                (func.type_of(p) == data.ty && self.is_zero(otherwise)).then(|| [p, q][..].into())
            }
            (Operator::LogicalOr, Op::Select, &[p, then, q]) => {
                (func.type_of(p) == data.ty && self.is_one(then)).then(|| [p, q][..].into())
            }
            (Operator::Intrinsic(family), Op::Call(_), _) => {
                let (name, args) = intrinsic_call(func, data)?;
                let is_well_typed = || {
                    Intrinsic::named(name).is_none() || Intrinsic::called_by(func, data).is_some()
                };
                (in_family(name, family) && is_well_typed()).then(|| SmallVec::from_slice(args))
            }
            _ => None,
        }
    }

    /// The value of the right side, if there is one without making an instruction.
    pub(super) fn result(&self, right: &Pattern) -> Option<Value> {
        let ty = self.data.ty;
        let Pattern::Operation(operation) = right else {
            let value = self.value(right, self.simplifier, ty)?;
            return (self.func().type_of(value) == ty).then_some(value);
        };
        let nested = self.simplifier.nested()?;
        // The two uses of a variable must agree on the value of an undef.
        let copies = [Variable::X, Variable::Y, Variable::Z]
            .iter()
            .any(|&variable| right.count(variable) > 1);
        let data =
            self.instruction(operation, if copies { nested.without_undef() } else { nested }, ty)?;
        self.operand_that_computes(&data).or_else(|| nested.value_of(&data))
    }

    /// Regrouping may lead back to an operand: `(x & y) & y` is `x & (y & y)`, which is `x & y`.
    fn operand_that_computes(&self, regrouped: &InstData) -> Option<Value> {
        let (Op::Binary(own), Op::Binary(op), &[x, y]) =
            (self.data.op, regrouped.op, &regrouped.operands[..])
        else {
            return None;
        };
        let mut operands = self.data.operands.iter().copied();
        operands.find(|&operand| own.is_commutative() && self.partner(op, operand, x) == Some(y))
    }

    /// `ty` is the type that a literal or a cast takes.
    fn value(&self, pattern: &Pattern, simplifier: Simplifier, ty: Type) -> Option<Value> {
        match pattern {
            &Pattern::Variable(variable) => self.bindings.get(variable),
            &Pattern::Literal(literal) => literal.constant(self.func(), ty),
            Pattern::Int(int) => Some(self.func().context.int(int.clone())),
            Pattern::Operation(operation) => {
                simplifier.value_of(&self.instruction(operation, simplifier, ty)?)
            }
        }
    }

    /// The instruction that `pattern` stands for, once `simplifier` has found its operands.
    fn instruction(
        &self,
        pattern: &Operation,
        simplifier: Simplifier,
        ty: Type,
    ) -> Option<InstData> {
        let (func, &Operator::Inst(op)) = (self.func(), &pattern.operator) else { return None };
        let x = self.value(pattern.operands.first()?, simplifier, ty)?;
        let Some(second) = pattern.operands.get(1) else { return Some(InstData::new(op, ty, [x])) };
        let operand_ty = func.type_of(x);
        let y = self
            .value(second, simplifier, operand_ty)
            .filter(|&y| func.type_of(y) == operand_ty)?;
        Some(simplifier.pair(op, x, y).with_flags(pattern.flags))
    }
}
