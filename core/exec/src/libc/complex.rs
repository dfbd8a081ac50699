//! `__muldc3`, `__divdc3` and their kin, which compilers call to multiply and divide complex
//! numbers. Infinities are treated as C11's Annex G asks.

use phiscope_ir::Type;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use crate::Latitude;
use crate::machine::Machine;
use crate::ops::Typed;
use crate::ops::float::{in_format, narrow, read, widen, write};
use crate::outcome::{Run, unmodelled};
use crate::shape::Shape;
use crate::word::Lane;

/// The real and the imaginary half.
type Complex<F> = [F; 2];

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Multiply,
    Divide,
}

pub(super) fn find(name: &str) -> Option<Operation> {
    match name {
        "__mulsc3" | "__muldc3" | "__mulxc3" => Some(Operation::Multiply),
        "__divsc3" | "__divdc3" | "__divxc3" => Some(Operation::Divide),
        _ => None,
    }
}

impl Machine<'_> {
    pub(super) fn complex(
        &mut self,
        operation: Operation,
        result: &Shape,
        operands: &[Typed],
    ) -> Run<Vec<Lane>> {
        let halves = result.leaves.iter().map(|leaf| leaf.ty);
        let types: Vec<Type> = operands.iter().map(|it| it.shape.ty).chain(halves).collect();
        let kind = match types[..] {
            [Type::Float(kind), ..] if operands.len() == 4 && types == [Type::Float(kind); 6] => {
                kind
            }
            _ => return unmodelled("this target's way of passing complex numbers"),
        };
        if operands.iter().any(|it| it.lanes[0].poison) {
            return Ok(result.filled(Lane::poison));
        }
        self.latitude.insert(Latitude::MathLibrary);
        let halves = [0, 1, 2, 3].map(|index| self.settle(&operands[index].lanes[0]).bits);
        let [re, im] = match operation {
            Operation::Multiply => in_format!(kind, F => {
                let [a, b, c, d] = halves.each_ref().map(read::<F>);
                multiply([a, b], [c, d]).map(write)
            })?,
            Operation::Divide => {
                let [a, b, c, d] = halves.each_ref().map(|half| widen(kind, half));
                let [re, im] = divide([a?, b?], [c?, d?]);
                [narrow(kind, re)?, narrow(kind, im)?]
            }
        };
        Ok(vec![Lane::of(re), Lane::of(im)])
    }
}

fn textbook_product<F: Float>([a, b]: Complex<F>, [c, d]: Complex<F>) -> Complex<F> {
    [((a * c).value - (b * d).value).value, ((a * d).value + (b * c).value).value]
}

fn is_lost<F: Float>(z: Complex<F>) -> bool {
    z.iter().all(|half| half.is_nan())
}

fn is_infinite<F: Float>(z: Complex<F>) -> bool {
    z.iter().any(|half| half.is_infinite())
}

fn scaled<F: Float>(z: Complex<F>, factor: F) -> Complex<F> {
    z.map(|half| (half * factor).value)
}

/// A finite number that points the same way as `z`, as far as that is known.
fn direction<F: Float>(z: Complex<F>) -> Complex<F> {
    z.map(|half| match half.is_infinite() {
        true => F::from_u128(1).value.copy_sign(half),
        false if half.is_nan() || is_infinite(z) => F::ZERO.copy_sign(half),
        false => half,
    })
}

fn multiply<F: Float>(z: Complex<F>, w: Complex<F>) -> Complex<F> {
    let product = textbook_product(z, w);
    let overflows = w.iter().any(|&half| is_infinite(scaled(z, half)));
    if is_lost(product) && (is_infinite(z) || is_infinite(w) || overflows) {
        return scaled(textbook_product(direction(z), direction(w)), F::INFINITY);
    }
    product
}

/// In the widest format, so the result is rounded only at the end.
fn divide(z: Complex<Quad>, [c, d]: Complex<Quad>) -> Complex<Quad> {
    // Bringing the divisor near 1 keeps its square in range.
    let larger = c.abs().max(d.abs());
    let exponent = if larger.is_finite_non_zero() { larger.ilogb() } else { 0 };
    let conjugate = [c, -d].map(|half| half.scalbn(-exponent));
    let [norm, _] = textbook_product(conjugate, [conjugate[0], -conjugate[1]]);
    let quotient = textbook_product(z, conjugate).map(|it| (it / norm).value.scalbn(-exponent));
    let is_finite = |z: Complex<Quad>| z.iter().all(|half| half.is_finite());
    if !is_lost(quotient) {
        quotient
    } else if norm.is_zero() {
        scaled(z, Quad::INFINITY.copy_sign(c))
    } else if is_infinite(z) && is_finite(conjugate) {
        scaled(textbook_product(direction(z), conjugate), Quad::INFINITY)
    } else if is_infinite(conjugate) && is_finite(z) {
        scaled(textbook_product(z, direction(conjugate)), Quad::ZERO)
    } else {
        quotient
    }
}
