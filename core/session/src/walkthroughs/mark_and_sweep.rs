//! Aggressive dead-code elimination, as a course teaches it: mark from the roots, and then sweep.
//!
//! The marks are those that the pass itself made, in its order, and the sweep is the pass's steps.

use std::ops::Range;

use phiscope_analysis::Analyses;
use phiscope_explain::{Explanation, Mention, say};
use phiscope_ir::{Function, Inst};
use phiscope_rules::adce::{self, Marking, Reason, Root, mention};
use phiscope_scene::{Part, Tone};
use phiscope_trace::{Heading, Trace};

use super::replay::{repeat, rewind};
use super::{Frames, Prediction, Walkthrough};
use crate::findings::{Annotator, Findings};

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "adce",
    variants: &[],
    switches: &[],
    is_offered: |trace| trace.last_step().is_some_and(|step| step.pass == adce::PASS.name),
    run,
};

/// How many wrong options a question has at most.
const WRONG_OPTIONS: usize = 3;

const ROOTS: Heading = Heading {
    id: "mark-roots",
    title: "Mark the roots",
    concept: "mark and sweep",
    llvm: "isAlwaysLive",
};
const OPERANDS: Heading = Heading {
    id: "mark-operands",
    title: "Mark the operands",
    concept: "mark and sweep",
    llvm: "markLiveInstructions",
};
const BRANCHES: Heading = Heading {
    id: "mark-branches",
    title: "Mark the deciding branches",
    concept: "control dependent",
    llvm: "markLiveBranchesFromControlDependences",
};
const END: Heading = Heading {
    id: "end-marking",
    title: "End the marking",
    concept: "mark and sweep",
    llvm: "markLiveInstructions",
};

fn run(trace: &mut Trace, _id: &str, _variant: &str) -> Option<Frames> {
    let steps = rewind(trace)?;
    let (func, marking) = (trace.function(), trace.analysis::<Marking>());
    let mut moves = Trace::new(func.clone());

    // For each frame of the marking, the part of the order that it adds.
    let (mut batches, mut end) = (Vec::new(), 0);
    for batch in marking.order().chunk_by(|&one, &next| marking.reason(one) == marking.reason(next))
    {
        let (heading, explanation) = tell_marks(func, batch, marking.reason(batch[0])?);
        moves.narrate(WALKTHROUGH.id, heading, |_| explanation);
        batches.push(end..end + batch.len());
        end += batch.len();
    }
    let dead: Vec<Inst> = dead_insts(func, &marking).collect();
    moves.narrate(WALKTHROUGH.id, END, |_| {
        Explanation::new(say!(
            "Stop marking, because nothing on the worklist marks anything new. {count} \
             {count|instruction has|instructions have} no mark, and {count|is|are} dead. A jump \
             needs no mark, because every block must end somehow.",
            count = dead.len()
        ))
        .lighting(dead.iter().copied())
    });
    for step in &trace.steps()[steps] {
        repeat(&mut moves, step, &Analyses::default())?;
    }

    let introduction = say!(
        "The algorithm assumes that every instruction is dead. First it marks the roots, which \
         must run in any case, and then all that a marked instruction needs. Then it sweeps: it \
         removes what has no mark."
    );
    let opening = ("Mark and sweep", introduction);
    let predict = {
        let (marking, batches) = (marking.clone(), batches.clone());
        move |func: &Function, frame: usize| predict(func, &marking, batches.get(frame)?.start)
    };
    let draw = move |func: &Function, frame: usize| match frame.checked_sub(1) {
        Some(index) => draw(func, &marking, batches.get(index).cloned()),
        None => Findings::default(),
    };
    Some(Frames::of_edits(adce::PASS.name.into(), opening, moves, draw).predicting(predict))
}

/// Asks which instruction is marked next, when the first `marked` of the order have their marks.
fn predict(func: &Function, marking: &Marking, marked: usize) -> Option<Prediction> {
    let (done, &next) = (&marking.order()[..marked], marking.order().get(marked)?);
    // `Some(None)` for a root, and `None` for an instruction that is never marked.
    let marker = |inst: Inst| marking.reason(inst).map(Reason::needed_by);
    let prompt = match marker(next)? {
        None => say!("Which of these instructions is a root?"),
        Some(user) => say!(
            "{user} is taken off the worklist. Which of these instructions does it mark?",
            user = mention(func, user)
        ),
    };
    let is_jump = |inst: Inst| marking.reason(inst).is_none() && !marking.is_dead(func, inst);
    let is_wrong =
        |&inst: &Inst| marker(inst) != marker(next) && !done.contains(&inst) && !is_jump(inst);
    let insts = func.blocks().flat_map(|block| func.insts(block));
    let mut options: Vec<Inst> = insts.filter(is_wrong).collect();
    options.sort_by_key(|inst| inst.as_u32().abs_diff(next.as_u32()));
    options.truncate(WRONG_OPTIONS);
    options.push(next);
    options.sort();
    let right = options.iter().position(|&inst| inst == next)?;
    let options =
        Vec::from_iter(options.iter().map(|&inst| say!("{inst}", inst = mention(func, inst))));
    (options.len() > 1).then_some(Prediction { prompt, options, right })
}

fn dead_insts(func: &Function, marking: &Marking) -> impl Iterator<Item = Inst> {
    func.blocks().flat_map(|block| func.insts(block)).filter(|&inst| marking.is_dead(func, inst))
}

fn tell_marks(func: &Function, insts: &[Inst], reason: Reason) -> (Heading, Explanation) {
    let batch = || Mention::list(insts.iter().map(|&inst| mention(func, inst)));
    let (heading, because) = match reason {
        Reason::Root(root) => {
            let template = match root {
                Root::SideEffect => "{batch|it|they} may have a side effect",
                Root::Transfer => {
                    "returns, exception pads and all terminators except `br` and `switch` are \
                     never removed"
                }
                Root::ClosesLoop => "{batch|it|each} closes a loop, and a loop might never end",
                Root::NoCommonReturn => {
                    "the paths from {batch|it|each} do not all end at the same `ret`"
                }
            };
            (ROOTS, say!(template, batch = batch()))
        }
        Reason::OperandOf(user) => (
            OPERANDS,
            say!(
                "{user} is live and uses {batch|it|them}",
                user = mention(func, user),
                batch = batch()
            ),
        ),
        Reason::Controls(live) => {
            let template = "{live} in {block} is live, and that block is control dependent on {batch|that branch|those branches}";
            (BRANCHES, say!(template, live, block = func.block_of(live), batch = batch()))
        }
        Reason::ControlsEntryOf(phi, pred) => {
            let template = "the live phi {phi} takes a value from {pred}, which is control \
                            dependent on {batch|that branch|those branches}";
            (BRANCHES, say!(template, phi, pred, batch = batch()))
        }
        Reason::ControlsTargetOf(branch, target) => {
            let template = "{branch} is live and leads to {target}, which is control dependent \
                            on {batch|that branch|those branches}";
            (BRANCHES, say!(template, branch = mention(func, branch), target, batch = batch()))
        }
    };
    let explanation =
        Explanation::new(say!("Mark {batch}, because {because}.", batch = batch(), because));
    (heading, explanation.lighting(insts.iter().copied()))
}

/// `batch` is the part of the marking's order that this frame adds, or `None` after the last.
fn draw(func: &Function, marking: &Marking, batch: Option<Range<usize>>) -> Findings {
    let mut annotator = Annotator::new(func);
    let marked = &marking.order()[..batch.as_ref().map_or(marking.order().len(), |new| new.end)];
    let needed_by = |inst: Inst| marking.reason(inst).and_then(Reason::needed_by);
    let current = batch.as_ref().and_then(|new| needed_by(marked[new.start]));
    let set = |insts: &[Inst]| Mention::series(insts.iter().map(|&inst| mention(func, inst)), ", ");
    let row = |inst: Inst| Part::Row(inst.as_u32());

    for &inst in marked.iter().filter(|&&inst| func.has_inst(inst)) {
        match needed_by(inst) {
            _ if Some(inst) == current => annotator.mark(row(inst), Tone::Attention, "current"),
            Some(_) => annotator.mark(row(inst), Tone::Good, "live"),
            None => annotator.mark(row(inst), Tone::Info, "root"),
        }
    }
    if let Some(current) = current {
        annotator.explain(
            Tone::Attention,
            "current",
            say!("Taken off the worklist: {current}", current = set(&[current])),
        );
    }
    annotator.explain(Tone::Info, "root", say!("Live in any case"));
    annotator.explain(Tone::Good, "live", say!("Needed by another marked instruction"));
    match batch {
        Some(new) => {
            let taken = marked.iter().position(|&inst| Some(inst) == current);
            let waiting = set(&marked[taken.map_or(0, |index| index + 1)..]);
            annotator.remark(say!("Worklist: {waiting}", waiting));
            annotator.found.focus = Some(row(marked[new.start]));
        }
        None => {
            let dead: Vec<Inst> = dead_insts(func, marking).collect();
            dead.iter().for_each(|&inst| annotator.mark(row(inst), Tone::Bad, "dead"));
            let legend = say!("Still to be removed: {dead}", dead = set(&dead));
            annotator.explain(Tone::Bad, "dead", legend);
        }
    }
    annotator.found
}
