//! `and`, `or` and `xor`.

use phiscope_ir::BinaryOp::*;
use phiscope_ir::{Flags, InstData, Int, IntPredicate, Op, Value};

use super::Simplifier;
use super::arithmetic::{LOW_MASK, is_low_mask};
use super::law::Variable::{self, *};
use super::law::opcodes::binary;
use super::law::{Match, Row, law, procedure};
use super::substitute::Precision;
use crate::values::as_not;
use crate::values::fold::fold;
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::{Matchers, both_orders};

pub(super) const LAWS: &[Row] = &[
    law("and-zero", "x & 0 = 0"),
    law("and-undef", "x & undef = 0"),
    law("and-self", "x & x = x"),
    law("and-all-ones", "x & -1 = x"),
    law("and-complement", "x & ~x = 0"),
    law("and-flipped", "(x ^ c) & (x ^ d) = 0").when(COMPLEMENTS, are_complements),
    law("and-mirrored", "(x + c) & (d - x) = 0").when(COMPLEMENTS, are_complements),
    law("and-absorption", "x & (x | y) = x"),
    law("and-either-way", "(~x | y) & (x | y) = y"),
    law("and-negation", "(0 - x) & x = x").when(ONE_BIT, has_one_bit),
    law("and-one-less", "(x + -1) & x = 0").when(ONE_BIT, has_one_bit),
    law("and-below-shifted-bit", "(x << c) & ((x << d) + -1) = 0")
        .when("x has at most one bit set, and c is at least d", |found| {
            IntPredicate::Uge.holds(found.constant(C), found.constant(D)) && has_one_bit(found)
        }),
    law("and-below-bit", "(x + -1) & c = 0").when(
        "x and c are powers of two, and x is at most c",
        |found| {
            let bit = found.constant(C);
            bit.is_power_of_two()
                && found.facts().is_power_of_two(found[X], false)
                && found.bits(X).leading_zeros() >= bit.leading_zeros()
        },
    ),
    law("and-own-bits", "((x | y) ^ x) & ((x | y) ^ y) = 0"),
    law("mask-after-shl", "(x << c) & d = x << c")
        .when(SHIFTED_OUT, |found| keeps_shifted(found, Int::shl)),
    law("mask-after-lshr", "(x lshr c) & d = x lshr c")
        .when(SHIFTED_OUT, |found| keeps_shifted(found, Int::lshr)),
    law("mask-one-part", "(x | y) & c = x")
        .when("c keeps every bit that x can have, and no bit that y can have", keeps_one_part),
    law("and-chain", "p & (p ? q : false) = p ? q : false"),
    law("and-implied", "p & q = p")
        .when("q is true whenever p is true", |found| implied(found, true) == Some(true)),
    law("and-excluded", "p & q = false")
        .when("q is false whenever p is true", |found| implied(found, true) == Some(false)),
    law("and-overflow-guard", "p & q = q").when(GUARD, |found| guards_overflow(found, true)),
    //
    law("or-all-ones", "x | -1 = -1"),
    law("or-undef", "x | undef = -1"),
    law("or-self", "x | x = x"),
    law("or-zero", "x | 0 = x"),
    law("or-complement", "x | ~x = -1"),
    law("or-flipped", "(x ^ c) | (x ^ d) = -1").when(COMPLEMENTS, are_complements),
    law("or-mirrored", "(x + c) | (d - x) = -1").when(COMPLEMENTS, are_complements),
    law("or-absorption", "x | (x & y) = x"),
    law("or-nand", "x | ~(x & y) = -1"),
    law("xnor-or-or", "~(x ^ y) | (x | y) = -1"),
    law("implication-or-xor", "(~x | y) | (x ^ y) = -1"),
    law("xor-or-or", "(x ^ y) | (x | y) = x | y"),
    law("difference-or-xor", "(~x & y) | (x ^ y) = x ^ y"),
    law("flipped-xor-or-and", "(~x ^ y) | (x & y) = ~x ^ y"),
    law("xnor-or-and", "~(x ^ y) | (x & y) = ~(x ^ y)"),
    law("nand-or-xor", "~(x & y) | (x ^ y) = ~(x & y)"),
    law("difference-or-nor", "(~x & y) | ~(x | y) = ~x"),
    law("logical-difference-or-nor", "(~p && q) | ~(p || q) = ~p").when(
        "~p flips all of p",
        |found| {
            let flipped = found.func().definition(found[Repeated]);
            flipped.is_some_and(|xor| xor.operands.iter().any(|&mask| found.int(mask).is_some()))
        },
    ),
    law("or-rotated-ones", "(-1 << x) | (-1 lshr (c - x)) = -1")
        .when(WITHIN_WIDTH, is_within_width),
    law("or-rotated-ones-right", "(-1 << (c - x)) | (-1 lshr x) = -1")
        .when(WITHIN_WIDTH, is_within_width),
    law("fshl-or-shl", "fshl(x, y, z) | (x << z) = fshl(x, y, z)"),
    law("fshr-or-lshr", "fshr(x, y, z) | (y lshr z) = fshr(x, y, z)"),
    law("or-halves-of-sum", "((x + y) & c) | (x & d) = x + y").when(
        "d is a mask of low bits that y never has, and c is the other bits",
        |found| {
            let low = found.constant(D);
            are_complements(found)
                && (low & &low.plus(1)).is_zero()
                && (low & &found.bits(Y).max(false)).is_zero()
        },
    ),
    law("or-chain", "p | (p ? true : q) = p ? true : q"),
    law("or-implied", "p | q = p")
        .when("q is false whenever p is false", |found| implied(found, false) == Some(false)),
    law("or-exhaustive", "p | q = true")
        .when("q is true whenever p is false", |found| implied(found, false) == Some(true)),
    law("or-overflow-guard", "p | q = q").when(GUARD, |found| guards_overflow(found, false)),
    procedure(
        "logic-given-equality",
        binary(&[And, Or]),
        "one operand tests whether two values are equal, and the other is known when they are",
        given_equality,
    ),
    //
    law("xor-undef", "x ^ undef = undef"),
    law("xor-zero", "x ^ 0 = x"),
    law("xor-self", "x ^ x = 0"),
    law("xor-complement", "x ^ ~x = -1"),
    law("xor-flipped", "(x ^ c) ^ (x ^ d) = -1").when(COMPLEMENTS, are_complements),
    law("xor-mirrored", "(x + c) ^ (d - x) = -1").when(COMPLEMENTS, are_complements),
    law("difference-xor-or", "(~x & y) ^ (x | y) = x"),
    law("implication-xor-and", "(~x | y) ^ (x & y) = ~x"),
    law("xor-mask", "(c -[nuw] x) ^ c = x").when(LOW_MASK, is_low_mask),
    //
    procedure(
        "logic-of-mirrored-vectors",
        binary(&[And, Or, Xor]),
        "in each lane, one operand is the other with every bit flipped",
        mirrored_lanes,
    ),
];

const COMPLEMENTS: &str = "d is c with every bit flipped";

fn are_complements(found: &Match) -> bool {
    *found.constant(D) == !found.constant(C)
}

const WITHIN_WIDTH: &str = "c is at most the number of bits";

fn is_within_width(found: &Match) -> bool {
    found.constant(C).to_u64().is_some_and(|total| total <= found.width_of(X).into())
}

const ONE_BIT: &str = "x has at most one bit set";

fn has_one_bit(found: &Match) -> bool {
    found.facts().is_power_of_two(found[X], true)
}

const SHIFTED_OUT: &str = "d clears only bits that the shift has already cleared";

fn keeps_shifted(found: &Match, shift: fn(&Int, u32) -> Int) -> bool {
    let (amount, mask) = (found.constant(C).to_u64(), found.constant(D));
    let amount = amount.and_then(|amount| u32::try_from(amount).ok());
    amount.is_some_and(|amount| (&shift(&Int::all_ones(mask.bits()), amount) & &!mask).is_zero())
}

/// LLVM looks for this only where one part was shifted above the other.
fn keeps_one_part(found: &Match) -> bool {
    let is_shifted = |part: Variable| {
        found.with_int(Shl, found[part]).is_some() && found.has_flag(found[part], Flags::NUW)
    };
    let mask = found.constant(C);
    (is_shifted(X) || is_shifted(Y))
        && (&found.bits(X).max(false) & &!mask).is_zero()
        && (&found.bits(Y).max(false) & mask).is_zero()
}

/// What `q` is when `p` is `outcome`.
fn implied(found: &Match, outcome: bool) -> Option<bool> {
    found.facts().implied(found[P], outcome, found[Q])
}

const GUARD: &str =
    "p tests a factor for 0 and q tests the product for overflow, which 0 never causes";

/// `a != 0 & overflows(a * b)`, or its opposite. `open` is the value of `p` for which `q` matters.
fn guards_overflow(found: &Match, open: bool) -> bool {
    let func = found.func();
    let tested = || {
        let guard = func.comparison(found[P])?.giving(open);
        let bit = func.definition(if open { found[Q] } else { as_not(func, found[Q])? })?;
        let Op::ExtractValue(path) = bit.op else { return None };
        let (Intrinsic::WithOverflow { op: Mul, .. }, factors) =
            Intrinsic::behind(func, bit.operands[0])?
        else {
            return None;
        };
        let is_guard = guard.predicate == IntPredicate::Ne && func.is_zero(guard.right);
        Some(is_guard && func.context[path] == [1] && factors.contains(&guard.left))
    };
    tested() == Some(true)
}

/// Where `x` is `a == b` or `a != b`, sees what `y` would be if they were equal.
fn given_equality(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    // The value of `x` for which `y` matters.
    let open = data.op == Op::Binary(And);
    both_orders(data.operands[0], data.operands[1]).find_map(|(x, y)| {
        let test = simplifier.comparison(x).filter(|test| test.predicate.is_equality())?;
        both_orders(test.left, test.right).find_map(|equal| {
            let result =
                simplifier.without_undef().substituted(y, &[equal], Precision::MayRefine)?;
            let settles = simplifier.int(result)?.is_one() != open;
            match test.giving(open).predicate {
                // a == b & y → false, or a == b, as y is then false or true
                IntPredicate::Eq => Some(if settles { result } else { x }),
                // a != b & y → y, if y is false anyway when they are equal
                _ => settles.then_some(y),
            }
        })
    })
}

/// `(x + c) & (~c - x)`, where the lanes of `c` differ.
fn mirrored_lanes(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    both_orders(data.operands[0], data.operands[1]).find(|&(sum, difference)| {
        let Some(((x, c), (d, y))) = func.binary(Add, sum).zip(func.binary(Sub, difference)) else {
            return false;
        };
        let flips = || fold(func, Op::Binary(Xor), Flags::empty(), data.ty, &[c, d]);
        x == y && flips().is_some_and(|flips| func.is_all_ones(flips))
    })?;
    let bits =
        Int::new(func.width(data.operands[0])?, if data.op == Op::Binary(And) { 0 } else { -1 });
    Some(func.context.int_or_splat(data.ty, bits))
}
