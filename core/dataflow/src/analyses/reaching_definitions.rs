//! ```text
//! Domain     sets of definitions
//! Direction  forward
//! Boundary   in[entry] = ∅
//! Meet       in[B] = ∪ out[P], over the predecessors P
//! Transfer   out[B] = gen[B] ∪ (in[B] − kill[B])
//! ```

use crate::{Analysis, Direction, Domain, Framework, GenKill, Meet};

pub static ANALYSIS: Analysis = Analysis {
    id: "reaching-definitions",
    title: "Reaching definitions",
    definition: "A definition reaches a point if some path leads from it to that point, without \
                 passing through another assignment to its variable.",
    caution: Some(
        "The address of {variables} is taken. So every call and every store through a pointer \
         counts as a possible definition. It kills nothing, and nothing kills it.",
    ),
    note: None,
    framework: Framework::Sets(GenKill {
        domain: Domain::Definitions,
        direction: Direction::Forward,
        meet: Meet::Union,
        generates: |procedure, statement| procedure.definitions_at(statement).to_vec(),
        kills: |statement| Vec::from_iter(statement.assigns),
        generates_on_edge: None,
        says: ["{fact} reaches {point}", "{fact} does not reach {point}"],
    }),
};
