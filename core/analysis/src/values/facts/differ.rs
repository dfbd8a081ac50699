//! Whether two values are never equal (LLVM's `isKnownNonEqual`).

use phiscope_ir::{BinaryOp, CastOp, Flags, Op, Value};

use super::Probe;
use crate::values::matchers::{Matchers, both_orders};

impl Probe<'_> {
    /// `x` and `y` are integers or pointers of one type.
    pub fn differ(self, x: Value, y: Value) -> bool {
        let Some(inner) = self.deeper().filter(|_| x != y) else { return false };
        if let Some((x, y)) = inner.before_reversible_step(x, y) {
            return inner.differ(x, y);
        }
        if both_orders(x, y).any(|(x, y)| inner.changes(x, y)) || inner.phis_differ(x, y) {
            return true;
        }
        if self.lane_type(x).is_int() {
            let known = self.bits(x);
            if !known.is_unknown() && known.clashes_with(&self.bits(y)) {
                return true;
            }
        }
        if let Some((p, q)) = self.cast(CastOp::PtrToInt, x).zip(self.cast(CastOp::PtrToInt, y)) {
            let func = self.query.func;
            return func.type_of(p) == func.type_of(q)
                && self.width(p) == self.width(x)
                && inner.differ(p, q);
        }
        both_orders(x, y).any(|(x, y)| match (self.select(x), self.select(y)) {
            (Some([c, a, b]), Some([d, e, f])) if c == d => {
                inner.differ(a, e) && inner.differ(b, f)
            }
            (Some([_, a, b]), _) => inner.differ(a, y) && inner.differ(b, y),
            _ => false,
        })
    }

    /// `a` and `b`, if `x` is `f(a)` and `y` is `f(b)` for an `f` that keeps values apart.
    fn before_reversible_step(self, x: Value, y: Value) -> Option<(Value, Value)> {
        use BinaryOp::*;
        let func = self.query.func;
        let first = func.definition(x)?;
        let second = self.made_by(first.op, y)?;
        let (flags, a, b) = (first.flags & second.flags, &first.operands, &second.operands);
        let is_lossless = flags.intersects(Flags::NUW | Flags::NSW | Flags::EXACT);
        match first.op {
            Op::Binary(op @ (Add | Xor | Or)) if op != Or || flags.contains(Flags::DISJOINT) => {
                both_orders(a[0], a[1]).find_map(|(same, a)| Some((a, self.partner(op, y, same)?)))
            }
            Op::Binary(Sub) if a[0] == b[0] => Some((a[1], b[1])),
            Op::Binary(op) if a[1] == b[1] => {
                let scales = op == Mul && self.int(a[1]).is_some_and(|it| !it.is_zero());
                (op == Sub || is_lossless && (scales || op.is_shift())).then_some((a[0], b[0]))
            }
            Op::Cast(CastOp::ZExt | CastOp::SExt) => {
                (func.type_of(a[0]) == func.type_of(b[0])).then_some((a[0], b[0]))
            }
            _ => None,
        }
    }

    /// Whether `x` is made from `y` by a step that always has an effect.
    fn changes(self, x: Value, y: Value) -> bool {
        use BinaryOp::*;
        let Some((op, ..)) = self.any_binary(x) else { return false };
        let Some(by) = self.partner(op, x, y) else { return false };
        let is_exact = self.has_flag(x, Flags::NUW) || self.has_flag(x, Flags::NSW);
        match op {
            Add | Xor => self.is_non_zero(by),
            Or => self.has_flag(x, Flags::DISJOINT) && self.is_non_zero(by),
            Mul | Shl => {
                let scales =
                    self.int(by).is_some_and(|it| !it.is_zero() && (op == Shl || !it.is_one()));
                is_exact && scales && self.is_non_zero(y)
            }
            _ => false,
        }
    }

    /// Whether two phis of one block differ on every edge. One edge may need a search.
    fn phis_differ(self, x: Value, y: Value) -> bool {
        let func = self.query.func;
        let (Some(first), Some(second)) = (self.made_by(Op::Phi, x), self.made_by(Op::Phi, y))
        else {
            return false;
        };
        let home = x.as_inst().filter(|&phi| func.has_inst(phi)).map(|phi| func.block_of(phi));
        let mut searched = false;
        home.is_some_and(|home| func.defined_in(y, home).is_some())
            && first.entries().all(|(a, pred)| {
                let Some(b) = second.incoming(pred) else { return false };
                self.int(a).zip(self.int(b)).is_some_and(|(a, b)| a != b)
                    || !std::mem::replace(&mut searched, true)
                        && self.at(func.terminator(pred)).differ(a, b)
            })
    }
}
