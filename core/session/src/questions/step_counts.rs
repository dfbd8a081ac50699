//! How many steps the passes take in the text's other functions.

use phiscope_judge::Modules;
use serde::{Deserialize, Serialize};

use crate::imported;
use crate::stepper::Stepper;

/// The functions to count, by their places in the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountSteps(pub Vec<usize>);

impl CountSteps {
    /// `None` for a function that cannot be read, or is past the limit on steps.
    pub(super) fn answer(self, Stepper { home, pipeline, .. }: &mut Stepper) -> Vec<Option<usize>> {
        let count = |index: usize| match &*home.modules {
            Modules::One(module) => {
                let mut func = module.function(index).ok()?;
                home.callees.show_to(&mut func);
                pipeline.run(&mut func).ok()
            }
            Modules::Imported(import) => {
                let mut trace = imported::trace(import, &home.functions[index].name).ok()?;
                trace.continue_import(pipeline);
                trace.was_stopped().is_none().then(|| trace.steps().len())
            }
        };
        self.0.into_iter().map(count).collect()
    }
}
