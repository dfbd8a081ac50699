//! C in a session: where it opens, and how its text and its graph are linked.

use phiscope_link::{Language, Recipe, StepName};
use phiscope_scene::Part;
use phiscope_session::questions::{
    NearMisses, Offers, Settings, TooEarly, WhatApplies, WhyNot, WithChanges,
};
use phiscope_session::{
    FileKind, Problem, Query, Request, Response, Session, TELLING, TextRange, Traced, decode,
    encode, guess_language, kind_of_file, with_lowering,
};

const SUM: &str = "// 𝛗 and é\r\nint sum(int n) {\r\n  int s = 0;\r\n  while (n > 0) s += n--;\r\n  return s;\r\n}";

fn open(source: &str, step: Option<StepName>) -> (Session, Result<Traced, Problem>) {
    let lowered = encode(&phiscope_readers::read_c(source));
    let query = Query { recipe: Recipe::new("lower,mem2reg"), step, ..Query::default() };
    let mut session = Session::default();
    session.set_lowered(source, &lowered);
    match session.answer(Request::Open(query)) {
        Response::Opened(opened) => (session, opened.outcome),
        other => panic!("{other:?}"),
    }
}

/// The text as CodeMirror holds it.
fn in_editor() -> Vec<u16> {
    SUM.replace("\r\n", "\n").encode_utf16().collect()
}

fn quote(TextRange { start, end }: TextRange) -> String {
    String::from_utf16(&in_editor()[start as usize..end as usize]).unwrap()
}

#[test]
fn c_opens_whole_unless_its_start_is_asked_for() {
    let whole = open(SUM, None).1.unwrap();
    assert_eq!(whole.landing.step(), whole.outline.lowering_steps());
    assert_eq!(whole.frame.scene().blocks.len(), 4);
    let bare = open(SUM, Some(whole.outline.bookmark(0))).1.unwrap();
    assert_eq!((bare.landing.step(), bare.frame.scene().blocks.len()), (0, 1));
}

#[test]
fn the_front_ends_notes_reach_the_page() {
    let notes = &open("int f(void) { return g(); }", None).1.unwrap().outline.notes;
    assert!(notes.len() == 1 && notes[0].contains("`g` is not declared"), "{notes:?}");
}

#[test]
fn text_and_rows_find_each_other_after_the_passes() {
    let (mut session, traced) = open(SUM, None);
    let outline = traced.unwrap().outline;
    let Response::Frame(Some(frame)) =
        session.answer(Request::Frame(outline.steps.len(), Default::default()))
    else {
        panic!("the last step has a frame")
    };
    let command = frame.card().unwrap().command.clone().unwrap();
    assert_eq!(command, "phiscope opt input.c | opt -S -passes='mem2reg'");

    let offset = in_editor().iter().position(|&unit| unit == u16::from(b'>')).unwrap();
    let (range, rows) = outline.source.rows_at(offset as u32, frame.scene()).unwrap();
    assert_eq!(quote(range), "n > 0");
    let mut all = frame.scene().placed_rows();
    let (compare, _) = all.find(|(row, _)| row.full_text.contains("icmp sgt")).unwrap();
    assert!(rows.contains(&compare.id));
    assert_eq!(outline.source.range_of(Part::Row(compare.id)), Some(range));
}

#[test]
fn an_error_is_located_in_the_c() {
    let Err(Problem::Source { at: Some(at), .. }) =
        open("int f(void) {\n  return nope;\n}", None).1
    else {
        panic!("an unknown name is an error")
    };
    assert_eq!((at.line, &at.line_text[at.start..at.end]), (2, "nope"));
}

#[test]
fn nothing_is_offered_by_hand_while_lowering_and_settings_keep_lower() {
    let (mut session, traced) = open(SUM, None);
    let whole = traced.unwrap().landing.step();
    let mut ask = |step, question| match session.answer(Request::Ask(step, question)) {
        Response::Answer(Some(answer)) => answer,
        other => panic!("{other:?}"),
    };
    for (step, has_offers) in [(whole - 1, false), (whole, true)] {
        let offers: Offers = decode(&ask(step, WhatApplies { about: None }.into())).unwrap();
        assert_eq!(!offers.listed.is_empty(), has_offers);
    }
    let settings: Settings = decode(&ask(0, WithChanges::default().into())).unwrap();
    assert_eq!(settings.pipeline, "lower,mem2reg");
    assert!(settings.presets.iter().all(|preset| preset.pipeline.starts_with("lower,")));
}

#[test]
fn the_first_telling_line_decides_the_language() {
    for c in [
        "#include <stdio.h>",
        "/* @file\ndefine x */",
        "int f(void); /* becomes\ndefine i32 @f() {\n*/",
        "int\nf(int a) { return a % 2; }",
        "char *s = \"@\", *t;\nint x;",
    ] {
        assert_eq!(guess_language(c), Some(Language::C), "{c}");
    }
    for ir in [
        "\n; ModuleID = 'a.c'",
        "define i32 (",
        "defin void @f() {",
        "\u{feff}/* mine; */ /* all */\ndefine void @f() {",
        "%s = type { i8 }",
        "ready> def half(v) v*0.5;\ndefine double @half(double %v) {",
        "# clang -S a.c\nint f(void);\nRead: define i32 @f() {",
        "a: ; preds\n%x = add",
    ] {
        assert_eq!(guess_language(ir), Some(Language::Llvm), "{ir}");
    }
    assert_eq!(guess_language("int f"), None);
}

#[test]
fn a_text_that_can_be_nothing_else_is_three_address_code() {
    for tac in [
        "# live: {a, b}\nfunction f(a) {\nreturn a;\n}",
        "; A comment, as in IR.\nx = a % b",
        "// A comment, as in C.\n(1) a[i] = f(x)",
        "\u{feff}B1:\r\n  x := 1;",
        "L: if (x < 1) goto L",
        "i = 0;\nL: if i >= n goto M;",
        "print 1",
        "A -> B, C",
        "/* Made by hand. */\ndigraph {\nA -> B;\n}",
    ] {
        assert_eq!(guess_language(tac), Some(Language::Tac), "{tac}");
    }
    for other in [
        "x = p->next;",
        "int x = 1",
        "#define N\nx = 1",
        "a:\n  %x = add i8 1, 2",
        "f() {\nx = 1\n}",
    ] {
        assert_ne!(guess_language(other), Some(Language::Tac), "{other}");
    }
    assert_eq!(kind_of_file("a.TAC", "f(x);"), Ok(FileKind::Program(Language::Tac)));
}

#[test]
fn bril_is_told_by_its_first_function_or_by_its_json() {
    for bril in [
        "# ARGS: 5\r\n@main(n: int) {",
        "\u{feff}@one : int\n{",
        "@main\n{",
        "from \"lib.bril\" import @f;",
        "{\n  \"functions\": [",
    ] {
        assert_eq!(guess_language(bril), Some(Language::Bril), "{bril}");
    }
    assert_eq!(guess_language("@main = global { i8 } zeroinitializer"), Some(Language::Llvm));
    assert_eq!(kind_of_file("a.bril", "print x;"), Ok(FileKind::Program(Language::Bril)));
    assert_eq!(kind_of_file("a.json", "{\"phiscope\":1}"), Ok(FileKind::Saved));
}

#[test]
fn a_file_is_told_by_its_text_and_else_by_its_name() {
    let [c, ir] = [Language::C, Language::Llvm].map(FileKind::Program);
    let long_comment = format!("/* {} */", "word ".repeat(TELLING as usize));
    for (name, text, kind) in [
        ("a.c", "define\u{a0}void\u{a0}@f()\u{a0}{", ir),
        ("a.ll", "int\u{a0}f() {}", c),
        ("a.ll", &long_comment, ir),
        ("A.C", &long_comment, c),
        ("a.markdown", "# A lesson", FileKind::Lesson),
        ("a.phiscope.txt", "{\"phiscope\":1}", FileKind::Saved),
    ] {
        assert_eq!(kind_of_file(name, text), Ok(kind), "{name}: {text:.40}");
    }
}

#[test]
fn lower_is_added_once_and_taken_away() {
    assert_eq!(with_lowering("lower, a<x>,b", true), "lower,a<x>,b");
    assert_eq!(with_lowering("", true), "lower");
    assert_eq!(with_lowering("lower", false), "");
    assert_eq!(with_lowering("lower-switch,a", false), "lower-switch,a");
}

#[test]
fn a_step_that_is_gone_leads_into_the_lowering_only_if_it_was_there() {
    let outline = open(SUM, None).1.unwrap().outline;
    let whole = outline.lowering_steps();
    for (index, step) in outline.steps.iter().enumerate() {
        let gone = |rule: &str| StepName {
            rule: rule.into(),
            place: step.place.clone(),
            occurrence: 0,
            index,
        };
        assert_eq!(step.rule.starts_with("lower-"), index < whole, "{}", step.rule);
        assert!(outline.find(&gone("merge-blocks")).step() > whole, "{}", step.place);
        assert!(outline.find(&gone("lower-gone")).step() <= whole, "{}", step.place);
    }
}

#[test]
fn why_not_says_where_to_look_until_mem2reg_is_over() {
    fn too_early(session: &mut Session, step: usize) -> Option<TooEarly> {
        let question = WhyNot { about: Vec::new(), rule: None };
        match session.answer(Request::Ask(step, question.into())) {
            Response::Answer(Some(answer)) => decode::<NearMisses>(&answer).unwrap().too_early,
            other => panic!("{other:?}"),
        }
    }
    let (mut session, traced) = open(SUM, None);
    let outline = traced.unwrap().outline;
    let (whole, last) = (outline.lowering_steps(), outline.steps.len());
    for step in [0, whole, last - 1] {
        let steps = too_early(&mut session, step).unwrap().steps;
        assert_eq!(steps, [("Go to the end of mem2reg".to_owned(), last)]);
    }
    assert_eq!(too_early(&mut session, last), None);

    let recipe = Recipe::new("lower,simplifycfg");
    session.answer(Request::Open(Query { recipe, ..Query::default() }));
    let remedy = too_early(&mut session, whole).unwrap().remedy.unwrap();
    assert_eq!(remedy.pipeline, "lower,mem2reg,simplifycfg");
}

#[test]
fn a_card_names_its_concept_and_sets_apart_the_conditions_that_rarely_fail() {
    let (mut session, traced) = open(SUM, None);
    let last = traced.unwrap().outline.steps.len();
    let Response::Frame(Some(frame)) = session.answer(Request::Frame(last, Default::default()))
    else {
        panic!("the last step has a frame")
    };
    let card = frame.card().unwrap();
    assert_eq!(card.concept, "SSA construction");
    let [usual, minor] = [&card.conditions, &card.minor_conditions]
        .map(|conditions| phiscope_session::Piece::plain(&conditions.concat()));
    assert!(usual.contains("Only loads and stores") && !usual.contains("volatile"), "{usual}");
    assert!(minor.contains("No access is volatile"), "{minor}");
}
