//! The four dataflow problems. Each may use the solutions of those before it.
//!
//! ```text
//! anticipated   backward  ∩   in  = use ∪ (out − kill)
//! available     forward   ∩   out = ((anticipated.in ∪ in) − kill) ∪ what is computed after the last kill
//!   earliest                        anticipated.in − available.in
//! postponable   forward   ∩   out = (earliest ∪ in) − use
//!   latest                          (earliest ∪ postponable.in) ∩ (use ∪ what some successor cannot take)
//! used          backward  ∪   in  = what redundant computations read ∪ (out − what is computed)
//! ```
//!
//! An edge into a join counts as an empty block, whose transfer function is applied in `along`.

use phiscope_ir::Block;

use super::{CodeMotion, Point, Role};
use crate::flow::Equations;
use crate::{Analysis, Direction, Fact, Facts, Framework};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Problem {
    Anticipated,
    Available,
    Postponable,
    Used,
}

const fn analysis(
    id: &'static str,
    title: &'static str,
    definition: &'static str,
    direction: Direction,
) -> Analysis {
    Analysis {
        id,
        title,
        definition,
        caution: None,
        note: None,
        framework: Framework::Given(direction),
    }
}

pub(super) static PROBLEMS: [(Problem, Analysis); 4] = [
    (
        Problem::Anticipated,
        analysis(
            "anticipated",
            "Anticipated",
            "An expression is anticipated at a point if every path from there computes it before an operand changes.",
            Direction::Backward,
        ),
    ),
    (
        Problem::Available,
        analysis(
            "will-be-available",
            "Available",
            "An expression will be available at a point if every path to there has anticipated it, and has changed no operand since.",
            Direction::Forward,
        ),
    ),
    (
        Problem::Postponable,
        analysis(
            "postponable",
            "Postponable",
            "An expression is postponable to a point if every path to there has passed an earliest place, and has not computed it since.",
            Direction::Forward,
        ),
    ),
    (
        Problem::Used,
        analysis(
            "used",
            "Used",
            "An expression is used at a point if some path from there needs its value before the next latest place.",
            Direction::Backward,
        ),
    ),
];

pub(super) struct Stage {
    pub problem: Problem,
    /// It has the solutions of the earlier problems.
    pub motion: CodeMotion,
    pub universe: Facts,
}

impl Equations for Stage {
    fn top(&self) -> Facts {
        if self.problem == Problem::Used { Facts::none() } else { self.universe.clone() }
    }

    fn meet(&self, first: &Facts, second: &Facts) -> Facts {
        if self.problem == Problem::Used { first.union(second) } else { first.intersection(second) }
    }

    fn along(&self, from: Block, to: Block, facts: &Facts) -> Facts {
        let (motion, local, edge) = (&self.motion, &self.motion.local, Point::Edge(from, to));
        if !local.procedure.is_reachable(from) || !local.is_join(to) {
            return facts.clone();
        }
        let survives = |fact: Fact| !local.edge_kills(from, to, fact.subject);
        match self.problem {
            Problem::Anticipated => facts
                .filter(|fact| !local.edge_holds_back(from, to, fact.subject) && survives(fact)),
            Problem::Available => facts.filter(survives).union(&motion.anticipated(edge)),
            Problem::Postponable => facts.union(&motion.earliest(edge)),
            Problem::Used => facts.without(&motion.latest(edge)),
        }
    }

    fn transfer(&self, block: Block, facts: &Facts) -> Facts {
        let (motion, local, start) = (&self.motion, &self.motion.local, Point::Start(block));
        let summary = &local.blocks[block];
        let survives = |fact: Fact| !local.block_kills(block, fact.subject);
        let is_held_back =
            |fact: Fact| summary.has_barrier && local.expressions[fact.subject as usize].may_trap;
        match self.problem {
            Problem::Anticipated => {
                facts.filter(|fact| survives(fact) && !is_held_back(fact)).union(&summary.uses)
            }
            Problem::Available => {
                facts.union(&motion.anticipated(start)).filter(survives).union(&summary.leaves)
            }
            Problem::Postponable => facts.union(&motion.earliest(start)).without(&summary.uses),
            Problem::Used => {
                let computed = Facts::from_iter(
                    summary.computations.iter().map(|&(_, number, _)| Fact::member(number)),
                );
                let reads = summary.computations.iter().filter(|&&(_, number, earlier)| {
                    motion.role_of(block, number, earlier) == Role::ReusesEarlierBlock
                });
                facts
                    .without(&computed)
                    .union(&reads.map(|&(_, number, _)| Fact::member(number)).collect())
            }
        }
    }

    fn spell(&self, _: Fact) -> Option<String> {
        None
    }
}
