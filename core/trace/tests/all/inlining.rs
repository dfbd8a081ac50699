//! The inliner's order, costs and limits. The figures are those that `opt-22 -passes=inline
//! -pass-remarks=inline -pass-remarks-missed=inline` prints for the same text.

use phiscope_llvm::{bare_name, print_function, read};
use phiscope_rules::inline::{Callees, Estimate, plan_of, visit_of};
use phiscope_trace::{Pipeline, Trace, opportunities};

use crate::{checked_trace, functions};

fn trace_of(text: &str, name: &str, passes: &str) -> Trace {
    let is_named = |func: &phiscope_ir::Function| bare_name(&func.context, func.name) == name;
    let func = functions(text).into_iter().find(is_named).unwrap();
    checked_trace(func, &Pipeline::parse(passes).unwrap())
}

/// The callee, cost and limit of each call that is inlined into `name`.
fn inlined(text: &str, name: &str, passes: &str) -> Vec<(String, i64, u64)> {
    let mut trace = trace_of(text, name, passes);
    let steps = 0..trace.steps().len();
    let decision = |index| {
        trace.seek(index);
        let (func, step) = (trace.function(), &trace.steps()[index]);
        let visit = visit_of(func, step)?;
        let estimate = Estimate::itemised(func, &visit, plan_of(step)?.options());
        assert_eq!(estimate.items.iter().map(|item| item.cost).sum::<i64>(), estimate.cost);
        let callee = bare_name(&func.context, visit.callee.name).into_owned();
        Some((callee, estimate.cost, estimate.limit.total()))
    };
    steps.filter_map(decision).collect()
}

fn refusals(text: &str, name: &str, passes: &str) -> Vec<String> {
    let trace = trace_of(text, name, passes);
    let misses = trace.why_not_rule(&Pipeline::parse(passes).unwrap(), "inline-call");
    misses.iter().map(|miss| miss.obstacles[0].text(trace.function())).collect()
}

const COSTS: &str = include_str!("../inlining/costs.ll");
const ORDER: &str = include_str!("../inlining/order.ll");
const FRAMES: &str = include_str!("../inlining/frames.ll");

#[test]
fn a_cost_depends_on_the_arguments() {
    let cases = [
        ("unknown", "pick", 45, 225),
        ("constant", "pick", -35, 337),
        ("pointer", "swap", -20, 337),
        ("slots", "swap", -40, 337),
        ("table", "kind", 10, 225),
        ("hinted", "wanted", -25, 487),
    ];
    for (caller, callee, cost, limit) in cases {
        assert_eq!(inlined(COSTS, caller, "inline"), [(callee.into(), cost, limit)], "{caller}");
    }
}

#[test]
fn a_call_on_the_way_to_an_error_has_a_low_limit() {
    assert_eq!(
        refusals(COSTS, "failing", "inline"),
        [
            "The call costs 45 and the limit is 45, because the call is expected to run rarely. \
             The cost must be below the limit",
            "The call costs 45 and the limit is 0, because unreachable follows the call"
        ]
    );
}

#[test]
fn a_callee_is_seen_after_the_earlier_passes_and_its_own_inlining() {
    let trace = trace_of(ORDER, "top", "mem2reg,inline");
    let text = print_function(trace.function());
    assert!(text.contains("ret i32 50") && !text.contains("alloca"), "{text}");
    assert_eq!(inlined(ORDER, "top", "mem2reg,inline").len(), 1);
    // A pass that comes later has not changed the callee yet.
    let trace = trace_of(ORDER, "top", "inline,mem2reg");
    assert!(trace.steps().iter().any(|step| step.pass == "mem2reg"));
}

#[test]
fn only_the_last_call_of_an_internal_function_gets_the_bonus() {
    assert_eq!(inlined(ORDER, "first", "inline"), [("shared".into(), -30, 337)]);
    assert_eq!(inlined(ORDER, "second", "inline"), [("shared".into(), -15_030, 337)]);
}

#[test]
fn a_function_is_deleted_only_if_nothing_can_need_it() {
    let module = std::rc::Rc::new(read(ORDER).unwrap());
    let deleted =
        Pipeline::parse("inline").unwrap().deleted_functions(&Callees::new(module.clone()));
    let names: Vec<_> = deleted.iter().map(|&name| bare_name(module.context(), name)).collect();
    assert_eq!(names, ["square", "shared"]);
    // No function has been put back, so the text still needs both.
    module.delete(deleted);
    assert!(module.print().unwrap().contains("define internal i32 @square"));
}

#[test]
fn inlining_in_a_cycle_of_calls_ends() {
    for passes in ["inline", "inline,inline", "inline-call"] {
        for name in ["even", "odd", "parity"] {
            assert!(inlined(ORDER, name, passes).len() <= 2, "{name} with {passes}");
            assert!(print_function(trace_of(ORDER, name, passes).function()).contains("call"));
        }
    }
}

#[test]
fn the_pass_goes_on_from_a_step_by_hand() {
    let pipeline = Pipeline::parse("inline").unwrap();
    let mut trace = trace_of(ORDER, "twice", "inline");
    trace.seek(0);
    let mut choices = opportunities(trace.function(), &pipeline).into_iter().map(|own| own.choice);
    let last = choices.rfind(|choice| choice.rule.id == "inline-call").unwrap();
    assert!(trace.apply(last, &pipeline, false));
    trace.resume(&pipeline);
    assert_eq!(trace.steps().iter().filter(|step| step.id() == "inline-call").count(), 2);
    assert!(!print_function(trace.function()).contains("call i32"));
}

#[test]
fn slots_copies_and_exceptions_move_into_the_caller() {
    let texts = ["in_loop", "by_value", "catching", "not_catching"]
        .map(|name| print_function(trace_of(FRAMES, name, "inline").function()));
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("inlined-frames", texts.join("\n"));
    });
}

#[test]
fn a_long_chain_of_calls_needs_no_deep_stack() {
    let link = |n| format!("define void @f{n}() {{\n  call void @f{}()\n  ret void\n}}\n", n + 1);
    let text: String =
        (0..5_000).map(link).chain(["define void @f5000() { ret void }".into()]).collect();
    let run = move || trace_of(&text, "f0", "inline").steps().len();
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), 1);
}

#[test]
fn the_opt_command_runs_each_pass_on_the_whole_module() {
    let pipeline = Pipeline::parse("mem2reg,inline<inline-threshold=50>,dce,simplifycfg").unwrap();
    assert_eq!(
        pipeline.opt_command(&functions(ORDER)[0], 3, false).unwrap(),
        "opt -S -passes='function(mem2reg),cgscc(inline),function(dce,simplifycfg)' \
         -inline-threshold=50 input.ll"
    );
    assert!(Pipeline::parse("function(mem2reg),cgscc(inline),function(dce)").is_ok());
    for refused in ["function(inline)", "cgscc(inline,function(dce))", "cgscc(dce,inline)"] {
        assert!(Pipeline::parse(refused).is_err(), "{refused}");
    }
}
