//! Writes an address as `base + constant + scale₁ × index₁ + …`, so that two can be subtracted.

use phiscope_ir::{BinaryOp, CastOp, Flags, Function, Op, Type, Value};
use smallvec::SmallVec;

use super::objects::passed_on;
use crate::{Operation, gep_offset, operation};

/// How many `getelementptr`s are followed, and how many operations of an index.
const MAX_OFFSETS: usize = 10;
const MAX_OPERATIONS: usize = 6;

pub(super) struct LinearAddress {
    pub base: Value,
    /// The width of the pointer. All arithmetic wraps at it.
    pub bits: u32,
    pub constant: i64,
    pub terms: SmallVec<[Term; 2]>,
    /// What every step from the base promises.
    pub flags: Flags,
}

/// `scale × index`.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub index: Value,
    pub extension: Extension,
    pub scale: i64,
    /// Whether the product is known not to overflow as a signed number.
    pub is_exact: bool,
}

/// How an index gets the width of the pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extension {
    None,
    Sign,
    Zero,
}

impl LinearAddress {
    pub fn of(func: &Function, pointer: Value) -> Option<LinearAddress> {
        let ty @ Type::Ptr(space) = func.type_of(pointer) else { return None };
        let bits = Some(func.context.data_layout.pointer_bits(space))
            .filter(|bits| (1..=64).contains(bits))?;
        let flags = Flags::INBOUNDS | Flags::NUW;
        let mut address =
            LinearAddress { base: pointer, bits, constant: 0, terms: SmallVec::new(), flags };
        for _ in 0..MAX_OFFSETS {
            let Some(made) = operation(func, address.base) else { break };
            let base = match made.op {
                Op::GetElementPtr { source } => address.add_step(func, source, &made),
                Op::Cast(CastOp::BitCast) => Some(made.operands[0]),
                _ => passed_on(func, address.base),
            };
            let Some(base) = base.filter(|&base| func.type_of(base) == ty) else { break };
            address.base = base;
        }
        Some(address)
    }

    /// `number` as the pointer's width holds it.
    pub fn wrap(&self, number: i64) -> i64 {
        number << (64 - self.bits) >> (64 - self.bits)
    }

    /// Adds the offset of one `getelementptr`, and gives its base.
    fn add_step(&mut self, func: &Function, source: Type, step: &Operation) -> Option<Value> {
        let offset = gep_offset(func, source, &step.operands[1..])?;
        let fits = |&(index, _): &(Value, u64)| {
            func.type_of(index).int_bits().is_some_and(|bits| bits <= self.bits)
        };
        offset.scaled.iter().all(fits).then_some(())?;
        self.flags &= step.flags;
        self.constant = self.wrap(self.constant.wrapping_add(offset.constant));
        for (index, stride) in offset.scaled {
            let is_narrow = func.type_of(index) != Type::Int(self.bits);
            let extension = if is_narrow { Extension::Sign } else { Extension::None };
            let is_exact = step.flags.contains(Flags::NUSW);
            let mut term = Term { index, extension, scale: stride as i64, is_exact };
            for _ in 0..MAX_OPERATIONS {
                let Some(inner) = self.look_into(func, term) else { break };
                term = inner;
            }
            let is_alike =
                |other: &Term| (other.index, other.extension) == (term.index, term.extension);
            if let Some(position) = self.terms.iter().position(is_alike) {
                term.scale = term.scale.wrapping_add(self.terms.remove(position).scale);
                term.is_exact = false;
                self.flags -= Flags::NUW;
            }
            term.scale = self.wrap(term.scale);
            self.terms.extend((term.scale != 0).then_some(term));
        }
        Some(step.operands[0])
    }

    /// Rewrites `term` by the definition of its index: `4 × (i + 1)` becomes `4 × i`, and 4 goes to
    /// the constant.
    fn look_into(&mut self, func: &Function, term: Term) -> Option<Term> {
        let data = func.definition(term.index)?;
        let index = *data.operands.first()?;
        let op = match data.op {
            Op::Cast(CastOp::ZExt)
                if !data.flags.contains(Flags::NNEG) || term.extension == Extension::Zero =>
            {
                return Some(Term { index, extension: Extension::Zero, ..term });
            }
            Op::Cast(CastOp::SExt | CastOp::ZExt) if term.extension != Extension::Zero => {
                return Some(Term { index, extension: Extension::Sign, ..term });
            }
            Op::Binary(op) => op,
            _ => return None,
        };
        let (op, flags) = match op {
            BinaryOp::Or if data.flags.contains(Flags::DISJOINT) => {
                (BinaryOp::Add, Flags::NSW | Flags::NUW)
            }
            _ => (op, data.flags),
        };
        // An extension can be moved inside an operation only if that does not wrap.
        let constant = func.context.as_int(data.operands[1])?;
        let constant = match term.extension {
            Extension::Zero => constant.to_u64().filter(|_| flags.contains(Flags::NUW))? as i64,
            Extension::Sign => constant.to_i64().filter(|_| flags.contains(Flags::NSW))?,
            Extension::None => constant.to_i64()?,
        };
        let (factor, addend) = match op {
            BinaryOp::Add => (1, constant),
            BinaryOp::Sub => (1, constant.wrapping_neg()),
            BinaryOp::Mul => (constant, 0),
            BinaryOp::Shl if (0..i64::from(data.ty.int_bits()?) - 1).contains(&constant) => {
                (1 << constant, 0)
            }
            _ => return None,
        };
        self.constant = self.wrap(self.constant.wrapping_add(term.scale.wrapping_mul(addend)));
        if !flags.contains(Flags::NUW) || op == BinaryOp::Sub {
            self.flags -= Flags::NUW;
        }
        let scale = term.scale.wrapping_mul(factor);
        // `4 × (i + 1)` may fit where `4 × i` does not, unless `i` is much narrower than a pointer.
        let is_small = term.extension != Extension::None
            && data.ty.int_bits()? + (64 - scale.unsigned_abs().leading_zeros()) < self.bits;
        let stays_exact = addend == 0
            && flags.contains(Flags::NSW)
            && term.scale.checked_mul(factor) == Some(self.wrap(scale));
        Some(Term { index, scale, is_exact: term.is_exact && (is_small || stays_exact), ..term })
    }
}
