//! What stops gvn from removing a load, and the promises that let it.

use phiscope_ir::Op;
use phiscope_trace::{Entity, Pipeline, Trace};

use crate::{checked_trace, functions};

/// `body` comes before a load from `%p`. Its `STORE` is a store to `%p`, and `tag` is on both.
fn before_load(params: &str, body: &str, tag: &str) -> Trace {
    let text = format!(
        r#"declare void @unknown()
        declare void @keep(ptr)
        declare void @fill(ptr) memory(argmem: write)
        define i32 @f({params}) {{
        entry:
          {body}
          %v = load i32, ptr %p{tag}
          ret i32 %v
        }}
        !0 = !{{!"root"}}
        !1 = !{{!"char", !0, i64 0}}
        !2 = !{{!"int", !1, i64 0}}
        !3 = !{{!"float", !1, i64 0}}
        !4 = !{{!"point", !2, i64 0, !2, i64 4}}
        !5 = !{{!"line", !4, i64 0, !4, i64 8}}
        !6 = !{{!"other language"}}
        !7 = !{{!"int", !6, i64 0}}
        !10 = !{{!1, !1, i64 0}}
        !11 = !{{!2, !2, i64 0}}
        !12 = !{{!3, !3, i64 0}}
        !13 = !{{!4, !2, i64 0}}
        !14 = !{{!4, !2, i64 4}}
        !15 = !{{!5, !2, i64 8}}
        !16 = !{{!5, !2, i64 12}}
        !17 = !{{!7, !7, i64 0}}
        !20 = distinct !{{!20}}
        !21 = distinct !{{!21, !20}}
        !22 = distinct !{{!22, !20}}
        !23 = !{{!21}}
        !24 = !{{!22}}
        !25 = !{{!21, !22}}"#
    );
    let body_of_f =
        functions(&text.replace("STORE", &format!("store i32 1, ptr %p{tag}"))).remove(0);
    checked_trace(body_of_f, &Pipeline::parse("gvn").unwrap())
}

fn is_forwarded(trace: &Trace) -> bool {
    trace.steps().iter().any(|step| step.id() == "forward-load")
}

/// Why the last load stays, and whether the instruction just above it is lit.
fn obstacle(mut trace: Trace) -> (String, bool) {
    trace.seek(trace.steps().len());
    let func = trace.function();
    let mut upwards = func.insts_before(func.terminator(func.entry()));
    let load = upwards.find(|&inst| matches!(func[inst].op, Op::Load(_))).unwrap();
    let miss = trace.why_not(&Pipeline::parse("gvn").unwrap(), Some(load.into())).remove(0);
    (miss.obstacles[0].text(func), miss.culprits.contains(&Entity::from(upwards.next().unwrap())))
}

#[test]
fn why_not_names_and_lights_what_may_write_the_address() {
    for (params, body, expected) in [
        (
            "ptr %p, ptr %q",
            "STORE store i32 2, ptr %q",
            "The store through %q may write this address before %v reads it: %q and %p may point into the same object",
        ),
        (
            "ptr %p, i64 %i",
            "STORE %e = getelementptr i32, ptr %p, i64 %i store i32 2, ptr %e",
            "The store through %e may write this address before %v reads it: the distance between the two addresses depends on %i",
        ),
        (
            "",
            "%p = alloca i32 call void @keep(ptr %p) STORE call void @unknown()",
            "The call to @unknown may write this address before %v reads it: the address of %p escapes in the call to @keep",
        ),
        (
            "ptr %p, ptr %q",
            "STORE call void @fill(ptr %q)",
            "The call to @fill may write this address before %v reads it: it may write through its argument %q",
        ),
    ] {
        assert_eq!(obstacle(before_load(params, body, "")), (expected.into(), true));
    }
}

#[test]
fn a_slot_is_private_until_its_address_escapes() {
    let text = |first: &str, last: &str| {
        let text = format!(
            "declare void @unknown()
            declare void @keep(ptr)
            define i32 @f() {{
              %p = alloca i32
              {first}
              store i32 1, ptr %p
              call void @unknown()
              %v = load i32, ptr %p
              {last}
              ret i32 %v
            }}"
        );
        checked_trace(functions(&text).remove(0), &Pipeline::parse("gvn").unwrap())
    };
    assert!(is_forwarded(&text("", "call void @keep(ptr %p)")));
    assert!(!is_forwarded(&text("call void @keep(ptr %p)", "")));
    assert!(is_forwarded(&text("call void @keep(ptr captures(address, read_provenance) %p)", "")));
}

#[test]
fn metadata_separates_only_what_it_promises_to() {
    for (own, other, are_apart) in [
        ("!tbaa !11", "!tbaa !12", true),
        ("!tbaa !11", "!tbaa !10", false),
        ("!tbaa !11", "!tbaa !17", false),
        // `point.x`, against `point.y`, any `int`, and the `x` and `y` of a point in a line.
        ("!tbaa !13", "!tbaa !14", true),
        ("!tbaa !13", "!tbaa !11", false),
        ("!tbaa !13", "!tbaa !15", false),
        ("!tbaa !13", "!tbaa !16", true),
        ("!alias.scope !23", "!noalias !23", true),
        ("!noalias !25", "!alias.scope !24", true),
        ("!alias.scope !23", "!noalias !24", false),
        ("!alias.scope !25", "!noalias !23", false),
    ] {
        let trace = before_load(
            "ptr %p, ptr %q",
            &format!("STORE store i32 2, ptr %q, {other}\n"),
            &format!(", {own}\n"),
        );
        assert_eq!(is_forwarded(&trace), are_apart, "{own} and {other}");
    }
}

#[test]
fn a_value_from_a_predecessor_gives_up_the_flags_of_its_operands() {
    let text = "declare void @show(i64)
        define i64 @f(ptr %p, i64 %i, i1 %c) {
        entry:
          br i1 %c, label %left, label %right
        left:
          %inside = getelementptr inbounds i8, ptr %p, i64 %i
          %x = ptrtoint ptr %inside to i64
          br label %done
        right:
          %other = getelementptr i8, ptr %p, i64 %i
          %y = ptrtoint ptr %other to i64
          br label %done
        done:
          %anywhere = getelementptr i8, ptr %p, i64 %i
          %z = ptrtoint ptr %anywhere to i64
          ret i64 %z
        }";
    let mut trace = checked_trace(functions(text).remove(0), &Pipeline::parse("gvn").unwrap());
    trace.seek(trace.steps().len());
    let result = phiscope_llvm::print_function(trace.function());
    assert!(result.contains("%z = phi") && !result.contains("inbounds"), "{result}");
}

#[test]
fn a_lane_is_not_poisoned_by_its_neighbour() {
    let mut trace = before_load("ptr %p, <2 x i32> %pair", "store <2 x i32> %pair, ptr %p", "");
    trace.seek(trace.steps().len());
    let result = phiscope_llvm::print_function(trace.function());
    assert!(is_forwarded(&trace) && result.contains("freeze <2 x i32> %pair"), "{result}");
}
