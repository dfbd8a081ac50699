//! `shl`, `lshr` and `ashr`. Shifting by the width or more gives poison.

use phiscope_ir::{BinaryOp, Flags};

use super::law::Variable::*;
use super::law::{Row, law};
use crate::values::KnownBits;
use crate::values::matchers::Matchers;

const ALL: &[&str] = &["<<", "lshr", "ashr"];
const RIGHT: &[&str] = &["lshr", "ashr"];

pub(super) const LAWS: &[Row] = &[
    law("shift-zero", "0 $ x = 0").each(ALL),
    law("shift-by-undef", "x $ undef = poison").each(ALL),
    law("shift-by-zero", "x $ 0 = x").each(ALL),
    law("shift-too-far", "x $ y = poison").each(ALL).when(
        "y is at least the number of bits in x",
        |found| {
            let is_too_far = |amount| {
                let least = found.facts().bits(amount).min(false).to_u64();
                found.simplifier.is_undef(amount)
                    || least.is_none_or(|least| least >= found.width_of(X).into())
            };
            is_too_far(found[Y])
                || found.is_vector(found[Y]) && found.each_lane(found[Y], &is_too_far)
        },
    ),
    law("shift-by-zero-or-too-far", "x $ y = x")
        .each(ALL)
        .when("y is either 0 or too large a distance to shift by", |found| {
            found.bits(Y).trailing_zeros() >= found.width_of(X).next_power_of_two().ilog2()
        }),
    law("shift-by-extended-boolean", "x $ sext(p) = x").each(ALL),
    // The undef may be a number that breaks the promise.
    law("shift-undef-with-promise", "undef $ x = undef").each(&[
        "<<[nuw]",
        "<<[nsw]",
        "lshr[exact]",
        "ashr[exact]",
    ]),
    law("shift-undef", "undef $ x = 0").each(ALL),
    //
    law("shl-back", "(x $[exact] y) << y = x").each(RIGHT),
    law("shl-changes-sign", "x <<[nsw] y = poison").when(
        "shifting x by y always changes its sign",
        |found| {
            let before = found.bits(X);
            let sign = |known: &KnownBits| known.mask().is_negative().then(|| known.is_negative());
            sign(&before).is_some_and(|negative| {
                sign(&before.binary(BinaryOp::Shl, Flags::empty(), &found.bits(Y)))
                    == Some(!negative)
            })
        },
    ),
    law("shl-top-bit", "x <<[nuw] y = x")
        .when("x is a constant whose top bit is set, so y must be 0", |found| {
            found[X].is_const() && found.bits(X).is_negative()
        }),
    law("shl-into-sign", "x <<[nuw nsw] c = 0").when(
        "c moves the lowest bit into the sign bit, so x must be 0",
        |found| {
            let top = found.width_of(X) - 1;
            top > 0 && found.constant(C).to_u64() == Some(top.into())
        },
    ),
    // No number needs as many bits as its own value.
    law("shr-self", "x $ x = 0").each(RIGHT),
    law("shr-odd", "x $[exact] y = x")
        .each(RIGHT)
        .when("x is odd, so y must be 0", |found| found.bits(X).ones.bit(0)),
    law("lshr-back", "(x <<[nuw] y) lshr y = x"),
    law("ashr-back", "(x <<[nsw] y) ashr y = x"),
    law("lshr-upper-part", "((x <<[nuw] c) | y) lshr c = x").when("y fits in c bits", |found| {
        let used = found.width_of(Y) - found.bits(Y).leading_zeros();
        found.constant(C).to_u64().is_some_and(|room| room >= used.into())
    }),
    law("ashr-all-ones", "-1 ashr x = -1"),
    law("ashr-all-ones-back", "(-1 << x) ashr x = -1"),
    law("ashr-zero-or-all-ones", "x ashr y = x")
        .when("x is 0 or -1", |found| found.facts().sign_bits(found[X]) == found.width_of(X)),
];
