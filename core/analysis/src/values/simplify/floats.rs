//! Float arithmetic. Few identities survive NaN, infinity and -0: even
//! `x + 0.0` is not `x`, because `-0.0 + 0.0` is `0.0`.

use phiscope_ir::BinaryOp::*;
use phiscope_ir::{BinaryOp, Flags, InstData, Op, Type, Value};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::Simplifier;
use super::law::Variable::X;
use super::law::opcodes::{FNEG, INTRINSIC, Opcodes, binary};
use super::law::{Match, Row, law, procedure};
use crate::values::constrained::{Constrained, Exceptions};
use crate::values::facts::ruled_out_by;
use crate::values::float_classes::class;
use crate::values::fold::{float, fold, lanewise, rounded};
use crate::values::intrinsic::float_call;
use crate::values::matchers::{Matchers, both_orders};

const ARITHMETIC: Opcodes = binary(&[FAdd, FSub, FMul, FDiv, FRem]);
const ZEROS: &[&str] = &["0.0", "-0.0"];

pub(super) const LAWS: &[Row] = &[
    procedure(
        "float-broken-promise",
        ARITHMETIC,
        "an operand may be NaN or infinite, and a flag promises that it is not",
        |simplifier, data| simplifier.broken_promise(data, &data.operands),
    ),
    law("float-undef", "x $ undef = NaN").each(&["fadd", "fsub", "fmul", "fdiv", "frem"]),
    law("float-from-undef", "undef $ x = NaN").each(&["fsub", "fdiv", "frem"]),
    procedure("float-nan", ARITHMETIC, "arithmetic on a NaN gives a NaN", |simplifier, data| {
        simplifier.nan_among(&data.operands)
    }),
    law("fadd-negative-zero", "x fadd -0.0 = x"),
    law("fadd-zero-any-sign", "x fadd[nsz] 0.0 = x"),
    law("fadd-zero", "x fadd 0.0 = x").when(NO_NEGATIVE_ZERO, is_never_negative_zero),
    law("fsub-zero", "x fsub 0.0 = x"),
    law("fsub-zero-any-sign", "x fsub[nsz] -0.0 = x"),
    law("fsub-negative-zero", "x fsub -0.0 = x").when(NO_NEGATIVE_ZERO, is_never_negative_zero),
    law("float-by-one", "x $ 1.0 = x").each(&["fmul", "fdiv"]),
    law("fneg-twice", "fneg(fneg(x)) = x"),
    law("fneg-twice-any-sign", "$ fsub[nsz] fneg(x) = x").each(ZEROS),
    law("fsub-twice-any-sign", "$ fsub[nsz] (0.0 fsub x) = x").each(ZEROS),
    procedure(
        "fneg-of-difference",
        FNEG | binary(&[FSub]),
        "it negates `0.0 - x`, in which the sign of a zero does not matter",
        |simplifier, data| simplifier.negated_float(simplifier.negation_in(data, false)?, false),
    ),
    procedure(
        "float-infinite-operand",
        binary(&[FAdd, FSub]),
        "one operand is infinite, and a flag promises that the result is not NaN",
        infinite_operand,
    ),
    law("fadd-negation", "x fadd[nnan] fneg(x) = 0.0"),
    law("fadd-zero-minus", "x fadd[nnan] (0.0 fsub x) = 0.0"),
    law("fsub-self", "x fsub[nnan] x = 0.0"),
    law("fmul-zero", "x fmul[nnan nsz] $ = 0.0").each(ZEROS),
    procedure(
        "fmul-finite-by-zero",
        binary(&[FMul]),
        "a finite number times zero is zero, and the sign of that zero is known or does not matter",
        finite_times_zero,
    ),
    procedure(
        "fmul-square-roots",
        binary(&[FMul]),
        "it squares a square root, and its flags allow ignoring rounding, NaN and the sign of zero",
        squared_root,
    ),
    law("fdiv-zero", "$ fdiv[nnan nsz] x = 0.0").each(ZEROS),
    law("fdiv-self", "x fdiv[nnan] x = 1.0"),
    law("frem-zero", "$ frem[nnan] x = $").each(ZEROS),
    law("fadd-difference", "(x fsub y) fadd[reassoc nsz] y = x"),
    law("fsub-from-sum", "(x fadd y) fsub[reassoc nsz] y = x"),
    law("fsub-difference", "x fsub[reassoc nsz] (x fsub y) = y"),
    law("fdiv-product", "(x fmul y) fdiv[reassoc nnan] y = x"),
    procedure(
        "fdiv-negation",
        binary(&[FDiv]),
        "one operand is the negation of the other, and a flag promises that the result is not NaN",
        |simplifier, data| {
            let mut orders = both_orders(data.operands[0], data.operands[1]);
            let are_opposite = orders.any(|(x, y)| simplifier.negated_float(x, true) == Some(y));
            (are_opposite && data.flags.contains(Flags::NNAN))
                .then(|| simplifier.float_constant(data.ty, Quad::from_i128(-1).value))?
        },
    ),
    law("fdiv-by-zero", "x fdiv[nnan ninf] $ = poison").each(ZEROS),
    procedure(
        "constrained-arithmetic",
        INTRINSIC,
        "the plain operation gives this result, and the rounding mode and exceptions do not matter",
        constrained,
    ),
];

const NO_NEGATIVE_ZERO: &str = "x is never -0.0";

fn is_never_negative_zero(found: &Match) -> bool {
    found.facts().classes(found[X]).is_never(class::NEGATIVE_ZERO)
}

impl Simplifier<'_> {
    /// The float of type `ty` nearest to `number`, in every lane.
    pub(super) fn float_constant(self, ty: Type, number: Quad) -> Option<Value> {
        lanewise(self.query.func, ty, &[], &|ty, _| rounded(self.query.func, ty, number))
    }

    pub(super) fn float(self, value: Value) -> Option<Quad> {
        float(self.query.func, value)
    }

    /// Whether `value` is a float constant, and `test` holds of each lane that is not poison.
    pub(super) fn is_float(self, value: Value, test: fn(Quad) -> bool) -> bool {
        self.each_lane(value, &|lane| self.float(lane).is_some_and(test))
    }

    pub(super) fn broken_promise(self, data: &InstData, operands: &[Value]) -> Option<Value> {
        let breaks = |flag, test: fn(Quad) -> bool| {
            let may_be = |&operand: &Value| self.is_undef(operand) || self.is_float(operand, test);
            data.flags.contains(flag) && operands.iter().any(may_be)
        };
        (breaks(Flags::NNAN, Quad::is_nan) || breaks(Flags::NINF, Quad::is_infinite))
            .then(|| self.context().poison(data.ty))
    }

    /// The first operand that is NaN in every lane, made quiet.
    pub(super) fn nan_among(self, operands: &[Value]) -> Option<Value> {
        let func = self.query.func;
        let &nan = operands.iter().find(|&&operand| self.is_float(operand, Quad::is_nan))?;
        lanewise(func, self.type_of(nan), &[nan], &|ty, lanes| match self.float(lanes[0]) {
            Some(number) => rounded(func, ty, number),
            None => Some(lanes[0]),
        })
    }

    /// `x`, if `data` is `-x`. With `any_zero`, `0.0 - x` counts too, although it gives 0.0 for 0.0.
    fn negation_in(self, data: &InstData, any_zero: bool) -> Option<Value> {
        let any_zero = any_zero || data.flags.contains(Flags::NSZ);
        let is_zero = if any_zero { Quad::is_zero } else { Quad::is_neg_zero };
        match (data.op, &data.operands[..]) {
            (Op::FNeg, &[x]) => Some(x),
            (Op::Binary(FSub), &[zero, x]) => self.is_float(zero, is_zero).then_some(x),
            _ => None,
        }
    }

    pub(super) fn negated_float(self, value: Value, any_zero: bool) -> Option<Value> {
        self.negation_in(self.query.func.definition(value)?, any_zero)
    }

    fn opposite_constant(self, constant: Value) -> Option<Value> {
        fold(self.query.func, Op::FNeg, Flags::empty(), self.type_of(constant), &[constant])
    }
}

fn infinite_operand(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let is_infinite = |&index: &usize| simplifier.is_float(data.operands[index], Quad::is_infinite);
    let index = (0..2).find(is_infinite).filter(|_| data.flags.contains(Flags::NNAN))?;
    match (data.op, index) {
        (Op::Binary(FSub), 1) => simplifier.opposite_constant(data.operands[1]),
        _ => Some(data.operands[index]),
    }
}

fn finite_times_zero(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let zero = Some(data.operands[1]).filter(|&zero| simplifier.is_float(zero, Quad::is_zero))?;
    let factor =
        simplifier.facts().input_classes(data.operands[0]).without(ruled_out_by(data.flags));
    match factor.sign {
        _ if factor.may_be(class::NAN | class::INFINITY) => None,
        _ if data.flags.contains(Flags::NSZ) => Some(simplifier.zero(zero)),
        Some(true) => simplifier.opposite_constant(zero),
        sign => sign.map(|_| zero),
    }
}

fn squared_root(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let (func, root) = (simplifier.query.func, data.operands[0]);
    let ("sqrt", &[x]) = float_call(func, func.definition(root)?)? else { return None };
    (data.operands[1] == root && data.flags.contains(Flags::REASSOC | Flags::NNAN | Flags::NSZ))
        .then_some(x)
}

fn constrained(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let call = Constrained::of(simplifier.query.func, data)?;
    let is_arithmetic = ["fadd", "fsub", "fmul", "fdiv", "frem", "fma"].contains(&call.stem);
    if !is_arithmetic || call.operands.iter().any(|&operand| simplifier.type_of(operand) != data.ty)
    {
        return None;
    }
    if call.operands.iter().any(|&operand| simplifier.is_poison(operand)) {
        return Some(simplifier.context().poison(data.ty));
    }
    let (Some(op), &[x, y]) = (BinaryOp::from_keyword(call.stem), call.operands) else {
        let is_undef =
            call.is_plain() && call.operands.iter().any(|&operand| simplifier.is_undef(operand));
        let nan =
            simplifier.nan_among(call.operands).filter(|_| call.exceptions != Exceptions::Strict);
        return if is_undef { simplifier.float_constant(data.ty, Quad::NAN) } else { nan };
    };
    let plain = InstData::new(Op::Binary(op), data.ty, [x, y]).with_flags(data.flags);
    if call.is_plain() {
        return simplifier.value_of(&plain);
    }
    let nan =
        || simplifier.nan_among(call.operands).filter(|_| call.exceptions != Exceptions::Strict);
    simplifier.broken_promise(data, call.operands).or_else(nan).or_else(|| {
        // A signaling NaN would raise an exception.
        let is_quiet = call.exceptions == Exceptions::Ignored || data.flags.contains(Flags::NNAN);
        let keeps_sign = !call.may_round_down() || data.flags.contains(Flags::NSZ);
        let adds_positive_zero =
            simplifier.is_float(y, if op == FAdd { Quad::is_pos_zero } else { Quad::is_neg_zero });
        // Adding zero and negating twice never round.
        let is_exact = simplifier.is_float(y, Quad::is_zero) && !x.is_const()
            || op == FSub && simplifier.is_float(x, Quad::is_zero) && !y.is_const();
        (matches!(op, FAdd | FSub) && is_quiet && is_exact && (keeps_sign || adds_positive_zero))
            .then(|| simplifier.value_of(&plain))?
    })
}
