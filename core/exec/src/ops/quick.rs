//! Everyday arithmetic on one word, at the host's speed. Each function gives `None` where the
//! result would be poison, undefined or a NaN, and leaves that case to the general code.

use phiscope_ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate};

use super::float;
use crate::word::{Word, mask, signed};

#[inline(always)]
pub(crate) fn binary(op: BinaryOp, flags: Flags, width: u32, a: u64, b: u64) -> Option<u64> {
    let (signed_a, signed_b) = (signed(a, width), signed(b, width));
    let fits = |exact: i64| signed(exact as u64, width) == exact;
    let unless_wrapped = |result: u64, unsigned: Option<u64>, signed: Option<i64>| {
        let keeps_nuw = !flags.contains(Flags::NUW) || unsigned.is_some_and(|it| it <= mask(width));
        (keeps_nuw && (!flags.contains(Flags::NSW) || signed.is_some_and(fits))).then_some(result)
    };
    let is_exact = flags.contains(Flags::EXACT);
    let result = match op {
        BinaryOp::Add => {
            unless_wrapped(a.wrapping_add(b), a.checked_add(b), signed_a.checked_add(signed_b))?
        }
        BinaryOp::Sub => {
            unless_wrapped(a.wrapping_sub(b), a.checked_sub(b), signed_a.checked_sub(signed_b))?
        }
        BinaryOp::Mul => {
            unless_wrapped(a.wrapping_mul(b), a.checked_mul(b), signed_a.checked_mul(signed_b))?
        }
        BinaryOp::And => a & b,
        BinaryOp::Or if a & b == 0 || !flags.contains(Flags::DISJOINT) => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::UDiv => a.checked_div(b).filter(|_| !is_exact || a.is_multiple_of(b))?,
        BinaryOp::URem => a.checked_rem(b)?,
        BinaryOp::SDiv | BinaryOp::SRem => {
            let quotient = signed_a.checked_div(signed_b).filter(|&it| fits(it))?;
            let remainder = signed_a - quotient * signed_b;
            let result = if op == BinaryOp::SDiv { quotient } else { remainder };
            (!is_exact || remainder == 0).then_some(result as u64)?
        }
        _ if b >= width.into() || is_exact && a & !(u64::MAX << b) != 0 => return None,
        BinaryOp::Shl => unless_wrapped(
            a << b,
            Some(a << b).filter(|it| it >> b == a),
            Some(signed_a << b).filter(|it| it >> b == signed_a),
        )?,
        BinaryOp::LShr => a >> b,
        BinaryOp::AShr => (signed_a >> b) as u64,
        _ => return None,
    };
    Some(result & mask(width))
}

#[inline(always)]
pub(crate) fn compare(predicate: IntPredicate, width: u32, a: Word, b: Word) -> Option<Word> {
    if a.origin != b.origin && !predicate.is_equality() {
        return None;
    }
    let (a, b) = (a.known()?, b.known()?);
    let order =
        if predicate.is_signed() { signed(a, width).cmp(&signed(b, width)) } else { a.cmp(&b) };
    Some(Word::of(predicate.accepts(order).into()))
}

/// Between integers and `double`.
#[inline(always)]
pub(crate) fn cast(op: CastOp, flags: Flags, from: u32, to: u32, value: u64) -> Option<u64> {
    match op {
        CastOp::Trunc if flags.is_empty() => Some(value & mask(to)),
        CastOp::ZExt if flags.is_empty() || signed(value, from) >= 0 => Some(value),
        CastOp::SExt => Some(signed(value, from) as u64 & mask(to)),
        CastOp::SiToFp => Some((signed(value, from) as f64).to_bits()),
        CastOp::BitCast => Some(value),
        _ => None,
    }
}

/// IEEE 754 fixes every bit of these results but a NaN's, so all hosts agree.
#[inline]
pub(crate) fn double_binary(op: BinaryOp, a: u64, b: u64) -> Option<u64> {
    let (a, b) = (f64::from_bits(a), f64::from_bits(b));
    let result = match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        BinaryOp::FDiv => a / b,
        _ => return None,
    };
    (!result.is_nan()).then(|| result.to_bits())
}

#[inline]
pub(crate) fn double_compare(predicate: FloatPredicate, a: u64, b: u64) -> Word {
    Word::of(float::accepts(predicate, f64::from_bits(a).partial_cmp(&f64::from_bits(b))).into())
}
