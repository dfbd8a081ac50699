//! What several of instcombine's rules share.

pub mod address;
pub mod conditions;
pub mod demanded;
pub mod edits;
pub mod order;

use phiscope_analysis::values::Query;
use phiscope_ir::{BinaryOp, CastOp, DominatorTree, Function, Inst, Int, IntPredicate, Op, Value};

pub use self::edits::{Edit, Edits};
use crate::Search;

/// Calls `find` with the place `inst`, unless that is unreachable. There, an instruction may use
/// itself, and a rewrite could go on for ever.
pub fn at<Found>(
    search: &mut Search,
    inst: Inst,
    find: impl FnOnce(&mut Search, Query) -> Option<Found>,
) -> Option<Found> {
    // The pass keeps every edge, so one tree serves for all its steps.
    let (func, tree) = (search.func, search.remembered::<DominatorTree>());
    tree.is_reachable(func.block_of(inst)).then_some(())?;
    // LLVM does not let branches turn a signed comparison into an unsigned one, since its loop
    // passes could not undo that.
    let uses_branches = !matches!(func[inst].op, Op::ICmp(_));
    find(search, Query { uses_branches, ..Query::new(func).at(inst).with_dominators(&tree) })
}

/// As [`at`], for a rule that asks nothing about values.
pub fn reachable(search: &Search, inst: Inst) -> Option<()> {
    search.remembered::<DominatorTree>().is_reachable(search.func.block_of(inst)).then_some(())
}

/// The instruction that makes `value`, if it is an `op`.
pub fn made_by(func: &Function, op: Op, value: Value) -> Option<Inst> {
    value.as_inst().filter(|&inst| func[inst].op == op)
}

/// `x`, if `value` is this cast of `x`.
pub fn cast_of(func: &Function, cast: CastOp, value: Value) -> Option<Value> {
    Some(func[made_by(func, Op::Cast(cast), value)?].operands[0])
}

/// `x` and `c`, if `value` is `x op c` for an integer constant `c`.
pub fn with_constant(func: &Function, op: BinaryOp, value: Value) -> Option<(Value, &Int)> {
    let operands = &func[made_by(func, Op::Binary(op), value)?].operands;
    Some((operands[0], func.context.as_int(operands[1])?))
}

/// The parts of `value`, if it compares something with an integer constant.
pub fn comparison_with_constant(
    func: &Function,
    value: Value,
) -> Option<(IntPredicate, Value, &Int)> {
    let data = func.definition(value)?;
    let Op::ICmp(predicate) = data.op else { return None };
    Some((predicate, data.operands[0], func.context.as_int(data.operands[1])?))
}

pub fn has_one_use(func: &Function, value: impl Into<Value>) -> bool {
    func.only_user(value).is_some()
}

/// A user of `value` that is not `user`.
pub fn other_user(func: &Function, value: impl Into<Value>, user: Inst) -> Option<Inst> {
    func.users(value).find(|&other| other != user)
}
