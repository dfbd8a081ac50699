//! ```text
//! Domain     sets of expressions
//! Direction  forward
//! Boundary   in[entry] = ∅
//! Meet       in[B] = ∩ out[P], over the predecessors P
//! Transfer   out[B] = gen[B] ∪ (in[B] − kill[B])
//! ```

use crate::{Analysis, Direction, Domain, Framework, GenKill, Meet, Procedure, Statement};

pub static ANALYSIS: Analysis = Analysis {
    id: "available-expressions",
    title: "Available expressions",
    definition: "An expression is available at a point if every path from the entry to that point \
                 computes it, and does not change its operands afterwards.",
    caution: Some(
        "The address of {variables} is taken. So every call and every store through a pointer \
         kills the expressions that use {variables|it|them}.",
    ),
    note: None,
    framework: Framework::Sets(GenKill {
        domain: Domain::Expressions,
        direction: Direction::Forward,
        meet: Meet::Intersection,
        generates: computed_and_kept,
        kills: Statement::changes,
        generates_on_edge: None,
        says: ["{fact} is available at {point}", "{fact} is not available at {point}"],
    }),
};

/// `x = x + 1` computes `x + 1`, and then makes that value out of date.
fn computed_and_kept(procedure: &Procedure, statement: &Statement) -> Vec<u32> {
    let changed = statement.changes();
    let is_kept = |&number: &u32| {
        let operands = &procedure.expressions()[number as usize].operands;
        !operands.iter().any(|operand| changed.contains(operand))
    };
    procedure.expressions_at(statement).iter().copied().filter(is_kept).collect()
}
