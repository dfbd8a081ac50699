//! tailcallelim, where its results are easy to get wrong.

use phiscope_llvm::print_function;
use phiscope_trace::{Pipeline, why_not};

use crate::{checked_trace, example_path, functions, load};

fn result(text: &str) -> String {
    let pipeline = Pipeline::parse("tailcallelim").unwrap();
    print_function(checked_trace(functions(text).remove(0), &pipeline).function())
}

/// A function that returns `%k` when `%n` is 0, and otherwise ends with `ending`.
fn recursing(ending: &str) -> String {
    result(&format!(
        "define i32 @f(i32 %n, i32 %k) {{\nentry:\n%done = icmp eq i32 %n, 0\n\
         br i1 %done, label %stop, label %again\nstop:\nret i32 %k\nagain:\n\
         %m = sub i32 %n, 1\n%r = call i32 @f(i32 %m, i32 %k)\n{}\n}}",
        ending.replace("; ", "\n")
    ))
}

#[test]
fn a_parameter_that_never_changes_gets_no_phi() {
    let text = recursing("ret i32 %r");
    assert!(text.contains("%n.tr = phi") && text.matches("phi").count() == 1, "{text}");
}

#[test]
fn an_accumulator_starts_at_the_identity_and_promises_no_overflow() {
    for (operation, start) in [
        ("mul nsw i32 %r, %n", "1"),
        ("add nsw i32 %n, %r", "0"),
        ("and i32 %r, %n", "-1"),
        ("call i32 @llvm.smax.i32(i32 %r, i32 %n)", "-2147483648"),
    ] {
        let text = recursing(&format!("%all = {operation}; ret i32 %all"));
        assert!(text.contains(&format!("%accumulator.tr = phi i32 [ {start}, %entry ]")), "{text}");
        assert!(!text.contains("nsw") && !text.contains("call i32 @f"), "{text}");
    }
}

#[test]
fn the_outermost_result_is_kept_if_the_call_is_not_what_is_returned() {
    let text = recursing("ret i32 %m");
    assert!(text.contains("select i1 %ret.known.tr, i32 %ret.tr, i32 %m"), "{text}");
    assert!(text.contains("select i1 %ret.known.tr, i32 %ret.tr, i32 %k"), "{text}");
}

/// LLVM moves the division, which may then trap where the call would have ended the program.
#[test]
fn what_might_trap_stays_below_a_call_that_may_never_return() {
    for (divisor, is_loop) in [("7", true), ("%k", false)] {
        let text =
            recursing(&format!("%q = udiv i32 %n, {divisor}; %s = add i32 %r, %q; ret i32 %s"));
        assert_eq!(text.contains("tailrecurse"), is_loop, "{text}");
    }
}

#[test]
fn arguments_that_are_passed_by_value_can_change_places() {
    let text = "define void @f(ptr byval(i64) readonly %a, ptr byval(i64) %b) {\n\
                call void @f(ptr byval(i64) %b, ptr byval(i64) %a)\nret void\n}";
    let text = result(text);
    let copies = ["%a.copy, ptr %b,", "%b.copy, ptr %a,", "%a, ptr %a.copy,", "%b, ptr %b.copy,"];
    let places = copies.map(|copy| text.find(copy).unwrap_or_else(|| panic!("{text}")));
    assert!(places.is_sorted() && !text.contains("readonly"), "{text}");
}

#[test]
fn a_call_is_not_marked_on_any_path_from_where_a_slot_escapes() {
    let text = result(
        "declare void @before()\ndeclare void @around()\ndeclare void @aside()\n\
         define void @f(ptr %out, i1 %c) {\nentry:\n%slot = alloca i32\ncall void @before()\n\
         br i1 %c, label %loop, label %other\n\
         loop:\ncall void @around()\nstore ptr %slot, ptr %out\nbr label %loop\n\
         other:\ncall void @aside()\nret void\n}",
    );
    let marks =
        ["before", "around", "aside"].map(|name| text.contains(&format!("tail call void @{name}")));
    assert_eq!(marks, [true, false, true]);
}

#[test]
fn why_not_says_why_a_call_is_no_tail_call() {
    let mut reasons = String::new();
    for rule in ["tail-recursion-to-loop", "accumulate-in-loop", "mark-tail-call"] {
        let (text, pipeline) = load(&example_path(&format!("near-misses/{rule}.ll")));
        for func in functions(&text) {
            let misses = why_not(&func, &pipeline, None, None);
            let miss = misses.iter().find(|miss| miss.rule.id == rule).unwrap();
            reasons += &(miss.obstacles[0].text(&func) + "\n");
        }
    }
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("why-a-call-stays", reasons);
    });
}
