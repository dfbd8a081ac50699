//! The functions of the maths library, as series in 113-bit software floats. That is 60 bits more
//! than a `double` has, so rounding the result gives the nearest `double` on every host.

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Round};

/// The bits of π/2, of what they leave out, and of ln 2.
const HALF_PI: u128 = 0x3fff_921f_b544_42d1_8469_898c_c517_01b8;
const HALF_PI_REST: u128 = 0x3f8c_cd12_9024_e088_a67c_c740_20bb_ea64;
const LN_2: u128 = 0x3ffe_62e4_2fef_a39e_f357_93c7_6730_07e6;

/// No series below has a term that matters after this many.
const TERMS: i64 = 32;
/// An angle of 2 to this power or more would need more digits of π.
const MAX_ANGLE_EXPONENT: i32 = 64;

fn number(whole: i64) -> Quad {
    Quad::from_i128(whole.into()).value
}

fn add(x: Quad, y: Quad) -> Quad {
    (x + y).value
}

fn mul(x: Quad, y: Quad) -> Quad {
    (x * y).value
}

fn div(x: Quad, y: Quad) -> Quad {
    (x / y).value
}

fn nearest_whole(x: Quad) -> Quad {
    x.round_to_integral(Round::NearestTiesToEven).value
}

/// `x` and `y` are finite. `None` if the function `name` has no finite value there.
pub fn evaluate(name: &str, x: Quad, y: Quad) -> Option<Quad> {
    let (one, ln_2) = (number(1), Quad::from_bits(LN_2));
    let cosine_of_arcsine = || sqrt(mul(add(one, -x), add(one, x)));
    let cosh = || Some(add(exp(x)?, exp(-x)?).scalbn(-1));
    let result = match name {
        // These are odd functions, and must keep the sign of a zero.
        "sqrt" | "sin" | "tan" | "asin" | "atan" | "sinh" | "tanh" | "log1p" if x.is_zero() => x,
        "sqrt" => sqrt(x)?,
        "sin" => sine(x, 0)?,
        "cos" => sine(x, 1)?,
        "tan" => div(sine(x, 0)?, sine(x, 1)?),
        "asin" => atan2(x, cosine_of_arcsine()?)?,
        "acos" => atan2(cosine_of_arcsine()?, x)?,
        "atan" => atan2(x, one)?,
        "atan2" => atan2(x, y)?,
        "sinh" => sinh(x)?,
        "cosh" => cosh()?,
        "tanh" => div(sinh(x)?, cosh()?),
        "exp" => exp(x)?,
        "exp2" => pow(number(2), x)?,
        "exp10" => pow(number(10), x)?,
        "log" => log(x)?,
        "log2" => div(log(x)?, ln_2),
        "log10" => div(log(x)?, log(number(10))?),
        "log1p" if x.ilogb() < -4 => odd_powers(div(x, add(number(2), x)), false).scalbn(1),
        "log1p" => log(add(one, x))?,
        "logb" if !x.is_zero() => number(x.ilogb().into()),
        "pow" => pow(x, y)?,
        _ => return None,
    };
    result.is_finite().then_some(result)
}

/// By repeated squaring, which is exact wherever the result fits.
pub fn whole_power(x: Quad, power: i64) -> Quad {
    let (mut result, mut square, mut rest) = (number(1), x, power.unsigned_abs());
    while rest > 0 {
        if rest & 1 == 1 {
            result = mul(result, square);
        }
        (square, rest) = (mul(square, square), rest >> 1);
    }
    if power < 0 { div(number(1), result) } else { result }
}

fn pow(x: Quad, y: Quad) -> Option<Quad> {
    let result = if y.is_integer() && y.abs() < number(1 << 20) {
        whole_power(x, y.to_i128(64).value as i64)
    } else if x.is_zero() {
        (y > Quad::ZERO && !x.is_negative()).then_some(x)?
    } else {
        exp(mul(y, log(x)?))?
    };
    // Otherwise it was too small even for a `Quad`.
    (x.is_zero() || !result.is_zero()).then_some(result)
}

/// By Newton's method.
fn sqrt(x: Quad) -> Option<Quad> {
    if x <= Quad::ZERO {
        return x.is_zero().then_some(x);
    }
    let guess = number(1).scalbn(x.ilogb() / 2);
    Some((0..8).fold(guess, |root, _| add(root, div(x, root)).scalbn(-1)))
}

/// `first + next(first, 1) + …`, where each term comes from the one before and its number.
fn series(first: Quad, next: &dyn Fn(Quad, i64) -> Quad) -> Quad {
    let step = |(sum, term), index| {
        let term = next(term, index);
        (add(sum, term), term)
    };
    (1..TERMS).fold((first, first), step).0
}

/// eˣ is 2ⁿ times eʳ, where r = x - n ln 2 is small.
fn exp(x: Quad) -> Option<Quad> {
    let ln_2 = Quad::from_bits(LN_2);
    let doublings =
        Some(nearest_whole(div(x, ln_2))).filter(|count| count.abs() < number(16_000))?;
    let rest = doublings.mul_add(-ln_2, x).value;
    let small = series(number(1), &|term, index| div(mul(term, rest), number(index)));
    Some(small.scalbn(doublings.to_i128(32).value as i32))
}

/// x + x³/3 + x⁵/5 + … is atanh x. With alternating signs, it is atan x.
fn odd_powers(x: Quad, alternates: bool) -> Quad {
    let factor = if alternates { -mul(x, x) } else { mul(x, x) };
    series(x, &|term, index| {
        div(mul(mul(term, factor), number(2 * index - 1)), number(2 * index + 1))
    })
}

/// x is 2ⁿ times an m near 1, and ln m = 2 atanh((m - 1) / (m + 1)).
fn log(x: Quad) -> Option<Quad> {
    (x > Quad::ZERO).then_some(())?;
    let doublings = mul(x, div(number(3), number(2))).ilogb();
    let m = x.scalbn(-doublings);
    let small = odd_powers(div(add(m, number(-1)), add(m, number(1))), false).scalbn(1);
    Some(number(doublings.into()).mul_add(Quad::from_bits(LN_2), small).value)
}

/// The terms of sin, cos and sinh: each is the one before times `factor`, over the next two numbers.
fn factorial_series(first: Quad, factor: Quad, first_power: i64) -> Quad {
    series(first, &|term, index| {
        let power = first_power + 2 * index;
        div(mul(term, factor), number(power * (power - 1)))
    })
}

fn sinh(x: Quad) -> Option<Quad> {
    if x.abs() < number(1) {
        return Some(factorial_series(x, mul(x, x), 1));
    }
    Some(add(exp(x)?, -exp(-x)?).scalbn(-1))
}

/// The sine of `x` plus so many quarter turns.
fn sine(x: Quad, quarter_turns: i128) -> Option<Quad> {
    (x.ilogb() < MAX_ANGLE_EXPONENT).then_some(())?;
    let turns = nearest_whole(div(x, Quad::from_bits(HALF_PI)));
    let take_away = |rest, part| turns.mul_add(-Quad::from_bits(part), rest).value;
    let rest = take_away(take_away(x, HALF_PI), HALF_PI_REST);
    let (quadrant, factor) = (turns.to_i128(128).value + quarter_turns, -mul(rest, rest));
    let size = match quadrant & 1 {
        0 => factorial_series(rest, factor, 1),
        _ => factorial_series(number(1), factor, 0),
    };
    Some(if quadrant & 2 == 0 { size } else { -size })
}

/// The angle of the point (x, y).
fn atan2(y: Quad, x: Quad) -> Option<Quad> {
    let (quarter_turn, is_steep) = (Quad::from_bits(HALF_PI), y.abs() > x.abs());
    let mut slope = if is_steep { div(x, y) } else { div(y, x) }.abs();
    // Halving the angle twice makes the series short.
    for _ in 0..2 {
        let length = sqrt(slope.mul_add(slope, number(1)).value).filter(|_| !slope.is_nan())?;
        slope = div(slope, add(number(1), length));
    }
    let angle = odd_powers(slope, true).scalbn(2);
    let angle = if is_steep { add(quarter_turn, -angle) } else { angle };
    Some(if x.is_negative() { add(quarter_turn.scalbn(1), -angle) } else { angle }.copy_sign(y))
}
