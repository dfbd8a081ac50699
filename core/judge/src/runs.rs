//! Runs of the function on show, and of the version that it is compared with.

use std::rc::Rc;

use phiscope_check::Verdict;
use phiscope_exec::{
    ArgumentError, BufferTable, EdgeCount, Ending, Event, Happening, Input, Interpreter, Options,
    Parameters, Recording, Zeros, mentions_standard_input,
};
use phiscope_ir::{Definitions, Function, Inst, Name, Value};
use phiscope_llvm::{Module, bare_name, print_type, print_value};
use serde::{Deserialize, Serialize};

use crate::parting::parting;
use crate::{Comparison, ComparisonKind, ImportedPass, Modules, Parting, Snapshot};

/// Inputs that take different paths. They are found before any rewrite, so every step has the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestions {
    pub parameters: Vec<Parameter>,
    /// At least one.
    pub inputs: Vec<Vec<String>>,
    /// Whether the function may read its standard input.
    pub reads_input: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub ty: String,
}

/// Runs the function on show, after the version that it is compared with if there is one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RunOn {
    Typed {
        arguments: Vec<String>,
        standard_input: String,
        /// Whether the arguments come from a link, a draft or a lesson, and were not just typed.
        is_stored: bool,
    },
    /// The checker's input on which the two runs differ: those of the step, or of an edit.
    Counterexample { rewrite: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BadInput {
    /// The parameter at fault, if it is one's.
    pub index: Option<usize>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunReport {
    /// Which version of the function this is.
    pub label: String,
    /// Such as `%n = 3`.
    pub arguments: Vec<String>,
    /// What the arguments point to, before the call and after each run of this answer.
    pub memory: Rc<[BufferTable]>,
    pub path: Path,
    /// Before the run, and after each part of its path.
    pub progress: Vec<Progress>,
    pub output: Vec<u8>,
    /// The calls of functions with no body, such as `@log(1, null)`.
    pub effects: Vec<String>,
    /// Such as `returned 21`.
    pub ending: String,
    /// It met undefined behaviour, or is the side of a counterexample that goes wrong.
    pub is_faulty: bool,
    /// Some undef was given a value, so other runs are possible.
    pub made_choices: bool,
    pub ran_out_of_input: bool,
    /// In the replay of an imported step, where this run parts from the other.
    pub parting: Option<Parting>,
}

/// Where control went. Its parts are each of the happenings, and then the other two, if present.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Path {
    pub happenings: Vec<Happening>,
    /// How often each edge was taken, if the run was too long to keep every happening.
    pub totals: Option<Vec<EdgeCount>>,
    /// The instruction at which the run stopped, and whether that was undefined behaviour.
    pub stop: Option<(Inst, bool)>,
}

/// How many instructions have run, bytes been printed and effects been made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub executed: u64,
    pub printed: usize,
    pub effects: usize,
}

impl From<String> for BadInput {
    fn from(message: String) -> BadInput {
        BadInput { index: None, message }
    }
}

impl Suggest {
    pub(crate) fn answer(self, module: &Module, func: &Function) -> Suggestions {
        let parameters = func.args().map(|arg| Parameter {
            name: print_value(func, Value::Arg(arg)),
            ty: print_type(&func.context, func.param(arg).ty),
        });
        let mut interpreter = interpreter(module, "");
        let prepared = interpreter.prepare(func.clone().into());
        let inputs = interpreter.suggest(&prepared);
        let mut insts = func.blocks().flat_map(|block| func.insts(block));
        let makes_calls = insts.any(|inst| func[inst].op.call().is_some());
        let reads_input = makes_calls && mentions_standard_input(module.context());
        Suggestions { parameters: parameters.collect(), inputs, reads_input }
    }
}

impl RunOn {
    /// The two versions that are run, unless the function on show is run alone.
    pub fn comparison(
        &self,
        module: &Module,
        snapshot: &Snapshot,
    ) -> Result<Option<Comparison>, String> {
        let takes_same_input = |Comparison { functions: [old, new], .. }: &Comparison| {
            [old.name, new.name].contains(&snapshot.function.name)
                && old.signature.ty == new.signature.ty
        };
        Ok(match self {
            RunOn::Typed { .. } => Comparison::at(module, snapshot).filter(takes_same_input),
            RunOn::Counterexample { rewrite: None } => Comparison::at(module, snapshot),
            RunOn::Counterexample { rewrite: Some(edit) } => {
                Some(Comparison::of_edit(module, &snapshot.function, edit)?)
            }
        })
    }

    pub fn answer(
        self,
        modules: &Modules,
        snapshot: &Snapshot,
    ) -> Result<Vec<RunReport>, BadInput> {
        snapshot.require_valid()?;
        let (module, on_show) = (modules.of(&snapshot.function), &snapshot.function);
        let comparison = self.comparison(module, snapshot)?;
        let replayed = match self {
            RunOn::Typed { arguments, standard_input, is_stored } => {
                let alone = vec![("This function", on_show)];
                let versions = comparison.as_ref().map_or(alone, versions);
                return run_on(&arguments, is_stored, &standard_input, modules, on_show, &versions);
            }
            RunOn::Counterexample { rewrite: None }
                if let Some(pass) = ImportedPass::of_step(modules, snapshot) =>
            {
                replay_imported(&pass, on_show)
            }
            RunOn::Counterexample { .. } => comparison.and_then(|comparison| {
                let verdict = comparison.verdict(module);
                let own =
                    if let ComparisonKind::Edit(both) = &comparison.kind { both } else { module };
                replay(&comparison, &verdict, &|name| body(own, name))
            }),
        };
        replayed.ok_or_else(|| "no counterexample is known here".to_owned().into())
    }
}

fn run_on(
    texts: &[String],
    is_stored: bool,
    standard_input: &str,
    modules: &Modules,
    on_show: &Function,
    versions: &[(&str, &Function)],
) -> Result<Vec<RunReport>, BadInput> {
    // A step may remove the last load through a pointer, and the input must not change with it.
    let name = bare_name(&on_show.context, on_show.name);
    let read = |module: &&Module| module.function(module.find(&name).ok()?).ok();
    let mut original = (modules.all().iter().filter_map(read))
        .find(|original| original.signature.ty == on_show.signature.ty)
        .unwrap_or_else(|| on_show.clone());
    original.signs = on_show.signs.clone();
    let mut parameters = interpreter(modules.of(&original), "").parameters(&original);
    let input = if is_stored { parameters.parse_stored(texts) } else { parameters.parse(texts) }
        .map_err(|ArgumentError { index, message }| BadInput { index, message })?;
    Ok(run_each(versions, &parameters, &input, |func| {
        let mut interpreter = interpreter(modules.of(func), standard_input);
        let prepared = interpreter.prepare(func.clone().into());
        interpreter.record(&prepared, &input, &Options::default(), &mut Zeros)
    }))
}

/// Runs both versions on the input on which they differ, if the `verdict` has one.
fn replay(
    comparison: &Comparison,
    verdict: &Verdict,
    bodies: &dyn Fn(Name) -> Result<Option<Rc<Function>>, String>,
) -> Option<Vec<RunReport>> {
    let scenario = &verdict.example()?.scenario;
    let parameters = Parameters::of(&comparison.functions[0]);
    let mut runs = run_each(&versions(comparison), &parameters, &scenario.input, |func| {
        // With the layout that the checker used.
        let mut interpreter = Interpreter::new(func.context.clone(), bodies);
        let prepared = interpreter.prepare(func.clone().into());
        interpreter.record(&prepared, &scenario.input, &scenario.options(), &mut scenario.world())
    });
    // Runs that differ under an unknown verdict may both be right.
    if let Verdict::Wrong(_) = verdict {
        (runs[0].is_faulty, runs[1].is_faulty) = (false, true);
    }
    Some(runs)
}

/// A rule's step is small, but a whole pass changes so much that the user must be shown the place.
fn replay_imported(pass: &ImportedPass, func: &Function) -> Option<Vec<RunReport>> {
    let (verdict, setting) = (pass.verdict(func), pass.setting(func)?);
    let functions = [setting.before.clone(), setting.after.clone()];
    let comparison = Comparison { kind: ComparisonKind::Step, functions, inlined: None };
    let mut runs = replay(&comparison, &verdict, &|name| Ok(setting.body(name).map(Rc::new)))?;
    if let Some([old, new]) = parting(comparison.functions.each_ref(), [&runs[0], &runs[1]]) {
        (runs[0].parting, runs[1].parting) = (Some(old), Some(new));
    }
    Some(runs)
}

fn versions(comparison: &Comparison) -> Vec<(&'static str, &Function)> {
    comparison.labels().into_iter().zip(&comparison.functions).collect()
}

/// Runs each labelled version of a function on one input.
fn run_each(
    versions: &[(&str, &Function)],
    parameters: &Parameters,
    input: &Input,
    record: impl Fn(&Function) -> Recording,
) -> Vec<RunReport> {
    let recordings: Vec<Recording> = versions.iter().map(|(_, func)| record(func)).collect();
    let labels =
        versions.iter().map(|&(label, _)| if versions.len() == 1 { "after" } else { label });
    let left: Vec<_> =
        labels.zip(recordings.iter().map(|recording| &recording.memory[..])).collect();
    let memory: Rc<[BufferTable]> = parameters.tables(input, &left).into();
    let arguments: Vec<String> = parameters
        .describe(input)
        .iter()
        .map(|(name, value)| format!("{name} = {value}"))
        .collect();
    let run = |(&(label, _), recording)| {
        RunReport::new(label, arguments.clone(), memory.clone(), recording)
    };
    versions.iter().zip(recordings).map(run).collect()
}

/// `typed` is the standard input of each run.
pub fn interpreter<'a>(module: &'a Module, typed: &'a str) -> Interpreter<'a> {
    Interpreter::as_program(module.context().clone(), typed, |name| body(module, name))
}

/// A callee runs as the text has it.
fn body(module: &Module, name: Name) -> Result<Option<Rc<Function>>, String> {
    let Ok(index) = module.find(&bare_name(module.context(), name)) else { return Ok(None) };
    module.function(index).map(|func| Some(func.into())).map_err(|error| error.message)
}

impl RunReport {
    fn new(
        label: &str,
        arguments: Vec<String>,
        memory: Rc<[BufferTable]>,
        recording: Recording,
    ) -> RunReport {
        let (mut happenings, mut progress) = (Vec::new(), vec![Progress::default()]);
        for Event { happening, executed, printed, effects } in recording.events {
            happenings.push(happening);
            progress.push(Progress { executed, printed, effects });
        }
        let is_faulty = matches!(recording.ending, Ending::Undefined(_));
        let totals = recording.is_cut_short.then_some(recording.edges);
        let stop = recording.stopped_at.map(|inst| (inst, is_faulty));
        let parts = happenings.len() + usize::from(totals.is_some()) + usize::from(stop.is_some());
        let (printed, effects) = (recording.output.len(), recording.effects.len());
        progress.truncate(parts);
        progress.resize(parts + 1, Progress { executed: recording.executed, printed, effects });

        RunReport {
            label: label.to_owned(),
            arguments,
            memory,
            path: Path { happenings, totals, stop },
            progress,
            output: recording.output,
            effects: recording.effects,
            ending: recording.summary,
            is_faulty,
            made_choices: recording.made_choices,
            ran_out_of_input: recording.ran_out_of_input,
            parting: None,
        }
    }
}
