//! The walkthrough of gvn.

use std::fmt::Write;

use phiscope_llvm::{print_function, read};
use phiscope_session::Piece;
use phiscope_session::walkthroughs::{Frames, Walkthrough};
use phiscope_trace::{Pipeline, Trace};

use crate::random_ir;

/// The walkthrough of the last step, and the function after that step.
fn open(text: &str, pipeline: &str) -> Option<(Frames, String)> {
    let func = read(text).unwrap().function(0).unwrap();
    let mut trace = Trace::record(func, &Pipeline::parse(pipeline).unwrap());
    let end = print_function(trace.function());
    Some((Walkthrough::named("gvn")?.open(&mut trace, "")?, end))
}

fn story(mut frames: Frames) -> String {
    let (mut edits, mut story) = (frames.edits.take().unwrap(), String::new());
    for frame in 0..=frames.last {
        edits.seek(frame);
        let (func, telling) = (edits.function(), (frames.tell)(&edits, frame, None));
        writeln!(story, "{}: {}", telling.title, telling.reason.text(func)).unwrap();
        let marks =
            telling.findings.marks.iter().map(|mark| format!("{} {:?}", mark.label, mark.tone));
        writeln!(story, "  marks: {}", Vec::from_iter(marks).join(", ")).unwrap();
        for fact in &telling.findings.facts {
            writeln!(story, "  legend: {}", Piece::plain(&fact.text)).unwrap();
        }
        let rows = telling.findings.tables.iter().flat_map(|table| &table.rows);
        for row in rows.filter(|row| row.current.is_some()) {
            let cells = Vec::from_iter(row.cells.iter().map(|cell| Piece::plain(cell)));
            writeln!(story, "  row {}: {}", Piece::plain(&row.name), cells.join(" | ")).unwrap();
        }
        if let Some(question) = (frames.predict)(func, frame) {
            let options = Vec::from_iter(question.options.iter().map(|option| option.text(func)));
            writeln!(
                story,
                "  asks: {} {options:?} → {}",
                question.prompt.text(func),
                question.right
            )
            .unwrap();
        }
    }
    story
}

#[test]
fn it_numbers_values_and_explains_each_store_that_a_load_meets() {
    let (frames, _) = open(include_str!("../../../../examples/gvn/account.ll"), "gvn").unwrap();
    insta::assert_snapshot!("global-value-numbering", story(frames));
}

#[test]
fn it_ends_where_the_pass_ends_even_if_a_rule_is_switched_off() {
    let mut opened = 0;
    for seed in 0..60 {
        let pipeline =
            ["gvn", "mem2reg,gvn", "gvn<without=replace-with-leader>"][seed as usize % 3];
        let Some((frames, end)) = open(&random_ir::module([seed], true), pipeline) else {
            continue;
        };
        assert_eq!(print_function(frames.edits.as_ref().unwrap().function()), end, "seed {seed}");
        assert!(story(frames).contains("End the numbering"));
        opened += 1;
    }
    assert!(opened > 40, "only {opened} walkthroughs were offered");
}
