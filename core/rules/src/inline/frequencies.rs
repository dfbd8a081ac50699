//! How often each block is expected to run, which decides whether a call is rare.
//!
//! A block is *cold* if every path from it ends in an error. The inliner's limit depends on that
//! however far away the error is, so this follows it all the way back, as LLVM does.

use phiscope_analysis::{
    Analyses, Analysis, DependsOn, LoopForest, Odds, PostDominators, call_has,
};
use phiscope_ir::{BinaryOp, Block, DominatorTree, Function, Op, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::support::weights;

/// LLVM's weights for blocks. Only their ratios matter.
const NEVER: u32 = 0;
const AT_MOST_ONCE: u32 = 1;
const COLD: u32 = 0xffff;
const USUAL: u32 = 0xfffff;
const TURNS_OF_A_LOOP: u32 = 31;

/// How often each block runs in one run of the function.
pub(super) struct Frequencies(pub SecondaryMap<Block, f64>);

impl Analysis for Frequencies {
    fn compute(func: &Function, analyses: &Analyses) -> Frequencies {
        let loops = &*analyses.get::<LoopForest>(func);
        let odds = Odds { func, loops, weights: weights::of };
        let cold = ColdBlocks::new(func, loops, analyses);
        let chances = |block| match func.succs(block).len() {
            count @ ..=1 => vec![1.0; count],
            _ if weights::of(func, func.terminator(block)).is_some() => odds.of_edges(block),
            count => cold.chances(block).unwrap_or_else(|| {
                let guess = odds.chance_of_true(block).filter(|_| !tests_one_bit(func, block));
                guess.map_or(vec![1.0 / count as f64; count], |chance| vec![chance, 1.0 - chance])
            }),
        };
        Frequencies(odds.frequencies_given(&chances))
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

/// A flag is as often set as not, although most numbers are seldom zero.
fn tests_one_bit(func: &Function, block: Block) -> bool {
    let test = func.definition(func[func.terminator(block)].operands[0]);
    let masked = test.and_then(|test| func.definition(*test.operands.first()?));
    masked.is_some_and(|masked| {
        masked.op == Op::Binary(BinaryOp::And)
            && func.context.as_int(masked.operands[1]).is_some_and(|mask| mask.is_power_of_two())
    })
}

struct ColdBlocks<'a> {
    func: &'a Function,
    loops: &'a LoopForest,
    analyses: &'a Analyses,
    of_blocks: FxHashMap<Block, u32>,
    /// By header.
    of_loops: FxHashMap<Block, u32>,
    /// A successor of each of these has just got a weight.
    pending_blocks: Vec<Block>,
    pending_loops: Vec<Block>,
}

impl<'a> ColdBlocks<'a> {
    fn new(func: &'a Function, loops: &'a LoopForest, analyses: &'a Analyses) -> ColdBlocks<'a> {
        let (of_blocks, of_loops, pending_blocks, pending_loops) = Default::default();
        let mut cold = ColdBlocks {
            func,
            loops,
            analyses,
            of_blocks,
            of_loops,
            pending_blocks,
            pending_loops,
        };
        for block in func.blocks() {
            own_weight(func, block).into_iter().for_each(|weight| cold.spread_up(block, weight));
        }
        loop {
            if let Some(inner) = cold.pending_loops.pop() {
                cold.weigh_loop(inner);
            } else if let Some(block) = cold.pending_blocks.pop() {
                let weight = cold.heaviest(block, func.succs(block));
                weight.into_iter().for_each(|weight| cold.spread_up(block, weight));
            } else {
                return cold;
            }
        }
    }

    /// Whether `to` is outside the innermost loop around `from`.
    fn leaves_loop(&self, from: Block, to: Block) -> bool {
        self.loops.natural_around(from).next().is_some_and(|inner| !self.loops.contains(inner, to))
    }

    fn weight_of_edge(&self, from: Block, to: Block) -> Option<u32> {
        match self.loops.natural_around(to).next().filter(|_| self.leaves_loop(to, from)) {
            Some(entered) => self.of_loops.get(&entered.header).copied(),
            None => self.of_blocks.get(&to).copied(),
        }
    }

    /// `None` unless all the targets have a weight.
    fn heaviest(&self, from: Block, targets: &[Block]) -> Option<u32> {
        let mut weights = targets.iter().map(|&to| self.weight_of_edge(from, to));
        weights.try_fold(None, |most, weight| Some(most.max(Some(weight?))))?
    }

    /// A loop is entered as often as it is left. `inner` is one of its blocks.
    fn weigh_loop(&mut self, inner: Block) {
        let Some(own) = self.loops.natural_around(inner).next() else { return };
        if !self.of_loops.contains_key(&own.header)
            && let Some(weight) = self.heaviest(inner, &self.loops.exits(self.func, own))
        {
            self.of_loops.insert(own.header, weight.max(AT_MOST_ONCE));
            self.pending_blocks.extend(self.func.preds(own.header));
        }
    }

    /// Gives `weight` to `start`, and to the blocks above it that run exactly when it does.
    fn spread_up(&mut self, start: Block, weight: u32) {
        let dominators = self.analyses.get::<DominatorTree>(self.func);
        let post_dominators = self.analyses.get::<PostDominators>(self.func);
        let above = std::iter::successors(Some(start), |&block| dominators.parent(block));
        for block in above.take_while(|&own| own == start || post_dominators.holds(start, own)) {
            if self.leaves_loop(block, start) {
                self.pending_loops.push(block);
            } else if !self.leaves_loop(start, block) {
                if self.of_blocks.contains_key(&block) {
                    return;
                }
                self.of_blocks.insert(block, weight);
                for pred in self.func.preds(block) {
                    match self.leaves_loop(pred, block) {
                        true => self.pending_loops.push(pred),
                        false => self.pending_blocks.push(pred),
                    }
                }
            }
        }
    }

    /// The chance of each edge out of `block`, if one leads to a cold block or leaves a loop.
    fn chances(&self, block: Block) -> Option<Vec<f64>> {
        let weight = |&succ: &Block| match self.weight_of_edge(block, succ) {
            weight if weight != Some(NEVER) && self.leaves_loop(block, succ) => {
                Some((weight.unwrap_or(USUAL) / TURNS_OF_A_LOOP).max(AT_MOST_ONCE))
            }
            weight => weight,
        };
        let known: Vec<Option<u32>> = self.func.succs(block).iter().map(weight).collect();
        let weights = known.iter().map(|weight| f64::from(weight.unwrap_or(USUAL)));
        let total: f64 = weights.clone().sum();
        let says_something = known.iter().any(Option::is_some) && total > 0.0;
        says_something.then(|| weights.map(|weight| weight / total).collect())
    }
}

fn own_weight(func: &Function, block: Block) -> Option<u32> {
    let calls = |attribute| func.body(block).any(|inst| call_has(func, inst, attribute));
    match func[func.terminator(block)].op {
        Op::Unreachable if calls("noreturn") => Some(AT_MOST_ONCE),
        Op::Unreachable => Some(NEVER),
        _ if func[func.first_non_phi(block)].op.is_pad() => Some(AT_MOST_ONCE),
        _ => calls("cold").then_some(COLD),
    }
}
