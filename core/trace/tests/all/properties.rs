//! What must hold of every rule, on random control flow.

use std::collections::BTreeSet;

use phiscope_analysis::Analyses;
use phiscope_ir::{Editor, Function, verify};
use phiscope_llvm::print_function;
use phiscope_rules::{Finding, Options, PassState, Search, rules};
use phiscope_trace::Pipeline;

use crate::{
    checked_trace, example_path, functions, load, random_ir, random_pipelines, try_functions,
};

/// `PHISCOPE_SEEDS=20000 cargo test --release` searches further.
fn seeds() -> u64 {
    std::env::var("PHISCOPE_SEEDS").map_or(300, |it| it.parse().unwrap())
}

fn random_functions(share: u64) -> impl Iterator<Item = Function> {
    (0..seeds() / share).flat_map(|seed| functions(&random_ir::module([seed], seed % 2 == 0)))
}

/// Each rule's example, with a few of its names and numbers exchanged at random. Some shapes
/// are too particular for a random function to hit, but their neighbours are worth trying.
fn mutated_examples() -> Vec<(Function, Pipeline)> {
    let mut random = fastrand::Rng::with_seed(2);
    let mut mutants = Vec::new();
    for (pass, rule) in rules() {
        let (text, pipeline) = load(&example_path(&format!("rules/{}/{}.ll", pass.name, rule.id)));
        let (header, body) = text.split_at(text.find("\ndefine").unwrap());
        let words: Vec<&str> = body.split_inclusive([' ', ',', '\n', ')']).collect();
        let kind =
            |word: &str| word.chars().next().map(|c| if c.is_ascii_digit() { '0' } else { c });
        let operands: Vec<usize> =
            (0..words.len()).filter(|&it| matches!(kind(words[it]), Some('%' | '0'))).collect();
        for _ in 0..seeds() / 2 {
            let mut mutant: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
            for _ in 0..random.usize(1..3) {
                let [to, from] = [(); 2].map(|()| operands[random.usize(..operands.len())]);
                let (_, separator) = words[to].split_at(words[to].len() - 1);
                mutant[to] = format!("{}{separator}", &words[from][..words[from].len() - 1]);
            }
            // Most mutants are not valid IR.
            let func =
                try_functions(&(header.to_owned() + &mutant.concat())).map(|mut all| all.remove(0));
            mutants.extend(func.map(|func| (func, pipeline.clone())));
        }
    }
    mutants
}

#[test]
fn every_step_is_valid_and_undoes_exactly() {
    let functions = random_functions(1).flat_map(|func| std::iter::repeat_n(func, 5));
    let random = functions.zip((0..).map(random_pipelines::pipeline));
    let mut idle: BTreeSet<&str> = rules().map(|(_, rule)| rule.id).collect();
    for (func, pipeline) in random.chain(mutated_examples()) {
        for step in checked_trace(func, &pipeline).steps() {
            idle.remove(step.id());
        }
    }
    assert_eq!(idle, BTreeSet::new(), "these rules were never reached");
}

/// A user may pick any rewrite in any order, and force any that carries its edit.
#[test]
fn rewrites_are_valid_in_any_order_and_when_forced() {
    let to_ssa = Pipeline::parse("mem2reg").unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut made = 0;
    for mut func in
        random_functions(4).chain(mutated_examples().into_iter().step_by(4).map(|it| it.0))
    {
        if random.u8(0..4) > 0 {
            to_ssa.run(&mut func).unwrap();
        }
        for _ in 0..8 {
            let mut rewrites = all_rewrites(&func);
            random.shuffle(&mut rewrites);
            let before = print_function(&func);
            let mut last = None;
            for (id, rewrite) in rewrites {
                assert!(!rewrite.explain(&func).reason.text(&func).is_empty());
                let mut editor = Editor::new(&mut func);
                rewrite.apply(&mut editor);
                let mut record = editor.finish();
                verify(&func).unwrap_or_else(|error| {
                    panic!("{id}: {error:?}\nbefore:\n{before}\nafter:\n{}", print_function(&func))
                });
                record.undo(&mut func);
                assert_eq!(print_function(&func), before, "{id}");
                last = Some(record);
                made += 1;
            }
            last.into_iter().for_each(|mut record| record.redo(&mut func));
        }
    }
    assert!(made > 1000, "only {made} rewrites were made");
}

fn all_rewrites(func: &Function) -> Vec<(&'static str, Box<dyn phiscope_rules::Rewrite>)> {
    let (options, state, analyses) =
        (Options::default(), PassState::of_lone_rule(), Analyses::default());
    let sites =
        rules().flat_map(|(_, rule)| rule.sites(func).into_iter().map(move |site| (rule, site)));
    sites
        .filter_map(|(rule, site)| {
            let search = Search::new(func, &options, &state, &analyses);
            let matches_quietly =
                matches!(rule.find(search.quietly(), site), Finding::Match { .. });
            let finding = rule.find(search, site);
            let matches = matches!(finding, Finding::Match { .. });
            assert_eq!(
                matches,
                matches_quietly,
                "{} depends on being watched:\n{}",
                rule.id,
                print_function(func)
            );
            match finding {
                Finding::Match { rewrite, .. } => Some((rule.id, rewrite)),
                Finding::Refused { checks, forced } => {
                    assert!(checks.iter().all(|check| !check.sentence.text(func).is_empty()));
                    Some((rule.id, forced?))
                }
                Finding::NotThisShape => None,
            }
        })
        .collect()
}
