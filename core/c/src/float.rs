//! Arithmetic on floating constants, which are kept as bits so that every host agrees on them.

use std::cmp::Ordering;

use phiscope_ir::BinaryOp;
use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Float {
    Single,
    Double,
    /// `long double`.
    Extended,
}

/// Evaluates `$body` with `$format` as the type for `$float`.
macro_rules! in_format {
    ($float:expr, $format:ident => $body:expr) => {
        match $float {
            Float::Single => {
                type $format = Single;
                $body
            }
            Float::Double => {
                type $format = Double;
                $body
            }
            Float::Extended => {
                type $format = X87DoubleExtended;
                $body
            }
        }
    };
}

impl Float {
    pub fn parse(self, digits: &str) -> Option<u128> {
        in_format!(self, F => digits.parse::<F>().ok().map(F::to_bits))
    }

    pub fn nearest(self, value: i128, is_signed: bool) -> u128 {
        in_format!(self, F => match is_signed {
            true => F::from_i128(value).value.to_bits(),
            false => F::from_u128(value as u128).value.to_bits(),
        })
    }

    /// Drops the fraction. A value that is out of range gives the nearest that is in it.
    pub fn truncate(self, bits: u128, width: u32, is_signed: bool) -> i128 {
        match is_signed {
            true => self.exact(bits).to_i128(width as usize).value,
            false => self.exact(bits).to_u128(width as usize).value as i128,
        }
    }

    pub fn convert(self, bits: u128, to: Float) -> u128 {
        in_format!(to, F => FloatConvert::<F>::convert(self.exact(bits), &mut false).value.to_bits())
    }

    pub fn negate(self, bits: u128) -> u128 {
        in_format!(self, F => (-F::from_bits(bits)).to_bits())
    }

    pub fn apply(self, op: BinaryOp, left: u128, right: u128) -> u128 {
        in_format!(self, F => {
            let (left, right) = (F::from_bits(left), F::from_bits(right));
            let result = match op {
                BinaryOp::FAdd => left + right,
                BinaryOp::FSub => left - right,
                BinaryOp::FMul => left * right,
                _ => left / right,
            };
            result.value.to_bits()
        })
    }

    pub fn compare(self, left: u128, right: u128) -> Option<Ordering> {
        self.exact(left).partial_cmp(&self.exact(right))
    }

    /// Each of our formats fits in a quad.
    fn exact(self, bits: u128) -> Quad {
        in_format!(self, F => F::from_bits(bits).convert(&mut false).value)
    }
}
