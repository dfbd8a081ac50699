//! What the branches on the way to an instruction say about a comparison.

use phiscope_analysis::values::{Query, Range};
use phiscope_ir::{Block, Function, Inst, InstData, IntPredicate, Op, Value};

use super::comparison_with_constant;
use crate::support::build::Branch;

/// How many users of a value are searched for tests of it.
const MAX_USERS: usize = 64;

/// The result of the comparison `asked`, if the branch from `pred` to `block` settles it.
pub fn decided_on_edge(
    func: &Function,
    asked: &InstData,
    pred: Block,
    block: Block,
) -> Option<bool> {
    let branch =
        Branch::ending(func, pred).filter(|branch| branch.targets[0] != branch.targets[1])?;
    let test = func.definition(branch.condition)?;
    let (Op::ICmp(tested), Op::ICmp(predicate)) = (test.op, asked.op) else { return None };
    let known = if branch.target(true) == block { tested } else { tested.inverse() };
    if test.operands[0] != asked.operands[0] || !asked.ty.is_int() {
        return None;
    }
    if test.operands[1] == asked.operands[1] && [known, known.inverse()].contains(&predicate) {
        return Some(known == predicate);
    }
    let [bound, limit] = [test, asked].map(|data| func.context.as_int(data.operands[1]));
    Range::exact_region(known, bound?).decides(predicate, &Range::single(limit?))
}

/// The outcome that `branch` must have had for control to be in `block`.
pub fn outcome_before(query: Query, branch: Branch, block: Block) -> Option<bool> {
    let (func, tree) = (query.func, query.dominators?);
    let from = func.block_of(branch.inst);
    (branch.targets[0] != branch.targets[1] && tree.is_reachable(from)).then_some(())?;
    [true, false]
        .into_iter()
        .find(|&way| tree.edge_dominates(func, (from, branch.target(way)), block))
}

/// Each comparison of `value` with a constant that a branch makes on every path to `block`, with
/// the range that it leaves for `value`.
pub fn earlier_tests(query: Query, value: Value, block: Block) -> Vec<(Inst, Range)> {
    let (func, mut tests) = (query.func, Vec::new());
    for test in func.users(value).take(MAX_USERS) {
        let Some((predicate, _, bound)) = comparison_with_constant(func, test.into()) else {
            continue;
        };
        for user in func.users(test).take(MAX_USERS).filter(|&user| func[user].op == Op::Branch) {
            let branch = Branch::ending(func, func.block_of(user));
            if let Some(outcome) = branch.and_then(|branch| outcome_before(query, branch, block)) {
                let holds: IntPredicate = if outcome { predicate } else { predicate.inverse() };
                tests.push((test, Range::exact_region(holds, bound)));
            }
        }
    }
    tests
}
