//! A recursive call whose result is only added, multiplied or the like becomes a jump too. The
//! operations that were waiting for their calls are made on the way in, in an accumulator.
//!
//! ```text
//!                                           tailrecurse:
//!                                             %acc = phi i32 [ 1, %entry ], [ %product, %again ]
//! stop:   ret i32 1                         stop:   %all = mul i32 1, %acc
//!                                                   ret i32 %all
//! again:  %rest = call i32 @f(i32 %m)   →   again:  %product = mul i32 %n.tr, %acc
//!         %product = mul i32 %n, %rest              br label %tailrecurse
//!         ret i32 %product
//! ```
//!
//! So `3 * (2 * (1 * 1))` becomes `1 * (1 * (2 * (3 * 1)))`, which is the same only because the
//! operation is associative and commutative.

use phiscope_analysis::CallSite;
use phiscope_analysis::values::fold_constant;
use phiscope_ir::{BinaryOp, CastOp, Flags, Function, Inst, InstData, Int, Op, Type, Value};

use super::looping::Loop;
use super::stack_use::{MAY_BE_TAIL, STACK_UNUSED};
use super::tail_call::{FIXED_FRAME, NOT_BUILT_IN, NOTHING_AFTER, RETURNS, TailCall, is_recursive};
use crate::rule::found;
use crate::{Condition, Finder, Mention, Rule, Search};

pub static RULE: Rule = Rule {
    id: "accumulate-in-loop",
    title: "Turn recursion into a loop with an accumulator",
    concept: "accumulator",
    llvm: "canTransformAccumulatorRecursion",
    conditions: &[
        &FIXED_FRAME,
        &MAY_BE_TAIL,
        &STACK_UNUSED,
        &NOT_BUILT_IN,
        &NOTHING_AFTER,
        &RETURNS,
        &ANY_ORDER,
        &ONLY_ACCUMULATOR,
    ],
    finders: &[Finder::Inst(|search, call| found(find(search, call)))],
};

static ANY_ORDER: Condition = Condition::correct(
    "any-order",
    "{operation} is associative and commutative",
    "{call} is not a tail call, because {culprit} uses its result. A loop would make these \
     operations in another order, and {operation} is not associative and commutative",
);

static ONLY_ACCUMULATOR: Condition = Condition::profitable(
    "only-accumulator",
    "No earlier call needs an accumulator",
    "{call} needs an accumulator, but the loop has only one, and {culprit} gets it",
)
.rarely_fails();

fn find(search: &mut Search, call: Inst) -> Option<Loop> {
    if !is_recursive(search.func, call) || accumulator_of(search.func, call).is_none() {
        return None;
    }
    let tail = TailCall::find(search, call)?;
    let is_refused = TailCall::find(&mut search.quietly(), call).is_none();
    let first = first_accumulating(search).filter(|&first| first != call && !is_refused);
    check_none!(search, ONLY_ACCUMULATOR, first, call);
    Some(Loop::around(search, tail))
}

pub(super) fn first_accumulating(search: &Search) -> Option<Inst> {
    TailCall::all(search).find(|tail| tail.accumulator.is_some()).map(|tail| tail.call)
}

/// The operation on the result of `call` and one other value, if the block returns its result.
pub(super) fn accumulator_of(func: &Function, call: Inst) -> Option<Inst> {
    let ret = func.terminator(func.block_of(call));
    let result = func[ret].operands.first().filter(|_| func[ret].op == Op::Ret)?.as_inst()?;
    let data = &func[result];
    let is_binary = matches!(data.op, Op::Binary(_)) || extreme(func, result).is_some();
    (is_binary
        && func.only_user(result).is_some()
        && func.block_of(result) == func.block_of(call)
        && (data.operands[0] == call) != (data.operands[1] == call))
        .then_some(result)
}

pub(super) fn check_accumulator(search: &mut Search, accumulator: Inst, call: Inst) -> Option<()> {
    let func = search.func;
    let name = extreme(func, accumulator).map_or(func[accumulator].op.keyword(), |found| found.0);
    let is_free = identity(func, accumulator).is_some();
    check!(
        search,
        ANY_ORDER,
        is_free,
        call,
        culprit = accumulator,
        operation = Mention::code(name)
    );
    Some(())
}

/// The constant that leaves any value as it is. `None` if the order of the operations matters.
pub(super) fn identity(func: &Function, accumulator: Inst) -> Option<Value> {
    let (context, data) = (&func.context, &func[accumulator]);
    let bits = context.scalar_type(data.ty).int_bits();
    let int = |make: fn(u32) -> Int| Some(context.int_or_splat(data.ty, make(bits?)));
    // Rounding depends on the order, unless the program says that it does not mind.
    let float = |op: Op, operand: Value| {
        let may_reorder = data.flags.contains(Flags::REASSOC | Flags::NSZ);
        may_reorder.then(|| fold_constant(func, &InstData::new(op, data.ty, [operand])))?
    };
    match data.op {
        Op::Binary(BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor) => int(Int::zero),
        Op::Binary(BinaryOp::Mul) => int(Int::one),
        Op::Binary(BinaryOp::And) => int(Int::all_ones),
        Op::Binary(BinaryOp::FAdd) => float(Op::FNeg, context.zero(data.ty)),
        Op::Binary(BinaryOp::FMul) => {
            let one = context.int_or_splat(context.shaped_like(data.ty, Type::BOOL), Int::one(1));
            float(Op::Cast(CastOp::UiToFp), one)
        }
        _ => int(extreme(func, accumulator)?.1),
    }
}

/// The name of a minimum or a maximum, and the number that loses against every other.
type Extreme = (&'static str, fn(u32) -> Int);

fn extreme(func: &Function, inst: Inst) -> Option<Extreme> {
    const EXTREMES: [Extreme; 4] = [
        ("smin", Int::signed_max),
        ("smax", Int::signed_min),
        ("umin", Int::all_ones),
        ("umax", Int::zero),
    ];
    let call = CallSite::of(func, inst).filter(|call| call.args().len() == 2)?;
    let is_call = matches!(func[inst].op, Op::Call(_));
    let has_one_type = call.args().iter().all(|&arg| func.type_of(arg) == func[inst].ty);
    EXTREMES.into_iter().find(|(name, _)| is_call && has_one_type && call.is_intrinsic(name))
}
