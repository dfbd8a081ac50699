//! The files of the Export menu, through the bytes that the worker would carry.

use phiscope_link::{Recipe, WalkthroughPlace};
use phiscope_scene::tour::{Move, Tour};
use phiscope_session::questions::{Export, ExportOf, File, Layers, Overlay, WalkthroughAt};
use phiscope_session::{Query, Request, Response, Session, decode, encode};

const DIAMOND: &str = include_str!("../../../../examples/if-to-select.ll");
const BOTH: &str = "mem2reg,simplifycfg";

/// The session, and how many steps its trace has.
fn open(text: &str, function: &str, pipeline: &str) -> (Session, usize) {
    let mut session = Session::default();
    session.set_text(text.to_owned());
    let query = Query { recipe: Recipe::new(pipeline).on(function), ..Query::default() };
    let Response::Opened(opened) = session.answer(Request::Open(query)) else { panic!() };
    (session, opened.outcome.unwrap().outline.steps.len())
}

fn export(session: &mut Session, step: usize, format: Export) -> Result<File, String> {
    ask(session, step, ExportOf(format, Layers::default()))
}

fn ask(session: &mut Session, step: usize, question: ExportOf) -> Result<File, String> {
    let request = decode(&encode::<Request>(&Request::Ask(step, question.into()))).unwrap();
    let Response::Answer(Some(answer)) = session.answer(request) else { panic!() };
    decode(&answer).unwrap()
}

/// A function whose first `dead` instructions each take a step of instsimplify to remove.
fn straight_line(dead: usize, kept: usize) -> String {
    let (dead, kept) = ("add i32 %x, 1\n".repeat(dead), "store i32 %x, ptr %p\n".repeat(kept));
    format!("define void @f(i32 %x, ptr %p) {{\n{kept}{dead}ret void\n}}\n")
}

#[test]
fn each_format_is_of_the_step_that_is_asked_about() {
    let (session, last) = &mut open(DIAMOND, "distance", BOTH);
    let formats =
        [(Export::Svg, "svg"), (Export::Dot, "dot"), (Export::Tikz, "tex"), (Export::Module, "ll")];
    for (format, extension) in formats {
        let [after, before] = [*last, 0].map(|step| export(session, step, format).unwrap());
        assert_eq!(before.name, format!("distance-step-0.{extension}"));
        assert_eq!(after.name, format!("distance-step-{last}.{extension}"));
        assert!(before.content.contains("alloca") && !after.content.contains("alloca"));
    }
}

#[test]
fn the_module_is_whole_and_only_its_chosen_function_has_changed() {
    let text = format!("@g = global i32 7\n{}{DIAMOND}", DIAMOND.replace("@distance", "@other"));
    let (session, last) = &mut open(&text, "distance", BOTH);
    // The trace outlives a text that cannot be read, and so must its module.
    session.set_text("define".into());
    let module = export(session, *last, Export::Module).unwrap().content;
    let (others, chosen) = module.split_once("@distance").unwrap();
    assert!(others.contains("@g = global i32 7") && others.contains("alloca"));
    assert!(chosen.contains("select") && !chosen.contains("alloca"));
    assert_eq!(open(&module, "distance", BOTH).1, 0);
}

#[test]
fn a_fault_in_another_function_of_a_long_module_is_located() {
    let padding = "; padding\n".repeat(21_000);
    let text = format!("define void @bad() {{\n  frobnicate\n}}\n{padding}{DIAMOND}");
    let why = export(&mut open(&text, "distance", BOTH).0, 0, Export::Module).unwrap_err();
    assert!(why.starts_with("On line 2 "), "{why}");
}

#[test]
fn a_handout_has_the_source_and_then_every_step() {
    let (session, last) = &mut open(DIAMOND, "distance", BOTH);
    let html = export(session, 1, Export::Handout).unwrap().content;
    let parts: Vec<&str> = html.split("<section").collect();
    assert_eq!(parts.len(), *last + 2);
    assert!(parts[0].contains(DIAMOND.replace('<', "&lt;").replace('>', "&gt;").trim_end()));
    for (number, part) in (1..).zip(&parts[2..]) {
        assert!(part.contains(&format!("Step {number} of {last}")) && part.contains("<svg"));
    }
    assert!(html.contains("<li class=\"held\">") && !html.contains("Part of a graph"));
    assert_eq!(html.matches("url(").count(), html.matches("url(data:").count());
}

#[test]
fn names_stay_text_in_a_handout_and_out_of_a_file_name() {
    let name = "../<script>&lt;";
    let text = format!(
        "; </pre><script>\ndefine void @\"{name}\"() {{ br label %\"{name}\" \"{name}\": ret void }}"
    );
    let file = export(&mut open(&text, name, "simplifycfg").0, 0, Export::Handout).unwrap();
    assert_eq!(file.name, "____script__lt_-handout.html");
    assert!(!file.content.contains("<script"));
    assert!(file.content.contains("<h1><code>@../&lt;script&gt;&amp;lt;</code>"));
    assert!(file.content.contains("<code>%&quot;../&lt;script&gt;&amp;lt;&quot;</code>"));
}

#[test]
fn a_handout_shows_the_part_of_a_large_graph_where_the_step_is() {
    let text = format!("@elsewhere = global i32 0\n{}", straight_line(1, 300));
    let html = export(&mut open(&text, "f", "instsimplify").0, 0, Export::Handout).unwrap().content;
    let [source, start, step] = html.split("<section").collect::<Vec<_>>()[..] else { panic!() };
    assert!(source.contains("define void @f") && !source.contains("@elsewhere"));
    assert!(step.contains("Part of a graph") && step.contains(">ret "));
    assert!(!start.contains(">ret ") && (20..100).contains(&step.matches(">store ").count()));
}

#[test]
fn a_trace_that_is_too_long_for_one_file_is_refused_with_the_limit() {
    let (session, last) = &mut open(&straight_line(201, 0), "f", "remove-dead-instruction");
    assert_eq!(*last, 201);
    for format in [Export::Handout, Export::AnimatedSvg] {
        let why = export(session, 0, format).unwrap_err();
        assert!(why.contains("201 steps, and the limit is 200"), "{why}");
    }
    assert!(export(session, 201, Export::Svg).is_ok());

    let (session, _) = &mut open(&straight_line(20, 800), "f", "remove-dead-instruction");
    let why = export(session, 0, Export::AnimatedSvg).unwrap_err();
    assert!(why.contains("the limit of 15000 instructions"), "{why}");
}

const PICTURES: [Export; 5] =
    [Export::Svg, Export::Dot, Export::Tikz, Export::AnimatedSvg, Export::Handout];

fn with(overlay: Overlay) -> Layers {
    Layers { overlay: Some(overlay), ..Layers::default() }
}

/// The text of a file, with the spaces of TikZ as plain ones.
fn content(session: &mut Session, step: usize, format: Export, layers: &Layers) -> String {
    ask(session, step, ExportOf(format, layers.clone())).unwrap().content.replace("\\ ", " ")
}

#[test]
fn every_picture_has_the_marks_the_tree_and_the_legend_of_an_analysis() {
    let (session, _) = &mut open(DIAMOND, "distance", "mem2reg");
    let block = Some("entry".into());
    let layers = with(Overlay::Analysis { id: "dominators".into(), block, phi: None, why: None });
    for format in PICTURES {
        let text = content(session, 0, format, &layers);
        assert!(text.matches("dominated").count() > 2, "{format:?}");
        assert!(text.contains("Dominator tree") && text.contains("dominates itself"), "{format:?}");
        assert!(!export(session, 0, format).unwrap().content.contains("Dominator"));
    }
    let name = ask(session, 1, ExportOf(Export::Svg, layers)).unwrap().name;
    assert_eq!(name, "distance-step-1-dominators.svg");
}

#[test]
fn a_walkthrough_is_exported_at_its_move_or_with_all_its_moves() {
    let (session, last) = &mut open(DIAMOND, "distance", "mem2reg");
    let place = WalkthroughPlace { id: "mem2reg".into(), variant: String::new(), frame: 2 };
    let layers = with(Overlay::Walkthrough(WalkthroughAt { place, why: None }));
    let has_one = |&step: &usize| ask(session, step, ExportOf(Export::Dot, layers.clone())).is_ok();
    let step = (0..=*last).find(has_one).unwrap();
    assert!(step > 0, "the start has no walkthrough");
    for format in PICTURES {
        let text = content(session, step, format, &layers);
        let is_whole = matches!(format, Export::AnimatedSvg | Export::Handout);
        assert!(text.contains("move 2 of"), "{format:?}");
        assert_eq!(text.contains("move 3 of"), is_whole, "{format:?}");
    }
}

#[test]
fn a_run_is_exported_with_its_counts_and_its_caption() {
    let (session, _) = &mut open("define void @f() { a: br label %b b: ret void }", "f", "");
    let moves = vec![Move::Took { from: 0, to: 1, phis: Vec::new() }; 37].into();
    let tour = Some(Tour { moves, made: 37, milliseconds: 0 });
    let layers = Layers { tour, caption: Some("A run".into()), ..Layers::default() };
    for (format, count) in [(Export::Svg, "×37"), (Export::Dot, "×37"), (Export::Tikz, "}37")] {
        let text = content(session, 0, format, &layers);
        assert!(text.contains(count) && text.contains("A run"), "{format:?}");
    }
}
