//! The promotion of one stack slot, told a move at a time.

use phiscope_ir::{DominatorTree, Function, Inst, Op};
use phiscope_llvm::print_value;
use phiscope_scene::{Scene, Show, Stage, Tone};
use phiscope_trace::{Flavour, Note, PhiCounts, Site, Trace};
use serde::{Deserialize, Serialize};

use super::{Findings, block_part, dominator_tree, list, name, say};
use crate::protocol::Piece;
use crate::stepper::{Stepper, pieces};

/// Each with its name, and where it puts phis.
pub const FLAVOURS: [(Flavour, &str, &str); 3] = [
    (Flavour::Minimal, "Minimal", "A phi at every block of the iterated frontier."),
    (Flavour::SemiPruned, "Semi-pruned", "Likewise, but none if no value crosses an edge."),
    (Flavour::Pruned, "Pruned", "A phi only where the variable is live. LLVM builds this."),
];

#[derive(Serialize, Deserialize)]
#[serde(remote = "Flavour")]
enum EncodedFlavour {
    Minimal,
    SemiPruned,
    Pruned,
}

/// Asks for one state of the walkthrough of the step on show, or its last if it has fewer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WalkThrough {
    #[serde(with = "EncodedFlavour")]
    pub flavour: Flavour,
    pub state: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WalkState {
    /// With its `%`.
    pub slot: String,
    pub state: usize,
    pub last: usize,
    pub title: String,
    pub reason: Vec<Piece>,
    /// At rest if the move changed no instruction.
    pub show: Show,
    pub desk: Findings,
    /// While renaming: the variable's values, the current one first.
    pub stack: Vec<Vec<Piece>>,
    /// For each of [`FLAVOURS`]: the phis that this variable gets, and that all of them get.
    pub phis: [(usize, usize); 3],
}

/// The walkthrough that was last asked about.
pub(crate) struct Walk {
    subject: (usize, Flavour),
    slot: Inst,
    trace: Trace,
    notes: Vec<Note>,
    stage: Stage,
    phis: [(usize, usize); 3],
}

impl WalkThrough {
    pub(crate) fn answer(self, stepper: &mut Stepper) -> Option<WalkState> {
        let subject = (stepper.trace.position().checked_sub(1)?, self.flavour);
        if stepper.walk.as_ref().is_none_or(|walk| walk.subject != subject) {
            stepper.walk = Walk::new(stepper, subject);
        }
        Some(stepper.walk.as_mut()?.state(self.state))
    }
}

impl Walk {
    fn new(stepper: &mut Stepper, subject @ (index, flavour): (usize, Flavour)) -> Option<Walk> {
        let whole = &mut stepper.trace;
        let step = &whole.steps()[index];
        let Site::Inst(slot) = step.site else { return None };
        // The function's total is of the slots that it had when the pass began.
        let earlier = whole.steps()[..index].iter().rev();
        let earlier = earlier.take_while(|it| (it.pass, it.stage) == (step.pass, step.stage));
        whole.seek(index - earlier.count());
        let func = whole.function();
        let slots = func.insts(func.entry()).filter(|&it| matches!(func[it].op, Op::Alloca { .. }));
        let all = PhiCounts::of(func, slots);

        let (trace, notes) = whole.walkthrough(index, flavour)?;
        let own = PhiCounts::of(trace.function(), [slot]);
        let phis = [
            (own.minimal, all.minimal),
            (own.semi_pruned, all.semi_pruned),
            (own.pruned, all.pruned),
        ];
        Some(Walk { subject, slot, trace, notes, stage: stepper.stage.for_detour(), phis })
    }

    fn state(&mut self, state: usize) -> WalkState {
        let last = self.trace.steps().len();
        let state = state.min(last);
        let show = self.show(state);
        let (func, note) = (self.trace.function(), &self.notes[state]);
        let (title, reason) = match state.checked_sub(1).map(|it| &self.trace.steps()[it]) {
            Some(step) => (step.rule.title, pieces(&step.reason, func)),
            None => (
                "From a stack slot to SSA",
                say(
                    "The textbook algorithm has two halves. It places the phis for {} where \
                     different stores can meet. Then it renames: each load gets the value that \
                     reaches it.",
                    [name(func, self.slot)],
                ),
            ),
        };
        let entry = |(depth, &(value, block))| match depth {
            0 => say("{} before any store", [name(func, value)]),
            _ => say("{} from {}", [name(func, value), name(func, block)]),
        };
        WalkState {
            slot: print_value(func, self.slot.into()),
            state,
            last,
            title: title.into(),
            reason,
            show,
            desk: desk(func, note),
            stack: note.stack.iter().enumerate().rev().map(entry).collect(),
            phis: self.phis,
        }
    }

    fn show(&mut self, state: usize) -> Show {
        fn texts(scene: &Scene) -> impl Iterator<Item = &String> {
            scene.placed_rows().map(|(row, _)| &row.full_text)
        }
        if state == 0 {
            return Show::Rest(self.stage.scene(&mut self.trace, 0));
        }
        let transition = self.stage.transition(&mut self.trace, state);
        if texts(&transition.before).eq(texts(&transition.after)) {
            Show::Rest(transition.after)
        } else {
            Show::Forward(transition.into())
        }
    }
}

fn desk(func: &Function, note: &Note) -> Findings {
    let mut desk = Findings::default();
    let current = note.current.as_slice();
    if !note.stack.is_empty() {
        desk.tree = Some(dominator_tree(func, &DominatorTree::new(func)));
        desk.group(func, (Tone::Attention, "current"), "The walk is at {}", current);
        for pushes in note.stack[1..].chunk_by(|a, b| a.1 == b.1) {
            let (value, block) = pushes[pushes.len() - 1];
            let label = format!("pushed {}", print_value(func, value));
            desk.marks.push(block_part(block).labelled(Tone::Info, label));
        }
    } else if !note.stores.is_empty() {
        if !current.is_empty() {
            desk.group(func, (Tone::Attention, "current"), "Taken off the worklist: {}", current);
            desk.group(func, (Tone::Phi, "frontier"), "Its frontier: {}", &note.frontier);
        }
        if !note.live.is_empty() {
            desk.group(func, (Tone::Good, "live"), "Live on entry to {}", &note.live);
        }
        desk.group(func, (Tone::Info, "store"), "Stored in {}", &note.stores);
        let waiting = note.worklist.iter().map(|&block| block_part(block));
        desk.marks.extend(waiting.map(|part| part.labelled(Tone::Plain, "waiting")));
        desk.explain(Tone::Plain, "waiting", say("Worklist: {}", [list(func, &note.worklist)]));
    }
    desk
}
