use std::collections::BTreeSet;
use std::fmt::Write;

use phiscope_ir::{Function, Op, verify};
use phiscope_llvm::{print_block, print_function, print_inst, print_value};
use phiscope_trace::{Flavour, PhiCounts, Pipeline, Trace};

use crate::{example_path, functions, load, random_ir};

/// Each block's instructions, with a phi's entries in no particular order.
fn contents(func: &Function) -> Vec<BTreeSet<String>> {
    let describe = |inst: phiscope_ir::Inst| match func[inst].op {
        Op::Phi => {
            let entries = func[inst]
                .entries()
                .map(|(value, pred)| print_value(func, value) + &print_block(func, pred));
            entries.chain([print_value(func, inst.into())]).collect()
        }
        _ => BTreeSet::from([print_inst(func, inst)]),
    };
    func.blocks().flat_map(|block| func.insts(block)).map(describe).collect()
}

fn phi_count(func: &Function) -> usize {
    func.blocks().flat_map(|block| func.phis(block)).count()
}

#[test]
fn the_textbook_algorithm_ends_where_place_phis_does() {
    let pipeline = Pipeline::parse("mem2reg").unwrap();
    let mut compared = 0;
    for func in functions(&random_ir::module(0..80, false)) {
        let mut trace = Trace::record(func, &pipeline);
        for index in (0..trace.steps().len())
            .filter(|&it| trace.steps()[it].rule.id == "place-phis")
            .collect::<Vec<_>>()
        {
            trace.seek(index);
            let phiscope_rules::Site::Inst(slot) = trace.steps()[index].site else {
                panic!("not a slot")
            };
            let (counts, before) =
                (PhiCounts::of(trace.function(), [slot]), phi_count(trace.function()));
            let flavours = [
                (Flavour::Minimal, counts.minimal),
                (Flavour::SemiPruned, counts.semi_pruned),
                (Flavour::Pruned, counts.pruned),
            ];
            for (flavour, count) in flavours {
                let (mut walk, notes) = trace.walkthrough(index, flavour).unwrap();
                assert_eq!(print_function(walk.function()), print_function(trace.function()));
                assert_eq!(notes.len(), walk.steps().len() + 1);
                walk.seek(usize::MAX);
                assert!(
                    walk.steps()
                        .iter()
                        .all(|step| step.reason.text(walk.function()).ends_with('.'))
                );
                verify(walk.function()).unwrap();
                assert_eq!(phi_count(walk.function()), before + count);
                if flavour == Flavour::Pruned {
                    trace.seek(index + 1);
                    assert_eq!(contents(walk.function()), contents(trace.function()));
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 100);
}

#[test]
fn the_three_flavours_differ() {
    let func = functions(&load(&example_path("ssa/pruning.ll")).0).remove(0);
    assert_eq!(
        PhiCounts::of(&func, func.insts(func.entry())),
        PhiCounts { minimal: 3, semi_pruned: 2, pruned: 1 }
    );
}

#[test]
fn the_hard_cases_are_told() {
    let mut story = String::new();
    for name in ["own-frontier", "undefined-on-one-path", "unreachable-store", "irreducible"] {
        let (text, pipeline) = load(&example_path(&format!("ssa/{name}.ll")));
        let (walk, notes) = Trace::record(functions(&text).remove(0), &pipeline)
            .walkthrough(0, Flavour::Pruned)
            .unwrap();
        writeln!(story, "# {name}").unwrap();
        for (step, note) in walk.steps().iter().zip(&notes[1..]) {
            let func = walk.function();
            let desk = note
                .worklist
                .iter()
                .map(|&it| print_block(func, it))
                .chain(note.stack.iter().map(|it| print_value(func, it.0)));
            writeln!(story, "{} [{}]", step.reason.text(func), desk.collect::<Vec<_>>().join(" "))
                .unwrap();
        }
    }
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("walkthroughs", story);
    });
}
