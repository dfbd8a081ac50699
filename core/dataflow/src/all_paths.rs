//! Finds where the solution is weaker than the meet over all paths.
//!
//! ```text
//! a = 2; b = 3      a = 3; b = 2        Each path gives c = 5. But the solver takes the meet
//!          c = a + b                    first, loses a and b, and so cannot add them.
//! ```
//!
//! This cannot happen with gen and kill, whose transfer functions distribute over the meet.
//!
//! The true meet over all paths cannot be computed in general (Kam and Ullman, 1977). Here the
//! paths are kept apart from the last loop header on, and only while they are few. So every fact
//! that is found holds on all paths, but there may be more.

use phiscope_ir::{Block, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::{Fact, Facts, Flow, Order, Side, Solution};

/// With more different paths than this to a block, they start again from the solution.
const MAX_PATHS: usize = 16;

/// A fact that every path gives at the end of `block`, and that the solution lacks.
pub struct LostFact {
    pub block: Block,
    pub fact: Fact,
    /// The paths that give different facts.
    pub witnesses: Vec<Witness>,
}

#[derive(Clone)]
pub struct Witness {
    /// Its last blocks.
    pub path: Vec<Block>,
    /// What holds at its end.
    pub facts: Facts,
}

impl Flow {
    /// Each is given only for the block that computes it. There are none for an analysis that
    /// widens, whose facts are weaker for that reason too.
    pub fn lost_facts(&self, solution: &Solution) -> Vec<LostFact> {
        let (equations, procedure) = (self.equations(), &self.procedure);
        if self.sets().is_some() || self.widens() {
            return Vec::new();
        }
        let (mut leaving, mut lost) = (SecondaryMap::<Block, Vec<Witness>>::new(), Vec::new());
        for block in Order::ReversePostorder.blocks(self) {
            let mut paths: Vec<Witness> = Vec::new();
            let is_header = self.sources(block).iter().any(|&it| procedure.is_back_edge(it, block));
            for &pred in self.sources(block).iter().filter(|_| !is_header) {
                for Witness { path, facts } in &leaving[pred] {
                    let facts = equations.transfer(block, &equations.along(pred, block, facts));
                    if paths.len() <= MAX_PATHS && paths.iter().all(|known| known.facts != facts) {
                        let recent = &path[path.len().saturating_sub(MAX_PATHS)..];
                        paths.push(Witness { path: [recent, &[block]].concat(), facts });
                    }
                }
            }
            let solved = solution.at(block, Side::Out);
            if paths.is_empty() || paths.len() > MAX_PATHS {
                paths = vec![Witness { path: vec![block], facts: solved.clone() }];
            }
            let assigned: FxHashSet<_> = procedure
                .statements(block)
                .iter()
                .filter_map(|statement| statement.assigns)
                .collect();
            let is_lost = |&fact: &Fact| {
                assigned.contains(&fact.variable())
                    && !solved.contains(fact)
                    && paths.iter().all(|path| path.facts.contains(fact))
            };
            let facts = paths[0].facts.iter().filter(is_lost);
            lost.extend(facts.map(|fact| LostFact { block, fact, witnesses: paths.clone() }));
            leaving[block] = paths;
        }
        lost
    }
}
