//! Sets of integers that are one unbroken stretch of the number circle, as in LLVM's
//! `ConstantRange`.

mod arithmetic;

use std::cmp::{max_by, min_by};

use phiscope_ir::{Int, IntPredicate};
use smallvec::{SmallVec, smallvec};

use super::KnownBits;

/// From `lower` up to but not including `upper`, wrapping if need be: in 8 bits, `[250, 2)`
/// holds 250 to 255, 0 and 1. Equal bounds mean no value if zero, and every value if all ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    lower: Int,
    upper: Int,
}

/// Stretches that do not wrap, each as its first and last value.
type Pieces = SmallVec<[(Int, Int); 4]>;

impl Range {
    /// Equal bounds go all the way round.
    pub fn new(lower: Int, upper: Int) -> Range {
        if lower == upper { Range::full(lower.bits()) } else { Range { lower, upper } }
    }

    pub fn inclusive(first: Int, last: &Int) -> Range {
        Range::new(first, last.plus(1))
    }

    pub fn full(bits: u32) -> Range {
        Range { lower: Int::all_ones(bits), upper: Int::all_ones(bits) }
    }

    pub fn empty(bits: u32) -> Range {
        Range { lower: Int::zero(bits), upper: Int::zero(bits) }
    }

    pub fn single(value: &Int) -> Range {
        Range::inclusive(value.clone(), value)
    }

    /// Exactly the `x` for which `x predicate constant` holds.
    pub fn exact_region(predicate: IntPredicate, constant: &Int) -> Range {
        Range::allowed_region(predicate, &Range::single(constant))
    }

    /// The `x` for which `x predicate y` holds for *some* `y` in `other`.
    pub fn allowed_region(predicate: IntPredicate, other: &Range) -> Range {
        use IntPredicate::*;
        let (bits, signed) = (other.bits(), predicate.is_signed());
        if other.is_empty() {
            return other.clone();
        }
        let least = Range::full(bits).min(signed);
        match predicate {
            Eq => other.clone(),
            Ne if other.as_single().is_some() => other.inverse(),
            Ne => Range::full(bits),
            Ule | Sle => Range::inclusive(least, &other.max(signed)),
            Uge | Sge => Range::new(other.min(signed), least),
            Ult | Slt => Range::new(other.max(signed), least).inverse(),
            Ugt | Sgt => Range::inclusive(least, &other.min(signed)).inverse(),
        }
    }

    /// The `x` for which `x predicate y` holds for *every* `y` in `other`.
    pub fn satisfying_region(predicate: IntPredicate, other: &Range) -> Range {
        Range::allowed_region(predicate.inverse(), other).inverse()
    }

    /// From the least to the greatest value that has these bits.
    pub fn from_known_bits(known: &KnownBits, signed: bool) -> Range {
        Range::inclusive(known.min(signed), &known.max(signed))
    }

    /// The leading bits that all its values share.
    pub fn known_bits(&self) -> KnownBits {
        if self.is_empty() {
            return KnownBits::unknown(self.bits());
        }
        let (min, max) = (self.min(false), self.max(false));
        let shared = Int::high_bits(self.bits(), (&min ^ &max).leading_zeros());
        KnownBits { zeros: &!&min & &shared, ones: &min & &shared }
    }

    pub fn bits(&self) -> u32 {
        self.lower.bits()
    }

    pub fn lower(&self) -> &Int {
        &self.lower
    }

    pub fn upper(&self) -> &Int {
        &self.upper
    }

    pub fn is_empty(&self) -> bool {
        self.lower == self.upper && self.lower.is_zero()
    }

    pub fn is_full(&self) -> bool {
        self.lower == self.upper && !self.lower.is_zero()
    }

    pub fn as_single(&self) -> Option<&Int> {
        (self.lower.plus(1) == self.upper).then_some(&self.lower)
    }

    /// How many values it holds, or `None` if that is 2⁶⁴ or more.
    pub fn size(&self) -> Option<u64> {
        self.wide_size().to_u64()
    }

    /// One bit wider than the values, so that the size of a full range fits.
    fn wide_size(&self) -> Int {
        let bits = self.bits();
        if self.is_full() {
            return Int::signed_min(bits + 1);
        }
        (&self.upper - &self.lower).zext(bits + 1)
    }

    /// Whether it runs from the greatest value round to the least, under this reading.
    pub fn wraps(&self, signed: bool) -> bool {
        let descends = if signed { IntPredicate::Sgt } else { IntPredicate::Ugt };
        self.lower != self.upper && descends.holds(&self.lower, &self.upper.plus(-1))
    }

    /// Meaningless for an empty range.
    pub fn min(&self, signed: bool) -> Int {
        match (self.is_full() || self.wraps(signed), signed) {
            (false, _) => self.lower.clone(),
            (true, true) => Int::signed_min(self.bits()),
            (true, false) => Int::zero(self.bits()),
        }
    }

    /// Meaningless for an empty range.
    pub fn max(&self, signed: bool) -> Int {
        if self.is_full() || self.wraps(signed) { !&self.min(signed) } else { self.upper.plus(-1) }
    }

    pub fn contains(&self, value: &Int) -> bool {
        self.is_full() || (value - &self.lower).unsigned_cmp(&(&self.upper - &self.lower)).is_lt()
    }

    pub fn contains_range(&self, other: &Range) -> bool {
        self.inverse().is_disjoint(other)
    }

    pub fn is_disjoint(&self, other: &Range) -> bool {
        // Two arcs that meet have the start of one inside the other.
        self.is_empty()
            || other.is_empty()
            || !(self.contains(&other.lower) || other.contains(&self.lower))
    }

    /// Every value that it does not hold.
    pub fn inverse(&self) -> Range {
        if self.is_full() {
            return Range::empty(self.bits());
        }
        Range::new(self.upper.clone(), self.lower.clone())
    }

    /// The smallest range that holds every value in both.
    pub fn intersect(&self, other: &Range) -> Range {
        if self.contains_range(other) {
            return other.clone();
        } else if other.contains_range(self) {
            return self.clone();
        }
        let mut covers = covers(self.common_pieces(other));
        // Of two answers that are the same size, LLVM takes `other`, unless only that one wraps.
        let descends = |range: &Range| range.lower.unsigned_cmp(&range.upper).is_gt();
        let favourite = if descends(other) && !descends(self) { self } else { other };
        covers.sort_by_key(|cover| cover != favourite);
        smallest(self.bits(), covers, None)
    }

    /// The smallest range that holds every value in either.
    pub fn union(&self, other: &Range) -> Range {
        if self.contains_range(other) {
            return self.clone();
        } else if other.contains_range(self) {
            return other.clone();
        }
        smallest(self.bits(), covers(self.joint_pieces(other)), None)
    }

    /// Like [`Range::intersect`], but prefers an answer that does not wrap under this reading.
    pub fn intersect_as(&self, other: &Range, signed: bool) -> Range {
        smallest(self.bits(), covers(self.common_pieces(other)), Some(signed))
    }

    /// Like [`Range::union`], but prefers an answer that does not wrap under this reading.
    pub fn union_as(&self, other: &Range, signed: bool) -> Range {
        smallest(self.bits(), covers(self.joint_pieces(other)), Some(signed))
    }

    /// The values in both, if they are one stretch.
    pub fn exact_intersect(&self, other: &Range) -> Option<Range> {
        let covers = covers(self.common_pieces(other));
        (covers.len() <= 1).then(|| smallest(self.bits(), covers, None))
    }

    /// The values in either, if they are one stretch.
    pub fn exact_union(&self, other: &Range) -> Option<Range> {
        Some(self.inverse().exact_intersect(&other.inverse())?.inverse())
    }

    /// The smallest range that holds every value here that is not in `other`.
    pub fn without(&self, other: &Range) -> Range {
        self.intersect(&other.inverse())
    }

    /// The outcome of `x predicate y`, if it is the same for every `x` here and `y` in `other`.
    pub fn decides(&self, predicate: IntPredicate, other: &Range) -> Option<bool> {
        let never = |predicate| self.is_disjoint(&Range::allowed_region(predicate, other));
        if never(predicate.inverse()) { Some(true) } else { never(predicate).then_some(false) }
    }

    /// A predicate, constant and offset such that `x` is in the range exactly when
    /// `x + offset predicate constant`. The offset is zero wherever that is possible.
    pub fn as_icmp(&self) -> (IntPredicate, Int, Int) {
        use IntPredicate::*;
        let (Range { lower, upper }, zero) = (self, Int::zero(self.bits()));
        let (predicate, constant) = match () {
            _ if self.is_empty() => (Ult, &zero),
            _ if self.is_full() => (Uge, &zero),
            _ if self.as_single().is_some() => (Eq, lower),
            _ if upper.plus(1) == *lower => (Ne, upper),
            _ if lower.is_signed_min() => (Slt, upper),
            _ if lower.is_zero() => (Ult, upper),
            _ if upper.is_signed_min() => (Sge, lower),
            _ if upper.is_zero() => (Uge, lower),
            _ => return (Ult, upper - lower, -lower),
        };
        (predicate, constant.clone(), zero)
    }

    fn pieces(&self) -> Pieces {
        if self.is_empty() {
            Pieces::new()
        } else if self.wraps(false) {
            smallvec![(self.min(false), self.upper.plus(-1)), (self.lower.clone(), self.max(false))]
        } else {
            smallvec![(self.min(false), self.max(false))]
        }
    }

    fn joint_pieces(&self, other: &Range) -> Pieces {
        self.pieces().into_iter().chain(other.pieces()).collect()
    }

    fn common_pieces(&self, other: &Range) -> Pieces {
        let mut common = Pieces::new();
        for (first, last) in self.pieces() {
            for (other_first, other_last) in other.pieces() {
                let first = max_by(first.clone(), other_first, Int::unsigned_cmp);
                let last = min_by(last.clone(), other_last, Int::unsigned_cmp);
                if first.unsigned_cmp(&last).is_le() {
                    common.push((first, last));
                }
            }
        }
        common
    }
}

/// The ranges that hold all of `pieces`: one for each gap that can be left out.
fn covers(mut pieces: Pieces) -> SmallVec<[Range; 2]> {
    pieces.sort_by(|a, b| a.0.unsigned_cmp(&b.0));
    pieces.dedup_by(|next, kept| {
        let touches = next.0.unsigned_cmp(&kept.1).is_le() || next.0 == kept.1.plus(1);
        if touches && next.1.unsigned_cmp(&kept.1).is_gt() {
            kept.1 = next.1.clone();
        }
        touches
    });
    let count = pieces.len();
    (0..count)
        .map(|at| Range::inclusive(pieces[at].0.clone(), &pieces[(at + count - 1) % count].1))
        .filter(|cover| count == 1 || !cover.is_full())
        .collect()
}

fn smallest(bits: u32, covers: SmallVec<[Range; 2]>, signed: Option<bool>) -> Range {
    let wraps = |range: &Range| signed.is_some_and(|signed| range.wraps(signed));
    let order = |a: &Range, b: &Range| {
        wraps(a).cmp(&wraps(b)).then_with(|| a.wide_size().unsigned_cmp(&b.wide_size()))
    };
    covers.into_iter().min_by(order).unwrap_or_else(|| Range::empty(bits))
}
