//! Arithmetic on float constants, in software so that every host gets the same bits.

use phiscope_ir::{BinaryOp, ConstKind, FloatKind, FloatPredicate, Function, Int, Type, Value};
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd, ieee};

use crate::values::FloatClasses;
use crate::values::denormals::{Denormals, Flush};
use crate::values::float_classes::{class, class_of, outcome, outcome_of};
use crate::values::matchers::Matchers;

/// Evaluates `$body` with `$format` standing for the software float of `$kind`.
macro_rules! in_format {
    ($kind:expr, $format:ident => $body:expr) => {
        in_format!($kind, $format => $body;
            Half Half, BFloat BFloat, Float Single, Double Double, X86Fp80 X87DoubleExtended, Fp128 Quad)
    };
    ($kind:expr, $format:ident => $body:expr; $($name:ident $software:ident),*) => {
        match $kind {
            $(FloatKind::$name => {
                type $format = ieee::$software;
                $body
            })*
            // A pair of doubles does not round as IEEE 754 says.
            FloatKind::PpcFp128 => None,
        }
    };
}

fn bits_of(func: &Function, value: Value) -> Option<(FloatKind, u128)> {
    let lane = func.loose_splat(value)?;
    match (func.type_of(lane), func.context.const_kind(lane)?) {
        (Type::Float(kind), &ConstKind::Float(bits)) => Some((kind, bits)),
        _ => None,
    }
}

/// The number that is written, and its classes. Every format fits in a `Quad` exactly.
fn written(func: &Function, value: Value) -> Option<(Quad, FloatClasses)> {
    let (kind, bits) = match bits_of(func, value)? {
        // A pair of doubles whose second is zero is just its first.
        (FloatKind::PpcFp128, bits) if bits >> 64 == 0 => (FloatKind::Double, bits),
        other => other,
    };
    in_format!(kind, F => {
        let number = F::from_bits(bits);
        let classes = FloatClasses { set: class_of(number), sign: Some(number.is_negative()) };
        Some((number.convert(&mut false).value, classes))
    })
}

pub fn classes_of_constant(func: &Function, value: Value) -> Option<FloatClasses> {
    Some(written(func, value)?.1)
}

/// The number in a float constant, or in all of its lanes that are not poison. A denormal number
/// counts only in a function that does not take it as zero.
pub fn float(func: &Function, value: Value) -> Option<Quad> {
    let (number, classes) = written(func, value)?;
    let Type::Float(kind) = func.lane_type(value) else { return None };
    (classes.is_never(class::DENORMAL) || keeps_denormals(func, kind)).then_some(number)
}

/// Whether `value` is the greatest finite number of its type, with either sign.
pub fn is_greatest_finite(func: &Function, value: Value) -> bool {
    let is_greatest = |(kind, bits)| in_format!(kind, F => Some(F::from_bits(bits).is_largest()));
    bits_of(func, value).and_then(is_greatest) == Some(true)
}

fn keeps_denormals(func: &Function, kind: FloatKind) -> bool {
    let denormals = Denormals::of(func, kind);
    denormals.input == Flush::Never && denormals.output == Flush::Never
}

fn constant<F: Float>(func: &Function, kind: FloatKind, number: F) -> Option<Value> {
    (!number.is_denormal() || keeps_denormals(func, kind))
        .then(|| with_bits(func, kind, number.to_bits()))
}

fn with_bits(func: &Function, kind: FloatKind, bits: u128) -> Value {
    func.context.constant(Type::Float(kind), ConstKind::Float(bits))
}

/// The nearest constant of type `ty`.
pub fn rounded(func: &Function, ty: Type, number: Quad) -> Option<Value> {
    let Type::Float(kind) = ty else { return None };
    in_format!(kind, F => constant::<F>(func, kind, number.convert(&mut false).value))
}

pub fn binary(func: &Function, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let (context, ty) = (&func.context, func.type_of(x));
    let is_neutral = |operand| {
        float(func, operand).is_some_and(|number| match op {
            BinaryOp::FAdd => number.is_neg_zero(),
            BinaryOp::FSub => number.is_pos_zero(),
            _ => op != BinaryOp::FRem && number == Quad::from_u128(1).value,
        })
    };
    match [x, y].map(|it| context.is_undef_or_poison(it)) {
        _ if func.is_poison(x) || func.is_poison(y) => Some(context.poison(ty)),
        [true, true] => Some(x),
        [true, _] if is_neutral(y) => Some(x),
        [_, true] if is_neutral(x) && op.is_commutative() => Some(y),
        // -0.0 - undef is the negation of an undef.
        [_, true] if op == BinaryOp::FSub && float(func, x).is_some_and(Quad::is_neg_zero) => {
            Some(y)
        }
        // The undef could be a NaN.
        [true, _] | [_, true] => rounded(func, ty, Quad::NAN),
        _ => Some(arithmetic(func, op.keyword(), &[x, y], Round::NearestTiesToEven)?.value),
    }
}

/// The result of the operation called `name`, such as `fadd` or `fma`, and what it raises.
pub fn arithmetic(
    func: &Function,
    name: &str,
    args: &[Value],
    round: Round,
) -> Option<StatusAnd<Value>> {
    let (kind, _) = bits_of(func, *args.first()?)?;
    let denormals = Denormals::of(func, kind);
    in_format!(kind, F => {
        let arg = |index: usize| {
            let (_, bits) = bits_of(func, *args.get(index)?).filter(|it| it.0 == kind)?;
            denormals.input.apply(F::from_bits(bits))
        };
        let result = match name {
            "fadd" => arg(0)?.add_r(arg(1)?, round),
            "fsub" => arg(0)?.sub_r(arg(1)?, round),
            "fmul" => arg(0)?.mul_r(arg(1)?, round),
            "fdiv" => arg(0)?.div_r(arg(1)?, round),
            "frem" => arg(0)?.c_fmod(arg(1)?),
            "fma" | "fmuladd" => arg(0)?.mul_add_r(arg(1)?, arg(2)?, round),
            // The target decides which NaN is the canonical one, and how 80 bits spell a number.
            "canonicalize" if kind != FloatKind::X86Fp80 => Status::OK.and(arg(0).filter(|number| !number.is_nan())?),
            _ => return None,
        };
        let bits = denormals.output.apply(result.value)?.to_bits();
        Some(result.status.and(with_bits(func, kind, bits)))
    })
}

/// Changes the sign bit and no other, even in a NaN.
pub fn with_sign(func: &Function, value: Value, sign: impl Fn(bool) -> bool) -> Option<Value> {
    let (kind, bits) = bits_of(func, value).filter(|it| it.0 != FloatKind::PpcFp128)?;
    let mask = 1 << (kind.bits() - 1);
    Some(with_bits(func, kind, if sign(bits & mask != 0) { bits | mask } else { bits & !mask }))
}

pub fn negate(func: &Function, value: Value) -> Option<Value> {
    if func.context.is_undef_or_poison(value) {
        return Some(value);
    }
    with_sign(func, value, |negative| !negative)
}

pub fn compare(func: &Function, predicate: FloatPredicate, x: Value, y: Value) -> Option<Value> {
    let context = &func.context;
    let (Type::Float(kind), false) = (func.type_of(x), func.is_poison(x) || func.is_poison(y))
    else {
        return Some(context.poison(Type::BOOL));
    };
    if context.is_undef_or_poison(x) || context.is_undef_or_poison(y) {
        // An undef could be a NaN.
        return Some(context.bool(predicate as u8 & outcome::UNORDERED != 0));
    }
    let read = |value| match (written(func, value)?, Denormals::of(func, kind).input) {
        ((number, classes), flush)
            if flush == Flush::Never || classes.is_never(class::DENORMAL) =>
        {
            Some(number)
        }
        (_, flush) => (flush != Flush::Unknown).then_some(Quad::ZERO),
    };
    Some(context.bool(predicate as u8 & outcome_of(read(x)?, read(y)?) != 0))
}

pub fn from_int(func: &Function, int: &Int, signed: bool, ty: Type) -> Option<Value> {
    let Type::Float(kind) = ty else { return None };
    let negative = signed && int.is_negative();
    let magnitude = to_u128(&if negative { -int } else { int.clone() })?;
    in_format!(kind, F => {
        let number = F::from_u128(magnitude).value;
        constant(func, kind, if negative { -number } else { number })
    })
}

/// Rounds towards zero. A number that does not fit gives poison.
pub fn to_int(func: &Function, number: Quad, signed: bool, ty: Type) -> Option<Value> {
    let bits = ty.int_bits().filter(|&bits| bits <= 128)?;
    let whole = number.abs().to_u128_r(128, Round::TowardZero, &mut true);
    let magnitude = Int::new(128, whole.value as i128).zext(130);
    let exact = if number.is_negative() { -&magnitude } else { magnitude };
    let result = exact.zext(bits);
    let fits = exact == if signed { result.sext(130) } else { result.zext(130) };
    let is_valid = fits && !whole.status.contains(Status::INVALID_OP);
    Some(if is_valid { func.context.int(result) } else { func.context.poison(ty) })
}

pub fn to_u128(int: &Int) -> Option<u128> {
    let (high, low) = (int.lshr(64).to_u64()?, int.zext(64).to_u64()?);
    Some(u128::from(high) << 64 | u128::from(low))
}
