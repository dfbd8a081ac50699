//! ```text
//! Domain     sets of blocks
//! Direction  forward
//! Boundary   in[entry] = ∅
//! Meet       in[B] = ∩ out[P], over the predecessors P
//! Transfer   out[B] = {B} ∪ in[B]
//! ```
//!
//! The passes get the same answer much sooner from `phiscope_ir::DominatorTree`.

use crate::{Analysis, Direction, Domain, Framework, GenKill, Meet};

pub static ANALYSIS: Analysis = Analysis {
    id: "dominators",
    title: "Dominators",
    definition: "A dominates B if every path from the entry to B goes through A.",
    caution: None,
    note: None,
    framework: Framework::Sets(GenKill {
        domain: Domain::Blocks,
        direction: Direction::Forward,
        meet: Meet::Intersection,
        generates: |procedure, statement| vec![procedure.number_of(statement.block)],
        kills: |_| Vec::new(),
        generates_on_edge: None,
        says: ["{fact} dominates {point}", "{fact} does not dominate {point}"],
    }),
};
