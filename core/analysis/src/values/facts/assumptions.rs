//! Conditions that are known to hold at the place of a question, from calls of `llvm.assume`
//! and from the branches that lead there.

use phiscope_ir::{BinaryOp, Block, CastOp, Function, Inst, Int, IntPredicate, Op, Value};
use smallvec::{SmallVec, smallvec};

use super::Probe;
use crate::values::matchers::{Comparison, Matchers};
use crate::values::{KnownBits, Range, as_logical_and, as_logical_or, as_not};
use crate::{CallSite, always_continues, is_intrinsic};

/// How many users are looked at in a search for the assumptions about one value.
const MAX_USERS: usize = 64;
/// How far below the question an assumption may stand.
const MAX_DISTANCE_BELOW: usize = 15;

impl Probe<'_> {
    /// The calls of `llvm.assume` that hold here and mention `value`, perhaps through a mask
    /// or a comparison.
    pub fn assumes_about(self, value: Value) -> SmallVec<[Inst; 2]> {
        let (func, mut found) = (self.query.func, SmallVec::new());
        let Some(place) = self.query.place() else { return found };
        if value.is_const() || func.context.find_symbol("llvm.assume").is_none() {
            return found;
        }
        let mut pending: SmallVec<[_; 8]> = smallvec![(value, 0)];
        let mut budget = MAX_USERS;
        while let Some((value, distance)) = pending.pop() {
            for user in func.users(value).take(budget) {
                budget -= 1;
                match func[user].op {
                    // As in LLVM, an assumed `and` is left for instcombine to split.
                    Op::Binary(BinaryOp::And | BinaryOp::Or) if self.is_boolean(value) => {}
                    Op::Call(_) if is_intrinsic(func, user, "assume") => {
                        found.extend(self.holds_at(user, place).then_some(user));
                    }
                    Op::ICmp(_) | Op::FCmp(_) | Op::Binary(_) | Op::Cast(_) if distance < 2 => {
                        pending.push((user.into(), distance + 1));
                    }
                    Op::Call(_)
                        if distance == 0
                            && CallSite::of(func, user)
                                .is_some_and(|call| call.intrinsic().is_some()) =>
                    {
                        pending.push((user.into(), 1));
                    }
                    _ => {}
                }
            }
        }
        found
    }

    /// The conditions of [`Probe::assumes_about`].
    pub fn assumed_conditions(self, value: Value) -> impl Iterator<Item = Value> {
        let conditions = self.assumes_about(value).into_iter();
        conditions.map(move |assume| self.query.func[assume].operands[0])
    }

    fn holds_at(self, assume: Inst, place: Inst) -> bool {
        let func = self.query.func;
        let (home, block) = (func.block_of(assume), func.block_of(place));
        if home != block {
            return match self.query.dominators {
                Some(tree) => tree.dominates(home, block),
                None => home == func.entry() || func.single_pred(block) == Some(home),
            };
        }
        if func.position(assume) < func.position(place) {
            return true;
        }
        // One further down holds too if it is sure to be reached. But it must not be used to
        // fold its own condition, or the knowledge would be lost.
        let mut way =
            std::iter::once(place).chain(func.insts_after(place)).take(MAX_DISTANCE_BELOW);
        let stop = way.find(|&inst| inst == assume || !always_continues(func, inst));
        stop == Some(assume)
            && func[assume].operands[0] != place
            && !only_feeds(func, place, assume, 3)
    }

    /// The condition of the branch from `from`, and its value on the way to `to`.
    pub fn edge_condition(self, from: Block, to: Block) -> Option<(Value, bool)> {
        let func = self.query.func;
        let branch = &func[func.terminator(from)];
        let [if_true, if_false] = branch.blocks[..] else { return None };
        (branch.op == Op::Branch && if_true != if_false)
            .then(|| (branch.operands[0], if_true == to))
    }

    /// The condition of the only edge into the block of the question.
    pub fn entry_condition(self) -> Option<(Value, bool)> {
        let block = self.query.func.block_of(self.query.place()?);
        // Round a loop of one block, the condition is about the values of the turn before.
        let pred = self.query.func.single_pred(block).filter(|&pred| pred != block)?;
        self.edge_condition(pred, block)
    }

    /// For a probe from [`Probe::incoming`], the condition of its edge to `phi`.
    pub(super) fn condition_towards(self, phi: Value) -> Option<(Value, bool)> {
        let func = self.query.func;
        let phi = phi.as_inst().filter(|&phi| func.has_inst(phi))?;
        self.edge_condition(func.block_of(self.query.place()?), func.block_of(phi))
    }

    /// What `condition` being `outcome` says about the bits of `value`.
    pub(super) fn bits_given(self, value: Value, condition: Value, outcome: bool) -> KnownBits {
        let (func, bits) = (self.query.func, self.width_of(value));
        let unknown = KnownBits::unknown(bits);
        let Some(inner) = self.deeper() else { return unknown };
        if condition == value || self.cast(CastOp::Trunc, condition) == Some(value) {
            let lowest = KnownBits::with_ones(Int::one(bits));
            return if outcome { lowest } else { lowest.not() };
        }
        if let Some(inverse) = as_not(func, condition) {
            return inner.bits_given(value, inverse, !outcome);
        }
        let conjunction = as_logical_and(func, condition);
        if let Some((a, b)) = conjunction.or_else(|| as_logical_or(func, condition)) {
            let [a, b] = [a, b].map(|part| inner.bits_given(value, part, outcome));
            return if conjunction.is_some() == outcome { a.both(&b) } else { a.either(&b) };
        }
        let comparison = self.comparison(condition).map(|it| it.giving(outcome));
        comparison.and_then(|it| self.bits_from_comparison(value, it)).unwrap_or(unknown)
    }

    fn bits_from_comparison(self, value: Value, holds: Comparison) -> Option<KnownBits> {
        let constant = self.int(holds.right)?;
        let left = Range::exact_region(holds.predicate, constant).known_bits();
        if holds.left == value {
            return Some(left);
        }
        let (op, _, operand) = self.any_binary(holds.left).filter(|it| it.1 == value)?;
        let operand = self.int(operand)?;
        let amount = operand.to_u64().and_then(|it| u32::try_from(it).ok());
        Some(match op {
            // (x & bit) != 0
            BinaryOp::And if holds.predicate == IntPredicate::Ne && constant.is_zero() => {
                operand.is_power_of_two().then(|| KnownBits::with_ones(operand.clone()))?
            }
            BinaryOp::And => left.map(|it| it & operand),
            BinaryOp::Or => left.map(|it| it & &!operand),
            BinaryOp::Shl => amount.map(|amount| left.map(|it| it.lshr(amount)))?,
            BinaryOp::LShr | BinaryOp::AShr => {
                amount.map(|amount| left.map(|it| it.shl(amount)))?
            }
            BinaryOp::Add => {
                Range::exact_region(holds.predicate, constant).minus(operand).known_bits()
            }
            _ => return None,
        })
    }
}

/// Whether `inst` is there only to compute the condition of `assume`.
fn only_feeds(func: &Function, inst: Inst, assume: Inst, depth: u32) -> bool {
    inst == assume
        || depth > 0
            && func.only_user(inst).is_some_and(|it| only_feeds(func, it, assume, depth - 1))
}
