//! Tells two addresses apart by the distance between them.

use phiscope_ir::{Flags, InstData, IntPredicate, Op, Type};

use super::linear::{Extension, LinearAddress, Term};
use super::objects::is_start_of_object;
use super::{Alias, AliasQuery, Overlap, Reason, Span};
use crate::values::{Query, Range, is_known_non_zero, known_bits, range, simplify_data};

impl AliasQuery<'_> {
    /// `None` if neither address can be taken apart.
    pub(super) fn by_offsets(&mut self, first: Span, second: Span) -> Option<Alias> {
        let func = self.aliases.func;
        let from = LinearAddress::of(func, first.address)?;
        let to = LinearAddress::of(func, second.address).filter(|to| to.bits == from.bits)?;
        if (from.base, to.base) == (first.address, second.address) {
            return None;
        }
        // With the indices on the far side, `nuw` can show that it is the far side.
        if from.terms.len() > to.terms.len() {
            return Some(self.by_distance((second, &to), (first, &from)).mirrored());
        }
        Some(self.by_distance((first, &from), (second, &to)))
    }

    fn by_distance(
        &mut self,
        (first, from): (Span, &LinearAddress),
        (second, to): (Span, &LinearAddress),
    ) -> Alias {
        let func = self.aliases.func;
        let distance = self.subtract(to, from);
        let (constant, sizes) = (distance.constant, [first.size.bytes(), second.size.bytes()]);
        // The size of the access that starts first, if it ends before the other starts.
        let cleared =
            sizes[usize::from(constant < 0)].filter(|&size| size <= constant.unsigned_abs());
        if distance.terms.is_empty() {
            if constant == 0 {
                return self.compare(first.at(from.base), second.at(to.base));
            }
            let (near, far) = if constant < 0 { (to, from) } else { (from, to) };
            if cleared.is_some()
                && near.base != far.base
                && far.flags.contains(Flags::INBOUNDS)
                && far.constant > 0
                && near.constant >= 0
                && is_start_of_object(func, near.base)
            {
                return Alias::no(Reason::FurtherIn(far.constant.unsigned_abs()));
            }
        }

        let bases = self.compare(Span::anywhere_in(from.base), Span::anywhere_in(to.base));
        match bases.overlap {
            Overlap::Must => {}
            Overlap::Partial(_) => return Alias::may(Reason::UnknownObjects(from.base, to.base)),
            Overlap::No | Overlap::May => return bases,
        }
        let Some(term) = distance.terms.first() else {
            return match (cleared, sizes[usize::from(constant < 0)]) {
                (Some(_), _) => Alias::no(Reason::Distance(constant)),
                (None, None) => Alias::may(Reason::UnknownExtent(from.base)),
                (None, Some(_)) => Alias {
                    overlap: Overlap::Partial(Some(constant)),
                    reason: Reason::Distance(constant),
                },
            };
        };
        let reason = sizes[0].zip(sizes[1]).and_then(|(first, second)| {
            let sizes = [first.into(), second.into()];
            by_stride(&distance, sizes)
                .or_else(|| self.by_ranges(&distance, sizes))
                .or_else(|| self.by_least_step(&distance, sizes))
        });
        reason.map_or(Alias::may(Reason::UnknownIndex(term.index)), Alias::no)
    }

    /// `to − from`, without their bases. It keeps `nuw` if no part of it is negative.
    fn subtract(&self, to: &LinearAddress, from: &LinearAddress) -> LinearAddress {
        let constant = to.wrap(to.constant.wrapping_sub(from.constant));
        let mut distance = LinearAddress { constant, terms: to.terms.clone(), ..*to };
        let mut stays_positive = (0..=to.constant).contains(&from.constant);
        for &term in &from.terms {
            let is_alike = |other: &Term| {
                other.extension == term.extension && self.is_same_value(other.index, term.index)
            };
            let Some(position) = distance.terms.iter().position(is_alike) else {
                distance.terms.push(Term { scale: term.scale.wrapping_neg(), ..term });
                stays_positive = false;
                continue;
            };
            let other = distance.terms.remove(position);
            stays_positive &= (0..=other.scale).contains(&term.scale);
            let scale = to.wrap(other.scale.wrapping_sub(term.scale));
            distance.terms.extend((scale != 0).then_some(Term { scale, is_exact: false, ..term }));
        }
        distance.flags.set(Flags::NUW, stays_positive && to.flags.contains(Flags::NUW));
        distance
    }

    /// Bounds the distance by the least and the greatest value of each index.
    fn by_ranges(&self, distance: &LinearAddress, [first, second]: [i128; 2]) -> Option<Reason> {
        let reason = Reason::IndexRange(distance.terms[0].index);
        let (mut least, mut greatest) =
            (i128::from(distance.constant), i128::from(distance.constant));
        if distance.flags.contains(Flags::NUW) && least >= first {
            return Some(reason);
        }
        let (query, all) = (Query::new(self.aliases.func), 1_i128 << distance.bits);
        for term in &distance.terms {
            let signed = term.extension != Extension::Zero;
            let by_bits = Range::from_known_bits(&known_bits(query, term.index)?, signed);
            let values = range(query, term.index, signed)?.intersect_as(&by_bits, signed);
            let product = |bound: phiscope_ir::Int| {
                let bound =
                    if signed { i128::from(bound.to_i64()?) } else { bound.to_u64()?.into() };
                let product = bound * i128::from(term.scale);
                Some(if term.is_exact { product.clamp(-all / 2, all / 2) } else { product })
            };
            (!values.is_empty()).then_some(())?;
            let ends = [product(values.min(signed))?, product(values.max(signed))?];
            least = least.checked_add(ends[0].min(ends[1]))?;
            greatest = greatest.checked_add(ends[0].max(ends[1]))?;
        }
        // Addresses wrap, so the distance must also stay short of a whole turn.
        let is_after = least >= first && greatest <= all - second;
        let is_before = greatest <= -second && least >= first - all;
        (is_after || is_before).then_some(reason)
    }

    /// An index that is not zero, or two that differ, move an address by at least one element.
    fn by_least_step(
        &self,
        distance: &LinearAddress,
        [first, second]: [i128; 2],
    ) -> Option<Reason> {
        let (func, term) = (self.aliases.func, distance.terms[0]);
        let (constant, step) = (i128::from(distance.constant), i128::from(term.scale).abs());
        let cannot_wrap = |term: &Term| {
            let width = func.type_of(term.index).int_bits().unwrap_or(distance.bits);
            term.is_exact || width + step.ilog2() + 1 < distance.bits
        };
        if constant + step < first
            || constant - step > -second
            || !distance.terms.iter().all(cannot_wrap)
        {
            return None;
        }
        match distance.terms[1..] {
            [] => is_known_non_zero(Query::new(func), term.index)
                .then_some(Reason::IndexRange(term.index)),
            [other]
                if !self.across_iterations
                    && other.scale == term.scale.wrapping_neg()
                    && other.extension == term.extension
                    && func.type_of(other.index) == func.type_of(term.index) =>
            {
                let differ = InstData::new(
                    Op::ICmp(IntPredicate::Ne),
                    Type::BOOL,
                    [term.index, other.index],
                );
                func.context
                    .as_bool(simplify_data(Query::new(func), &differ)?)?
                    .then_some(Reason::IndicesDiffer(term.index, other.index))
            }
            _ => None,
        }
    }
}

/// Whatever the indices are, the distance stays the same modulo the common divisor of their scales.
/// This tells `a[i].x` from `a[j].y`.
fn by_stride(distance: &LinearAddress, [first, second]: [i128; 2]) -> Option<Reason> {
    let stride = distance.terms.iter().fold(0, |divisor, term| {
        // A product that wraps keeps only its powers of two.
        let scale = if term.is_exact {
            term.scale.unsigned_abs()
        } else {
            1 << term.scale.trailing_zeros()
        };
        greatest_common_divisor(divisor, scale)
    });
    let remainder = i128::from(distance.constant).rem_euclid(stride.into());
    (remainder >= first && i128::from(stride) - remainder >= second)
        .then_some(Reason::Stride(stride))
}

fn greatest_common_divisor(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
