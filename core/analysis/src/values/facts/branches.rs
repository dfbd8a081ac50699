//! What the branches on every path to a question say about the bits of a value. Of LLVM's passes,
//! only instcombine asks this.

use phiscope_ir::{Op, Value};
use smallvec::{SmallVec, smallvec};

use super::Probe;
use crate::values::KnownBits;
use crate::values::matchers::Matchers;

/// How many instructions are looked at in a search for the branches that test one value.
const MAX_USERS: usize = 64;

impl Probe<'_> {
    /// `known`, and what the branches above add to it.
    pub(super) fn with_branches(self, value: Value, mut known: KnownBits) -> KnownBits {
        let func = self.query.func;
        let (Some(tree), Some(place)) = (self.query.dominators, self.query.place()) else {
            return known;
        };
        if !self.query.uses_branches || !func.type_of(value).is_int() {
            return known;
        }
        let block = func.block_of(place);
        let (mut pending, mut budget): (SmallVec<[Value; 8]>, _) = (smallvec![value], MAX_USERS);
        while let Some(tested) = pending.pop() {
            for user in func.users(tested).take(budget) {
                budget -= 1;
                let (data, home) = (&func[user], func.block_of(user));
                let is_test = match data.op {
                    _ if home == block || !tree.dominates(home, block) => false,
                    Op::Branch if data.blocks[0] != data.blocks[1] => {
                        for (outcome, &target) in [true, false].into_iter().zip(&data.blocks) {
                            if tree.edge_dominates(func, (home, target), block) {
                                known = known.both(&self.bits_given(value, tested, outcome));
                            }
                        }
                        false
                    }
                    Op::Binary(_) | Op::Select if self.is_boolean(tested) => true,
                    Op::Binary(_) => tested == value && data.operands[1].is_const(),
                    Op::ICmp(_) => data.operands[1].is_const(),
                    _ => false,
                };
                pending.extend(is_test.then_some(Value::from(user)));
            }
        }
        known
    }
}
