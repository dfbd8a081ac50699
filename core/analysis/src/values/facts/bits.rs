//! Which bits of a value are known (LLVM's `computeKnownBits`).

use phiscope_ir::{BinaryOp, CastOp, Flags, FloatKind, Int, Op, Type, Value};

use super::promises::{alignment, promised_ranges};
use super::{Flaw, Probe};
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::{Matchers, both_orders};
use crate::values::{KnownBits, MAX_INT_BITS, Query, Range};
use crate::{Operation, gep_offset, operation};

/// `phi [start], [phi op step]`: a value that a loop keeps updating in the same way.
pub(super) struct Recurrence {
    pub op: BinaryOp,
    pub flags: Flags,
    pub start: Value,
    pub step: Value,
}

impl Probe<'_> {
    /// For a vector, the bits that are known in every lane.
    pub fn bits(self, value: Value) -> KnownBits {
        let (func, width) = (self.query.func, self.width_of(value));
        if let Some(int) = self.int(value) {
            return KnownBits::constant(int);
        }
        if self.is_zero(value) {
            return KnownBits::constant(&Int::zero(width));
        }
        if width > MAX_INT_BITS {
            return KnownBits::unknown(width);
        }
        let ranges = promised_ranges(func, value);
        let promised = ranges.iter().map(Range::known_bits).reduce(|all, one| all.either(&one));
        let mut known = promised.unwrap_or_else(|| KnownBits::unknown(width));
        if let Some(bytes) = func.type_of(value).is_ptr().then(|| alignment(func, value)).flatten()
        {
            known.zeros = Int::low_bits(width, bytes.max(1).trailing_zeros());
        }
        if let Some(computed) = self.deeper().and_then(|inner| inner.computed_bits(value, width)) {
            known = computed.both(&known);
        }
        let known = self.with_branches(value, known);
        self.assumed_conditions(value)
            .fold(known, |known, condition| known.both(&self.bits_given(value, condition, true)))
    }

    fn computed_bits(self, value: Value, width: u32) -> Option<KnownBits> {
        let func = self.query.func;
        if let Some(sources) = self.lane_sources(value) {
            let bits = sources.into_iter().map(|(source, probe)| probe.bits(source));
            return bits.reduce(|a, b| a.either(&b));
        }
        let Operation { op, flags, operands } = operation(func, value)?;
        Some(match op {
            Op::Binary(op) => self.binary_bits(op, flags, operands[0], operands[1]),
            Op::Cast(op) => self.cast_bits(op, flags, operands[0], width)?,
            Op::Select => {
                let first = self.arm_bits(operands[0], true, operands[1]);
                if first.is_unknown() {
                    return None;
                }
                first.either(&self.arm_bits(operands[0], false, operands[2]))
            }
            Op::Phi => self.phi_bits(value)?,
            Op::Freeze if self.is_never(Flaw::Poison, operands[0]) => self.bits(operands[0]),
            Op::GetElementPtr { source } if func.type_of(value).is_ptr() => {
                self.address_bits(source, &operands, width)?
            }
            Op::ExtractValue(indices) if func.context[indices] == [0] => {
                let (Intrinsic::WithOverflow { op, .. }, args) =
                    Intrinsic::behind(func, operands[0])?
                else {
                    return None;
                };
                self.bits(args[0]).binary(op, Flags::empty(), &self.bits(args[1]))
            }
            Op::Call(_) | Op::Invoke(_) => self.call_bits(value, width)?,
            _ => return None,
        })
    }

    fn binary_bits(self, op: BinaryOp, flags: Flags, x: Value, y: Value) -> KnownBits {
        use BinaryOp::*;
        let known = self.bits(x).binary(op, flags, &self.bits(y));
        // Adding an odd number flips the lowest bit.
        let differ_in_lowest_bit = || {
            both_orders(x, y).any(|(x, y)| {
                let step = self.partner(Add, y, x).or_else(|| self.partner(Sub, y, x));
                step.is_some_and(|step| self.bits(step).ones.bit(0))
            })
        };
        let at_least_doubles = || {
            let by = self.bits(y);
            by.is_non_negative()
                && by.min(false).to_u64().is_none_or(|least| least > u64::from(op == Mul))
        };
        match op {
            Mul if flags.contains(Flags::NSW) && self.are_same(x, y) => known.with_sign(false),
            // Doubling a negative number, or more, would break one of the two promises.
            Mul | Shl if flags.contains(Flags::NUW | Flags::NSW) && at_least_doubles() => {
                known.with_sign(false)
            }
            And | Or | Xor if !known.mask().bit(0) && differ_in_lowest_bit() => {
                let lowest = KnownBits::with_ones(Int::one(known.bits()));
                known.both(&if op == And { lowest.not() } else { lowest })
            }
            _ => known,
        }
    }

    fn cast_bits(self, op: CastOp, flags: Flags, source: Value, width: u32) -> Option<KnownBits> {
        use CastOp::*;
        if let (BitCast, Type::Float(kind)) = (op, self.lane_type(source)) {
            // A pair of doubles has its sign in the middle.
            let has_sign_on_top = kind.bits() == width && kind != FloatKind::PpcFp128;
            let negative = has_sign_on_top.then(|| self.classes(source).sign)??;
            return Some(KnownBits::unknown(width).with_sign(negative));
        }
        self.width(source)?;
        Some(match op {
            SExt => self.bits(source).map(|it| it.sext(width)),
            ZExt if flags.contains(Flags::NNEG) => {
                self.bits(source).with_sign(false).map_filling(|it| it.zext(width))
            }
            ZExt | Trunc | PtrToInt | IntToPtr => {
                self.bits(source).map_filling(|it| it.zext(width))
            }
            BitCast if self.width_of(source) == width => self.bits(source),
            BitCast => self.joined_bits(source, width)?,
            _ => return None,
        })
    }

    /// An arm of a select is chosen only when the condition says so.
    fn arm_bits(self, condition: Value, outcome: bool, arm: Value) -> KnownBits {
        let known = self.bits(arm);
        if arm.is_const() {
            return known;
        }
        let given = self.bits_given(arm, condition, outcome);
        // An undef may be one value in the condition and another in the arm.
        if given.is_unknown() || !self.is_never(Flaw::Undef, arm) {
            return known;
        }
        known.both(&given)
    }

    fn phi_bits(self, phi: Value) -> Option<KnownBits> {
        if let Some(known) = self.recurrence_bits(phi).filter(|known| !known.is_unknown()) {
            return Some(known);
        }
        // Going on through a second phi would go round and round a loop.
        self.deeper()?;
        let mut all: Option<KnownBits> = None;
        for (value, edge) in self.shallow().incoming(phi) {
            let mut known = edge.bits(value);
            if let Some((condition, outcome)) = edge.condition_towards(phi)
                && self.comparison(condition).is_some_and(|it| it.left == value)
            {
                known = known.both(&edge.bits_given(value, condition, outcome));
            }
            let so_far = all.map_or(known.clone(), |all| all.either(&known));
            all = Some(Some(so_far).filter(|it| !it.is_unknown())?);
        }
        all
    }

    pub(super) fn recurrence(self, phi: Value) -> Option<Recurrence> {
        let [a, b] = self.made_by(Op::Phi, phi)?.operands[..] else { return None };
        [(a, b), (b, a)].into_iter().find_map(|(start, next)| {
            let (op, ..) = self.any_binary(next)?;
            let flags = self.query.func.definition(next)?.flags;
            Some(Recurrence { op, flags, start, step: self.partner(op, next, phi)? })
        })
    }

    fn recurrence_bits(self, phi: Value) -> Option<KnownBits> {
        use BinaryOp::*;
        let Recurrence { op, flags, start, step } = self.recurrence(phi)?;
        // What is assumed here need not have held on earlier turns of the loop.
        let anywhere = Probe { query: Query { at: None, ..self.query }, ..self };
        let start = anywhere.bits(start);
        let width = start.bits();
        let low_zeros = |count| KnownBits::with_zeros(Int::low_bits(width, count));
        let sign = Int::high_bits(width, start.sign_bits());
        Some(match op {
            Shl => low_zeros(start.trailing_zeros()),
            LShr | UDiv | URem => {
                KnownBits::with_zeros(Int::high_bits(width, start.leading_zeros()))
            }
            AShr => start.map(|it| it & &sign),
            Add | Sub | Mul | And | Or => {
                let step = anywhere.bits(step);
                let known = low_zeros(start.trailing_zeros().min(step.trailing_zeros()));
                // With no overflow, steps that lead away from zero keep the sign.
                let keeps_sign = match op {
                    Add => start.either(&step).mask().is_negative(),
                    Sub => start.either(&step.not()).mask().is_negative(),
                    _ => start.either(&step).is_non_negative(),
                };
                if keeps_sign && flags.contains(Flags::NSW) {
                    return Some(known.with_sign(start.is_negative()));
                }
                known
            }
            _ => return None,
        })
    }

    fn address_bits(self, source: Type, operands: &[Value], width: u32) -> Option<KnownBits> {
        let base = Some(self.bits(operands[0])).filter(|it| !it.is_unknown())?;
        let offset = gep_offset(self.query.func, source, &operands[1..])?;
        let constant = |bytes: i128| KnownBits::constant(&Int::new(width, bytes));
        let add = |a: KnownBits, b: KnownBits| a.binary(BinaryOp::Add, Flags::empty(), &b);
        let terms = offset.scaled.iter().map(|&(index, stride)| {
            let index = self.bits(index).map(|it| it.sext(width));
            index.binary(BinaryOp::Mul, Flags::empty(), &constant(stride.into()))
        });
        Some(terms.fold(add(base, constant(offset.constant.into())), add))
    }
}
