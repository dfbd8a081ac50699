//! Walkthroughs: an algorithm shown one move at a time, as a course teaches it.
//!
//! A walkthrough hangs on a step, and is then a module here and a line in [`OF_STEPS`]. Or it hangs
//! on a state, as each dataflow analysis does. Every frame has the same form: a sentence, perhaps
//! some edits, and [`Findings`]. So the page, links and lessons show any of them.

pub(crate) mod dataflow;
mod global_numbering;
mod inlining;
mod lazy_code_motion;
mod mark_and_sweep;
mod moves;
mod replay;
mod sccp;
mod slices;
pub mod ssa_construction;
mod value_tables;

use phiscope_dataflow::Analysis;
use phiscope_explain::Sentence;
use phiscope_ir::Function;
use phiscope_link::WalkthroughPlace;
use phiscope_trace::Trace;

use crate::findings::{Annotator, Findings};

static OF_STEPS: &[Walkthrough] = &[
    ssa_construction::WALKTHROUGH,
    slices::WALKTHROUGH,
    mark_and_sweep::WALKTHROUGH,
    global_numbering::WALKTHROUGH,
    value_tables::scoped::WALKTHROUGH,
    value_tables::local::WALKTHROUGH,
    sccp::WALKTHROUGH,
    lazy_code_motion::WALKTHROUGH,
    inlining::WALKTHROUGH,
    moves::WALKTHROUGH,
];

#[derive(Clone, Copy)]
pub struct Walkthrough {
    /// Links hold this, so it never changes.
    pub id: &'static str,
    /// The ways in which it can run. The first is the default. Links hold these too.
    pub variants: &'static [&'static str],
    /// Words that can be added to a variant, as in `worklist+bits`.
    pub switches: &'static [&'static str],
    /// Whether it can be opened from the trace's current state, or from the step that led there.
    pub is_offered: fn(&Trace) -> bool,
    /// Runs the algorithm in one of its variants. It may leave the trace at any state.
    pub run: fn(&mut Trace, id: &str, variant: &str) -> Option<Frames>,
}

/// Frame 0 introduces the algorithm, and frame `n` shows its move `n`.
pub struct Frames {
    /// What the algorithm is run on, as the IR spells it.
    pub subject: String,
    pub last: usize,
    /// A [narrated](Trace::narrate) step for each move, if the algorithm edits the function.
    /// Otherwise every frame shows the state that the walkthrough was opened from.
    pub edits: Option<Trace>,
    pub tell: Tell,
    pub predict: Predict,
}

/// Given the trace at a frame, the frame's number, and any fact that was clicked to ask why. Only
/// the frame on show is asked for, so a long walkthrough opens at once.
pub type Tell = Box<dyn Fn(&Trace, usize, Option<&str>) -> Telling>;

/// Given the function at a frame and the frame's number, a question about the move that comes next.
pub type Predict = Box<dyn Fn(&Function, usize) -> Option<Prediction>>;

/// What an exercise asks of a student who has seen a frame. The next frame explains the answer.
pub struct Prediction {
    pub prompt: Sentence,
    /// Their order must not give the answer away.
    pub options: Vec<Sentence>,
    /// The index of the only option that is right.
    pub right: usize,
}

pub struct Telling {
    pub title: String,
    pub concept: Option<String>,
    pub reason: Sentence,
    pub findings: Findings,
}

impl Telling {
    fn new(title: impl Into<String>, reason: Sentence, annotator: Annotator) -> Telling {
        Telling { title: title.into(), concept: None, reason, findings: annotator.found }
    }
}

impl Frames {
    /// For an algorithm whose moves are the steps of `edits`.
    fn of_edits(
        subject: String,
        (title, introduction): (&'static str, Sentence),
        edits: Trace,
        findings: impl Fn(&Function, usize) -> Findings + 'static,
    ) -> Frames {
        let tell = move |edits: &Trace, frame, _: Option<&str>| {
            let step = edits.last_step();
            Telling {
                title: step.map_or(title, |step| step.heading().title).into(),
                concept: step.map(|step| step.heading().concept.into()),
                reason: step.map_or(&introduction, |step| &step.reason).clone(),
                findings: findings(edits.function(), frame),
            }
        };
        let (last, predict) = (edits.steps().len(), Box::new(|_: &Function, _| None));
        Frames { subject, last, edits: Some(edits), tell: Box::new(tell), predict }
    }

    /// Lets exercises be set on it.
    pub fn predicting(
        self,
        predict: impl Fn(&Function, usize) -> Option<Prediction> + 'static,
    ) -> Frames {
        Frames { predict: Box::new(predict), ..self }
    }

    /// The trace whose current state `frame` shows. `opened_from` is the walkthrough's own step.
    pub fn trace_at<'t>(&'t mut self, opened_from: &'t Trace, frame: usize) -> &'t Trace {
        self.seek(frame);
        self.edits.as_ref().unwrap_or(opened_from)
    }

    pub fn telling_at(&mut self, opened_from: &Trace, frame: usize, why: Option<&str>) -> Telling {
        self.seek(frame);
        (self.tell)(self.edits.as_ref().unwrap_or(opened_from), frame, why)
    }

    pub fn prediction_at(&mut self, opened_from: &Trace, frame: usize) -> Option<Prediction> {
        self.seek(frame);
        let func = self.edits.as_ref().unwrap_or(opened_from).function();
        (frame < self.last).then(|| (self.predict)(func, frame))?
    }

    fn seek(&mut self, frame: usize) {
        if let Some(edits) = &mut self.edits {
            edits.seek(frame);
        }
    }
}

impl Walkthrough {
    /// That of the step which led to the trace's current state.
    pub fn offered(trace: &Trace) -> Option<Walkthrough> {
        OF_STEPS.iter().copied().find(|walkthrough| (walkthrough.is_offered)(trace))
    }

    pub fn named(id: &str) -> Option<Walkthrough> {
        let of_step = OF_STEPS.iter().copied().find(|walkthrough| walkthrough.id == id);
        of_step.or_else(|| Analysis::named(id).map(dataflow::walkthrough))
    }

    pub fn start(self) -> WalkthroughPlace {
        WalkthroughPlace { id: self.id.into(), variant: self.variant(""), frame: 0 }
    }

    /// The variant that `text` names, or else the default, with the switches that it names.
    pub fn variant(&self, text: &str) -> String {
        let is_named = |word: &&&str| text.split('+').any(|part| part == **word);
        let variant = self.variants.iter().find(is_named).or(self.variants.first());
        Vec::from_iter(variant.into_iter().chain(self.switches.iter().filter(is_named)).copied())
            .join("+")
    }

    /// Whether every word of `text` is a variant or a switch.
    pub fn knows(&self, text: &str) -> bool {
        text.split_terminator('+')
            .all(|word| self.variants.contains(&word) || self.switches.contains(&word))
    }

    /// `None` if it cannot be opened from the trace's current state.
    pub fn open(&self, trace: &mut Trace, variant: &str) -> Option<Frames> {
        (self.is_offered)(trace).then(|| (self.run)(trace, self.id, &self.variant(variant)))?
    }
}
