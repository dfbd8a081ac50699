//! Float arithmetic and comparisons. Few identities survive NaN, infinity and -0: even
//! `x + 0.0` is not `x`, because `-0.0 + 0.0` is `0.0`.

use phiscope_ir::BinaryOp::{self, *};
use phiscope_ir::{CastOp, Flags, FloatPredicate, Op, Value};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::Simplifier;
use crate::values::fold::{float, rounded};
use crate::values::intrinsic::intrinsic_call;
use crate::values::matchers::{Matchers, both_orders};

/// The outcomes of a comparison, numbered as in [`FloatPredicate`].
const EQUAL: u8 = 1;
const GREATER: u8 = 2;
const LESS: u8 = 4;
const UNORDERED: u8 = 8;

/// What a float can be.
#[derive(Clone, Copy)]
struct Possible {
    nan: bool,
    negative: bool,
    negative_zero: bool,
}

impl Simplifier<'_> {
    fn float(self, value: Value) -> Option<Quad> {
        float(self.query.func, value)
    }

    fn possible(self, value: Value) -> Possible {
        let anything = Possible { nan: true, negative: true, negative_zero: true };
        if let Some(it) = self.float(value) {
            return Possible {
                nan: it.is_nan(),
                negative: it < Quad::ZERO,
                negative_zero: it.is_neg_zero(),
            };
        }
        let func = self.query.func;
        let (Some(data), Some(inner)) = (func.definition(value), self.nested()) else {
            return anything;
        };
        let of = |index: usize| inner.possible(data.operands[index]);
        let possible = match data.op {
            Op::Cast(CastOp::UiToFp) => {
                Possible { nan: false, negative: false, negative_zero: false }
            }
            Op::Cast(CastOp::SiToFp) => {
                Possible { nan: false, negative: true, negative_zero: false }
            }
            Op::Cast(CastOp::FpExt) => of(0),
            Op::Cast(CastOp::FpTrunc) => Possible { negative_zero: true, ..of(0) },
            Op::FNeg => Possible { nan: of(0).nan, ..anything },
            Op::Binary(FMul) if data.operands[0] == data.operands[1] => {
                Possible { nan: of(0).nan, negative: false, negative_zero: false }
            }
            Op::Select => {
                let (a, b) = (of(1), of(2));
                Possible {
                    nan: a.nan || b.nan,
                    negative: a.negative || b.negative,
                    negative_zero: a.negative_zero || b.negative_zero,
                }
            }
            _ if intrinsic_call(func, data).is_some_and(|it| it.0.starts_with("fabs.")) => {
                Possible { nan: of(0).nan, negative: false, negative_zero: false }
            }
            _ => anything,
        };
        Possible {
            nan: possible.nan && !data.flags.contains(Flags::NNAN),
            negative_zero: possible.negative_zero || data.flags.contains(Flags::NSZ),
            ..possible
        }
    }

    /// `a`, if `value` is `-a`. So `-(-a) → a`.
    pub(super) fn float_negated(self, value: Value) -> Option<Value> {
        let from_zero = || {
            self.binary(FSub, value).filter(|it| self.float(it.0).is_some_and(Quad::is_neg_zero))
        };
        self.made_by(Op::FNeg, value).map(|it| it.operands[0]).or_else(|| Some(from_zero()?.1))
    }

    pub(super) fn float_binary(
        self,
        op: BinaryOp,
        flags: Flags,
        x: Value,
        y: Value,
    ) -> Option<Value> {
        let is = |value, test: fn(Quad) -> bool| self.float(value).is_some_and(test);
        let either = |test| is(x, test) || is(y, test);
        let constant = |number| rounded(self.query.func, self.type_of(x), number);
        let (no_nan, any_zero) = (flags.contains(Flags::NNAN), flags.contains(Flags::NSZ));
        let (one, has_undef) = (Quad::from_u128(1).value, self.is_undef(x) || self.is_undef(y));
        let may_regroup = any_zero && flags.contains(Flags::REASSOC);
        let left_of =
            |op, (whole, right)| self.binary(op, whole).filter(|it| it.1 == right).map(|it| it.0);
        Some(match op {
            // An operand that breaks a promise → poison
            _ if no_nan && (has_undef || either(Quad::is_nan)) => self.poison(x),
            _ if flags.contains(Flags::NINF) && (has_undef || either(Quad::is_infinite)) => {
                self.poison(x)
            }
            // x + NaN → NaN, x + undef → NaN
            _ if has_undef => constant(Quad::NAN)?,
            _ if let Some(nan) = [x, y].into_iter().find(|&it| is(it, Quad::is_nan)) => {
                constant(self.float(nan)?)?
            }
            // x + -0.0 → x, x - 0.0 → x, and so with the other zero unless x can be -0.0
            FAdd | FSub
                if let Some(zero) = self.float(y).filter(|it| it.is_zero())
                    && (zero.is_negative() == (op == FAdd)
                        || any_zero
                        || !self.possible(x).negative_zero) =>
            {
                x
            }
            // x * 1.0 → x, x / 1.0 → x
            FMul | FDiv if self.float(y) == Some(one) => x,
            // -0.0 - (-a) → a
            FSub if is(x, Quad::is_neg_zero) || any_zero && is(x, Quad::is_zero) => {
                self.float_negated(y)?
            }
            // x + -x → 0.0, x - x → 0.0 with `nnan`
            FAdd if no_nan && both_orders(x, y).any(|(x, y)| self.float_negated(y) == Some(x)) => {
                self.zero(x)
            }
            FSub if no_nan && x == y => self.zero(x),
            // x * 0.0 → 0.0, 0.0 / y → 0.0 with `nnan nsz`
            FMul if no_nan && any_zero && is(y, Quad::is_zero) => self.zero(x),
            FDiv if no_nan && any_zero && is(x, Quad::is_zero) => self.zero(x),
            // x / x → 1.0 with `nnan`
            FDiv if no_nan && x == y => constant(one)?,
            // 0.0 % y → 0.0 with `nnan`
            FRem if no_nan && is(x, Quad::is_zero) => x,
            // (a - y) + y → a, (a + y) - y → a with `reassoc nsz`
            FAdd if may_regroup => both_orders(x, y).find_map(|it| left_of(FSub, it))?,
            FSub if may_regroup => self.partner(FAdd, x, y).or_else(|| self.partner(FSub, y, x))?,
            // (a * y) / y → a with `reassoc nnan`
            FDiv if no_nan && flags.contains(Flags::REASSOC) => self.partner(FMul, x, y)?,
            _ => return None,
        })
    }

    /// Rules out outcomes until the predicate accepts all that remain, or none.
    pub(super) fn float_compare(
        self,
        predicate: FloatPredicate,
        flags: Flags,
        x: Value,
        y: Value,
    ) -> Option<bool> {
        let (left, bound) = (self.possible(x), self.float(y));
        let mut outcomes = match bound {
            _ if self.is_undef(y) || bound.is_some_and(Quad::is_nan) => {
                return Some(predicate as u8 & UNORDERED != 0);
            }
            _ if x == y => EQUAL,
            Some(bound) if !left.negative && bound < Quad::ZERO => GREATER,
            Some(bound) if !left.negative && bound.is_zero() || bound.is_neg_infinity() => {
                EQUAL | GREATER
            }
            Some(bound) if bound.is_pos_infinity() => EQUAL | LESS,
            _ => EQUAL | GREATER | LESS,
        };
        if !flags.contains(Flags::NNAN) && (left.nan || self.possible(y).nan) {
            outcomes |= UNORDERED;
        }
        let accepted = predicate as u8 & outcomes;
        if accepted == outcomes { Some(true) } else { (accepted == 0).then_some(false) }
    }
}
