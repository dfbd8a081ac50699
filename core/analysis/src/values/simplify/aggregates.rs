//! Reading and writing the members of structs, arrays and vectors.

use phiscope_ir::{BinaryOp, InstData, Int, Op, Value};

use super::Simplifier;
use crate::values::facts::Flaw;
use crate::values::fold::{member, member_count};
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::{Matchers, both_orders};

/// How many insertions are looked through. Unreachable code can make them a cycle.
const LONGEST_CHAIN: usize = 64;

impl Simplifier<'_> {
    pub(super) fn aggregate(self, data: &InstData) -> Option<Value> {
        match (data.op, &data.operands[..]) {
            (Op::ExtractValue(path), &[whole]) => {
                let path = &self.context()[path];
                self.inserted_member(whole, path).or_else(|| self.product_with_one(whole, path))
            }
            (Op::InsertValue(path), &[whole, new]) => {
                let source = self.made_by(Op::ExtractValue(path), new).map(|it| it.operands[0]);
                self.inserted(whole, new, source)
            }
            (Op::ExtractElement, &[vector, index]) | (Op::InsertElement, &[vector, _, index])
                if self.is_past_the_end(vector, index) =>
            {
                Some(self.context().poison(data.ty))
            }
            (Op::ExtractElement, &[vector, index]) => self.lane(vector, index),
            (Op::InsertElement, &[vector, new, index]) => {
                let read =
                    self.made_by(Op::ExtractElement, new).filter(|it| it.operands[1] == index);
                self.inserted(vector, new, read.map(|it| it.operands[0]))
            }
            (Op::ShuffleVector, &[a, b, mask]) => self.shuffled(data, [a, b], mask),
            _ => None,
        }
    }

    /// Reading what was just inserted gives the inserted value.
    fn inserted_member(self, mut whole: Value, path: &[u32]) -> Option<Value> {
        for _ in 0..LONGEST_CHAIN {
            let insert = self.query.func.definition(whole)?;
            let Op::InsertValue(written) = insert.op else { return None };
            let written = &self.context()[written];
            if written.iter().zip(path).all(|(a, b)| a == b) {
                return (written == path).then(|| insert.operands[1]);
            }
            whole = insert.operands[0];
        }
        None
    }

    /// `umul.with.overflow(a, 1)` is `{a, false}`.
    fn product_with_one(self, pair: Value, path: &[u32]) -> Option<Value> {
        let product = Intrinsic::WithOverflow { op: BinaryOp::Mul, signed: false };
        let (_, factors) = Intrinsic::behind(self.query.func, pair).filter(|it| it.0 == product)?;
        let (a, _) = both_orders(factors[0], factors[1]).find(|it| self.is_one(it.1))?;
        Some(if path == [0] { a } else { self.truth(a, false) })
    }

    /// `source` is what `new` was read from, if it was read at the place where it now goes.
    fn inserted(self, whole: Value, new: Value, source: Option<Value>) -> Option<Value> {
        let yields_to = |old, other| {
            self.is_poison(old) || self.is_undef(old) && self.facts().is_never(Flaw::Poison, other)
        };
        match source.filter(|&it| self.type_of(it) == self.type_of(whole)) {
            // Inserting undef may leave the old member.
            _ if yields_to(new, whole) => Some(whole),
            // Putting a member back changes nothing, and undef may be the rest of its source.
            Some(source) if source == whole || yields_to(whole, source) => Some(source),
            _ => None,
        }
    }

    fn is_past_the_end(self, vector: Value, index: Value) -> bool {
        let lanes = member_count(self.query.func, self.type_of(vector));
        self.is_undef(index)
            || self
                .int(index)
                .zip(lanes)
                .is_some_and(|(it, lanes)| it.to_u64().is_none_or(|it| it >= lanes))
    }

    /// The value in a lane, followed back through insertions and shuffles.
    fn lane(self, mut vector: Value, index: Value) -> Option<Value> {
        let func = self.query.func;
        let Some(mut lane) = self.int(index).and_then(Int::to_u64) else {
            let insert =
                self.made_by(Op::InsertElement, vector).filter(|it| it.operands[2] == index);
            return insert.map(|it| it.operands[1]).or_else(|| self.splat(vector));
        };
        for _ in 0..LONGEST_CHAIN {
            let Some(data) = func.definition(vector) else { return member(func, vector, lane) };
            (vector, lane) = match (data.op, &data.operands[..]) {
                (Op::InsertElement, &[_, new, at]) if self.int(at)?.to_u64()? == lane => {
                    return Some(new);
                }
                (Op::InsertElement, &[rest, ..]) => (rest, lane),
                (Op::ShuffleVector, &[a, b, mask]) => self.shuffle_source([a, b], mask, lane)?,
                _ => return None,
            };
        }
        None
    }

    /// The vector and lane that a shuffle puts in `lane`.
    fn shuffle_source(self, inputs: [Value; 2], mask: Value, lane: u64) -> Option<(Value, u64)> {
        let func = self.query.func;
        let count = member_count(func, self.type_of(inputs[0]))?;
        let index = self.int(member(func, mask, lane)?)?.to_u64()?;
        Some((inputs[usize::from(index >= count)], index.checked_rem(count)?))
    }

    /// Shuffles that leave every lane of one vector where it began give that vector.
    fn shuffled(self, data: &InstData, inputs: [Value; 2], mask: Value) -> Option<Value> {
        if self.is_undef(mask) {
            return Some(self.context().poison(data.ty));
        }
        let origin = |lane| {
            let earlier = |&(vector, lane): &(Value, u64)| {
                let [a, b, mask] = self.made_by(Op::ShuffleVector, vector)?.operands[..] else {
                    return None;
                };
                self.shuffle_source([a, b], mask, lane)
            };
            let trail = std::iter::successors(self.shuffle_source(inputs, mask, lane), earlier);
            trail.take(super::BUDGET as usize).last().filter(|it| it.1 == lane).map(|it| it.0)
        };
        let vector = origin(0).filter(|&it| self.type_of(it) == data.ty)?;
        (1..member_count(self.query.func, data.ty)?)
            .all(|lane| origin(lane) == Some(vector))
            .then_some(vector)
    }
}
