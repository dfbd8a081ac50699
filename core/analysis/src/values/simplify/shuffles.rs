//! `shufflevector`.

use phiscope_ir::{ConstKind, InstData, Int, Op, Value};

use super::Simplifier;
use super::law::opcodes::SHUFFLE;
use super::law::{Row, procedure};
use crate::values::fold::{build, member, member_count};
use crate::values::matchers::Matchers;

pub(super) const LAWS: &[Row] = &[
    procedure("shuffle-undef-mask", SHUFFLE, "the mask chooses no lane", |simplifier, data| {
        simplifier.is_undef(data.operands[2]).then(|| simplifier.context().poison(data.ty))
    }),
    procedure(
        "shuffle-constant-lanes",
        SHUFFLE,
        "every lane that it chooses is a constant",
        |simplifier, data| simplifier.constant_shuffle(data),
    ),
    procedure(
        "shuffle-splat",
        SHUFFLE,
        "it shuffles a vector whose lanes are all the same",
        |simplifier, data| {
            let vector = simplifier.only_input(data)?;
            let is_shuffled = simplifier.made_by(Op::ShuffleVector, vector).is_some();
            (is_shuffled && simplifier.is_splat(vector)).then_some(vector)
        },
    ),
    procedure("shuffle-in-place", SHUFFLE, "every lane ends where it began", |simplifier, data| {
        simplifier.unshuffled(data)
    }),
];

impl Simplifier<'_> {
    /// Whether all the lanes of `vector` are the same.
    pub(super) fn is_splat(self, vector: Value) -> bool {
        let Some(data) = self.query.func.definition(vector) else {
            return self.is_poison(vector) || self.splat(vector).is_some();
        };
        match data.op {
            Op::ShuffleVector => self.int(data.operands[2]).is_some(),
            Op::Binary(_) => self
                .nested()
                .is_some_and(|inner| data.operands.iter().all(|&operand| inner.is_splat(operand))),
            _ => false,
        }
    }

    /// The one input that a shuffle takes its lanes from. Its other lanes are poison.
    fn only_input(self, shuffle: &InstData) -> Option<Value> {
        let [a, b, mask] = shuffle.operands[..] else { return None };
        let Some(count) = member_count(self.query.func, self.type_of(a)) else { return Some(a) };
        let uses_only = |second: bool| {
            let is_from = |index: Value| {
                self.is_undef(index)
                    || self
                        .int(index)
                        .and_then(Int::to_u64)
                        .is_some_and(|index| (index >= count) == second)
            };
            self.each_lane(mask, &is_from)
        };
        match () {
            _ if self.is_poison(b) || uses_only(false) => Some(a),
            _ => (self.is_poison(a) || uses_only(true)).then_some(b),
        }
    }

    /// The shuffle takes lanes only from a constant, or only the lane that holds an inserted one.
    fn constant_shuffle(self, data: &InstData) -> Option<Value> {
        let (func, [a, b, mask]) = (self.query.func, [0, 1, 2].map(|index| data.operands[index]));
        let inserted = |vector, lane| {
            let insert = self.made_by(Op::InsertElement, vector)?;
            (self.int(insert.operands[2])?.to_u64()? == lane).then(|| insert.operands[1])
        };
        if member_count(func, data.ty).is_none() {
            let lane = inserted(a, 0).filter(|_| self.is_zero(mask))?;
            return Some(func.context.constant(data.ty, ConstKind::Splat(lane.as_const()?)));
        }
        let input = self.only_input(data)?;
        build(func, data.ty, |lane| {
            if self.is_undef(member(func, mask, lane)?) {
                // The lane is poison. Where the input is a constant, LLVM writes undef.
                let ty = self.lane_type(input);
                return Some(if input.is_const() {
                    func.context.undef(ty)
                } else {
                    func.context.poison(ty)
                });
            }
            let (vector, lane) = self.shuffle_source([a, b], mask, lane)?;
            if input.is_const() { member(func, vector, lane) } else { inserted(vector, lane) }
        })
    }

    /// The vector and lane that a shuffle puts in `lane`.
    pub(super) fn shuffle_source(
        self,
        inputs: [Value; 2],
        mask: Value,
        lane: u64,
    ) -> Option<(Value, u64)> {
        let func = self.query.func;
        let count = member_count(func, self.type_of(inputs[0]))?;
        let index = self.int(member(func, mask, lane)?)?.to_u64()?;
        Some((inputs[usize::from(index >= count)], index.checked_rem(count)?))
    }

    /// Shuffles that leave every lane of one vector where it began give that vector.
    fn unshuffled(self, data: &InstData) -> Option<Value> {
        let (inputs, mask) = ([data.operands[0], data.operands[1]], data.operands[2]);
        let origin = |lane| {
            let earlier = |&(vector, lane): &(Value, u64)| {
                let [a, b, mask] = self.made_by(Op::ShuffleVector, vector)?.operands[..] else {
                    return None;
                };
                self.shuffle_source([a, b], mask, lane)
            };
            let trail = std::iter::successors(self.shuffle_source(inputs, mask, lane), earlier);
            trail
                .take(super::MAX_RECURSION as usize)
                .last()
                .filter(|it| it.1 == lane)
                .map(|it| it.0)
        };
        let vector = origin(0).filter(|&it| self.type_of(it) == data.ty)?;
        (1..member_count(self.query.func, data.ty)?)
            .all(|lane| origin(lane) == Some(vector))
            .then_some(vector)
    }

    /// Whether `data` is a shuffle that takes each lane from the same lane of one input.
    pub(super) fn is_blend(self, data: &InstData) -> bool {
        let func = self.query.func;
        let (Op::ShuffleVector, &[a, _, mask]) = (data.op, &data.operands[..]) else {
            return false;
        };
        let count = member_count(func, data.ty)
            .filter(|_| self.type_of(a) == data.ty && !self.is_undef(mask));
        count.is_some_and(|count| {
            (0..count).all(|lane| {
                let from = member(func, mask, lane).and_then(|from| func.int(from)?.to_u64());
                from.is_none_or(|from| from % count == lane)
            })
        })
    }
}
