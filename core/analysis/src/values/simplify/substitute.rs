//! What a value would be if one of the values that it is made from were another.

use phiscope_ir::{BinaryOp, CastOp, Flags, InstData, Op, Value};

use super::Simplifier;
use crate::underlying_object;
use crate::values::facts::{Flaw, can_create, has_call_promises};
use crate::values::float_classes::class;
use crate::values::intrinsic::{Intrinsic, float_call, is_among};
use crate::values::matchers::{Matchers, both_orders};
use crate::values::{fold_constant, implies_poison};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    /// The answer may be a number where the real value would be poison.
    MayRefine,
    Exact,
}

impl Simplifier<'_> {
    /// What `value` simplifies to when the first of each pair is replaced by the second.
    pub(super) fn substituted(
        self,
        value: Value,
        pairs: &[(Value, Value)],
        precision: Precision,
    ) -> Option<Value> {
        let func = self.query.func;
        if let Some(&(old, new)) = pairs.iter().find(|it| it.0 == value) {
            return self.may_replace(old, new).then_some(new);
        }
        let (inner, data) = (self.nested()?, func.definition(value)?);
        // A phi's operand may be from an earlier turn of a loop, and a vector is known to be
        // equal only lane by lane.
        let works_by_lane = match data.op {
            Op::Cast(CastOp::BitCast)
            | Op::ExtractValue(_)
            | Op::InsertValue(_)
            | Op::ExtractElement => !pairs.iter().any(|it| self.is_vector(it.0)),
            Op::ShuffleVector => {
                self.is_blend(data) || !pairs.iter().any(|it| self.is_vector(it.0))
            }
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::FNeg | Op::Select | Op::Cast(_) => true,
            Op::GetElementPtr { .. } | Op::InsertElement => true,
            _ => {
                Intrinsic::called_by(func, data).is_some()
                    || float_call(func, data)
                        .is_some_and(|(stem, _)| !is_among(stem, "vector experimental vp"))
            }
        };
        if !works_by_lane {
            return None;
        }
        let replace =
            |&operand: &Value| inner.substituted(operand, pairs, precision).unwrap_or(operand);
        let copy =
            InstData { operands: data.operands.iter().map(replace).collect(), ..data.clone() };
        let has_undef = copy.operands.iter().any(|&it| func.context.is_undef_or_poison(it));
        if copy.operands == data.operands || has_undef && !self.may_choose_undef {
            return None;
        }
        match precision {
            Precision::MayRefine => inner.value_of(&copy).filter(|&it| it != value),
            Precision::Exact => self.exactly(value, &copy, pairs),
        }
    }

    fn may_replace(self, old: Value, new: Value) -> bool {
        let func = self.query.func;
        // Equal pointers may still differ in which object they are allowed to reach.
        let reaches_the_same = || {
            !self.lane_type(old).is_ptr()
                || self.is_zero(new)
                || underlying_object(func, old) == underlying_object(func, new)
        };
        let is_definite = !new.is_const() || self.facts().is_never(Flaw::Either, new);
        !old.is_const() && is_definite && reaches_the_same()
    }

    /// The few identities that never turn poison into a number. `copy` stands for `value`.
    fn exactly(self, value: Value, copy: &InstData, pairs: &[(Value, Value)]) -> Option<Value> {
        use BinaryOp::*;
        let func = self.query.func;
        let identity = match (copy.op, &copy.operands[..]) {
            (Op::Binary(op), &[x, y]) if !op.is_float() => {
                // A lane of poison is neither neutral nor absorbing.
                let is_neutral = |it| match op {
                    _ if self.int(it).is_none() => false,
                    Mul | UDiv | SDiv => self.is_one(it) && !self.is_boolean(it),
                    And => self.is_all_ones(it),
                    URem | SRem => false,
                    _ => self.is_zero(it),
                };
                let absorbs = |it| {
                    self.int(it).is_some_and(|int| {
                        matches!(op, And | Mul) && int.is_zero() || op == Or && int.is_all_ones()
                    })
                };
                match op {
                    _ if is_neutral(y) => Some(x),
                    _ if is_neutral(x) && op.is_commutative() => Some(y),
                    And | Or if x == y && !copy.flags.contains(Flags::DISJOINT) => Some(x),
                    // The replacement is not poison, or it would not have compared equal.
                    Sub | Xor if x == y && pairs.iter().any(|it| it.1 == x) => Some(self.zero(x)),
                    _ => both_orders(x, y).map(|it| it.0).find(|&it| {
                        absorbs(it) && pairs.iter().any(|pair| implies_poison(func, value, pair.0))
                    }),
                }
            }
            (Op::GetElementPtr { .. }, &[base, index]) if self.type_of(base) == copy.ty => {
                self.int(index)?.is_zero().then_some(base)
            }
            _ => match Intrinsic::called_by(func, copy) {
                Some((Intrinsic::ThreeWay { .. }, &[x, y]))
                    if x == y && pairs.iter().any(|it| it.1 == x) =>
                {
                    (!can_create(func, Flaw::Poison, copy)).then(|| func.context.zero(copy.ty))
                }
                _ => None,
            },
        };
        identity.or_else(|| self.folded_exactly(copy))
    }

    /// The constant that `data` gives, if it could not have given poison or another constant.
    fn folded_exactly(self, data: &InstData) -> Option<Value> {
        let func = self.query.func;
        let result = fold_constant(func, data)?;
        if self.lane_type(result).is_float() {
            // Which NaN comes out is not laid down, nor how a call rounds.
            let is_certain = data.op.call().is_none()
                && !data.flags.intersects(Flags::FAST)
                && self.facts().classes(result).is_never(class::NAN);
            is_certain.then_some(())?;
        }
        // Folding `abs` gives poison where `abs` does, but folding ignores flags and attributes.
        let is_abs = matches!(Intrinsic::called_by(func, data), Some((Intrinsic::Abs, _)));
        let can_be_poison = if is_abs {
            has_call_promises(func, data)
        } else {
            can_create(func, Flaw::Poison, data)
        };
        (!can_be_poison).then_some(result)
    }
}
