use phiscope_exec::{Ending, Limit, Limits, Options, Zeros};

use crate::call_in;

fn ending(limits: Limits, body: &str) -> Ending {
    let text =
        format!("@big = global [4000000000 x i8] zeroinitializer define void @f() {{ {body} }}");
    call_in(&mut Zeros, Options { limits, ..Options::default() }, &text, &[]).ending
}

fn endless(body: &str) -> Ending {
    let limits = Limits { fuel: 100_000, output: 100, memory: 10_000, ..Limits::TRIAL };
    ending(limits, &format!("br label %top top: {body} br label %top"))
}

#[test]
fn each_limit_ends_an_endless_loop() {
    assert_eq!(endless(""), Ending::Limit(Limit::Fuel(100_000)));
    assert_eq!(endless("alloca i8"), Ending::Limit(Limit::Memory(10_000)));
    assert_eq!(endless("call ptr @malloc(i64 0)"), Ending::Limit(Limit::Memory(10_000)));
    assert_eq!(endless("call i32 @putchar(i32 65)"), Ending::Limit(Limit::Output(100)));
    assert_eq!(endless("call void @outside()"), Ending::Limit(Limit::Effects(200)));
}

#[test]
fn freed_memory_is_room_again() {
    let churn = "%p = call ptr @malloc(i64 6000) call void @free(ptr %p)";
    assert_eq!(endless(churn), Ending::Limit(Limit::Fuel(100_000)));
}

#[test]
fn a_file_takes_memory_until_it_is_gone() {
    let fill = "%f = call ptr @tmpfile() call i32 @fseek(ptr %f, i64 6000, i32 0)
                call i32 @fputc(i32 65, ptr %f)";
    assert_eq!(endless(fill), Ending::Limit(Limit::Memory(10_000)));
    assert_eq!(endless("call ptr @tmpfile()"), Ending::Limit(Limit::Memory(10_000)));
    let closed = format!("{fill} call i32 @fclose(ptr %f)");
    assert_eq!(endless(&closed), Ending::Limit(Limit::Fuel(100_000)));
}

#[test]
fn a_huge_variable_costs_nothing_until_it_is_touched() {
    assert_eq!(ending(Limits::TRIAL, "icmp eq ptr @big, null ret void"), Ending::Returned(None));
    let touched = ending(Limits::TRIAL, "load i8, ptr @big ret void");
    assert_eq!(touched, Ending::Limit(Limit::Memory(Limits::TRIAL.memory)));
}

#[test]
fn recursion_takes_none_of_the_hosts_stack() {
    let through_qsort = "%p = alloca i16 call void @qsort(ptr %p, i64 2, i64 1, ptr @f) ret void";
    for body in ["call void @f() ret void", through_qsort] {
        assert_eq!(ending(Limits::PROGRAM, body), Ending::Limit(Limit::Depth(200_000)));
    }
}
