//! Phis, and operations on a phi that come out the same on every edge.

use phiscope_ir::{Inst, InstData, Op, Value};

use super::Simplifier;
use crate::values::facts::Flaw;
use crate::values::matchers::Matchers;

/// The values of a phi with more entries than this are not looked into any further.
const WIDEST_PHI: usize = 32;

impl Simplifier<'_> {
    /// `phi [x], [x], [itself], [undef] → x`. `own` is the phi, if it is in the function.
    pub(super) fn phi(self, own: Option<Inst>, data: &InstData) -> Option<Value> {
        let others =
            || data.operands.iter().copied().filter(|&it| Some(it) != own.map(Value::from));
        let has_undef = || others().any(|it| self.is_undef(it) && !self.is_poison(it));
        let mut defined = others().filter(|&it| !self.is_undef(it));
        let Some(common) = defined.next() else {
            let context = self.context();
            return Some(if has_undef() {
                context.undef(data.ty)
            } else {
                context.poison(data.ty)
            });
        };
        if defined.any(|it| it != common) {
            return None;
        }
        // On an edge that brought undef, the value must exist, and must be no worse than undef.
        let fills_gaps = || {
            self.is_available_at(common, own)
                && (!has_undef() || self.facts().is_never(Flaw::Poison, common))
        };
        (!others().any(|it| self.is_undef(it)) || fills_gaps()).then_some(common)
    }

    /// Whether `value` has been computed whenever control reaches `phi`.
    fn is_available_at(self, value: Value, phi: Option<Inst>) -> bool {
        let func = self.query.func;
        let Value::Inst(inst) = value else { return true };
        match (self.query.dominators, phi.filter(|&phi| func.has_inst(phi))) {
            _ if !func.has_inst(inst) => false,
            (Some(tree), Some(phi)) => tree.available_on_entry(func, value, func.block_of(phi)),
            _ => func.block_of(inst) == func.entry() && !func[inst].op.is_terminator(),
        }
    }

    /// Where `x` or `y` is a phi: the result that `operation` has for every value of that phi.
    pub(super) fn over_phi(
        self,
        x: Value,
        y: Value,
        operation: impl Fn(Simplifier, Value, Value) -> Option<Value>,
    ) -> Option<Value> {
        let (func, inner) = (self.query.func, self.nested()?);
        let (phi, data) =
            [x, y].into_iter().find_map(|it| Some((it, self.made_by(Op::Phi, it)?)))?;
        // Otherwise the other operand might depend on the phi, by way of a loop.
        if !self.is_available_at(if phi == x { y } else { x }, phi.as_inst()) {
            return None;
        }
        // Wide phis that feed each other would multiply the work.
        let inner = if data.operands.len() > WIDEST_PHI {
            Simplifier { budget: 0, ..inner }
        } else {
            inner
        };
        let mut results = data.entries().filter(|entry| entry.0 != phi).map(|(value, pred)| {
            let end = func.has_block(pred).then(|| func.terminator(pred))?;
            let edge = Simplifier { query: self.query.at(end), ..inner };
            if phi == x { operation(edge, value, y) } else { operation(edge, x, value) }
        });
        let first = results.next()??;
        results.all(|result| result == Some(first)).then_some(first)
    }
}
