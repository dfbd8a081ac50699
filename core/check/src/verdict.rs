//! What the checker says, as plain data.

use std::fmt;

use phiscope_exec::{BufferTable, Outcome, Parameters};
use phiscope_ir::{Function, Inst};
use serde::{Deserialize, Serialize};

use crate::Scenario;
use crate::proof::NoProof;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// The new code refines the original on every input.
    Proved,
    /// The same, if the version of this callee that was inlined refines the one in the module's text.
    ProvedGiven {
        callee: String,
    },
    /// It does on this many inputs, all of which reached the change. `why` there is no proof.
    Tested {
        inputs: usize,
        why: String,
        /// It also does on every input where no loop of the original repeats more often than this.
        bound: Option<u32>,
    },
    Unknown {
        why: String,
        /// An input on which the runs differ, though that may be allowed.
        suspect: Option<Box<Counterexample>>,
    },
    Wrong(Box<Counterexample>),
}

/// An input on which the original is defined, and does not do what the new code does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    /// Each parameter's name and value, for people to read.
    pub arguments: Vec<(String, String)>,
    /// The same for the variables that the runs used, unless they held their initialiser.
    pub variables: Vec<(String, String)>,
    /// As much of the standard input as either side read.
    pub standard_input: String,
    /// What the arguments point to, before the call and after each side.
    pub memory: Vec<BufferTable>,
    /// The same and all the rest, for the interpreter.
    pub scenario: Scenario,
    pub before: Behaviour,
    pub after: Behaviour,
    /// Such as `the original returns 0, but the new code returns poison`.
    pub difference: String,
}

/// What one side did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Behaviour {
    /// Its calls and volatile accesses, such as `@log(1, null)`.
    pub effects: Vec<String>,
    /// Such as `returned 21`.
    pub ending: String,
    /// The instruction that stopped it, unless it returned.
    pub stopped_at: Option<Inst>,
}

impl Counterexample {
    pub(crate) fn new(
        [old, new]: [&Function; 2],
        scenario: Scenario,
        variables: Vec<(String, String)>,
        [before, after]: [&Outcome; 2],
        difference: String,
    ) -> Counterexample {
        let parameters = Parameters::of(old);
        let runs = [("original", &before.memory[..]), ("new code", &after.memory[..])];
        let mut standard_input = scenario.standard_input();
        standard_input.truncate(before.input_read.max(after.input_read));
        Counterexample {
            variables,
            standard_input,
            arguments: parameters.describe(&scenario.input),
            memory: parameters.tables(&scenario.input, &runs),
            scenario,
            before: Behaviour::of(old, before),
            after: Behaviour::of(new, after),
            difference,
        }
    }
}

impl Behaviour {
    pub(crate) fn of(func: &Function, outcome: &Outcome) -> Behaviour {
        Behaviour {
            effects: outcome.effects.iter().map(|it| it.text.clone()).collect(),
            ending: outcome.summary.clone(),
            stopped_at: outcome.at.filter(|it| it.function == func.name).map(|it| it.inst),
        }
    }
}

impl Verdict {
    /// `proved`, `tested`, `unknown` or `wrong`.
    pub fn word(&self) -> &'static str {
        match self {
            Verdict::Proved | Verdict::ProvedGiven { .. } => "proved",
            Verdict::Tested { .. } => "tested",
            Verdict::Unknown { .. } => "unknown",
            Verdict::Wrong(_) => "wrong",
        }
    }

    /// For a student.
    pub fn sentence(&self) -> String {
        match self {
            Verdict::Proved => "Proved for every input.".to_owned(),
            Verdict::ProvedGiven { callee } => format!(
                "Proved for every input, assuming that the earlier steps in @{callee} are correct. \
                 They are checked with that function."
            ),
            Verdict::Tested { inputs, why, bound } => {
                let tried = if *inputs == 1 { "input that was" } else { "inputs that were" };
                let within = bound.map_or(String::new(), |bound| {
                    let times =
                        if bound == 1 { "once".to_owned() } else { format!("{bound} times") };
                    format!(
                        " A bounded check also found it correct wherever no loop of the original \
                         repeats more than {times}. That says nothing about longer runs."
                    )
                });
                format!(
                    "Not proved, because {why}. It was correct on the {inputs} {tried} tried.{within}"
                )
            }
            Verdict::Unknown { why, suspect: None } => format!("Neither proved nor tested: {why}."),
            Verdict::Unknown { why, suspect: Some(found) } => {
                format!(
                    "Neither proved nor tested: {found}. This does not show that the rewrite is \
                     wrong, because {why}."
                )
            }
            Verdict::Wrong(found) => format!("Wrong: {found}."),
        }
    }

    /// See [`Verdict::Tested`].
    pub fn bound(&self) -> Option<u32> {
        if let Verdict::Tested { bound, .. } = *self { bound } else { None }
    }

    /// The input on which the two runs differ, if one was found.
    pub fn example(&self) -> Option<&Counterexample> {
        match self {
            Verdict::Wrong(found) | Verdict::Unknown { suspect: Some(found), .. } => Some(found),
            _ => None,
        }
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (name, value)) in self.arguments.iter().chain(&self.variables).enumerate() {
            write!(out, "{}{name} = {value}, ", if index == 0 { "with " } else { "" })?;
        }
        if !self.standard_input.is_empty() {
            write!(out, "on the input {:?}, ", self.standard_input)?;
        }
        if self.scenario.options().buffers_touch && self.scenario.input.buffers.len() > 1 {
            out.write_str("where each buffer starts at the end of the one before it, ")?;
        }
        out.write_str(&self.difference)
    }
}

impl NoProof {
    pub(crate) fn words(self) -> String {
        match self {
            NoProof::Unmodelled(what) => format!("the prover does not model {}", what.0),
            NoProof::MayBreak(name) => format!("the new code may break its promise `{name}`"),
            NoProof::OutOfBudget => "the solver used up its budget".to_owned(),
            NoProof::Differs => {
                "the solver found a possible difference that it could not rule out".to_owned()
            }
        }
    }
}
