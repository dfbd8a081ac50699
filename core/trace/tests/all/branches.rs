//! simplifycfg and jump-threading, where a detail decides the result. Each result is that of LLVM 22.

use phiscope_trace::Pipeline;

use crate::{checked_trace, functions};

fn fires(text: &str, pass: &str, rule: &str) -> bool {
    let trace = checked_trace(functions(text).remove(0), &Pipeline::parse(pass).unwrap());
    trace.steps().iter().any(|step| step.id() == rule)
}

#[test]
fn an_unreachable_default_counts_as_an_arm_that_differs() {
    let text = "
define i32 @f(i8 %kind, i32 %x) {
entry:
  switch i8 %kind, label %never [ i8 1, label %one  i8 2, label %two  i8 5, label %five ]
never:
  unreachable
one:
  %a = mul i32 %x, %x
  br label %done
two:
  %b = mul i32 %x, %x
  br label %done
five:
  %c = mul i32 %x, %x
  br label %done
done:
  %square = phi i32 [ %a, %one ], [ %b, %two ], [ %c, %five ]
  ret i32 %square
}";
    assert!(!fires(text, "simplifycfg", "hoist-common-code"));
    assert!(fires(text, "simplifycfg<hoist-common-insts>", "hoist-common-code"));
}

#[test]
fn a_store_is_speculated_into_memory_that_the_caller_lends_for_writing() {
    let text = "
define void @f(ptr noalias writable dereferenceable(4) %best, i32 %score) {
entry:
  %old = load i32, ptr %best
  %better = icmp sgt i32 %score, %old
  br i1 %better, label %keep, label %done
keep:
  store i32 %score, ptr %best
  br label %done
done:
  ret void
}";
    assert!(fires(text, "simplifycfg", "speculate-store"));
    for promise in ["noalias", "writable"] {
        assert!(!fires(&text.replace(promise, ""), "simplifycfg", "speculate-store"), "{promise}");
    }
}

#[test]
fn a_load_is_speculated_from_memory_that_is_assumed_to_be_there() {
    let text = r#"
define i32 @f(ptr %p, i1 %wanted) nofree nosync {
entry:
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 4), "align"(ptr %p, i64 4) ]
  br i1 %wanted, label %read, label %done
read:
  %value = load i32, ptr %p, align 4
  br label %done
done:
  %result = phi i32 [ %value, %read ], [ -1, %entry ]
  ret i32 %result
}"#;
    assert!(fires(text, "simplifycfg", "speculate-block"));
    for (promise, less) in [("nofree", ""), ("i64 4), ", "i64 2), "), ("i64 4) ]", "i64 2) ]")] {
        assert!(
            !fires(&text.replace(promise, less), "simplifycfg", "speculate-block"),
            "{promise}"
        );
    }
}

/// The first question about `%i` goes round the loop, and so finds nothing. After `%body` and
/// `%next` are merged, asking again would show that `%i` is 8 on the edge from `%head` to `%done`.
#[test]
fn a_range_that_was_unknown_stays_unknown_after_a_merge() {
    let text = "
declare i1 @found(i32)
declare void @missing()
define void @f() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %later, %next ]
  %more = icmp slt i32 %i, 8
  br i1 %more, label %test, label %done
test:
  %hit = call i1 @found(i32 %i)
  br i1 %hit, label %done, label %body
body:
  br label %next
next:
  %later = add nsw i32 %i, 1
  br label %head
done:
  %all = icmp eq i32 %i, 8
  br i1 %all, label %report, label %exit
report:
  call void @missing()
  br label %exit
exit:
  ret void
}";
    let trace =
        checked_trace(functions(text).remove(0), &Pipeline::parse("jump-threading").unwrap());
    let result = phiscope_llvm::print_function(trace.function());
    assert!(result.contains("%all = icmp eq i32 %i, 8"), "{result}");
}
