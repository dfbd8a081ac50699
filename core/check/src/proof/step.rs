//! Proves a step by induction over the blocks that both sides have, called *cuts*.
//!
//! From each cut, both functions run to the next. If they always get to the same one, with the
//! same effects and with their values related again, then they do so for ever, loops included.
//! Most cuts need no solver, because nothing there has changed.

use std::collections::VecDeque;

use phiscope_ir::{Block, Function, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::NoProof;
use super::loads::only_forwards_loads;
use super::region::{Failure, Region};
use super::relation::Relation;
use crate::encode::{Arrival, Depth, Exit, Subject, Unmodelled, World};
use crate::solver::Budget;

/// How many cuts may be given up, to take in the code that leads to them.
const MAX_UNCUTS: usize = 8;
/// How often a region may grow at its end to bring the two sides together, and how often in
/// the mere hope that it will help.
const MAX_DETOURS: usize = 40;
const MAX_GUESSES: usize = 2;
const MAX_DETOUR_LENGTH: usize = 4;

/// The blocks that only one side has, or whose instructions differ.
pub fn changed_blocks([before, after]: [&Subject; 2]) -> FxHashSet<Block> {
    let is_kept = |&block: &Block| {
        let contents = |func| Function::insts(func, block).map(move |it| (it, &func[it]));
        before.has_block(block)
            && after.has_block(block)
            && contents(before.func).eq(contents(after.func))
    };
    before.func.blocks().chain(after.func.blocks()).filter(|it| !is_kept(it)).collect()
}

pub fn prove_step(subjects: [&Subject; 2], budget: &Budget) -> Result<(), NoProof> {
    let [before, after] = subjects;
    if before.func.signature != after.func.signature
        || before.func.personality != after.func.personality
    {
        return Err(NoProof::Unmodelled(Unmodelled("a change to the function's attributes")));
    }
    if only_forwards_loads(before.func, after.func) {
        return Ok(());
    }
    let mut prover =
        Prover { subjects, budget, relation: Relation::new(subjects), uncut: FxHashSet::default() };
    prover.uncut = prover.inner_blocks();
    let mut pending: VecDeque<_> =
        [None].into_iter().chain(before.func.blocks().map(Some)).collect();
    // The starts whose regions end at each cut.
    let mut arrivals: FxHashMap<Block, Vec<Option<Block>>> = FxHashMap::default();
    let (mut uncuts, mut first_failure) = (0, None);
    while let Some(start) = pending.pop_front() {
        if start.is_some_and(|it| !prover.is_cut(it)) {
            continue;
        }
        match (prover.prove_from(start), start) {
            (Ok(exits), _) => {
                exits.into_iter().for_each(|it| arrivals.entry(it).or_default().push(start))
            }
            (Err(reason), Some(block)) if reason != NoProof::OutOfBudget && uncuts < MAX_UNCUTS => {
                uncuts += 1;
                first_failure.get_or_insert(reason);
                prover.uncut.insert(block);
                pending.extend(arrivals.remove(&block).unwrap_or_default());
            }
            (Err(NoProof::OutOfBudget), _) => return Err(NoProof::OutOfBudget),
            (Err(reason), _) => return Err(first_failure.unwrap_or(reason)),
        }
    }
    Ok(())
}

struct Prover<'a> {
    subjects: [&'a Subject<'a>; 2],
    budget: &'a Budget,
    relation: Relation<'a>,
    uncut: FxHashSet<Block>,
}

impl Prover<'_> {
    fn is_cut(&self, block: Block) -> bool {
        self.subjects.iter().all(|it| it.has_block(block) && it.func.entry() != block)
            && !self.uncut.contains(&block)
    }

    /// The blocks that an instruction moved into or out of, with code on their way in.
    fn inner_blocks(&self) -> FxHashSet<Block> {
        let [before, after] = self.subjects;
        let mut ends = FxHashSet::default();
        for block in before.func.blocks().filter(|&it| before.has_block(it)) {
            for inst in before.func.body(block).filter(|&it| after.has_inst(it)) {
                let now = after.func.block_of(inst);
                if now != block {
                    ends.extend([block, now]);
                }
            }
        }
        let is_inner = |&block: &Block| {
            self.is_cut(block)
                && self.subjects.iter().all(|it| {
                    it.func.preds(block).all(|pred| !it.dominators.dominates(block, pred))
                })
                && before
                    .func
                    .preds(block)
                    .any(|pred| ends.contains(&pred) && after.has_block(pred))
        };
        ends.iter().copied().filter(is_inner).collect()
    }

    /// Gives the cuts at which the region ends.
    fn prove_from(&self, start: Option<Block>) -> Result<Vec<Block>, NoProof> {
        let [block, same] = self.subjects.map(|it| start.unwrap_or(it.func.entry()));
        let succs = self.subjects[0].func.succs(block);
        if block == same
            && succs.iter().all(|&it| self.is_cut(it))
            && self.relation.is_plainly_kept(start, block)
        {
            return Ok(succs.to_vec());
        }

        let (mut through, mut guesses, mut depth) = (FxHashSet::default(), 0, Depth::Shallow);
        let mut detours = 0;
        loop {
            let (failure, touches_memory) = match self.attempt(start, &through, depth) {
                Ok(exits) => return Ok(exits),
                Err((Failure { reason: NoProof::OutOfBudget, .. }, _)) => {
                    return Err(NoProof::OutOfBudget);
                }
                Err(failed) => failed,
            };
            let size = through.len();
            if detours < MAX_DETOURS {
                through
                    .extend(self.detour(failure.exits).into_iter().filter(|&it| Some(it) != start));
            }
            if through.len() > size {
                detours += 1;
            } else if depth == Depth::Shallow {
                depth = Depth::Facts;
            } else if depth == Depth::Facts
                && touches_memory
                && (failure.effects_differ || self.exchanges_load(block))
            {
                depth = Depth::Memory;
            } else {
                // What follows may be undefined, or may not care about the difference.
                through.extend(
                    failure.exits.into_iter().filter_map(block_of).filter(|&it| Some(it) != start),
                );
                (guesses, depth) = (guesses + 1, Depth::Facts);
                if through.len() == size || guesses > MAX_GUESSES {
                    return Err(failure.reason);
                }
            }
        }
    }

    /// Whether a new load stands where an old one stood. The two then pair up as effects, though
    /// only a model of memory can show that two addresses hold the same.
    fn exchanges_load(&self, block: Block) -> bool {
        let [before, after] = self.subjects;
        let has_own_load = |side: &Subject, other: &Subject| {
            let is_own = |inst| matches!(side.func[inst].op, Op::Load(_)) && !other.has_inst(inst);
            side.has_block(block) && side.func.insts(block).any(is_own)
        };
        has_own_load(before, after) && has_own_load(after, before)
    }

    /// On failure, also says whether the region has loads or stores.
    fn attempt(
        &self,
        start: Option<Block>,
        through: &FxHashSet<Block>,
        depth: Depth,
    ) -> Result<Vec<Block>, (Failure, bool)> {
        let world = World::new(self.subjects, depth, self.budget);
        let counterpart = |held| self.relation.counterpart(start, held);
        let mut region = Region::new(
            Arrival::new(&world, self.subjects, start, &counterpart),
            &|block| self.is_cut(block) && !through.contains(&block),
            &|block| self.is_cut(block),
            &|exit, runs| self.relation.needed(exit, runs),
        );
        let exits = region.runs[1].exits.iter().filter_map(|&it| block_of(Some(it))).collect();
        let touches_memory = region.touches_memory();
        region.prove().map(|()| exits).map_err(|it| (it, touches_memory))
    }

    /// The blocks that the side that is behind must pass to catch up with the other.
    fn detour(&self, exits: [Option<Exit>; 2]) -> Vec<Block> {
        let [before, after] = self.subjects.map(|it| it.func);
        let routes = match exits {
            [Some(old), Some(new)] if old == new => return Vec::new(),
            [old, new] => {
                [route(before, old, new), route(after, new, old), route(before, old, None)]
            }
        };
        routes.into_iter().flatten().min_by_key(Vec::len).unwrap_or_default()
    }
}

fn block_of(exit: Option<Exit>) -> Option<Block> {
    exit?.block()
}

/// A short path from `from` that ends just before `to`, or in `unreachable` if there is no `to`.
fn route(func: &Function, from: Option<Exit>, to: Option<Exit>) -> Option<Vec<Block>> {
    let arrives = |block| match to {
        Some(Exit::Block(goal)) => func.succs(block).contains(&goal),
        Some(Exit::Return) => func[func.terminator(block)].op == Op::Ret,
        None => func[func.terminator(block)].op == Op::Unreachable,
    };
    let longest = if to.is_some() { MAX_DETOUR_LENGTH } else { 1 };
    let (mut paths, mut seen) = (VecDeque::from([vec![block_of(from)?]]), FxHashSet::default());
    while let Some(path) = paths.pop_front().filter(|it| it.len() <= longest) {
        let last = path[path.len() - 1];
        if arrives(last) {
            return Some(path);
        }
        paths.extend(
            func.succs(last)
                .iter()
                .filter(|&&it| seen.insert(it))
                .map(|&it| [&path[..], &[it]].concat()),
        );
    }
    None
}
