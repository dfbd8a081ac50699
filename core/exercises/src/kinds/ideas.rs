//! Finds the exercises that are worth asking about a program.

use phiscope_analysis::{Analyses, Frontiers};
use phiscope_ir::{Block, DominatorTree, Function};
use phiscope_judge::interpreter;
use phiscope_lesson::{Exercise, Goal};
use phiscope_link::{SsaForm, StepName};
use phiscope_llvm::bare_name;
use phiscope_session::Subject;
use phiscope_session::checking::first_whole_state;
use phiscope_session::walkthroughs::Walkthrough;
use serde::{Deserialize, Serialize};

use super::variable::{Variable, slots};
use super::{dataflow, instruction_count, next_move, require_small, set};

/// How many variables, phis and frontiers are proposed.
const MAX_OF_A_KIND: usize = 4;
/// How many moves of each walkthrough [`Practice`] asks about.
const MOVES_OF_A_PASS: usize = 2;

/// The exercises that can be set at the step on show, the most rewarding of each kind first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ideas;

/// One exercise of each kind that the function allows, each at a step that suits it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Practice;

/// A series of dataflow exercises on the function before any pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataflowPractice;

/// The kind and the analysis of each exercise of a [`DataflowPractice`].
const DATAFLOW_SERIES: [(&str, &str); 7] = [
    ("gen-kill", "liveness"),
    ("round", "liveness"),
    ("gen-kill", "reaching-definitions"),
    ("set", "reaching-definitions"),
    ("gen-kill", "available-expressions"),
    ("set", "available-expressions"),
    ("value", "constants"),
];

/// The analysis that [`Practice`] prefers for each kind, so that it asks about several.
const PREFERRED_ANALYSES: [(&str, &str); 4] = [
    ("gen-kill", "reaching-definitions"),
    ("round", "liveness"),
    ("set", "available-expressions"),
    ("value", "constants"),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// `None` is the whole function before any pass.
    pub step: Option<StepName>,
    pub exercise: Exercise,
}

impl Ideas {
    pub(crate) fn answer(self, subject: &mut Subject) -> Vec<Proposal> {
        let (trace, position) = (&*subject.trace, subject.trace.position());
        if !trace.can_be_rewritten() || require_small(trace.function()).is_err() {
            return Vec::new();
        }
        let step =
            (position > first_whole_state(trace)).then(|| subject.outline.bookmark(position));
        let mut exercises = about_phis(trace.function());
        exercises.extend(frontiers(trace.function()));
        exercises.extend(run(subject));
        exercises.extend([
            Exercise::NextRule,
            Exercise::Write(goal(subject)),
            Exercise::Smallest { blocks: None },
        ]);
        exercises.retain(|exercise| set(subject, exercise).is_ok());
        exercises.extend(next_move::ideas(subject.trace, MAX_OF_A_KIND));
        exercises.extend(dataflow::ideas(subject.trace));
        exercises.into_iter().map(|exercise| Proposal { step: step.clone(), exercise }).collect()
    }
}

impl Practice {
    pub(crate) fn answer(self, subject: &mut Subject) -> Vec<Proposal> {
        let whole = first_whole_state(subject.trace);
        let later = subject.outline.steps[whole..].iter();
        let in_ssa = whole + later.take_while(|step| step.pass == "mem2reg").count();
        let [early, late] = [whole, in_ssa].map(|state| {
            subject.trace.seek(state);
            Ideas.answer(subject)
        });
        // Phis are placed before mem2reg. The rest is easier to read after it.
        let pick = |kind: &str| {
            let (first, second) = match kind {
                "frontier" | "phi-blocks" | "phi-entries" => (&early, &late),
                _ => (&late, &early),
            };
            first.iter().chain(second).find(|it| it.exercise.kind() == kind).cloned()
        };
        let kinds =
            ["frontier", "phi-blocks", "phi-entries", "result", "next-rule", "smallest", "write"];
        // Dataflow is taught on variables that are assigned more than once.
        let pick_dataflow = |(kind, analysis)| {
            let of_any_analysis = || early.iter().find(|it| it.exercise.kind() == kind).cloned();
            find_dataflow(&early, kind, analysis).or_else(of_any_analysis)
        };
        let dataflow = PREFERRED_ANALYSES.into_iter().filter_map(pick_dataflow);
        kinds.into_iter().filter_map(pick).chain(dataflow).chain(moves_of_passes(subject)).collect()
    }
}

/// Questions about the first walkthrough of each pass that has one.
fn moves_of_passes(subject: &mut Subject) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for steps in subject.trace.passes() {
        let has_walkthrough = |&number: &usize| {
            subject.trace.seek(number);
            Walkthrough::offered(subject.trace).is_some()
        };
        let Some(number) = (steps.start + 1..=steps.end).find(has_walkthrough) else { continue };
        if subject.trace.can_be_rewritten() && require_small(subject.trace.function()).is_ok() {
            let step = Some(subject.outline.bookmark(number));
            let exercises = next_move::ideas(subject.trace, MOVES_OF_A_PASS).into_iter();
            proposals.extend(exercises.map(|exercise| Proposal { step: step.clone(), exercise }));
        }
    }
    proposals
}

impl DataflowPractice {
    pub(crate) fn answer(self, subject: &mut Subject) -> Vec<Proposal> {
        subject.trace.seek(first_whole_state(subject.trace));
        let exercises = dataflow::ideas(subject.trace).into_iter();
        let ideas = Vec::from_iter(exercises.map(|exercise| Proposal { step: None, exercise }));
        let pick = |(kind, analysis)| find_dataflow(&ideas, kind, analysis);
        DATAFLOW_SERIES.into_iter().filter_map(pick).collect()
    }
}

fn find_dataflow(ideas: &[Proposal], kind: &str, analysis: &str) -> Option<Proposal> {
    let is_wanted = |Proposal { exercise, .. }: &&Proposal| {
        exercise.kind() == kind && matches!(exercise, Exercise::Dataflow(id, _) if id == analysis)
    };
    ideas.iter().find(is_wanted).cloned()
}

fn label(func: &Function, block: Block) -> String {
    bare_name(&func.context, func.block_name(block)).into_owned()
}

fn about_phis(func: &Function) -> Vec<Exercise> {
    let form = SsaForm::Pruned;
    let promoted =
        |(_, name): (_, String)| Some((Variable::named(func, &name, form).ok()?.phis, name));
    let mut variables: Vec<_> = slots(func).filter_map(promoted).collect();
    variables.sort_by_key(|(phis, _)| std::cmp::Reverse(phis.len()));
    let placings =
        variables.iter().map(|(_, name)| Exercise::PhiBlocks { variable: name.clone(), form });
    let entries = variables.iter().flat_map(|(phis, name)| {
        let variable = name.clone();
        phis.iter().map(move |phi| Exercise::PhiEntries {
            variable: variable.clone(),
            block: label(func, phi.0),
        })
    });
    placings.take(MAX_OF_A_KIND).chain(entries.take(MAX_OF_A_KIND)).collect()
}

fn frontiers(func: &Function) -> impl Iterator<Item = Exercise> {
    let analyses = Analyses::default();
    let (tree, frontiers) = (analyses.get::<DominatorTree>(func), analyses.get::<Frontiers>(func));
    let mut blocks = tree.subtree(func.entry())[1..].to_vec();
    blocks.sort_by_key(|&it| std::cmp::Reverse((frontiers.of(it).len(), tree.subtree(it).len())));
    blocks.truncate(MAX_OF_A_KIND);
    blocks.into_iter().map(|block| Exercise::Frontier { block: label(func, block) })
}

/// The last of the Run tab's suggestions that has a result. The first tend to skip every loop.
fn run(subject: &Subject) -> Option<Exercise> {
    let mut interpreter = interpreter(subject.module(), "");
    let prepared = interpreter.prepare(subject.trace.function().clone().into());
    let inputs = interpreter.suggest(&prepared).into_iter().rev();
    inputs.map(|arguments| Exercise::Result { arguments }).find(|it| set(subject, it).is_ok())
}

/// To do as well as the passes go on to.
fn goal(subject: &Subject) -> Goal {
    let mut trace = subject.trace.clone();
    trace.seek(usize::MAX);
    let (now, end) = (subject.trace.function(), trace.function());
    match end.blocks().count() {
        blocks if blocks < now.blocks().count() => {
            Goal { max_blocks: Some(blocks), ..Goal::default() }
        }
        _ => Goal { max_instructions: Some(instruction_count(end)), ..Goal::default() },
    }
}
