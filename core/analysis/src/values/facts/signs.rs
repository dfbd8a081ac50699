//! How many copies of its sign bit a value starts with (LLVM's `ComputeNumSignBits`).

use phiscope_ir::{BinaryOp, CastOp, Op, Value};

use super::Probe;
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::Matchers;

/// A phi with more entries than this is judged by its known bits alone.
const MAX_PHI_ENTRIES: usize = 4;

impl Probe<'_> {
    pub fn sign_bits(self, value: Value) -> u32 {
        let counted = self.counted_sign_bits(value).unwrap_or(1);
        counted.max(self.bits(value).sign_bits()).min(self.width_of(value))
    }

    fn counted_sign_bits(self, value: Value) -> Option<u32> {
        use BinaryOp::*;
        if let Some(sources) = self.deeper()?.lane_sources(value) {
            return sources.into_iter().map(|(source, probe)| probe.sign_bits(source)).min();
        }
        let (data, inner) = self.enter(value)?;
        let is_bit = |index: usize| inner.bits(data.operands[index]).max(false).is_one();
        let width = self.width_of(value);
        let of = |index: usize| inner.sign_bits(data.operands[index]);
        let fewest = |a, b| Some(of(a)).filter(|&count| count > 1).map(|count| count.min(of(b)));
        let constant = || self.int(data.operands[1]);
        let amount = || constant()?.to_u64().filter(|&it| it < width.into()).map(|it| it as u32);
        let positive = || constant().filter(|it| !it.is_negative() && !it.is_zero());
        match data.op {
            Op::Cast(CastOp::SExt) => Some(of(0) + width - self.width_of(data.operands[0])),
            Op::Cast(CastOp::Trunc) => of(0).checked_sub(self.width_of(data.operands[0]) - width),
            Op::Binary(AShr) => Some(of(0) + amount().unwrap_or(0)),
            Op::Binary(Shl) => amount().and_then(|amount| of(0).checked_sub(amount)),
            Op::Binary(And | Or | Xor) => fewest(0, 1),
            // These give 0 or -1.
            Op::Binary(Add) if self.is_all_ones(data.operands[1]) && is_bit(0) => Some(width),
            Op::Binary(Sub) if self.is_zero(data.operands[0]) && is_bit(1) => Some(width),
            // A carry can use up one.
            Op::Binary(Add | Sub) => Some(fewest(0, 1)? - 1),
            // A product needs as many bits as its factors together.
            Op::Binary(Mul) => (of(0) + of(1)).checked_sub(width + 1),
            Op::Binary(SDiv) => positive().map(|it| of(0) + width - 1 - it.leading_zeros()),
            Op::Binary(SRem) => {
                Some(of(0).max(positive().map_or(1, |it| it.plus(-1).leading_zeros())))
            }
            Op::Select => fewest(1, 2),
            Op::Phi if data.operands.len() <= MAX_PHI_ENTRIES => {
                inner.incoming(value).try_fold(width, |fewest, (value, edge)| {
                    Some(fewest.min(edge.sign_bits(value))).filter(|&count| count > 1)
                })
            }
            Op::Call(_) => match Intrinsic::called_by(self.query.func, data)?.0 {
                Intrinsic::MinMax(_) => fewest(0, 1),
                Intrinsic::Abs => Some(of(0) - 1),
                _ => None,
            },
            _ => None,
        }
    }
}
