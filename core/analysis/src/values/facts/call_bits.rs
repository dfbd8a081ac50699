//! Which bits of a call's result are known.

use phiscope_ir::{BinaryOp, Flags, InstData, Int, Value};

use super::Probe;
use super::promises::vscale_range;
use crate::values::fold::swap_bytes;
use crate::values::intrinsic::{Intrinsic, arguments, intrinsic_call, is_among, returned_argument};
use crate::values::matchers::Matchers;
use crate::values::{KnownBits, Range};

impl Probe<'_> {
    pub(super) fn call_bits(self, value: Value, width: u32) -> Option<KnownBits> {
        let func = self.query.func;
        let call = func.definition(value)?;
        if let Some(argument) = returned_argument(func, value) {
            return Some(self.bits(argument));
        }
        if let Some(&[pointer, mask]) = arguments(func, "ptrmask", call) {
            let fits = self.width(pointer) == Some(width) && self.width(mask) == Some(width);
            return fits.then(|| {
                self.bits(pointer).binary(BinaryOp::And, Flags::empty(), &self.bits(mask))
            });
        }
        if arguments(func, "vscale", call).is_some() {
            return Some(vscale_range(func, width).known_bits());
        }
        // A bit that all the lanes share is in their `and`, their `or` and their extremes too.
        if let Some((name, &[vector])) = intrinsic_call(func, call)
            && let Some(operation) =
                name.strip_prefix("vector.reduce.").and_then(|rest| rest.split('.').next())
        {
            let fits = is_among(operation, "and or umax umin smax smin")
                && self.width(vector) == Some(width);
            return fits.then(|| self.in_all_lanes().bits(vector));
        }
        self.intrinsic_bits(call, width)
    }

    fn intrinsic_bits(self, call: &InstData, width: u32) -> Option<KnownBits> {
        use Intrinsic::*;
        let (intrinsic, args) = Intrinsic::called_by(self.query.func, call)?;
        let x = self.bits(args[0]);
        let at_most = |count: u32| {
            KnownBits::with_zeros(!&Int::low_bits(width, u32::BITS - count.leading_zeros()))
        };
        let zero_is_poison = || u32::from(self.is_one(args[1]));
        Some(match intrinsic {
            CountOnes => at_most(x.max(false).count_ones()),
            LeadingZeros => at_most(x.ones.leading_zeros().min(width - zero_is_poison())),
            TrailingZeros => at_most(x.ones.trailing_zeros().min(width - zero_is_poison())),
            BitReverse => x.map(Int::reverse_bits),
            ByteSwap => x.map(swap_bytes),
            Abs if x.is_non_negative() => x,
            Abs => {
                let known = KnownBits::with_zeros(Int::low_bits(width, x.trailing_zeros()));
                let is_never_min = self.is_one(args[1]) || !x.allows(&Int::signed_min(width));
                if is_never_min { known.with_sign(false) } else { known }
            }
            MinMax(wins) => {
                let (y, signed) = (self.bits(args[1]), wins.is_signed());
                // The winner is at least as good as each of the two.
                let as_good_as = |it: &KnownBits| {
                    let range = Range::from_known_bits(it, signed);
                    Range::allowed_region(wins.swapped().inverse(), &range).known_bits()
                };
                x.either(&y).both(&as_good_as(&x)).both(&as_good_as(&y))
            }
            FunnelShift { left } => {
                let amount = (self.int(args[2])?.to_u64()? % u64::from(width)) as u32;
                let up = if left { amount } else { width - amount };
                let high = x.map_filling(|bits| bits.shl(up));
                let low = self.bits(args[1]).map_filling(|bits| bits.lshr(width - up));
                high.binary(BinaryOp::Or, Flags::empty(), &low)
            }
            Saturating { op: BinaryOp::Add, signed: false } => {
                let ones = x.not().leading_zeros().max(self.bits(args[1]).not().leading_zeros());
                KnownBits::with_ones(Int::high_bits(width, ones))
            }
            // Two steps in one direction keep the sign.
            Saturating { op, signed: true } => {
                let y = self.bits(args[1]);
                let common = x.either(&if op == BinaryOp::Sub { y.not() } else { y });
                common.map(|bits| bits & &Int::signed_min(width))
            }
            Saturating { op: BinaryOp::Sub, signed: false } => {
                KnownBits::with_zeros(Int::high_bits(width, x.leading_zeros()))
            }
            _ => return None,
        })
    }
}
