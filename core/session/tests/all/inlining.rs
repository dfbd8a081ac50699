//! The inliner's walkthrough, as a student reads it.

use std::fmt::Write;
use std::rc::Rc;

use phiscope_session::walkthroughs::Walkthrough;
use phiscope_trace::{Callees, Pipeline, Trace};

const PROGRAM: &str = "
define i32 @score(i32 %x) {
entry:
  %y = call i32 @adjust(i32 %x, i32 0)
  ret i32 %y
}

define i32 @adjust(i32 %x, i32 %mode) {
entry:
  %is_plain = icmp eq i32 %mode, 0
  br i1 %is_plain, label %plain, label %halved
plain:
  %squared = call i32 @square(i32 %x)
  call void @log(i32 %squared)
  ret i32 %squared
halved:
  %half = sdiv i32 %x, 2
  ret i32 %half
}

define i32 @square(i32 %x) {
entry:
  %product = mul i32 %x, %x
  ret i32 %product
}

declare void @log(i32)
";

#[test]
fn the_walkthrough_goes_up_the_call_graph_and_then_counts_the_cost() {
    let module = Rc::new(phiscope_llvm::read(PROGRAM).unwrap());
    let mut func = module.function(0).unwrap();
    Callees::new(module).show_to(&mut func);
    let mut trace = Trace::record(func, &Pipeline::parse("inline").unwrap());
    trace.seek(1);
    let frames = Walkthrough::offered(&trace).unwrap().open(&mut trace, "").unwrap();
    let (mut edits, mut story) = (frames.edits.unwrap(), String::new());
    for frame in 0..=frames.last {
        edits.seek(frame);
        let (func, telling) = (edits.function(), (frames.tell)(&edits, frame, None));
        writeln!(story, "{}: {}", telling.title, telling.reason.text(func)).unwrap();
        if let Some(tree) = telling.findings.tree {
            let names: Vec<&str> = tree.nodes.iter().map(|node| &*node.name).collect();
            writeln!(story, "  tree: {}", names.join(", ")).unwrap();
        }
        if let Some(question) = (frames.predict)(func, frame) {
            writeln!(story, "  ? {}", question.prompt.text(func)).unwrap();
            for (index, option) in question.options.iter().enumerate() {
                let mark = if index == question.right { "✓" } else { " " };
                writeln!(story, "    {mark} {}", option.text(func)).unwrap();
            }
        }
    }
    let [own, real] = [edits.function(), trace.function()].map(phiscope_llvm::print_function);
    assert_eq!(own, real);
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("inline-walkthrough", story);
    });
}
