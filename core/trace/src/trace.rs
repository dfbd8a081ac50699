//! A function with its history.

use std::ops::Range;
use std::rc::Rc;

use phiscope_analysis::{Analyses, Analysis, CostModel};
use phiscope_explain::simple::{shown_block, shown_value};
use phiscope_ir::{Editor, Function, Lowering, Span};
use phiscope_llvm::{print_block, print_value};
use phiscope_rules::{
    BY_HAND, Cause, ConditionKind, Driver, Entity, Explanation, Heading, Limits, Pass, Rule, Step,
    inline, lower, rule_named, rules,
};
use rustc_hash::FxHashMap;

use crate::why::misses_of;
use crate::{Choice, Miss, NoCommand, Pipeline, TooManySteps, naming};

/// A trace keeps about a kilobyte for each step, so it stops sooner than a run that keeps none.
pub const MAX_KEPT_STEPS: usize = 200_000;
pub const MAX_KEPT_EDITS: usize = 10_000_000;

/// Holds one copy of the function, and moves it between states by undoing and redoing steps.
/// State 0 is before any step, and state `n` is just after `steps()[n - 1]`.
#[derive(Clone)]
pub struct Trace {
    pub(crate) func: Function,
    steps: Vec<Step>,
    position: usize,
    stopped: Option<TooManySteps>,
    /// The source behind each of the first steps, which lower it.
    lowered: Vec<Span>,
    analyses: Analyses,
    /// If the steps are imported, the version that state 0 is.
    pub(crate) first_version: usize,
}

impl Trace {
    /// A trace with no steps yet.
    pub fn new(func: Function) -> Trace {
        let (steps, lowered, analyses) = Default::default();
        Trace { func, steps, position: 0, stopped: None, lowered, analyses, first_version: 0 }
    }

    /// Runs `pipeline` to its end. The trace is left at the last state.
    pub fn record(func: Function, pipeline: &Pipeline) -> Trace {
        let mut trace = Trace::new(func);
        trace.resume(pipeline);
        trace
    }

    /// As [`Trace::record`], for a function just read from the text that `lowering` describes.
    /// It is linked to its source. If the pipeline begins with `lower`, so do the steps.
    pub fn record_lowered(func: Function, lowering: &Lowering, pipeline: &Pipeline) -> Trace {
        let mut trace = Trace::of_lowering(func, lowering, pipeline);
        trace.resume(pipeline);
        trace
    }

    /// The part of [`Trace::record_lowered`] before any pass runs, at its first state.
    pub fn of_lowering(mut func: Function, lowering: &Lowering, pipeline: &Pipeline) -> Trace {
        func.link_to_source(lowering);
        let shown = if pipeline.shows_lowering() { &lowering.steps[..] } else { &[] };
        let steps = if shown.is_empty() { Vec::new() } else { lower::steps(&mut func, lowering) };
        let lowered = shown.iter().map(|step| step.span).collect();
        Trace { steps, lowered, ..Trace::new(func) }
    }

    /// The source that each of the first steps lowers. The state after them is the whole function.
    pub fn lowered_spans(&self) -> &[Span] {
        &self.lowered
    }

    /// Forgets the steps after the current state.
    pub fn cut(&mut self) {
        self.steps.truncate(self.position);
        self.lowered.truncate(self.position);
    }

    /// Runs `pipeline`, from its first pass, on the current state. Its steps replace any that
    /// followed, and the trace is left at the last.
    pub fn resume(&mut self, pipeline: &Pipeline) {
        // A pass would take a placeholder for a real `unreachable`.
        self.seek(self.position.max(self.lowered.len()));
        self.cut();
        if self.fault().is_some() {
            return;
        }
        let keep = &mut |_: &Function, step| self.steps.push(step);
        let mut driver = Driver::new(&mut self.func, Some(keep));
        driver.limits = Limits { steps: MAX_KEPT_STEPS, edits: MAX_KEPT_EDITS };
        self.stopped = pipeline.drive(driver).err();
        self.position = self.steps.len();
    }

    /// Makes one step by hand from the current state, in place of any that followed. With `force`
    /// it is made even if the rule refuses, where it can be. If it cannot, nothing changes.
    pub fn apply(&mut self, choice: Choice, pipeline: &Pipeline, force: bool) -> bool {
        let mut made = None;
        if self.can_be_rewritten() && choice.site.exists(&self.func) {
            let options = pipeline.options_for(choice.rule);
            Driver::new(&mut self.func, Some(&mut |_, step| made = Some(step))).run_by_hand(
                choice.rule,
                choice.site,
                &options,
                force,
            );
        }
        made.map(|step| self.push(step)).is_some()
    }

    /// Makes a step that no rule finds. `make` edits, and then says what it did.
    pub fn narrate(
        &mut self,
        pass: &'static str,
        heading: Heading,
        make: impl FnOnce(&mut Editor) -> Explanation,
    ) {
        let mut editor = Editor::new(&mut self.func);
        let Explanation { reason, spotlight } = make(&mut editor);
        let (cause, record) = (Cause::Narration(heading), editor.finish());
        self.push(Step { pass, cause, place: Vec::new(), reason, spotlight, record });
    }

    /// Whether the current state is a whole and valid function, as rules need.
    pub fn can_be_rewritten(&self) -> bool {
        self.position >= self.lowered.len() && self.fault().is_none()
    }

    /// Keeps a step that was just made from the current state, in place of any that followed.
    pub(crate) fn push(&mut self, step: Step) {
        self.cut();
        self.steps.push(step);
        self.position += 1;
    }

    /// The rules that nearly apply in the current state: see [`why_not`](crate::why_not).
    pub fn why_not(
        &self,
        pipeline: &Pipeline,
        about: impl IntoIterator<Item = Entity>,
    ) -> Vec<Miss> {
        self.misses(rules(), pipeline, &Vec::from_iter(about))
    }

    /// The places where one rule nearly applies, even if another is stopped there for the same reason.
    pub fn why_not_rule(&self, pipeline: &Pipeline, id: &str) -> Vec<Miss> {
        self.misses(rule_named(id).into_iter(), pipeline, &[])
    }

    fn misses(
        &self,
        rules: impl Iterator<Item = (&'static Pass, &'static Rule)>,
        pipeline: &Pipeline,
        about: &[Entity],
    ) -> Vec<Miss> {
        if !self.can_be_rewritten() {
            return Vec::new();
        }
        let next = self.steps.get(self.position);
        // After a step by hand the passes are waiting, not finished.
        let is_waiting = self.steps.last().is_some_and(|step| step.pass == BY_HAND);
        let mut misses =
            misses_of(rules, &self.func, pipeline, next, next.is_none() && !is_waiting, about);
        let mut coming = FxHashMap::default();
        for (index, step) in self.steps.iter().enumerate().skip(self.position).rev() {
            coming
                .extend(step.matched().map(|matched| ((matched.rule.id, matched.site), index + 1)));
        }
        for miss in &mut misses {
            if let Some(&number) = coming.get(&(miss.rule.id, miss.site)) {
                miss.happens_at(number);
            }
        }
        misses.sort_by_key(Miss::rank);
        misses
    }

    /// The `opt` command that shows where the pass of `steps()[index]` ends.
    pub fn opt_command(
        &self,
        pipeline: &Pipeline,
        index: usize,
        is_fragment: bool,
    ) -> Result<String, NoCommand> {
        if self.steps[..=index].iter().any(|step| step.imported().is_some()) {
            return Err("opt cannot repeat steps that were imported.".into());
        }
        let Some(matched) = self.steps[index].matched() else {
            return Err("opt starts from IR, so it does not lower the source.".into());
        };
        if self.steps[..=index].iter().any(|step| step.pass == BY_HAND) {
            return Err("opt cannot repeat steps that were chosen by hand.".into());
        }
        pipeline.opt_command(&self.func, matched.pass_index, is_fragment)
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The step that led to the current state.
    pub fn last_step(&self) -> Option<&Step> {
        self.steps[..self.position].last()
    }

    /// The state in which the pass of `steps()[index]` began.
    pub fn start_of_pass(&self, index: usize) -> usize {
        let earlier = self.steps[..index].iter().rev();
        index - earlier.take_while(|step| run_of(step) == run_of(&self.steps[index])).count()
    }

    /// The indices of the steps of each run of a pass that took any. So a range starts at the state
    /// before its pass, and ends at the state after it.
    pub fn passes(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let runs = self.steps.chunk_by(|step, next| run_of(step) == run_of(next));
        runs.map(|run| {
            end += run.len();
            end - run.len()..end
        })
        .collect()
    }

    /// From now on, sentences about the function use the names of the Simple notation. Call it again
    /// after adding steps.
    pub fn name_variables(&mut self) {
        let position = self.position;
        self.func.source_names = Some(Rc::new(naming::name_variables(self)));
        self.seek(position);
    }

    /// A copy of the function in the current state, with the names of the Simple notation.
    pub fn named_function(&mut self) -> Function {
        if self.func.source_names.is_some() {
            return self.func.clone();
        }
        self.name_variables();
        let source_names = self.func.source_names.take();
        let mut func = self.func.clone();
        func.source_names = source_names;
        func
    }

    /// The `A` of the function in the current state.
    pub fn analysis<A: Analysis>(&self) -> Rc<A> {
        self.analyses.get(&self.func)
    }

    /// Set if the pipeline was stopped at [`MAX_KEPT_STEPS`] or [`MAX_KEPT_EDITS`].
    pub fn was_stopped(&self) -> Option<TooManySteps> {
        self.stopped
    }

    /// The function in the current state.
    pub fn function(&self) -> &Function {
        &self.func
    }

    pub fn into_function(self) -> Function {
        self.func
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

/// Tells apart two runs of one pass.
fn run_of(step: &Step) -> (&'static str, Option<usize>) {
    let version = step.imported().map(|imported| imported.versions[1]);
    (step.pass, step.matched().map(|matched| matched.pass_index).or(version))
}

/// Where `step` applied, by name: `%x`, `%pred→%block`, or nothing for the whole function.
pub fn place_name(func: &Function, step: &Step) -> String {
    name_of_place(func, &step.place)
}

/// The same with the names of the function's notation.
pub fn shown_place(func: &Function, step: &Step) -> String {
    let name = |entity: &Entity| match *entity {
        Entity::Block(block) => shown_block(func, block),
        Entity::Value(value) => shown_value(func, value),
    };
    step.place.iter().map(name).collect::<Vec<_>>().join("→")
}

pub(crate) fn name_of_place(func: &Function, place: &[Entity]) -> String {
    let name = |entity: &Entity| match *entity {
        Entity::Block(block) => print_block(func, block),
        Entity::Value(value) => print_value(func, value),
    };
    place.iter().map(name).collect::<Vec<_>>().join("→")
}

/// If `step` inlined a call, the body that it copied. `before` is the function before the step.
pub fn inlined_body(before: &Function, step: &Step) -> Option<Rc<Function>> {
    Some(inline::visit_of(before, step)?.callee.clone())
}

/// A warning for a step that weighed costs on a target whose costs we do not have.
pub fn cost_caveat(func: &Function, step: &Step) -> Option<String> {
    let weighed =
        step.checks().iter().any(|check| check.condition.kind == ConditionKind::Profitable);
    (weighed && CostModel::of(func) == CostModel::Other).then(|| {
        format!(
            "Costs here follow LLVM's generic model. For {}, LLVM has costs of its own and may decide differently.",
            func.context.triple
        )
    })
}
