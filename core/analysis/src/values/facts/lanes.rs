//! Following the lanes of a vector, so that a question about one lane ignores the others
//! (LLVM's demanded elements).

use phiscope_ir::{BinaryOp, ConstKind, Flags, Int, Op, Value};
use smallvec::{SmallVec, smallvec};

use super::Probe;
use crate::values::KnownBits;
use crate::values::fold::{member, member_count};
use crate::values::matchers::Matchers;

/// Every lane, even of a vector that has more than 64.
pub(super) const ALL: u64 = u64::MAX;

/// A shuffle that makes more lanes than this is not looked through.
const MAX_LENGTH: u64 = 1024;

type Sources<'a> = SmallVec<[(Value, Probe<'a>); 2]>;

fn only(lane: u64) -> u64 {
    if lane < 64 { 1 << lane } else { ALL }
}

impl<'a> Probe<'a> {
    fn wants(self, lane: u64) -> bool {
        self.lanes == ALL || lane < 64 && self.lanes >> lane & 1 == 1
    }

    fn in_lanes(self, lanes: u64) -> Probe<'a> {
        Probe { lanes, ..self }
    }

    pub(super) fn in_all_lanes(self) -> Probe<'a> {
        self.in_lanes(ALL)
    }

    /// If `value` is a constant vector or only moves lanes: the values that the lanes in question
    /// come from, each with a probe for its own lanes. Poison lanes of a constant are left out.
    pub(super) fn lane_sources(self, value: Value) -> Option<Sources<'a>> {
        let func = self.query.func;
        match func.context.const_kind(value) {
            Some(&ConstKind::Splat(lane)) => return Some(smallvec![(lane.into(), self)]),
            Some(ConstKind::Aggregate(lanes)) => {
                let wanted = (0..).zip(lanes).filter(|&(index, _)| self.wants(index));
                let lanes = wanted.map(|(_, &lane)| (lane.into(), self));
                return Some(lanes.filter(|&(lane, _)| !func.is_poison(lane)).collect());
            }
            _ => {}
        }
        let data = func.definition(value)?;
        let count = || member_count(func, func.type_of(data.operands[0]));
        let lane_at = |index| self.int(index)?.to_u64().filter(|&lane| Some(lane) < count());
        let mut sources: Sources = match (data.op, &data.operands[..]) {
            (Op::ExtractElement, &[vector, index]) => {
                smallvec![(vector, self.in_lanes(lane_at(index).map_or(ALL, only)))]
            }
            (Op::InsertElement, &[vector, new, index]) => match lane_at(index).zip(count()) {
                Some((lane, count @ ..=64)) => {
                    let others = self.lanes & (ALL >> (64 - count)) & !only(lane);
                    let own = self.in_lanes(if self.wants(lane) { ALL } else { 0 });
                    smallvec![(new, own), (vector, self.in_lanes(others))]
                }
                _ => smallvec![(new, self.in_all_lanes()), (vector, self)],
            },
            (Op::ShuffleVector, &[a, b, mask]) => {
                let (count, mut lanes) = (count()?, [0, 0]);
                let length = member_count(func, data.ty).filter(|&length| length <= MAX_LENGTH)?;
                for lane in (0..length).filter(|&lane| self.wants(lane)) {
                    let from = self.int(member(func, mask, lane)?)?.to_u64()?;
                    lanes[usize::from(from >= count)] |= only(from.checked_rem(count)?);
                }
                smallvec![(a, self.in_lanes(lanes[0])), (b, self.in_lanes(lanes[1]))]
            }
            _ => return None,
        };
        sources.retain(|(_, probe)| probe.lanes != 0);
        Some(sources)
    }

    /// The bits of a `bitcast` that joins narrow lanes of `source` into lanes of `width` bits.
    pub(super) fn joined_bits(self, source: Value, width: u32) -> Option<KnownBits> {
        let (func, narrow) = (self.query.func, self.width(source)?);
        let count = member_count(func, func.type_of(source)).filter(|&count| count <= 64)?;
        let parts = u64::from(width.is_multiple_of(narrow).then_some(width / narrow)?);
        let mut known = KnownBits::constant(&Int::zero(width));
        for part in 0..parts {
            let wanted = (0..count / parts).filter(|&lane| self.wants(lane));
            let lanes = wanted.fold(0, |all, lane| all | only(lane * parts + part));
            let place = if func.context.data_layout.big_endian { parts - 1 - part } else { part };
            let bits = self.in_lanes(lanes).bits(source);
            let placed = bits.map_filling(|bits| bits.zext(width).shl(place as u32 * narrow));
            known = known.binary(BinaryOp::Or, Flags::empty(), &placed);
        }
        Some(known)
    }
}
