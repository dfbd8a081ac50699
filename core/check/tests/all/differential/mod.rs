//! The checker against the truth, on functions so small that every input can be run.
//!
//! `programs` writes them, our passes and `mutants` rewrite them, and `oracle` says whether each
//! rewrite is right. `loops` writes both sides of a loop pass, and `shortcuts` aims at the proofs
//! that use no solver.
//! `PHISCOPE_PAIRS=20000 cargo test --release differential` is the long run.

mod loops;
mod mutants;
mod oracle;
mod programs;
mod semantics;
mod shortcuts;

use std::collections::BTreeMap;

use fastrand::Rng;
use phiscope_check::{Surroundings, Verdict, bound_of_pair, check_pair, check_step, proves_pair};
use phiscope_ir::Function;
use phiscope_llvm::{Module, print_function};
use phiscope_trace::Pipeline;

use loops::{Program, SHAPES, Shape};
use mutants::{MUTATIONS, freeze_again, mutate, other_sum, with_old_names};
use programs::PRELUDE;

/// How often each verdict was given, to right rewrites and to wrong ones.
#[derive(Default)]
struct Tally {
    verdicts: BTreeMap<(&'static str, &'static str), usize>,
    /// The pairs that the oracle could not decide.
    skipped: usize,
    faults: String,
}

impl Tally {
    fn count(&self, truth: &str, words: &[&str]) -> usize {
        let chosen =
            self.verdicts.iter().filter(|(key, _)| key.0 == truth && words.contains(&key.1));
        chosen.map(|(_, count)| count).sum()
    }

    fn total(&self) -> usize {
        self.verdicts.values().sum()
    }

    /// `judge` gives the verdict, and whether the prover alone accepts the pair.
    fn add(&mut self, seed: u64, pair: [&Function; 2], judge: impl Fn(bool) -> (Verdict, bool)) {
        let Some(is_right) = oracle::refines(pair, &programs::helpers(&pair[0].context)) else {
            self.skipped += 1;
            return;
        };
        let (verdict, is_proved) = judge(is_right);
        let truth = if is_right { "right" } else { "wrong" };
        *self.verdicts.entry((truth, verdict.word())).or_default() += 1;
        if if is_right { verdict.word() == "wrong" } else { is_proved } {
            let said = if is_right { verdict.sentence() } else { "proved".to_owned() };
            let [old, new] = pair.map(print_function);
            self.faults += &format!("; Seed {seed} is {truth}, and got: {said}\n{old}{new}\n");
        }
    }

    /// Does nothing if a mutation has made `new` invalid.
    fn add_texts(&mut self, seed: u64, old: &str, new: &str) {
        let module = module_of(old, new);
        let Some([source, target]) = pair_in(&module) else { return };
        let surroundings = Surroundings::of(&module);
        self.add(seed, [&source, &target], |is_right| {
            let is_proved = !is_right && proves_pair(&source, &target, &surroundings);
            (check_pair(&source, &target, &surroundings), is_proved)
        });
    }

    fn add_seed(&mut self, seed: u64) {
        let mut random = Rng::with_seed(!seed);
        let pipeline = crate::random_pipelines::pipeline(random.u64(..));
        let module =
            phiscope_llvm::read(PRELUDE.to_owned() + &programs::function(seed, 3)).unwrap();
        let states = states_of(module.function(module.find("f").unwrap()).unwrap(), &pipeline);
        let texts: Vec<String> = states.iter().map(print_function).collect();
        let last = texts.len() - 1;

        self.add_texts(seed, &texts[0], &texts[last]);
        if let Some(step) = random.choice(0..last) {
            self.add(seed, [&states[step], &states[step + 1]], |_| {
                let verdict =
                    check_step(&states[step], &states[step + 1], &Surroundings::of(&module));
                let is_proved = verdict == Verdict::Proved;
                (verdict, is_proved)
            });
        }
        for _ in 0..4 {
            let from = if random.bool() { 0 } else { random.usize(..=last) };
            let to = [from, (from + 1).min(last), last][random.usize(..3)];
            let mutation = MUTATIONS[random.usize(..MUTATIONS.len())];
            if let Some(mutant) = mutate(&texts[to], mutation, &mut random) {
                self.add_texts(seed, &texts[from], &mutant);
            }
        }
        // These fit few functions, so they are tried on all.
        if let Some(mutant) = mutate(&texts[0], freeze_again, &mut random) {
            self.add_texts(seed, &texts[0], &mutant);
        }
        let promoted = promoted_text(seed, 3);
        if let Some(mutant) = mutate(&promoted, other_sum, &mut random) {
            self.add_texts(seed, &texts[0], &with_old_names(&texts[0], mutant));
        }
        // The same function with a narrower counter has the same names.
        let narrow = promoted_text(seed, 2);
        if narrow != promoted {
            self.add_texts(seed, &promoted, &narrow);
        }
    }
}

fn module_of(old: &str, new: &str) -> Module {
    let text = [PRELUDE, &old.replace("@f(", "@src("), &new.replace("@f(", "@tgt(")].concat();
    phiscope_llvm::read(text).unwrap()
}

/// Gives nothing if a mutation has made the new function invalid.
fn pair_in(module: &Module) -> Option<[Function; 2]> {
    let read = |name| module.function(module.find(name).unwrap());
    Some([read("src").unwrap(), read("tgt").ok()?])
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

fn promoted_text(seed: u64, counter_bits: u32) -> String {
    promoted(&programs::function(seed, counter_bits))
}

fn promoted(text: &str) -> String {
    let mut functions = crate::functions(&(PRELUDE.to_owned() + text));
    let states = states_of(functions.pop().unwrap(), &Pipeline::parse("mem2reg").unwrap());
    print_function(states.last().unwrap())
}

fn states_of(mut func: Function, pipeline: &Pipeline) -> Vec<Function> {
    let mut states = vec![func.clone()];
    pipeline.run_explained(&mut func, &mut |after, _| states.push(after.clone())).unwrap();
    states
}

#[test]
fn no_wrong_rewrite_is_proved_and_no_right_one_is_called_wrong() {
    let (wanted, mut seed) = (setting("PHISCOPE_PAIRS", 400), setting("PHISCOPE_FIRST_SEED", 0));
    let mut tally = Tally::default();
    while (tally.total() as u64) < wanted && tally.faults.len() < 10_000 {
        tally.add_seed(seed);
        seed += 1;
    }
    println!("{} pairs, and {} too large for the oracle", tally.total(), tally.skipped);
    for ((truth, verdict), count) in &tally.verdicts {
        println!("{truth} rewrites that got `{verdict}`: {count}");
    }
    assert!(tally.faults.is_empty(), "{}", tally.faults);

    // A checker that always said "unknown" would have passed so far.
    const ALL: &[&str] = &["proved", "tested", "unknown", "wrong"];
    let (right, wrong) = (tally.count("right", ALL), tally.count("wrong", ALL));
    assert!(right.min(wrong) * 8 >= tally.total(), "{right} are right and {wrong} are wrong");
    assert!(tally.count("right", &["proved"]) * 4 >= right * 3, "too few are proved");
    assert!(tally.count("wrong", &["wrong"]) * 2 >= wrong, "too few are caught");
    assert!(tally.count("wrong", &["tested"]) * 10 <= wrong, "too many wrong ones pass the trials");
}

#[test]
fn no_wrong_loop_pass_is_proved_for_all_turns_or_for_some() {
    let (first, count) = (setting("PHISCOPE_FIRST_SEED", 0), setting("PHISCOPE_PAIRS", 400) / 2);
    // For each shape, how many pairs are right, how many of those are proved, and how many are wrong.
    let (mut tally, mut bounded) = (BTreeMap::<Shape, [usize; 3]>::new(), 0);
    for seed in first..first + count {
        let (mut random, shape) = (Rng::with_seed(!seed), SHAPES[seed as usize % SHAPES.len()]);
        let program = Program::new(seed);
        let [old, mut new] = [Shape::Plain, shape]
            .map(|shape| program.text(shape))
            .map(|text| if random.u8(..5) > 0 { promoted(&text) } else { text });
        if random.bool() {
            new = mutate(&new, MUTATIONS[random.usize(..MUTATIONS.len())], &mut random)
                .unwrap_or(new);
        }
        let truth = |old: &str| {
            let pair = pair_in(&module_of(old, &new))?;
            oracle::refines(pair.each_ref(), &programs::helpers(&pair[0].context))
        };
        let (Some(is_right), module) = (truth(&old), module_of(&old, &new)) else { continue };
        let ([source, target], surroundings) =
            (pair_in(&module).unwrap(), Surroundings::of(&module));
        let is_proved = proves_pair(&source, &target, &surroundings);
        assert!(is_right || !is_proved, "seed {seed} is wrong, and was proved:\n{old}{new}");
        let counts = tally.entry(shape).or_default();
        counts[if is_right { 0 } else { 2 }] += 1;
        counts[1] += usize::from(is_proved);

        if is_right && !is_proved {
            let verdict = check_pair(&source, &target, &surroundings);
            assert_ne!(verdict.word(), "wrong", "seed {seed}: {}\n{old}{new}", verdict.sentence());
        }
        // The bound also holds for the loop of a callee, which `Shape::Bounded` does not limit.
        if !is_right
            && !old.contains("@sum_to")
            && let Some(turns) = bound_of_pair(&source, &target, &surroundings)
        {
            let is_right = truth(&program.text(Shape::Bounded(turns)));
            assert_ne!(is_right, Some(false), "seed {seed} is wrong in {turns} turns:\n{old}{new}");
            bounded += 1;
        }
    }
    for (shape, [right, proved, wrong]) in &tally {
        println!(
            "{shape:?}: {proved} of {right} right pairs are proved, and none of {wrong} wrong ones"
        );
    }
    println!("{bounded} wrong pairs are right within a bound");
    let total = |column: usize| tally.values().map(|counts| counts[column]).sum::<usize>();
    assert!(total(1) * 5 >= total(0) * 4, "too few are proved");
    assert!(total(2) * 5 >= count as usize && bounded > 0, "too few are wrong");
    assert!(SHAPES.iter().all(|shape| tally[shape][1] > 0), "one shape is never proved");
}
