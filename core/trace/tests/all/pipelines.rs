use phiscope_trace::{Pipeline, Trace};

use crate::{example_path, functions, load};

fn rules_fired(pipeline: &str) -> Vec<&'static str> {
    let (text, _) = load(&example_path("rules/simplifycfg/hoist-common-code.ll"));
    let trace = Trace::record(functions(&text).remove(0), &Pipeline::parse(pipeline).unwrap());
    trace.steps().iter().map(|step| step.rule.id).collect()
}

#[test]
fn options_and_rule_ids_choose_what_runs() {
    for off in [
        "",
        "simplifycfg",
        "simplifycfg<>",
        "simplifycfg<hoist-common-insts;no-hoist-common-insts>",
        "merge-blocks",
    ] {
        assert_eq!(rules_fired(off), [""; 0], "{off}");
    }
    for on in [
        "simplifycfg<hoist-common-insts>",
        " mem2reg , simplifycfg< bonus-inst-threshold=2 ; hoist-common-insts > ",
        "require<profile-summary>,module(function(simplifycfg<hoist-common-insts>,verify))",
        "hoist-common-code",
    ] {
        assert_eq!(rules_fired(on), ["hoist-common-code"], "{on}");
    }
}

#[test]
fn errors_point_at_the_fault_and_say_the_way_out() {
    for (text, at, message) in [
        ("mem2reg,simplfycfg", "simplfycfg", "did you mean `simplifycfg`?"),
        ("merge-block", "merge-block", "did you mean `merge-blocks`?"),
        ("mem2reg,gvn", "gvn", "is part of LLVM, but Phiscope does not have it"),
        ("größe", "größe", "the passes are mem2reg"),
        ("simplifycfg<keep-loop>", "keep-loop", "did you mean `keep-loops`?"),
        ("simplifycfg<bonus-inst-threshold=many>", "many", "takes a whole number"),
        ("simplifycfg<keep-loops", "", "expected `;` or `>`, but the pipeline ends"),
        ("mem2reg simplifycfg", "s", "expected `,`"),
        ("mem2reg,,simplifycfg", ",", "expected the name of a pass"),
        ("function(mem2reg", "", "expected `)`"),
    ] {
        let error = Pipeline::parse(text).err().unwrap_or_else(|| panic!("{text} was accepted"));
        assert_eq!(&text[error.span], at, "{text}");
        assert!(error.message.contains(message), "{text}: {}", error.message);
    }
}
