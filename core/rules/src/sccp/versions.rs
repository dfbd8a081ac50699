//! Gives a tested value a new version on each side of the test, so that the solver can know more
//! about it there (LLVM's `PredicateInfo`).
//!
//! ```text
//!            br (%n < 10)
//!           ╱            ╲
//!   %n′ is below 10     %n″ is 10 or more
//! ```
//!
//! These are the π-nodes of Bodík, Gupta and Sarkar, "ABCD: Eliminating Array Bounds Checks on
//! Demand" (2000). LLVM inserts them as copies and removes them again. Here they stay in a table.

use phiscope_analysis::is_intrinsic;
use phiscope_analysis::values::{as_logical_and, as_logical_or};
use phiscope_ir::{
    Block, CastOp, DominatorTree, Flags, Function, Inst, IntPredicate, Op, SecondaryMap, Type,
    Value,
};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// How many parts of a condition such as `a && b` are looked at.
const MAX_CONDITIONS: usize = 8;

/// Something that has a lattice value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Value(Value),
    /// An index into [`Versions::all`].
    Version(usize),
}

pub struct Version {
    pub value: Value,
    /// The branch, switch or `assume` that makes the test.
    pub test: Inst,
    /// Where the edge leads on which it holds. An `assume` has no edge.
    pub target: Option<Block>,
    /// The version that it narrows.
    pub parent: Node,
    /// It is known that `value predicate other`.
    pub relation: Option<(IntPredicate, Node)>,
    claim: Claim,
    is_used: bool,
}

#[derive(Clone, Copy)]
enum Claim {
    Equals(Value),
    /// The value is this operand of a comparison or of a `trunc nuw`, which has this outcome.
    OperandOf(Inst, usize, bool),
}

#[derive(Default)]
pub struct Versions {
    pub all: Vec<Version>,
    /// The uses that see a version. See [`use_key`].
    uses: FxHashMap<(Inst, u32), usize>,
    /// The versions that are used, by the instruction that makes their test.
    by_test: FxHashMap<Inst, Vec<usize>>,
    /// What reads each node, in the order of the walk. An instruction stands for its own value.
    /// The plain uses of a value are left out, because the function lists them.
    readers: FxHashMap<Node, Vec<Node>>,
}

/// A phi's entries change places when an edge is removed, so they go by their blocks.
fn use_key(func: &Function, user: Inst, index: usize) -> (Inst, u32) {
    (user, if func[user].op == Op::Phi { func[user].blocks[index].as_u32() } else { index as u32 })
}

impl Versions {
    pub fn new(func: &Function, tree: &DominatorTree) -> Versions {
        let (versions, newest, open, cases) = Default::default();
        let mut phi_entries = SecondaryMap::<Block, Vec<_>>::new();
        for phi in func.blocks().flat_map(|block| func.phis(block)) {
            func[phi]
                .blocks
                .iter()
                .zip(0..)
                .for_each(|(&pred, index)| phi_entries[pred].push((phi, index)));
        }
        let mut walk = Walk { func, versions, newest, open, cases, phi_entries };
        // For each dominator of the block at hand, how many versions were open at its end.
        let mut scopes: Vec<usize> = Vec::new();
        for &block in tree.subtree(func.entry()) {
            scopes.truncate((tree.depth(block) - tree.depth(func.entry())) as usize);
            walk.close_to(scopes.last().copied().unwrap_or(0));
            walk.block(block);
            scopes.push(walk.open.len());
        }
        walk.versions
    }

    /// What `user` sees as its operand number `index`.
    pub fn operand(&self, func: &Function, user: Inst, index: usize) -> Node {
        let value = func[user].operands[index];
        let version = (!value.is_const()).then(|| self.uses.get(&use_key(func, user, index)));
        version.flatten().map_or(Node::Value(value), |&version| Node::Version(version))
    }

    /// The instruction that `node` is, or that makes its test.
    pub fn place_of(&self, node: Node) -> Inst {
        match node {
            Node::Value(value) => value.as_inst().expect("only instructions are visited"),
            Node::Version(version) => self.all[version].test,
        }
    }

    pub fn made_by(&self, test: Inst) -> &[usize] {
        self.by_test.get(&test).map_or(&[], |versions| versions)
    }

    pub(super) fn readers(&self, node: Node) -> &[Node] {
        self.readers.get(&node).map_or(&[], |readers| readers)
    }
}

/// A walk down the dominator tree, like the renaming that builds SSA form.
struct Walk<'f> {
    func: &'f Function,
    versions: Versions,
    newest: FxHashMap<Value, Node>,
    /// The versions that are in scope, oldest first.
    open: Vec<usize>,
    /// For each edge of a switch, its case, unless it is the default or has several.
    cases: FxHashMap<(Block, Block), Option<Value>>,
    /// For each block, the phis that take a value from it, with the number of that entry.
    phi_entries: SecondaryMap<Block, Vec<(Inst, usize)>>,
}

impl Walk<'_> {
    fn block(&mut self, block: Block) {
        let func = self.func;
        if let Some(pred) = func.single_pred(block) {
            self.open_edge(pred, block);
        }
        for inst in func.insts(block).filter(|&inst| func[inst].op != Op::Phi) {
            (0..func[inst].operands.len()).for_each(|index| self.rename(inst, index));
            if let &[condition, _] = &func[inst].operands[..]
                && is_intrinsic(func, inst, "assume")
                && func.type_of(condition) == Type::BOOL
            {
                self.open_condition(inst, None, condition, true);
            }
        }
        let terminator = &func[func.terminator(block)];
        if terminator.op == Op::Switch {
            for (edge, (case, target)) in terminator.entries().enumerate() {
                let only = Some(case).filter(|_| edge > 0);
                self.cases.entry((block, target)).and_modify(|case| *case = None).or_insert(only);
            }
        }
        // Where paths meet, the test of an edge holds only for what the phis take from that edge.
        let entries = std::mem::take(&mut self.phi_entries[block]);
        for on_edge in entries.chunk_by(|one, next| func.block_of(one.0) == func.block_of(next.0)) {
            let (succ, outer) = (func.block_of(on_edge[0].0), self.open.len());
            if func.single_pred(succ).is_none() {
                self.open_edge(block, succ);
            }
            on_edge.iter().for_each(|&(phi, index)| self.rename(phi, index));
            self.close_to(outer);
        }
    }

    fn open_edge(&mut self, from: Block, to: Block) {
        let test = self.func.terminator(from);
        let data = &self.func[test];
        match data.op {
            Op::Branch if data.blocks[0] != data.blocks[1] && from != to => {
                self.open_condition(test, Some(to), data.operands[0], data.blocks[0] == to)
            }
            Op::Switch if let Some(&Some(case)) = self.cases.get(&(from, to)) => {
                self.open_version(data.operands[0], test, Some(to), Claim::Equals(case))
            }
            _ => {}
        }
    }

    fn open_condition(&mut self, test: Inst, target: Option<Block>, whole: Value, outcome: bool) {
        let func = self.func;
        let mut waiting: SmallVec<[Value; 4]> = smallvec![whole];
        let mut seen = SmallVec::<[Value; MAX_CONDITIONS]>::new();
        while let Some(condition) = waiting.pop().filter(|_| seen.len() < MAX_CONDITIONS) {
            if seen.contains(&condition) {
                continue;
            }
            seen.push(condition);
            let parts = if outcome { as_logical_and } else { as_logical_or }(func, condition);
            waiting.extend(parts.into_iter().flat_map(|(first, second)| [second, first]));
            self.open_version(condition, test, target, Claim::Equals(func.context.bool(outcome)));

            let Some(inst) = condition.as_inst() else { continue };
            let data = &func[inst];
            let tells = match data.op {
                Op::ICmp(_) => data.operands[0] != data.operands[1],
                op => op == Op::Cast(CastOp::Trunc) && data.flags.contains(Flags::NUW),
            };
            for (index, &operand) in data.operands.iter().enumerate().filter(|_| tells) {
                self.open_version(operand, test, target, Claim::OperandOf(inst, index, outcome));
            }
        }
    }

    fn open_version(&mut self, value: Value, test: Inst, target: Option<Block>, claim: Claim) {
        if !value.is_const() && self.func.only_user(value).is_none() {
            let index = self.versions.all.len();
            let parent =
                self.newest.insert(value, Node::Version(index)).unwrap_or(Node::Value(value));
            self.versions.all.push(Version {
                value,
                test,
                target,
                parent,
                relation: None,
                claim,
                is_used: false,
            });
            self.open.push(index);
        }
    }

    fn close_to(&mut self, count: usize) {
        for index in self.open.drain(count..).rev() {
            let version = &self.versions.all[index];
            self.newest.insert(version.value, version.parent);
        }
    }

    fn rename(&mut self, user: Inst, index: usize) {
        let Some(&Node::Version(newest)) = self.newest.get(&self.func[user].operands[index]) else {
            return;
        };
        let (mut unused, mut base) = (Vec::new(), Node::Version(newest));
        while let Node::Version(version) = base
            && !self.versions.all[version].is_used
        {
            unused.push(version);
            base = self.versions.all[version].parent;
        }
        unused.into_iter().rev().for_each(|version| self.put_to_use(version, base));
        self.versions.uses.insert(use_key(self.func, user, index), newest);
        self.versions
            .readers
            .entry(Node::Version(newest))
            .or_default()
            .push(Node::Value(user.into()));
    }

    /// `base` is the nearest version above that was in use already. As in LLVM, a test tells
    /// something only if it was made on that very version.
    fn put_to_use(&mut self, index: usize, base: Node) {
        let (func, versions) = (self.func, &mut self.versions);
        let Version { value, test, parent, claim, .. } = versions.all[index];
        let relation = match claim {
            Claim::Equals(constant) => {
                (base == Node::Value(value)).then_some((IntPredicate::Eq, Node::Value(constant)))
            }
            Claim::OperandOf(inst, side, _) if versions.operand(func, inst, side) != base => None,
            Claim::OperandOf(inst, side, outcome) => {
                let (predicate, other) = match func[inst].op {
                    Op::ICmp(predicate) if side == 0 => {
                        (predicate, versions.operand(func, inst, 1))
                    }
                    Op::ICmp(predicate) => (predicate.swapped(), versions.operand(func, inst, 0)),
                    _ => (IntPredicate::Ne, Node::Value(func.context.zero(func.type_of(value)))),
                };
                Some((if outcome { predicate } else { predicate.inverse() }, other))
            }
        };
        (versions.all[index].relation, versions.all[index].is_used) = (relation, true);
        versions.by_test.entry(test).or_default().push(index);
        for read in [parent].into_iter().chain(relation.map(|(_, other)| other)) {
            if !matches!(read, Node::Value(Value::Const(_))) {
                versions.readers.entry(read).or_default().push(Node::Version(index));
            }
        }
    }
}
