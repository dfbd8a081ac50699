//! Whether a value is always a power of two (LLVM's `isKnownToBeAPowerOfTwo`).

use phiscope_ir::{BinaryOp, CastOp, Flags, Int, IntPredicate, Op, Value};

use super::Probe;
use super::bits::Recurrence;
use super::non_zero::NO_WRAP;
use crate::values::Query;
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
        if self
            .assumed_conditions(value)
            .any(|condition| self.counts_one_bit(condition, value, or_zero))
        {
            return true;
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
            Op::Phi => inner.phi_is_power_of_two(value, or_zero),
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

    /// Whether `condition` is `ctpop(value) == 1`, or with `or_zero`, `ctpop(value) < 2`.
    fn counts_one_bit(self, condition: Value, value: Value, or_zero: bool) -> bool {
        self.comparison(condition).is_some_and(|test| {
            let counts = Intrinsic::behind(self.query.func, test.left)
                == Some((Intrinsic::CountOnes, &[value]));
            counts
                && match (test.predicate, self.int(test.right).and_then(Int::to_u64)) {
                    (IntPredicate::Eq, Some(1)) => true,
                    (IntPredicate::Ult, Some(2)) => or_zero,
                    _ => false,
                }
        })
    }

    fn phi_is_power_of_two(self, phi: Value, or_zero: bool) -> bool {
        if let Some(Recurrence { op: BinaryOp::Shl | BinaryOp::LShr, flags, start, .. }) =
            self.recurrence(phi)
        {
            // What is assumed here need not have held when the loop began.
            let anywhere = Probe { query: Query { at: None, ..self.query }, ..self };
            return (or_zero || flags.intersects(NO_WRAP | Flags::EXACT))
                && anywhere.is_power_of_two(start, or_zero);
        }
        // Going on through a second phi would go round and round a loop.
        self.deeper().is_some()
            && self
                .shallow()
                .incoming(phi)
                .all(|(value, edge)| edge.is_power_of_two(value, or_zero))
    }
}
