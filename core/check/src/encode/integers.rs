//! Integer arithmetic, and when it gives poison or is undefined.

use phiscope_ir::{BinaryOp, CastOp, Flags, Int, IntPredicate};

use super::value::Lane;
use crate::solver::{Term, Terms};

/// Whether an addition, subtraction, multiplication or left shift loses bits.
pub fn overflows(t: &Terms, op: BinaryOp, is_signed: bool, a: Term, b: Term) -> Term {
    let signs_differ = |x, y| t.xor(t.sign(x), t.sign(y));
    match (op, is_signed) {
        (BinaryOp::Add, false) => t.ult(t.not(b), a),
        (BinaryOp::Add, true) => t.and(t.not(signs_differ(a, b)), signs_differ(t.add(a, b), a)),
        (BinaryOp::Sub, false) => t.ult(a, b),
        (BinaryOp::Sub, true) => t.and(signs_differ(a, b), signs_differ(t.sub(a, b), a)),
        (BinaryOp::Shl, false) => t.ne(t.lshr(t.shl(a, b), b), a),
        (BinaryOp::Shl, true) => t.ne(t.ashr(t.shl(a, b), b), a),
        _ => t.product_overflows(is_signed, a, b),
    }
}

/// The result, and when computing it is undefined behaviour.
pub fn binary(t: &Terms, op: BinaryOp, flags: Flags, left: Lane, right: Lane) -> (Lane, Term) {
    use BinaryOp::*;
    let (a, b, width) = (left.bits, right.bits, t.width(left.bits));
    let negated_if = |test, x| t.ite(test, t.neg(x), x);
    let bits = match op {
        Add => t.add(a, b),
        Sub => t.sub(a, b),
        Mul => t.mul(a, b),
        UDiv => t.udiv(a, b),
        URem => t.urem(a, b),
        SDiv => negated_if(t.xor(t.sign(a), t.sign(b)), t.udiv(t.abs(a), t.abs(b))),
        SRem => negated_if(t.sign(a), t.urem(t.abs(a), t.abs(b))),
        Shl => t.shl(a, b),
        LShr => t.lshr(a, b),
        AShr => t.ashr(a, b),
        And => t.and(a, b),
        Or => t.or(a, b),
        Xor => t.xor(a, b),
        FAdd | FSub | FMul | FDiv | FRem => unreachable!("floats have their own module"),
    };

    let mut poison = vec![left.poison, right.poison];
    if op.is_shift() {
        poison.push(t.ult(t.like(b, i128::from(width) - 1), b));
    }
    for (flag, is_signed) in [(Flags::NUW, false), (Flags::NSW, true)] {
        poison.extend(flags.contains(flag).then(|| overflows(t, op, is_signed, a, b)));
    }
    poison.extend(flags.contains(Flags::DISJOINT).then(|| t.is_not(t.and(a, b), 0)));
    poison.extend(flags.contains(Flags::EXACT).then(|| match op {
        UDiv => t.is_not(t.urem(a, b), 0),
        SDiv => t.is_not(t.urem(t.abs(a), t.abs(b)), 0),
        _ => t.ne(t.shl(bits, b), a),
    }));

    let mut undefined = Term::FALSE;
    if op.is_int_division() {
        undefined = t.or(right.poison, t.is(b, 0));
    }
    if matches!(op, SDiv | SRem) {
        // Poison may become any number, the least one included.
        let may_be_least = t.or(left.poison, t.eq(a, t.constant(Int::signed_min(width))));
        undefined = t.or(undefined, t.and(may_be_least, t.is(b, -1)));
    }
    (Lane { bits, poison: t.any(poison) }, undefined)
}

pub fn holds(t: &Terms, predicate: IntPredicate, a: Term, b: Term) -> Term {
    use IntPredicate::*;
    match predicate {
        Eq => t.eq(a, b),
        Ne => t.ne(a, b),
        Ult => t.ult(a, b),
        Ugt => t.ult(b, a),
        Ule => t.ule(a, b),
        Uge => t.ule(b, a),
        Slt => t.slt(a, b),
        Sgt => t.slt(b, a),
        Sle => t.not(t.slt(b, a)),
        Sge => t.not(t.slt(a, b)),
    }
}

pub fn compare(t: &Terms, predicate: IntPredicate, flags: Flags, a: Lane, b: Lane) -> Lane {
    let signs_differ =
        flags.contains(Flags::SAMESIGN).then(|| t.xor(t.sign(a.bits), t.sign(b.bits)));
    let poison = t.any([a.poison, b.poison].into_iter().chain(signs_differ));
    Lane { bits: holds(t, predicate, a.bits, b.bits), poison }
}

/// `trunc`, `zext` or `sext`.
pub fn resize(t: &Terms, op: CastOp, flags: Flags, from: Lane, width: u32) -> Lane {
    let (a, old) = (from.bits, t.width(from.bits));
    let bits = if op == CastOp::SExt { t.sext(a, width) } else { t.zext(a, width) };
    let broken = [
        flags.contains(Flags::NNEG).then(|| t.sign(a)),
        flags.contains(Flags::NUW).then(|| t.ne(t.zext(bits, old), a)),
        flags.contains(Flags::NSW).then(|| t.ne(t.sext(bits, old), a)),
    ];
    Lane { bits, poison: t.or(from.poison, t.any(broken.into_iter().flatten())) }
}
