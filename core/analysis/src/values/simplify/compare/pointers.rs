//! Comparisons of pointers.

use phiscope_ir::{IntPredicate, Op, Value};

use crate::values::matchers::{Comparison, Matchers};
use crate::values::offsets::{Address, compare_offsets, object_size};
use crate::values::simplify::Simplifier;

impl Simplifier<'_> {
    pub(super) fn compare_pointers(self, asked: Comparison) -> Option<bool> {
        // p + 4 > p → true
        compare_offsets(self.query.func, asked).or_else(|| {
            let are_apart =
                asked.predicate.is_equality() && self.are_apart(asked.left, asked.right)?;
            are_apart.then_some(asked.predicate == IntPredicate::Ne)
        })
    }

    /// A stack slot overlaps no other object. But the end of one may be the start of the next.
    fn are_apart(self, x: Value, y: Value) -> Option<bool> {
        let func = self.func();
        let (x, y) = (Address::of(func, x, false)?, Address::of(func, y, false)?);
        let is_slot = |it: &Address| {
            func.definition(it.base).is_some_and(|it| matches!(it.op, Op::Alloca { .. }))
        };
        let size = |it: &Address| object_size(func, it.base).filter(|&size| size > 0);
        let (x_size, y_size) = (size(&x)?, size(&y)?);
        // If the two were equal, one base would lie this far into the other's object.
        let distance = &x.offset - &y.offset;
        let room = if distance.is_negative() { y_size } else { x_size };
        Some(x.base != y.base && (is_slot(&x) || is_slot(&y)) && distance.abs().to_u64()? < room)
    }
}
