//! Arithmetic on float constants, in software so that every host gets the same bits.

use phiscope_ir::{BinaryOp, ConstKind, FloatKind, FloatPredicate, Function, Int, Type, Value};
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, FloatConvert, Round, Status, ieee};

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
    let lane = func.splat(value)?;
    match (func.type_of(lane), func.context.const_kind(lane)?) {
        (Type::Float(kind), &ConstKind::Float(bits)) => Some((kind, bits)),
        _ => None,
    }
}

/// The number in a float constant or in all its lanes. Every format fits in a `Quad` exactly.
pub fn float(func: &Function, value: Value) -> Option<Quad> {
    let (kind, bits) = bits_of(func, value)?;
    in_format!(kind, F => {
        let number = honoured(func, F::from_bits(bits))?;
        Some(number.convert(&mut false).value)
    })
}

/// A function may say that it treats the tiniest numbers as zero; then we leave them alone.
fn honoured<F: Float>(func: &Function, number: F) -> Option<F> {
    let modes = ["denormal-fp-math", "denormal-fp-math-f32"];
    (!number.is_denormal() || !modes.iter().any(|it| func.has_attribute(it))).then_some(number)
}

fn constant<F: Float>(func: &Function, kind: FloatKind, number: F) -> Option<Value> {
    let bits = honoured(func, number)?.to_bits();
    Some(func.context.constant(Type::Float(kind), ConstKind::Float(bits)))
}

/// The nearest constant of type `ty`.
pub fn rounded(func: &Function, ty: Type, number: Quad) -> Option<Value> {
    let Type::Float(kind) = ty else { return None };
    in_format!(kind, F => constant::<F>(func, kind, number.convert(&mut false).value))
}

pub fn binary(func: &Function, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let (context, ty) = (&func.context, func.type_of(x));
    match [x, y].map(|it| context.is_undef_or_poison(it)) {
        _ if func.is_poison(x) || func.is_poison(y) => return Some(context.poison(ty)),
        [true, true] => return Some(x),
        // The undef could be a NaN.
        [true, _] | [_, true] => return rounded(func, ty, Quad::NAN),
        _ => {}
    }
    let ((kind, x), (_, y)) = (bits_of(func, x)?, bits_of(func, y)?);
    in_format!(kind, F => {
        let (x, y) = (honoured(func, F::from_bits(x))?, honoured(func, F::from_bits(y))?);
        let result = match op {
            BinaryOp::FAdd => x + y,
            BinaryOp::FSub => x - y,
            BinaryOp::FMul => x * y,
            BinaryOp::FDiv => x / y,
            _ => x % y,
        };
        constant(func, kind, result.value)
    })
}

/// Changes the sign bit and no other, even in a NaN.
fn with_sign(func: &Function, value: Value, sign: impl Fn(bool) -> bool) -> Option<Value> {
    let (kind, bits) = bits_of(func, value).filter(|it| it.0 != FloatKind::PpcFp128)?;
    let mask = 1 << (kind.bits() - 1);
    let bits = if sign(bits & mask != 0) { bits | mask } else { bits & !mask };
    Some(func.context.constant(Type::Float(kind), ConstKind::Float(bits)))
}

pub fn negate(func: &Function, value: Value) -> Option<Value> {
    if func.context.is_undef_or_poison(value) {
        return Some(value);
    }
    with_sign(func, value, |negative| !negative)
}

pub fn compare(func: &Function, predicate: FloatPredicate, x: Value, y: Value) -> Option<Value> {
    use std::cmp::Ordering::*;
    let context = &func.context;
    // An undef could be a NaN.
    let read = |it| if context.is_undef_or_poison(it) { Some(Quad::NAN) } else { float(func, it) };
    let outcome = match read(x)?.partial_cmp(&read(y)?) {
        Some(Equal) => 1,
        Some(Greater) => 2,
        Some(Less) => 4,
        None => 8,
    };
    Some(context.bool(predicate as u8 & outcome != 0))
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

/// `stem` is the intrinsic's name without `llvm.` or types, such as `floor`.
pub fn intrinsic(func: &Function, stem: &str, ty: Type, args: &[Value]) -> Option<Value> {
    let Type::Float(kind) = ty else { return None };
    if args.iter().any(|&arg| func.type_of(arg) != ty) {
        return None;
    }
    let number = |arg| float(func, arg).filter(|it| !it.is_nan());
    let whole = |arg, round| rounded(func, ty, number(arg)?.round_to_integral(round).value);
    match (stem, args) {
        ("fabs", &[x]) => with_sign(func, x, |_| false),
        ("copysign", &[x, y]) => number(y).and_then(|y| with_sign(func, x, |_| y.is_negative())),
        ("floor", &[x]) => whole(x, Round::TowardNegative),
        ("ceil", &[x]) => whole(x, Round::TowardPositive),
        ("trunc", &[x]) => whole(x, Round::TowardZero),
        ("round", &[x]) => whole(x, Round::NearestTiesToAway),
        ("roundeven" | "rint" | "nearbyint", &[x]) => whole(x, Round::NearestTiesToEven),
        ("minnum" | "minimum", &[x, y]) => rounded(func, ty, number(x)?.minimum(number(y)?)),
        ("maxnum" | "maximum", &[x, y]) => rounded(func, ty, number(x)?.maximum(number(y)?)),
        ("fma" | "fmuladd", &[x, y, z]) => in_format!(kind, F => {
            let read = |arg| honoured(func, F::from_bits(bits_of(func, arg)?.1));
            constant(func, kind, read(x)?.mul_add(read(y)?, read(z)?).value)
        }),
        _ => None,
    }
}
