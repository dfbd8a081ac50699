//! An instruction with numbers in place of its operands. Equal expressions have equal values.

use phiscope_analysis::{CallSite, gep_offset};
use phiscope_ir::{BinaryOp, Function, Inst, InstData, Op, Type, Value};
use smallvec::SmallVec;

use super::Number;

/// Flags such as `nsw` are no part of it: the instruction that is kept gives them up if it must.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    pub operation: Operation,
    pub ty: Type,
    pub operands: SmallVec<[Number; 4]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Plain(Op),
    /// The first operand, plus each further one times its scale, plus `offset`. In this form it does
    /// not matter which type a `getelementptr` is written with.
    Address {
        scales: SmallVec<[u64; 2]>,
        offset: i64,
    },
    /// The callee is the last operand.
    Call {
        commutes: bool,
        reads_memory: bool,
    },
}

/// The intrinsics whose first two arguments can be exchanged.
const COMMUTATIVE: &[&str] = &[
    "smin",
    "smax",
    "umin",
    "umax",
    "sadd",
    "uadd",
    "smul",
    "umul",
    "minnum",
    "maxnum",
    "minimum",
    "maximum",
    "minimumnum",
    "maximumnum",
    "fma",
    "fmuladd",
];

impl Expression {
    pub(super) fn new(
        mut operation: Operation,
        ty: Type,
        mut operands: SmallVec<[Number; 4]>,
    ) -> Expression {
        // With the smaller number first, `a + b` is `b + a`, and `a < b` is `b > a`.
        if operands.len() >= 2
            && operands[0] > operands[1]
            && let Some(exchanged) = operation.exchanged()
        {
            operands.swap(0, 1);
            operation = exchanged;
        }
        Expression { operation, ty, operands }
    }
}

impl Operation {
    /// What `inst` computes, and from which values. `None` if those do not decide its result.
    pub(super) fn of(func: &Function, inst: Inst) -> Option<(Operation, SmallVec<[Value; 4]>)> {
        let data = &func[inst];
        let operation = match data.op {
            Op::GetElementPtr { source } => return Some(address(func, data, source)),
            Op::ExtractValue(_) if let Some((op, args)) = checked_arithmetic(func, data) => {
                return Some((Operation::Plain(Op::Binary(op)), args.into()));
            }
            Op::Call(_) => call(func, inst)?,
            Op::Binary(_)
            | Op::FNeg
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Cast(_)
            | Op::Select
            | Op::Freeze
            | Op::ExtractValue(_)
            | Op::InsertValue(_)
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector => Operation::Plain(data.op),
            _ => return None,
        };
        Some((operation, data.operands[..].into()))
    }

    /// The operation that means the same with its first two operands exchanged.
    fn exchanged(&self) -> Option<Operation> {
        match *self {
            Operation::Plain(Op::ICmp(predicate)) => {
                Some(Operation::Plain(Op::ICmp(predicate.swapped())))
            }
            Operation::Plain(Op::FCmp(predicate)) => {
                Some(Operation::Plain(Op::FCmp(predicate.swapped())))
            }
            Operation::Plain(Op::Binary(op)) if op.is_commutative() => Some(self.clone()),
            Operation::Call { commutes: true, .. } => Some(self.clone()),
            _ => None,
        }
    }
}

fn address(func: &Function, data: &InstData, source: Type) -> (Operation, SmallVec<[Value; 4]>) {
    let Some(offset) = gep_offset(func, source, &data.operands[1..]) else {
        return (Operation::Plain(data.op), data.operands[..].into());
    };
    let scaled = offset.scaled.iter().filter(|&&(_, scale)| scale != 0);
    let operands = std::iter::once(data.operands[0]).chain(scaled.clone().map(|&(index, _)| index));
    let scales = scaled.map(|&(_, scale)| scale).collect();
    (Operation::Address { scales, offset: offset.constant }, operands.collect())
}

/// The first result of `llvm.sadd.with.overflow` is the plain sum, and likewise for its kin.
fn checked_arithmetic<'f>(func: &'f Function, data: &InstData) -> Option<(BinaryOp, &'f [Value])> {
    let Op::ExtractValue(indices) = data.op else { return None };
    let call =
        CallSite::of(func, data.operands[0].as_inst()?).filter(|_| func.context[indices] == [0])?;
    let (name, _) = call.intrinsic()?.split_once(".with.overflow")?;
    Some((BinaryOp::from_keyword(name.get(1..)?)?, call.args()))
}

fn call(func: &Function, inst: Inst) -> Option<Operation> {
    let call = CallSite::of(func, inst)?;
    let memory = call.memory();
    // A convergent call depends on which threads make it, and a coroutine may change its thread.
    let is_function = !memory.writes
        && call.call.bundles.is_empty()
        && !call.is_must_tail()
        && !call.has("convergent")
        && !func.has_attribute("presplitcoroutine")
        && func[inst].ty != Type::Token;
    let commutes = COMMUTATIVE.iter().any(|family| call.is_intrinsic(family));
    is_function.then_some(Operation::Call { commutes, reads_memory: memory.reads })
}
