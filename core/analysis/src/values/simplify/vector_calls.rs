//! Calls of built-in functions on whole vectors.

use phiscope_ir::{InstData, Value};

use super::Simplifier;
use super::law::opcodes::INTRINSIC;
use super::law::{Row, procedure};
use crate::values::facts::{Flaw, vscale_range};
use crate::values::intrinsic::arguments;
use crate::values::matchers::Matchers;

pub(super) const LAWS: &[Row] = &[
    procedure(
        "vector-reverse-idle",
        INTRINSIC,
        "it reverses a vector that was just reversed, or whose lanes are all the same",
        reversed,
    ),
    procedure(
        "subvector-back",
        INTRINSIC,
        "it undoes the insertion or extraction of a part of a vector",
        part_back,
    ),
    procedure("masked-off", INTRINSIC, "the mask turns off every lane", masked_off),
    procedure(
        "vscale-known",
        INTRINSIC,
        "the function's `vscale_range` allows only that value",
        |simplifier, data| {
            let func = simplifier.query.func;
            arguments(func, "vscale", data)?;
            Some(func.context.int(vscale_range(func, data.ty.int_bits()?).as_single()?.clone()))
        },
    ),
];

fn reversed(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    ["vector.reverse", "experimental.vp.reverse"].into_iter().find_map(|family| {
        let outer = arguments(func, family, data)?;
        let inner =
            func.definition(*outer.first()?).and_then(|inner| arguments(func, family, inner));
        // The second form has a mask and a length. Lanes that the mask turns off are poison.
        match inner.filter(|inner| inner.get(2) == outer.get(2)) {
            Some(inner) => inner.first().copied(),
            None => simplifier.is_splat(outer[0]).then(|| outer[0]),
        }
    })
}

fn part_back(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    let behind = |family, value| arguments(func, family, func.definition(value)?);
    if let Some(&[whole, index]) = arguments(func, "vector.extract", data) {
        let &[_, part, place] = behind("vector.insert", whole)? else { return None };
        return (index == place && func.is_zero(index)).then_some(part);
    }
    let &[rest, part, index] = arguments(func, "vector.insert", data)? else { return None };
    let &[whole, place] = behind("vector.extract", part)? else { return None };
    let may_be_whole = rest == whole
        || func.is_poison(rest)
        || simplifier.is_undef(rest) && simplifier.facts().is_never(Flaw::Poison, whole);
    (may_be_whole && index == place && func.is_zero(index)).then_some(whole)
}

fn masked_off(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let func = simplifier.query.func;
    if let Some(&[_, end]) = arguments(func, "get.active.lane.mask", data) {
        return func.is_zero(end).then(|| func.context.zero(data.ty));
    }
    let args =
        arguments(func, "masked.load", data).or_else(|| arguments(func, "masked.gather", data))?;
    let &[.., mask, otherwise] = args else { return None };
    let is_off = |lane| func.is_zero(lane) || simplifier.is_undef(lane);
    (is_off(mask) || func.each_lane(mask, &is_off)).then_some(otherwise)
}
