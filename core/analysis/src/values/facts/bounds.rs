//! The range of an integer (LLVM's `computeConstantRange`).
//!
//! Like LLVM's, this looks through selects but at only one arithmetic instruction, and takes
//! what that instruction's constant operand says: `x & 15` is below 16, whatever `x` is.

use phiscope_ir::{BinaryOp, CastOp, ConstKind, Flags, FloatKind, InstData, Int, Op, Type, Value};

use super::Probe;
use super::promises::{promised_ranges, vscale_range};
use crate::values::intrinsic::{Intrinsic, arguments};
use crate::values::matchers::{Matchers, both_orders};
use crate::values::{MAX_INT_BITS, Range};

const GREATEST_HALF: i128 = 65504;

impl Probe<'_> {
    /// For a vector, a range that holds every lane.
    pub fn range(self, value: Value, signed: bool) -> Range {
        let (func, width) = (self.query.func, self.width_of(value));
        if let Some(int) = self.int(value) {
            return Range::single(int);
        }
        let Some(inner) = self.deeper().filter(|_| width <= MAX_INT_BITS) else {
            return Range::full(width);
        };
        if let Some(ConstKind::Aggregate(lanes)) = func.context.const_kind(value) {
            let lanes = lanes.iter().filter(|&&lane| !self.is_poison(lane.into()));
            let lanes = lanes.map(|&lane| inner.range(lane.into(), signed));
            return lanes.fold(Range::empty(width), |all, one| all.union(&one));
        }
        let computed =
            func.definition(value).and_then(|it| inner.computed_range(it, width, signed));
        let promised = self.promised_range(value);
        let assumed = self.assumed_conditions(value).filter_map(|condition| {
            let holds = self.comparison(condition).filter(|it| it.left == value)?;
            let bound = inner.shallow().range(holds.right, holds.predicate.is_signed());
            Some(Range::allowed_region(holds.predicate, &bound))
        });
        let facts = computed.into_iter().chain(promised).chain(assumed);
        facts.reduce(|all, one| all.intersect(&one)).unwrap_or_else(|| Range::full(width))
    }

    /// What a `range` attribute or `!range` metadata says.
    pub fn promised_range(self, value: Value) -> Option<Range> {
        promised_ranges(self.query.func, value).into_iter().reduce(|all, one| all.union(&one))
    }

    fn computed_range(self, data: &InstData, width: u32, signed: bool) -> Option<Range> {
        let operand = |index: usize| self.int(data.operands[index]);
        match data.op {
            Op::Binary(op)
                if op.is_shift()
                    && let Some(shifted) = operand(0).filter(|_| operand(1).is_none()) =>
            {
                Some(shifts_of(shifted, op, data.flags))
            }
            // x & -x has at most one bit set.
            Op::Binary(BinaryOp::And)
                if both_orders(data.operands[0], data.operands[1])
                    .any(|(x, y)| self.negated(x) == Some(y)) =>
            {
                Some(Range::inclusive(Int::zero(width), &Int::signed_min(width)))
            }
            Op::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi))
                if self.lane_type(data.operands[0]) == Type::Float(FloatKind::Half) =>
            {
                let (signed, most) = (op == CastOp::FpToSi, Int::new(width, GREATEST_HALF));
                let least = if signed { -&most } else { Int::zero(width) };
                (width >= 16 + u32::from(signed)).then(|| Range::inclusive(least, &most))
            }
            // LLVM takes no range from these.
            Op::Binary(BinaryOp::Mul | BinaryOp::Xor) => None,
            Op::Binary(BinaryOp::Sub) if operand(0).is_none() => None,
            Op::Binary(op) if operand(0).is_some() || operand(1).is_some() => {
                let [x, y] = [0, 1].map(|it| operand(it).map_or(Range::full(width), Range::single));
                // With both promises there may be two answers, so keep the one that was asked for.
                let both = op == BinaryOp::Add && data.flags.contains(Flags::NUW | Flags::NSW);
                let unwanted = if signed { Flags::NUW } else { Flags::NSW };
                Some(x.binary(op, if both { data.flags - unwanted } else { data.flags }, &y))
            }
            Op::Select => {
                let [a, b] = [1, 2].map(|arm| self.range(data.operands[arm], signed));
                let by_shape = self.clamp(data).or_else(|| self.magnitude(data, width));
                Some(a.union(&b).intersect(&by_shape.unwrap_or(Range::full(width))))
            }
            _ if arguments(self.query.func, "vscale", data).is_some() => {
                Some(vscale_range(self.query.func, width))
            }
            Op::Call(_) => self.intrinsic_range(data, width),
            _ => None,
        }
    }

    /// `x < c ? x : c` is at most `c`, and likewise for the other comparisons.
    fn clamp(self, select: &InstData) -> Option<Range> {
        let (outcome, x, limit) = [(true, 1, 2), (false, 2, 1)]
            .into_iter()
            .find_map(|(outcome, x, c)| Some((outcome, x, self.int(select.operands[c])?)))?;
        let holds =
            self.comparison(select.operands[0])?.giving(outcome).about(select.operands[x])?;
        let passed = Range::exact_region(holds.predicate, self.int(holds.right)?);
        passed.exact_union(&Range::single(limit)).filter(|_| !holds.predicate.is_equality())
    }

    /// `x < 0 ? -x : x` is the magnitude of `x`, and `x < 0 ? x : -x` is never positive.
    fn magnitude(self, select: &InstData, width: u32) -> Option<Range> {
        let test = self.comparison(select.operands[0])?;
        let arms = [(true, 1, 2), (false, 2, 1)];
        let (outcome, other) = arms.into_iter().find_map(|(outcome, own, other)| {
            (select.operands[own] == test.left).then_some((outcome, select.operands[other]))
        })?;
        let (x, zero) = (test.left, Int::zero(width));
        let swapped = || self.binary(BinaryOp::Sub, x).map(|(a, b)| (b, a));
        let is_opposite = self.negated(other) == Some(x)
            || self.negated(x) == Some(other)
            || swapped().is_some_and(|swapped| self.binary(BinaryOp::Sub, other) == Some(swapped));
        // Where `x` itself is chosen. It does not matter which arm 0 takes.
        let kept = Range::exact_region(test.giving(outcome).predicate, self.int(test.right)?);
        let is_small = |bound: &Int| bound.is_zero() || bound.is_one();
        if !is_opposite || width == 1 {
            None
        } else if is_small(kept.lower()) && kept.upper().is_signed_min() {
            let min_is_poison = self.negated(other) == Some(x) && self.has_flag(other, Flags::NSW);
            Some(Range::inclusive(zero, &Int::signed_min(width).plus(-i128::from(min_is_poison))))
        } else {
            (kept.lower().is_signed_min() && is_small(kept.upper()))
                .then(|| Range::inclusive(Int::signed_min(width), &zero))
        }
    }

    fn intrinsic_range(self, call: &InstData, width: u32) -> Option<Range> {
        use Intrinsic::*;
        let (intrinsic, args) = Intrinsic::called_by(self.query.func, call)?;
        let up_to = |most: Int| Range::inclusive(Int::zero(width), &most);
        let count = Int::new(width, width.into());
        let has_flag = || i128::from(self.is_one(args[1]));
        Some(match intrinsic {
            CountOnes => up_to(count),
            LeadingZeros | TrailingZeros => up_to(count.plus(-has_flag())),
            Abs => up_to(Int::signed_min(width).plus(-has_flag())),
            ThreeWay { .. } => Range::inclusive(Int::all_ones(width), &Int::one(width)),
            MinMax(wins) => {
                let limit = self.int(args[1]).or_else(|| self.int(args[0]))?;
                Range::exact_region(wins.swapped().inverse(), limit)
            }
            // Saturating gives the same values as never overflowing.
            Saturating { op, signed } => {
                let [x, y] = [0, 1].map(|it| self.int(args[it]).map(Range::single));
                let flags = if signed { Flags::NSW } else { Flags::NUW };
                let full = || Range::full(width);
                (x.is_some() != y.is_some())
                    .then(|| x.unwrap_or_else(full).binary(op, flags, &y.unwrap_or_else(full)))?
            }
            _ => return None,
        })
    }
}

/// What shifting the constant `x` can give.
fn shifts_of(x: &Int, op: BinaryOp, flags: Flags) -> Range {
    let bits = x.bits();
    let farthest =
        if flags.contains(Flags::EXACT) { x.trailing_zeros() } else { bits }.min(bits - 1);
    let (x, spare_sign_bits) = (x.clone(), bits - x.signed_bits());
    match op {
        BinaryOp::AShr if x.is_negative() => Range::inclusive(x.clone(), &x.ashr(farthest)),
        BinaryOp::AShr | BinaryOp::LShr => Range::inclusive(x.lshr(farthest), &x),
        _ if flags.contains(Flags::NSW) && !x.is_negative() => {
            Range::inclusive(x.clone(), &x.shl(spare_sign_bits))
        }
        _ if flags.contains(Flags::NUW) => Range::inclusive(x.clone(), &x.shl(x.leading_zeros())),
        _ if flags.contains(Flags::NSW) => Range::inclusive(x.shl(spare_sign_bits), &x),
        // The lowest bit is never shifted out, and no new one appears.
        _ => {
            Range::inclusive(Int::new(bits, x.bit(0).into()), &Int::high_bits(bits, x.count_ones()))
        }
    }
}
