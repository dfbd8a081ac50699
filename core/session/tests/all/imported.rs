//! Somebody else's passes: what the page is told of them, and their verdicts and replays.

use phiscope_import::Versions;
use phiscope_judge::{CheckRewrite, CheckStep, Grade, ImportedPass, Judge, RunOn, Suggest};
use phiscope_link::{Language, NamedFile, Notation, Recipe, Settings, join_files};
use phiscope_scene::tour::Move;
use phiscope_scene::{Part, Tone};
use phiscope_session::questions::{
    CountSteps, Excerpt, Explore, Export, ExportOf, Layers, Listing, Topic, WhatApplies, WhyHere,
    WhyNot,
};
use phiscope_session::{DiffLine, Frame, Outline, Query, Request, Response, Session, encode};
use phiscope_test_files::files;

use crate::checking::{Workers, ask};
use crate::random_ir;

const HOIST: &str = include_str!("../../../../examples/plugin/hoist.log");
const LESSON: &str = include_str!("../../../../lessons/your-own-pass.md");

fn open_with(language: Language, text: &str, query: Query) -> (Workers, Outline) {
    let function = query.recipe.function.as_deref();
    let lowered = phiscope_readers::read(language, text, function).map(|reading| encode(&reading));
    let mut engine = Session::default();
    engine.set_program_for(language, text, function);
    let Response::Opened(opened) = engine.answer(Request::Open(query)) else { panic!() };
    let checker = Judge::read(text.to_owned(), lowered.as_deref());
    (Workers { engine, checker, sent: 0 }, (*opened.outcome.unwrap().outline).clone())
}

fn open(language: Language, text: &str, recipe: Recipe) -> (Workers, Outline) {
    open_with(language, text, Query { recipe, ..Query::default() })
}

fn pair(before: &str, after: &str) -> String {
    let files = [("a.ll", before), ("b.ll", after)];
    join_files(&files.map(|(name, text)| NamedFile { name: name.into(), text }))
}

fn of_lesson(index: usize) -> (Workers, Outline) {
    let program = phiscope_lesson::read(LESSON).unwrap().programs.remove(index);
    open(program.language, &program.text, Recipe::default())
}

fn grades(workers: &mut Workers, outline: &Outline) -> Vec<Grade> {
    (1..=outline.steps.len()).map(|step| ask(workers, step, CheckStep).unwrap().grade).collect()
}

fn frame(workers: &mut Workers, step: usize) -> Frame {
    let Response::Frame(frame) = workers.engine.answer(Request::Frame(step, Default::default()))
    else {
        panic!()
    };
    frame.unwrap()
}

/// The sentence, after checking that each run shows it at a row of its own graph.
fn parting(workers: &mut Workers, step: usize) -> String {
    let runs = ask(workers, step, RunOn::Counterexample { rewrite: None }).unwrap();
    let on_show = frame(workers, step).scene().clone();
    for run in &runs {
        let (scene, parting) = (run.scene.as_ref().unwrap_or(&on_show), &run.report.parting);
        assert!(run.moves.iter().all(|made| made.part().unwrap().rect(scene).is_some()));
        let parting = parting.as_ref().unwrap();
        assert!(parting.inst.iter().all(|inst| Part::Row(inst.as_u32()).rect(scene).is_some()));
        assert!(parting.made <= run.moves.len());
    }
    runs[1].report.parting.clone().unwrap().sentence
}

#[test]
fn the_wrong_step_of_a_log_is_blamed_and_our_own_steps_after_it_are_checked() {
    let (mut workers, outline) = open(Language::Log, HOIST, Recipe::default().on("shares"));
    assert_eq!(grades(&mut workers, &outline), [Grade::Proved, Grade::Wrong, Grade::Proved]);
    assert!(
        parting(&mut workers, 2)
            .contains("sdiv i32 %total, %people`. After the step, the run stops")
    );
    let printed = &outline.import.unwrap().printed;
    assert_eq!(
        (printed[0].state, printed[0].text.trim_start_matches("hoisting  ")),
        (2, "%div = sdiv i32 %total, %people")
    );

    let recipe = Recipe::new("imported<1>,simplifycfg").on("shares");
    let (mut workers, outline) = open(Language::Log, HOIST, recipe);
    assert!(outline.imported_steps() == 1 && outline.steps.len() > 1);
    assert!(grades(&mut workers, &outline).iter().all(|&grade| grade == Grade::Proved));
}

#[test]
fn a_replay_shows_the_value_or_the_cell_that_differs() {
    let value = parting(&mut of_lesson(0).0, 1);
    assert!(value.starts_with("The runs part on turn 2: `%total` is "), "{value}");
    assert!(value.contains("It uses `%v`, which the step moved to `%entry`."), "{value}");

    let (mut workers, outline) = of_lesson(2);
    assert_eq!(grades(&mut workers, &outline), [Grade::Proved, Grade::Wrong, Grade::Proved]);
    let cell = parting(&mut workers, 2);
    assert!(
        cell.contains("`%p[0]` ends as ") && cell.contains("removed `store i32 %x, ptr %p`"),
        "{cell}"
    );
    assert_eq!(outline.import.unwrap().idle, [(1, "LoopSimplifyPass".to_owned())]);

    let branch = |test| {
        format!(
            "define i8 @f(i8 noundef %x) {{\n  %c = icmp eq i8 %x, 0\n  br i1 {test}, label %a, label %b\na:\n  ret i8 1\nb:\n  ret i8 2\n}}"
        )
    };
    let (mut workers, _) =
        open(Language::Llvm, &pair(&branch("%c"), &branch("true")), Recipe::default());
    assert!(
        parting(&mut workers, 1).contains("goes to `%b` before the step, but to `%a` after it")
    );
}

#[test]
fn an_invalid_result_is_drawn_and_every_tool_answers_there() {
    let phi = |entries| {
        format!(
            "define i8 @f(i1 %c) {{\ne:\n  br i1 %c, label %a, label %b\na:\n  br label %b\nb:\n  %x = phi i8 {entries}\n  ret i8 %x\n}}\n"
        )
    };
    let lacks_entry = pair(&phi("[ 1, %e ], [ 2, %a ]"), &phi("[ 1, %e ]"));
    let misses_definition = phiscope_lesson::read(LESSON).unwrap().programs.remove(1).text;
    for (text, red_edges) in [(lacks_entry, 1), (misses_definition, 2)] {
        for notation in Notation::ALL {
            let mut settings = Settings::default().in_notation(Some(notation));
            settings.phi_sources = true;
            let query = Query { recipe: Recipe::new("simplifycfg"), settings, ..Query::default() };
            let (mut workers, outline) = open_with(Language::Llvm, &text, query);
            assert_eq!(grades(&mut workers, &outline), [Grade::Wrong]);
            let scene = frame(&mut workers, 1).scene().clone();
            let marks = || outline.pins_at(1).flat_map(|findings| &findings.marks);
            let edges = marks()
                .filter(|mark| matches!(mark.part, Part::Edge { .. }) && mark.tone == Tone::Bad);
            assert_eq!(edges.filter(|mark| mark.part.rect(&scene).is_some()).count(), red_edges);
            assert_eq!(outline.pins_at(0).count(), 0);

            for topic in Topic::all() {
                assert!(
                    !workers
                        .ask_engine(1, Explore { topic: topic.id.into(), block: None, why: None })
                        .findings
                        .facts
                        .is_empty()
                );
            }
            assert_eq!(workers.ask_engine(1, WhyNot { about: Vec::new(), rule: None }).nearest, []);
            workers.ask_engine(1, WhatApplies { about: None });
            let listing = workers.ask_engine(1, Listing);
            assert!(
                ask(&mut workers, 1, CheckRewrite(listing)).unwrap_err().contains("not valid IR")
            );
            let run = ask(&mut workers, 1, RunOn::Counterexample { rewrite: None });
            assert!(run.unwrap_err().message.contains("not valid IR"));
            for format in [Export::Module, Export::Svg, Export::AnimatedSvg, Export::Handout] {
                workers.ask_engine(1, ExportOf(format, Layers::default())).unwrap();
            }
        }
    }
}

#[test]
fn a_dump_that_cannot_be_drawn_is_the_last_step_of_a_log() {
    let log = HOIST.replace("ret i32 %sum.0", "ret i32 <badref>");
    let (mut workers, outline) = open(Language::Log, &log, Recipe::default().on("shares"));
    assert_eq!(grades(&mut workers, &outline), [Grade::Wrong]);
    let reason = phiscope_session::Piece::plain(&outline.pins_at(1).next().unwrap().facts[0].text);
    assert!(reason.contains("ret i32 <badref>") && reason.contains("still in use"), "{reason}");
}

#[test]
fn each_state_of_each_form_of_log_runs_and_its_excerpt_has_the_same_steps_and_verdicts() {
    for file in files("core/dumps/tests/logs/*.log") {
        let (mut workers, outline) = open(Language::Log, &file.text, Recipe::default());
        let found = grades(&mut workers, &outline);
        assert!(!found.is_empty() && !found.contains(&Grade::Wrong), "{}", file.stem());
        for step in 0..=outline.steps.len() {
            let arguments =
                ask(&mut workers, outline.signature_since(step), Suggest).inputs.remove(0);
            let run = RunOn::Typed { arguments, standard_input: String::new(), is_stored: false };
            ask(&mut workers, step, run).unwrap();
            let listing = workers.ask_engine(step, Listing);
            assert_ne!(ask(&mut workers, step, CheckRewrite(listing)).unwrap().grade, Grade::Wrong);
        }
        let excerpt = workers.ask_engine(0, Excerpt).unwrap();
        let (mut alone, own) = open(Language::Log, &excerpt, Recipe::default());
        assert_eq!((&own.steps, &own.import), (&outline.steps, &outline.import));
        assert_eq!(grades(&mut alone, &own), found);
    }
}

#[test]
fn an_inlined_call_is_not_called_wrong_once_the_callee_is_left_out() {
    let module =
        |body| format!("define i8 @g() {{\n  ret i8 7\n}}\ndefine i8 @f() {{\n  {body}\n}}\n");
    let text = pair(&module("%r = call i8 @g()\n  ret i8 %r"), &module("ret i8 7"));
    let (mut workers, outline) = open(Language::Llvm, &text, Recipe::default());
    assert_eq!(outline.function, "f");
    assert_eq!(workers.ask_engine(0, CountSteps(vec![0, 1])), [Some(0), Some(1)]);
    assert!(matches!(grades(&mut workers, &outline)[..], [Grade::Proved | Grade::Tested]));
    let excerpt = workers.ask_engine(0, Excerpt).unwrap();
    let (mut alone, own) = open(Language::Log, &excerpt, Recipe::default());
    assert_eq!(
        (own.name_of(1), grades(&mut alone, &own)),
        (outline.name_of(1), vec![Grade::Unknown])
    );
}

#[test]
fn an_excerpt_is_not_judged_as_if_it_were_the_whole_module() {
    let writer = "@g = internal global i8 0
define void @set() {\n  store i8 1, ptr @g\n  ret void\n}
define i8 @f() {\n  %v = load i8, ptr @g\n  ret i8 %v\n}\n";
    let caller = "define i8 @main() {\n  %r = call i8 @f(i8 0)\n  ret i8 %r\n}
define internal i8 @f(i8 %v) {\n  ret i8 %v\n}\n";
    for before in [writer, caller] {
        let text = pair(before, &before.replace("ret i8 %v", "ret i8 0"));
        let excerpt = open(Language::Llvm, &text, Recipe::default()).0.ask_engine(0, Excerpt);
        let (mut alone, own) = open(Language::Log, &excerpt.unwrap(), Recipe::default());
        assert_eq!(grades(&mut alone, &own), [Grade::Unknown], "{before}");
    }
}

#[test]
fn a_result_is_not_called_invalid_for_a_struct_that_the_log_lacks() {
    let log = "*** IR Dump After A on f ***\ndefine i64 @f(%T %t) {\n  ret i64 poison\n}
*** IR Dump After B on f ***\ndefine i64 @f(%T %t) {\n  %v = extractvalue %T %t, 1\n  ret i64 %v\n}\n";
    let (mut workers, outline) = open(Language::Log, log, Recipe::default());
    assert_eq!(grades(&mut workers, &outline), [Grade::Unknown]);
}

#[test]
fn a_log_opens_at_the_first_function_that_changes() {
    let idle =
        String::from_iter((0..60).map(|n| format!("define void @f{n}() {{\n  ret void\n}}\n")));
    let late = |result| format!("define i8 @late() {{\n  ret i8 {result}\n}}\n");
    let log = format!(
        "*** IR Dump At Start ***\n; ModuleID = 'm'\n{idle}{}*** IR Dump After A on late ***\n{}",
        late(1),
        late(2)
    );
    assert_eq!(open(Language::Log, &log, Recipe::default()).1.function, "late");
}

#[test]
fn a_function_runs_with_the_parameters_that_it_has_at_each_step() {
    let text = pair(
        "define internal i8 @f(i8 %dead, i8 %x) {\n  ret i8 %x\n}",
        "define internal i8 @f(i8 %x) {\n  ret i8 %x\n}",
    );
    let (mut workers, outline) = open(Language::Llvm, &text, Recipe::default());
    assert_eq!(ask(&mut workers, outline.signature_since(1), Suggest).parameters.len(), 1);
    let run = RunOn::Typed {
        arguments: vec!["5".into()],
        standard_input: String::new(),
        is_stored: false,
    };
    assert_eq!(ask(&mut workers, 1, run).unwrap()[0].report.ending, "returned 5");
}

#[test]
fn the_diff_ignores_the_numbers_of_values_attributes_and_metadata() {
    let version = |dead: &str, n: usize| {
        format!(
            "declare i8 @g()\ndefine i8 @f(ptr %p) {{\n{dead}  %{n} = load i8, ptr %p, !range !{n}\n  \
             call i8 @g() #{n}\n  ret i8 %{n}\n}}\nattributes #{n} = {{ nounwind }}\n!{n} = !{{i8 0, i8 2}}\n"
        )
    };
    let text = pair(&version("  %1 = add i8 1, 1\n", 2), &version("", 1));
    let frame = frame(&mut open(Language::Llvm, &text, Recipe::default()).0, 1);
    let is_change = |line: &&DiffLine| matches!(line, DiffLine::Added(_) | DiffLine::Removed(_));
    let changes: Vec<_> = frame.card().unwrap().diff.iter().filter(is_change).collect();
    assert_eq!(changes, [&DiffLine::Removed("  %1 = add i8 1, 1".into())]);
}

/// `text` with one line removed, moved or changed, as a faulty pass might leave it.
fn mutant(text: &str, random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(Into::into).collect();
    let code: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].starts_with("  ")).collect();
    let [at, to] = [0; 2].map(|_| code[random.usize(..code.len())]);
    let line = lines.remove(at);
    match (line.rsplit_once(", ["), random.u8(..4)) {
        (Some((fewer_entries, _)), _) => lines.insert(at, fewer_entries.into()),
        (None, 0) => {}
        (None, 1) => lines.insert(to.min(lines.len() - 1), line),
        (None, _) => {
            let swaps =
                [("%x", "%y"), (" add ", " sub "), (" eq ", " ne "), (", 1", ", 2"), (" 0", " 1")];
            let swap = swaps.into_iter().find(|(old, _)| line.contains(old));
            lines.insert(at, swap.map_or(line.clone(), |(old, new)| line.replacen(old, new, 1)));
        }
    }
    lines.join("\n")
}

/// The two files alone, with no trace between them, are the oracle for the verdict. The two runs
/// are the oracle for what is said of the place where they part.
#[test]
fn random_faults_get_the_verdict_of_their_files_and_part_where_the_runs_differ() {
    let (mut invalid, mut parted) = (0, 0);
    for seed in 0..100 {
        let (mut workers, _) =
            open(Language::Llvm, &random_ir::module([seed], false), Recipe::new("mem2reg"));
        let export = workers.ask_engine(usize::MAX, ExportOf(Export::Module, Layers::default()));
        let (before, mut random) = (export.unwrap().content, fastrand::Rng::with_seed(seed));
        for after in [0; 6].map(|_| mutant(&before, &mut random)) {
            let mut versions = Versions::default();
            versions.push("a", &*before).unwrap();
            if versions.push("b", &*after).is_err() || versions[1].result(0).is_err() {
                continue;
            }
            let (mut workers, outline) =
                open(Language::Llvm, &pair(&before, &after), Recipe::default());
            let Some(judgement) =
                outline.steps.first().and_then(|_| ask(&mut workers, 1, CheckStep))
            else {
                continue;
            };
            let expected = ImportedPass::new(&versions[0], &versions[1]).check(&outline.function);
            assert_eq!(judgement.grade.word(), expected.unwrap().word(), "{after}");
            let scene = frame(&mut workers, 1).scene().clone();
            for (row, _) in scene.placed_rows().filter(|(row, _)| row.is_phi) {
                workers.ask_engine(1, WhyHere { phi: row.id });
            }
            Topic::all().for_each(|topic| {
                _ = workers
                    .ask_engine(1, Explore { topic: topic.id.into(), block: None, why: None })
                    .findings
            });
            invalid += outline.pins_at(1).count();
            if !judgement.can_replay {
                continue;
            }
            let runs = ask(&mut workers, 1, RunOn::Counterexample { rewrite: None }).unwrap();
            let value = |side: usize| {
                let parting = runs[side].report.parting.as_ref()?;
                let row = parting.inst?.as_u32();
                match &runs[side].moves[parting.made - 1] {
                    Move::Ran { row: own, value } if *own == row => value.clone(),
                    Move::Took { phis, .. } => {
                        Some(phis.iter().find(|phi| phi.0 == row)?.1.clone())
                    }
                    _ => None,
                }
            };
            let sentence = runs[1].report.parting.as_ref().map_or("", |parting| &parting.sentence);
            assert!(!sentence.is_empty(), "no place is shown for: {}", judgement.sentence);
            if sentence.contains(" at a call: ") {
                assert_ne!(runs[0].report.effects, runs[1].report.effects);
            } else if let (Some(was), Some(is), false) = (
                value(0),
                value(1),
                [" goes to ", " in memory."].iter().any(|kind| sentence.contains(kind)),
            ) {
                let claim = format!(" is {was} before the step, but {is} after it.");
                assert!(was != is && sentence.contains(&claim), "{sentence}: {was}, {is}");
                parted += 1;
            }
        }
    }
    assert!(invalid >= 10 && parted >= 5, "{invalid} invalid, {parted} parted");
}
