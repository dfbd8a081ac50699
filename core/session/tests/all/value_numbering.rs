//! lvn on the programs that textbooks write, and the walkthroughs of lvn and early-cse.

use std::fmt::Write;

use phiscope_explain::simple::Simple;
use phiscope_ir::{Function, verify};
use phiscope_link::Language;
use phiscope_llvm::print_function;
use phiscope_session::Piece;
use phiscope_session::walkthroughs::Walkthrough;
use phiscope_trace::{Pipeline, Trace};

use crate::random_ir;

fn function(language: Language, source: &str) -> Function {
    let lowered = phiscope_readers::read(language, source, None)
        .map(|reading| reading.outcome.unwrap_or_else(|fault| panic!("{}\n{source}", fault.error)));
    let text = lowered.map_or(source.to_owned(), |lowered| lowered.text);
    phiscope_llvm::read(text).unwrap().function(0).unwrap()
}

/// A trace whose sentences use the source's names, unless that is LLVM IR.
fn trace(language: Language, source: &str, passes: &str) -> Trace {
    let mut trace = Trace::record(function(language, source), &Pipeline::parse(passes).unwrap());
    if language != Language::Llvm {
        trace.name_variables();
    }
    trace
}

fn statements(language: Language, source: &str, passes: &str) -> String {
    let (trace, unfolded) = (trace(language, source, passes), Default::default());
    let func = trace.function();
    let mut simple = Simple::new(func, &unfolded);
    let all = func.blocks().flat_map(|block| simple.statements(block));
    Vec::from_iter(all.map(|statement| statement.text(func))).join("; ")
}

#[test]
fn three_address_code_gets_the_textbook_answer() {
    for (source, expected) in [
        // An operand is assigned again, so only one of the two repeats is real.
        ("t = u * v; u = t - w; v = u * v; w = t - w", "t = u * v; u = t - w; v = u * v; w = u"),
        ("x = a + b; y = b + a; z = b - a; w = a - b", "x = a + b; y = x; z = b - a; w = a - b"),
        ("x = a < b; y = b > a", "x = a < b; y = x"),
        // Equal values with different names.
        ("c = a; x = a * b; y = c * b", "c = a; x = a * b; y = x"),
        // The first holder is overwritten, and the second serves.
        ("x = a + b; y = x; x = 0; z = a + b", "x = a + b; y = x; x = 0; z = y"),
        ("x = 6; y = x * 7; z = y + a", "x = 6; y = 42; z = 42 + a"),
        ("k = 1; x = a * k; y = x - a", "k = 1; x = a; y = 0"),
        ("z = 0; x = 1 / z", "z = 0; x = 1 / 0"),
        ("x = a[i]; y = a[i]; a[j] = 1; z = a[i]", "x = a[i]; y = x; a[j] = 1; z = a[i]"),
        ("p = &x; x = 1; *p = 2; y = x + 1", "p = &x; x = 1; *p = 2; y = x + 1"),
        ("x = a << n; y = b << n", "x = a << n; y = b << n"),
        ("x = a + b; L: y = a + b", "x = a + b; y = a + b"),
    ] {
        let found = statements(Language::Tac, &source.replace("; ", "\n"), "lvn");
        assert_eq!(found.strip_suffix("; return").unwrap_or(&found), expected);
    }
}

#[test]
fn a_value_that_no_variable_holds_any_more_is_kept_in_a_temporary() {
    let source = "x = a + b\nx = 0\ny = a + b\nreturn y";
    let found = statements(Language::Tac, source, "lvn");
    assert_eq!(found.matches("a + b").count(), 1, "{found}");
}

#[test]
fn bril_and_ssa_form_are_numbered_too() {
    let bril = "@main(n: int) {\n two: int = const 2;\n four: int = mul two two;\n\
                s: int = add n four;\n m: int = id n;\n t: int = add four m;\n\
                r: int = mul s t;\n print r;\n}";
    let found = statements(Language::Bril, bril, "lvn");
    assert!(found.starts_with("two = 2; four = 4; s = n + 4; m = n; t = s; r = s * s;"), "{found}");

    let source = "c = a\nx = a * b\ny = b * c\nz = x + y\nreturn z";
    let found = statements(Language::Tac, source, "mem2reg,lvn");
    assert_eq!(found, "x = a * b; z = x + x; return z");
}

/// Few variables and operators, so that expressions repeat. `p` may point to `c`.
fn random_block(random: &mut fastrand::Rng) -> String {
    let mut source = "function f(a, b, c, d, m)\np = &m[1]\n".to_owned();
    for _ in 0..random.usize(4..14) {
        let [x, y, z] = [(); 3].map(|()| ["a", "b", "c", "d"][random.usize(..4)]);
        let (sign, small) = (["+", "*", "-", "&", "<"][random.usize(..5)], random.u8(..3));
        _ = match random.u8(..12) {
            0 => writeln!(source, "{x} = {y}"),
            1 => writeln!(source, "{x} = {small}"),
            2 => writeln!(source, "{x} = m[{small}]"),
            3 => writeln!(source, "m[{small}] = {x}"),
            4 => writeln!(source, "p = &c"),
            5 => writeln!(source, "*p = {x}"),
            6 => writeln!(source, "{x} = *p"),
            _ => writeln!(source, "{x} = {y} {sign} {z}"),
        };
    }
    source + "print a\nprint b\nprint c\nreturn d"
}

#[test]
fn the_interpreter_sees_no_difference_after_either_pass() {
    let (mut random, mut steps) = (fastrand::Rng::with_seed(17), 0);
    for round in 0..90 {
        let source = random_block(&mut random);
        let passes = ["lvn", "mem2reg,lvn", "early-cse"][round % 3];
        let after = trace(Language::Tac, &source, passes);
        verify(after.function()).unwrap();
        let fault = phiscope_check::find_fault(&function(Language::Tac, &source), after.function());
        assert_eq!(fault.map(|fault| fault.difference), None, "{passes} on\n{source}");
        steps += after.steps().iter().filter(|step| step.pass != "mem2reg").count();
    }
    assert!(steps > 200, "only {steps} steps were made");
}

/// Every frame's text, its table and its question. It must end where the pass does.
fn story(mut trace: Trace) -> String {
    let after = print_function(trace.function()).lines().count();
    let mut frames = Walkthrough::offered(&trace).unwrap().open(&mut trace, "").unwrap();
    let (mut edits, mut story) = (frames.edits.take().unwrap(), String::new());
    assert_eq!(print_function(edits.function()).lines().count(), after);
    for frame in 0..=frames.last {
        edits.seek(frame);
        let (told, func) = ((frames.tell)(&edits, frame, None), edits.function());
        _ = writeln!(story, "{}: {}", told.title, told.reason.text(func));
        for row in told.findings.tables.iter().flat_map(|table| &table.rows) {
            let cells = Vec::from_iter(row.cells.iter().map(|cell| Piece::plain(cell)));
            let current = if row.current.is_some() { "▸" } else { " " };
            let line = format!("  {current} {:8} {}", Piece::plain(&row.name), cells.join(" | "));
            _ = writeln!(story, "{}", line.trim_end());
        }
        if let Some(asked) = (frames.predict)(func, frame) {
            let mut options = Vec::from_iter(asked.options.iter().map(|option| option.text(func)));
            let (prompt, right) = (asked.prompt.text(func), options[asked.right].clone());
            options.sort();
            options.dedup();
            assert!(options.len() > 1 && options.len() == asked.options.len(), "{options:?}");
            _ = writeln!(story, "  ? {prompt} (1 of {}) {right}", options.len());
        }
    }
    story
}

#[test]
fn the_table_of_a_block_grows_a_row_at_a_time() {
    let source = "t = u * v\nu = t - w\nv = u * v\nw = t - w\nk = 2\nn = k + k\nreturn w";
    insta::assert_snapshot!("local-value-numbering", story(trace(Language::Tac, source, "lvn")));
}

#[test]
fn entries_leave_the_table_with_their_scope() {
    let source = "int f(int a, int b, int *p) {
        int sum = a + b + *p;
        if (a < b) sum += (b + a) * (a - b) + *p;
        return sum + (a - b) + *p;
    }";
    insta::assert_snapshot!("scoped-table", story(trace(Language::C, source, "mem2reg,early-cse")));
}

#[test]
fn both_walkthroughs_follow_their_pass_on_random_code() {
    let mut told = 0;
    for (seed, passes) in (0..24).zip(["early-cse", "mem2reg,early-cse", "lvn"].iter().cycle()) {
        let trace = trace(Language::Llvm, &random_ir::module([seed], false), passes);
        if trace.last_step().is_some_and(|step| passes.ends_with(step.pass)) {
            told += usize::from(story(trace).contains("  ? "));
        }
    }
    assert!(told >= 10, "only {told} walkthroughs asked a question");
}
