//! One binary for all of this crate's tests, since each one links the whole core.

mod branches;
mod by_hand;
mod common_subexpressions;
mod dead_code;
mod docs;
mod examples;
mod gvn;
mod imported;
mod inlining;
mod instcombine;
mod near_misses;
mod out_of_ssa;
mod overlays;
mod pipelines;
mod pitfalls;
mod properties;
mod random_ir;
mod random_pipelines;
mod sroa;
mod switches;
mod tail_calls;
mod why_not;
mod wording;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use phiscope_ir::{Function, verify, verify_lists};
use phiscope_llvm::{ReadError, print_function, read};
use phiscope_trace::{Callees, Pipeline, Trace};

fn example_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(relative)
}

/// The text of an example, and the pipeline that its first line names.
fn load(path: &Path) -> (String, Pipeline) {
    let text =
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let passes = text
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("; passes:"))
        .expect("the first line names the passes");
    let pipeline = Pipeline::parse(passes).unwrap();
    (text, pipeline)
}

fn functions(text: &str) -> Vec<Function> {
    try_functions(text).unwrap_or_else(|error| panic!("{error}"))
}

/// Each can see the others, as it does in the command line and the page.
fn try_functions(text: &str) -> Result<Vec<Function>, ReadError> {
    let module = Rc::new(read(text)?);
    let callees = Callees::new(module.clone());
    let function = |index| {
        let mut func = module.function(index)?;
        callees.show_to(&mut func);
        Ok(func)
    };
    (0..module.functions().len()).map(function).collect()
}

/// Records a trace, and checks what must hold of every step: it changes something, ends in
/// valid IR, can be put into words, and is undone and redone to the letter.
fn checked_trace(func: Function, pipeline: &Pipeline) -> Trace {
    let mut texts = vec![print_function(&func)];
    pipeline
        .run_explained(&mut func.clone(), &mut |after, step| {
            let (id, before, text) = (step.id(), texts.last().unwrap(), print_function(after));
            if let Err(error) = verify(after) {
                panic!("{id} broke the function: {error:?}\nbefore:\n{before}\nafter:\n{text}");
            }
            verify_lists(after).unwrap_or_else(|error| panic!("{id}: {error:?}\n{before}"));
            assert_ne!(&text, before, "{id} changed nothing");
            assert!(step.reason.text(after).ends_with('.'), "{id} gives no sentence");
            for check in step.checks() {
                assert!(!check.sentence.text(after).is_empty());
                let listed = step
                    .matched()
                    .unwrap()
                    .rule
                    .conditions
                    .iter()
                    .any(|&it| std::ptr::eq(it, check.condition));
                assert!(listed, "{id} does not list {}", check.condition.id);
            }
            texts.push(text);
            assert!(texts.len() < 2000, "the pipeline does not end:\n{}", texts[0]);
        })
        .unwrap();

    let mut trace = Trace::record(func, pipeline);
    assert_eq!(trace.steps().len() + 1, texts.len());
    for position in (0..texts.len()).rev().chain(0..texts.len()) {
        trace.seek(position);
        assert_eq!(print_function(trace.function()), texts[position], "at step {position}");
        verify_lists(trace.function()).unwrap();
    }
    trace
}
