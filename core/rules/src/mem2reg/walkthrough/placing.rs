//! The first half: where do the phis go?

use std::collections::VecDeque;

use phiscope_analysis::GraphCache;
use phiscope_ir::{Block, ConstKind, DominatorTree, Inst, InstData, Position};
use rustc_hash::FxHashMap;

use super::{Flavour, Note, Variable, Walkthrough, phase};
use crate::mem2reg::place_phis::entry_order;
use crate::{Explanation, Mention, Rule, Sentence};

static STORES: Rule = phase("find-stores", "Find the stores", "AllocaInfo::AnalyzeAlloca");
static FRONTIER: Rule =
    phase("follow-frontier", "Follow the dominance frontier", "IDFCalculator::calculate");
static PRUNE: Rule = phase("prune-phis", "Prune the dead phis", "ComputeLiveInBlocks");

/// Returns the phi of each block that ends up with one.
pub fn place(
    walk: &mut Walkthrough,
    variable: &Variable,
    tree: &DominatorTree,
    flavour: Flavour,
) -> FxHashMap<Block, Inst> {
    let stores: Vec<Block> =
        walk.func.blocks().filter(|block| variable.last_stores.contains_key(block)).collect();
    let note = Note { stores: stores.clone(), ..Note::default() };
    find_stores(walk, variable, tree, &note);
    if flavour == Flavour::SemiPruned && variable.live.is_empty() {
        walk.step(&PRUNE, note, |_| {
            Explanation::new(say!(
                "Every load of {slot} follows a store in its own block, so no value ever crosses an \
                 edge. Semi-pruned SSA gives such a variable no phis at all.",
                slot = variable.slot.alloca
            ))
        });
        return FxHashMap::default();
    }

    let mut cache = GraphCache::default();
    cache.refresh(&walk.func);
    let frontiers = cache.frontiers(&walk.func);
    let (name, ty) = (variable.slot.variable_name(&walk.func), variable.slot.ty);
    let unknown = walk.func.context.constant(ty, ConstKind::Other(walk.func.context.symbol("?")));
    // The phis that will last are numbered as place-phis numbers them, and the others after those.
    let joins = frontiers.iterated(stores.iter().copied(), |_| true);
    let mut numbering: Vec<Block> =
        walk.func.blocks().filter(|block| joins.contains(block)).collect();
    numbering.sort_by_key(|block| !variable.live.contains(block));
    let versions: FxHashMap<Block, usize> = numbering.iter().copied().zip(0..).collect();

    let mut phis = FxHashMap::default();
    let mut worklist = VecDeque::from(stores);
    while let Some(block) = worklist.pop_front() {
        let frontier = frontiers.of(block).to_vec();
        let new: Vec<Block> =
            frontier.iter().copied().filter(|join| !phis.contains_key(join)).collect();
        let queued: Vec<Block> =
            new.iter().copied().filter(|join| !variable.last_stores.contains_key(join)).collect();
        worklist.extend(&queued);
        let reason = frontier_reason(block, &frontier, &new, &queued);
        let note = Note {
            current: Some(block),
            worklist: worklist.clone().into(),
            frontier,
            ..note.clone()
        };
        walk.step(&FRONTIER, note, |edit| {
            for &join in &new {
                let entries = entry_order(edit, &cache, join).into_iter().map(|it| (unknown, it));
                let name = format!("{name}.{}", versions[&join]);
                phis.insert(
                    join,
                    edit.insert(Position::Top(join), InstData::phi(ty, entries), &name),
                );
            }
            Explanation::new(reason)
        });
    }

    if flavour == Flavour::Pruned && !phis.is_empty() {
        let dead: Vec<Inst> = numbering
            .iter()
            .filter(|it| !variable.live.contains(it))
            .filter_map(|it| phis.remove(it))
            .collect();
        let live = walk.func.blocks().filter(|block| variable.live.contains(block)).collect();
        walk.step(&PRUNE, Note { live, ..note }, |edit| {
            let template = if dead.is_empty() {
                "A phi is worth having only where {slot} is live: where some path reaches a load before \
                 any store. That is so for every one of these."
            } else {
                "A phi is worth having only where {slot} is live: where some path reaches a load before \
                 any store. It is not live at {blocks}, so {dead} {dead|goes|go}."
            };
            let blocks = Mention::list(dead.iter().map(|&phi| edit.block_of(phi)));
            dead.iter().for_each(|&phi| edit.remove(phi));
            Explanation::new(say!(template, slot = variable.slot.alloca, blocks, dead = &dead))
        });
    }
    phis
}

fn find_stores(walk: &mut Walkthrough, variable: &Variable, tree: &DominatorTree, note: &Note) {
    let (reachable, unreachable): (Vec<Inst>, Vec<Inst>) = variable
        .slot
        .stores
        .iter()
        .partition(|&&store| tree.is_reachable(walk.func.block_of(store)));
    let ignored =
        phiscope_analysis::distinct(unreachable.iter().map(|&store| walk.func.block_of(store)));
    let template = if reachable.is_empty() {
        "No store to {slot} can run, so there are no values to merge."
    } else {
        "Each store gives {slot} a new value, and it is stored in {stores}. \
         {stores|That block starts|Those blocks start} the worklist.\
         {ignored|| No path reaches | No path reaches }{ignored}{ignored||, so its store does not count.|, so their stores do not count.}"
    };
    let reason =
        say!(template, slot = variable.slot.alloca, stores = &note.stores, ignored = &ignored);
    walk.step(&STORES, Note { worklist: note.stores.clone(), ..note.clone() }, |_| {
        Explanation::new(reason).lighting(reachable)
    });
}

fn frontier_reason(block: Block, frontier: &[Block], new: &[Block], queued: &[Block]) -> Sentence {
    if frontier.is_empty() {
        return say!(
            "{block} dominates everything that it leads to, so its value meets no other: its frontier is empty.",
            block
        );
    }
    let own = if frontier.contains(&block) {
        " A loop header is in its own frontier: the value that comes round again meets the one from before the loop."
    } else {
        ""
    };
    let outcome = match new {
        [] => say!("{frontier|It has a phi|They have phis} already.", frontier),
        _ => say!(
            "So {new} {new|gets a phi|each get a phi}.\
             {queued|| A phi is a new value too, so | A phi is a new value too, so }{queued}{queued|| joins the worklist.| join the worklist.}",
            new,
            queued
        ),
    };
    say!(
        "The frontier of {block} is {frontier}: that is where its value first meets paths that did not come through it.{own} {outcome}",
        block,
        frontier,
        own,
        outcome
    )
}
