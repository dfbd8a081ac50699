//! The paths that answer "why?" are real, and they agree with the solution.

use std::collections::BTreeSet;
use std::rc::Rc;

use phiscope_dataflow::paths::{self, Place, Point, Role, Search};
use phiscope_dataflow::{Direction, Facts, Flow, Procedure, Side};
use phiscope_ir::Block;

use crate::random_tac::{self, Style};
use crate::sets::SET_ANALYSES;
use crate::{Language, Program, flow, for_random_procedures, pick, seeds};

fn is_path(procedure: &Procedure, path: &[Block]) -> bool {
    path.windows(2).all(|edge| procedure.func.succs(edge[0]).contains(&edge[1]))
}

/// Each finding is given once, with a path of the graph between it and the start.
fn has_real_paths(
    procedure: &Procedure,
    search: &Search,
    start: Block,
    direction: Direction,
) -> bool {
    let mut seen = BTreeSet::new();
    search.findings.iter().all(|finding| {
        let mut path = search.path(finding);
        let is_real = is_path(procedure, &path);
        if direction == Direction::Backward {
            path.reverse();
        }
        let (ending, inst) = match finding.place {
            Place::Statement(statement) => (vec![statement.block], Some(statement.inst)),
            Place::Edge(from, to) => (vec![from, to], None),
            Place::Boundary(block) => (vec![block], None),
        };
        is_real && path[0] == start && path.ends_with(&ending) && seen.insert((ending, inst))
    })
}

fn for_graphs(usual: u64, mut check: impl FnMut(&Program, Rc<Procedure>)) {
    for seed in seeds(usual) {
        let program = Program::read(
            Language::Tac,
            &random_tac::program(seed, Style::Expressions).to_string(),
        );
        check(&program, program.after(if seed % 3 == 0 { "mem2reg" } else { "" }));
    }
}

#[test]
fn the_origins_of_a_fact_say_whether_it_holds() {
    let mut answers = [0; 2];
    for_graphs(30, |program, procedure| {
        for flow in SET_ANALYSES.map(|analysis| flow(analysis, &procedure)) {
            let (sets, solution) = (flow.sets().unwrap(), flow.solve().unwrap());
            for (&block, side) in
                procedure.blocks.iter().flat_map(|block| Side::BOTH.map(|side| (block, side)))
            {
                for fact in sets.universe().iter() {
                    let search =
                        paths::origins(&flow, sets, Point::at(&procedure, block, side), fact);
                    let mut generate =
                        search.findings.iter().map(|finding| finding.role == Role::Generates);
                    let holds =
                        if sets.is_must() { generate.all(|it| it) } else { generate.any(|it| it) };
                    assert!(
                        holds == solution.at(block, side).contains(fact)
                            && has_real_paths(
                                &procedure,
                                &search,
                                block,
                                flow.direction().reversed()
                            ),
                        "{}: {:?} at {side:?} of {}\n{}",
                        flow.analysis.id,
                        flow.spell(fact),
                        procedure.block_name(block),
                        program.beside(&procedure)
                    );
                    answers[usize::from(holds)] += 1;
                }
            }
        }
    });
    println!("origins: {answers:?} facts that are missing and that hold");
    assert!(answers.iter().all(|&count| count > 1000), "{answers:?}");
}

#[test]
fn gen_and_kill_give_the_transfer_function() {
    for_graphs(30, |program, procedure| {
        for flow in SET_ANALYSES.map(|analysis| flow(analysis, &procedure)) {
            let (sets, solution, [near, far]) =
                (flow.sets().unwrap(), flow.solve().unwrap(), flow.direction().sides());
            let apply = |facts: Facts, statements| {
                let [generated, killed] = sets.gen_and_kill(statements);
                generated.union(&facts.without(&killed))
            };
            for &block in procedure.blocks.iter().filter(|&&block| flow.covers(block)) {
                let (statements, arriving) =
                    (procedure.statements(block), solution.at(block, near));
                let singly = flow.direction().through(statements).map(std::slice::from_ref);
                for leaving in
                    [apply(arriving.clone(), statements), singly.fold(arriving.clone(), apply)]
                {
                    assert_eq!(&leaving, solution.at(block, far), "{}", program.source);
                }
            }
        }
    });
}

#[test]
fn a_definition_has_a_use_exactly_if_that_use_has_the_definition() {
    let mut count = 0;
    for_graphs(60, |program, procedure| {
        // A variable, a definition, and a statement that uses it or else an edge.
        let (mut forward, mut backward) = (BTreeSet::new(), BTreeSet::new());
        let mut follow_use = |variable, point: Point, user| {
            let search = paths::definitions(&procedure, point, variable, &|_, _| true);
            assert!(
                has_real_paths(&procedure, &search, point.block, Direction::Backward),
                "{}",
                program.source
            );
            for finding in search.findings {
                if let Place::Statement(definition) = finding.place {
                    backward.insert((variable, definition.inst, user));
                }
            }
        };
        for &block in &procedure.blocks {
            for (index, statement) in procedure.statements(block).iter().enumerate() {
                for variable in procedure.possible_uses(statement) {
                    follow_use(variable, Point { block, index }, Ok(statement.inst));
                }
                let through_pointers =
                    procedure.escaped.iter().filter(|_| statement.may_assign_escaped);
                for &variable in statement.assigns.iter().chain(through_pointers) {
                    let search =
                        paths::uses(&procedure, Point { block, index: index + 1 }, variable);
                    assert!(
                        has_real_paths(&procedure, &search, block, Direction::Forward),
                        "{}",
                        program.source
                    );
                    forward.extend(search.findings.iter().map(|finding| match finding.place {
                        Place::Statement(user) => (variable, statement.inst, Ok(user.inst)),
                        Place::Edge(from, to) => (variable, statement.inst, Err((from, to))),
                        Place::Boundary(_) => panic!("an exit uses nothing"),
                    }));
                }
            }
            for &succ in procedure.func.succs(block) {
                for variable in
                    procedure.phi_inputs(block, succ).iter().filter_map(|input| input.variable)
                {
                    follow_use(
                        variable,
                        Point::at(&procedure, block, Side::Out),
                        Err((block, succ)),
                    );
                }
            }
        }
        assert_eq!(forward, backward, "{}", program.beside(&procedure));
        count += forward.len();
    });
    println!("chains: {count} pairs of a definition and a use");
    assert!(count > 500, "{count}");
}

/// The facts at the end of each block, for each path from the entry with at most `limit` edges.
fn along_each_path(flow: &Flow, limit: usize) -> Vec<(Block, Facts)> {
    let (equations, entry) = (flow.equations(), flow.procedure.func.entry());
    let (mut found, mut done) = (vec![(entry, equations.transfer(entry, &Facts::none()))], 0);
    for _ in 0..limit {
        for index in std::mem::replace(&mut done, found.len())..done.min(500) {
            let (block, facts) = found[index].clone();
            for &succ in flow.procedure.func.succs(block) {
                let next = (succ, equations.transfer(succ, &equations.along(block, succ, &facts)));
                if !found.contains(&next) {
                    found.push(next);
                }
            }
        }
    }
    found
}

/// Returns how many there are.
fn check_lost_facts(program: &Program, procedure: &Rc<Procedure>) -> usize {
    let mut count = 0;
    for flow in ["constants", "signs"].map(|analysis| flow(analysis, procedure)) {
        let solution = flow.solve().unwrap();
        let lost_facts = flow.lost_facts(&solution);
        let ends = along_each_path(&flow, if lost_facts.is_empty() { 0 } else { 30 });
        for lost in &lost_facts {
            let mut ends = ends.iter().filter(|(block, _)| *block == lost.block);
            assert!(
                ends.all(|(_, facts)| facts.contains(lost.fact)),
                "{}",
                program.beside(procedure)
            );
            assert!(!solution.at(lost.block, Side::Out).contains(lost.fact));
            for witness in &lost.witnesses {
                assert!(is_path(procedure, &witness.path) && witness.path.ends_with(&[lost.block]));
            }
        }
        count += lost_facts.len();
    }
    count
}

/// Diamonds that give two variables small numbers and then combine them. Some are in loops.
fn diamonds(seed: u64) -> String {
    let random = &mut fastrand::Rng::with_seed(seed);
    let (mut text, count) = (String::from("function f()\na = 1\nb = 1\n"), random.usize(1..7));
    for n in 0..count {
        let [first, second] = [(); 2].map(|()| random.i32(-2..3));
        let [left, right] =
            [[first, second], [second, first]].map(|[a, b]| match random.u8(0..6) {
                0 => format!("a = a + {a}"),
                _ => format!("a = {a}\nb = {b}"),
            });
        let (operator, back) = (pick(random, &["+", "*", "-"]), random.usize(..count * 3));
        text += &format!("top{n}: -> left{n}, right{n}\nleft{n}: {left}\ngoto join{n}\n");
        text += &format!("right{n}: {right}\njoin{n}: c{} = a {operator} b\n", random.usize(..=n));
        if back < count {
            text += &format!("if ? goto {}{back}\n", pick(random, &["top", "left", "join"]));
        }
    }
    text
}

#[test]
fn a_lost_fact_holds_on_every_path() {
    let mut count = 0;
    for_random_procedures(8, |program, procedure| count += check_lost_facts(program, &procedure));
    for seed in seeds(40) {
        let program = Program::read(Language::Tac, &diamonds(seed));
        count +=
            check_lost_facts(&program, &program.after(if seed % 2 == 0 { "" } else { "mem2reg" }));
    }
    println!("lost facts: {count}");
    assert!(count as u64 > seeds(40).end / 2, "{count}");
}

#[test]
fn the_meet_loses_a_sum_that_both_paths_know() {
    let source = |other: &str| {
        format!(
            "function f()\nA: -> L, R\nL: a = 2\nb = 3\ngoto J\nR: a = 3\nb = {other}\nJ: c = a + b\nreturn c"
        )
    };
    for passes in ["", "mem2reg"] {
        let lost = |other| {
            let flow =
                flow("constants", &Program::read(Language::Tac, &source(other)).after(passes));
            let describe = |lost: &phiscope_dataflow::LostFact| {
                let name = |&block: &Block| flow.procedure.block_name(block);
                let paths = lost
                    .witnesses
                    .iter()
                    .map(|witness| String::from_iter(witness.path.iter().map(name)));
                format!(
                    "{} by {}",
                    flow.spell(lost.fact).unwrap(),
                    Vec::from_iter(paths).join(" and ")
                )
            };
            Vec::from_iter(flow.lost_facts(&flow.solve().unwrap()).iter().map(describe))
        };
        assert_eq!(lost("2"), ["c = 5 by ALJ and ARJ"]);
        assert_eq!(lost("4"), [""; 0]);
    }
}
