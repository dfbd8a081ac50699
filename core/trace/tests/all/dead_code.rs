//! dce and adce, where their results are easy to get wrong. Each result is that of LLVM 22.

use std::fmt::Write;

use phiscope_llvm::print_function;
use phiscope_trace::{Pipeline, Trace, opportunities, why_not};

use crate::{checked_trace, functions};

fn trace(text: &str, passes: &str) -> Trace {
    checked_trace(functions(text).remove(0), &Pipeline::parse(passes).unwrap())
}

fn ids(trace: &Trace) -> Vec<&'static str> {
    trace.steps().iter().map(|step| step.id()).collect()
}

/// The division is safe only because of the branch, which tests the division's result a turn later.
const BRANCH_IN_A_CYCLE: &str = "
declare i1 @more()
define void @f(i32 noundef %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %n, %entry ], [ %next, %latch ]
  %safe = icmp ne i32 %x, 0
  br i1 %safe, label %divide, label %latch
divide:
  %share = udiv i32 100, %x
  br label %latch
latch:
  %next = phi i32 [ %share, %divide ], [ 7, %loop ]
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}";

#[test]
fn a_branch_goes_together_with_the_cycle_that_it_is_part_of() {
    assert_eq!(ids(&trace(BRANCH_IN_A_CYCLE, "dce")), [""; 0]);
    let trace = trace(BRANCH_IN_A_CYCLE, "adce");
    assert_eq!(ids(&trace), ["remove-dead-branch"]);
    let text = print_function(trace.function());
    assert!(!text.contains("phi") && !text.contains("udiv"), "{text}");
    assert!(text.contains("br i1 %again, label %loop, label %done"), "{text}");
}

#[test]
fn a_loop_that_computes_nothing_stays_because_it_might_never_end() {
    let text = "define void @f(i1 %c) {\nentry:\n br label %loop\n\
                loop:\n br i1 %c, label %loop, label %done\ndone:\n ret void\n}";
    assert_eq!(ids(&trace(text, "adce")), [""; 0]);
}

#[test]
fn a_branch_stays_unless_all_its_paths_end_at_one_return() {
    for (ending, steps) in
        [("br label %done", 1), ("br label %other", 0), ("unreachable", 0), ("ret void", 0)]
    {
        let text = format!(
            "define void @f(i1 %c) {{\nentry:\n br i1 %c, label %other, label %done\n\
             other:\n {ending}\ndone:\n ret void\n}}"
        );
        assert_eq!(ids(&trace(&text, "adce")), vec!["remove-dead-branch"; steps], "{ending}");
    }
}

#[test]
fn only_the_branches_that_can_skip_a_store_are_live() {
    // Test n jumps to rung n, and the rungs fall through. A later test cannot reach the store.
    for stored in 0..6 {
        let mut text = "define void @f(i1 %c, ptr %p) {\n".to_owned();
        for n in 0..6 {
            _ = writeln!(text, "test{n}:\n br i1 %c, label %rung{n}, label %test{}", n + 1);
        }
        text += "test6:\n br label %rung6\n";
        for n in 0..6 {
            let store = if n == stored { "store i8 0, ptr %p" } else { "" };
            _ = writeln!(text, "rung{n}:\n {store}\n br label %rung{}", n + 1);
        }
        let trace = trace(&(text + "rung6:\n ret void\n}"), "adce");
        assert_eq!(print_function(trace.function()).matches("br i1").count(), stored + 1);
    }
}

#[test]
fn dce_removes_calls_and_loads_whose_effect_is_idle_and_adce_keeps_them() {
    let declarations = r#"
@fixed = constant i32 4
@shared = global i32 4
declare ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized")
declare ptr @realloc(ptr allocptr, i64) nounwind willreturn allockind("realloc")
declare void @free(ptr allocptr) nounwind willreturn allockind("free")
declare void @llvm.experimental.guard(i1, ...)"#;
    for (inst, steps) in [
        ("%new = call ptr @malloc(i64 4)", 1),
        ("%new = call ptr @realloc(ptr %p, i64 4)", 0),
        ("call void @free(ptr null)", 1),
        ("call void @free(ptr %p)", 0),
        ("%v = load atomic i32, ptr @fixed seq_cst, align 4", 1),
        ("%v = load atomic i32, ptr @shared seq_cst, align 4", 0),
        ("%v = load volatile i32, ptr @fixed", 0),
        (r#"call void (i1, ...) @llvm.experimental.guard(i1 true) [ "deopt"() ]"#, 1),
        (r#"call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]"#, 0),
    ] {
        let text =
            format!("{declarations}\ndefine void @f(ptr %p, i1 %c) {{\n{inst}\nret void\n}}");
        let counts = ["dce", "adce"].map(|pass| trace(&text, pass).steps().len());
        assert_eq!(counts, [steps, 0], "{inst}");
    }
}

#[test]
fn dead_code_stays_if_what_depends_on_it_may_not_be_removed() {
    let text = include_str!("../../../../examples/rules/adce/remove-dead-branch.ll");
    assert_eq!(ids(&trace(text, "adce<without=sweep-instruction>")), [""; 0]);
}

#[test]
fn an_unused_instruction_is_offered_once_if_neither_pass_is_in_the_pipeline() {
    let text = include_str!("../../../../examples/rules/dce/remove-unused-instruction.ll");
    let offers = opportunities(&functions(text)[0], &Pipeline::parse("mem2reg").unwrap());
    let offered: Vec<_> = offers.iter().map(|offer| offer.choice.rule.id).collect();
    assert_eq!(offered, ["remove-dead-instruction"]);
}

#[test]
fn why_not_names_what_keeps_a_branch_live() {
    let funcs = functions(include_str!("../../../../examples/near-misses/remove-dead-branch.ll"));
    let reasons = funcs.iter().map(|func| {
        let misses = why_not(func, &Pipeline::parse("adce").unwrap(), None, None);
        let miss = misses.iter().find(|miss| miss.rule.id == "remove-dead-branch").unwrap();
        miss.obstacles[0].text(func) + "\n"
    });
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("why-a-branch-stays", reasons.collect::<String>());
    });
}
