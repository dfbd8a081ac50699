//! One side of an identity, as a tree.
//!
//! | Text | Stands for |
//! |---|---|
//! | `x` `y` `z` `w` | Any value. A variable that occurs twice is the same value both times |
//! | `p` `q` | A boolean |
//! | `c` `d` `e` | An integer constant |
//! | `0` `-1` `MIN` `true` `-0.0` `undef` … | That constant, in any type, or in every lane |
//! | `x + y`, `x udiv y`, `x == y`, `x ult y` | An instruction. A commutative one matches both ways round |
//! | `x +[nuw nsw] y` | One that has at least these flags |
//! | `~x` | `x ^ -1` |
//! | `p ? x : y` | A `select` |
//! | `p && q`, `p \|\| q` | `and` or `or` of booleans, or the `select` that stops early |
//! | `zext(x)`, `umax(x, y)` | A cast, `fneg`, `freeze`, or a call of an intrinsic |
//! | `{x + y}` | In a [`Peephole`](super::Peephole): an instruction that has one use |
//! | `log2(c)`, `bits(x)`, `mask(c)` | There too, constants: the width of `x`, and `c` low ones |
//! | `result` | In a side condition: the whole left side |
//!
//! There is no precedence: an operation inside another stands in parentheses.

use phiscope_ir::{ConstKind, Flags, Function, Int, Op, Type, Value};
use rustc_apfloat::ieee::{Quad, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::values::fold::rounded;

#[derive(Clone, PartialEq)]
pub enum Pattern {
    Variable(Variable),
    Literal(Literal),
    /// This integer, of this width only.
    Int(Int),
    Operation(Operation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    X,
    Y,
    Z,
    W,
    P,
    Q,
    C,
    D,
    E,
    /// The whole left side.
    Result,
    /// The part of the left side that the right side repeats, as in `abs(abs(x)) = abs(x)`.
    Repeated,
    /// Any value. The number is below [`Variable::NUMBERS`].
    Numbered(u8),
}

impl Variable {
    pub const NUMBERS: u8 = 32;
    pub(super) const COUNT: usize = 11 + Variable::NUMBERS as usize;

    /// Those that the text of a law can name.
    pub const LETTERS: [(&str, Variable); 9] = {
        use Variable::*;
        [("x", X), ("y", Y), ("z", Z), ("w", W), ("p", P), ("q", Q), ("c", C), ("d", D), ("e", E)]
    };

    pub fn is_constant(self) -> bool {
        matches!(self, Variable::C | Variable::D | Variable::E)
    }

    pub(super) fn index(self) -> usize {
        match self {
            Variable::X => 0,
            Variable::Y => 1,
            Variable::Z => 2,
            Variable::W => 3,
            Variable::P => 4,
            Variable::Q => 5,
            Variable::C => 6,
            Variable::D => 7,
            Variable::E => 8,
            Variable::Result => 9,
            Variable::Repeated => 10,
            Variable::Numbered(number) => 11 + usize::from(number),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Literal {
    /// Zero is also `null`, `false` and `zeroinitializer`, and one is also `true`.
    Int(i8),
    SignedMin,
    SignedMax,
    Float(f32),
    Undef,
    Poison,
}

#[derive(Clone, PartialEq)]
pub struct Operation {
    pub operator: Operator,
    pub flags: Flags,
    pub operands: Vec<Pattern>,
    /// The operator to look for with the two operands exchanged, if that matches too.
    pub exchanged: Option<Operator>,
    /// The variable that stands for its result, wherever that is used again. On each side, the
    /// operation itself must come first, reading operands from left to right.
    pub name: Option<Variable>,
    /// `None` in a law that holds for every type.
    pub types: Option<Types>,
    /// Whether the law is worth using only if nothing else uses this.
    pub has_one_use: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Types {
    /// Of the last operand.
    pub operand: Type,
    pub result: Type,
}

#[derive(Clone, PartialEq)]
pub enum Operator {
    Inst(Op),
    LogicalAnd,
    LogicalOr,
    /// Its name after `llvm.`, without types.
    Intrinsic(Box<str>),
}

impl Pattern {
    /// How often `variable` occurs.
    pub fn count(&self, variable: Variable) -> usize {
        match self {
            Pattern::Operation(operation) => {
                operation.operands.iter().map(|operand| operand.count(variable)).sum()
            }
            _ => usize::from(*self == Pattern::Variable(variable)),
        }
    }

    pub(super) fn is_constant(&self) -> bool {
        match self {
            Pattern::Literal(_) | Pattern::Int(_) => true,
            Pattern::Variable(variable) => variable.is_constant(),
            Pattern::Operation(_) => false,
        }
    }
}

impl Operation {
    /// Calls `visit` on itself, and then on each operation inside it.
    pub fn each<'p>(&'p self, visit: &mut dyn FnMut(&'p Operation)) {
        visit(self);
        for operand in &self.operands {
            if let Pattern::Operation(inner) = operand {
                inner.each(visit);
            }
        }
    }
}

impl Literal {
    /// `None` if `ty` has no such constant.
    pub fn constant(self, func: &Function, ty: Type) -> Option<Value> {
        let context = &func.context;
        let lane_ty = context.scalar_type(ty);
        let lane = match self {
            Literal::Undef => return Some(context.undef(ty)),
            Literal::Poison => return Some(context.poison(ty)),
            Literal::Int(0) => return Some(context.zero(ty)),
            Literal::Float(number) if number.to_bits() == 0 => return Some(context.zero(ty)),
            Literal::Float(number) => rounded(func, lane_ty, widened(number))?,
            Literal::Int(number) => context.int(Int::new(lane_ty.int_bits()?, number.into())),
            Literal::SignedMin => context.int(Int::signed_min(lane_ty.int_bits()?)),
            Literal::SignedMax => context.int(Int::signed_max(lane_ty.int_bits()?)),
        };
        Some(if ty == lane_ty {
            lane
        } else {
            context.constant(ty, ConstKind::Splat(lane.as_const()?))
        })
    }
}

pub(super) fn widened(number: f32) -> Quad {
    Single::from_bits(number.to_bits().into()).convert(&mut false).value
}
