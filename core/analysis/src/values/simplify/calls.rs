//! Calls of built-in functions.

use phiscope_ir::{BinaryOp, CastOp, InstData, Int, IntPredicate, Op, TailKind, Value};

use super::Simplifier;
use crate::null_is_valid;
use crate::values::Range;
use crate::values::intrinsic::{Intrinsic, intrinsic_call};
use crate::values::matchers::{Comparison, Matchers, both_orders};

impl Simplifier<'_> {
    pub(super) fn call(self, data: &InstData) -> Option<Value> {
        let (func, callee) = (self.query.func, *data.operands.last()?);
        // The `ret` after a `musttail` call must go on returning it.
        if func.context[data.op.call()?].tail == Some(TailKind::MustTail) {
            return None;
        }
        // Calling undef or null is undefined behaviour.
        if self.is_undef(callee)
            || self.is_zero(callee) && !null_is_valid(func, self.type_of(callee))
        {
            return Some(func.context.poison(data.ty));
        }
        match Intrinsic::called_by(func, data) {
            Some((intrinsic, args)) => self.integer_call(intrinsic, args, data),
            None => self.float_call(data),
        }
    }

    fn integer_call(self, intrinsic: Intrinsic, args: &[Value], data: &InstData) -> Option<Value> {
        use Intrinsic::*;
        let (func, ty) = (self.query.func, data.ty);
        let (x, y) = (args[0], args[args.len().min(2) - 1]);
        let repeated = Intrinsic::behind(func, x).filter(|it| it.0 == intrinsic).map(|it| it.1[0]);
        let number = |value| {
            Some(
                func.context
                    .int_or_splat(ty, Int::new(func.context.scalar_type(ty).int_bits()?, value)),
            )
        };
        match intrinsic {
            _ if args.iter().any(|&it| self.is_poison(it)) => Some(func.context.poison(ty)),
            // Rotating 0 or -1 changes nothing.
            FunnelShift { .. } if x == y && (self.is_zero(x) || self.is_all_ones(x)) => Some(x),
            // A funnel shift by a multiple of the width gives one of its halves.
            FunnelShift { left } => {
                let amount = self.int(args[2])?;
                let (_, rest) = amount.udiv_rem(&Int::new(amount.bits(), amount.bits().into()))?;
                rest.is_zero().then_some(if left { x } else { y })
            }
            // abs(abs(a)) → abs(a)
            Abs => repeated.map(|_| x),
            // Reversing twice gives the original.
            ByteSwap | BitReverse => repeated,
            // ctpop(x) → 1 if x is a power of two
            CountOnes if self.facts().is_power_of_two(x, false) => number(1),
            // ctpop(x) → x if x is 0 or 1
            CountOnes => self.facts().bits(x).max(false).is_one().then_some(x),
            // cttz(1 << a) → a
            TrailingZeros => {
                self.binary(BinaryOp::Shl, x).filter(|it| self.is_one(it.0)).map(|it| it.1)
            }
            // ctlz(MIN >> a) → a
            LeadingZeros => {
                let (top, a) = self.binary(BinaryOp::LShr, x)?;
                self.int(top)?.is_negative().then_some(a)
            }
            MinMax(wins) => both_orders(x, y).find_map(|(x, y)| self.winner(wins, x, y)),
            Saturating { op, signed } => self.saturated(op, signed, x, y),
            // x - x → {0, false}, x * 0 → {0, false}
            WithOverflow { op: BinaryOp::Sub, .. } => (x == y).then(|| func.context.zero(ty)),
            WithOverflow { op, .. } => {
                let is_zero = op == BinaryOp::Mul && (self.is_zero(x) || self.is_zero(y));
                is_zero.then(|| func.context.zero(ty))
            }
            ThreeWay { signed } => {
                use IntPredicate::*;
                let orders = if signed { [Slt, Eq, Sgt] } else { [Ult, Eq, Ugt] };
                let inner = self.nested()?;
                number((-1..).zip(orders).find(|it| inner.proves(Comparison::new(it.1, x, y)))?.0)
            }
        }
    }

    /// The identities are written for `max`.
    fn winner(self, wins: IntPredicate, x: Value, y: Value) -> Option<Value> {
        let inner =
            Intrinsic::behind(self.query.func, x).filter(|it| it.1.contains(&y)).map(|it| it.0);
        let at_least = wins.swapped().inverse();
        match inner {
            // max(x, undef) → MAX
            _ if self.is_undef(y) => {
                let (every, signed) = (Range::full(self.width(x)?), wins.is_signed());
                let limit = if wins.accepts(std::cmp::Ordering::Greater) {
                    every.max(signed)
                } else {
                    every.min(signed)
                };
                Some(self.context().int_or_splat(self.type_of(x), limit))
            }
            // max(max(a, y), y) → max(a, y)
            Some(Intrinsic::MinMax(same)) if same == wins => Some(x),
            // max(min(a, y), y) → y
            Some(Intrinsic::MinMax(other)) if other == wins.swapped() => Some(y),
            // max(x, y) → x if x >= y
            _ => {
                self.nested()?.without_undef().proves(Comparison::new(at_least, x, y)).then_some(x)
            }
        }
    }

    fn saturated(self, op: BinaryOp, signed: bool, x: Value, y: Value) -> Option<Value> {
        let adds = op == BinaryOp::Add;
        Some(match () {
            // x + 0 → x, x - 0 → x
            _ if self.is_zero(y) => x,
            // 0 + y → y
            _ if adds && self.is_zero(x) => y,
            // x + MAX → MAX
            _ if adds && !signed && (self.is_all_ones(x) || self.is_all_ones(y)) => {
                self.number(x, -1)
            }
            // x - x → 0, 0 - y → 0, x - MAX → 0
            _ if !adds && (x == y || !signed && (self.is_zero(x) || self.is_all_ones(y))) => {
                self.zero(x)
            }
            _ => return None,
        })
    }

    fn float_call(self, data: &InstData) -> Option<Value> {
        let func = self.query.func;
        let stem = |data| intrinsic_call(func, data)?.0.split('.').next();
        let rounds = |stem| {
            matches!(
                stem,
                "floor" | "ceil" | "trunc" | "round" | "roundeven" | "rint" | "nearbyint"
            )
        };
        let (name, x) = (stem(data)?, data.operands[0]);
        let inner = func.definition(x);
        let does_nothing = match name {
            // fabs(fabs(a)) → fabs(a)
            "fabs" => {
                inner.is_some_and(|it| stem(it) == Some(name) || it.op == Op::Cast(CastOp::UiToFp))
            }
            // min(x, x) → x
            "minnum" | "maxnum" | "minimum" | "maximum" | "copysign" => {
                data.operands.get(1) == Some(&x)
            }
            // Rounding a whole number gives that number.
            _ => {
                rounds(name)
                    && inner.is_some_and(|it| {
                        matches!(it.op, Op::Cast(CastOp::SiToFp | CastOp::UiToFp))
                            || stem(it).is_some_and(rounds)
                    })
            }
        };
        (does_nothing && self.type_of(x) == data.ty).then_some(x)
    }
}
