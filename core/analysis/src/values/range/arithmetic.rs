//! The range of an operation's result, from the ranges of its operands.

use std::cmp::{max_by, min_by};

use phiscope_ir::{BinaryOp, CastOp, Flags, Int};

use super::Range;

impl Range {
    /// Every value plus `amount`.
    pub fn plus(&self, amount: &Int) -> Range {
        if self.lower == self.upper {
            return self.clone();
        }
        Range::new(&self.lower + amount, &self.upper + amount)
    }

    /// Every value minus `amount`.
    pub fn minus(&self, amount: &Int) -> Range {
        self.plus(&-amount)
    }

    /// Holds every result of a cast to `bits` bits.
    pub fn cast(&self, op: CastOp, bits: u32) -> Range {
        match op {
            _ if self.is_empty() => Range::empty(bits),
            CastOp::ZExt => self.extend(bits, false),
            CastOp::SExt => self.extend(bits, true),
            CastOp::Trunc if self.wide_size().lshr(bits).is_zero() => {
                Range::new(self.lower.zext(bits), self.upper.zext(bits))
            }
            _ => Range::full(bits),
        }
    }

    fn extend(&self, bits: u32, signed: bool) -> Range {
        let extend = if signed { Int::sext } else { Int::zext };
        Range::inclusive(extend(&self.min(signed), bits), &extend(&self.max(signed), bits))
    }

    /// Holds every result of `x op y` that is neither poison nor undefined behaviour.
    pub fn binary(&self, op: BinaryOp, flags: Flags, other: &Range) -> Range {
        use BinaryOp::*;
        let bits = self.bits();
        if self.is_empty() || other.is_empty() {
            return Range::empty(bits);
        }
        let by_bits = || {
            let known = self.known_bits().binary(op, flags, &other.known_bits());
            Range::from_known_bits(&known, false)
        };
        match op {
            Add | Sub | Mul => self.wrapping(op, flags, other),
            UDiv | SDiv | URem | SRem => self.divide(op, other),
            Shl | LShr | AShr => self.shift(op, flags, other).intersect(&by_bits()),
            // `and` only clears bits, and `or` only sets them.
            And => {
                let most = min_by(self.max(false), other.max(false), Int::unsigned_cmp);
                by_bits().intersect(&Range::inclusive(Int::zero(bits), &most))
            }
            Or => {
                let least = max_by(self.min(false), other.min(false), Int::unsigned_cmp);
                by_bits().intersect(&Range::new(least, Int::zero(bits)))
            }
            Xor if other.as_single().is_some_and(Int::is_all_ones) => other.wrapping_sub(self),
            _ => by_bits(),
        }
    }

    fn wrapping_add(&self, other: &Range) -> Range {
        let bits = self.bits();
        if !(&self.wide_size().plus(-1) + &other.wide_size()).lshr(bits).is_zero() {
            return Range::full(bits);
        }
        Range::new(&self.lower + &other.lower, (&self.upper + &other.upper).plus(-1))
    }

    fn wrapping_sub(&self, other: &Range) -> Range {
        self.wrapping_add(&Range::inclusive(-&other.upper.plus(-1), &-&other.lower))
    }

    /// `add`, `sub` or `mul`.
    fn wrapping(&self, op: BinaryOp, flags: Flags, other: &Range) -> Range {
        let bits = self.bits();
        let mut result = match op {
            BinaryOp::Add => self.wrapping_add(other),
            BinaryOp::Sub => self.wrapping_sub(other),
            _ => Range::full(bits),
        };
        for (signed, promise) in [(false, Flags::NUW), (true, Flags::NSW)] {
            if op == BinaryOp::Mul || flags.contains(promise) {
                let mut exact = self.exact(op, other, signed);
                if flags.contains(promise) {
                    exact = exact.intersect(&Range::full(bits).extend(exact.bits(), signed));
                }
                result = result.intersect(&exact.cast(CastOp::Trunc, bits));
            }
        }
        result
    }

    /// The results of `add`, `sub` or `mul`, in a width where they cannot overflow.
    fn exact(&self, op: BinaryOp, other: &Range, signed: bool) -> Range {
        let wide = 2 * self.bits() + 2;
        self.extend(wide, signed).corners(&other.extend(wide, signed), true, |x, y| match op {
            BinaryOp::Add => x + y,
            BinaryOp::Sub => x - y,
            _ => x * y,
        })
    }

    /// An operation that is monotonic in each operand has its extremes at the corners.
    fn corners(&self, other: &Range, signed: bool, op: impl Fn(&Int, &Int) -> Int) -> Range {
        let (xs, ys) =
            ([self.min(signed), self.max(signed)], [other.min(signed), other.max(signed)]);
        let mut results = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| op(&xs[x], &ys[y]));
        results.sort_by(if signed { Int::signed_cmp } else { Int::unsigned_cmp });
        let [least, _, _, most] = results;
        Range::inclusive(least, &most)
    }

    fn divide(&self, op: BinaryOp, divisor: &Range) -> Range {
        let bits = self.bits();
        let zero = Int::zero(bits);
        let non_zero = divisor.intersect_as(&Range::single(&zero).inverse(), false);
        if non_zero.is_empty() {
            return non_zero;
        }
        match op {
            BinaryOp::UDiv => self.corners(&non_zero, false, |x, y| {
                x.udiv_rem(y).map_or_else(|| x.clone(), |(quotient, _)| quotient)
            }),
            BinaryOp::URem if self.max(false).unsigned_cmp(&non_zero.min(false)).is_lt() => {
                self.clone()
            }
            BinaryOp::URem => {
                let most = min_by(self.max(false), divisor.max(false).plus(-1), Int::unsigned_cmp);
                Range::inclusive(zero, &most)
            }
            BinaryOp::SDiv => {
                // A quotient is monotonic only while the divisor keeps its sign.
                let negative = Range::new(Int::signed_min(bits), zero.clone());
                let positive = negative.inverse().without(&Range::single(&zero));
                let quotient = |x: &Int, y: &Int| {
                    x.sdiv_rem(y).map_or_else(|| Int::signed_max(bits), |(quotient, _)| quotient)
                };
                [positive, negative]
                    .iter()
                    .map(|half| half.intersect_as(divisor, true))
                    .filter(|half| !half.is_empty())
                    .map(|half| self.corners(&half, true, quotient))
                    .fold(Range::empty(bits), |all, part| all.union_as(&part, true))
            }
            _ => {
                // A remainder lies between zero and the dividend, and is smaller than the divisor.
                let (low, high) = (divisor.min(true).abs(), divisor.max(true).abs());
                let most = max_by(low, high, Int::unsigned_cmp).plus(-1);
                let small = Range::inclusive(-&most, &most);
                let signs = self.extend(bits, true).union_as(&Range::single(&zero), true);
                signs.intersect_as(&small, true)
            }
        }
    }

    fn shift(&self, op: BinaryOp, flags: Flags, amount: &Range) -> Range {
        let bits = self.bits();
        let clamp = |it: Int| it.to_u64().map_or(bits, |it| it.min(bits.into()) as u32);
        let (least, most) = (clamp(amount.min(false)), clamp(amount.max(false)).min(bits - 1));
        if least > most {
            return Range::empty(bits);
        }
        let (min, max) = (self.min(op == BinaryOp::AShr), self.max(op == BinaryOp::AShr));
        match op {
            BinaryOp::LShr => Range::inclusive(min.lshr(most), &max.lshr(least)),
            BinaryOp::AShr => Range::inclusive(
                min_by(min.ashr(least), min.ashr(most), Int::signed_cmp),
                &max_by(max.ashr(least), max.ashr(most), Int::signed_cmp),
            ),
            _ => {
                // `x << n` is `x * 2ⁿ`, but the top power of two is negative if read as signed.
                let powers = Range::inclusive(Int::one(bits).shl(least), &Int::one(bits).shl(most));
                let flags = if most == bits - 1 { flags - Flags::NSW } else { flags };
                self.wrapping(BinaryOp::Mul, flags, &powers)
            }
        }
    }
}
