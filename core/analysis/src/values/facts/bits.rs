//! Which bits of a value are known (LLVM's `computeKnownBits`).

use phiscope_ir::{BinaryOp, CastOp, ConstKind, Flags, InstData, Int, Op, Type, Value};

use super::promises::{alignment, promised_ranges};
use super::{Flaw, Probe};
use crate::values::fold::swap_bytes;
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::Matchers;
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
        if let Some(ConstKind::Aggregate(lanes)) = func.context.const_kind(value) {
            return lanes.iter().map(|&it| self.bits(it.into())).reduce(|a, b| a.either(&b));
        }
        let Operation { op, flags, operands } = operation(func, value)?;
        Some(match op {
            Op::Binary(op) => self.bits(operands[0]).binary(op, flags, &self.bits(operands[1])),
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
            Op::ExtractElement => self.bits(operands[0]),
            Op::ExtractValue(indices) if func.context[indices] == [0] => {
                let (Intrinsic::WithOverflow { op, .. }, args) =
                    Intrinsic::behind(func, operands[0])?
                else {
                    return None;
                };
                self.bits(args[0]).binary(op, Flags::empty(), &self.bits(args[1]))
            }
            Op::Call(_) => self.intrinsic_bits(func.definition(value)?, width)?,
            _ => return None,
        })
    }

    fn cast_bits(self, op: CastOp, flags: Flags, source: Value, width: u32) -> Option<KnownBits> {
        use CastOp::*;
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

    fn intrinsic_bits(self, call: &InstData, width: u32) -> Option<KnownBits> {
        use Intrinsic::*;
        let (intrinsic, args) = Intrinsic::called_by(self.query.func, call)?;
        let x = self.bits(args[0]);
        let at_most = |count: u32| {
            KnownBits::with_zeros(!&Int::low_bits(width, u32::BITS - count.leading_zeros()))
        };
        let zero_is_poison = || u32::from(self.is_one(args[1]));
        Some(match intrinsic {
            CountOnes => at_most(x.max(false).count_ones()),
            LeadingZeros => at_most(x.ones.leading_zeros().min(width - zero_is_poison())),
            TrailingZeros => at_most(x.ones.trailing_zeros().min(width - zero_is_poison())),
            BitReverse => x.map(Int::reverse_bits),
            ByteSwap => x.map(swap_bytes),
            Abs if x.is_non_negative() => x,
            Abs => {
                let known = KnownBits::with_zeros(Int::low_bits(width, x.trailing_zeros()));
                if self.is_one(args[1]) { known.with_sign(false) } else { known }
            }
            MinMax(wins) => {
                let (y, signed) = (self.bits(args[1]), wins.is_signed());
                // The winner is at least as good as each of the two.
                let as_good_as = |it: &KnownBits| {
                    let range = Range::from_known_bits(it, signed);
                    Range::allowed_region(wins.swapped().inverse(), &range).known_bits()
                };
                x.either(&y).both(&as_good_as(&x)).both(&as_good_as(&y))
            }
            Saturating { op: BinaryOp::Sub, signed: false } => {
                KnownBits::with_zeros(Int::high_bits(width, x.leading_zeros()))
            }
            _ => return None,
        })
    }
}
