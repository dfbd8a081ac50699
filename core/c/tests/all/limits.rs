//! Input near a limit is lowered, and input past it is refused without overflowing the stack.

use phiscope_c::{MAX_OPERATORS, MAX_SOURCE, Options};

use crate::{assert_holds, outcome};

/// Unoptimised code needs many times the stack that the page's does.
fn on_main_stack(source: String) -> String {
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread.spawn(move || outcome(&source, &Options::default())).unwrap().join().unwrap()
}

/// Each is the text before, around and after something that nests.
const NESTINGS: &[[&str; 5]] = &[
    ["int f(int x) { return ", "(", "x", ")", "; }"],
    ["int f(int x) { return x", " + x", "", "", "; }"],
    ["int f(int x) { return x", " && x", "", "", "; }"],
    ["int f(int x) { return x", ", x", "", "", "; }"],
    ["int f(int x) { return ", "x ? f(x) : ", "x", "", "; }"],
    ["int f(int x) { return ", "!", "x", "", "; }"],
    ["int f(int x) { return ", "++ ", "x", "", "; }"],
    ["int f(int x) { return ", "sizeof ", "x", "", "; }"],
    ["int f(int x) { return ", "f(", "x", ")", "; }"],
    ["int f(int x) { return ", "({ ", "x", "; })", "; }"],
    ["void f(int x) ", "{", "", "}", ""],
    ["void f(int x) { ", "if (x) x++; else ", ";", "", " }"],
    ["void f(int x) { ", "while (x) ", ";", "", " }"],
    ["int ", "*", "p", "", ";"],
    ["int a", "[1]", "", "", ";"],
    ["", "typeof(", "int", ")", " x;"],
    ["", "struct { ", "int x;", " } x;", ""],
    ["int x = ", "{", "1", "}", ";"],
    ["void f(_Complex float x) { x", " * x", "", "", "; }"],
    ["int x __attribute__((vector_size(8))); void f(void) { x", " + x", "", "", "; }"],
    ["#if ", "!", "1", "", "\n#endif"],
    ["#define F(x) x\nint x = ", "F(", "1", ")", ";"],
];

#[test]
fn nesting_of_any_depth_is_lowered_or_refused() {
    for [before, open, middle, close, after] in NESTINGS {
        for depth in [20, 45, 95, 190, MAX_OPERATORS - 10, 3 * MAX_OPERATORS] {
            let source =
                format!("{before}{}{middle}{}{after}", open.repeat(depth), close.repeat(depth));
            let text = on_main_stack(source);
            if depth > MAX_OPERATORS {
                assert!(
                    text.contains("limit") || text.contains("too deeply"),
                    "{open}: {text:.200}"
                );
            } else if depth == 20 && *open != "++ " {
                assert!(text.starts_with("target"), "{open}: {text:.200}");
            }
        }
    }
}

#[test]
fn what_macros_make_of_a_condition_is_limited() {
    let doubled: String = (0..18).map(|n| format!("#define N{} N{n} N{n}\n", n + 1)).collect();
    let outcome = |condition: &str| {
        let macros = "#define N0 !\n#define TWICE(x) x x\n#define JOIN(a, b) a##b";
        on_main_stack(format!("{macros}\n{doubled}#if {condition}\n#endif"))
    };
    for condition in ["N18 1", "TWICE(TWICE(N9)) 1", "JOIN(N, 12) 1"] {
        assert_holds(&outcome(condition), "past the limit");
    }
    assert_holds(&outcome("N4 defined(N18) && defined N18"), "target");
}

#[test]
fn long_flat_things_are_not_nesting() {
    let cases: String = (0..2000).map(|n| format!("case {n}: ")).collect();
    let functions: String = (0..1100).map(|n| format!("void f{n}(void) {{}}")).collect();
    let source = format!(
        "int a[] = {{ {} }}; {functions} int g(int n) {{ switch (n) {{ {cases} return 1; }} }}",
        "-1, ".repeat(3000)
    );
    assert_holds(&on_main_stack(source), "i32 1999, label %case.0");
}

#[test]
fn what_would_be_huge_is_refused() {
    let chain: String = (0..200).map(|n| format!("typedef T{n} *T{};", n + 1)).collect();
    for (source, message) in [
        (" ".repeat(MAX_SOURCE + 1), "larger than the limit"),
        (format!("typedef int T0; {chain}"), "types nest deeper than the limit"),
        ("char a[1l << 39][1l << 39];".to_owned(), "this type is past the limit"),
        ("char a[] = { [0 ... 1l << 32] = 1 };".to_owned(), "initialisers are past the limit"),
    ] {
        assert_holds(&on_main_stack(source), message);
    }
}

#[test]
fn a_large_array_with_few_values_stays_small() {
    let text = on_main_stack("int a[1 << 30] = { 1, [1 << 29] = 2 };".to_owned());
    assert!(text.starts_with("target") && text.len() < 500, "{text:.500}");
}
