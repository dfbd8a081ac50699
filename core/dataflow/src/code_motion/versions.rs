//! Finds the variables behind SSA form, so that `b + c₀` and `b + c₂` can be one expression.
//!
//! The values that phis connect are the versions of one variable. At each point, the *current*
//! version is the nearest one that dominates it. Defining a version assigns the variable. A phi
//! does not, but an edge does if it brings anything other than the current version:
//!
//! ```text
//! B1: c₀ = …          B2: …
//!      ╲              ╱   c = 2
//!     B3: c₂ = φ(c₀, 2)
//! ```
//!
//! This is the view of SSA form in Chow et al., "A New Algorithm for Partial Redundancy Elimination
//! based on SSA Form" (1997).

use phiscope_ir::{Block, DominatorTree, Function, Inst, Op, SecondaryMap, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Versions {
    tree: DominatorTree,
    preorder: SecondaryMap<Block, u32>,
    /// The versions of each variable, in a preorder of the dominator tree.
    variables: Vec<Vec<Version>>,
    variable_of: FxHashMap<Value, u32>,
}

struct Version {
    value: Value,
    block: Block,
    place: Place,
    /// The index of the nearest version that dominates this one.
    above: Option<usize>,
}

/// A block's number in the preorder, and a position in the block.
type Place = (u32, Position);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    /// Parameters and phis are defined here.
    Top,
    /// An instruction reads its operands at an even number, and is defined at the next.
    Inside(u64),
    End,
}

impl Versions {
    /// `computations` are reachable. A value that one of them reads when it is not the current
    /// version is a variable of its own.
    pub fn new(func: &Function, tree: DominatorTree, computations: &[Inst]) -> Versions {
        let preorder = tree.subtree(func.entry()).iter().copied().zip(0..).collect();
        let (variables, variable_of) = Default::default();
        let mut versions = Versions { tree, preorder, variables, variable_of };
        let mut webs = Vec::new();
        let mut seen = FxHashSet::default();
        for &value in computations.iter().flat_map(|&inst| &func[inst].operands) {
            let web = versions.web(func, value, &mut seen);
            webs.extend(Some(web).filter(|web| web.iter().any(|&value| is_phi(func, value))));
        }
        versions.arrange(func, &webs);

        let mut outdated = FxHashSet::<Value>::default();
        for &inst in computations {
            let (block, position) =
                (func.block_of(inst), Position::Inside(2 * u64::from(func.position(inst))));
            outdated.extend(func[inst].operands.iter().filter(|&&value| {
                versions.variable_of(value).is_some_and(|variable| {
                    versions.current(variable, block, position) != Some(value)
                })
            }));
        }
        webs.iter_mut().for_each(|web| web.retain(|value| !outdated.contains(value)));
        versions.arrange(func, &webs);
        versions
    }

    /// The values that phis connect `start` with, except those that were seen before.
    fn web(&self, func: &Function, start: Value, seen: &mut FxHashSet<Value>) -> Vec<Value> {
        let (mut web, mut waiting) = (Vec::new(), vec![start]);
        while let Some(value) = waiting.pop() {
            let can_be_version = match value {
                Value::Inst(inst) => {
                    self.tree.is_reachable(func.block_of(inst)) && !func[inst].op.is_terminator()
                }
                _ => !value.is_const(),
            };
            if can_be_version && seen.insert(value) {
                web.push(value);
                waiting
                    .extend(func.users(value).map(Value::Inst).filter(|&user| is_phi(func, user)));
                waiting.extend(
                    func.definition(value)
                        .filter(|data| data.op == Op::Phi)
                        .into_iter()
                        .flat_map(|phi| &phi.operands),
                );
            }
        }
        web
    }

    fn arrange(&mut self, func: &Function, webs: &[Vec<Value>]) {
        let version = |&value: &Value| {
            let block = value.as_inst().map_or(func.entry(), |inst| func.block_of(inst));
            let position = match value {
                Value::Inst(inst) if func[inst].op != Op::Phi => {
                    Position::Inside(2 * u64::from(func.position(inst)) + 1)
                }
                _ => Position::Top,
            };
            Version { value, block, place: (self.preorder[block], position), above: None }
        };
        let arranged = |web: &Vec<Value>| {
            let mut versions = Vec::from_iter(web.iter().map(version));
            versions.sort_by_key(|version| (version.place, version.value));
            for index in 1..versions.len() {
                versions[index].above = self.climb(&versions, index - 1, versions[index].block);
            }
            versions
        };
        self.variables = webs.iter().map(arranged).collect();
        self.variable_of = webs
            .iter()
            .zip(0..)
            .flat_map(|(web, variable)| web.iter().map(move |&value| (value, variable)))
            .collect();
    }

    /// The first version, from number `index` upwards, whose block dominates `block`.
    fn climb(&self, versions: &[Version], index: usize, block: Block) -> Option<usize> {
        let mut upwards = std::iter::successors(Some(index), |&index| versions[index].above);
        upwards.find(|&index| self.tree.dominates(versions[index].block, block))
    }

    fn current(&self, variable: u32, block: Block, position: Position) -> Option<Value> {
        let versions = &self.variables[variable as usize];
        let earlier =
            versions.partition_point(|version| version.place <= (self.preorder[block], position));
        Some(versions[self.climb(versions, earlier.checked_sub(1)?, block)?].value)
    }

    pub fn variable_of(&self, value: Value) -> Option<u32> {
        self.variable_of.get(&value).copied()
    }

    /// The value that the edge gives `variable`.
    pub fn on_edge(&self, func: &Function, variable: u32, from: Block, to: Block) -> Option<Value> {
        let current = self.current(variable, to, Position::Top)?;
        func.defined_in(current, to).map_or(Some(current), |phi| func[phi].incoming(from))
    }

    pub fn is_assigned_on_edge(
        &self,
        func: &Function,
        variable: u32,
        from: Block,
        to: Block,
    ) -> bool {
        self.on_edge(func, variable, from, to) != self.current(variable, from, Position::End)
    }
}

fn is_phi(func: &Function, value: Value) -> bool {
    func.definition(value).is_some_and(|data| data.op == Op::Phi)
}
