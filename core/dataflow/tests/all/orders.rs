//! The order of the visits does not change the solution, and a history tells the truth about them.

use std::collections::BTreeSet;

use phiscope_dataflow::{ANALYSES, Flow, History, Order, Side, Solution};

use crate::for_random_procedures;

#[test]
fn every_order_ends_at_one_solution_and_its_history_agrees() {
    let (mut procedures, mut moves, mut revisions) = (0, 0, 0);
    for_random_procedures(6, |program, procedure| {
        procedures += 1;
        for analysis in ANALYSES {
            let flow = Flow::new(analysis, procedure.clone());
            let solution = flow.solve().unwrap();
            let context =
                |order| format!("{}, {order:?}\n{}", analysis.id, program.beside(&procedure));
            assert!(is_sound_solution(&flow, &solution), "{}", context(Order::Worklist));
            for order in Order::ALL {
                assert!(flow.solve_in(order).unwrap() == solution, "{}", context(order));
                let history = flow.record(order);
                assert!(history.is_complete, "{}", context(order));
                check_facts(&flow, &history, &solution)
                    .unwrap_or_else(|error| panic!("{error}: {}", context(order)));
                check_due(&flow, &history)
                    .unwrap_or_else(|error| panic!("{error}: {}", context(order)));
                let visits = history.moves.iter().filter(|made| made.is_visit()).count();
                assert_eq!(flow.count_visits(order), Some(visits));
                (moves, revisions) =
                    (moves + history.moves.len(), revisions + history.moves.len() - visits);
            }
        }
    });
    println!(
        "orders: {procedures} procedures, {moves} moves, {revisions} widenings and narrowings"
    );
    assert!(revisions > procedures);
}

/// Whether each block's facts follow from its transfer function, and no edge brings anything new.
fn is_sound_solution(flow: &Flow, solution: &Solution) -> bool {
    let (equations, [near, far]) = (flow.equations(), flow.direction().sides());
    flow.procedure.blocks.iter().filter(|&&block| flow.covers(block)).all(|&block| {
        let (arriving, leaving) = (solution.at(block, near), solution.at(block, far));
        let brings_nothing_new = |&source| {
            let (from, to) = flow.direction().edge(source, block);
            equations.meet(arriving, &equations.along(from, to, solution.at(source, far)))
                == *arriving
        };
        let last = flow.procedure.func.terminator(block);
        equations.transfer(block, arriving) == *leaving
            && flow.values().is_none_or(|values| values.after(last, arriving) == *leaving)
            && flow.sources(block).iter().all(brings_nothing_new)
    })
}

fn check_facts(flow: &Flow, history: &History, solution: &Solution) -> Result<(), String> {
    let (equations, [near, far]) = (flow.equations(), flow.direction().sides());
    for (&block, side) in
        flow.procedure.blocks.iter().flat_map(|block| Side::BOTH.map(|side| (block, side)))
    {
        if *history.at(0, block, side) != equations.top() {
            return Err(format!("{block:?} does not start at ⊤"));
        }
        if history.at(history.moves.len(), block, side) != solution.at(block, side) {
            return Err(format!("{block:?} does not end at the solution"));
        }
        let is_visit = |time: usize| {
            history.moves[time - 1].is_visit() && history.moves[time - 1].block == block
        };
        if !history.changes(block, side).iter().all(|&(time, _)| is_visit(time)) {
            return Err(format!("{block:?} changes without a visit"));
        }
    }
    for (made, time) in history.moves.iter().zip(1..).filter(|(made, _)| made.is_visit()) {
        let [arriving, leaving] = [near, far].map(|side| history.at(time, made.block, side));
        if equations.transfer(made.block, arriving) != *leaving {
            return Err(format!("move {time} does not apply the transfer function"));
        }
    }
    Ok(())
}

/// Keeps a worklist as a student would, and compares it with the history after every move.
fn check_due(flow: &Flow, history: &History) -> Result<(), String> {
    let (round, [_, far]) = (history.order.blocks(flow), flow.direction().sides());
    let place = |block| round.iter().position(|&other| other == block).unwrap();
    let (mut waiting, mut start) = (BTreeSet::from_iter(0..round.len()), 0);
    for time in 0..=history.moves.len() {
        let places: Vec<usize> = match history.order {
            Order::Worklist => {
                waiting.range(start..).chain(waiting.range(..start)).copied().collect()
            }
            _ => (start..round.len()).collect(),
        };
        let expected = Vec::from_iter(places.into_iter().map(|place| round[place]));
        if history.due(flow, time) != expected {
            return Err(format!(
                "{expected:?} are due at {time}, not {:?}",
                history.due(flow, time)
            ));
        }
        let Some(made) = history.moves.get(time) else { break };
        if !made.is_visit() {
            waiting.insert(place(made.block));
            start = round.len();
            continue;
        }
        if made.block != *expected.first().unwrap_or(&round[0]) {
            return Err(format!("{:?} is not next at {time}", made.block));
        }
        waiting.remove(&place(made.block));
        start = place(made.block) + 1;
        if history.at(time, made.block, far) != history.at(time + 1, made.block, far) {
            waiting.extend(flow.dependents(made.block).map(place));
        }
    }
    waiting.is_empty().then_some(()).ok_or("it ends with blocks waiting".into())
}
