//! What a function does with denormal floats, the tiniest numbers. Some processors take them as
//! zero, and the attribute `denormal-fp-math` says so.

use phiscope_ir::{AttributeValue, FloatKind, Function};
use rustc_apfloat::Float;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flush {
    Never,
    ToSignedZero,
    ToPositiveZero,
    /// Any of the others.
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct Denormals {
    pub input: Flush,
    pub output: Flush,
}

impl Denormals {
    pub fn of(func: &Function, kind: FloatKind) -> Denormals {
        let read = |name| match func.context.attribute(func.signature.attrs, name)? {
            AttributeValue::Text(text) => Some(&func.context[text]),
            _ => None,
        };
        let special = read("denormal-fp-math-f32").filter(|_| kind == FloatKind::Float);
        let text = special.or_else(|| read("denormal-fp-math")).unwrap_or("ieee");
        let (output, input) = text.split_once(',').unwrap_or((text, text));
        let flush = |word| match word {
            "ieee" | "" => Flush::Never,
            "preserve-sign" => Flush::ToSignedZero,
            "positive-zero" => Flush::ToPositiveZero,
            _ => Flush::Unknown,
        };
        Denormals { input: flush(input), output: flush(output) }
    }
}

impl Flush {
    /// `None` if the result is not known.
    pub fn apply<F: Float>(self, number: F) -> Option<F> {
        match self {
            _ if !number.is_denormal() => Some(number),
            Flush::Never => Some(number),
            Flush::ToSignedZero => Some(F::ZERO.copy_sign(number)),
            Flush::ToPositiveZero => Some(F::ZERO),
            Flush::Unknown => None,
        }
    }
}
