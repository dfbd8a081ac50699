//! The tests, assumptions and uses on the way to a place that show that a value is not zero there.

use phiscope_ir::{CastOp, Inst, Int, IntPredicate, Op, Value};

use super::Probe;
use crate::values::as_logical_and;
use crate::values::matchers::Matchers;
use crate::{CallSite, null_is_valid};

/// How many uses are looked at for one that shows that a value is not zero.
const MAX_USES: usize = 20;

impl Probe<'_> {
    pub(super) fn assumes_non_zero(self, assume: Inst, value: Value) -> bool {
        let func = self.query.func;
        let Some(site) = CallSite::of(func, assume) else { return false };
        let mut first = site.args().len();
        let in_bundle = site.call.bundles.iter().any(|&(tag, count)| {
            first += count as usize;
            match (&func.context[tag], &func[assume].operands[first - count as usize..first]) {
                ("nonnull", &[pointer]) => pointer == value,
                ("dereferenceable", &[pointer, bytes]) => {
                    pointer == value
                        && self.int(bytes).is_some_and(|bytes| !bytes.is_zero())
                        && !null_is_valid(func, func.type_of(value))
                }
                _ => false,
            }
        });
        in_bundle || self.excludes_zero(func[assume].operands[0], true, value)
    }

    /// Whether `condition` could not be `outcome` if `value` were zero.
    pub(super) fn excludes_zero(self, condition: Value, outcome: bool, value: Value) -> bool {
        let holds = self.comparison(condition).map(|test| test.giving(outcome)).and_then(|test| {
            let is_address = self.cast(CastOp::PtrToInt, test.left) == Some(value);
            if is_address { Some(test) } else { test.about(value) }
        });
        holds.is_some_and(|holds| match self.int(holds.right) {
            Some(bound) => !holds.predicate.holds(&Int::zero(bound.bits()), bound),
            None => {
                holds.predicate == IntPredicate::Ugt
                    || holds.predicate == IntPredicate::Ne && self.is_zero(holds.right)
            }
        })
    }

    /// Whether every path here passes a use that zero would not have survived.
    pub(super) fn is_used_as_non_zero(self, value: Value) -> bool {
        let func = self.query.func;
        let (Some(place), Some(tree)) = (self.query.place(), self.query.dominators) else {
            return false;
        };
        let block = func.block_of(place);
        let is_above = |user: Inst| match func.block_of(user) {
            home if home == block => func.position(user) < func.position(place),
            home => tree.dominates(home, block),
        };
        let guards = |condition: Inst, outcome: bool| {
            func.users(condition).filter(|&user| func[user].op == Op::Branch).any(|branch| {
                let edge = (func.block_of(branch), func[branch].blocks[usize::from(!outcome)]);
                func.unique_succ(edge.0).is_none() && tree.edge_dominates(func, edge, block)
            })
        };
        func.users(value).take(MAX_USES).any(|user| {
            if self.excludes_zero(user.into(), true, value) {
                let is_and = |&it: &Inst| as_logical_and(func, it.into()).is_some();
                guards(user, true) || func.users(user).filter(is_and).any(|and| guards(and, true))
            } else if self.excludes_zero(user.into(), false, value) {
                guards(user, false)
            } else {
                self.traps_on_zero(user, value) && is_above(user)
            }
        })
    }

    fn traps_on_zero(self, user: Inst, value: Value) -> bool {
        let func = self.query.func;
        let is_last = func[user].operands.last() == Some(&value);
        match func[user].op {
            Op::Load(access) | Op::Store(access) => {
                is_last && !access.volatile && !null_is_valid(func, func.type_of(value))
            }
            Op::Binary(op) => is_last && op.is_int_division(),
            _ => CallSite::of(func, user).is_some_and(|call| {
                (0..call.args().len()).filter(|&index| call.args()[index] == value).any(|index| {
                    let has = |name| call.arg_attribute(index, name).is_some();
                    has("nonnull") && has("noundef")
                        || has("dereferenceable") && !null_is_valid(func, func.type_of(value))
                })
            }),
        }
    }
}
