//! A list of passes to run, written as for `opt -passes=`.

mod callees;
mod log_command;
mod nesting;
mod opt;
mod parse;
mod settings;

use std::fmt;

use phiscope_ir::Function;
use phiscope_rules::inline::Callees;
use phiscope_rules::{Driver, Limits, Options, Pass, Rule, Step};

pub use opt::NoCommand;
pub use parse::{PipelineError, with_lowering};
pub use settings::{PRESETS, Preset};

#[derive(Clone, Default)]
pub struct Pipeline {
    lowers: bool,
    imported_steps: Option<usize>,
    invocations: Vec<Invocation>,
}

/// One run of a pass, or of one of its rules.
#[derive(Clone)]
struct Invocation {
    pass: &'static Pass,
    /// Set where the pipeline names one rule of the pass, to run alone.
    only: Option<&'static Rule>,
    options: Options,
}

impl Invocation {
    fn run(&self, driver: &mut Driver) {
        match self.only {
            Some(rule) => driver.run_rule(rule, &self.options),
            None => driver.run_pass(self.pass, &self.options),
        }
    }
}

/// The pipeline was stopped early. The function is valid, but not finished.
#[derive(Clone, Copy, Debug)]
pub struct TooManySteps {
    limit: usize,
    unit: &'static str,
}

impl fmt::Display for TooManySteps {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the passes were stopped at the limit of {} {}", self.limit, self.unit)
    }
}

impl std::error::Error for TooManySteps {}

impl Pipeline {
    pub fn is_empty(&self) -> bool {
        self.invocations.is_empty()
    }

    /// Whether it begins with `lower`, which asks to see the steps that lowered C.
    pub fn shows_lowering(&self) -> bool {
        self.lowers
    }

    /// The `N` of `imported<N>`, which keeps only the first `N` steps of somebody else's passes.
    pub fn imported_steps(&self) -> Option<usize> {
        self.imported_steps
    }

    /// These passes, or else the usual ones, after that many imported steps.
    pub fn after_imported(&self, steps: usize) -> Pipeline {
        let usual = || Pipeline::parse(PRESETS[0].pipeline).expect("a preset is a pipeline");
        let passes = if self.is_empty() { usual() } else { self.clone() };
        Pipeline { imported_steps: Some(steps), ..passes }
    }

    /// Runs the passes without explaining anything, and returns how many steps they took.
    pub fn run(&self, func: &mut Function) -> Result<usize, TooManySteps> {
        self.drive(Driver::new(func, None))
    }

    /// Runs the passes, giving `listener` each step and the function just after it.
    pub fn run_explained(
        &self,
        func: &mut Function,
        listener: &mut dyn FnMut(&Function, Step),
    ) -> Result<usize, TooManySteps> {
        self.drive(Driver::new(func, Some(listener)))
    }

    pub(crate) fn drive(&self, mut driver: Driver) -> Result<usize, TooManySteps> {
        let mut views = Callees::of(driver.func()).map(|all| self.views(all)).unwrap_or_default();
        for (index, invocation) in self.invocations.iter().enumerate() {
            if let Some((_, callees)) = views.pop_front_if(|(at, _)| *at == index) {
                driver.set_callees(callees);
            }
            invocation.run(&mut driver);
        }
        views.into_iter().for_each(|(_, callees)| driver.set_callees(callees));
        let Limits { steps, edits } = driver.limits;
        match driver.steps() {
            made if !driver.is_exhausted() => Ok(made),
            made if made == steps => Err(TooManySteps { limit: steps, unit: "steps" }),
            _ => Err(TooManySteps { limit: edits, unit: "edits" }),
        }
    }
}
