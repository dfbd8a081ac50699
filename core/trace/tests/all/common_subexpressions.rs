//! early-cse, where its results are easy to get wrong. Each result is that of LLVM 22, unless the
//! test says otherwise.

use phiscope_llvm::print_function;
use phiscope_trace::{Pipeline, Trace, why_not};

use crate::{checked_trace, functions};

const DECLARATIONS: &str = "
declare void @use(...)
declare void @fill(ptr) memory(write)
declare i32 @vote(i32) memory(none) convergent
declare void @llvm.experimental.guard(i1, ...)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)";

fn trace(body: &str) -> Trace {
    let text = format!(
        "{DECLARATIONS}\ndefine void @f(i32 %a, i32 %b, double %d, ptr %p, ptr %q) {{\n{}\nret void\n}}",
        body.replace("; ", "\n")
    );
    checked_trace(functions(&text).remove(0), &Pipeline::parse("early-cse").unwrap())
}

/// Whether `%y`, of type `ty`, is replaced by `%x`.
fn is_reused(body: &str, ty: &str) -> bool {
    let trace = trace(&format!("{body}; call void (...) @use({ty} %x, {ty} %y)"));
    print_function(trace.function()).contains(&format!("({ty} %x, {ty} %x)"))
}

#[test]
fn a_choice_is_found_in_any_spelling() {
    let first = "%c = icmp slt i32 %a, %b; %x = select i1 %c, i32 %a, i32 %b";
    for (test, arms, is_same) in [
        ("icmp sge i32 %a, %b", "i32 %b, i32 %a", true),
        ("icmp sle i32 %a, %b", "i32 %a, i32 %b", true),
        ("icmp sgt i32 %a, %b", "i32 %b, i32 %a", true),
        ("xor i1 %c, true", "i32 %b, i32 %a", true),
        ("icmp sgt i32 %a, %b", "i32 %a, i32 %b", false),
        ("icmp ult i32 %a, %b", "i32 %a, i32 %b", false),
    ] {
        let body = format!("{first}; %e = {test}; %y = select i1 %e, {arms}");
        assert_eq!(is_reused(&body, "i32"), is_same, "{test}");
    }
    let [x, y] = ["%x = select i1 %c, i32 1, i32 2", "%y = select i1 %e, i32 2, i32 1"];
    let inverse =
        |flag| format!("%c = fcmp {flag} olt double %d, 1.0; %e = fcmp uge double %d, 1.0");
    assert!(is_reused(&format!("{}; {x}; {y}", inverse("")), "i32"));
    // Here `%x` is poison for a NaN and `%y` is not, though LLVM merges them.
    assert!(!is_reused(&format!("{}; {x}; {y}", inverse("nnan")), "i32"));
}

#[test]
fn addresses_and_intrinsics_are_compared_by_what_they_compute() {
    let field = "%x = getelementptr {i32, i32}, ptr %p, i64 0, i32 1";
    assert!(is_reused(&format!("{field}; %y = getelementptr i8, ptr %p, i64 4"), "ptr"));
    assert!(!is_reused(&format!("{field}; %y = getelementptr i8, ptr %p, i64 1"), "ptr"));
    for (name, is_same) in [("smax", true), ("uadd.sat", true), ("usub.sat", false)] {
        let call = format!("call i32 @llvm.{name}.i32");
        let body = format!("%x = {call}(i32 %a, i32 %b); %y = {call}(i32 %b, i32 %a)");
        assert_eq!(is_reused(&body, "i32"), is_same, "{name}");
    }
    for (exceptions, is_same) in [("ignore", true), ("strict", false)] {
        let call = format!(
            "call double @llvm.experimental.constrained.fadd.f64(double %d, double %d, \
             metadata !\"round.tonearest\", metadata !\"fpexcept.{exceptions}\")"
        );
        assert_eq!(is_reused(&format!("%x = {call}; %y = {call}"), "double"), is_same);
    }
    let vote = "call i32 @vote(i32 %a)";
    assert!(is_reused(&format!("%x = {vote}; %y = {vote}"), "i32"));
    assert!(!is_reused(&format!("%x = {vote}; br label %next; next:; %y = {vote}"), "i32"));
}

#[test]
fn a_load_is_reused_across_what_cannot_change_it() {
    for (between, is_same) in [
        ("fence release", true),
        ("fence acquire", false),
        ("store i32 %x, ptr %p", true),
        ("store i32 %x, ptr %q", false),
        ("%v = load volatile i32, ptr %q", false),
        ("call void @fill(ptr %q)", false),
        ("%i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p); store i32 0, ptr %q", true),
        ("%i = call ptr @llvm.invariant.start.p0(i64 2, ptr %p); store i32 0, ptr %q", false),
        ("store i32 0, ptr %q; %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)", false),
    ] {
        let body = format!("%x = load i32, ptr %p; {between}; %y = load i32, ptr %p");
        assert_eq!(is_reused(&body, "i32"), is_same, "{between}");
    }
}

#[test]
fn the_earlier_instruction_keeps_only_the_promises_that_cannot_hurt() {
    for (first, second, promise, is_kept) in [
        ("add nsw i32 %a, %b", "add i32 %a, %b", "nsw", false),
        ("add nsw i32 %a, %b", "add nsw i32 %a, %b", "nsw", true),
        // The division is already undefined if the sum is poison.
        (
            "add nsw i32 %a, %b; %r = udiv i32 1, %x; store i32 %r, ptr %q",
            "add i32 %a, %b",
            "nsw",
            true,
        ),
        ("load i32, ptr %p, !range !{i32 0, i32 9}", "load i32, ptr %p", "!range", false),
        (
            "load i32, ptr %p, !range !{i32 0, i32 9}, !noundef !{}",
            "load i32, ptr %p",
            "!range",
            true,
        ),
    ] {
        let body = format!("%x = {first}; %y = {second}; call void (...) @use(i32 %x, i32 %y)");
        let text = print_function(trace(&body).function());
        assert!(!text.contains("%y"), "{text}");
        assert_eq!(text.contains(promise), is_kept, "{text}");
    }
}

#[test]
fn an_assumption_or_a_guard_settles_a_later_test() {
    let guard = "call void (i1, ...) @llvm.experimental.guard(i1 %c) [ \"deopt\"() ]";
    for promise in ["call void @llvm.assume(i1 %c)", guard] {
        let body = format!(
            "%c = fcmp olt double %d, 1.0; {promise}; {guard}; %e = fcmp ogt double 1.0, %d; \
             call void (...) @use(i1 %e)"
        );
        let text = print_function(trace(&body).function());
        assert!(text.contains("@use(i1 true)") && text.matches("(i1 %c)").count() == 1, "{text}");
    }
}

#[test]
fn the_form_with_memory_ssa_is_refused_with_the_way_out() {
    let error = Pipeline::parse("early-cse<memssa>").err().unwrap();
    assert!(error.message.contains("MemorySSA") && error.message.contains("write `early-cse`"));
}

#[test]
fn why_not_names_the_obstacle() {
    let mut reasons = String::new();
    for (rule, passes) in [
        ("reuse-dominating-expression", "early-cse"),
        ("reuse-earlier-load", "early-cse"),
        ("reuse-stored-value", "early-cse"),
        ("reuse-earlier-call", "early-cse"),
        ("remove-overwritten-store", "early-cse"),
        ("lvn-reuse-value", "lvn"),
    ] {
        let (text, _) = crate::load(&crate::example_path(&format!("near-misses/{rule}.ll")));
        for func in functions(&text) {
            let misses = why_not(&func, &Pipeline::parse(passes).unwrap(), None, None);
            let miss = misses.iter().find(|miss| miss.rule.id == rule).unwrap();
            assert!(!miss.culprits.is_empty());
            reasons += &(miss.obstacles[0].text(&func) + "\n");
        }
    }
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("why-a-repeat-stays", reasons);
    });
}
