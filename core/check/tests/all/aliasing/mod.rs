//! Alias analysis, and gvn which trusts it, against runs of the interpreter.

mod generator;

use std::collections::BTreeSet;
use std::rc::Rc;

use phiscope_analysis::Analyses;
use phiscope_analysis::alias::{Aliases, Location, Overlap};
use phiscope_check::only_forwards_loads;
use phiscope_exec::{Ending, Interpreter, Options, Outcome, Zeros, parse_input};
use phiscope_ir::{Function, verify};
use phiscope_llvm::{bare_name, print_function};
use phiscope_trace::{Choice, Pipeline, Trace};

use self::generator::{PROBE, PROBES, module};
use crate::functions;

/// `PHISCOPE_SEEDS=20000 cargo test --release` searches further.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("PHISCOPE_SEEDS").map_or(200, |count| count.parse().unwrap())
}

/// Runs `@main`, which is the last function but one, on a few inputs.
fn run(module: &[Function], seed: u64) -> Vec<Outcome> {
    let body = |name| Ok(module.iter().find(|func| func.name == name).cloned().map(Rc::new));
    let mut random = fastrand::Rng::with_seed(seed);
    let run_once = |_| {
        let mut interpreter = Interpreter::new(module[0].context.clone(), body);
        let main = interpreter.prepare(module[module.len() - 2].clone().into());
        let reach = if random.bool() { 2 } else { 7 };
        let [i, j] = [(); 2].map(|()| random.i8(-reach - 1..=reach).to_string());
        let [c, shares] = [(); 2].map(|()| random.bool().to_string());
        let input = parse_input(main.function(), &[&i, &j, &c, &shares]).unwrap();
        interpreter.call(&main, &input, &Options::default(), &mut Zeros)
    };
    (0..5).map(run_once).collect()
}

#[test]
fn every_answer_is_true_of_the_addresses_in_a_run() {
    let mut confirmed = BTreeSet::new();
    for seed in seeds() {
        let text = module(seed);
        let (func, analyses) = (functions(&text).pop().unwrap(), Analyses::default());
        let aliases = Aliases::flow_sensitive(&func, analyses.get(&func), analyses.get(&func));
        let insts = func.blocks().flat_map(|block| func.insts(block));
        let probes =
            insts.filter(|&inst| bare_name(&func.context, func[inst].name).starts_with("probe"));
        let locations: Vec<Location> =
            probes.map(|load| Location::of(&func, load).unwrap()).collect();

        // An iteration that printed all its addresses had no undefined behaviour until then.
        let mut iterations: Vec<Vec<i64>> = Vec::new();
        for outcome in run(&functions(&text.replace(PROBE, "  ")), seed) {
            let printed = String::from_utf8(outcome.output).unwrap();
            let addresses: Vec<i64> =
                printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
            iterations.extend(addresses.chunks_exact(PROBES).map(Vec::from));
        }
        for (first, second) in
            (0..PROBES).flat_map(|first| (0..PROBES).map(move |second| (first, second)))
        {
            let answer = aliases.alias(locations[first], locations[second]);
            let [first_size, second_size] =
                [first, second].map(|index| locations[index].size.bytes().unwrap() as i64);
            for addresses in &iterations {
                let distance = addresses[second] - addresses[first];
                let overlaps = -second_size < distance && distance < first_size;
                let is_true = match answer.overlap {
                    Overlap::No => !overlaps,
                    Overlap::May => true,
                    Overlap::Partial(known) => {
                        overlaps && known.is_none_or(|known| known == distance)
                    }
                    Overlap::Must => distance == 0,
                };
                assert!(
                    is_true,
                    "seed {seed}: probes {first} and {second} are {distance} apart, but {answer:?}\n{text}"
                );
            }
            if !iterations.is_empty() {
                let variant = |debug: String| debug.split(['(', ' ']).next().unwrap().to_owned();
                confirmed.insert(format!(
                    "{} {}",
                    variant(format!("{:?}", answer.overlap)),
                    variant(format!("{:?}", answer.reason))
                ));
            }
        }
    }
    let wanted = "Must SameAddress, Partial Distance, No Distance, No DifferentObjects, No ArgumentAndLocal, \
        No NotEscaped, No TooSmall, No Stride, No IndexRange, No EveryChoice, Must EveryChoice, No FurtherIn";
    let missing: Vec<&str> =
        wanted.split(", ").filter(|&answer| !confirmed.contains(answer)).collect();
    assert!(missing.is_empty(), "no run put {missing:?} to the test");
}

#[test]
fn gvn_keeps_the_result_of_code_that_is_full_of_pointers() {
    let (pipeline, mut compared, mut forwarded) = (Pipeline::parse("gvn").unwrap(), 0, 0);
    for seed in seeds() {
        let mut module = functions(&module(seed));
        let before = run(&module, seed);
        let subject = module.last_mut().unwrap();
        let original = print_function(subject);
        let count = &mut |_: &Function, step: phiscope_trace::Step| {
            forwarded += usize::from(["forward-load", "load-pre"].contains(&step.id()));
        };
        pipeline.run_explained(subject, count).unwrap();
        verify(subject).unwrap();
        let optimised = print_function(subject);
        for (before, after) in before.iter().zip(run(&module, seed)) {
            if has_result(before) {
                assert_eq!(before.summary, after.summary, "seed {seed}\n{original}\n{optimised}");
                compared += 1;
            }
        }
    }
    assert!(compared > 500 && forwarded > 150, "only {compared} runs, and {forwarded} loads");
}

/// The checker follows a load's value through memory by itself. Forcing gvn past a write gives it
/// steps that look right and often are not.
#[test]
fn no_load_that_is_forwarded_past_a_real_write_is_proved() {
    let (pipeline, mut caught) = (Pipeline::parse("gvn").unwrap(), 0);
    for seed in seeds() {
        let mut module = functions(&module(seed));
        let (before, results) = (module[module.len() - 1].clone(), run(&module, seed));
        let mut trace = Trace::new(before.clone());
        let misses = ["forward-load", "load-pre"].map(|rule| trace.why_not_rule(&pipeline, rule));
        let illegal: Vec<_> =
            misses.iter().flatten().filter(|miss| miss.is_illegal && miss.can_force).collect();
        let Some(miss) = fastrand::Rng::with_seed(seed).choice(illegal) else { continue };
        assert!(trace.apply(Choice { rule: miss.rule, site: miss.site }, &pipeline, true));
        *module.last_mut().unwrap() = trace.function().clone();
        let differs = |(before, after): (&Outcome, Outcome)| {
            has_result(before) && before.summary != after.summary
        };
        if results.iter().zip(run(&module, seed)).any(differs) {
            assert!(!only_forwards_loads(&before, trace.function()), "seed {seed}");
            caught += 1;
        }
    }
    assert!(caught >= 10, "only {caught} forced steps changed a result");
}

fn has_result(outcome: &Outcome) -> bool {
    matches!(outcome.ending, Ending::Returned(_)) && outcome.summary != "returned poison"
}
