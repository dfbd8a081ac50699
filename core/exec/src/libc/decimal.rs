//! The digits of a float, for `printf`. Every binary fraction ends in decimal, so they are
//! worked out in full and then rounded, with ties to even.

use rustc_apfloat::ieee::Quad;

use crate::ops::float::parts;

/// The number 0.`digits` × 10^`point`. Zero has no digits.
pub(super) struct Digits {
    digits: Vec<u8>,
    point: i64,
}

impl Digits {
    /// Of a finite value, without its sign.
    pub fn of(value: Quad) -> Digits {
        const LIMB: u64 = 1_000_000_000;
        let (mantissa, exponent) = parts(value);
        if mantissa == 0 {
            return Digits { digits: Vec::new(), point: 1 };
        }
        let zeros = mantissa.trailing_zeros();
        let (mut mantissa, exponent) = (mantissa >> zeros, exponent + zeros as i32);
        let mut limbs = Vec::new();
        while mantissa > 0 {
            limbs.push((mantissa % u128::from(LIMB)) as u64);
            mantissa /= u128::from(LIMB);
        }
        // To halve is to multiply by five and move the point.
        let (factor, times) = (if exponent < 0 { 5u64 } else { 2 }, exponent.unsigned_abs());
        for done in (0..times).step_by(12) {
            let (factor, mut carry) = (factor.pow((times - done).min(12)), 0);
            for limb in &mut limbs {
                let product = *limb * factor + carry;
                (*limb, carry) = (product % LIMB, product / LIMB);
            }
            limbs.extend(Some(carry).filter(|&carry| carry > 0));
        }
        let text: String = limbs.iter().rev().map(|limb| format!("{limb:09}")).collect();
        let digits: Vec<u8> = text.trim_start_matches('0').bytes().map(|it| it - b'0').collect();
        Digits { point: digits.len() as i64 + i64::from(exponent.min(0)), digits }
    }

    /// The fuel that finding them took.
    pub fn cost(&self) -> u64 {
        (self.digits.len() as u64).pow(2) / 256
    }

    fn round(&mut self, count: i64) {
        let Ok(count) = usize::try_from(count) else { return self.digits.clear() };
        let dropped = self.digits.split_off(count.min(self.digits.len()));
        let is_odd = self.digits.last().is_some_and(|digit| digit % 2 == 1);
        let goes_up = match &dropped[..] {
            [5, rest @ ..] => is_odd || rest.iter().any(|&digit| digit > 0),
            other => other.first().is_some_and(|&digit| digit > 5),
        };
        if goes_up {
            while self.digits.pop_if(|digit| *digit == 9).is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => (self.digits, self.point) = (vec![1], self.point + 1),
            }
        }
    }

    /// The digits at `places`, which are zero beyond either end.
    fn run(&self, places: std::ops::Range<i64>) -> String {
        let digit = |at: i64| usize::try_from(at).ok().and_then(|at| self.digits.get(at).copied());
        places.map(|at| char::from(b'0' + digit(at).unwrap_or(0))).collect()
    }

    /// `letter` is `e`, `f` or `g`.
    pub fn text(mut self, letter: u8, precision: usize, keeps_point: bool) -> String {
        let precision = precision as i64;
        let significant = match letter {
            b'f' => self.point + precision,
            b'e' => precision + 1,
            _ => precision.max(1),
        };
        self.round(significant);
        let exponent = self.point - 1;
        let is_plain = letter == b'f' || letter == b'g' && (-4..significant).contains(&exponent);
        let point = if is_plain { self.point } else { 1 };
        let end = if letter == b'f' { point + precision } else { significant };
        let whole = if point > 0 { self.run(0..point) } else { "0".to_owned() };
        let fraction = self.run(point..end);
        let trims = letter == b'g' && !keeps_point;
        let fraction = if trims { fraction.trim_end_matches('0') } else { &fraction };
        let dot = if fraction.is_empty() && !keeps_point { "" } else { "." };
        let suffix = if is_plain { String::new() } else { format!("e{exponent:+03}") };
        format!("{whole}{dot}{fraction}{suffix}")
    }
}

/// `%a` of a finite `double`, from after its `0x`.
pub(super) fn hexadecimal(bits: u64, precision: Option<usize>, keeps_point: bool) -> String {
    let (biased, fraction) = ((bits >> 52) as i32 & 0x7ff, bits << 12 >> 12);
    let mut mantissa = fraction | u64::from(biased != 0) << 52;
    let exponent = if mantissa == 0 { 0 } else { biased.max(1) - 1023 };
    if let Some(precision @ ..13) = precision {
        let unit = 1 << (52 - 4 * precision);
        mantissa = (mantissa + unit / 2 - 1 + mantissa / unit % 2) / unit * unit;
    }
    let digits = format!("{:013x}", mantissa << 12 >> 12);
    let digits = digits.trim_end_matches('0');
    let zeros = "0".repeat(precision.unwrap_or(0).saturating_sub(digits.len()));
    let dot = if digits.is_empty() && zeros.is_empty() && !keeps_point { "" } else { "." };
    format!("{}{dot}{digits}{zeros}p{exponent:+}", mantissa >> 52)
}
