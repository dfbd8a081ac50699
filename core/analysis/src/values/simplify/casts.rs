//! Casts.

use phiscope_ir::{BinaryOp, CastOp, Flags, Op, Type, Value};

use super::Simplifier;
use crate::values::fold::fold;
use crate::values::matchers::Matchers;

impl Simplifier<'_> {
    pub(super) fn converted(self, op: CastOp, x: Value, ty: Type) -> Option<Value> {
        use CastOp::*;
        let func = self.query.func;
        // A bitcast to the same type does nothing.
        if op == BitCast && self.type_of(x) == ty {
            return Some(x);
        }
        let Some(inner) = func.definition(x) else {
            return fold(func, Op::Cast(op), Flags::empty(), ty, &[x]);
        };
        let original = match (inner.op, op, &inner.operands[..]) {
            // There and back again, by way of a type that holds every value.
            (Op::Cast(ZExt | SExt), Trunc, &[a]) => a,
            (Op::Cast(FpExt), FpTrunc, &[a]) | (Op::Cast(BitCast), BitCast, &[a]) => a,
            (Op::Cast(IntToPtr), PtrToInt, &[a]) | (Op::Cast(PtrToInt), IntToPtr, &[a])
                if self.width(x) >= self.width(a) =>
            {
                a
            }
            // ptrtoint (p + (a - ptrtoint p)) → a
            (Op::GetElementPtr { source: Type::Int(8) }, PtrToInt, &[pointer, bytes]) => {
                let (a, start) = self.binary(BinaryOp::Sub, bytes)?;
                (self.cast(PtrToInt, start) == Some(pointer) && self.width(a) == self.width(x))
                    .then_some(a)?
            }
            _ => return None,
        };
        (self.type_of(original) == ty).then_some(original)
    }
}
