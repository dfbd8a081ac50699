//! The order in which dead code is removed.
//!
//! LLVM removes it all at once. Here the function must be right after every step, and dead code can
//! still have undefined behaviour: a dead division must go before the dead branch that tests its
//! divisor. So nothing goes before what depends on it, and what depends on each other goes together.
//! These groups are strongly connected components, found as in Tarjan, "Depth-First Search and
//! Linear Graph Algorithms" (1972).

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{Block, Editor, EntitySet, Function, Inst, InstData, Op, Phis, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::marking::{Marking, is_choice};
use crate::Search;
use crate::support::metadata::copy_metadata;

pub(super) struct Sweep {
    /// In the order of removal. Each starts with a branch if it has one, or else with a phi.
    groups: Vec<Vec<Inst>>,
    group_of: SecondaryMap<Inst, Option<usize>>,
    /// A block's number in a postorder of the reversed graph, which ends at the exits.
    nearness_to_exit: SecondaryMap<Block, usize>,
}

/// How many groups, from the first on, are known to be gone.
pub(super) struct Swept(pub usize);

impl Analysis for Swept {
    fn compute(_: &Function, _: &Analyses) -> Swept {
        Swept(0)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

impl Analysis for Sweep {
    fn compute(func: &Function, analyses: &Analyses) -> Sweep {
        let mut groups = components(func, &analyses.get::<Marking>(func));
        let mut group_of = SecondaryMap::new();
        for (index, group) in groups.iter_mut().enumerate() {
            group.sort_by_key(|&inst| (!is_choice(func, inst), func[inst].op != Op::Phi, inst));
            group.iter().for_each(|&inst| group_of[inst] = Some(index));
        }
        Sweep { groups, group_of, nearness_to_exit: nearness_to_exit(func) }
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

impl Sweep {
    pub fn groups(&self) -> &[Vec<Inst>] {
        &self.groups
    }

    /// The group that starts with `inst`. So a group is found at one site only.
    pub fn group_at(&self, inst: Inst) -> Option<&[Inst]> {
        Some(&self.groups[self.group_of[inst]?][..]).filter(|group| group[0] == inst)
    }

    /// Where a dead branch will jump. Going ever nearer to an exit cannot make a new endless loop.
    pub fn target(&self, func: &Function, branch: Inst) -> Block {
        let targets = func[branch].blocks.iter().copied().rev();
        targets.max_by_key(|&block| self.nearness_to_exit[block]).expect("a branch has a target")
    }
}

/// A dead instruction outside the group of `inst` that still depends on the group.
pub(super) fn dependent_of_group(search: &Search, inst: Inst) -> Option<Inst> {
    let (sweep, marking) = (search.remembered::<Sweep>(), search.remembered::<Marking>());
    let group = sweep.group_of[inst].filter(|&group| group > search.remembered::<Swept>().0)?;
    let (mut waiting, mut seen) = (vec![Node::Inst(inst)], FxHashSet::default());
    while let Some(node) = waiting.pop() {
        for next in dependents(search.func, &marking, node) {
            match next {
                Node::Inst(other) if sweep.group_of[other] != Some(group) => return Some(other),
                _ if seen.insert(next) => waiting.push(next),
                _ => {}
            }
        }
    }
    None
}

/// Removes `insts`, and turns each of `branches` into a jump to its block.
pub(super) fn remove(edit: &mut Editor, insts: &[Inst], branches: &[(Inst, Block)]) {
    insts.iter().for_each(|&inst| edit.remove(inst));
    for &(branch, target) in branches {
        let block = edit.block_of(branch);
        let jump = edit.set_terminator(block, InstData::jump(target), None, Phis::Fold);
        copy_metadata(edit, branch, jump, &["dbg"]);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Inst(Inst),
    /// Whether control leaves the block, and by which edge.
    Leaving(Block),
}

/// The dead code that may get other operands, or run at other times, if `node` changes.
fn dependents(func: &Function, marking: &Marking, node: Node) -> Vec<Node> {
    let block = match node {
        Node::Inst(inst) if is_choice(func, inst) => {
            return vec![Node::Leaving(func.block_of(inst))];
        }
        Node::Inst(inst) => return func.users(inst).map(Node::Inst).collect(),
        Node::Leaving(block) => block,
    };
    let mut found = Vec::new();
    let is_dead = |&inst: &Inst| marking.is_dead(func, inst);
    for succ in phiscope_analysis::distinct(func.succs(block).iter().copied()) {
        // No dead branch decides whether a needed block runs, only how it is entered.
        if marking.is_needed(succ) {
            found.extend(func.phis(succ).filter(is_dead).map(Node::Inst));
        } else {
            found.push(Node::Leaving(succ));
            found.extend(func.insts(succ).filter(is_dead).map(Node::Inst));
        }
    }
    found
}

/// The dead instructions of each strongly connected component, with dependents first.
fn components(func: &Function, marking: &Marking) -> Vec<Vec<Inst>> {
    const FINISHED: usize = usize::MAX;
    let insts = func.blocks().flat_map(|block| func.insts(block));
    let dead = insts.filter(|&inst| marking.is_dead(func, inst)).map(Node::Inst);
    let mut starts: Vec<Node> = dead.collect();
    // `open` has the nodes whose component is not complete, and `places` their indices there.
    let (mut open, mut places) = (Vec::new(), FxHashMap::<Node, usize>::default());
    // For each node on the path: its place, the lowest place that it reaches, and its other edges.
    let mut path: Vec<(usize, usize, Vec<Node>)> = Vec::new();
    let mut groups = Vec::new();
    loop {
        let lowest = match path.last_mut().map_or(&mut starts, |(.., edges)| edges).pop() {
            Some(node) => *places.entry(node).or_insert_with(|| {
                let place = open.len();
                open.push(node);
                path.push((place, place, dependents(func, marking, node)));
                place
            }),
            None => {
                let Some((place, lowest, _)) = path.pop() else { return groups };
                if lowest == place {
                    let mut group = Vec::new();
                    for node in open.drain(place..) {
                        places.insert(node, FINISHED);
                        if let Node::Inst(inst) = node {
                            group.push(inst);
                        }
                    }
                    groups.extend(Some(group).filter(|group| !group.is_empty()));
                }
                lowest
            }
        };
        if let Some((_, reached, _)) = path.last_mut() {
            *reached = lowest.min(*reached);
        }
    }
}

fn nearness_to_exit(func: &Function) -> SecondaryMap<Block, usize> {
    let (mut numbers, mut seen, mut count) = (SecondaryMap::new(), EntitySet::new(), 0);
    for exit in func.blocks().filter(|&block| func.succs(block).is_empty()) {
        let mut path = vec![(exit, func.preds(exit))];
        while let Some((block, preds)) = path.last_mut() {
            match preds.find(|&pred| seen.insert(pred)) {
                Some(pred) => path.push((pred, func.preds(pred))),
                None => {
                    count += 1;
                    numbers[*block] = count;
                    path.pop();
                }
            }
        }
    }
    numbers
}
