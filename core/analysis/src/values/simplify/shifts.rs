//! `shl`, `lshr` and `ashr`. Shifting by the width or more gives poison.

use phiscope_ir::BinaryOp::{self, *};
use phiscope_ir::{CastOp, Flags, Int, Value};

use super::Simplifier;
use crate::values::matchers::Matchers;

impl Simplifier<'_> {
    pub(super) fn shift(self, op: BinaryOp, flags: Flags, x: Value, y: Value) -> Option<Value> {
        let (width, amount) = (self.width(x)?, self.facts().bits(y));
        Some(match () {
            // 0 << y → 0
            _ if self.is_zero(x) => x,
            // x << undef → poison, x << width → poison
            _ if self.is_undef(y)
                || amount.min(false).to_u64().is_none_or(|it| it >= width.into()) =>
            {
                self.poison(x)
            }
            // x << 0 → x, and so for an amount that is 0 or too big
            _ if amount.trailing_zeros() >= width.next_power_of_two().ilog2() => x,
            _ if self.cast(CastOp::SExt, y).is_some_and(|it| self.is_boolean(it)) => x,
            // undef << y → 0, or undef if a promise could be broken
            _ if self.is_undef(x) => {
                if flags.is_empty() {
                    self.zero(x)
                } else {
                    x
                }
            }
            _ if op == Shl => self.shift_left(flags, x, y)?,
            _ => self.shift_right(op, flags, x, y)?,
        })
    }

    /// `a`, if `x` is `a op amount` and has `flag`.
    fn shifted(self, op: BinaryOp, flag: Flags, x: Value, amount: Value) -> Option<Value> {
        self.binary(op, x).filter(|it| it.1 == amount && self.has_flag(x, flag)).map(|it| it.0)
    }

    fn shift_left(self, flags: Flags, x: Value, y: Value) -> Option<Value> {
        let top = u64::from(self.width(x)? - 1);
        let exact = |op| self.shifted(op, Flags::EXACT, x, y);
        Some(match () {
            // (a >> y) << y → a if no bit was lost
            _ if let Some(a) = exact(LShr).or_else(|| exact(AShr)) => a,
            // c << y → c with `nuw` if the top bit is set, since y must be 0
            _ if flags.contains(Flags::NUW) && self.int(x).is_some_and(Int::is_negative) => x,
            // x << (width - 1) → 0 with `nuw nsw`, since x must be 0
            _ if flags.contains(Flags::NUW | Flags::NSW) && self.int(y)?.to_u64() == Some(top) => {
                self.zero(x)
            }
            _ => return None,
        })
    }

    fn shift_right(self, op: BinaryOp, flags: Flags, x: Value, y: Value) -> Option<Value> {
        let width = self.width(x)?;
        let lossless = if op == LShr { Flags::NUW } else { Flags::NSW };
        let upper_part = |(high, low)| {
            let a = self.shifted(Shl, Flags::NUW, high, y)?;
            let used = width - self.facts().bits(low).leading_zeros();
            (self.int(y)?.to_u64()? >= used.into()).then_some(a)
        };
        Some(match () {
            // x >> x → 0: no number needs as many bits as its own value
            _ if x == y => self.zero(x),
            // x >> y → x with `exact` if x is odd, since y must be 0
            _ if flags.contains(Flags::EXACT) && self.facts().bits(x).ones.bit(0) => x,
            // (a << y) >> y → a if no bit was lost
            _ if let Some(a) = self.shifted(Shl, lossless, x, y) => a,
            // (a << c | b) >> c → a if b fits below a
            _ if op == LShr => self.either_order(Or, x).find_map(upper_part)?,
            // (-1 << y) >> y → -1
            _ if self.shifted(Shl, Flags::empty(), x, y).is_some_and(|it| self.is_all_ones(it)) => {
                self.number(x, -1)
            }
            // x >> y → x if x is 0 or -1
            _ if self.facts().sign_bits(x) == width => x,
            _ => return None,
        })
    }
}
