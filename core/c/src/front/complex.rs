//! Complex numbers. Most operations are spelled out as real ones on the two halves, so constants
//! fold as real ones do.

use std::rc::Rc;

use cinrs_core::ast::{BinaryOp as Operator, UnaryOp};
use phiscope_ir::{BinaryOp, Span};

use super::conversions::{convert, decay};
use super::operators;
use crate::float::Float;
use crate::sources::{Checked, fail};
use crate::tree::{Expr, ExprKind};
use crate::types::{Field, Kind, Type};

/// The operands of one formula. Each is evaluated once, however often its halves are used.
#[derive(Default)]
struct Operands {
    values: Vec<Expr>,
    halves: usize,
}

impl Operands {
    /// The halves of `value`, of which a real number has only the first.
    fn split(&mut self, value: Expr, float: Float) -> (Expr, Option<Expr>) {
        let real = Type::from(Kind::Float(float));
        let (first, second) = match (&value.kind, value.ty.complex()) {
            _ if value.is_number() => (value, None),
            (ExprKind::Complex(halves), _) if halves.iter().all(Expr::is_number) => {
                (halves[0].clone(), Some(halves[1].clone()))
            }
            (_, Some(own)) => {
                let [re, im] =
                    [(); 2].map(|()| self.next_half(Kind::Float(own).into(), value.span));
                self.values.push(value);
                (re, Some(im))
            }
            (_, None) => {
                let re = self.next_half(real.clone(), value.span);
                self.values.push(convert(value, &real));
                (re, None)
            }
        };
        (convert(first, &real), second.map(|it| convert(it, &real)))
    }

    /// As [`Operands::split`], but a real number has an imaginary zero.
    fn split_whole(&mut self, value: Expr, float: Float) -> [Expr; 2] {
        let (re, im) = self.split(value, float);
        let im = im.unwrap_or_else(|| zero_like(&re));
        [re, im]
    }

    fn next_half(&mut self, ty: Type, at: Span) -> Expr {
        self.halves += 1;
        ExprKind::Half(self.halves - 1).typed(ty, at)
    }

    fn before(self, formula: Expr) -> Expr {
        let (ty, at) = (formula.ty.clone(), formula.span);
        match self.values.is_empty() {
            true => formula,
            false => ExprKind::Split(self.values, formula.into()).typed(ty, at),
        }
    }
}

fn zero_like(real: &Expr) -> Expr {
    convert(ExprKind::Int(0).typed(Type::INT, real.span), &real.ty)
}

/// Both halves have the same floating type.
pub fn join(re: Expr, im: Expr, at: Span) -> Expr {
    let float = re.ty.float().expect("a half is a floating number");
    ExprKind::Complex([re, im].into()).typed(Kind::Complex(float).into(), at)
}

/// The format of the halves that two numbers are combined in, if either is complex.
pub fn common_format(left: &Type, right: &Type) -> Option<Float> {
    let is_number = |ty: &Type| ty.is_arithmetic() || ty.complex().is_some();
    let complex =
        left.complex().max(right.complex()).filter(|_| is_number(left) && is_number(right));
    complex.and(complex.max(left.float()).max(right.float()))
}

/// Both types are numbers, and at least one is complex.
pub fn cast(value: Expr, to: &Type) -> Checked<Expr> {
    let (mut operands, at) = (Operands::default(), value.span);
    Ok(match (value.ty.complex(), to.complex()) {
        (from, to) if from == to => value,
        (_, Some(float)) => {
            let [re, im] = operands.split_whole(value, float);
            operands.before(join(re, im, at))
        }
        _ if to.is_bool() => convert(is_nonzero(value)?, to),
        _ => convert(half(value, true, at)?, to),
    })
}

pub fn is_nonzero(value: Expr) -> Checked<Expr> {
    let at = value.span;
    operators::binary(Operator::Ne, value, ExprKind::Int(0).typed(Type::INT, at), at)
}

/// `__real__` or `__imag__`, which is a place if `whole` is.
pub fn half(whole: Expr, is_real: bool, at: Span) -> Checked<Expr> {
    let index = usize::from(!is_real);
    match whole.ty.complex() {
        Some(float) if whole.is_place() => {
            let (name, ty) =
                (Some(["real", "imag"][index].to_owned()), Type::from(Kind::Float(float)));
            let (offset, align) = (index as u64 * ty.align(), ty.align());
            let qualified = ty.clone().qualified(whole.ty.is_const, whole.ty.is_volatile);
            let field = Field { name, ty, offset, bits: None, align, index };
            Ok(ExprKind::Member(whole.into(), Rc::new(field)).typed(qualified, at))
        }
        Some(float) => {
            let mut operands = Operands::default();
            let [re, im] = operands.split_whole(whole, float);
            Ok(operands.before(if is_real { re } else { im }))
        }
        None if !whole.ty.is_arithmetic() => {
            fail(at, format!("expected a number, not `{}`", whole.ty))
        }
        None if is_real => Ok(whole),
        None => {
            let value = decay(whole);
            let (zero, ty) = (zero_like(&value), value.ty.clone());
            Ok(ExprKind::Comma(value.into(), zero.into()).typed(ty, at))
        }
    }
}

/// GNU C writes the conjugate as `~`.
pub fn unary(op: UnaryOp, value: Expr, float: Float, at: Span) -> Checked<Expr> {
    let (mut operands, ty) = (Operands::default(), value.ty.clone());
    let [re, im] = operands.split_whole(value, float);
    let (re, im) = match op {
        UnaryOp::Plus => (re, im),
        UnaryOp::Minus => (negate(re), negate(im)),
        UnaryOp::BitNot => (re, negate(im)),
        _ => return fail(at, format!("`{}` cannot be applied to `{ty}`", op.as_str())),
    };
    Ok(operands.before(join(re, im, at)))
}

fn negate(real: Expr) -> Expr {
    let (ty, at) = (real.ty.clone(), real.span);
    ExprKind::Negate(real.into()).typed(ty, at).folded()
}

/// A real operand gets no imaginary zero, which could spoil an infinity or the sign of a zero.
pub fn binary(op: Operator, left: Expr, right: Expr, float: Float, at: Span) -> Checked<Expr> {
    use Operator::*;
    let mismatch =
        format!("`{}` cannot be applied to `{}` and `{}`", op.as_str(), left.ty, right.ty);
    let real = |op, a: &Expr, b: &Expr| operators::binary(op, a.clone(), b.clone(), at);
    let mut operands = Operands::default();
    let ((a, b), (c, d)) = (operands.split(left, float), operands.split(right, float));
    let zero = zero_like(&a);
    let formula = match (op, b, d) {
        (Eq | Ne, b, d) => {
            let imaginary = real(op, b.as_ref().unwrap_or(&zero), d.as_ref().unwrap_or(&zero))?;
            real(if op == Eq { BitAnd } else { BitOr }, &real(op, &a, &c)?, &imaginary)?
        }
        (Add | Sub, Some(b), Some(d)) => join(real(op, &a, &c)?, real(op, &b, &d)?, at),
        (Add | Sub, Some(im), None) | (Add, None, Some(im)) => join(real(op, &a, &c)?, im, at),
        (Sub, None, Some(d)) => join(real(op, &a, &c)?, negate(d), at),
        (Mul | Div, Some(b), None) => join(real(op, &a, &c)?, real(op, &b, &c)?, at),
        (Mul, None, Some(d)) => join(real(op, &a, &c)?, real(op, &a, &d)?, at),
        (Mul | Div, b, Some(d)) => {
            let halves = [a, b.unwrap_or(zero), c, d];
            match textbook(op, &halves, at)? {
                Some(constant) => constant,
                None => {
                    let [a, b, c, d] = halves;
                    let op = if op == Mul { BinaryOp::FMul } else { BinaryOp::FDiv };
                    ExprKind::Binary(op, join(a, b, at).into(), join(c, d, at).into())
                        .typed(Kind::Complex(float).into(), at)
                }
            }
        }
        _ => return fail(at, mismatch),
    };
    Ok(operands.before(formula))
}

/// `(a + bi) op (c + di)` of constants. `None` where the library's care for infinities and for
/// overflow is needed.
fn textbook(op: Operator, halves: &[Expr; 4], at: Span) -> Checked<Option<Expr>> {
    use Operator::*;
    let real = |op, a: &Expr, b: &Expr| operators::binary(op, a.clone(), b.clone(), at);
    let ty = &halves[0].ty;
    // The square of a `double` cannot overflow in the wider format.
    let working = if op == Div { Kind::Float(Float::Extended).into() } else { ty.clone() };
    let [a, b, c, d] = halves.clone().map(|half| convert(half, &working));
    let d = if op == Div { negate(d) } else { d };
    let mut re = real(Sub, &real(Mul, &a, &c)?, &real(Mul, &b, &d)?)?;
    let mut im = real(Add, &real(Mul, &a, &d)?, &real(Mul, &b, &c)?)?;
    let norm = real(Add, &real(Mul, &c, &c)?, &real(Mul, &d, &d)?)?;
    if op == Div {
        (re, im) = (real(Div, &re, &norm)?, real(Div, &im, &norm)?);
    }
    let is_finite = |x: &Expr| Ok(real(Sub, x, x)?.truth() == Some(false));
    let is_sound = is_finite(&re)? && is_finite(&im)? && (op == Mul || is_finite(&norm)?);
    Ok(is_sound.then(|| join(convert(re, ty), convert(im, ty), at)))
}
