//! Where a branch, a switch or an assumption has shown two values to be equal, the simpler one is
//! used.
//!
//! ```text
//! entry:  %c = icmp eq i32 %n, 7                   entry:  %c = icmp eq i32 %n, 7
//!         br i1 %c, label %then, label %else   →           br i1 %c, label %then, label %else
//! then:   %m = mul i32 %n, %k                      then:   %m = mul i32 7, %k
//! ```

use phiscope_analysis::is_intrinsic;
use phiscope_ir::{CastOp, DominatorTree, Editor, Function, Inst, Op};

use super::numbers::{Equality, Root, can_replace_pointer};
use super::progress::with_numbering;
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "propagate-equality",
    title: "Use a known equality",
    concept: "equality propagation",
    llvm: "propagateEquality",
    conditions: &[&INTERCHANGEABLE],
    finders: &[
        Finder::Edge(|search, pred, block| found(find(search, Root::Edge(pred, block)))),
        Finder::Inst(|search, inst| {
            is_intrinsic(search.func, inst, "assume")
                .then(|| found(find(search, Root::Assumption(inst))))?
        }),
    ],
};

static INTERCHANGEABLE: Condition = Condition::correct(
    "interchangeable",
    "The two values are the same in every respect",
    "{old} and {new} compare as equal here, but {difference}",
)
.rarely_fails();

/// How many users of a pointer are followed through phis and selects.
const MAX_USERS: usize = 40;

struct Substitution {
    root: Root,
    equality: Equality,
    /// Each is a user, and the index of its operand.
    uses: Vec<(Inst, usize)>,
}

fn find(search: &mut Search, root: Root) -> Option<Substitution> {
    let (func, tree) = (search.func, search.dominators());
    let equalities = with_numbering(search, |numbering| numbering.equalities(root).to_vec());
    search.first_of(equalities, |search, equality| {
        let Equality { old, new, .. } = equality;
        let mut uses = dominated_uses(func, &tree, root, equality);
        uses.first()?;
        let mut difference =
            equality.may_differ.then_some("they may still differ, as `0.0` and `-0.0` do");
        if !can_replace_pointer(func, old, new) {
            let safe: Vec<_> =
                uses.iter().copied().filter(|&(user, _)| needs_only_address(func, user)).collect();
            match safe.is_empty() {
                true => {
                    difference = Some("they may belong to different objects that touch in memory")
                }
                false => uses = safe,
            }
        }
        check!(search, INTERCHANGEABLE, difference.is_none(), old, new, difference);
        Some(Substitution { root, equality, uses })
    })
}

fn dominated_uses(
    func: &Function,
    tree: &DominatorTree,
    root: Root,
    equality: Equality,
) -> Vec<(Inst, usize)> {
    let is_only_way = std::cell::LazyCell::new(|| match root {
        Root::Edge(pred, block) => tree.edge_dominates(func, (pred, block), block),
        Root::Assumption(_) => true,
    });
    let is_dominated = |user: Inst, index: usize| {
        let home = func.block_of(user);
        // A phi uses its operand at the end of the predecessor.
        let from = (func[user].op == Op::Phi).then(|| func[user].blocks[index]);
        let place = from.unwrap_or(home);
        match root {
            Root::Edge(pred, block) if (from, home) == (Some(pred), block) => true,
            Root::Edge(_, block) => tree.dominates(block, place) && *is_only_way,
            Root::Assumption(assume) if func.block_of(assume) == place => {
                from.is_some() || func.position(assume) < func.position(user)
            }
            Root::Assumption(assume) => tree.dominates(func.block_of(assume), place),
        }
    };
    let mut uses = Vec::new();
    for user in func.users(equality.old) {
        let indices = (0..func[user].operands.len())
            .filter(|&index| func[user].operands[index] == equality.old);
        uses.extend(indices.filter(|&index| is_dominated(user, index)).map(|index| (user, index)));
    }
    // In unreachable code two variables could replace each other for ever. The calls are about the
    // name itself.
    uses.retain(|&(user, index)| {
        let place =
            if func[user].op == Op::Phi { func[user].blocks[index] } else { func.block_of(user) };
        (tree.is_reachable(place) || equality.new.is_const())
            && !is_intrinsic(func, user, "fake.use")
            && !is_intrinsic(func, user, "lifetime")
    });
    uses.sort_unstable();
    uses.dedup();
    uses
}

/// Whether `user` only compares its pointer or makes a number of it, and accesses no memory by it.
fn needs_only_address(func: &Function, user: Inst) -> bool {
    let (mut users, mut done) = (vec![user], 0);
    while let Some(&user) = users.get(done) {
        done += 1;
        match func[user].op {
            Op::ICmp(_) | Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => {}
            Op::Phi | Op::Select => {
                for next in func.users(user) {
                    if users.len() == MAX_USERS {
                        return false;
                    }
                    users.extend((!users.contains(&next)).then_some(next));
                }
            }
            _ => return false,
        }
    }
    true
}

impl Rewrite for Substitution {
    fn explain(&self, func: &Function) -> Explanation {
        let Equality { old, new, premise, .. } = self.equality;
        let (condition, value) = match premise {
            Some((condition, truth)) => (condition.into(), func.context.bool(truth)),
            None => (old, new),
        };
        let (test, because) = match self.root {
            Root::Edge(pred, block) => (
                func.terminator(pred),
                say!(
                    "control goes from {pred} to {block} only if {condition} is {value}",
                    pred,
                    block,
                    condition,
                    value
                ),
            ),
            Root::Assumption(assume) => (
                assume,
                say!("{assume} promises that {condition} is {value}", assume, condition, value),
            ),
        };
        let mut users: Vec<Inst> = self.uses.iter().map(|&(user, _)| user).collect();
        users.dedup();
        let reason = say!(
            "Use {new} in place of {old} in {users}, because {because}.",
            new,
            old,
            users = Mention::list(users),
            because
        );
        Explanation::new(reason).lighting([test])
    }

    fn apply(&self, edit: &mut Editor) {
        for &(user, index) in &self.uses {
            edit.set_operand(user, index, self.equality.new);
        }
    }
}
