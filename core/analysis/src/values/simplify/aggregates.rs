//! Reading and writing the members of structs, arrays and vectors.

use phiscope_ir::{BinaryOp, CompoundType, InstData, Int, Op, Value};

use super::Simplifier;
use super::law::opcodes::{EXTRACT_ELEMENT, EXTRACT_VALUE, INSERT_ELEMENT, INSERT_VALUE};
use super::law::{Row, procedure};
use crate::operation;
use crate::values::facts::Flaw;
use crate::values::fold::{member, member_count};
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::{Matchers, both_orders};

/// How many insertions are looked through. Unreachable code can make them a cycle.
const MAX_CHAIN_LENGTH: usize = 64;

pub(super) const LAWS: &[Row] = &[
    procedure(
        "extract-inserted",
        EXTRACT_VALUE,
        "it reads the member that was inserted earlier",
        |simplifier, data| {
            let Op::ExtractValue(path) = data.op else { return None };
            simplifier.inserted_member(data.operands[0], &simplifier.context()[path])
        },
    ),
    procedure(
        "extract-product-with-one",
        EXTRACT_VALUE,
        "multiplying by 1 changes nothing and never overflows",
        |simplifier, data| {
            let Op::ExtractValue(path) = data.op else { return None };
            simplifier.product_with_one(data.operands[0], &simplifier.context()[path])
        },
    ),
    procedure(
        "lane-past-the-end",
        EXTRACT_ELEMENT | INSERT_ELEMENT,
        "the index is past the end of the vector, or may be taken to be",
        |simplifier, data| {
            let is_past = simplifier.is_past_the_end(data.operands[0], *data.operands.last()?);
            is_past.then(|| simplifier.context().poison(data.ty))
        },
    ),
    procedure(
        "extract-known-lane",
        EXTRACT_ELEMENT,
        "that is the value that was put in this lane",
        |simplifier, data| simplifier.lane(data.operands[0], data.operands[1]),
    ),
    procedure(
        "insert-undef",
        INSERT_VALUE | INSERT_ELEMENT,
        "the inserted value is undef or poison, so the old member may stay",
        |simplifier, data| {
            simplifier.yields_to(data.operands[1], data.operands[0]).then(|| data.operands[0])
        },
    ),
    procedure(
        "insert-back",
        INSERT_VALUE | INSERT_ELEMENT,
        "it puts a member back in the place that it was read from",
        |simplifier, data| simplifier.put_back(data),
    ),
    procedure(
        "insert-into-splat",
        INSERT_ELEMENT,
        "every lane already holds the inserted constant",
        |simplifier, data| {
            (simplifier.splat(data.operands[0]) == Some(data.operands[1])).then(|| data.operands[0])
        },
    ),
];

impl Simplifier<'_> {
    /// Reading what was just inserted gives the inserted value.
    fn inserted_member(self, mut whole: Value, path: &[u32]) -> Option<Value> {
        for _ in 0..MAX_CHAIN_LENGTH {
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

    /// Whether `old` is undef or poison, and so may become `other`.
    fn yields_to(self, old: Value, other: Value) -> bool {
        self.is_poison(old) || self.is_undef(old) && self.facts().is_never(Flaw::Poison, other)
    }

    /// The vector or aggregate that the inserted member was read from, if that is the result.
    fn put_back(self, insert: &InstData) -> Option<Value> {
        let (whole, new) = (insert.operands[0], insert.operands[1]);
        let read = match insert.op {
            Op::InsertValue(path) => self.made_by(Op::ExtractValue(path), new)?,
            _ => self
                .made_by(Op::ExtractElement, new)
                .filter(|read| read.operands[1] == insert.operands[2])?,
        };
        let source = read.operands[0];
        // An undef may be the rest of the source.
        (self.type_of(source) == insert.ty && (source == whole || self.yields_to(whole, source)))
            .then_some(source)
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
            return insert.map(|it| it.operands[1]).or_else(|| self.in_every_lane(vector));
        };
        let &CompoundType::Vector { len, .. } = self.context().compound(self.type_of(vector))?
        else {
            return None;
        };
        // A scalable vector may or may not have the lanes beyond `len`.
        if let Some(everywhere) = self.in_every_lane(vector).filter(|_| lane < len.into()) {
            return Some(everywhere);
        }
        for _ in 0..MAX_CHAIN_LENGTH {
            let Some(data) = operation(func, vector) else {
                let is_there =
                    lane < len.into() || member_count(func, self.type_of(vector)).is_some();
                return member(func, vector, lane).filter(|_| is_there);
            };
            (vector, lane) = match (data.op, &data.operands[..]) {
                (Op::InsertElement, &[_, new, at]) if self.int(at)?.to_u64()? == lane => {
                    return Some(new);
                }
                (Op::InsertElement, &[rest, ..]) => (rest, lane),
                (Op::ShuffleVector, &[.., mask]) if self.is_undef(member(func, mask, lane)?) => {
                    return Some(self.context().poison(self.lane_type(vector)));
                }
                (Op::Binary(BinaryOp::Add), &[x, y]) if self.is_zero(member(func, y, lane)?) => {
                    (x, lane)
                }
                (Op::ShuffleVector, &[a, b, mask]) => self.shuffle_source([a, b], mask, lane)?,
                _ => return None,
            };
        }
        None
    }

    /// The value that each lane of `vector` holds, unless that lane is poison.
    fn in_every_lane(self, vector: Value) -> Option<Value> {
        let Some(shuffle) = self.made_by(Op::ShuffleVector, vector) else {
            let undef = || self.context().undef(self.lane_type(vector));
            return self.is_undef(vector).then(undef).or_else(|| self.splat(vector));
        };
        let insert = self.made_by(Op::InsertElement, shuffle.operands[0])?;
        (self.is_zero(shuffle.operands[2]) && self.is_zero(insert.operands[2]))
            .then(|| insert.operands[1])
    }
}
