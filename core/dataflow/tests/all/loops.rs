//! Widening gives a bound away only for a while: loops that count to a limit get theirs back.

use phiscope_dataflow::Side;

use crate::{Language, Program, flow, pick, seeds};

/// One or two loops, with more inside them. Each counts between constants and outer counters.
fn nest(random: &mut fastrand::Rng, ty: &str, outer: &[&str], count: &mut usize) -> String {
    let mut text = String::new();
    for _ in 0..pick(random, &[1, 1, 2]) {
        *count += 1;
        let counter = format!("i{count}");
        let [first, limit] = [["0", "1"], ["5", "12"]].map(|numbers| {
            let bounds = if outer.is_empty() || random.bool() { &numbers } else { outer };
            pick(random, bounds)
        });
        let body = match outer.len() < 3 && random.u8(0..4) > 0 {
            true => nest(random, ty, &[outer, &[&counter]].concat(), count),
            false => String::new(),
        };
        let form = [
            "for (T I = FIRST; I < LIMIT; I++) { BODY }",
            "for (T I = FIRST; I <= LIMIT; I += 2) { BODY }",
            "for (T I = LIMIT; I > FIRST; I--) { BODY }",
            "T I = FIRST; do { BODY I++; } while (I < LIMIT);",
        ];
        let form = pick(random, &form).replace("FIRST", first).replace("LIMIT", limit);
        text += &(form.replace('T', ty).replace('I', &counter).replace("BODY", &body) + "\n");
    }
    text
}

#[test]
fn every_counter_of_a_nest_has_finite_bounds() {
    let mut checked = 0;
    for seed in seeds(40) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let ty = pick(random, &["int", "long", "unsigned"]);
        let source = format!("void f(void) {{\n{}}}", nest(random, ty, &[], &mut 0));
        let program = Program::read(Language::C, &source);
        let flow = flow("intervals", &program.after(if seed % 2 == 0 { "" } else { "mem2reg" }));
        let (procedure, solution) = (&flow.procedure, flow.solve().unwrap());
        for statement in procedure.all_statements() {
            let facts = solution.at(statement.block, Side::Out);
            for &counter in statement.uses.iter().filter(|_| !facts.is_unreached()) {
                let fact = facts.about(counter.as_u32()).and_then(|fact| flow.spell(fact));
                assert!(
                    fact.as_ref().is_some_and(|fact| !fact.contains("inf")),
                    "{} has {fact:?} in {}, seed {seed}\n{source}",
                    procedure.name(counter),
                    procedure.block_name(statement.block)
                );
                checked += 1;
            }
        }
    }
    println!("loops: {checked} uses of counters");
}
