//! What each frame shows on the graph and beside it.

use phiscope_explain::say;
use phiscope_explain::simple::shown_value;
use phiscope_ir::{DominatorTree, Function, Inst};
use phiscope_link::SsaForm;
use phiscope_scene::Tone;

use super::{FORMS, State};
use crate::findings::{Annotator, Findings, Table, TableRow, block_part};
use crate::wording::pieces;

pub fn state(func: &Function, tree: &DominatorTree, state: &State) -> Findings {
    let mut annotator = Annotator::new(func);
    if !state.stack.is_empty() {
        annotator.show_dominator_tree(tree);
        renaming(&mut annotator, state);
    } else if !state.stores.is_empty() {
        placing(&mut annotator, state);
    }
    annotator.found
}

fn placing(annotator: &mut Annotator, state: &State) {
    if let Some(current) = state.current {
        annotator.group(Tone::Attention, "current", "Taken off the worklist: {blocks}", &[current]);
        annotator.group(Tone::Phi, "frontier", "Its frontier: {blocks}", &state.frontier);
    }
    if !state.live.is_empty() {
        annotator.group(Tone::Good, "live", "Live on entry to {blocks}", &state.live);
    }
    annotator.group(Tone::Info, "store", "Stored in {blocks}", &state.stores);
    annotator.group(Tone::Plain, "waiting", "Worklist: {blocks}", &state.worklist);
}

fn renaming(annotator: &mut Annotator, State { current, stack, .. }: &State) {
    let func = annotator.func;
    annotator.group(Tone::Attention, "current", "The walk is at {blocks}", current.as_slice());
    for pushes in stack[1..].chunk_by(|earlier, later| earlier.1 == later.1) {
        let (value, block) = pushes[pushes.len() - 1];
        annotator.mark(
            block_part(block),
            Tone::Info,
            format!("pushed {}", shown_value(func, value)),
        );
    }
    let row = |(depth, &(value, block))| {
        let template = if depth == 0 { "{value} before any store" } else { "{value} from {block}" };
        TableRow { name: pieces(&say!(template, value, block), func), ..TableRow::default() }
    };
    annotator.found.tables.push(Table {
        title: "The stack, from the top down".into(),
        rows: stack.iter().enumerate().rev().map(row).collect(),
        ..Table::default()
    });
}

/// How many phis each form of SSA gives `slot`, and all the variables.
pub fn phi_counts(
    func: &Function,
    slot: Inst,
    chosen: SsaForm,
    own: [usize; 3],
    all: [usize; 3],
) -> Table {
    let row = |(index, form): (usize, SsaForm)| TableRow {
        name: pieces(&say!(form.word()), func),
        cells: [own, all]
            .map(|counts| pieces(&say!("{count}", count = counts[index]), func))
            .into(),
        current: None,
        variant: Some(form.word().into()),
    };
    let note = match chosen {
        SsaForm::Minimal => "A phi in every block of the iterated dominance frontier.",
        SsaForm::SemiPruned => {
            "As minimal SSA, but a variable whose value never crosses an edge gets no phis."
        }
        SsaForm::Pruned => "A phi only where the variable is live. LLVM builds this.",
    };
    Table {
        title: "Phis placed".into(),
        columns: [say!("{slot}", slot), say!("All variables")]
            .map(|head| pieces(&head, func))
            .into(),
        rows: FORMS.into_iter().enumerate().map(row).collect(),
        note: Some(note.into()),
    }
}
