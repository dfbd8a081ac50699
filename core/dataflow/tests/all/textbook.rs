//! Small programs whose answers a student can work out on paper.

use phiscope_dataflow::Side;

use crate::Language::{self, Bril, C, Llvm, Tac};
use crate::{Program, flow};

/// Each expectation is a block, and its facts on that side. They are in the order of the solution.
#[track_caller]
fn check(
    language: Language,
    source: &str,
    passes: &str,
    analysis: &str,
    side: Side,
    expected: &[(&str, &str)],
) {
    let program = Program::read(language, source);
    let flow = flow(analysis, &program.after(passes));
    let (procedure, solution) = (&flow.procedure, flow.solve().unwrap());
    for &(name, expected) in expected {
        let block = procedure.blocks.iter().find(|&&block| procedure.block_name(block) == name);
        let facts = solution.at(
            *block.unwrap_or_else(|| panic!("no {name} in {}", program.beside(procedure))),
            side,
        );
        let found =
            if facts.is_unreached() { "⊤".into() } else { flow.spell_all(facts).join("; ") };
        assert_eq!(found, expected, "at {name} of {}", program.beside(procedure));
    }
}

#[track_caller]
fn intervals(language: Language, source: &str, expected: &[(&str, &str)]) {
    check(language, source, "", "intervals", Side::In, expected);
}

const COUNT_TO_TEN: &str = "function f()
    i = 0
    head: if i >= 10 goto done
    body: i = i + 1
    goto head
    done: return i";

#[test]
fn a_loop_to_ten() {
    intervals(
        Tac,
        COUNT_TO_TEN,
        &[("head", "i in [0, 10]"), ("body", "i in [0, 9]"), ("done", "i in [10, 10]")],
    );
    intervals(
        C,
        "int f(void) { int i = 0; while (i < 10) i++; return i; }",
        &[
            ("while.cond", "i in [0, 10]"),
            ("while.body", "i in [0, 9]"),
            ("while.end", "i in [10, 10]"),
        ],
    );
    intervals(
        Bril,
        "@f { i: int = const 0; one: int = const 1; ten: int = const 10;
        .head: go: bool = lt i ten; br go .body .done;
        .body: i: int = add i one; jmp .head;
        .done: print i; }",
        &[
            ("head", "i in [0, 10]; one in [1, 1]; ten in [10, 10]"),
            ("body", "i in [0, 9]; one in [1, 1]; ten in [10, 10]; go in [1, 1]"),
            ("done", "i in [10, 10]; one in [1, 1]; ten in [10, 10]; go in [0, 0]"),
        ],
    );
}

#[test]
fn a_loop_to_ten_in_ssa_form() {
    let expected =
        [("body", "i₀ in [0, 0]; i₁ in [0, 9]"), ("done", "i₀ in [0, 0]; i₁ in [10, 10]")];
    check(Tac, COUNT_TO_TEN, "mem2reg", "intervals", Side::In, &expected);
}

#[test]
fn a_loop_that_tests_at_its_end() {
    let source = "function f()\ni = 0\nbody: i = i + 1\nif i < 10 goto body\ndone: return i";
    intervals(Tac, source, &[("body", "i in [0, 9]"), ("done", "i in [10, 10]")]);
    for ty in ["int", "unsigned", "long", "unsigned char", "short"] {
        let source = format!("int f(void) {{ {ty} i = 0; do i++; while (i < 10); return i; }}");
        intervals(C, &source, &[("do.body", "i in [0, 9]"), ("do.end", "i in [10, 10]")]);
    }
}

#[test]
fn a_loop_to_ten_has_the_same_answer_in_every_type() {
    for ty in [
        "unsigned",
        "long",
        "unsigned long",
        "signed char",
        "unsigned char",
        "short",
        "unsigned short",
    ] {
        intervals(
            C,
            &format!("int f(void) {{ {ty} i = 0; while (i < 10) i++; return i; }}"),
            &[
                ("while.cond", "i in [0, 10]"),
                ("while.body", "i in [0, 9]"),
                ("while.end", "i in [10, 10]"),
            ],
        );
    }
}

#[test]
fn a_loop_that_counts_down() {
    let source = "function f()\nn = 20\nhead: if n <= 0 goto done\nbody: n = n - 3\ngoto head\ndone: return n";
    intervals(
        Tac,
        source,
        &[("head", "n in [-2, 20]"), ("body", "n in [1, 20]"), ("done", "n in [-2, 0]")],
    );
}

#[test]
fn an_unsigned_counter_that_counts_down() {
    let source = "int f(void) { unsigned n = 10; while (n > 0) n--; return n; }";
    intervals(C, source, &[("while.cond", "n in [0, 10]"), ("while.body", "n in [1, 10]")]);
    intervals(C, &source.replace("> 0", "> 3"), &[("while.cond", "n in [3, 10]")]);
    intervals(C, &source.replace("> 0", ">= 0"), &[("while.cond", "")]);
}

#[test]
fn nested_loops() {
    let source = "function f()
        i = 0
        outer: if i >= 8 goto done
        start: j = 0
        inner: if j >= i goto next
        body: j = j + 1
        goto inner
        next: i = i + 1
        goto outer
        done: return i";
    let expected = [
        ("outer", "i in [0, 8]"),
        ("inner", "i in [0, 7]; j in [0, 7]"),
        ("body", "i in [1, 7]; j in [0, 6]"),
        ("done", "i in [8, 8]"),
    ];
    intervals(Tac, source, &expected);
}

#[test]
fn each_loop_of_a_row_goes_on_from_the_last() {
    let stage = |n| format!("head{n}: if i >= {n}0 goto head{}\ni = i + 1\ngoto head{n}\n", n + 1);
    let source =
        format!("function f()\ni = 0\n{}head9: return i", String::from_iter((1..9).map(stage)));
    intervals(
        Tac,
        &source,
        &[("head2", "i in [10, 20]"), ("head8", "i in [70, 80]"), ("head9", "i in [80, 80]")],
    );
}

#[test]
fn a_counter_with_no_bound() {
    let source = "function f()\ni = 0\nhead: i = i + 1\nif ? goto head\ndone: return i";
    intervals(Tac, source, &[("head", "i in [0, inf]"), ("done", "i in [1, inf]")]);
    check(Tac, &source.replace("i = 0", "i = 1"), "", "signs", Side::In, &[("done", "i > 0")]);
    let source = "int ask(void); int f(void) { int i = 0; while (ask()) i++; return i; }";
    intervals(C, source, &[("while.cond", "i in [0, inf]")]);
    intervals(C, &source.replace("int i", "signed char i"), &[("while.cond", "")]);
}

#[test]
fn a_number_that_doubles_wraps_around() {
    let source = "function f()\nx = 1\nhead: x = x * 2\nif ? goto head\ndone: return x";
    intervals(Tac, source, &[("done", "")]);
    check(Tac, source, "", "signs", Side::In, &[("done", "")]);
}

#[test]
fn constants_count_every_edge_and_intervals_do_not() {
    let source = "function f()\nx = 1\nif x == 1 goto join\nnever: x = 2\njoin: return x";
    check(Tac, source, "", "constants", Side::In, &[("never", "x = 1"), ("join", "")]);
    intervals(Tac, source, &[("never", "⊤"), ("join", "x in [1, 1]")]);
}

#[test]
fn an_expression_is_spelled_as_it_was_written() {
    let source = "function f(a, b)\nonly: x = a << b\ny = a >> 2\nz = (b + a) * a";
    let expected = [("only", "a << b; a >> 2; b + a; (b + a) * a")];
    check(Tac, source, "", "available-expressions", Side::Out, &expected);
    check(Tac, source, "mem2reg", "very-busy-expressions", Side::In, &expected);
}

#[test]
fn a_pointer_may_reach_only_the_variables_whose_address_is_taken() {
    let source = "function f()\nfirst: x = 1\ny = 2\np = &x\ns = x + 1\nt = y + 1\nsecond: *p = 5\nthird: return *p";
    check(Tac, source, "", "constants", Side::Out, &[("second", "y = 2; s = 2; t = 3")]);
    check(Tac, source, "", "available-expressions", Side::Out, &[("second", "y + 1")]);
    check(Tac, source, "", "liveness", Side::In, &[("second", "x; p")]);
}

#[test]
fn only_the_built_in_calls_leave_memory_alone() {
    let source = "function f()\nonly: x = 1\np = &x\nprint x\nread y\ny = ...\n";
    check(Tac, source, "", "constants", Side::Out, &[("only", "x = 1")]);
    let source = "declare void @tac.clear(ptr)
        define void @f() {
        only: %x = alloca i8  store i8 1, ptr %x  call void @tac.clear(ptr %x)  ret void
    }";
    check(Llvm, source, "", "constants", Side::Out, &[("only", "")]);
}

#[test]
fn setjmp_may_return_with_later_values() {
    let source = "declare i32 @setjmp(ptr) returns_twice
        define void @f(ptr %buffer) {
        entry: %x = alloca i8  store i8 1, ptr %x  br label %again
        again: %first = call i32 @setjmp(ptr %buffer)  ret void
    }";
    check(Llvm, source, "", "constants", Side::Out, &[("entry", "x = 1"), ("again", "")]);
}

#[test]
fn phis_read_together() {
    let source = "define i8 @f(i1 %again) {
        entry: br label %swap
        swap:
          %a = phi i8 [ 1, %entry ], [ %b, %swap ]
          %b = phi i8 [ 5, %entry ], [ %a, %swap ]
          br i1 %again, label %swap, label %done
        done: ret i8 %a
    }";
    check(Llvm, source, "", "constants", Side::In, &[("swap", "")]);
    check(Llvm, source, "", "signs", Side::In, &[("swap", "a > 0; b > 0")]);
    check(Llvm, source, "", "liveness", Side::In, &[("swap", "again")]);
    check(Llvm, source, "", "liveness", Side::Out, &[("swap", "again; a; b")]);
}
