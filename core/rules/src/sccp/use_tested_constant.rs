//! Where a test has shown that a value equals a constant, the constant is used in its place.
//!
//! ```text
//! entry:  %is_zero = icmp eq i32 %n, 0
//!         br i1 %is_zero, label %zero, label %other
//! zero:   call void @report(i32 %n)                     →     zero:  call void @report(i32 0)
//! ```

use phiscope_ir::{Block, Editor, Function, Inst, Value};

use super::solution::Solution;
use super::versions::{Node, Version};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "use-tested-constant",
    title: "Use the constant that a test has found",
    concept: "sparse conditional constant propagation",
    llvm: "handlePredicate",
    conditions: &[],
    finders: &[Finder::Inst(|search, user| found(find(search, user)))],
};

/// Any of these tests is a true reason, so a long chain of them need not be followed to its start.
const MAX_TESTS_ABOVE: usize = 16;

struct Tested {
    user: Inst,
    /// The places of the value among the operands.
    indices: Vec<usize>,
    constant: Value,
    test: Inst,
    target: Option<Block>,
}

fn find(search: &mut Search, user: Inst) -> Option<Tested> {
    let (func, solution) = (search.func, search.remembered::<Solution>());
    let operand = |index| solution.versions.operand(func, user, index);
    let (node, version, constant) =
        (0..func[user].operands.len()).map(operand).find_map(|node| {
            let Node::Version(index) = node else { return None };
            let version: &Version = &solution.versions.all[index];
            Some((
                node,
                version,
                solution.of(func, node).as_constant(func, func.type_of(version.value))?,
            ))
        })?;
    // If either is a constant everywhere, `propagate-constant` does more.
    let is_constant = |inst| solution.constant(func, inst).is_some();
    if version.value.as_inst().is_some_and(is_constant)
        || (is_constant(user) && !func.is_unused(user))
    {
        return None;
    }
    // The first test that leaves only this constant is the one to name.
    let constant_parent = |version: &&Version| match version.parent {
        Node::Version(parent) if solution.of(func, version.parent).is_constant() => {
            Some(&solution.versions.all[parent])
        }
        _ => None,
    };
    let deciding =
        std::iter::successors(Some(version), constant_parent).take(MAX_TESTS_ABOVE).last()?;
    let indices = (0..func[user].operands.len()).filter(|&index| operand(index) == node).collect();
    (solution.is_executable(func.block_of(user))).then_some(Tested {
        user,
        indices,
        constant,
        test: deciding.test,
        target: deciding.target,
    })
}

impl Rewrite for Tested {
    fn explain(&self, func: &Function) -> Explanation {
        let because = match self.target {
            Some(target) if func.has_inst(self.test) => say!(
                "it has that value whenever the test in {block} goes to {target}",
                block = func.block_of(self.test),
                target
            ),
            Some(target) => say!("it has that value on the way into {target}", target),
            None => say!("an `assume` above promises that value"),
        };
        Explanation::new(say!(
            "Use {constant} in place of {value} in {user}, because {because}.",
            constant = self.constant,
            value = func[self.user].operands[self.indices[0]],
            user = self.user,
            because
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        self.indices.iter().for_each(|&index| edit.set_operand(self.user, index, self.constant));
    }
}
