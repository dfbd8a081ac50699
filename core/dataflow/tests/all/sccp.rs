//! No run in the interpreter contradicts the solution of the pass sccp, and the pass keeps what
//! each run does.

use std::collections::HashMap;

use phiscope_exec::Happening;
use phiscope_ir::{Function, Inst, Int, Value};
use phiscope_llvm::print_function;
use phiscope_rules::sccp::{Lattice, Node, Solution, solve_with_events};
use phiscope_trace::{Pipeline, Trace, why_not};

use crate::random_runs::{assert_refines, random_arguments, record};
use crate::{Language, Program, pick, seeds};

/// Poison agrees with every fact. `None` if the fact says nothing that could be wrong.
fn agrees(lattice: &Lattice, held: &str) -> Option<bool> {
    let number = held.parse::<bool>().map(i128::from).or(held.parse()).ok()?;
    match lattice {
        Lattice::Top | Lattice::Undef => Some(false),
        _ => lattice.as_range().map(|range| range.contains(&Int::new(range.bits(), number))),
    }
}

/// Checks the facts about each edge, result and operand of one run, and counts them.
fn check_run(
    program: &Program,
    func: &Function,
    solution: &Solution,
    arguments: &[String],
    seed: u64,
) -> usize {
    let Some(recording) = record(program, func, arguments, seed) else { return 0 };
    let mut held: HashMap<Value, String> =
        func.args().map(Value::Arg).zip(arguments.iter().cloned()).collect();
    let (mut checked, context) =
        (0, || format!("arguments {arguments:?}\n{}", print_function(func)));
    let mut check = |inst: Inst, lattice: Lattice, held: Option<&String>| {
        if let Some(agrees) = held.and_then(|held| agrees(&lattice, held)) {
            assert!(agrees, "{lattice:?} at {:?}, but it is {held:?}\n{}", func[inst], context());
            checked += 1;
        }
    };
    let own = |inst: Inst| solution.of(func, Node::Value(inst.into()));
    for event in &recording.events {
        match &event.happening {
            Happening::Ran { inst, value } => {
                for (index, operand) in func[*inst].operands.iter().enumerate() {
                    check(*inst, solution.of_operand(func, *inst, index), held.get(operand));
                }
                if let Some(value) = value.as_ref().filter(|_| func[*inst].ty.is_int()) {
                    check(*inst, own(*inst), Some(value));
                    held.insert((*inst).into(), value.clone());
                }
            }
            Happening::Moved { from, to, phis, .. } => {
                assert!(solution.is_executable_edge(*from, *to), "{from} to {to}\n{}", context());
                for taken in phis {
                    check(taken.phi, own(taken.phi), Some(&taken.value));
                    check(
                        taken.phi,
                        solution.of_operand(func, taken.phi, taken.entry),
                        Some(&taken.value),
                    );
                    held.insert(taken.phi.into(), taken.value.clone());
                }
            }
        }
    }
    checked
}

fn check_program(
    program: &Program,
    passes: &str,
    runs: impl Fn(&Function) -> Vec<Vec<String>>,
) -> usize {
    let before = program.after(passes).func.clone();
    let (solution, mut after) = (solve_with_events(&before).0, before.clone());
    Pipeline::parse("sccp").unwrap().run(&mut after).unwrap();
    let check = |(seed, arguments): (u64, Vec<String>)| {
        assert_refines(program, [&before, &after], &arguments, seed);
        check_run(program, &before, &solution, &arguments, seed)
    };
    (0..).zip(runs(&before)).map(check).sum()
}

#[test]
fn on_random_programs() {
    for language in [Language::Tac, Language::C, Language::Llvm] {
        let (seeds, mut checked) = (seeds(30), 0);
        for seed in seeds.clone() {
            let passes = if seed % 2 == 0 { "mem2reg" } else { "mem2reg,simplifycfg" };
            let runs = |func: &Function| {
                (0..4).map(|run| random_arguments(func, 4 * seed + run)).collect()
            };
            checked += check_program(&Program::random(language, seed), passes, runs);
        }
        println!("sccp on {language:?}: {} programs, {checked} facts", seeds.end);
        assert!(checked as u64 > 10 * seeds.end, "{language:?}: {checked}");
    }
}

/// Each operation on 4 bits, with random ranges for its operands, on every number in those ranges.
#[test]
fn on_every_number_of_small_ranges() {
    let operators =
        "add,add nuw,sub,sub nsw,mul,mul nsw,shl,shl nuw,lshr,ashr,and,or,xor,udiv,sdiv,urem,srem";
    let plain = operators.split(',').map(|op| format!("%r = {op} i4 %x, %y"));
    let calls =
        "smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat scmp.i4 ucmp.i4".split(' ');
    let calls = calls.map(|name| format!("%r = call i4 @llvm.{name}.i4(i4 %x, i4 %y)"));
    let flagged = ["abs", "ctlz", "cttz"].into_iter().flat_map(|name| {
        [true, false].map(|flag| format!("%r = call i4 @llvm.{name}.i4(i4 %x, i1 {flag})"))
    });
    let overflowing = ["sadd", "usub", "smul", "umul"].map(|name| {
        format!(
            "%both = call {{i4, i1}} @llvm.{name}.with.overflow.i4(i4 %x, i4 %y)
             %result = extractvalue {{i4, i1}} %both, 0
             %overflows = extractvalue {{i4, i1}} %both, 1
             %r = select i1 %overflows, i4 7, i4 %result"
        )
    });
    let others = [
        "%r = call i4 @llvm.ctpop.i4(i4 %x)",
        "%low = trunc nuw i4 %x to i3 \n %r = sext i3 %low to i4",
        "%low = trunc i4 %x to i2 \n %r = zext i2 %low to i4",
        "%r = and i4 %x, 7",
        "%moved = add i4 %x, 3 \n %test = icmp ult i4 %moved, 6 \n %r = zext i1 %test to i4",
        "%high = and i4 %x, -4 \n %test = icmp ne i4 %high, 4 \n %r = zext i1 %test to i4",
    ];
    let (mut random, mut checked) = (fastrand::Rng::with_seed(1), 0);
    for body in plain.chain(calls).chain(flagged).chain(overflowing).chain(others.map(String::from))
    {
        for _ in seeds(8) {
            let [xs, ys] = [(); 2].map(|()| {
                let first = random.i8(-8..8);
                first..first + pick(&mut random, &[1, 1, 2, 3, 4, 7, 12])
            });
            let wrapped = |number: i8| (number << 4 >> 4).to_string();
            let [x, y] =
                [&xs, &ys].map(|all| format!("i4 range(i4 {}, {})", all.start, wrapped(all.end)));
            let source = format!("define i4 @f({x} %x, {y} %y) {{\n{body}\nret i4 %r\n}}");
            let pairs = xs.flat_map(|x| ys.clone().map(move |y| vec![wrapped(x), wrapped(y)]));
            checked += check_program(&Program::read(Language::Llvm, &source), "", |_| {
                pairs.clone().collect()
            });
        }
    }
    assert!(checked > 5000, "{checked}");
}

fn function(source: &str) -> Function {
    phiscope_llvm::read(source).unwrap().function(0).unwrap()
}

fn steps(source: &str, passes: &str) -> Vec<&'static str> {
    let trace = Trace::record(function(source), &Pipeline::parse(passes).unwrap());
    phiscope_ir::verify(trace.function()).unwrap();
    trace.steps().iter().map(|step| step.id()).collect()
}

#[test]
fn a_range_that_needs_a_choice_of_undef_is_used_only_after_that_choice() {
    let source = "define i8 @f(i1 %set, i8 range(i8 0, 9) %n) {
        entry:  br i1 %set, label %five, label %join
        below:  %sum = add i8 %x, %n
                ret i8 %sum
        five:   br label %join
        join:   %x = phi i8 [ 5, %five ], [ undef, %entry ]
                br label %below
    }";
    assert_eq!(steps(source, "sccp"), ["propagate-constant", "add-flags"]);
    assert_eq!(steps(source, "add-flags"), [""; 0]);
}

#[test]
fn only_null_stands_in_for_an_equal_pointer() {
    let source = |other: &str| {
        format!(
            "@g = global i8 0
             define ptr @f(ptr %p) {{
             entry: %same = icmp eq ptr %p, {other}
                    br i1 %same, label %yes, label %no
             yes:   ret ptr %p
             no:    ret ptr null
             }}"
        )
    };
    assert_eq!(steps(&source("null"), "sccp"), ["use-tested-constant"]);
    assert_eq!(steps(&source("@g"), "sccp"), [""; 0]);
}

#[test]
fn a_recursive_call_gives_what_the_function_returns_unless_the_linker_may_replace_it() {
    let source = |linkage: &str| {
        format!(
            "define {linkage} i8 @f(i1 %again) {{
             entry: br i1 %again, label %call, label %stop
             call:  %inner = call i8 @f(i1 false)
                    ret i8 %inner
             stop:  ret i8 3
             }}"
        )
    };
    assert_eq!(steps(&source(""), "sccp"), ["propagate-constant"]);
    assert_eq!(steps(&source("weak"), "sccp"), [""; 0]);
}

#[test]
fn why_not_offers_the_pass_for_a_constant_that_goes_round_a_loop() {
    let func = function(
        "define i8 @f(i1 %again) {
         entry: br label %loop
         loop:  %one = phi i8 [ 1, %entry ], [ %square, %loop ]
                %square = mul i8 %one, %one
                br i1 %again, label %loop, label %done
         done:  ret i8 %square
         }",
    );
    let misses = why_not(&func, &Pipeline::parse("instsimplify").unwrap(), None, None);
    let miss = misses.iter().find(|miss| miss.rule.id == "propagate-constant").unwrap();
    assert!(miss.obstacles[0].text(&func).ends_with("sccp, which is not in the pipeline"));
    assert_eq!(miss.fix.as_ref().unwrap().label, "Add sccp");
}
