//! What each instruction makes of intervals.

use phiscope_ir::{BinaryOp, CastOp, Function, Inst, IntPredicate, Op};

use super::Interval;

impl Interval {
    /// The results of `inst` as mathematics has them, so before any wrapping around. An operand of
    /// which nothing is `known` may be any number of its type.
    pub fn of_result(func: &Function, inst: Inst, known: &[Option<Interval>]) -> Option<Interval> {
        let (data, full) = (&func[inst], Interval::of_type(func[inst].ty)?);
        let operand =
            |nth: usize| known[nth].or(Interval::of_type(func.type_of(data.operands[nth])));
        let retyped = |interval: Interval| full.between(interval.low, interval.high);
        match data.op {
            Op::Binary(op) => binary(op, operand(0)?, operand(1)?),
            Op::ICmp(predicate) => {
                let (left, right) = (operand(0)?, operand(1)?);
                let can_hold = |predicate| left.satisfying(predicate, right).is_some();
                let (can_be_true, can_be_false) =
                    (can_hold(predicate), can_hold(predicate.inverse()));
                (can_be_true != can_be_false).then(|| Interval::truth(can_be_true))
            }
            Op::Select => known[if operand(0)?.as_single()? == 1 { 1 } else { 2 }],
            Op::Cast(CastOp::SExt) => operand(0).map(|from| match from.bits {
                1 => full.between(-from.high, -from.low),
                _ => retyped(from),
            }),
            Op::Cast(CastOp::ZExt) => Some(retyped(operand(0)?.unsigned())),
            Op::Cast(CastOp::Trunc) => retyped(operand(0)?).wrapped(),
            _ => None,
        }
    }

    /// An interval with each of its numbers that compares in this way with some number of `other`.
    /// `None` if there is none.
    pub fn satisfying(self, predicate: IntPredicate, other: Interval) -> Option<Interval> {
        use IntPredicate::*;
        let within = |low, high| self.intersection(self.between(low, high));
        match predicate {
            Eq => self.intersection(other),
            Ne => match other.as_single() {
                Some(excluded) => within(
                    self.low + i128::from(self.low == excluded),
                    self.high - i128::from(self.high == excluded),
                ),
                None => Some(self),
            },
            // As a signed number, `true` is -1.
            _ if self.bits == 1 && predicate.is_signed() => Some(self),
            Slt => within(self.low, other.high - 1),
            Sle => within(self.low, other.high),
            Sgt => within(other.low + 1, self.high),
            Sge => within(other.low, self.high),
            // As an unsigned number, a negative one is larger than all the others.
            Ult if other.low >= 0 => within(0, other.high - 1),
            Ule if other.low >= 0 => within(0, other.high),
            Ugt if self.low >= 0 => within(other.unsigned().low + 1, self.high),
            Uge if self.low >= 0 => within(other.unsigned().low, self.high),
            Ult | Ule | Ugt | Uge => Some(self),
        }
    }
}

fn binary(op: BinaryOp, left: Interval, right: Interval) -> Option<Interval> {
    use BinaryOp::*;
    let are_natural = left.low >= 0 && right.low >= 0;
    // A shift by more than this is poison.
    let amount = || right.intersection(right.between(0, i128::from(left.bits) - 1));
    match op {
        Add => corners(left, right, |a, b| a + b),
        Sub => corners(left, right, |a, b| a - b),
        Mul => corners(left, right, |a, b| a * b),
        Shl => corners(left, amount()?, |a, b| a << b),
        AShr => corners(left, amount()?, |a, b| a >> b),
        LShr => corners(left.unsigned(), amount()?, |a, b| a >> b)?.wrapped(),
        SDiv if left.bits > 1 => quotient(left, right),
        UDiv => quotient(left.unsigned(), right.unsigned())?.wrapped(),
        SRem if left.bits > 1 => remainder(left, right),
        URem => remainder(left.unsigned(), right.unsigned())?.wrapped(),
        And | Or | Xor if let Some((a, b)) = left.as_single().zip(right.as_single()) => {
            let result = match op {
                And => a & b,
                Or => a | b,
                _ => a ^ b,
            };
            Some(left.between(result, result))
        }
        And => {
            let masks = [left, right].into_iter().filter(|mask| mask.low >= 0);
            Some(left.between(0, masks.map(|mask| mask.high).min()?))
        }
        Or | Xor if are_natural => {
            let all_ones = (left.high.max(right.high) as u128 + 1).next_power_of_two() - 1;
            Some(left.between(if op == Or { left.low.max(right.low) } else { 0 }, all_ones as i128))
        }
        _ => None,
    }
}

/// For an operation that has its extremes where both operands have theirs.
fn corners(left: Interval, right: Interval, op: fn(i128, i128) -> i128) -> Option<Interval> {
    let results = [left.low, left.high].map(|a| [right.low, right.high].map(|b| op(a, b)));
    let results = results.as_flattened().iter().copied();
    Some(left.between(results.clone().min()?, results.max()?))
}

/// Dividing by zero is undefined, so the divisors on each side of zero are taken apart.
fn quotient(left: Interval, right: Interval) -> Option<Interval> {
    let sides = [right.between(right.low, -1), right.between(1, right.high)];
    let divisors = sides.into_iter().filter_map(|side| side.intersection(right));
    divisors.filter_map(|divisor| corners(left, divisor, |a, b| a / b)).reduce(Interval::hull)
}

/// It has the sign of the dividend, and is nearer to zero than the divisor.
fn remainder(left: Interval, right: Interval) -> Option<Interval> {
    if let Some((a, b)) = left.as_single().zip(right.as_single()) {
        return a.checked_rem(b).map(|result| left.between(result, result));
    }
    let most = right.low.abs().max(right.high.abs()) - 1;
    left.between(left.low.min(0), left.high.max(0)).intersection(left.between(-most, most))
}
