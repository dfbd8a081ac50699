//! Runs and verdicts, through the bytes that the two workers would carry.

use phiscope_check::{Surroundings, check_step_given};
use phiscope_judge::{
    CheckRewrite, CheckStep, Difference, Grade, Judge, Judgement, RunOn, Suggest,
};
use phiscope_link::{HandStep, Recipe, Script};
use phiscope_scene::tour::{Move, Tour};
use phiscope_session::checking::{AskChecker, Prepared, Run};
use phiscope_session::questions::{Ask, Listing};
use phiscope_session::{Query, Request, Response, Session, decode, encode};
use phiscope_test_files::{File, files};
use phiscope_trace::{Callees, Pipeline, Trace, inlined_body};

const LOOP: &str = include_str!("../../../../examples/loop.ll");
const PAIR: &str = include_str!("../../../../examples/tempting-rewrite.ll");
const DIVISION: &str = include_str!("../../../../examples/near-misses/two-entry-phi-to-select.ll");

pub struct Workers {
    pub engine: Session,
    pub checker: Judge,
    /// The size of the last case that the checker was sent.
    pub sent: usize,
}

impl Workers {
    /// Gives the number of steps.
    fn trace(&mut self, query: Query) -> usize {
        let Response::Opened(opened) = self.engine.answer(Request::Open(query)) else { panic!() };
        opened.outcome.unwrap().outline.steps.len()
    }

    pub fn ask_engine<Q: Ask>(&mut self, step: usize, question: Q) -> Q::Answer {
        let request = decode(&encode::<Request>(&Request::Ask(step, question.into()))).unwrap();
        let Response::Answer(Some(answer)) = self.engine.answer(request) else {
            panic!("no trace")
        };
        decode(&answer).unwrap()
    }
}

fn read(text: &str) -> Workers {
    let mut engine = Session::default();
    engine.set_text(text.to_owned());
    Workers { engine, checker: Judge::read(text.to_owned(), None), sent: 0 }
}

fn open(text: &str, pipeline: &str, by_hand: Script) -> Workers {
    let mut workers = read(text);
    workers
        .trace(Query { recipe: Recipe { by_hand, ..Recipe::new(pipeline) }, ..Query::default() });
    workers
}

pub fn ask<Q: AskChecker>(workers: &mut Workers, step: usize, question: Q) -> Q::Answer {
    let Prepared { case, scenes } = workers.ask_engine(step, question.prepare());
    workers.sent = case.len();
    Q::conclude(&workers.checker.answer(&case), scenes)
}

fn on(argument: &str) -> RunOn {
    RunOn::Typed {
        arguments: vec![argument.to_owned()],
        standard_input: String::new(),
        is_stored: false,
    }
}

fn finished(run: &Run) -> Tour {
    Tour { moves: run.moves.clone(), made: run.moves.len(), milliseconds: 0 }
}

fn edge_counts(run: &Run) -> Vec<u64> {
    finished(run).trail().edges.into_values().collect()
}

#[test]
fn a_step_is_run_before_and_after_on_parts_that_its_scenes_have() {
    let runs = ask(&mut open(LOOP, "mem2reg", Script::default()), 2, on("4")).unwrap();
    let [before, after] = &runs[..] else { panic!("two runs") };
    assert_eq!([&before.report.ending, &after.report.ending], ["returned 6"; 2]);
    assert!(
        after.report.progress.last().unwrap().executed
            < before.report.progress.last().unwrap().executed
    );
    assert_eq!(edge_counts(after), [1, 4, 1, 4, 4]);
    assert_eq!(after.report.progress.len(), after.moves.len() + 1);
    let scene = before.scene.as_ref().unwrap();
    assert!(before.moves.iter().all(|it| it.part().unwrap().rect(scene).is_some()));
}

#[test]
fn both_sides_of_a_step_read_the_whole_standard_input() {
    let text = "define i32 @f() { %slot = alloca i32 %byte = call i32 @getchar() ret i32 %byte }";
    let mut workers = open(text, "mem2reg", Script::default());
    assert!(ask(&mut workers, 0, Suggest).reads_input);
    assert!(!ask(&mut open(LOOP, "", Script::default()), 0, Suggest).reads_input);
    let mut beside_a_reader = open(&format!("{LOOP}\n{text}"), "", Script::default());
    assert!(!ask(&mut beside_a_reader, 0, Suggest).reads_input);
    let mut endings = |typed: &str| {
        let question =
            RunOn::Typed { arguments: Vec::new(), standard_input: typed.into(), is_stored: false };
        let runs = ask(&mut workers, 1, question).unwrap();
        Vec::from_iter(
            runs.iter().map(|run| format!("{} {}", run.report.ending, run.report.ran_out_of_input)),
        )
    };
    assert_eq!(endings("AB"), ["returned 65 false"; 2]);
    assert_eq!(endings(""), ["returned -1 true"; 2]);
}

#[test]
fn a_counterexample_shows_memory_under_its_parameters_name() {
    let text = "define void @src(ptr %cell) { store i16 1, ptr %cell ret void }
                define void @tgt(ptr %cell) { store i16 2, ptr %cell ret void }";
    let mut workers = open(text, "", Script::default());
    let sentence = ask(&mut workers, 0, CheckStep).unwrap().sentence;
    assert!(sentence.contains("%cell = [") && !sentence.contains("buffer"), "{sentence}");
    let runs = ask(&mut workers, 0, RunOn::Counterexample { rewrite: None }).unwrap();
    let table = &runs[0].report.memory[0];
    assert_eq!((&*table.name, &table.rows[1..]), ("%cell", &["@src".into(), "@tgt".into()][..]));
    let first = table.columns.iter().find(|column| column.label == "[0]").unwrap();
    assert_eq!(first.entries[1..], ["1", "2"].map(|text| (text.to_owned(), Difference::Disputed)));
}

#[test]
fn a_run_too_long_to_keep_still_ends_with_its_totals() {
    let runs = ask(&mut open(LOOP, "", Script::default()), 0, on("5000")).unwrap();
    assert_eq!(runs[0].report.ending, "returned 12497500");
    assert_eq!(edge_counts(&runs[0]), [1, 5000, 1, 5000, 5000]);
    assert!(finished(&runs[0]).trail().values.is_empty());
}

#[test]
fn every_suggestion_runs_and_a_bad_argument_is_named() {
    let mut workers = open(DIVISION, "", Script::default());
    let inputs = ask(&mut workers, 0, Suggest).inputs;
    let mut run = |arguments: Vec<String>| {
        ask(
            &mut workers,
            0,
            RunOn::Typed { arguments, standard_input: String::new(), is_stored: false },
        )
    };
    let mut edges: Vec<_> =
        inputs.into_iter().map(|it| edge_counts(&run(it).unwrap()[0])).collect();
    edges.sort();
    assert_eq!(edges, [vec![1], vec![1, 1]]);
    assert_eq!(run(vec!["1".into(), "many".into()]).unwrap_err().index, Some(1));
}

#[test]
fn a_forced_step_is_wrong_and_its_replay_stops_at_the_division() {
    let (rule, place) = ("two-entry-phi-to-select".into(), "%done".into());
    let forced = HandStep { after: None, rule, place, occurrence: 0, forced: true };
    let mut workers = open(DIVISION, "simplifycfg", Script { steps: vec![forced], resumed: false });
    let judgement = ask(&mut workers, 1, CheckStep).unwrap();
    assert_eq!((judgement.grade, &*judgement.arguments[1]), (Grade::Wrong, "0"));

    let runs = ask(&mut workers, 1, RunOn::Counterexample { rewrite: None }).unwrap();
    assert_eq!(
        [&runs[0].report.ending, &runs[1].report.ending],
        ["returned 0", "undefined behaviour: division by zero"]
    );
    let Some(&Move::Stopped { row, is_fault: true }) = runs[1].moves.last() else {
        panic!("it stops")
    };
    let scene = runs[0].scene.as_ref().unwrap();
    assert!(scene.placed_rows().any(|(it, _)| it.id == row && it.full_text.contains("udiv")));
}

#[test]
fn before_any_step_only_a_pair_has_a_verdict() {
    let grade =
        |text: &str| ask(&mut open(text, "", Script::default()), 0, CheckStep).map(|it| it.grade);
    assert_eq!(grade(LOOP), None);
    assert_eq!(grade(PAIR), Some(Grade::Wrong));
    assert_eq!(grade(&PAIR.replace("sdiv", "udiv").replace("ashr", "lshr")), Some(Grade::Proved));
}

#[test]
fn an_edit_is_checked_against_the_step_on_show() {
    let mut workers = open(LOOP, "mem2reg", Script::default());
    let text = workers.ask_engine(2, Listing);
    let mut check = |from, to| {
        assert!(text.contains(from));
        ask(&mut workers, 2, CheckRewrite(text.replace(from, to))).map(|it| it.grade)
    };
    assert_eq!(check("icmp slt", "icmp sle"), Ok(Grade::Wrong));
    assert_eq!(check("@sum_below", "@\"another name\""), Ok(Grade::Proved));
    let line = 1 + text.lines().position(|line| line.contains("icmp")).unwrap();
    assert!(check("icmp slt", "icmp less").unwrap_err().starts_with(&format!("line {line}: ")));
    assert!(check("define", "").is_err());
}

#[test]
fn an_edits_recursive_call_runs_the_edit() {
    let text = "define i8 @twice(i8 noundef %n) { %sum = add i8 %n, %n ret i8 %sum }";
    // This would be right if the call ran the original.
    let edit = "define i8 @twice(i8 noundef %n) { %sum = call i8 @twice(i8 %n) ret i8 %sum }";
    let mut workers = open(text, "", Script::default());
    let Judgement { grade, sentence, .. } =
        ask(&mut workers, 0, CheckRewrite(edit.into())).unwrap();
    assert!(matches!(grade, Grade::Wrong | Grade::Unknown), "{sentence}");

    let runs = ask(&mut workers, 0, RunOn::Counterexample { rewrite: Some(edit.into()) }).unwrap();
    let has_returned = runs.iter().map(|run| run.report.ending.starts_with("returned"));
    assert_eq!(Vec::from_iter(has_returned), [true, false], "{}", runs[1].report.ending);
}

#[test]
fn the_replay_of_an_unknown_verdict_blames_neither_run() {
    let text = "define void @src() { ret void }
                define void @tgt() {
                entry: br label %loop
                loop: %i = phi i32 [ 0, %entry ], [ %next, %loop ]
                  %next = add i32 %i, 1 %done = icmp eq i32 %next, 0
                  br i1 %done, label %exit, label %loop
                exit: ret void
                }";
    let mut workers = open(text, "", Script::default());
    let judgement = ask(&mut workers, 0, CheckStep).unwrap();
    assert_eq!((judgement.grade, judgement.can_replay), (Grade::Unknown, true));
    let runs = ask(&mut workers, 0, RunOn::Counterexample { rewrite: None }).unwrap();
    assert_ne!(runs[0].report.ending, runs[1].report.ending);
    assert!(runs.iter().all(|run| !run.report.is_faulty));
}

/// Checks each step of each function through the two workers, and again with no wire between the
/// trace and the checker. Gives the verdicts.
fn verdicts_both_ways(text: &str, pipeline: &str) -> Vec<Grade> {
    let (mut workers, mut grades) = (read(text), Vec::new());
    let module = std::rc::Rc::new(phiscope_llvm::read(text).unwrap());
    for function_index in 0..module.functions().len() {
        let query = Query { recipe: Recipe::new(pipeline), function_index, ..Query::default() };
        let mut func = module.function(function_index).unwrap();
        Callees::new(module.clone()).show_to(&mut func);
        let mut trace = Trace::record(func, &Pipeline::parse(pipeline).unwrap());
        for step in 1..=workers.trace(query) {
            let [before, after] = [step - 1, step].map(|state| {
                trace.seek(state);
                trace.function().clone()
            });
            let inlined = inlined_body(&before, &trace.steps()[step - 1]);
            let direct =
                check_step_given(&before, &after, inlined.as_deref(), &Surroundings::of(&*module));
            let sent = ask(&mut workers, step, CheckStep).unwrap();
            assert_eq!(
                sent.sentence,
                direct.sentence(),
                "step {step} of {function_index} in {text}"
            );
            grades.push(sent.grade);
        }
    }
    grades
}

#[test]
fn the_checkers_worker_is_sent_the_callee_that_was_inlined() {
    let text = include_str!("../../../trace/tests/inlining/order.ll");
    let grades = verdicts_both_ways(text, "mem2reg,inline");
    assert!(grades.len() > 10 && grades.iter().all(|&grade| grade == Grade::Proved));
    let verdict = ask(&mut open(text, "mem2reg,inline", Script::default()), 1, CheckStep).unwrap();
    assert!(verdict.sentence.contains("assuming that the earlier steps in @middle"));
}

#[test]
fn every_rules_example_gets_the_verdict_that_it_gets_with_no_wire() {
    let mut grades = Vec::new();
    for File { text, .. } in files("examples/rules/*/*.ll") {
        let pipeline = text.lines().next().unwrap().strip_prefix("; passes:").unwrap();
        grades.extend(verdicts_both_ways(&text, pipeline));
    }
    assert!(grades.contains(&Grade::Proved) && grades.iter().any(|&grade| grade != Grade::Proved));
}

/// So long that the engine reads only the function that it traces.
fn large_module(functions: &str) -> String {
    let variable =
        |number| format!("@a_variable_that_no_function_uses_{number} = global i32 {number}\n");
    (0..4000).map(variable).collect::<String>() + functions
}

#[test]
fn ids_agree_after_each_worker_has_read_other_functions_of_a_large_module() {
    // The checker reads @callee for @first. The engine reads @second before it.
    let text = large_module(
        "define i8 @first(i8 noundef %x) { %a = call i8 @callee(i8 %x) %b = add i8 %a, 0 ret i8 %b }
         define i8 @second(i8 %x) { %c = call i8 @undeclared(i8 3) %d = xor i8 %c, %c ret i8 %d }
         define i8 @callee(i8 %x) { %quotient = udiv i8 %x, 7 %e = or i8 %quotient, 0 ret i8 %e }",
    );
    assert_eq!(verdicts_both_ways(&text, "instsimplify"), [Grade::Proved; 3]);

    let mut workers = read(&text);
    for (function_index, ending) in [(0, "returned 4"), (1, "returned 0"), (0, "returned 4")] {
        workers.trace(Query {
            recipe: Recipe::new("instsimplify"),
            function_index,
            ..Query::default()
        });
        let runs = ask(&mut workers, 1, on("29")).unwrap();
        assert_eq!([&runs[0].report.ending, &runs[1].report.ending], [ending; 2]);
        assert_eq!(runs[0].report.effects.concat(), ["", "@undeclared(3)"][function_index]);
    }
}

#[test]
fn a_case_does_not_grow_with_the_module_around_its_function() {
    let [small, large] = [LOOP.to_owned(), large_module(LOOP)].map(|text| {
        let mut workers = open(&text, "mem2reg", Script::default());
        assert_eq!(ask(&mut workers, 1, CheckStep).unwrap().grade, Grade::Proved);
        workers.sent
    });
    // Only its ids take more bytes.
    assert!(large < 2 * small, "{large} bytes, and {small} for the function alone");
}
