//! What an instruction computes, as a key for a hash table. Two ways to write one computation,
//! such as `a + b` and `b + a`, or `a < b` and `b > a`, have the same key.
//!
//! Flags such as `nsw` are not part of the key. Whoever lets one instruction stand for another
//! must drop those that they do not share.

use phiscope_ir::{
    ConstKind, Flags, Function, Inst, InstData, IntPredicate, Metadata, ModRef, Op, Type, Value,
};
use smallvec::SmallVec;

use crate::values::as_not;
use crate::{CallSite, gep_offset};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    form: Form,
    ty: Type,
    operands: SmallVec<[Value; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Form {
    Plain(Op),
    /// A `getelementptr` that adds this many bytes, whatever types it counts them in.
    Offset(i64),
    /// A select that gives whichever of its two operands wins this strict comparison.
    MinMax(IntPredicate),
    /// A select on a comparison. The operands are the two compared and then the two to choose from.
    SelectOn(Op),
    /// The callee is the last operand. Attributes are left out, as flags are.
    Call,
}

/// The intrinsics whose first two arguments may be exchanged.
const COMMUTATIVE: &str = "smax smin umax umin maxnum minnum maximum minimum maximumnum minimumnum \
    fma fmuladd sadd uadd smul umul";

impl Expression {
    /// `None` unless the result of `inst` depends on its operands alone.
    pub fn of(func: &Function, inst: Inst) -> Option<Expression> {
        Expression::with_leaders(func, inst, &|operand| operand)
    }

    /// The same for value numbering. `leader` gives one value for all that are known to be equal.
    pub fn with_leaders(
        func: &Function,
        inst: Inst,
        leader: &dyn Fn(Value) -> Value,
    ) -> Option<Expression> {
        if !is_expression(func, inst) {
            return None;
        }
        let data = &func[inst];
        let operands = data.operands.iter().map(|&operand| leader(operand)).collect();
        let mut key = Expression { form: Form::Plain(data.op), ty: data.ty, operands };
        match data.op {
            Op::Binary(op) if op.is_commutative() => key.operands.sort_unstable(),
            Op::ICmp(_) | Op::FCmp(_) => key.order_comparison(data.op),
            Op::Select => key.look_into_condition(func, leader),
            Op::GetElementPtr { source } => {
                let offset = gep_offset(func, source, &key.operands[1..]);
                if let Some(offset) = offset.filter(|offset| offset.scaled.is_empty()) {
                    key.form = Form::Offset(offset.constant);
                    key.operands.truncate(1);
                }
            }
            Op::Call(_) => {
                key.form = Form::Call;
                if CallSite::of(func, inst).is_some_and(|call| is_commutative(&call)) {
                    key.operands[..2].sort_unstable();
                }
            }
            _ => {}
        }
        Some(key)
    }

    /// The callee and the arguments of any call, even if its result depends on memory too.
    pub fn of_call(call: &InstData) -> Expression {
        Expression { form: Form::Call, ty: call.ty, operands: call.operands[..].into() }
    }

    fn order_comparison(&mut self, op: Op) {
        let (swapped, [left, right]) = (swapped(op), [self.operands[0], self.operands[1]]);
        if (left, rank(op)) > (right, rank(swapped)) {
            self.form = Form::Plain(swapped);
            self.operands.swap(0, 1);
        }
    }

    /// `c ? a : b` is `!c ? b : a`, and `a < b ? a : b` is `a > b ? b : a`.
    fn look_into_condition(&mut self, func: &Function, leader: &dyn Fn(Value) -> Value) {
        if let Some(negated) = as_not(func, self.operands[0]) {
            self.operands[0] = leader(negated);
            self.operands.swap(1, 2);
        }
        // A comparison with a flag may be poison where its inverse is not.
        let Some(test) = func.definition(self.operands[0]).filter(|test| {
            matches!(test.op, Op::ICmp(_) | Op::FCmp(_)) && !test.flags.intersects(Flags::POISON)
        }) else {
            return;
        };
        let [left, right] = [0, 1].map(|index| leader(test.operands[index]));
        let (mut op, mut arms) = (test.op, [self.operands[1], self.operands[2]]);
        // Equal pointers may belong to different objects, so it matters which one a tie picks.
        if let Op::ICmp(predicate) = op
            && !predicate.is_equality()
            && func.context.scalar_type(self.ty).is_int()
            && (arms == [left, right] || arms == [right, left])
        {
            let winner = if arms[0] == left { predicate } else { predicate.swapped() };
            let is_strict = !winner.accepts(std::cmp::Ordering::Equal);
            self.form = Form::MinMax(if is_strict { winner } else { winner.inverse().swapped() });
            self.operands = [left.min(right), left.max(right)][..].into();
            return;
        }
        if rank(inverse(op)) < rank(op) {
            op = inverse(op);
            arms.reverse();
        }
        self.form = Form::SelectOn(op);
        self.operands = [left, right, arms[0], arms[1]][..].into();
    }
}

/// Whether the result of `inst` depends on its operands alone. A phi's depends on the path too.
pub fn is_expression(func: &Function, inst: Inst) -> bool {
    match func[inst].op {
        Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select => true,
        Op::GetElementPtr { .. } | Op::Freeze | Op::ExtractValue(_) | Op::InsertValue(_) => true,
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => true,
        // A coroutine may go on in another thread, and even such a call can ask which thread it is.
        Op::Call(_) if func[inst].ty != Type::Void => {
            CallSite::of(func, inst).is_some_and(|call| {
                (call.memory() == ModRef::NONE && !func.has_attribute("presplitcoroutine"))
                    || is_plain_float_arithmetic(func, &call)
            })
        }
        _ => false,
    }
}

fn is_commutative(call: &CallSite) -> bool {
    let family = call.intrinsic().and_then(|name| name.split('.').next());
    family.is_some_and(|family| COMMUTATIVE.split(' ').any(|listed| listed == family))
        && matches!(call.call.signature.param_attrs[..], [first, second, ..] if first == second)
}

/// A constrained operation that neither reads the rounding mode nor has to raise its exceptions.
fn is_plain_float_arithmetic(func: &Function, call: &CallSite) -> bool {
    const ARITHMETIC: &str = "fadd fsub fmul fdiv frem fptosi fptoui sitofp uitofp fcmp fcmps";
    let context = &func.context;
    let name = call.intrinsic().and_then(|name| name.strip_prefix("experimental.constrained."));
    let Some(operation) = name.and_then(|name| name.split('.').next()) else { return false };
    let uses_environment = |&arg: &Value| match context.const_kind(arg) {
        Some(&ConstKind::Metadata(node)) => matches!(*context.resolve(node),
            Metadata::Text(text) if matches!(&context[text], "fpexcept.strict" | "round.dynamic")),
        _ => false,
    };
    ARITHMETIC.split(' ').any(|listed| listed == operation)
        && !call.args().iter().any(uses_environment)
}

/// Any fixed order of the predicates will do to choose one of two equal forms.
fn rank(comparison: Op) -> u8 {
    match comparison {
        Op::ICmp(predicate) => predicate as u8,
        Op::FCmp(predicate) => predicate as u8,
        _ => 0,
    }
}

fn swapped(comparison: Op) -> Op {
    match comparison {
        Op::ICmp(predicate) => Op::ICmp(predicate.swapped()),
        Op::FCmp(predicate) => Op::FCmp(predicate.swapped()),
        other => other,
    }
}

fn inverse(comparison: Op) -> Op {
    match comparison {
        Op::ICmp(predicate) => Op::ICmp(predicate.inverse()),
        Op::FCmp(predicate) => Op::FCmp(predicate.inverse()),
        other => other,
    }
}
