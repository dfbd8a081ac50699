//! The walkthrough of sroa, and its questions.

use std::fmt::Write;

use phiscope_llvm::{print_function, read};
use phiscope_session::Piece;
use phiscope_session::walkthroughs::Walkthrough;
use phiscope_trace::{Pipeline, Trace};

/// A copy fills all of the record. One field is then read as a float, and in part as a byte.
const RECORD: &str = "
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define float @f(ptr %from, ptr %to) {
entry:
  %r = alloca { i32, float, [12 x i8] }
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %from, i64 20, i1 false)
  %count = load i32, ptr %r
  %r.weight = getelementptr i8, ptr %r, i64 4
  %weight = load float, ptr %r.weight
  %r.top = getelementptr i8, ptr %r, i64 7
  %top = load i8, ptr %r.top
  ret float %weight
}";

fn trace_of(text: &str) -> Trace {
    Trace::record(read(text).unwrap().function(0).unwrap(), &Pipeline::parse("sroa").unwrap())
}

#[test]
fn slices_and_partitions_lead_to_the_result_of_the_step() {
    let mut trace = trace_of(RECORD);
    trace.seek(1);
    let (walkthrough, after) =
        (Walkthrough::offered(&trace).unwrap(), print_function(trace.function()));
    assert_eq!(walkthrough.id, "sroa");
    let mut frames = walkthrough.open(&mut trace, "").unwrap();
    let (mut edits, mut story) = (frames.edits.take().unwrap(), String::new());
    for frame in 0..=frames.last {
        edits.seek(frame);
        let (told, func) = ((frames.tell)(&edits, frame, None), edits.function());
        writeln!(story, "{}: {}", told.title, told.reason.text(func)).unwrap();
        if let Some(asked) = (frames.predict)(func, frame) {
            let options = Vec::from_iter(asked.options.iter().map(|option| option.text(func)));
            writeln!(story, "  {} {options:?} → {}", asked.prompt.text(func), asked.right).unwrap();
        }
        if frame == frames.last {
            let table = told.findings.sheet.unwrap();
            let rows = table.rows.iter().map(|row| (Piece::plain(&row.name), &row.cells));
            for (name, cells) in [(table.title.clone(), &table.columns)].into_iter().chain(rows) {
                let cells: String =
                    cells.iter().map(|it| format!("|{:12}", Piece::plain(it))).collect();
                writeln!(story, "{name:44}{}", cells.trim_end()).unwrap();
            }
        }
    }
    assert_eq!(print_function(edits.function()), after);
    insta::assert_snapshot!("slices-and-partitions", story);
}

#[test]
fn a_part_of_a_struct_opens_into_phi_placement() {
    let mut trace = trace_of(include_str!("../../../../examples/rules/sroa/split-slot.ll"));
    assert_eq!(trace.last_step().unwrap().id(), "place-phis");
    let (walkthrough, after) =
        (Walkthrough::offered(&trace).unwrap(), print_function(trace.function()));
    assert_eq!(walkthrough.id, "mem2reg");
    let frames = walkthrough.open(&mut trace, "").unwrap();
    assert_eq!(print_function(frames.edits.unwrap().function()), after);
}
