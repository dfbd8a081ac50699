//! Lazy code motion, against the textbook's equations as they are printed, and against runs.

use std::collections::{BTreeSet, HashMap};

use phiscope_dataflow::code_motion::{CodeMotion, Operand, Point, Role};
use phiscope_exec::{Happening, Recording};
use phiscope_ir::{Block, Function, Inst, Op, verify};
use phiscope_llvm::print_function;
use phiscope_trace::{Pipeline, Trace};

use crate::random_runs::{assert_refines, random_arguments};
use crate::random_tac::{self, Style};
use crate::{Language, Program, seeds};

fn moved(before: &Function) -> Trace {
    Trace::record(before.clone(), &Pipeline::parse("lazy-code-motion").unwrap())
}

fn story(source: &str, passes: &str) -> Vec<String> {
    let mut trace = moved(&Program::read(Language::Tac, source).after(passes).func);
    trace.name_variables();
    let action = |text: String| text.split(", because").next().unwrap().to_owned();
    trace.steps().iter().map(|step| action(step.reason.text(trace.function()))).collect()
}

/// One arm computes the sum, the other changes an operand, and a loop computes it again.
#[test]
fn slots_and_ssa_form_get_the_same_placement() {
    let source = "function f(rate, base)
        Top:    if ? goto Show
        Reset:  rate = 2
        Wait:   if ? goto Wait
        Ready:  goto Join
        Show:   shown = base + rate
                print shown
        Join:   first = base + rate
        Loop:   again = base + rate
                if ? goto Loop
        Done:   return first * again";
    let expected = |[reset, joined]: [&str; 2]| {
        [
            format!("Compute base + {reset} at the end of Ready"),
            format!("Remove the computation of base + {joined} in Join"),
            format!("Remove the computation of base + {joined} in Loop"),
        ]
    };
    assert_eq!(story(source, ""), expected(["rate", "rate"]));
    assert_eq!(story(source, "mem2reg"), expected(["rate₁", "rate₂"]));
}

#[test]
fn a_division_moves_past_an_assignment_but_not_past_an_effect_or_a_loop() {
    let steps = |operator: &str, between: &str| {
        let source = format!(
            "function f(a, b)
             Top:  if a > 9 goto Join
             Arm:  x = a {operator} b
             Join: {between}
             Last: y = a {operator} b
                   return x + y"
        );
        ["", "mem2reg"].map(|passes| story(&source, passes).len())
    };
    assert_eq!(steps("/", "z = 1"), [2, 2]);
    for between in ["print a", "g(b)", "if b == 0 goto Join"] {
        assert_eq!([steps("/", between), steps("*", between)], [[0, 0], [2, 2]], "{between}");
    }
}

#[test]
fn a_path_into_an_endless_loop_gets_no_computation() {
    let source = "function f(a, b)
        Top:  if a > 9 goto Join
        Arm:  x = a * b
        Join: if b > 0 goto Last
        Spin: goto Spin
        Last: return a * b";
    assert_eq!(story(source, ""), [""; 0]);
}

#[test]
fn a_block_that_never_runs_is_no_obstacle() {
    let source = "function f(a)
        Top:  x = a * a
        Head: if a > 9 goto Last
        Body: a = a + 1
              x = a * a
              goto Head
        Dead: if ? goto Head
        Last: return a * a";
    let steps = story(source, "mem2reg");
    assert!(matches!(&steps[..], [only] if only.starts_with("Remove")), "{steps:?}");
}

/// A statement, or the empty block that the textbook puts on an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    Statement(Inst),
    Edge(Block, Block),
}

/// The edges that get a computation, and the computations that are removed. It is about one
/// expression, so each set is a truth value. `None` if the function has a loop with no exit.
fn by_the_book(
    func: &Function,
    computes: &[Inst],
    kills: impl Fn(Inst) -> bool,
) -> Option<BTreeSet<Node>> {
    let first = |block| Node::Statement(func.insts(block).next().unwrap());
    let succs = |node| match node {
        Node::Edge(_, to) => vec![first(to)],
        Node::Statement(inst) => match func.insts_after(inst).next() {
            Some(next) => vec![Node::Statement(next)],
            None => {
                func[inst].blocks.iter().map(|&to| Node::Edge(func.block_of(inst), to)).collect()
            }
        },
    };
    let (mut nodes, mut preds) = (vec![first(func.entry())], HashMap::<Node, Vec<Node>>::new());
    for index in 0.. {
        let Some(&node) = nodes.get(index) else { break };
        for succ in succs(node) {
            nodes.extend((!preds.contains_key(&succ)).then_some(succ));
            preds.entry(succ).or_default().push(node);
        }
    }
    preds.insert(nodes[0], Vec::new());
    type Set = HashMap<Node, bool>;
    let solve = |start: bool, equation: &dyn Fn(&Set, Node) -> bool| {
        let mut set: Set = nodes.iter().map(|&node| (node, start)).collect();
        while nodes.iter().chain(nodes.iter().rev()).fold(false, |changed, &node| {
            let value = equation(&set, node);
            changed | (set.insert(node, value) != Some(value))
        }) {}
        set
    };
    let every = |nodes: &[Node], holds: &dyn Fn(Node) -> bool| {
        !nodes.is_empty() && nodes.iter().all(|&node| holds(node))
    };
    let uses = |node| matches!(node, Node::Statement(inst) if computes.contains(&inst));
    let kills = |node| matches!(node, Node::Statement(inst) if kills(inst));

    let can_end = solve(false, &|set, node| {
        succs(node).is_empty() || succs(node).iter().any(|succ| set[succ])
    });
    let anticipated = solve(true, &|set, node| {
        uses(node) || (!kills(node) && every(&succs(node), &|succ| set[&succ]))
    });
    let available = solve(true, &|set, node| {
        every(&preds[&node], &|pred| (anticipated[&pred] || set[&pred]) && !kills(pred))
    });
    let earliest = |node| anticipated[&node] && !available[&node];
    let postponable = solve(true, &|set, node| {
        every(&preds[&node], &|pred| (earliest(pred) || set[&pred]) && !uses(pred))
    });
    let possible = |node| earliest(node) || postponable[&node];
    let latest = |node| possible(node) && (uses(node) || !every(&succs(node), &possible));
    let used_out = solve(false, &|set, node| {
        succs(node).iter().any(|&succ| (uses(succ) || set[&succ]) && !latest(succ))
    });
    let changes =
        |&node: &Node| if uses(node) { !latest(node) } else { latest(node) && used_out[&node] };
    can_end.values().all(|&can| can).then(|| nodes.iter().copied().filter(changes).collect())
}

#[test]
fn whole_blocks_get_the_placement_that_single_statements_do() {
    let (mut insertions, mut removals) = (0, 0);
    for seed in seeds(150) {
        let source = random_tac::program(seed, Style::Flat).to_string();
        let func = &Program::read(Language::Tac, &source).after("").func;
        let motion = CodeMotion::new(func).unwrap();
        for (number, expression) in
            (0..).zip(motion.expressions()).filter(|(_, expression)| !expression.may_trap)
        {
            let kills = |inst: Inst| {
                let stored =
                    func[inst].operands.get(1).filter(|_| matches!(func[inst].op, Op::Store(_)));
                let slot = stored.and_then(|address| address.as_inst()).unwrap_or(inst);
                expression.form.operands.iter().any(|&operand| {
                    operand == Operand::Slot(slot) || operand == Operand::Value(inst.into())
                })
            };
            let Some(expected) = by_the_book(func, &expression.computations, kills) else { break };
            let inserted =
                Vec::from_iter(motion.points().into_iter().filter_map(|point| match point {
                    Point::Edge(from, to) => {
                        motion.insertions(from, to).about(number).map(|_| Node::Edge(from, to))
                    }
                    Point::Start(_) => None,
                }));
            let removed = motion.roles().filter(|&(inst, role)| {
                role != Role::Stays && expression.computations.contains(&inst)
            });
            let removed = Vec::from_iter(removed.map(|(inst, _)| Node::Statement(inst)));
            (insertions, removals) = (insertions + inserted.len(), removals + removed.len());
            assert_eq!(BTreeSet::from_iter([inserted, removed].concat()), expected, "{source}");
        }
    }
    println!("{insertions} insertions and {removals} removals agree with the book");
    assert!(insertions >= 10 && removals >= 30, "{insertions} insertions, {removals} removals");
}

/// How often the run did each kind of arithmetic.
fn arithmetic(func: &Function, recording: &Recording) -> HashMap<Op, usize> {
    let mut counts = HashMap::new();
    for event in &recording.events {
        if let Happening::Ran { inst, .. } = event.happening
            && let op @ Op::Binary(_) = func[inst].op
        {
            *counts.entry(op).or_default() += 1;
        }
    }
    counts
}

#[test]
fn no_run_changes_its_effects_or_computes_more() {
    let (mut runs, mut saved) = (0, 0);
    for seed in seeds(60) {
        let tac =
            |style| Program::read(Language::Tac, &random_tac::program(seed, style).to_string());
        let others = [Language::C, Language::Llvm].map(|language| Program::random(language, seed));
        let graphs = [Style::Flat, Style::Expressions].map(tac);
        for (program, passes) in
            graphs.iter().chain(&others).flat_map(|program| [(program, ""), (program, "mem2reg")])
        {
            let before = &program.after(passes).func;
            let after = moved(before).into_function();
            let context = || format!("{}\n{}", print_function(before), print_function(&after));
            verify(&after).unwrap_or_else(|error| panic!("{error:?}\n{}", context()));
            for (inst, role) in CodeMotion::new(before).unwrap().roles() {
                assert!(
                    role == Role::Stays || !after.has_inst(inst),
                    "{:?} is left\n{}",
                    before[inst],
                    context()
                );
            }
            for run in 4 * seed..4 * seed + 4 {
                let arguments = random_arguments(before, run);
                let Some([old, new]) = assert_refines(program, [before, &after], &arguments, run)
                else {
                    continue;
                };
                let (old, new) = (arithmetic(before, &old), arithmetic(&after, &new));
                assert!(
                    new.iter().all(|(op, count)| Some(count) <= old.get(op)),
                    "{arguments:?}\n{}",
                    context()
                );
                (runs, saved) = (runs + 1, saved + usize::from(new != old));
            }
        }
    }
    println!("{runs} runs returned, and {saved} of them computed less");
    assert!(saved >= 30, "{saved} of {runs}");
}
