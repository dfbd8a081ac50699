//! The questions about ranges that only this pass asks.

use std::cmp::{max_by, min_by};

use phiscope_analysis::values::Range;
use phiscope_ir::{BinaryOp, CastOp, Flags, Int};

pub(super) fn is_non_negative(range: &Range) -> bool {
    !range.min(true).is_negative()
}

/// Whether every value of `range` keeps its meaning in `bits` bits.
pub(super) fn fits(range: &Range, bits: u32, signed: bool) -> bool {
    let keeps = |int: Int| extend(&int.zext(bits), int.bits(), signed) == int;
    keeps(range.min(signed)) && keeps(range.max(signed))
}

/// Whether `add`, `sub`, `mul` or `shl` gives the true result for all these operands.
pub(super) fn never_wraps(op: BinaryOp, signed: bool, left: &Range, right: &Range) -> bool {
    let bits = left.bits();
    if op == BinaryOp::Shl {
        // A greater amount gives poison anyway.
        let valid = right.intersect(&Range::new(Int::zero(bits), Int::new(bits, bits.into())));
        let most = valid.max(false).to_u64().map_or(bits, |most| most.min(bits.into()) as u32);
        return valid.is_empty() || (most < bits && fits(left, bits - most, signed));
    }
    let ends = |range: &Range| [range.min(signed), range.max(signed)];
    let rights = ends(right);
    ends(left).iter().all(|x| rights.iter().all(|y| exact(op, signed, x, y).is_ok()))
}

fn extend(int: &Int, bits: u32, signed: bool) -> Int {
    if signed { int.sext(bits) } else { int.zext(bits) }
}

/// The result of `add`, `sub` or `mul`, or else the limit of the type that it passes.
fn exact(op: BinaryOp, signed: bool, x: &Int, y: &Int) -> Result<Int, Int> {
    let bits = x.bits();
    let wide = if op == BinaryOp::Mul { 2 * bits + 1 } else { bits + 2 };
    let (x, y) = (extend(x, wide, signed), extend(y, wide, signed));
    let result = match op {
        BinaryOp::Add => &x + &y,
        BinaryOp::Sub => &x - &y,
        _ => &x * &y,
    };
    match result.zext(bits) {
        narrow if extend(&narrow, wide, signed) == result => Ok(narrow),
        _ if result.is_negative() => Err(Range::full(bits).min(signed)),
        _ => Err(Range::full(bits).max(signed)),
    }
}

/// Every result of `left op right` that is neither poison nor undefined behaviour.
pub(super) fn binary(op: BinaryOp, flags: Flags, left: &Range, right: &Range) -> Range {
    let (result, zero) = (left.binary(op, flags, right), Int::zero(left.bits()));
    let flipped = |range: &Range| Range::new(-range.upper(), -range.lower());
    match op {
        // These two cases follow LLVM, where a sharper answer would lead to other rewrites.
        BinaryOp::Shl
            if flags.is_empty() && right.as_single().is_none() && may_lose_bits(left, right) =>
        {
            Range::full(left.bits())
        }
        BinaryOp::LShr | BinaryOp::AShr if result.is_empty() => {
            let signs = left.binary(
                BinaryOp::AShr,
                flags,
                &Range::single(&Int::new(left.bits(), i128::from(left.bits()) - 1)),
            );
            if op == BinaryOp::AShr { signs } else { Range::single(&zero) }
        }
        _ if left.is_full() || right.is_full() => result,
        BinaryOp::And => result.intersect(&Range::new(least_and(left, right), zero)),
        BinaryOp::Or => {
            result.intersect(&Range::inclusive(zero, &!&least_and(&flipped(left), &flipped(right))))
        }
        _ => result,
    }
}

/// Whether a left shift may push out more than the leading zeros or ones that all values share.
fn may_lose_bits(shifted: &Range, amount: &Range) -> bool {
    let spare = shifted.max(false).leading_zeros().max((!&shifted.min(false)).leading_zeros());
    amount.max(false).to_u64().is_none_or(|most| most > spare.into())
}

/// A number that no result of `and` is below. One operand keeps its leading bits, as far as the
/// other has ones or the same bits.
fn least_and(left: &Range, right: &Range) -> Int {
    let [(x_min, x_max), (y_min, y_max)] =
        [left, right].map(|range| (range.min(false), range.max(false)));
    let differing = &(&(&x_min ^ &x_max) | &(&y_min ^ &y_max)) | &(&x_min ^ &y_min);
    let shared = Int::high_bits(left.bits(), differing.leading_zeros());
    let kept = |least: &Int, ones: Int| {
        least & &Int::high_bits(left.bits(), (!&(&ones | &shared)).leading_zeros())
    };
    max_by(kept(&x_min, &y_min & &y_max), kept(&y_min, &x_min & &x_max), Int::unsigned_cmp)
}

/// Every result of `trunc`. With `nuw`, the numbers that do not fit give poison.
pub(super) fn truncate(range: &Range, flags: Flags, bits: u32) -> Range {
    let fitting = Range::full(bits).cast(CastOp::ZExt, range.bits());
    match flags.contains(Flags::NUW) {
        true => range.intersect(&fitting).cast(CastOp::Trunc, bits),
        false => range.cast(CastOp::Trunc, bits),
    }
}

/// The intrinsics for which [`of_intrinsic`] has an answer, with the number of their arguments.
pub(super) const INTRINSICS: &[(&str, usize)] = &[
    ("smin", 2),
    ("smax", 2),
    ("umin", 2),
    ("umax", 2),
    ("sadd.sat", 2),
    ("ssub.sat", 2),
    ("uadd.sat", 2),
    ("usub.sat", 2),
    ("abs", 2),
    ("ctlz", 2),
    ("cttz", 2),
    ("ctpop", 1),
];

/// Every result of one of [`INTRINSICS`]. `None` if the arguments do not have its types.
pub(super) fn of_intrinsic(name: &str, args: &[Range]) -> Option<Range> {
    let (x, y, signed) = (&args[0], args.last()?, name.starts_with('s'));
    let bits = x.bits();
    let order = if signed { Int::signed_cmp } else { Int::unsigned_cmp };
    let saturating = |op, x: Int, y: Int| exact(op, signed, &x, &y).unwrap_or_else(|limit| limit);
    // The flag of `abs`, `ctlz` and `cttz` makes the result poison for one argument.
    let except = |poisonous: Int| match y.as_single().is_some_and(Int::is_one) {
        true => x.intersect_as(&Range::single(&poisonous).inverse(), name == "abs"),
        false => x.clone(),
    };
    let ([x_min, y_min], [x_max, y_max]) =
        ([x, y].map(|range| range.min(signed)), [x, y].map(|range| range.max(signed)));
    let (least, most) = match name {
        "abs" => return Some(magnitudes(&except(Int::signed_min(bits)))),
        "ctlz" | "cttz" => return Some(counts(name, &except(Int::zero(bits)))),
        "ctpop" => return Some(counts(name, x)),
        _ if y.bits() != bits => return None,
        "smin" | "umin" => (min_by(x_min, y_min, order), min_by(x_max, y_max, order)),
        "smax" | "umax" => (max_by(x_min, y_min, order), max_by(x_max, y_max, order)),
        "sadd.sat" | "uadd.sat" => {
            (saturating(BinaryOp::Add, x_min, y_min), saturating(BinaryOp::Add, x_max, y_max))
        }
        _ => (saturating(BinaryOp::Sub, x_min, y_max), saturating(BinaryOp::Sub, x_max, y_min)),
    };
    Some(Range::inclusive(least, &most))
}

fn magnitudes(range: &Range) -> Range {
    let bits = range.bits();
    let negative = Range::new(Int::signed_min(bits), Int::zero(bits));
    let halves = [negative.inverse(), negative].map(|half| half.intersect_as(range, true));
    let magnitudes = halves.iter().filter(|half| !half.is_empty()).map(|half| {
        let mut ends = [half.min(true).abs(), half.max(true).abs()];
        ends.sort_by(Int::unsigned_cmp);
        Range::inclusive(ends[0].clone(), &ends[1])
    });
    magnitudes.fold(Range::empty(bits), |all, half| all.union_as(&half, false))
}

/// The results of `ctlz`, `cttz` or `ctpop`.
fn counts(name: &str, range: &Range) -> Range {
    let (bits, min, max) = (range.bits(), range.min(false), range.max(false));
    // All the values start with the same bits. The others are zeros in one and ones in another.
    let (shared, free) = (range.known_bits().ones, bits - (&min ^ &max).leading_zeros());
    let (least, most) = match name {
        _ if range.is_empty() => return range.clone(),
        "ctlz" => (max.leading_zeros(), min.leading_zeros()),
        "cttz" if free == 0 => (min.trailing_zeros(), min.trailing_zeros()),
        "cttz" => (0, min.trailing_zeros().max(free - 1)),
        _ => (
            shared.count_ones() + u32::from(min != shared),
            shared.count_ones() + free - u32::from((!&max).trailing_zeros() < free),
        ),
    };
    Range::inclusive(Int::new(bits, least.into()), &Int::new(bits, most.into()))
}
