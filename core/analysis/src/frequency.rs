//! How often each edge and block runs: from branch weights, or else from LLVM's guesses.
//!
//! Frequencies follow Wu and Larus, "Static Branch Frequency and Program Profile Analysis" (1994).

use phiscope_ir::{Block, FloatPredicate, Function, Inst, IntPredicate, Op, SecondaryMap};

use crate::{LoopForest, call_has, depth_first_edges};

/// How often LLVM takes a loop to go round, and at most.
const USUAL_TURNS: f64 = 31.0;
const MAX_TURNS: f64 = 4096.0;

#[derive(Clone, Copy)]
pub struct Odds<'a> {
    pub func: &'a Function,
    pub loops: &'a LoopForest,
    /// The branch weights of a terminator.
    pub weights: fn(&Function, Inst) -> Option<Vec<u64>>,
}

impl Odds<'_> {
    /// The chance of each edge out of `block`. They add up to 1.
    pub fn of_edges(self, block: Block) -> Vec<f64> {
        let func = self.func;
        let measured = (self.weights)(func, func.terminator(block));
        let mut weights: Vec<f64> = match measured {
            Some(weights) => weights.into_iter().map(|it| it as f64).collect(),
            None => self.guessed(block),
        };
        if weights.iter().all(|&weight| weight == 0.0) {
            weights.fill(1.0);
        }
        let total: f64 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / total).collect()
    }

    /// The chance that `from` goes on to `to`.
    pub fn of_going(self, from: Block, to: Block) -> f64 {
        let edges = self.func.succs(from).iter().zip(self.of_edges(from));
        edges.filter(|&(&target, _)| target == to).map(|(_, chance)| chance).sum()
    }

    fn guessed(self, block: Block) -> Vec<f64> {
        let weight = |&succ: &Block| {
            self.warmth(succ) / if self.loops.is_exit_edge(block, succ) { USUAL_TURNS } else { 1.0 }
        };
        let weights: Vec<f64> = self.func.succs(block).iter().map(weight).collect();
        match self.chance_of_true(block) {
            Some(chance) if weights.iter().all(|&it| it == 1.0) => vec![chance, 1.0 - chance],
            _ => weights,
        }
    }

    /// Less than 1 for a block that leads straight to an error or a cold call.
    fn warmth(self, block: Block) -> f64 {
        let func = self.func;
        let of_block = |block| {
            if func[func.terminator(block)].op == Op::Unreachable
                || func[func.first_non_phi(block)].op.is_pad()
            {
                return Some(1e-6);
            }
            func.body(block).any(|inst| call_has(func, inst, "cold")).then_some(1.0 / 16.0)
        };
        let ahead = std::iter::successors(Some(block), |&block| func.single_succ(block));
        ahead.take(8).find_map(of_block).unwrap_or(1.0)
    }

    /// Pointers are seldom equal, and numbers seldom zero, negative or not a number.
    pub fn chance_of_true(self, block: Block) -> Option<f64> {
        use IntPredicate::*;
        let func = self.func;
        let branch = Some(&func[func.terminator(block)]).filter(|it| it.op == Op::Branch)?;
        let test = func.definition(branch.operands[0])?;
        let likely = match test.op {
            Op::FCmp(FloatPredicate::Ord) => return Some(1.0 - 1e-6),
            Op::FCmp(FloatPredicate::Uno) => return Some(1e-6),
            Op::FCmp(FloatPredicate::Oeq | FloatPredicate::Ueq) => false,
            Op::FCmp(FloatPredicate::One | FloatPredicate::Une) => true,
            Op::ICmp(predicate @ (Eq | Ne)) if func.type_of(test.operands[0]).is_ptr() => {
                predicate == Ne
            }
            Op::ICmp(predicate) => {
                match (predicate, func.context.as_int(test.operands[1])?.to_i64()?) {
                    (Eq, 0 | -1) | (Slt, 0 | 1) => false,
                    (Ne | Sgt, 0 | -1) => true,
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(if likely { 0.625 } else { 0.375 })
    }

    /// How often each block runs in one call of the function.
    pub fn frequencies(self) -> SecondaryMap<Block, f64> {
        self.frequencies_given(&|block| self.of_edges(block))
    }

    /// The same, with `chances` in place of [`Odds::of_edges`].
    pub fn frequencies_given(
        self,
        chances: &dyn Fn(Block) -> Vec<f64>,
    ) -> SecondaryMap<Block, f64> {
        let order = self.forward_order();
        let mut members: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
        for &block in &order {
            self.loops.natural_around(block).for_each(|around| members[around.header].push(block));
        }
        let mut turns: SecondaryMap<Block, f64> = SecondaryMap::with_default(1.0);
        let mut frequency: SecondaryMap<Block, f64> = SecondaryMap::new();
        let loops = order.iter().rev().map(|&header| &members[header]).filter(|it| !it.is_empty());
        for region in loops.chain([&order]) {
            // Start the region once, and see how much of that comes back to its header.
            region.iter().for_each(|&block| frequency[block] = 0.0);
            let (header, mut returned) = (region[0], 0.0);
            frequency[header] = 1.0;
            for &block in region {
                frequency[block] *= turns[block];
                for (&succ, chance) in self.func.succs(block).iter().zip(chances(block)) {
                    let flow = frequency[block] * chance;
                    if succ == header {
                        returned += flow;
                    } else if !self.loops.natural_around(block).any(|around| around.header == succ)
                    {
                        frequency[succ] += flow;
                    }
                }
            }
            turns[header] = 1.0 / f64::max(1.0 - returned, 1.0 / MAX_TURNS);
        }
        frequency
    }

    /// The reachable blocks, each after all that lead to it other than by a back edge.
    fn forward_order(self) -> Vec<Block> {
        let mut onward: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
        let mut waiting_for: SecondaryMap<Block, u32> = SecondaryMap::new();
        for edge in depth_first_edges(self.func).into_iter().filter(|it| !it.is_back_edge) {
            onward[edge.from].push(edge.to);
            waiting_for[edge.to] += 1;
        }
        let (mut order, mut ready) = (Vec::new(), vec![self.func.entry()]);
        while let Some(block) = ready.pop() {
            order.push(block);
            for &succ in &onward[block] {
                waiting_for[succ] -= 1;
                ready.extend((waiting_for[succ] == 0).then_some(succ));
            }
        }
        order
    }
}
