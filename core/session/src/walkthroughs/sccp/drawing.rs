//! The lattice value on each row, the executable edges, and the worklists.

use std::collections::HashSet;

use phiscope_analysis::distinct;
use phiscope_explain::simple::{Simple, shown_value};
use phiscope_explain::{Mention, say};
use phiscope_ir::{Block, Function, Inst, Type, Value};
use phiscope_rules::sccp::{Lattice, Node};
use phiscope_scene::{Part, Tone};

use super::state::State;
use crate::findings::{Annotator, block_part, edge_part};

const EXECUTABLE: &str = "✓";

pub fn row(inst: Inst) -> Part {
    Part::Row(inst.as_u32())
}

/// The instructions whose values are written on their rows. In the source's names, a temporary is
/// part of its user's row, where a second value would mislead. A branch has no value of its own,
/// so its row shows that of its condition.
pub fn labelled_insts(func: &Function) -> Vec<Inst> {
    let mut folded = HashSet::new();
    if func.source_names.is_some() {
        let nothing_unfolded = Default::default();
        let simple = Simple::new(func, &nothing_unfolded);
        folded.extend(func.blocks().flat_map(|block| simple.folded_in(block)));
    }
    let is_tested = |inst| func.only_user(inst).is_some_and(|user| func[user].op.is_terminator());
    let insts = func.blocks().flat_map(|block| func.insts(block));
    insts
        .filter(|&inst| func[inst].ty != Type::Void && (!folded.contains(&inst) || is_tested(inst)))
        .collect()
}

/// `labelled` is from [`labelled_insts`].
pub fn draw_values(annotator: &mut Annotator, state: &State, labelled: &[Inst]) {
    let func = state.func;
    for &inst in labelled {
        let node = Node::Value(inst.into());
        let tone = if state.lattice(node).is_constant() { Tone::Good } else { Tone::Plain };
        annotator.mark(row(inst), tone, state.spell(node));
    }
    for block in func.blocks() {
        if !state.executable.contains(&block) {
            annotator.mark(block_part(block), Tone::Faded, "not executable");
        }
        for succ in distinct(func.succs(block).iter().copied()) {
            if state.edges.contains(&(block, succ)) {
                annotator.mark(edge_part(block, succ), Tone::Good, edge_label(state, block, succ));
            }
        }
    }
    annotator.explain(
        Tone::Good,
        EXECUTABLE,
        say!("An executable edge, with anything that its test has shown"),
    );
    annotator.remark(say!(
        "⊤ means that no value has arrived yet. ⊥ means that the value may be anything."
    ));
    let parameter = |value: Value| match state.lattice(Node::Value(value)) {
        Lattice::Bottom => say!("{value} is ⊥", value),
        known => known.clause(func, value),
    };
    if func.args().len() > 0 {
        let facts = Mention::series(func.args().map(Value::Arg).map(parameter), ", ");
        annotator.remark(say!("Parameters: {facts}", facts));
    }
}

fn edge_label(state: &State, from: Block, to: Block) -> String {
    let versions = &state.solution.versions;
    let made = versions.made_by(state.func.terminator(from)).iter().copied();
    let shown = made
        .filter(|&version| versions.all[version].target == Some(to) && state.is_narrowed(version));
    shown.fold(EXECUTABLE.into(), |label, version| {
        let name = shown_value(state.func, versions.all[version].value);
        format!("{label} {name}: {}", state.spell(Node::Version(version)))
    })
}

/// Comes before the values, so that the tint of the row at hand wins.
pub fn draw_work(annotator: &mut Annotator, state: &State, taken: Option<Block>) {
    let versions = &state.solution.versions;
    let part = match state.current {
        Some(Node::Version(version)) if let Some(to) = versions.all[version].target => {
            Some(edge_part(state.func.block_of(versions.all[version].test), to))
        }
        Some(node) => Some(row(versions.place_of(node))),
        None => taken.map(block_part),
    };
    annotator.found.marks.extend(part.map(|part| part.toned(Tone::Attention)));
    annotator.found.focus = part;
    let blocks = Mention::series(state.blocks.iter().rev().copied(), ", ");
    let nodes = Mention::series(state.nodes.iter().rev().map(|&node| state.name(node)), ", ");
    annotator.remark(say!("Block worklist: {blocks}", blocks));
    annotator.remark(say!("Instruction worklist: {nodes}", nodes));
}
