//! Casts. An identity applies only where its two sides have the same type.

use phiscope_ir::{BinaryOp, CastOp, InstData, Op, Type, Value};

use super::Simplifier;
use super::law::Variable::X;
use super::law::opcodes::CAST;
use super::law::{Match, Row, law, procedure};
use crate::values::matchers::Matchers;

pub(super) const LAWS: &[Row] = &[
    law("bitcast-same-type", "bitcast(x) = x")
        .when("x already has that type, so this is only a copy of x", |found| {
            found.func().type_of(found[X]) == found.data.ty
        }),
    law("trunc-extension", "trunc($(x)) = x").each(&["zext", "sext"]),
    law("fptrunc-extension", "fptrunc(fpext(x)) = x"),
    law("bitcast-back", "bitcast(bitcast(x)) = x"),
    law("ptrtoint-back", "ptrtoint(inttoptr(x)) = x").when(WIDE_ENOUGH, loses_no_bits),
    procedure(
        "addrspacecast-back",
        CAST,
        "it moves a pointer back to its own address space",
        |simplifier, data| {
            let pointer = simplifier.cast(CastOp::AddrSpaceCast, data.operands[0])?;
            (data.op == Op::Cast(CastOp::AddrSpaceCast)).then_some(pointer)
        },
    ),
    law("inttoptr-back", "inttoptr(ptrtoint(x)) = x").when(WIDE_ENOUGH, loses_no_bits),
    procedure(
        "ptrtoint-moved-pointer",
        CAST,
        "the pointer was moved by exactly its distance from that address",
        moved_pointer,
    ),
];

const WIDE_ENOUGH: &str = "the type in between has room for every bit of x";

fn loses_no_bits(found: &Match) -> bool {
    found.width(found.data.operands[0]) >= found.width(found[X])
}

/// `ptrtoint (p + (a - ptrtoint p)) → a`
fn moved_pointer(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, moved) = (simplifier.query.func, data.operands[0]);
    let in_bytes = Op::GetElementPtr { source: Type::Int(8) };
    let [pointer, bytes] = func.made_by(in_bytes, moved)?.operands[..] else { return None };
    let (address, start) = func.binary(BinaryOp::Sub, bytes)?;
    (data.op == Op::Cast(CastOp::PtrToInt)
        && func.cast(CastOp::PtrToInt, start) == Some(pointer)
        && func.width(address) == func.width(moved)
        && func.type_of(address) == data.ty)
        .then_some(address)
}
