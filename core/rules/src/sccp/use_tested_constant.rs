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
    /// The number of each operand that changes, with its constant.
    constants: Vec<(usize, Value)>,
    /// The test that decides the first of them.
    test: Inst,
    target: Option<Block>,
}

fn find(search: &mut Search, user: Inst) -> Option<Tested> {
    let (func, solution) = (search.func, search.remembered::<Solution>());
    // Where a value is a constant everywhere, `propagate-constant` does more.
    let is_constant = |inst| solution.constant(func, inst).is_some();
    let known = |index| {
        let node = solution.versions.operand(func, user, index);
        let Node::Version(version) = node else { return None };
        let version = &solution.versions.all[version];
        let constant = solution.of(func, node).as_constant(func, func.type_of(version.value))?;
        (!version.value.as_inst().is_some_and(is_constant)).then_some(((index, constant), version))
    };
    let (constants, versions): (Vec<_>, Vec<&Version>) =
        (0..func[user].operands.len()).filter_map(known).unzip();
    let version = *versions.first()?;
    if !solution.is_executable(func.block_of(user)) || (is_constant(user) && !func.is_unused(user))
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
    Some(Tested { user, constants, test: deciding.test, target: deciding.target })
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
        let (index, constant) = self.constants[0];
        Explanation::new(say!(
            "Use {constant} in place of {value} in {user}, because {because}.{others|| Tests decide \
             one more of its operands too.| Tests decide more of its operands too.}",
            constant,
            value = func[self.user].operands[index],
            user = self.user,
            because,
            others = self.constants.len() - 1
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        self.constants
            .iter()
            .for_each(|&(index, constant)| edit.set_operand(self.user, index, constant));
    }
}
