use phiscope_trace::{PRESETS, Pipeline, Trace, rule_named};

use crate::{example_path, functions, load};

fn rules_fired(pipeline: &str) -> Vec<&'static str> {
    let (text, _) = load(&example_path("rules/simplifycfg/hoist-common-code.ll"));
    let trace = Trace::record(functions(&text).remove(0), &Pipeline::parse(pipeline).unwrap());
    trace.steps().iter().map(|step| step.id()).collect()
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
        "cgscc(function<eager-inv;no-rerun>(simplifycfg<hoist-common-insts>))",
        "cgscc(simplifycfg<hoist-common-insts>)",
        "require<profile-summary>,module(function(simplifycfg<hoist-common-insts>,verify))",
        "hoist-common-code",
        "-passes=simplifycfg<hoist-common-insts>",
    ] {
        assert_eq!(rules_fired(on), ["hoist-common-code"], "{on}");
    }
}

#[test]
fn a_pipeline_that_we_lack_is_answered_with_the_command_for_its_log() {
    for (text, passes) in [
        ("default<O2>", "default<O2>"),
        ("-passes=default", "default<O2>"),
        ("lower, mem2reg, newgvn", "mem2reg,newgvn"),
        ("sroa,instcombine,licm", "sroa,instcombine<no-verify-fixpoint>,loop-mssa(licm)"),
        ("loop-rotate,newgvn", "function(loop-rotate,newgvn)"),
        ("mem2reg,licm,inline", "module(mem2reg,function(loop-mssa(licm)),inline)"),
        ("function(sink,simplifycfg<keep-loops>)", "function(sink,simplifycfg<keep-loops>)"),
        ("merge-blocks,newgvn,out-of-ssa", "newgvn"),
        ("newgvn,it's", "newgvn"),
    ] {
        let message = Pipeline::parse(text).err().unwrap().message;
        let command = format!("`opt -passes='{passes}' -print-changed -disable-output input.ll 2>");
        assert!(message.contains(&command), "{message}");
    }
}

#[test]
fn errors_point_at_the_fault_and_say_the_way_out() {
    for (text, at, message) in [
        ("mem2reg,simplfycfg", "simplfycfg", "did you mean `simplifycfg`?"),
        ("merge-block", "merge-block", "did you mean `merge-blocks`?"),
        ("mem2reg,newgvn", "newgvn", "is part of LLVM, but Phiscope does not have it"),
        ("größe", "größe", "the passes are mem2reg"),
        ("simplifycfg<keep-loop>", "keep-loop", "did you mean `keep-loops`?"),
        ("simplifycfg<bonus-inst-threshold=many>", "many", "takes a whole number"),
        ("simplifycfg<keep-loops", "", "expected `;` or `>`, but the pipeline ends"),
        ("mem2reg simplifycfg", "simplifycfg", "expected `,`"),
        ("mem2reg,,simplifycfg", ",", "expected the name of a pass"),
        ("function(mem2reg", "", "expected `)`"),
        ("function", "", "expected `(` and the passes to run"),
        ("function(cgscc(mem2reg))", "cgscc", "`cgscc(…)` cannot be inside `function(…)`"),
        ("cgscc(module(mem2reg))", "module", "`module(…)` cannot be inside `cgscc(…)`"),
        ("cgscc(loop(licm))", "loop", "put `function(…)` around it"),
        ("loop(loop-mssa(licm))", "loop-mssa", "cannot be inside `loop(…)`"),
        ("loop-mssa(simplifycfg)", "simplifycfg", "works on a whole function"),
        ("mem2reg,loop-mssa(licm)", "licm", "`licm` is part of LLVM"),
        ("function(loop())", ")", "expected the name of a pass"),
    ] {
        let error = Pipeline::parse(text).err().unwrap_or_else(|| panic!("{text} was accepted"));
        assert_eq!(&text[error.span], at, "{text}");
        assert!(error.message.contains(message), "{text}: {}", error.message);
    }
}

#[test]
fn rules_and_thresholds_are_set_in_the_text() {
    assert_eq!(rules_fired("simplifycfg<hoist-common-insts;without=hoist-common-code>"), [""; 0]);
    assert_eq!(rules_fired("simplifycfg<hoist-common-insts;only=merge-blocks>"), [""; 0]);
    assert_eq!(
        rules_fired("simplifycfg<only=hoist-common-code;hoist-common-insts>"),
        ["hoist-common-code"]
    );
    let error = Pipeline::parse("mem2reg<without=merge-blocks>").err().unwrap();
    assert_eq!(error.message, "mem2reg has no rule `merge-blocks`");
}

#[test]
fn a_pipeline_is_written_back_as_it_reads() {
    let others = [
        "",
        "hoist-common-code",
        "simplifycfg<phi-node-folding-threshold=7;without=merge-blocks>,mem2reg",
    ];
    for text in PRESETS.iter().map(|preset| preset.pipeline).chain(others) {
        let sorted = |text: &str| {
            let mut parts: Vec<String> = text.split([';', '<', '>']).map(str::to_owned).collect();
            parts.sort();
            parts
        };
        assert_eq!(sorted(&Pipeline::parse(text).unwrap().to_string()), sorted(text));
    }

    let mut pipeline = Pipeline::parse("mem2reg,simplifycfg").unwrap();
    pipeline.switch_pass(rule_named("fold-instruction").unwrap().0, true);
    pipeline.switch_rule(rule_named("merge-returns").unwrap().1, false);
    pipeline.switch_rule(rule_named("branch-to-two-returns").unwrap().1, true);
    assert_eq!(
        pipeline.to_string(),
        "mem2reg,instsimplify,branch-to-two-returns,simplifycfg<without=merge-returns>"
    );
}

#[test]
fn the_opt_command_is_one_that_opt_takes() {
    let command = |pipeline: &str, attribute: &str, stage| {
        let func = functions(&format!("define void @f() {attribute} {{ ret void }}")).remove(0);
        Pipeline::parse(pipeline).unwrap().opt_command(&func, stage, false)
    };
    let tuned = "mem2reg,simplifycfg<no-keep-loops;phi-node-folding-threshold=7>";
    assert_eq!(command(tuned, "", 0).unwrap(), "opt -S -passes='mem2reg' input.ll");
    assert_eq!(
        command(tuned, "noinline optnone", 1).unwrap(),
        "opt -S -passes='forceattrs,function(mem2reg,simplifycfg<no-keep-loops>)' \
         -phi-node-folding-threshold=7 -force-remove-attribute=optnone input.ll"
    );
    for impossible in [
        "merge-blocks",
        "simplifycfg<without=merge-blocks>",
        "simplifycfg,simplifycfg<phi-node-folding-threshold=7>",
    ] {
        assert!(command(impossible, "", 1).unwrap_err().starts_with("opt cannot"), "{impossible}");
    }
}

#[test]
fn a_fact_is_carried_down_a_chain_of_thousands_of_tests() {
    const LINKS: usize = 2000;
    let link = |at: usize| {
        let test = format!("%c{at} = icmp sgt i32 %x, 0\n  br i1 %c{at}, label %b{}", at + 1);
        format!("b{at}:\n  {test}, label %out\n")
    };
    let chain: String = (0..LINKS).map(link).collect();
    let text =
        format!("define i32 @f(i32 %x) {{\n{chain}b{LINKS}:\n ret i32 1\nout:\n ret i32 0\n}}");
    let mut func = functions(&text).remove(0);
    Pipeline::parse("jump-threading,codegenprepare").unwrap().run(&mut func).unwrap();
    assert_eq!(func.blocks().count(), 3);
}
