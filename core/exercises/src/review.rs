//! Is all that a lesson's page points to really in the trace?

use phiscope_dataflow::Analysis;
use phiscope_ir::{Function, Value};
use phiscope_judge::RunOn;
use phiscope_lesson::{Exercise, Page, Prose, Style};
use phiscope_link::{Place, StepName, WalkthroughPlace};
use phiscope_llvm::{bare_name, print_block, print_value};
use phiscope_session::Subject;
use phiscope_session::checking::snapshot;
use phiscope_session::dataflow::{Why, flow_of};
use phiscope_session::walkthroughs::Walkthrough;
use serde::{Deserialize, Serialize};

use crate::kinds::{Pose, doubt, find};

/// Asked about the trace of the page's program. The error is the page's first fault. A page
/// with none may still give a doubt, which its author should hear of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    function: Option<String>,
    step: Option<StepName>,
    linked_steps: Vec<Option<StepName>>,
    block: Option<String>,
    phi: Option<String>,
    /// With the id of the analysis that it is about.
    why: Option<(String, String)>,
    walkthrough: Option<WalkthroughPlace>,
    run: Option<RunOn>,
    exercise: Option<Exercise>,
}

impl Review {
    pub fn of(page: &Page) -> Review {
        let Place { step, analysis, block, phi, why, walkthrough, trial, .. } = page.place.clone();
        let analysis = walkthrough.as_ref().map(|place| place.id.clone()).or(analysis);
        let run = (!trial.arguments.is_empty()).then_some(RunOn::Typed {
            arguments: trial.arguments,
            standard_input: trial.input,
            is_stored: true,
        });
        Review {
            function: page.recipe.function.clone(),
            step,
            linked_steps: linked_steps(page).cloned().collect(),
            block,
            phi,
            why: why.map(|why| (analysis.unwrap_or_default(), why)),
            walkthrough,
            run: trial.replay.then_some(RunOn::Counterexample { rewrite: None }).or(run),
            exercise: page.exercise.clone(),
        }
    }

    pub(crate) fn answer(self, subject: &mut Subject) -> Result<Option<String>, String> {
        let outline = subject.outline;
        if let Some(name) = self.function.as_ref().filter(|&name| *name != outline.function) {
            return Err(format!("the program has no function @{name}"));
        }
        if let Some(step) = outline.skipped.first() {
            return Err(format!("{} cannot be applied by hand at {}", step.rule, step.place));
        }
        let step = find(subject, self.step.as_ref())?;
        self.linked_steps.iter().try_for_each(|it| find(subject, it.as_ref()).map(drop))?;
        subject.trace.seek(step);
        self.review_overlay(subject)?;
        if let Some(run) = self.run {
            run.answer(subject.modules, &snapshot(subject.trace)?).map_err(|bad| bad.message)?;
        }
        let Some(exercise) = self.exercise else { return Ok(None) };
        Pose { step: self.step, exercise: exercise.clone(), answer: None }.answer(subject)?;
        Ok(doubt(subject, &exercise))
    }

    fn review_overlay(&self, subject: &Subject) -> Result<(), String> {
        let func = subject.trace.function();
        let is_block = |name: &&String| {
            func.blocks().any(|block| bare_name(&func.context, func.block_name(block)) == **name)
        };
        if let Some(name) = self.block.as_ref().filter(|name| !is_block(name)) {
            return Err(format!("there is no block %{name} at this step"));
        }
        if let Some(name) = self.phi.as_ref().filter(|name| !names(func).contains(name)) {
            return Err(format!("there is no phi {name} at this step"));
        }
        if let Some((id, why)) = &self.why {
            let analysis = Analysis::named(id).ok_or("`why` needs a dataflow analysis")?;
            if analysis.id == "dominators" && self.walkthrough.is_none() {
                return Err("for dominators, `why` needs the walkthrough".into());
            }
            if subject.trace.fault().is_some() {
                return Err("this version is not valid IR".into());
            }
            if Why::read(&flow_of(analysis, &mut subject.trace.clone()), why).is_none() {
                return Err(format!(
                    "`{why}` names nothing at this step. Write it like `in B2: x`"
                ));
            }
        }
        let Some(WalkthroughPlace { ref id, ref variant, frame }) = self.walkthrough else {
            return Ok(());
        };
        let walkthrough =
            Walkthrough::named(id).ok_or(format!("there is no walkthrough `{id}`"))?;
        if !walkthrough.knows(variant) {
            return Err(format!("`form` must be one of {}", walkthrough.variants.join(", ")));
        }
        let frames = walkthrough.open(&mut subject.trace.clone(), variant);
        match frames.map(|frames| frames.last) {
            None => Err("this step has no walkthrough".into()),
            Some(last) if last < frame => Err(format!("this walkthrough has only {last} moves")),
            Some(_) => Ok(()),
        }
    }
}

pub(crate) fn linked_steps(page: &Page) -> impl Iterator<Item = &Option<StepName>> {
    page.all_prose().filter_map(|prose| match prose {
        Prose::Styled(Style::Step(step), _) => Some(step),
        _ => None,
    })
}

/// Every block and value of `func`, as the IR spells it.
pub(crate) fn names(func: &Function) -> Vec<String> {
    let insts = func.blocks().flat_map(|block| func.insts(block)).map(Into::into);
    let values = insts.chain(func.args().map(Value::Arg));
    let blocks = func.blocks().map(|block| print_block(func, block));
    values.map(|value| print_value(func, value)).chain(blocks).collect()
}
