//! An imported step, one small move at a time.

use phiscope_explain::say;
use phiscope_trace::{Step, Trace};

use super::{Frames, Walkthrough};
use crate::findings::Findings;

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "moves",
    variants: &[],
    switches: &[],
    is_offered: |trace| trace.last_step().and_then(Step::imported).is_some_and(|it| it.moves > 1),
    run,
};

fn run(trace: &mut Trace, _id: &str, _variant: &str) -> Option<Frames> {
    let subject = trace.last_step()?.pass_name().to_owned();
    let moves = trace.in_moves()?;
    let count = moves.steps().len();
    let introduction = say!(
        "These {count} moves are worked out from the code before and after the pass. The pass \
         itself may have made them in another order, and the code between two moves need not be \
         correct.",
        count
    );
    let opening = ("The change, one move at a time", introduction);
    Some(Frames::of_edits(subject, opening, moves, move |func, frame| match frame == count {
        true => Findings::of_flaw(func),
        false => Findings::default(),
    }))
}
