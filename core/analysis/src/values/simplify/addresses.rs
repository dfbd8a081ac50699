//! `getelementptr`.

use phiscope_ir::{BinaryOp, CastOp, Flags, Type, Value};

use super::Simplifier;
use crate::underlying_object;
use crate::values::matchers::Matchers;

impl Simplifier<'_> {
    pub(super) fn address(self, source: Type, ty: Type, operands: &[Value]) -> Option<Value> {
        let (&base, indices) = operands.split_first()?;
        let stride = || self.context().alloc_size(source);
        Some(match *indices {
            // p + poison → poison
            _ if operands.iter().any(|&it| self.is_poison(it)) => self.context().poison(ty),
            // undef + i → undef
            _ if self.is_undef(base) => self.context().undef(ty),
            _ if self.type_of(base) != ty => return None,
            // p + 0 → p
            _ if indices.iter().all(|&it| self.is_zero(it)) => base,
            // p + i → p if the elements take up no room
            [_] if stride() == Some(0) => base,
            // p + (q - p) → q if both point into one object
            [index] => {
                let (end, start) = self.binary(BinaryOp::Sub, self.in_bytes(index, stride()?)?)?;
                let (end, func) = (self.cast(CastOp::PtrToInt, end)?, self.query.func);
                (self.cast(CastOp::PtrToInt, start) == Some(base)
                    && self.width(index) == self.width(base)
                    && self.type_of(end) == ty
                    && underlying_object(func, end) == underlying_object(func, base))
                .then_some(end)?
            }
            _ => return None,
        })
    }

    /// The number of bytes that was divided by `stride`, with nothing left over, to give `index`.
    fn in_bytes(self, index: Value, stride: u64) -> Option<Value> {
        if stride == 1 {
            return Some(index);
        }
        let (op, bytes, by) = self.any_binary(index)?;
        let by = self.int(by)?.to_u64()?;
        let divides = match op {
            BinaryOp::SDiv => by == stride,
            BinaryOp::AShr => stride.is_power_of_two() && by == stride.ilog2().into(),
            _ => false,
        };
        (divides && self.has_flag(index, Flags::EXACT)).then_some(bytes)
    }
}
