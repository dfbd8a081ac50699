//! The exercises about a dataflow analysis. The solver that the overlays use gives their answers.

mod fate;
mod gen_kill;
mod ideas;
mod round;
mod set;
mod spelling;
mod ticking;
mod value;

use phiscope_dataflow::{ANALYSES, Analysis, Flow, Side};
use phiscope_explain::Mention;
use phiscope_ir::Block;
use phiscope_lesson::{BlockSide, Dataflow};
use phiscope_session::dataflow::{Solved, part, point};
use phiscope_trace::Trace;

pub use ideas::ideas;

use super::{Task, block_named};

pub fn set(trace: &Trace, id: &str, asked: &Dataflow) -> Result<Box<dyn Task>, String> {
    let analysis = Analysis::named(id).ok_or_else(|| {
        let known = Vec::from_iter(ANALYSES.iter().map(|analysis| analysis.id)).join(", ");
        format!("there is no analysis `{id}`. There are {known}")
    })?;
    let solved = Solved::new(analysis, &mut trace.clone()).map_err(|limit| limit.to_string())?;
    let visited = |label: &str| match block_named(trace.function(), label)? {
        block if solved.flow.covers(block) => Ok(block),
        _ => Err(format!("no path reaches %{label}, so the analysis never visits it")),
    };
    let side_of = |side: &BlockSide| if *side == BlockSide::In { Side::In } else { Side::Out };
    Ok(match asked {
        Dataflow::GenKill { block } => Box::new(gen_kill::set(visited(block)?, solved)?),
        Dataflow::Set { block, side } => {
            Box::new(set::set(visited(block)?, side_of(side), solved)?)
        }
        Dataflow::Round { round, order } => Box::new(round::set(*round, order.as_deref(), solved)?),
        Dataflow::Value { block, side, variable } => {
            Box::new(value::set(visited(block)?, side_of(side), variable, solved)?)
        }
    })
}

/// The analysis, for the middle of a sentence.
fn title(flow: &Flow) -> Mention {
    flow.analysis.title.to_lowercase().into()
}

/// Such as `in[B2]`.
fn set_name(flow: &Flow, word: &str, block: Block) -> String {
    format!("{word}[{}]", flow.procedure.block_name(block))
}
