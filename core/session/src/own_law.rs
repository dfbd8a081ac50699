//! The user's own law: giving it to the pipeline, and telling what it did.

use phiscope_rules::own_law::{self, OwnLaw};
use phiscope_trace::Pipeline;

use crate::protocol::OwnLawOutline;
use crate::stepper::Stepper;

/// A text that is no law leaves the pass with nothing to do, so that there is still a trace to show
/// while it is being typed.
pub(crate) fn give(pipeline: &mut Pipeline, text: &str, holds: bool) -> Result<(), String> {
    pipeline.set_law(OwnLaw::default());
    OwnLaw::read(text, holds).map(|law| pipeline.set_law(law))
}

pub(crate) fn outline(read: Result<(), String>, stepper: &Stepper) -> OwnLawOutline {
    let numbered = (1..).zip(stepper.trace.steps());
    let steps = numbered.filter(|(_, step)| step.id() == own_law::NAME).map(|(number, _)| number);
    let mut pipeline = stepper.pipeline.clone();
    let is_left_out = !pipeline.has_pass(&own_law::PASS);
    pipeline.switch_pass(&own_law::PASS, true);
    OwnLawOutline {
        fault: read.err(),
        steps: steps.collect(),
        pipeline: is_left_out.then(|| pipeline.to_string()),
    }
}
