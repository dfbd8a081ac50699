//! A function with its history.

use phiscope_ir::Function;
use phiscope_llvm::{print_block, print_value};
use phiscope_rules::{Entity, Step};

use crate::Pipeline;

/// Holds one copy of the function, and moves it between states by undoing and redoing steps.
/// State 0 is before any step, and state `n` is just after `steps()[n - 1]`.
pub struct Trace {
    func: Function,
    steps: Vec<Step>,
    position: usize,
    complete: bool,
}

impl Trace {
    /// Runs `pipeline` to its end. The trace is left at the last state.
    pub fn record(mut func: Function, pipeline: &Pipeline) -> Trace {
        let mut steps = Vec::new();
        let complete = pipeline.run_explained(&mut func, &mut |_, step| steps.push(step)).is_ok();
        Trace { func, position: steps.len(), steps, complete }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// False if the pipeline was stopped at [`MOST_STEPS`](crate::MOST_STEPS).
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The function in the current state.
    pub fn function(&self) -> &Function {
        &self.func
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Goes to state `position`, or to the last one if there are fewer.
    pub fn seek(&mut self, position: usize) {
        while self.position > position {
            self.position -= 1;
            self.steps[self.position].record.undo(&mut self.func);
        }
        while self.position < position.min(self.steps.len()) {
            self.steps[self.position].record.redo(&mut self.func);
            self.position += 1;
        }
    }
}

/// Where `step` applied, by name: `%x`, `%pred→%block`, or nothing for the whole function.
pub fn place_name(func: &Function, step: &Step) -> String {
    let name = |entity: &Entity| match *entity {
        Entity::Block(block) => print_block(func, block),
        Entity::Value(value) => print_value(func, value),
    };
    step.place.iter().map(name).collect::<Vec<_>>().join("→")
}
