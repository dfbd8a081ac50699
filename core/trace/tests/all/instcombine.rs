//! instcombine's options, and what it says about an instruction that it leaves alone.

use phiscope_llvm::print_function;
use phiscope_trace::{Entity, Pipeline, Trace};

use crate::{checked_trace, functions};

#[test]
fn the_opt_command_never_asks_for_a_fixed_point() {
    let func = functions("define void @f() { ret void }").remove(0);
    for (written, shown) in [
        ("instcombine", "instcombine<no-verify-fixpoint>"),
        ("instcombine<max-iterations=1;no-verify-fixpoint>", "instcombine<no-verify-fixpoint>"),
        ("instcombine<max-iterations=3>", "instcombine<no-verify-fixpoint;max-iterations=3>"),
    ] {
        let command = Pipeline::parse(written).unwrap().opt_command(&func, 0, false);
        assert_eq!(command.unwrap(), format!("opt -S -passes='{shown}' input.ll"));
    }
}

#[test]
fn a_second_iteration_finds_what_the_worklist_missed() {
    // The load is too far from the store, until the products go.
    let products: String = (1..8).map(|n| format!("%v{n} = mul i32 %v{}, %v0\n", n - 1)).collect();
    let text = format!(
        "define i32 @f(ptr %p, ptr %q, i32 %v0) {{
           store i32 %v0, ptr %p
           {products}
           %again = load i32, ptr %p
           %zero = sub i32 %v7, %v7
           store i32 %zero, ptr %q
           ret i32 %again
         }}"
    );
    let has_load = |pipeline| {
        let mut trace =
            checked_trace(functions(&text).remove(0), &Pipeline::parse(pipeline).unwrap());
        trace.seek(trace.steps().len());
        print_function(trace.function()).contains("load")
    };
    assert!(has_load("instcombine"));
    assert!(!has_load("instcombine<max-iterations=2>"));
}

/// What why-not says about the last of `lines`.
fn obstacles(lines: &str) -> Vec<String> {
    let text = format!("define i32 @f(i32 %n, i32 %m, ptr %out) {{\n{lines}\nret i32 %r }}");
    let pipeline = Pipeline::parse("instcombine").unwrap();
    let trace = Trace::record(functions(&text).remove(0), &pipeline);
    let func = trace.function();
    let last = func.insts_before(func.terminator(func.entry())).next().unwrap();
    let misses = trace.why_not(&pipeline, Some(Entity::from(last)));
    misses.iter().map(|miss| miss.obstacles[0].text(func)).collect()
}

#[test]
fn why_not_names_the_law_and_what_stops_it() {
    assert_eq!(
        obstacles("%r = sdiv i32 %n, 8"),
        [
            "The law sdiv-to-shift, x sdiv c = x lshr log2(c), does not apply to %r, because x may be \
          negative. Here x is %n and c is 8"
        ]
    );
    assert!(
        obstacles("%a = mul i32 %n, 6\n%r = udiv i32 %a, 3")[0]
            .ends_with("%a does not have the flag nuw")
    );
    let shared = obstacles("%a = add i32 %n, 1\nstore i32 %a, ptr %out\n%r = shl i32 %a, 2");
    assert!(shared[0].ends_with("%a has another use and would stay"), "{shared:?}");
    assert_eq!(obstacles("%r = add i32 %n, %m"), [""; 0]);
}
