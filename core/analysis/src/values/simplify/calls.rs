//! Calls of built-in functions on integers and pointers.

use phiscope_ir::{BinaryOp, CastOp, InstData, Int, IntPredicate, Value};

use super::Simplifier;
use super::compare::operands::as_min_max;
use super::law::Variable::*;
use super::law::opcodes::{CALL, INTRINSIC};
use super::law::{Match, Row, law, procedure};
use crate::null_is_valid;
use crate::values::fold::{build, limit, load_relative};
use crate::values::intrinsic::{Intrinsic, arguments};
use crate::values::matchers::{Comparison, Matchers, both_orders};

const FUNNEL_SHIFTS: &[&str] = &["fshl", "fshr"];
const MIN_AND_MAX: &[&str] = &["umax", "umin", "smax", "smin"];

pub(super) const LAWS: &[Row] = &[
    procedure("call-nothing", CALL, "calling null or undef is undefined behaviour", call_nothing),
    //
    law("funnel-undef", "$(undef, undef, x) = undef").each(FUNNEL_SHIFTS),
    law("fshl-by-undef", "fshl(x, y, undef) = x"),
    law("fshr-by-undef", "fshr(x, y, undef) = y"),
    law("rotate-zero", "$(0, 0, x) = 0").each(FUNNEL_SHIFTS),
    law("rotate-all-ones", "$(-1, -1, x) = -1").each(FUNNEL_SHIFTS),
    law("fshl-whole-turns", "fshl(x, y, c) = x").when(WHOLE_TURNS, is_whole_turns),
    law("fshr-whole-turns", "fshr(x, y, c) = y").when(WHOLE_TURNS, is_whole_turns),
    law("abs-twice", "abs(abs(x, c), d) = abs(x, c)"),
    law("reverse-twice", "$($(x)) = x").each(&["bswap", "bitreverse"]),
    law("ctpop-power-of-two", "ctpop(x) = 1")
        .when("x is a power of two", |found| found.facts().is_power_of_two(found[X], false)),
    law("ctpop-zero-or-one", "ctpop(x) = x")
        .when("x is 0 or 1", |found| found.bits(X).max(false).is_one()),
    law("cttz-shifted-one", "cttz(1 << x, c) = x"),
    law("ctlz-shifted-top-bit", "ctlz(c lshr x, d) = x")
        .when("the top bit of c is set", |found| found.constant(C).is_negative()),
    law("ctlz-negative", "ctlz(c ashr x, d) = 0")
        .when("the top bit of c is set", |found| found.constant(C).is_negative()),
    //
    law("umax-undef", "umax(x, undef) = -1"),
    law("umin-undef", "umin(x, undef) = 0"),
    law("smax-undef", "smax(x, undef) = MAX"),
    law("smin-undef", "smin(x, undef) = MIN"),
    procedure("min-max-limit", INTRINSIC, "no number can beat the constant operand", at_limit),
    law("min-max-twice", "$($(x, y), y) = $(x, y)").each(MIN_AND_MAX),
    law("max-absorption", "$max($min(x, y), y) = y").each(&["u", "s"]),
    law("min-absorption", "$min($max(x, y), y) = y").each(&["u", "s"]),
    procedure(
        "min-max-of-same-pair",
        INTRINSIC,
        "both operands choose between the same two values, and one always takes the greater or the lesser",
        between_the_same,
    ),
    law("max-known", "$max(x, y) = x")
        .each(&["u", "s"])
        .when("x is never less than y", always_wins),
    law("min-known", "$min(x, y) = x")
        .each(&["u", "s"])
        .when("x is never more than y", always_wins),
    //
    law("saturating-add-undef", "$.sat(x, undef) = -1").each(&["uadd", "sadd"]),
    law("saturating-sub-undef", "$.sat(x, undef) = 0").each(&["usub", "ssub"]),
    law("saturating-sub-from-undef", "$.sat(undef, x) = 0").each(&["usub", "ssub"]),
    law("saturating-zero", "$.sat(x, 0) = x").each(&["uadd", "sadd", "usub", "ssub"]),
    law("saturating-add-all-ones", "uadd.sat(x, -1) = -1"),
    law("saturating-sub-self", "$.sat(x, x) = 0").each(&["usub", "ssub"]),
    law("saturating-sub-from-zero", "usub.sat(0, x) = 0"),
    law("saturating-sub-all-ones", "usub.sat(x, -1) = 0"),
    law("checked-sub-self", "$.with.overflow(x, x) = zeroinitializer").each(&["usub", "ssub"]),
    procedure(
        "checked-undef",
        INTRINSIC,
        "an operand is undef, and may be a value that does not overflow",
        checked_undef,
    ),
    law("checked-mul-zero", "$.with.overflow(x, 0) = zeroinitializer").each(&["umul", "smul"]),
    procedure("three-way-known", INTRINSIC, "the order of its operands is known", three_way),
    procedure(
        "fixed-point-product",
        INTRINSIC,
        "one factor is 0 or undef, or is 1 in this scale",
        fixed_point_product,
    ),
    //
    procedure(
        "ptrmask-idle",
        INTRINSIC,
        "the mask clears no bit that the address can have",
        masked_pointer,
    ),
    procedure(
        "relative-pointer",
        INTRINSIC,
        "the constant table holds the distance to that address",
        |simplifier, data| {
            let func = simplifier.query.func;
            let &[table, offset] = arguments(func, "load.relative", data)? else { return None };
            (table.is_const()
                && func.type_of(table).is_ptr()
                && func.type_of(offset).is_int()
                && offset.is_const())
            .then(|| load_relative(func, table, offset))?
        },
    ),
];

fn call_nothing(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, callee) = (simplifier.query.func, *data.operands.last()?);
    let is_null = func.is_zero(callee) && !null_is_valid(func, func.type_of(callee));
    (is_null || simplifier.is_undef(callee)).then(|| func.context.poison(data.ty))
}

const WHOLE_TURNS: &str = "c is a multiple of the number of bits";

fn is_whole_turns(found: &Match) -> bool {
    let amount = found.constant(C);
    let turn = Int::new(amount.bits(), amount.bits().into());
    amount.udiv_rem(&turn).is_some_and(|(_, rest)| rest.is_zero())
}

fn always_wins(found: &Match) -> bool {
    let Some((Intrinsic::MinMax(wins), _)) = Intrinsic::called_by(found.func(), found.data) else {
        return false;
    };
    let wins_or_draws = Comparison::new(wins.swapped().inverse(), found[X], found[Y]);
    found.simplifier.nested().is_some_and(|inner| inner.without_undef().proves(wins_or_draws))
}

fn three_way(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    use IntPredicate::*;
    let (context, inner) = (simplifier.context(), simplifier.nested()?);
    let (Intrinsic::ThreeWay { signed }, &[x, y]) = Intrinsic::called_by(inner.query.func, data)?
    else {
        return None;
    };
    let orders = if signed { [Slt, Eq, Sgt] } else { [Ult, Eq, Ugt] };
    let (number, _) =
        (-1..).zip(orders).find(|&(_, order)| inner.proves(Comparison::new(order, x, y)))?;
    Some(context.int_or_splat(data.ty, Int::new(context.scalar_type(data.ty).int_bits()?, number)))
}

/// `umax(x, -1)` is -1, in a vector too if some lanes are poison.
fn at_limit(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (Intrinsic::MinMax(wins), args) = Intrinsic::called_by(simplifier.query.func, data)? else {
        return None;
    };
    let mut constants = args.iter().filter_map(|&arg| simplifier.loose_int(arg));
    let unbeaten = constants.find(|&int| *int == limit(wins, int.bits()))?;
    Some(simplifier.context().int_or_splat(data.ty, unbeaten.clone()))
}

/// Any minimum or maximum of `x` and `y` is one of the two, so it counts as one of them.
fn between_the_same(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    let (Intrinsic::MinMax(wins), &[a, b]) = Intrinsic::called_by(func, data)? else { return None };
    both_orders(a, b).find_map(|(inner, other)| {
        let (Intrinsic::MinMax(inner_wins), &[x, y]) = Intrinsic::behind(func, inner)? else {
            return None;
        };
        let (_, c, d) = as_min_max(func, other)?;
        both_orders(c, d).find(|&pair| pair == (x, y))?;
        if inner_wins == wins {
            Some(inner)
        } else {
            (inner_wins == wins.swapped()).then_some(other)
        }
    })
}

fn checked_undef(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    let (Intrinsic::WithOverflow { op, .. }, args) = Intrinsic::called_by(func, data)? else {
        return None;
    };
    args.iter().find(|&&arg| simplifier.is_undef(arg))?;
    // For a sum, the undef is the complement of the other operand.
    let result = Int::new(func.width(args[0])?, if op == BinaryOp::Add { -1 } else { 0 });
    let members = [
        func.context.int_or_splat(func.type_of(args[0]), result),
        simplifier.truth(args[0], false),
    ];
    build(func, data.ty, |index| Some(members[index as usize]))
}

fn fixed_point_product(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let &[a, b, scale] = arguments(simplifier.query.func, "smul.fix", data)? else { return None };
    let scale = u32::try_from(simplifier.int(scale)?.to_u64()?).ok()?;
    let is_one =
        |int: &Int| !int.is_negative() && int.is_power_of_two() && int.trailing_zeros() == scale;
    both_orders(a, b).find_map(|(x, y)| match () {
        _ if simplifier.is_zero(y) || simplifier.is_undef(y) => Some(simplifier.zero(x)),
        _ => simplifier.int(y).is_some_and(is_one).then_some(x),
    })
}

fn masked_pointer(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    let &[pointer, mask] = arguments(func, "ptrmask", data)? else { return None };
    let bits = func.width(pointer)?;
    if simplifier.is_undef(pointer) || func.is_zero(pointer) {
        return Some(simplifier.zero(pointer));
    }
    // A narrow mask leaves the upper bits alone.
    let keeps_all = |lane| {
        let cleared = func.int(lane).map(|mask| (!mask).zext(bits));
        cleared.is_some_and(|cleared| {
            (&cleared & &simplifier.facts().bits(pointer).max(false)).is_zero()
        })
    };
    (simplifier.is_undef(mask)
        || func.cast(CastOp::PtrToInt, mask) == Some(pointer)
        || func.each_lane(mask, &keeps_all))
    .then_some(pointer)
}
