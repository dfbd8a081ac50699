//! Whether a value is never zero (LLVM's `isKnownNonZero`).

use phiscope_ir::{
    BinaryOp, CastOp, ConstKind, Flags, GlobalKind, Int, IntPredicate, Linkage, Op, Type, Value,
};

use super::bits::Recurrence;
use super::promises::{is_promised, promise, promised_ranges};
use super::{Flaw, Probe};
use crate::values::intrinsic::{Intrinsic, arguments, returned_argument};
use crate::values::matchers::{Matchers, both_orders};
use crate::{Operation, gep_offset, null_is_valid, operation};

pub(super) const NO_WRAP: Flags = Flags::NUW.union(Flags::NSW);

impl Probe<'_> {
    pub fn is_non_zero(self, value: Value) -> bool {
        let Some(width) = self.width(value) else { return false };
        if let Some(int) = self.int(value) {
            return !int.is_zero();
        }
        let ranges = promised_ranges(self.query.func, value);
        (!ranges.is_empty() && ranges.iter().all(|range| !range.contains(&Int::zero(width))))
            || self.is_object_address(value)
            || self.assumes_about(value).iter().any(|&it| self.assumes_non_zero(it, value))
            || self.deeper().is_some_and(|inner| inner.computes_non_zero(value))
            || self.is_used_as_non_zero(value)
    }

    fn is_object_address(self, value: Value) -> bool {
        let func = self.query.func;
        let ty = func.type_of(value);
        if !ty.is_ptr() {
            return false;
        }
        let in_plain_memory = ty == Type::PTR;
        match func.context.const_kind(value) {
            Some(&ConstKind::Global(name)) => func.context.global(name).is_some_and(|global| {
                let is_alias = matches!(global.kind, GlobalKind::Alias(_));
                in_plain_memory && global.linkage != Linkage::MayBeAbsent && !is_alias
            }),
            Some(kind) => in_plain_memory && matches!(kind, ConstKind::BlockAddress { .. }),
            None if func.definition(value).is_some_and(|it| matches!(it.op, Op::Alloca { .. })) => {
                in_plain_memory
            }
            None => {
                let points_to_something = || {
                    ["dereferenceable", "byval"].iter().any(|it| promise(func, value, it).is_some())
                };
                is_promised(func, value, "nonnull")
                    || points_to_something() && !null_is_valid(func, ty)
            }
        }
    }

    fn computes_non_zero(self, value: Value) -> bool {
        let func = self.query.func;
        if let Some(sources) = self.lane_sources(value) {
            return sources.into_iter().all(|(source, probe)| probe.is_non_zero(source));
        }
        if let Some(argument) = returned_argument(func, value) {
            return self.is_non_zero(argument);
        }
        let Some(Operation { op, flags, operands }) = operation(func, value) else { return false };
        let non_zero = |index: usize| self.is_non_zero(operands[index]);
        let by_operands = match op {
            Op::Binary(op) => self.binary_is_non_zero(op, flags, operands[0], operands[1]),
            Op::Cast(CastOp::Trunc) => flags.intersects(NO_WRAP) && non_zero(0),
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::PtrToInt | CastOp::IntToPtr) => {
                self.width(operands[0]) <= self.width(value) && non_zero(0)
            }
            Op::Cast(CastOp::BitCast) => {
                self.width(operands[0]) == self.width(value) && non_zero(0)
            }
            // Such an offset cannot wrap round to null, nor lead anywhere from it.
            Op::GetElementPtr { source } => {
                let in_object =
                    flags.contains(Flags::INBOUNDS) && !null_is_valid(func, func.type_of(value));
                // No partial sum of the offsets may wrap either, so one step away is enough.
                let moves = || {
                    (1..operands.len()).any(|count| {
                        let [before, after] = [count, count + 1]
                            .map(|end| gep_offset(func, source, &operands[1..end]));
                        before.zip(after).is_some_and(|(before, after)| {
                            match after.scaled[before.scaled.len()..] {
                                [(index, 1..)] => self.is_non_zero(index),
                                _ => after.constant != before.constant,
                            }
                        })
                    })
                };
                return (in_object || flags.contains(Flags::NUW)) && (non_zero(0) || moves());
            }
            Op::Select => [(1, true), (2, false)].into_iter().all(|(arm, outcome)| {
                non_zero(arm) || self.excludes_zero(operands[0], outcome, operands[arm])
            }),
            Op::Phi => return self.phi_is_non_zero(value),
            Op::Freeze => non_zero(0) && self.is_never(Flaw::Poison, operands[0]),
            Op::Call(_) => match Intrinsic::behind(func, value).map(|it| it.0) {
                Some(Intrinsic::Abs | Intrinsic::CountOnes) => non_zero(0),
                Some(Intrinsic::LeadingZeros) => self.bits(operands[0]).is_non_negative(),
                Some(Intrinsic::TrailingZeros) => self.bits(operands[0]).zeros.bit(0),
                Some(Intrinsic::ByteSwap | Intrinsic::BitReverse) => non_zero(0),
                Some(Intrinsic::FunnelShift { .. }) => operands[0] == operands[1] && non_zero(0),
                Some(Intrinsic::MinMax(IntPredicate::Ugt))
                | Some(Intrinsic::Saturating { op: BinaryOp::Add, signed: false }) => {
                    non_zero(0) || non_zero(1)
                }
                Some(Intrinsic::MinMax(wins)) => {
                    // A positive operand settles a maximum, and a negative one a minimum.
                    let settles = |index: usize| match wins {
                        IntPredicate::Sgt => {
                            self.bits(operands[index]).is_non_negative() && non_zero(index)
                        }
                        IntPredicate::Slt => self.bits(operands[index]).is_negative(),
                        _ => false,
                    };
                    non_zero(0) && non_zero(1) || settles(0) || settles(1)
                }
                Some(Intrinsic::Saturating { op: BinaryOp::Sub, signed: true }) => {
                    self.differ(operands[0], operands[1])
                }
                _ => {
                    let call = |family| arguments(func, family, func.definition(value)?);
                    let keeps_address = ["launder.invariant.group", "strip.invariant.group"];
                    call("vscale").is_some()
                        || keeps_address.into_iter().any(|name| call(name).is_some()) && non_zero(0)
                }
            },
            _ => return false,
        };
        // This probe is already one deeper than `value`.
        by_operands || !Probe { depth: self.depth - 1, ..self }.bits(value).ones.is_zero()
    }

    fn binary_is_non_zero(self, op: BinaryOp, flags: Flags, x: Value, y: Value) -> bool {
        use BinaryOp::*;
        let non_zero = |value| self.is_non_zero(value);
        match op {
            Or | Add if both_orders(x, y).any(|(x, y)| self.is_one_if_zero(x, y)) => true,
            Or => non_zero(y) || non_zero(x),
            Sub if self.is_zero(x) => non_zero(y),
            Sub | Xor => self.differ(x, y),
            Add if flags.contains(Flags::NUW) => non_zero(y) || non_zero(x),
            // Two numbers below half the range cannot add up to all of it.
            Add => {
                let small = |value| self.bits(value).is_non_negative();
                both_orders(x, y).any(|(x, y)| self.is_power_of_two(y, false) && small(x))
                    || small(y) && small(x) && (non_zero(y) || non_zero(x))
                    || self.bits(y).is_negative() && self.bits(x).is_negative() && {
                        // Only MIN + MIN wraps round to zero.
                        let min = Int::signed_min(self.width_of(x));
                        flags.contains(Flags::NSW)
                            || !self.bits(x).allows(&min)
                            || !self.bits(y).allows(&min)
                    }
            }
            Mul if flags.intersects(NO_WRAP) => non_zero(y) && non_zero(x),
            // An odd factor can be undone, so it maps only zero to zero.
            Mul => both_orders(x, y).any(|(x, y)| self.bits(y).ones.bit(0) && non_zero(x)),
            // No one bit is lost.
            Shl | LShr | AShr | UDiv | SDiv if flags.intersects(NO_WRAP | Flags::EXACT) => {
                non_zero(x)
            }
            Shl => self.bits(x).ones.bit(0),
            LShr | AShr => self.bits(x).is_negative(),
            UDiv => IntPredicate::Uge.holds(&self.bits(x).min(false), &self.bits(y).max(false)),
            _ => false,
        }
    }

    /// Whether `flag` is `x == 0`, extended.
    fn is_one_if_zero(self, x: Value, flag: Value) -> bool {
        let test = self.cast(CastOp::ZExt, flag).or_else(|| self.cast(CastOp::SExt, flag));
        test.and_then(|test| self.comparison(test)).is_some_and(|test| {
            test.predicate == IntPredicate::Eq && test.left == x && self.is_zero(test.right)
        })
    }

    fn phi_is_non_zero(self, phi: Value) -> bool {
        if let Some(Recurrence { op, flags, start, step }) = self.recurrence(phi)
            && let Some(start) = self.int(start).filter(|start| !start.is_zero())
        {
            let step = self.int(step);
            let away_from_zero = step.is_some_and(|step| step.is_negative() == start.is_negative());
            let never_gets_there = match op {
                BinaryOp::Add => {
                    flags.contains(Flags::NUW) || flags.contains(Flags::NSW) && away_from_zero
                }
                BinaryOp::Mul => flags.intersects(NO_WRAP) && step.is_some_and(|it| !it.is_zero()),
                _ => op.is_shift() && flags.intersects(NO_WRAP | Flags::EXACT),
            };
            if never_gets_there {
                return true;
            }
        }
        self.shallow().incoming(phi).all(|(value, edge)| {
            edge.condition_towards(phi).is_some_and(|it| self.excludes_zero(it.0, it.1, value))
                || edge.is_non_zero(value)
        })
    }
}
