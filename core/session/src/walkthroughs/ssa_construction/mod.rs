//! SSA construction for one variable, as a course teaches it (Cytron et al., 1991).
//!
//! place-phis does all this in one step, by a quicker route to the same result. Here each move of
//! the textbook algorithm is a step of its own. The states in between are not valid IR: a phi's
//! entry is `?` until renaming fills it in.

mod drawing;
mod placing;
mod renaming;
mod variable;

use phiscope_explain::simple::shown_value;
use phiscope_explain::{Explanation, say};
use phiscope_ir::{Block, DominatorTree, Editor, Function, Inst, Op, Value};
use phiscope_link::SsaForm;
use phiscope_trace::{Heading, Site, Step, Trace};

use super::{Frames, Walkthrough};
use variable::Variable;
pub use variable::{FORMS, count_phis};

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "mem2reg",
    variants: &["pruned", "semi-pruned", "minimal"],
    switches: &[],
    is_offered: |trace| trace.last_step().and_then(promoted_slot).is_some(),
    run,
};

/// The rules that turn the loads of a stack slot into values.
const PROMOTIONS: [&str; 3] = ["place-phis", "forward-single-store", "promote-single-block"];

fn promoted_slot(step: &Step) -> Option<Inst> {
    match step.matched()?.site {
        Site::Inst(slot) if PROMOTIONS.contains(&step.id()) => Some(slot),
        _ => None,
    }
}

fn run(trace: &mut Trace, _id: &str, variant: &str) -> Option<Frames> {
    let (slot, before) = (promoted_slot(trace.last_step()?)?, trace.position() - 1);
    let form = FORMS.into_iter().find(|form| form.word() == variant)?;

    // The function's total is of the slots that it had when the pass began.
    trace.seek(trace.start_of_pass(before));
    let func = trace.function();
    let is_slot = |&inst: &Inst| matches!(func[inst].op, Op::Alloca { .. });
    let all_phis = count_phis(trace, func.insts(func.entry()).filter(is_slot));
    trace.seek(before);
    let own_phis = count_phis(trace, [slot]);

    let Construction { moves, states } = Construction::of(trace.function().clone(), slot, form)?;
    let tree = trace.analysis::<DominatorTree>();
    let introduction = say!(
        "The textbook's algorithm has two parts. First it places phis for {slot} where different \
         assignments can meet. Then it renames: each load is replaced by the value that reaches it.",
        slot
    );
    let subject = shown_value(trace.function(), slot.into());
    let opening = ("From a stack slot to SSA", introduction);
    Some(Frames::of_edits(subject, opening, moves, move |func, frame| {
        let mut findings = drawing::state(func, &tree, &states[frame]);
        findings.tables.push(drawing::phi_counts(func, slot, form, own_phis, all_phis));
        findings
    }))
}

/// The algorithm's own variables, after one move.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// The block being worked on.
    pub current: Option<Block>,
    /// The blocks that store the variable.
    pub stores: Vec<Block>,
    /// The blocks whose frontier is still to be looked at.
    pub worklist: Vec<Block>,
    /// The dominance frontier of `current`, while phis are being placed.
    pub frontier: Vec<Block>,
    /// The blocks where the variable is live on entry, while phis are being pruned.
    pub live: Vec<Block>,
    /// While renaming: the variable's values, oldest first, each with the block that pushed it.
    pub stack: Vec<(Value, Block)>,
}

/// One run of the algorithm.
pub struct Construction {
    /// At its last state.
    pub moves: Trace,
    /// One for each state of `moves`, so one more than there are moves.
    pub states: Vec<State>,
}

impl Construction {
    /// `None` unless `alloca` is a slot that can be promoted.
    pub fn of(func: Function, alloca: Inst, form: SsaForm) -> Option<Construction> {
        let moves = Trace::new(func);
        let tree = moves.analysis::<DominatorTree>();
        let variable = Variable::at(moves.function(), &tree, alloca)?;
        let mut construction = Construction { moves, states: vec![State::default()] };
        let phis = placing::place(&mut construction, &variable, &tree, form);
        renaming::rename(&mut construction, &variable, &tree, &phis);
        Some(construction)
    }

    fn func(&self) -> &Function {
        self.moves.function()
    }

    /// Makes one move. `make` edits, and then says what it did.
    fn step(
        &mut self,
        heading: Heading,
        state: State,
        make: impl FnOnce(&mut Editor) -> Explanation,
    ) {
        self.moves.narrate(WALKTHROUGH.id, heading, make);
        self.states.push(state);
    }
}
