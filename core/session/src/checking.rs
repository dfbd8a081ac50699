//! Runs and verdicts, which take two workers. The engine has the trace, and prepares a case from
//! it. The checker's worker, a [`Judge`](phiscope_judge::Judge), answers the case.

use std::rc::Rc;

use phiscope_ir::Function;
use phiscope_judge::{
    BadInput, Case, CheckRewrite, CheckStep, Comparison, ComparisonKind, Happening, Judgement,
    Path, Question, RunOn, RunReport, Snapshot, Suggest, Suggestions,
};
use phiscope_link::Settings;
use phiscope_scene::tour::{EdgeCounts, Move};
use phiscope_scene::{Scene, Stage};
use phiscope_trace::{Pipeline, Step, Trace, inlined_body};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::protocol::{decode, encode};
use crate::stepper::Stepper;

/// Ties a question for the checker to the type of its answer.
pub trait AskChecker {
    type Answer;

    /// What to ask the engine first.
    fn prepare(self) -> Prepare;

    /// Puts together the checker's `reply` and the scenes that the engine drew.
    fn conclude(reply: &[u8], scenes: Scenes) -> Self::Answer;
}

/// For each run, the graph that it goes through. `None` is the graph that is on show already.
pub type Scenes = [Option<Rc<Scene>>; 2];

/// Asks the engine for all that the checker needs to answer a question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prepare(Question);

#[derive(Serialize, Deserialize)]
pub struct Prepared {
    /// An encoded [`Case`], which the page passes on without decoding it.
    #[serde(with = "serde_bytes")]
    pub case: Vec<u8>,
    pub scenes: Scenes,
}

/// A run as the graph shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub report: RunReport,
    /// `None` if it is the one that the graph has already.
    pub scene: Option<Rc<Scene>>,
    /// One for each part of the report's path, which they replace.
    pub moves: Rc<[Move]>,
}

impl Prepare {
    pub(crate) fn answer(self, Stepper { home, trace, stage, .. }: &mut Stepper) -> Prepared {
        let Prepare(question) = self;
        if let Question::Suggest(_) = question {
            trace.seek(trace.position().max(first_whole_state(trace)));
        }
        let (position, snapshot) = (trace.position(), snapshot(trace));
        let function = trace.function();
        let before = snapshot.as_ref().ok().and_then(|snapshot| snapshot.before.as_ref());
        let modules =
            [before.unwrap_or(function), function].map(|func| home.modules.number_of(func));
        let comparison = match (&question, &snapshot) {
            // The checker reports an edit that cannot be read.
            (Question::RunOn(run), Ok(snapshot)) => {
                let is_valid = snapshot.fault.is_none();
                run.comparison(home.module(&snapshot.function), snapshot).ok().filter(|_| is_valid)
            }
            _ => None,
        };
        let scenes = match comparison.flatten() {
            None => [None, None],
            Some(Comparison { kind: ComparisonKind::Step, .. }) => {
                [Some(stage.scene(trace, trace.position() - 1)), None]
            }
            Some(Comparison { functions, .. }) => {
                functions.map(|func| Some(scene_of(func, stage.settings())))
            }
        };
        trace.seek(position);
        let additions = home.modules.additions(trace.function());
        let case = Case { question, snapshot, modules, additions };
        Prepared { case: encode(&case), scenes }
    }
}

/// The steps before it lower C, and leave only part of a function.
pub fn first_whole_state(trace: &Trace) -> usize {
    trace.lowered_spans().len()
}

pub fn require_whole(trace: &Trace) -> Result<(), String> {
    match first_whole_state(trace) {
        whole if trace.position() < whole => {
            Err(format!("the function is still being lowered, and is complete at step {whole}"))
        }
        _ => Ok(()),
    }
}

/// The state that `trace` is at, where it is left.
pub fn snapshot(trace: &mut Trace) -> Result<Snapshot, String> {
    require_whole(trace)?;
    let position = trace.position();
    let before = (position > first_whole_state(trace)).then(|| {
        trace.seek(position - 1);
        trace.function().clone()
    });
    trace.seek(position);
    let imported = trace.last_step().and_then(Step::imported).map(|imported| imported.versions);
    let step = before.as_ref().zip(trace.last_step());
    let inlined =
        step.and_then(|(before, step)| inlined_body(before, step)).map(Rc::unwrap_or_clone);
    let fault = trace.fault().cloned();
    Ok(Snapshot { function: trace.function().clone(), before, inlined, imported, fault })
}

fn scene_of(func: Function, settings: Settings) -> Rc<Scene> {
    let mut alone = Trace::record(func, &Pipeline::default());
    Stage::with_settings(&mut alone, settings).scene(&mut alone, 0)
}

fn decoded<Answer: DeserializeOwned>(reply: &[u8]) -> Answer {
    decode(reply).expect("`AskChecker` names its type")
}

macro_rules! answered_without_scenes {
    ($($question:ident => $answer:ty,)*) => {$(
        impl AskChecker for $question {
            type Answer = $answer;

            fn prepare(self) -> Prepare {
                Prepare(Question::$question(self))
            }

            fn conclude(reply: &[u8], _: Scenes) -> $answer {
                decoded(reply)
            }
        }
    )*};
}

answered_without_scenes! {
    Suggest => Suggestions,
    CheckStep => Option<Judgement>,
    CheckRewrite => Result<Judgement, String>,
}

impl AskChecker for RunOn {
    type Answer = Result<Vec<Run>, BadInput>;

    fn prepare(self) -> Prepare {
        Prepare(Question::RunOn(self))
    }

    fn conclude(reply: &[u8], scenes: Scenes) -> Self::Answer {
        let draw = |(mut report, scene): (RunReport, _)| {
            let moves = moves_along(std::mem::take(&mut report.path));
            Run { report, scene, moves }
        };
        let runs = decoded::<Result<Vec<RunReport>, BadInput>>(reply)?;
        Ok(runs.into_iter().zip(scenes).map(draw).collect())
    }
}

fn moves_along(Path { happenings, totals, stop }: Path) -> Rc<[Move]> {
    let mut moves: Vec<Move> = happenings.into_iter().map(move_of).collect();
    if let Some(edges) = totals {
        let mut totals = EdgeCounts::new();
        for edge in edges {
            *totals.entry((edge.from.as_u32(), edge.to.as_u32())).or_default() += edge.count;
        }
        moves.push(Move::Skipped { totals });
    }
    moves.extend(stop.map(|(inst, is_fault)| Move::Stopped { row: inst.as_u32(), is_fault }));
    moves.into()
}

fn move_of(happening: Happening) -> Move {
    match happening {
        Happening::Ran { inst, value } => Move::Ran { row: inst.as_u32(), value },
        Happening::Moved { from, to, phis, .. } => Move::Took {
            from: from.as_u32(),
            to: to.as_u32(),
            phis: phis.into_iter().map(|entry| (entry.phi.as_u32(), entry.value)).collect(),
        },
    }
}
