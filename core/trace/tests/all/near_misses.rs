//! examples/near-misses/RULE.ll has functions that RULE almost applies to. Each is named after
//! the condition that stops it, with anything after a dot ignored. One named `callee.…` is only
//! there to be called.

use phiscope_analysis::Analyses;
use phiscope_ir::{Editor, verify};
use phiscope_llvm::bare_name;
use phiscope_rules::{Condition, ConditionKind, Finding, PassState, Search, rules};
use phiscope_trace::Trace;

use crate::{example_path, functions, load};

#[test]
fn every_legality_condition_refuses_something() {
    let mut seen: Vec<&Condition> = Vec::new();
    for (_, rule) in rules() {
        let path = example_path(&format!("near-misses/{}.ll", rule.id));
        if rule.conditions.is_empty() {
            continue;
        }
        let (text, pipeline) = load(&path);
        for func in functions(&text) {
            let name = bare_name(&func.context, func.name).into_owned();
            if name.starts_with("callee.") {
                continue;
            }
            let (state, analyses) = (PassState::of_lone_rule(), Analyses::default());
            let options = pipeline.options_for(rule);
            let search = || Search::new(&func, &options, &state, &analyses);
            let refusal =
                rule.sites(&func).into_iter().find_map(|site| match rule.find(search(), site) {
                    Finding::Refused { checks, forced } => {
                        let failed = checks.into_iter().find(|check| !check.held)?;
                        (Some(failed.condition.id) == name.split('.').next())
                            .then_some((failed, forced))
                    }
                    _ => None,
                });
            let (failed, forced) = refusal
                .unwrap_or_else(|| panic!("{} does not refuse @{name} for that reason", rule.id));
            assert!(!failed.sentence.text(&func).is_empty());
            seen.push(failed.condition);

            if let Some(rewrite) = forced {
                let mut broken = func.clone();
                rewrite.apply(&mut Editor::new(&mut broken));
                verify(&broken)
                    .unwrap_or_else(|error| panic!("forcing {} on @{name}: {error:?}", rule.id));
            }
            let trace = Trace::record(func, &pipeline);
            assert!(
                trace.steps().iter().all(|step| step.id() != rule.id),
                "{} fires on @{name}",
                rule.id
            );
        }
    }

    let conditions =
        rules().flat_map(|(_, rule)| rule.conditions.iter().map(move |&it| (rule.id, it)));
    let untested: Vec<_> = conditions
        .filter(|(_, it)| {
            it.kind != ConditionKind::Profitable
                && !seen.iter().any(|&seen| std::ptr::eq(seen, *it))
        })
        .map(|(rule, condition)| (rule, condition.id))
        .collect();
    // These fail only with a law other than the sample. The tests of the session have them fail.
    assert_eq!(
        untested,
        [("own-law", "proved"), ("own-law", "not-undef")],
        "these conditions have no near miss"
    );
}
