//! What a page can ask. Names have no `%`.

use phiscope_link::{SsaForm, WalkthroughPlace};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exercise {
    /// Which blocks need a phi for this variable?
    PhiBlocks {
        variable: String,
        form: SsaForm,
    },
    Frontier {
        block: String,
    },
    /// What are the entries of this variable's phi in this block?
    PhiEntries {
        variable: String,
        block: String,
    },
    NextRule,
    /// What follows this frame, which is the one that its page shows?
    NextMove(WalkthroughPlace),
    Result {
        arguments: Vec<String>,
    },
    Write(Goal),
    /// Reach this many blocks by hand. The default is the fewest that Phiscope finds a way to.
    Smallest {
        blocks: Option<usize>,
    },
    Choice(Vec<ChoiceOption>),
    /// A question about the dataflow analysis that has this id.
    Dataflow(String, Dataflow),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dataflow {
    GenKill {
        block: String,
    },
    /// One set of the solution.
    Set {
        block: String,
        side: BlockSide,
    },
    /// The sets after this round, from 1. The default order is the one that follows the flow.
    Round {
        round: usize,
        order: Option<String>,
    },
    /// A variable's lattice value in the solution.
    Value {
        block: String,
        side: BlockSide,
        variable: String,
    },
}

/// The start or the end of a block.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BlockSide {
    In,
    Out,
}

impl BlockSide {
    pub fn word(self) -> &'static str {
        match self {
            BlockSide::In => "in",
            BlockSide::Out => "out",
        }
    }
}

/// What a rewrite must achieve, besides being right.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    pub max_blocks: Option<usize>,
    pub max_phis: Option<usize>,
    pub max_instructions: Option<usize>,
    /// Opcodes that it must have, and must not have.
    pub with: Vec<String>,
    pub without: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChoiceOption {
    pub text: String,
    #[serde(default)]
    pub right: bool,
    /// What whoever picks it is told.
    pub why: String,
}

impl Exercise {
    /// Its `kind` in a file.
    pub fn kind(&self) -> &'static str {
        match self {
            Exercise::PhiBlocks { .. } => "phi-blocks",
            Exercise::Frontier { .. } => "frontier",
            Exercise::PhiEntries { .. } => "phi-entries",
            Exercise::NextRule => "next-rule",
            Exercise::NextMove(_) => "next-move",
            Exercise::Result { .. } => "result",
            Exercise::Write(_) => "write",
            Exercise::Smallest { .. } => "smallest",
            Exercise::Choice(_) => "choice",
            Exercise::Dataflow(_, Dataflow::GenKill { .. }) => "gen-kill",
            Exercise::Dataflow(_, Dataflow::Set { .. }) => "set",
            Exercise::Dataflow(_, Dataflow::Round { .. }) => "round",
            Exercise::Dataflow(_, Dataflow::Value { .. }) => "value",
        }
    }

    /// A heading for a page that asks it.
    pub fn title(&self) -> String {
        match self {
            Exercise::PhiBlocks { variable, .. } => format!("Place the phis for %{variable}"),
            Exercise::Frontier { block } => format!("The frontier of %{block}"),
            Exercise::PhiEntries { variable, block } => {
                format!("Fill in the phi for %{variable} in %{block}")
            }
            Exercise::NextRule => "Predict the next step".into(),
            Exercise::NextMove(WalkthroughPlace { id, frame, .. }) => {
                format!("Predict move {} of {id}", frame + 1)
            }
            Exercise::Result { .. } => "Say what it returns".into(),
            Exercise::Write(_) => "Write the result yourself".into(),
            Exercise::Smallest { .. } => "Reach the smallest graph".into(),
            Exercise::Choice(_) => "Choose an answer".into(),
            Exercise::Dataflow(analysis, asked) => {
                let words = analysis.chars().map(|c| if c == '-' { ' ' } else { c });
                format!("{} for {}", asked.title(), String::from_iter(words))
            }
        }
    }
}

impl Dataflow {
    fn title(&self) -> String {
        match self {
            Dataflow::GenKill { block } => format!("Gen and kill of {block}"),
            Dataflow::Set { block, side } => format!("The {} set of {block}", side.word()),
            Dataflow::Round { round, .. } => format!("Round {round}"),
            Dataflow::Value { block, variable, .. } => {
                format!("The value of {variable} in {block}")
            }
        }
    }

    /// What tells it from other questions of its kind. Stored answers rely on it.
    pub(crate) fn identity(self) -> Vec<String> {
        match self {
            Dataflow::GenKill { block } => vec![block],
            Dataflow::Set { block, side } => vec![block, side.word().into()],
            Dataflow::Round { round, order } => vec![round.to_string(), order.unwrap_or_default()],
            Dataflow::Value { block, side, variable } => vec![block, side.word().into(), variable],
        }
    }
}
