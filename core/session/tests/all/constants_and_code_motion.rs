//! The walkthroughs `sccp` and `lazy-code-motion`. What their passes compute is tested in
//! `phiscope-dataflow`.

use std::collections::BTreeSet;
use std::fmt::Write;

use phiscope_scene::Part;
use phiscope_session::Piece;
use phiscope_session::walkthroughs::{Frames, Walkthrough};
use phiscope_trace::{Pipeline, Trace};

use crate::random_ir;

/// Every frame of the walkthrough of the trace's last step, with its marks, tables and question.
fn story(mut trace: Trace) -> String {
    let walkthrough = Walkthrough::offered(&trace).unwrap();
    let Frames { last, edits, tell, predict, .. } = walkthrough.open(&mut trace, "").unwrap();
    let (mut moves, mut story) = (edits.unwrap(), String::new());
    for frame in 0..=last {
        moves.seek(frame);
        let (telling, func) = (tell(&moves, frame, None), moves.function());
        writeln!(story, "{frame}. {}: {}", telling.title, telling.reason.text(func)).unwrap();
        let block = |id| phiscope_llvm::print_block(func, phiscope_ir::Block::from_u32(id));
        let marks =
            telling.findings.marks.iter().filter(|mark| !mark.label.is_empty()).map(|mark| {
                match mark.part {
                    Part::Row(_) => mark.label.clone(),
                    Part::Edge { from, to } => {
                        format!("{}→{} {}", block(from), block(to), mark.label)
                    }
                    Part::Block(id) | Part::Head(id) | Part::Foot(id) => {
                        format!("{} {}", block(id), mark.label)
                    }
                }
            });
        writeln!(story, "   {}", Vec::from_iter(marks).join(" | ")).unwrap();
        let legend =
            Vec::from_iter(telling.findings.facts.iter().map(|fact| Piece::plain(&fact.text)));
        writeln!(story, "   {}", legend[..legend.len().min(2)].join(" | ")).unwrap();
        let sheet = telling.findings.sheet.as_deref().filter(|_| frame == last);
        for row in telling.findings.tables.iter().chain(sheet).flat_map(|table| &table.rows) {
            let cells =
                Vec::from_iter(row.cells.iter().map(|cell| format!("{:3}", Piece::plain(cell))));
            writeln!(story, "   {:16} | {} |", Piece::plain(&row.name), cells.join(" | ")).unwrap();
        }
        if let Some(question) = predict(func, frame) {
            let options = Vec::from_iter(question.options.iter().map(|option| option.text(func)));
            assert!(
                options.len() > 1 && BTreeSet::from_iter(&options).len() == options.len(),
                "{options:?}"
            );
            writeln!(
                story,
                "   ? {} {options:?}: {}",
                question.prompt.text(func),
                options[question.right]
            )
            .unwrap();
        }
    }
    story
}

fn of_textbook(source: &str, passes: &str) -> Trace {
    let lowered = phiscope_tac::lower(source).unwrap();
    let func = phiscope_llvm::read(&lowered.text).unwrap().function(0).unwrap();
    let mut trace =
        Trace::record_lowered(func, &lowered.functions[0], &Pipeline::parse(passes).unwrap());
    trace.name_variables();
    trace
}

#[test]
fn sccp_finds_a_constant_that_an_edge_in_a_loop_would_spoil() {
    let source = "function walk(n)
        Start: step = 1
               i = 0
        Test:  if i >= n goto Done
        Check: if step == 1 goto Next
        Jump:  step = 2
        Next:  i = i + step
               goto Test
        Done:  return step";
    insta::assert_snapshot!("sccp", story(of_textbook(source, "mem2reg,sccp")));
}

#[test]
fn lazy_code_motion_shows_each_set() {
    let source = "function f(rate, base)
        Top:    if ? goto Show
        Reset:  rate = 2
        Ready:  goto Join
        Show:   shown = base + rate
                print shown
        Join:   print 0
        Last:   total = base + rate
                return total";
    insta::assert_snapshot!("lazy-code-motion", story(of_textbook(source, "lazy-code-motion")));
}

#[test]
fn both_can_be_told_on_random_functions() {
    for (pass, least) in [("sccp", 20), ("lazy-code-motion", 3)] {
        let pipeline = Pipeline::parse(&format!("mem2reg,{pass}")).unwrap();
        let module = phiscope_llvm::read(random_ir::module(0..100, false)).unwrap();
        let traces = (0..module.functions().len())
            .map(|index| Trace::record(module.function(index).unwrap(), &pipeline));
        let stories = traces
            .filter(|trace| trace.last_step().is_some_and(|step| step.pass == pass))
            .map(story);
        let asking = stories.filter(|story| story.contains("   ? ")).count();
        assert!(asking >= least, "{pass}: {asking}");
    }
}
