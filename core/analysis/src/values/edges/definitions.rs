//! What a block's own instructions say about a value: its definition, and what is assumed of it.

use phiscope_ir::{BinaryOp, CastOp, Flags, Inst, Int, IntPredicate, Op, Value};

use super::{Attempt, EdgeFacts, Fact};
use crate::values::intrinsic::Intrinsic;
use crate::values::matchers::Matchers;
use crate::values::{Query, Range, is_known_non_zero, is_never_undef_or_poison, range};
use crate::{CallSite, always_continues, null_is_valid, operation, underlying_object};

/// How far below a place an assumption may stand.
const MAX_DISTANCE_BELOW: usize = 15;

impl EdgeFacts<'_> {
    /// What is known at `place` without looking at any other block.
    pub(super) fn locally(&self, value: Value, place: Inst) -> Fact {
        let is_opaque = |op: Op| matches!(op, Op::Load(_)) || op.call().is_some();
        let fact = match self.func.definition(value) {
            _ if value.is_const() => return Fact::of_constant(self.func, value),
            _ if self.func.type_of(value).is_ptr() => self.promised(value),
            Some(data) if is_opaque(data.op) && Intrinsic::called_by(self.func, data).is_none() => {
                self.promised(value)
            }
            _ => Fact::Unknown,
        };
        self.with_assumptions(fact, value, place)
    }

    /// What attributes, metadata and the kind of instruction promise.
    pub(super) fn promised(&self, value: Value) -> Fact {
        let (query, ty) = (Query::new(self.func), self.func.type_of(value));
        match range(query, value, false) {
            Some(range) => Fact::within(range),
            None if ty.is_ptr() && is_known_non_zero(query, value) => {
                Fact::IsNot(self.func.context.zero(ty))
            }
            None => Fact::Unknown,
        }
    }

    pub(super) fn computed(&self, inst: Inst) -> Attempt {
        let (func, data) = (self.func, &self.func[inst]);
        let range_of = |value: Value| -> Attempt<Range> {
            Ok(self.reaching(value, inst)?.range(func.type_of(value).int_bits().unwrap_or(1)))
        };
        let range = match (data.op, data.ty.int_bits()) {
            (Op::Select, _) => return self.selected(inst),
            (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), Some(bits)) => {
                range_of(data.operands[0])?.cast(op, bits)
            }
            (Op::Binary(op), Some(_)) => {
                let flags = data.flags & (Flags::NUW | Flags::NSW);
                range_of(data.operands[0])?.binary(op, flags, &range_of(data.operands[1])?)
            }
            (Op::ExtractValue(indices), Some(_)) if func.context[indices] == [0] => {
                let Some((Intrinsic::WithOverflow { op, .. }, &[x, y])) =
                    Intrinsic::behind(func, data.operands[0])
                else {
                    return Ok(Fact::Unknown);
                };
                range_of(x)?.binary(op, Flags::empty(), &range_of(y)?)
            }
            _ => match Intrinsic::called_by(func, data).filter(|_| data.ty.is_int()) {
                Some((Intrinsic::MinMax(wins), &[x, y])) => {
                    extreme(wins, &range_of(x)?, &range_of(y)?)
                }
                _ => return Ok(self.promised(inst.into())),
            },
        };
        Ok(Fact::within(range))
    }

    fn selected(&self, select: Inst) -> Attempt {
        let func = self.func;
        let [condition, x, y] = [0, 1, 2].map(|index| func[select].operands[index]);
        let (if_true, if_false) = (self.reaching(x, select)?, self.reaching(y, select)?);
        let chooses = func.comparison(condition).and_then(|it| it.about(x));
        if let (Some(chooses), Some(bits)) = (chooses, func[select].ty.int_bits())
            && !chooses.predicate.is_equality()
        {
            // `x < 10 ? x : 9` is a minimum, just as `x < 9 ? x : 9` is.
            let limits = func.int(chooses.right).zip(func.int(y));
            let is_clamp = limits.is_some_and(|(tested, limit)| {
                let passed = Range::exact_region(chooses.predicate, tested);
                let signed = chooses.predicate.is_signed();
                passed.exact_union(&Range::single(limit)).is_some_and(|all| {
                    !all.wraps(signed)
                        && !all.is_full()
                        && extreme(chooses.predicate, &Range::full(bits), &Range::single(limit))
                            == all
                })
            });
            if chooses.right == y || is_clamp {
                let (x, y) = (if_true.range(bits), if_false.range(bits));
                return Ok(Fact::within(extreme(chooses.predicate, &x, &y)));
            }
        }
        // An undef could pass the test as one value and then be chosen as another.
        if !is_never_undef_or_poison(Query::new(func), condition) {
            return Ok(if_true.or(if_false));
        }
        let if_true = if_true.and(self.given_alone(x, condition, true));
        Ok(if_true.or(if_false.and(self.given_alone(y, condition, false))))
    }

    /// Adds what the assumptions and guards in the block of `place` say there.
    pub(super) fn with_assumptions(&self, mut fact: Fact, value: Value, place: Inst) -> Fact {
        let (func, block) = (self.func, self.func.block_of(place));
        let in_module = |name| func.context.find_symbol(name).is_some();
        if in_module("llvm.assume") || in_module("llvm.experimental.guard") {
            let sure_to_follow = std::iter::once(place)
                .chain(func.insts_after(place))
                .take(MAX_DISTANCE_BELOW)
                .take_while(|&inst| always_continues(func, inst));
            let above = func.insts_before(place).map(|inst| (inst, true));
            for (inst, is_above) in above.chain(sure_to_follow.map(|inst| (inst, false))) {
                let Some(call) = CallSite::of(func, inst) else { continue };
                let promises = call.is_intrinsic("assume")
                    || (is_above && call.is_intrinsic("experimental.guard"));
                if let Some(&condition) = call.args().first().filter(|&&it| promises && it != place)
                {
                    fact = fact.and(self.given_alone(value, condition, true));
                }
            }
        }
        let ty = func.type_of(value);
        if fact == Fact::Unknown
            && ty.is_ptr()
            && place == func.terminator(block)
            && !null_is_valid(func, ty)
        {
            let object = self.without_inner_offsets(value);
            let search = || func.insts(block).any(|inst| self.accesses(inst, object));
            if self.cache.0.borrow_mut().accesses(block, object, search) {
                return Fact::IsNot(func.context.zero(ty));
            }
        }
        fact
    }

    /// An offset that stays inside its object is null only if its base is.
    fn without_inner_offsets(&self, pointer: Value) -> Value {
        let base = |&pointer: &Value| {
            let step = operation(self.func, pointer)?;
            let stays =
                step.op == Op::Cast(CastOp::BitCast) || step.flags.contains(Flags::INBOUNDS);
            stays.then(|| step.operands[0])
        };
        std::iter::successors(Some(pointer), base).take(16).last().unwrap_or(pointer)
    }

    /// Whether `inst` reads or writes through `object`, which it may not do if that is null.
    fn accesses(&self, inst: Inst, object: Value) -> bool {
        let (func, data) = (self.func, &self.func[inst]);
        let addresses = match data.op {
            Op::Load(_) => &data.operands[..1],
            Op::Store(_) => &data.operands[1..],
            Op::Call(_) => match CallSite::of(func, inst).map(|call| (call.args(), call)) {
                Some((args @ &[_, _, length, volatile], call))
                    if ["memcpy", "memmove", "memset"].iter().any(|it| call.is_intrinsic(it))
                        && func.int(length).is_some_and(|it| !it.is_zero())
                        && func.is_zero(volatile) =>
                {
                    &args[..2]
                }
                _ => &[],
            },
            _ => &[],
        };
        addresses.iter().any(|&address| underlying_object(func, address) == object)
    }
}

/// The range of `x wins y ? x : y`, where `wins` is an ordering.
fn extreme(wins: IntPredicate, x: &Range, y: &Range) -> Range {
    if x.is_empty() || y.is_empty() {
        return Range::empty(x.bits());
    }
    let signed = wins.is_signed();
    let winner = |a: Int, b: Int| if wins.holds(&a, &b) { a } else { b };
    let (least, most) =
        (winner(x.min(signed), y.min(signed)), winner(x.max(signed), y.max(signed)));
    Range::inclusive(least, &most)
}

/// The `x` for which `x op constant` does not overflow, if that is easily told.
pub(super) fn without_overflow(op: BinaryOp, constant: &Int, signed: bool) -> Option<Range> {
    let all = Range::full(constant.bits());
    let (least, most) = (all.min(signed), all.max(signed));
    let grows = (op == BinaryOp::Add) != (signed && constant.is_negative());
    let undo = |limit: &Int| if op == BinaryOp::Add { limit - constant } else { limit + constant };
    match op {
        BinaryOp::Mul => None,
        _ if grows => Some(Range::inclusive(least, &undo(&most))),
        _ => Some(Range::inclusive(undo(&least), &most)),
    }
}
