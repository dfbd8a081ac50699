//! Whether a value is always a power of two (LLVM's `isKnownToBeAPowerOfTwo`).

use phiscope_ir::{BinaryOp, CastOp, Flags, Int, Op, Value};

use super::Probe;
use super::non_zero::NO_WRAP;
use crate::values::intrinsic::{Intrinsic, arguments};
use crate::values::matchers::Matchers;

impl Probe<'_> {
    /// Whether exactly one bit is set, or with `or_zero`, at most one.
    pub fn is_power_of_two(self, value: Value, or_zero: bool) -> bool {
        use BinaryOp::*;
        let func = self.query.func;
        if value.is_const() {
            let is_power = |int: &Int| int.is_power_of_two() || or_zero && int.is_zero();
            return self.each_lane(value, &|lane| self.int(lane).is_some_and(is_power));
        }
        let Some((data, inner)) = self.enter(value) else { return false };
        let power = |index: usize| inner.is_power_of_two(data.operands[index], or_zero);
        let keeps_its_bit = or_zero || data.flags.intersects(NO_WRAP | Flags::EXACT);
        match data.op {
            // Shifting the bit off the end would take an amount that makes poison.
            Op::Binary(Shl) if self.is_one(data.operands[0]) => true,
            Op::Binary(LShr) if self.int(data.operands[0]).is_some_and(Int::is_signed_min) => true,
            Op::Binary(Shl | LShr) | Op::Cast(CastOp::Trunc) => keeps_its_bit && power(0),
            Op::Binary(Mul) => keeps_its_bit && power(1) && power(0),
            Op::Binary(And) => {
                // x & -x is the lowest one bit of x.
                let is_lowest_bit =
                    |(x, y)| self.negated(y) == Some(x) && (or_zero || inner.is_non_zero(x));
                self.either_order(And, value).any(is_lowest_bit)
                    || or_zero && (power(1) || power(0))
            }
            Op::Cast(CastOp::ZExt) => power(0),
            Op::Binary(UDiv) => data.flags.contains(Flags::EXACT) && power(0),
            Op::Select => power(1) && power(2),
            _ => match Intrinsic::called_by(func, data) {
                Some((Intrinsic::MinMax(_), _)) => power(0) && power(1),
                Some((Intrinsic::ByteSwap | Intrinsic::BitReverse, _)) => power(0),
                Some((Intrinsic::FunnelShift { .. }, args)) => args[0] == args[1] && power(0),
                _ => {
                    arguments(func, "vscale", data).is_some() && func.has_attribute("vscale_range")
                }
            },
        }
    }
}
