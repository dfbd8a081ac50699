//! What the rules for switches leave outside the function's own text, and one corner where we
//! part from LLVM.

use phiscope_llvm::{print_function, read};
use phiscope_trace::{Pipeline, Trace};

use crate::{checked_trace, functions};

const TARGET: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";

/// A function that picks two `ty`s, from a switch on a `tested`.
fn picker(name: &str, tested: &str, ty: &str) -> String {
    format!(
        "define {ty} @{name}({tested} %x) {{
         entry: switch {tested} %x, label %done [{tested} 0, label %a {tested} 1, label %b {tested} 2, label %c]
         a: br label %done
         b: br label %done
         c: br label %done
         done:
           %first = phi {ty} [5, %a], [9, %b], [77, %c], [1, %entry]
           %second = phi {ty} [8, %a], [3, %b], [4, %c], [2, %entry]
           %sum = add {ty} %first, %second
           ret {ty} %sum
         }}\n"
    )
}

fn lookup() -> Pipeline {
    Pipeline::parse("simplifycfg<switch-to-lookup>").unwrap()
}

fn optimised(text: &str, pipeline: &Pipeline) -> String {
    let module = read(text).unwrap();
    let count = module.functions().len();
    for index in 0..count {
        let mut func = module.function(index).unwrap();
        pipeline.run(&mut func).unwrap();
        module.put_back(index, &func);
    }
    module.print().unwrap()
}

#[test]
fn a_table_is_in_the_module_only_while_it_is_used() {
    let module = read(format!("{TARGET}{}", picker("f", "i32", "i32"))).unwrap();
    let before = module.print().unwrap();
    let mut trace = Trace::record(module.function(0).unwrap(), &lookup());
    trace.seek(trace.steps().len());
    let after = module.print_with(0, trace.function()).unwrap();
    let table =
        "@switch.table.f = private unnamed_addr constant [3 x i32] [i32 5, i32 9, i32 77], align 4";
    assert!(after.contains(table), "{after}");

    trace.seek(0);
    assert_eq!(module.print_with(0, trace.function()).unwrap(), before);
    let mut again = trace.function().clone();
    lookup().run(&mut again).unwrap();
    assert_eq!(module.print_with(0, &again).unwrap(), after);
}

#[test]
fn tables_avoid_every_other_name() {
    let pickers = picker("f", "i32", "i32") + &picker("f.1", "i32", "i32");
    let text = optimised(&format!("{TARGET}@switch.table.f = global i8 0\n{pickers}"), &lookup());
    let names: Vec<&str> = text
        .lines()
        .filter_map(|it| it.strip_prefix("@switch.table.")?.split(' ').next())
        .collect();
    assert_eq!(names, ["f", "f.2", "f.3", "f.1", "f.1.1"]);
}

/// LLVM 22 makes this bitmap 56 bits wide, and so gives poison for 7.
#[test]
fn a_table_with_no_range_check_covers_the_whole_type() {
    let text = optimised(&format!("{TARGET}{}", picker("f", "i3", "i8")), &lookup());
    let packed = u64::from_le_bytes([5, 9, 77, 1, 1, 1, 1, 1]);
    assert!(text.contains(&format!("lshr i64 {packed},")) && !text.contains("icmp"), "{text}");
}

#[test]
fn a_block_is_merged_once_nothing_mentions_its_address() {
    let blocks_left = |global: &str, code: &str| {
        let text = format!(
            "{global}
             define void @f(ptr %out) {{
             entry: indirectbr ptr blockaddress(@f, %next), [label %next]
             next: {code}
               ret void
             }}"
        );
        let mut trace =
            checked_trace(functions(&text).remove(0), &Pipeline::parse("simplifycfg").unwrap());
        trace.seek(trace.steps().len());
        assert!(!print_function(trace.function()).contains("indirectbr"));
        trace.function().blocks().count()
    };
    assert_eq!(blocks_left("", ""), 1);
    assert_eq!(blocks_left("@kept = global ptr blockaddress(@f, %next)", ""), 2);
    assert_eq!(blocks_left("", "store ptr blockaddress(@f, %next), ptr %out"), 2);
}
