//! ```text
//! Domain     sets of variables
//! Direction  backward
//! Boundary   out[exit] = ∅
//! Meet       out[B] = ∪ in[S], over the successors S
//! Transfer   in[B] = gen[B] ∪ (out[B] − kill[B])
//! ```

use phiscope_ir::Block;

use crate::{Analysis, Direction, Domain, Framework, GenKill, Meet, Procedure, Statement};

pub static ANALYSIS: Analysis = Analysis {
    id: "liveness",
    title: "Liveness",
    definition: "A variable is live at a point if some path from that point reaches a use of it, \
                 without passing through an assignment to it.",
    caution: Some(
        "The address of {variables} is taken. So every call and every load through a pointer \
         counts as a use, and a store through a pointer kills nothing.",
    ),
    note: None,
    framework: Framework::Sets(GenKill {
        domain: Domain::Variables,
        direction: Direction::Backward,
        meet: Meet::Union,
        generates: uses,
        kills: |statement| Vec::from_iter(statement.assigns),
        generates_on_edge: Some(uses_by_phis),
        says: ["{fact} is live at {point}", "{fact} is not live at {point}"],
    }),
};

fn uses(procedure: &Procedure, statement: &Statement) -> Vec<u32> {
    procedure.possible_uses(statement).map(|variable| variable.as_u32()).collect()
}

/// A phi uses each input on the edge that brings it. So the input is live out of that predecessor
/// only, and is not live into the phi's block.
fn uses_by_phis(procedure: &Procedure, from: Block, to: Block) -> Vec<u32> {
    let inputs = procedure.phi_inputs(from, to).iter();
    inputs.filter_map(|input| Some(input.variable?.as_u32())).collect()
}
