//! How many steps the passes take in the text's other functions.

use phiscope_trace::Trace;
use serde::{Deserialize, Serialize};

use crate::stepper::Stepper;

/// The functions to count, by their places in the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountSteps(pub Vec<usize>);

impl CountSteps {
    /// `None` for a function that cannot be read.
    pub(super) fn answer(self, Stepper { home, pipeline, .. }: &mut Stepper) -> Vec<Option<usize>> {
        let count = |index| {
            let function = home.module.function(index).ok()?;
            Some(Trace::record(function, pipeline).steps().len())
        };
        self.0.into_iter().map(count).collect()
    }
}
