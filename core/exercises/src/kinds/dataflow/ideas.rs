//! Finds the dataflow exercises that are small enough to work by hand, and are not trivial.

use phiscope_dataflow::{ANALYSES, Domain, Facts, Flow, Order, Side, Variable};
use phiscope_ir::Block;
use phiscope_lesson::{BlockSide, Dataflow, Exercise};
use phiscope_llvm::bare_name;
use phiscope_session::checking::require_whole;
use phiscope_session::dataflow::Solved;
use phiscope_trace::Trace;

use super::ticking::{require_sets, sets_of};

const MAX_BLOCKS: usize = 16;
const MAX_FACTS: u32 = 14;
/// Blocks times facts.
const MAX_BOXES_IN_A_ROUND: usize = 50;

/// At most one of each kind for each analysis.
pub fn ideas(trace: &Trace) -> Vec<Exercise> {
    let is_usable = trace.fault().is_none() && require_whole(trace).is_ok();
    if !is_usable || trace.function().blocks().count() > MAX_BLOCKS {
        return Vec::new();
    }
    let (mut trace, mut exercises) = (trace.clone(), Vec::new());
    for &analysis in ANALYSES {
        let Ok(solved) = Solved::new(analysis, &mut trace) else { continue };
        let flow = &solved.flow;
        let asked = match flow.domain().size(&flow.procedure) {
            size if size > MAX_FACTS => continue,
            _ if flow.values().is_some() => vec![value(&solved)],
            _ if require_sets(flow).is_err() => continue,
            _ if flow.domain() == Domain::Blocks => vec![round(flow)],
            _ => vec![gen_kill(flow), set(&solved), round(flow)],
        };
        let exercise = |asked| Exercise::Dataflow(analysis.id.into(), asked);
        exercises.extend(asked.into_iter().flatten().map(exercise));
    }
    exercises
}

fn reachable(flow: &Flow) -> impl Iterator<Item = Block> {
    flow.procedure.blocks.iter().copied().filter(|&block| flow.procedure.is_reachable(block))
}

fn label(flow: &Flow, block: Block) -> String {
    let func = &flow.procedure.func;
    bare_name(&func.context, func.block_name(block)).into_owned()
}

/// Whether ticking nothing and ticking everything are both wrong.
fn is_partial(flow: &Flow, facts: &Facts) -> bool {
    !facts.is_empty() && facts.len() < sets_of(flow).universe().len()
}

/// A block that both generates and kills. The order of its statements matters most if it has many.
fn gen_kill(flow: &Flow) -> Option<Dataflow> {
    let statements = |block| flow.procedure.statements(block);
    let does_both = |&block: &Block| {
        let [generated, killed] = sets_of(flow).gen_and_kill(statements(block));
        !generated.is_empty() && !killed.without(&generated).is_empty()
    };
    let rank = |&block: &Block| (block != flow.procedure.func.entry(), statements(block).len());
    Some(Dataflow::GenKill {
        block: label(flow, reachable(flow).filter(does_both).max_by_key(rank)?),
    })
}

/// The result of a meet, at best one that takes more than one round to find.
fn set(Solved { flow, solution }: &Solved) -> Option<Dataflow> {
    let ([side, _], history) =
        (flow.direction().sides(), flow.record(Order::following(flow.direction())));
    let is_worth_asking = |&block: &Block| is_partial(flow, solution.at(block, side));
    let rank = |&block: &Block| {
        let is_late = history.at(history.end_of_round(1), block, side) != solution.at(block, side);
        (flow.sources(block).len() > 1, is_late)
    };
    let block = reachable(flow).filter(is_worth_asking).max_by_key(rank)?;
    let side = if side == Side::In { BlockSide::In } else { BlockSide::Out };
    Some(Dataflow::Set { block: label(flow, block), side })
}

/// The second round if it changes a set, since that shows what a loop does. Otherwise the first.
fn round(flow: &Flow) -> Option<Dataflow> {
    let order = Order::following(flow.direction());
    let (blocks, [_, side]) = (order.blocks(flow), flow.direction().sides());
    if blocks.len() < 3 || blocks.len() * sets_of(flow).universe().len() > MAX_BOXES_IN_A_ROUND {
        return None;
    }
    let history = flow.record(order);
    let round = if history.rounds() > 2 { 2 } else { 1 };
    let has_partial_set =
        |&block: &Block| is_partial(flow, history.at(history.end_of_round(round), block, side));
    blocks.iter().any(has_partial_set).then_some(Dataflow::Round { round, order: None })
}

/// A variable at a join, where some path brings a known value. At best it is assigned several
/// times, and the meet keeps a value.
fn value(Solved { flow, solution }: &Solved) -> Option<Dataflow> {
    let procedure = &flow.procedure;
    let is_known = |block, side, variable: Variable| {
        solution
            .at(block, side)
            .about(variable.as_u32())
            .and_then(|fact| flow.spell(fact))
            .is_some()
    };
    let joins = reachable(flow).filter(|&block| {
        flow.sources(block).len() > 1 && !solution.at(block, Side::In).is_unreached()
    });
    let pairs =
        joins.flat_map(|block| procedure.variables().map(move |variable| (block, variable)));
    let is_worth_asking = |&(block, variable): &(Block, Variable)| {
        flow.sources(block).iter().any(|&pred| is_known(pred, Side::Out, variable))
    };
    let rank = |&(block, variable): &(Block, Variable)| {
        let assignments = procedure.all_statements().filter(|it| it.assigns == Some(variable));
        (assignments.count() > 1, is_known(block, Side::In, variable))
    };
    let (block, variable) = pairs.filter(is_worth_asking).max_by_key(rank)?;
    let variable = Domain::Variables.key(procedure, variable.as_u32());
    Some(Dataflow::Value { block: label(flow, block), side: BlockSide::In, variable })
}
