//! One frame of a walkthrough.

use phiscope_link::WalkthroughPlace;
use phiscope_scene::{Scene, Show, Stage};
use phiscope_trace::Trace;
use serde::{Deserialize, Serialize};

use crate::findings::Findings;
use crate::stepper::Stepper;
use crate::walkthroughs::{Frames, Telling, Walkthrough};
use crate::wording::{Piece, pieces};

/// Asks for a frame of a walkthrough of the step on show, or for its last if it has fewer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WalkthroughAt {
    pub place: WalkthroughPlace,
    /// A fact that was clicked. Its explanation takes the place of the frame's own marks.
    pub why: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WalkthroughFrame {
    /// What the algorithm is run on, as the IR spells it.
    pub subject: String,
    pub variant: String,
    pub frame: usize,
    pub last: usize,
    pub title: String,
    pub concept: Option<String>,
    pub reason: Vec<Piece>,
    /// At rest if the move changed no instruction. `None` if no move does, so that the graph stays
    /// as the step left it.
    pub show: Option<Show>,
    pub findings: Findings,
}

/// The walkthrough that was last asked about.
pub(crate) struct CachedWalkthrough {
    /// The step that it was opened from, its id and its variant.
    key: (usize, &'static str, String),
    pub(super) frames: Frames,
    /// For its edits.
    stage: Option<Stage>,
}

impl WalkthroughAt {
    pub(crate) fn answer(self, stepper: &mut Stepper) -> Option<WalkthroughFrame> {
        let WalkthroughPlace { id, variant, frame } = self.place;
        let (walkthrough, Stepper { stage, trace, walkthrough: open, .. }) =
            (Walkthrough::named(&id)?, stepper);
        let key = (trace.position(), walkthrough.id, walkthrough.variant(&variant));
        if open.as_ref().is_none_or(|open| open.key != key) {
            *open = Some(CachedWalkthrough::open(walkthrough, &variant, stage, trace)?);
        }
        Some(open.as_mut()?.frame(trace, frame, self.why.as_deref()))
    }
}

impl CachedWalkthrough {
    /// `None` if the trace's current step does not offer it.
    pub(super) fn open(
        walkthrough: Walkthrough,
        variant: &str,
        stage: &Stage,
        trace: &mut Trace,
    ) -> Option<CachedWalkthrough> {
        let key = (trace.position(), walkthrough.id, walkthrough.variant(variant));
        let mut frames = walkthrough.open(trace, variant)?;
        let stage = frames.edits.as_mut().map(|edits| stage.for_detour(edits));
        Some(CachedWalkthrough { key, stage, frames })
    }

    /// `trace` is the one that it was opened from.
    pub(super) fn frame(
        &mut self,
        trace: &Trace,
        frame: usize,
        why: Option<&str>,
    ) -> WalkthroughFrame {
        let Frames { subject, last, edits, tell, .. } = &mut self.frames;
        let frame = frame.min(*last);
        let show =
            self.stage.as_mut().zip(edits.as_mut()).map(|(stage, edits)| show(stage, edits, frame));
        let trace = edits.as_ref().unwrap_or(trace);
        let Telling { title, concept, reason, findings } = tell(trace, frame, why);
        WalkthroughFrame {
            subject: subject.clone(),
            variant: self.key.2.clone(),
            frame,
            last: *last,
            title,
            concept,
            reason: pieces(&reason, trace.function()),
            show,
            findings,
        }
    }
}

/// Leaves `edits` at `frame`.
fn show(stage: &mut Stage, edits: &mut Trace, frame: usize) -> Show {
    fn texts(scene: &Scene) -> impl Iterator<Item = (u32, &str)> {
        let digests = scene.blocks.iter().map(|block| (block.digest, ""));
        scene.placed_rows().map(|(row, _)| (0, &*row.full_text)).chain(digests)
    }
    if frame == 0 {
        return Show::Rest(stage.scene(edits, 0));
    }
    let transition = stage.transition(edits, frame);
    if texts(&transition.before).eq(texts(&transition.after)) {
        Show::Rest(transition.after)
    } else {
        Show::Forward(transition.into())
    }
}
