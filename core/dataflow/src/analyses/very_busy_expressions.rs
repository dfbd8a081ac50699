//! ```text
//! Domain     sets of expressions
//! Direction  backward
//! Boundary   out[exit] = ∅
//! Meet       out[B] = ∩ in[S], over the successors S
//! Transfer   in[B] = gen[B] ∪ (out[B] − kill[B])
//! ```

use crate::{Analysis, Direction, Domain, Framework, GenKill, Meet, Statement};

pub static ANALYSIS: Analysis = Analysis {
    id: "very-busy-expressions",
    title: "Very busy expressions",
    definition: "An expression is very busy, or anticipated, at a point if every path from that \
                 point computes it before an operand changes and before the function ends.",
    caution: Some(
        "The address of {variables} is taken. So every call and every store through a pointer \
         kills the expressions that use {variables|it|them}.",
    ),
    note: None,
    framework: Framework::Sets(GenKill {
        domain: Domain::Expressions,
        direction: Direction::Backward,
        meet: Meet::Intersection,
        generates: |procedure, statement| procedure.expressions_at(statement).to_vec(),
        kills: Statement::changes,
        generates_on_edge: None,
        says: ["{fact} is very busy at {point}", "{fact} is not very busy at {point}"],
    }),
};
