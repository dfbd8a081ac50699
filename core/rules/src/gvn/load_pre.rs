//! A load whose value is known in all predecessors but one moves into that one, and a phi takes its
//! place. If that one is the way into a loop, the load leaves the loop.
//!
//! ```text
//! left:   store i32 %a, ptr %p            left:   store i32 %a, ptr %p
//! right:  …                         →     right:  %v.pre = load i32, ptr %p
//! done:   %v = load i32, ptr %p           done:   %v = phi i32 [ %a, %left ], [ %v.pre, %right ]
//! ```

use std::rc::Rc;

use phiscope_analysis::distinct;
use phiscope_ir::{Block, Editor, Function, Inst, Op};
use rustc_hash::FxHashSet;

use super::edges::{
    ONE_COPY, OWN_BLOCK, SURE_TO_RUN, can_split, check_own_block, exit_above, guard_of, only_jumps,
};
use super::loads::{
    AddressPlan, PLAIN_LOAD, Sources, UNCHANGED, check_sources, is_plain,
    is_unaffected_by_its_block, reload,
};
use crate::rule::found;
use crate::support::metadata::merge_promises;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "load-pre",
    title: "Turn a partly redundant load into a phi",
    concept: "partial-redundancy elimination",
    llvm: "PerformLoadPRE",
    conditions: &[
        &PLAIN_LOAD,
        &UNCHANGED,
        &AT_JOIN,
        &ONE_COPY,
        &SURE_TO_RUN,
        &OWN_BLOCK,
        &ADDRESS_KNOWN,
    ],
    finders: &[Finder::Inst(|search, load| found(find(search, load)))],
};

static AT_JOIN: Condition = Condition::possible(
    "at-join",
    "{load} is in the block where the paths meet",
    "The value of {load} is known on some paths, but they meet the others before {block}. A load \
     that is added there might run when {load} does not",
)
.obvious();

static ADDRESS_KNOWN: Condition = Condition::possible(
    "address-known",
    "The address can be computed wherever a load is needed",
    "A load is needed in {culprit}, and the address {address} cannot be computed there",
)
.rarely_fails();

/// LLVM's `gvn-max-num-insns`: how far into the other successor a load is looked for.
const MAX_INSTS: usize = 100;

/// An edge on which the value is not known.
#[derive(Clone, Copy)]
struct Gap {
    pred: Block,
    /// The same load in the other successor of `pred`. One load in `pred` then serves for both.
    twin: Option<Inst>,
}

impl Gap {
    fn is_critical(&self, func: &Function) -> bool {
        self.twin.is_none() && !only_jumps(func, self.pred)
    }
}

struct ToPhi {
    sources: Rc<Sources>,
    reloads: Vec<(Gap, AddressPlan)>,
}

fn find(search: &mut Search, load: Inst) -> Option<ToPhi> {
    let (func, block) = (search.func, search.func.block_of(load));
    search.shortcut(func.preds(block).len() > 1)?;
    let sources = check_sources(search, load, &Sources::is_partial)?;
    check!(search, AT_JOIN, func.preds(block).len() > 1, load, block);
    let gaps = gaps(search, &sources);
    let copies: Vec<Block> =
        gaps.iter().filter(|gap| gap.twin.is_none()).map(|gap| gap.pred).collect();
    check!(search, ONE_COPY, copies.len() <= 1, inst = load, preds = &copies);
    check_none!(search, SURE_TO_RUN, guard_of(func, load), inst = load);
    check_own_block(
        search,
        load,
        gaps.iter().find(|gap| gap.is_critical(func)).map(|gap| gap.pred),
    )?;

    let (tree, address) = (search.dominators(), func[load].operands[0]);
    let plan = |&gap: &Gap| {
        Ok((gap, AddressPlan::new(func, &tree, address, block, gap.pred).ok_or(gap.pred)?))
    };
    let reloads: Result<Vec<_>, Block> = gaps.iter().map(plan).collect();
    check_none!(search, ADDRESS_KNOWN, reloads.as_ref().err().copied(), address);
    Some(ToPhi { sources, reloads: reloads.ok()? })
}

/// The predecessor whose critical edge must be split before `load` can move.
pub(super) fn wanted_edge(search: &Search, load: Inst) -> Option<Block> {
    let (func, block) = (search.func, search.func.block_of(load));
    (is_plain(func, load) && func.preds(block).len() > 1).then_some(())?;
    let sources = Sources::of(search, load).filter(|sources| sources.is_partial())?;
    let mut copies = gaps(search, &sources).into_iter().filter(|gap| gap.twin.is_none());
    let pred = copies.next().filter(|_| copies.next().is_none())?.pred;
    let is_wanted = can_split(func, pred, block) && !search.dominators().dominates(block, pred);
    (is_wanted && guard_of(func, load).is_none()).then_some(pred)
}

/// The edges into the load's block on which some path lacks the value.
fn gaps(search: &Search, sources: &Sources) -> Vec<Gap> {
    let (func, home) = (search.func, search.func.block_of(sources.load));
    let mut lacking: Vec<Block> = sources.unknown.iter().map(|end| end.block).collect();
    let mut seen: FxHashSet<Block> =
        sources.known.iter().map(|&(block, _)| block).chain(lacking.clone()).collect();
    // The blocks in between pass on what they get. Find them backwards, and spread the lack forwards.
    let (mut between, mut waiting) = (FxHashSet::default(), Vec::from_iter(func.preds(home)));
    while let Some(block) = waiting.pop() {
        if seen.insert(block) {
            between.insert(block);
            lacking.extend((func.preds(block).len() == 0).then_some(block));
            waiting.extend(func.preds(block));
        }
    }
    let mut lacks = FxHashSet::default();
    while let Some(block) = lacking.pop() {
        if lacks.insert(block) {
            lacking.extend(func.succs(block).iter().filter(|succ| between.contains(succ)));
        }
    }
    let preds = func.preds(home).filter(|pred| lacks.contains(pred));
    preds.map(|pred| Gap { pred, twin: twin(search, sources.load, pred) }).collect()
}

fn twin(search: &Search, load: Inst, pred: Block) -> Option<Inst> {
    let (func, home) = (search.func, search.func.block_of(load));
    let &[first, second] = func.succs(pred) else { return None };
    let other = if first == home { second } else { first };
    let branches = matches!(func[func.terminator(pred)].op, Op::Branch | Op::Switch);
    if !branches || func.single_pred(other).is_none() || search.dominators().dominates(home, pred) {
        return None;
    }
    let is_same = |&inst: &Inst| {
        (func[inst].op, func[inst].ty, &func[inst].operands)
            == (func[load].op, func[load].ty, &func[load].operands)
    };
    let twin = func.insts(other).take(MAX_INSTS - 1).find(is_same)?;
    (exit_above(func, twin).is_none() && is_unaffected_by_its_block(search, twin)).then_some(twin)
}

impl Rewrite for ToPhi {
    fn explain(&self, func: &Function) -> Explanation {
        let (load, known) = (self.sources.load, &self.sources.known);
        let twins: Vec<Inst> = self.reloads.iter().filter_map(|(gap, _)| gap.twin).collect();
        Explanation::new(say!(
            "Replace {load} with a phi, because its value is known on some paths: {clauses}. For the \
             other paths, load it at the end of {preds}.{twins|| That load also replaces | Those \
             loads also replace }{twins}{twins||.|.}",
            load,
            clauses = Mention::list(known.iter().map(|&(_, supply)| supply.clause(func, load))),
            preds = &distinct(self.reloads.iter().map(|(gap, _)| gap.pred)),
            twins = &twins
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let load = self.sources.load;
        let (mut reloads, mut twins) = (Vec::new(), Vec::new());
        for (gap, plan) in &self.reloads {
            let address = plan.build(edit, gap.pred);
            let copy = reload(edit, load, gap.pred, address);
            reloads.push((gap.pred, copy.into()));
            twins.extend(gap.twin.map(|twin| (twin, copy)));
        }
        self.sources.replace_load(edit, &reloads);
        for (twin, copy) in twins {
            // The copy runs on the twin's path too, so it keeps only what both promise.
            merge_promises(edit, copy, twin);
            edit.replace(twin, copy);
        }
    }
}
