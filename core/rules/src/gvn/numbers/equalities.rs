//! What a branch, a switch or an assumption shows to be equal in the code that it dominates.

use phiscope_analysis::alias::object_of;
use phiscope_analysis::values::{as_logical_and, as_logical_or, as_not};
use phiscope_analysis::{Analyses, is_dereferenceable, is_intrinsic};
use phiscope_ir::{
    Block, CastOp, ConstKind, DominatorTree, Flags, FloatKind, FloatPredicate, Function, Inst, Int,
    IntPredicate, Op, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Expression, Leader, Numbering, Operation};

/// How many objects behind phis and selects are compared.
const MAX_OBJECTS: usize = 8;

/// Where something becomes known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    Edge(Block, Block),
    Assumption(Inst),
}

#[derive(Clone, Copy)]
pub struct Equality {
    pub old: Value,
    /// A constant if there is one, or else the older value.
    pub new: Value,
    /// The condition, and its value, from which this follows. `None` for what is tested itself.
    pub premise: Option<(Inst, bool)>,
    /// Whether they only compare as equal, as `0.0` and `-0.0` do.
    pub may_differ: bool,
}

impl Numbering {
    pub fn equalities(&self, root: Root) -> &[Equality] {
        self.equalities.get(&root).map_or(&[], Vec::as_slice)
    }

    pub(super) fn learn_equalities(&mut self, func: &Function, analyses: &Analyses, inst: Inst) {
        let (data, block, context) = (&func[inst], func.block_of(inst), &func.context);
        let Some(&tested) = data.operands.first().filter(|tested| !tested.is_const()) else {
            return;
        };
        let mut learn = |root, value| self.learn(func, analyses, inst, root, (tested, value));
        match data.op {
            Op::Branch if data.blocks[0] != data.blocks[1] => {
                learn(Root::Edge(block, data.blocks[0]), context.bool(true));
                learn(Root::Edge(block, data.blocks[1]), context.bool(false));
            }
            Op::Switch => {
                let mut edges = FxHashMap::<Block, u32>::default();
                data.blocks.iter().for_each(|&target| *edges.entry(target).or_default() += 1);
                for (value, target) in data.cases().filter(|(_, target)| edges[target] == 1) {
                    learn(Root::Edge(block, target), value);
                }
            }
            Op::Call(_) if is_intrinsic(func, inst, "assume") => {
                learn(Root::Assumption(inst), context.bool(true))
            }
            _ => {}
        }
    }

    fn learn(
        &mut self,
        func: &Function,
        analyses: &Analyses,
        test: Inst,
        root: Root,
        (old, new): (Value, Value),
    ) {
        // Leaders are kept for whole blocks.
        let scope: Vec<Block> = match root {
            Root::Edge(_, target) => func.single_pred(target).map(|_| target).into_iter().collect(),
            Root::Assumption(_) => {
                analyses.get::<DominatorTree>(func).children(func.block_of(test)).collect()
            }
        };
        let lead = |numbering: &mut Numbering, number, value| {
            for &block in &scope {
                numbering.add_leader(number, Leader { value, block, shown_by: Some(test) });
            }
        };
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut waiting = vec![Equality { old, new, premise: None, may_differ: false }];
        while let Some(equality) = waiting.pop() {
            let Some(equality) = self.oriented(func, analyses, equality) else { continue };
            let Equality { old, new, may_differ, .. } = equality;
            // A value that seems both true and false is in dead code, and one answer is enough.
            if !seen.insert(old) {
                continue;
            }
            found.push(equality);
            if may_differ {
                continue;
            }
            if new.as_inst().is_none() && can_replace_pointer(func, old, new) {
                let number = self.number(func, analyses, old, 0);
                lead(self, number, new);
            }
            let Some((condition, truth)) = old.as_inst().zip(func.context.as_bool(new)) else {
                continue;
            };
            waiting.extend(consequences(func, condition, truth));

            // If `a < b` is true, then `a >= b` is false.
            let opposite = match func[condition].op {
                Op::ICmp(predicate) => Op::ICmp(predicate.inverse()),
                Op::FCmp(predicate) => Op::FCmp(predicate.inverse()),
                _ => continue,
            };
            let operands = func[condition]
                .operands
                .iter()
                .map(|&operand| self.number(func, analyses, operand, 0))
                .collect();
            let number = self.of_expression(Expression::new(
                Operation::Plain(opposite),
                Type::BOOL,
                operands,
            ));
            let (new, premise) = (func.context.bool(!truth), Some((condition, truth)));
            let opposites =
                self.leaders(func, number).filter(|leader| leader.value.as_inst().is_some());
            found.extend(opposites.map(|leader| Equality {
                old: leader.value,
                new,
                premise,
                may_differ,
            }));
            lead(self, number, new);
        }
        self.equalities.insert(root, found);
    }

    /// Puts the value that lives longer on the right. `None` if there is nothing to replace.
    fn oriented(
        &mut self,
        func: &Function,
        analyses: &Analyses,
        equality: Equality,
    ) -> Option<Equality> {
        let Equality { old, new, .. } = equality;
        if old == new || (old.is_const() && new.is_const()) {
            return None;
        }
        let is_reversed = match (old, new) {
            (Value::Arg(_), Value::Arg(_)) | (Value::Inst(_), Value::Inst(_)) => {
                self.number(func, analyses, old, 0) < self.number(func, analyses, new, 0)
            }
            (Value::Const(_), _) | (Value::Arg(_), Value::Inst(_)) => true,
            _ => false,
        };
        Some(if is_reversed { Equality { old: new, new: old, ..equality } } else { equality })
    }
}

/// What follows at once from `condition` being `truth`.
fn consequences(func: &Function, condition: Inst, truth: bool) -> Vec<Equality> {
    let (data, context) = (&func[condition], &func.context);
    let equal =
        |old, new| Equality { old, new, premise: Some((condition, truth)), may_differ: false };
    let parts = if truth {
        as_logical_and(func, condition.into())
    } else {
        as_logical_or(func, condition.into())
    };
    if let Some((first, second)) = parts {
        return vec![equal(first, context.bool(truth)), equal(second, context.bool(truth))];
    }
    let consequence = match (data.op, &data.operands[..]) {
        (Op::ICmp(predicate), &[left, right]) => {
            let holds = if truth { predicate } else { predicate.inverse() };
            (holds == IntPredicate::Eq).then(|| equal(left, right))
        }
        (Op::FCmp(predicate), &[left, right]) => {
            let holds = if truth { predicate } else { predicate.inverse() };
            let rules_out_nan = holds == FloatPredicate::Oeq || data.flags.contains(Flags::NNAN);
            let may_differ = !(rules_out_nan && (is_normal(func, left) || is_normal(func, right)));
            matches!(holds, FloatPredicate::Oeq | FloatPredicate::Ueq)
                .then(|| Equality { may_differ, ..equal(left, right) })
        }
        (Op::Cast(CastOp::Trunc), &[wide]) if data.flags.contains(Flags::NUW) => func
            .type_of(wide)
            .int_bits()
            .map(|bits| equal(wide, context.int(Int::new(bits, truth.into())))),
        _ => as_not(func, condition.into()).map(|inner| equal(inner, context.bool(!truth))),
    };
    consequence.into_iter().collect()
}

/// Whether `value` is a constant that only its own bits compare equal to: neither zero nor subnormal.
fn is_normal(func: &Function, value: Value) -> bool {
    let (Some(&ConstKind::Float(bits)), Type::Float(kind)) =
        (func.context.const_kind(value), func.type_of(value))
    else {
        return false;
    };
    let exponent_bits = match kind {
        FloatKind::Half => 5,
        FloatKind::BFloat | FloatKind::Float => 8,
        FloatKind::Double => 11,
        FloatKind::X86Fp80 | FloatKind::Fp128 => 15,
        FloatKind::PpcFp128 => return false,
    };
    bits >> (kind.bits() - 1 - exponent_bits) & ((1 << exponent_bits) - 1) != 0
}

/// Whether `new` can stand for the equal `old` in any use. Two pointers with one address may still
/// give the right to access different objects.
pub fn can_replace_pointer(func: &Function, old: Value, new: Value) -> bool {
    !func.type_of(old).is_ptr()
        || func.context.is_zero(new)
        || (new.is_const() && is_dereferenceable(func, new, func.entry(), Type::Int(8), 1))
        || only_object(func, old) == only_object(func, new)
}

/// The object that `pointer` leads into, even if phis and selects choose the offset.
fn only_object(func: &Function, pointer: Value) -> Value {
    let first = object_of(func, pointer);
    let (mut waiting, mut seen, mut found) = (vec![first], Vec::new(), None);
    while let Some(object) = waiting.pop().map(|pointer| object_of(func, pointer)) {
        if seen.contains(&object) {
            continue;
        }
        seen.push(object);
        match func.definition(object) {
            _ if seen.len() == MAX_OBJECTS => return first,
            Some(data) if data.op == Op::Phi => waiting.extend(&data.operands),
            Some(data) if data.op == Op::Select => waiting.extend(&data.operands[1..]),
            _ if found.replace(object).is_some() => return first,
            _ => {}
        }
    }
    found.unwrap_or(first)
}
