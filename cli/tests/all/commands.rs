//! The command line, run as a user runs it.

use std::io::Write;
use std::process::{Child, Command, Stdio};

use phiscope_link::{Answer, HandIn, LessonFile, LessonPlace, Link};
use phiscope_trace::{PASSES, Pipeline};
use serde_json::Value;

const TWO: &str = include_str!("../two.ll");
const SECOND: &str = r"second\20\22one\22";

fn start(args: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_phiscope"));
    command.args(args.split_whitespace()).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit status, standard output and standard error.
fn finish(mut child: Child, input: &str) -> (i32, String, String) {
    // It may fail before it reads anything.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let done = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (done.status.code().unwrap(), text(done.stdout), text(done.stderr))
}

fn printed(args: &str) -> String {
    let (status, out, errors) = finish(start(args), TWO);
    assert_eq!(status, 0, "{errors}");
    out
}

fn objects(args: &str) -> Vec<Value> {
    printed(args).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn failure(args: &str, input: &str) -> String {
    let (status, out, errors) = finish(start(args), input);
    assert_eq!((status, &*out), (1, ""), "{args}: {errors}");
    errors
}

#[test]
fn opt_without_passes_changes_nothing() {
    assert_eq!(finish(start("opt -"), TWO), (0, TWO.to_owned(), String::new()));
}

#[test]
fn inlining_gives_a_function_the_same_code_alone_as_with_the_whole_module() {
    let text = include_str!("../../../core/trace/tests/inlining/order.ll");
    let run = |args: &str| finish(start(&format!("{args} - -p mem2reg,inline")), text).1;
    let (whole, steps) = (run("opt"), run("steps"));
    for name in ["top", "second", "parity"] {
        let body = |module: &str| {
            let rest = module.split_once(&format!(" @{name}(")).unwrap().1;
            rest.split_once('}').unwrap().0.to_owned()
        };
        assert_eq!(body(&run(&format!("opt -f {name}"))), body(&whole));
        assert!(steps.contains(&run(&format!("steps -f {name}"))));
    }
    assert!(!whole.contains("@shared") && whole.contains("define internal i32 @kept"));
    assert!(run("opt -f second").contains("define internal i32 @shared"));
    assert!(run("check -f top").contains("assuming that the earlier steps in @middle"));
}

#[test]
fn opt_runs_the_passes_on_every_function_or_on_one() {
    assert!(!printed("opt - -p mem2reg").contains("alloca"));
    assert_eq!(printed("opt - -passes=mem2reg"), printed("opt - -p mem2reg"));
    let one = printed(&format!("opt - --passes=mem2reg -f {SECOND}"));
    assert!(one.contains("%y = load") && one.contains("phi i32"));
}

#[test]
fn each_listed_pass_is_a_pipeline_that_does_what_its_name_does() {
    let listing = printed("passes");
    let names: Vec<&str> = listing.lines().filter_map(|line| line.split('<').next()).collect();
    assert_eq!(names, Vec::from_iter(PASSES.iter().map(|pass| pass.name)));
    assert!(listing.contains(";no-hoist-common-insts;") && listing.contains(";keep-loops;"));
    for (line, name) in listing.lines().zip(names) {
        assert_eq!(Pipeline::parse(line).unwrap().to_string(), name);
    }
}

#[test]
fn a_command_with_nothing_to_list_says_so() {
    for (verb, sentence) in [
        ("steps", "The passes do not change @f"),
        ("steps --json", "The passes do not change @f"),
        ("check", "there is no step to check"),
        ("why", "No rule comes close to applying to @f"),
    ] {
        let run = start(&format!("{verb} - -p jump-threading"));
        let (status, out, notes) = finish(run, "define void @f() { ret void }");
        assert!(status == 0 && out.is_empty() && notes.contains(sentence), "{verb}: {notes}");
    }
}

#[test]
fn a_call_of_an_undeclared_function_gets_a_note() {
    let (_, _, notes) = finish(start("opt -"), "int f(void) {\n  return g();\n}");
    assert!(notes.starts_with("note: Line 2: `g` is not declared"), "{notes}");
}

#[test]
fn a_note_comes_once_and_after_any_error() {
    let (_, _, notes) = finish(start("opt - -p mem2reg"), TWO);
    assert!(notes.starts_with("note: ") && notes.contains("optnone") && notes.lines().count() == 1);
    let errors = failure("opt - -p mem2reg", &TWO.replace("ret i32 %r", "ret i32 %s"));
    assert!(errors.starts_with("error: <stdin>:21:11: the value `%s` is not defined"), "{errors}");
    assert!(errors.contains("  ret i32 %s\n") && errors.contains("\nnote: "));
}

#[test]
fn the_output_file_is_left_alone_when_the_input_is_bad() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("kept.ll");
    assert_eq!(printed("opt - -o kept.ll"), "");
    failure("opt - -o kept.ll", "define void @f() { oops }");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), TWO);
    printed("opt kept.ll -p mem2reg -o kept.ll");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), printed("opt - -p mem2reg"));
}

#[test]
fn steps_agree_as_lines_and_as_json_and_end_where_opt_does() {
    let (lines, steps) = (printed("steps - -p mem2reg"), objects("steps - -p mem2reg --json"));
    assert_eq!(lines.lines().count(), steps.len());
    let (first, last) = (&steps[0], steps.last().unwrap());
    let why = first["why"].as_str().unwrap();
    assert!(lines.starts_with(&format!("@first  forward-single-store  {why}\n")), "{lines}");
    assert_eq!([&first["function"], &first["pass"]], ["first", "mem2reg"]);
    assert_eq!(first["ir"], printed("opt - -p mem2reg -f first"));
    assert_eq!(last["function"], "second \"one\"");
    assert_eq!(last["ir"], printed("opt - -p mem2reg"));
}

#[test]
fn draw_gives_one_state_or_all() {
    let args = format!("- -f {SECOND} -p mem2reg");
    let all = objects(&format!("draw {args} --format json --step all"));
    assert_eq!(all.len(), printed(&format!("steps {args}")).lines().count() + 1);
    assert_eq!(all[0]["blocks"].as_array().unwrap().len(), 3);
    assert_eq!(objects(&format!("draw {args} --format json --step 0")), all[..1]);
    assert_eq!(objects(&format!("draw {args} --format json")), all[all.len() - 1..]);
    assert!(printed(&format!("draw {args} --format dot")).starts_with("digraph"));
    assert!(printed(&format!("draw {args} --step all")).contains("<animate"));
    assert!(printed(&format!("draw {args} --format svg")).contains("<svg"));
    let pictures = |step: &str| {
        printed(&format!("draw {args} --format tikz {step}"))
            .matches(r"\begin{tikzpicture}")
            .count()
    };
    assert_eq!((pictures(""), pictures("--step all")), (1, all.len()));
}

#[test]
fn draw_lays_an_analysis_or_a_walkthrough_over_the_graph() {
    let draw = format!("draw - -f {SECOND} -p mem2reg --format json --overlay");
    let drawing = &objects(&format!("{draw} dominators --block then"))[0];
    let marks = drawing["marks"].as_array().unwrap();
    assert!(marks.iter().any(|mark| mark["block"] == "join" && mark["label"] == "frontier"));
    assert_eq!([&drawing["tree"][0]["name"], &drawing["tree"][2]["parent"]], ["entry"; 2]);
    assert!(
        objects(&format!("{draw} liveness --step all")).iter().all(|it| it["marks"].is_array())
    );

    let moves = objects(&format!("{draw} walkthrough --move all"));
    assert!(moves[2]["legend"][0].as_str().unwrap().contains("move 2 of"));
    assert_eq!(objects(&format!("{draw} walkthrough")), moves[moves.len() - 1..]);
    for (args, message) in [
        ("tides", "dominators"),
        ("loops --block nowhere", "no block %nowhere"),
        ("loops --move 1", "--move needs --overlay walkthrough"),
        ("walkthrough --step 0", "The first that has one is 1"),
        ("walkthrough --step all", "--move all"),
        ("walkthrough --move 99", "there is no move 99"),
    ] {
        let errors = failure(&format!("{draw} {args}"), TWO);
        assert!(errors.contains(message), "{errors}");
    }
}

#[test]
fn draw_takes_its_format_from_the_name_of_its_output() {
    for (file, mark) in [("a.tex", r"\documentclass"), ("a.gv", "digraph"), ("a.SVG", "<svg")] {
        printed(&format!("draw - -o {file}"));
        let written = std::fs::read_to_string(format!("{}/{file}", env!("CARGO_TARGET_TMPDIR")));
        assert!(written.unwrap().contains(mark), "{file}");
    }
}

#[test]
fn a_link_holds_the_text_the_pipeline_the_function_and_the_step() {
    let url = printed(&format!("link - -p mem2reg -f {SECOND} --step 1 --base /course/"));
    let link = Link::from_fragment(url.trim_end().strip_prefix("/course/").unwrap()).unwrap();
    assert_eq!((&*link.program.text, &*link.recipe.pipeline), (TWO, "mem2reg"));
    assert_eq!(link.recipe.function.as_deref(), Some("second \"one\""));
    let step = link.place.step.unwrap();
    assert_eq!((&*step.rule, &*step.place), ("place-phis", "%slot"));
    let plain = printed("link -");
    assert_eq!(Link::from_fragment(&plain[plain.find('#').unwrap()..]).unwrap().place.step, None);
}

#[test]
fn every_failure_is_status_1_with_its_cause() {
    let cases = [
        ("", "Usage"),
        ("op -", "opt"),
        ("steps -", "--passes"),
        ("opt - --pases x", "--passes"),
        ("opt absent.ll", "cannot read absent.ll"),
        ("opt - -o absent/out.ll", "cannot write absent/out.ll"),
        ("opt - -p mem2rag", "mem2reg"),
        ("opt - -f frist", "did you mean @first?"),
        ("draw - --format png", "svg, dot, tikz, json"),
        ("draw - -o graph.png", "no .png format"),
        ("draw - --step last", "a number or `all`"),
        ("draw - -p mem2reg --step 9", "the last step of @first is 1"),
        ("link - --step 1", "has no steps"),
    ];
    for (args, cause) in cases {
        let errors = failure(args, TWO);
        assert!(errors.contains(cause), "{args}: {errors}");
    }
    assert!(failure("draw -", "declare void @f()").contains("no function"));
    assert!(printed("--help").contains("steps"));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut child = start("steps - -p mem2reg --json");
    drop(child.stdout.take());
    assert_eq!(finish(child, TWO), (0, String::new(), String::new()));
}

#[test]
fn why_gives_the_nearest_miss_and_the_pipeline_that_fixes_it() {
    let input = include_str!("../../../examples/near-misses/two-entry-phi-to-select.ll");
    let (_, out, errors) = finish(start("why - -p simplifycfg -f cheap --json"), input);
    let nearest: Value = serde_json::from_str(out.lines().next().expect(&errors)).unwrap();
    let expected = serde_json::json!({
        "function": "cheap",
        "block": "done",
        "rule": "two-entry-phi-to-select",
        "why": "The arms cost 6, and the budget is 4.",
        "fix": "simplifycfg<two-entry-phi-node-folding-threshold=6>",
    });
    assert_eq!(nearest, expected);
}

const PROGRAM: &str = "
define i32 @half(i32 %n) { call void @log(i32 %n) %r = sdiv i32 84, %n ret i32 %r }
define i32 @main(i32 %count) { call i32 @putchar(i32 65) %r = call i32 @half(i32 %count) ret i32 %r }";

#[test]
fn run_gives_the_output_and_status_of_main() {
    let (status, out, errors) = finish(start("run - -p mem2reg -- argument"), PROGRAM);
    assert_eq!((status, &*out), (42, "A"));
    assert!(errors.contains("@log(2) has no body here"), "{errors}");
}

#[test]
fn run_calls_a_function_and_says_why_it_stopped() {
    assert_eq!(finish(start("run - -f half -- -4"), PROGRAM).1, "-21\n");
    let message = "division by zero\n  in @half, block %0: %r = sdiv i32 84, %n\n";
    assert!(failure("run - -f half -- 0", PROGRAM).contains(message));
    assert!(failure("run - -f half -- x", PROGRAM).contains("argument 1: expected a whole number"));
    assert!(failure("run - -f half --fuel 2 -- 1", PROGRAM).contains("2 units of fuel"));
    assert!(failure("run -", TWO).contains("there is no @main"));
}

const ABSOLUTE: &str = "int absolute(int n) { if (n < LEAST) return -n; return n; }";

#[test]
fn lowering_is_shown_only_where_the_pipeline_begins_with_it() {
    let passes = |pipeline: &str| {
        let args = format!("steps - -x c -DLEAST=0 --json -p {pipeline}");
        let lines = finish(start(&args), ABSOLUTE).1;
        let pass = |line| serde_json::from_str::<Value>(line).unwrap()["pass"].to_string();
        let mut passes: Vec<String> = lines.lines().map(pass).collect();
        passes.dedup();
        passes.join(" ")
    };
    assert_eq!(passes("lower,mem2reg"), r#""lower" "mem2reg""#);
    assert_eq!(passes("mem2reg"), r#""mem2reg""#);
    assert!(failure("steps - -x c -p mem2reg,lower", ABSOLUTE).contains("only come first"));
}

#[test]
fn a_link_to_c_holds_its_definitions() {
    let url = finish(start("link - -x c -D LEAST -p lower --step 2"), ABSOLUTE).1;
    let link = Link::from_fragment(url.trim().split_once('#').unwrap().1).unwrap();
    assert_eq!(link.program.text, format!("#define LEAST 1\n{ABSOLUTE}"));
    assert_eq!(
        (link.program.language, &*link.place.step.unwrap().rule),
        (phiscope_link::Language::C, "lower-if")
    );
}

#[test]
fn headers_are_sought_beside_the_file_and_in_given_folders() {
    let root = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("headers");
    std::fs::create_dir_all(root.join("more")).unwrap();
    let write = |name: &str, text: &str| std::fs::write(root.join(name), text).unwrap();
    write("MAIN.C", "#include \"near.h\"\n#include <far.h>\nint sum(void) { return NEAR + FAR; }");
    write("near.h", "#pragma once\nenum { NEAR = 40 };");
    write("more/far.h", "#include \"../near.h\"\n#define FAR 2");
    assert!(printed("opt headers/MAIN.C -I headers/more").contains("ret i32 42"));
    assert!(failure("opt headers/MAIN.C", "").contains("headers/MAIN.C:2:1: cannot find <far.h>"));
    assert!(failure("link headers/MAIN.C -Iheaders/more", "").contains("near.h"));
}

#[test]
fn check_gives_a_verdict_on_each_step() {
    let verdicts = objects("check - -p mem2reg,simplifycfg --json");
    let steps = objects("steps - -p mem2reg,simplifycfg --json");
    assert_eq!(verdicts.len(), steps.len());
    for (line, step) in verdicts.iter().zip(&steps) {
        assert_eq!((&line["function"], &line["rule"]), (&step["function"], &step["rule"]));
        assert_eq!(line["verdict"], "proved");
    }
}

#[test]
fn check_judges_a_pair() {
    let check = |target: &str| {
        let define = |name, body| format!("define i8 @{name}(i8 %x) {{ %r = {body} ret i8 %r }}");
        let text = define("src", "udiv i8 %x, 2") + &define("tgt", target);
        let (status, out, _) = finish(start("check - --json"), &text);
        (status, serde_json::from_str::<Value>(&out).unwrap()["verdict"].clone())
    };
    assert_eq!(check("lshr i8 %x, 1"), (0, "proved".into()));
    assert_eq!(check("ashr i8 %x, 1"), (1, "wrong".into()));
    assert!(failure("check -", TWO).contains("define @src and @tgt"));
}

/// Writes a file where the command runs.
fn put(name: &str, text: &str) {
    std::fs::write(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")), text).unwrap();
}

#[test]
fn a_lesson_is_listed_or_its_fault_located() {
    let lesson = include_str!("../../../lessons/phis.md");
    put("listed.md", lesson);
    assert!(printed("lesson listed.md").contains("2. One name for two values [place-phis@%price]"));
    put("drifted.md", &lesson.replacen("place-phis@%price", "place-phis@%cost", 1));
    assert!(failure("lesson drifted.md", "").starts_with("error: drifted.md:23: there is no step"));
}

#[test]
fn answers_are_marked_against_the_instructors_own_lesson() {
    let lesson = include_str!("../../../lessons/phis.md");
    let hand_in = |text: &str| {
        let answers = vec![None, Some(Answer::Value("8".into()))];
        let hand_in = Some(HandIn { name: "A\nB".into(), answers });
        let lesson = Some(LessonPlace { file: LessonFile::Text(text.into()), page: 0, hand_in });
        Link { lesson, ..Link::default() }
    };
    put("set.md", lesson);
    put("honest.phiscope", &hand_in(lesson).to_file());
    put("linked.txt", &hand_in(lesson).to_url("https://example.org/").unwrap());
    put(
        "eased.phiscope",
        &hand_in(&lesson.replace("arguments = [3]", "arguments = [0]")).to_file(),
    );

    let marked = objects("mark honest.phiscope linked.txt --lesson set.md --json");
    assert_eq!((&marked[0]["right"], &marked[0]["of"]), (&1.into(), &2.into()));
    assert_eq!(marked[0]["exercises"][0]["mark"], "blank");
    assert_eq!(marked[0]["exercises"], marked[1]["exercises"]);
    let (status, out, errors) =
        finish(start("mark eased.phiscope honest.phiscope --lesson set.md"), "");
    assert!(status == 1 && errors.contains("eased.phiscope answers other questions"), "{errors}");
    assert!(out.starts_with("honest.phiscope: A B: 1 of 2 right\n"), "{out}");
}

#[test]
fn three_address_code_is_recognised_drawn_and_linked() {
    let source = "Top: x = x - 1\nif x goto Top\nOut: return";
    let drawn: Value =
        serde_json::from_str(&finish(start("draw - --format json"), source).1).unwrap();
    let names: Vec<&Value> =
        drawn["blocks"].as_array().unwrap().iter().map(|block| &block["name"]).collect();
    assert_eq!(names, ["entry", "Top", "Out"]);
    let url = finish(start("link - -p lower --step 2"), source).1;
    let link = Link::from_fragment(url.trim().split_once('#').unwrap().1).unwrap();
    assert_eq!(
        (&*link.program.text, link.program.language),
        (source, phiscope_link::Language::Tac)
    );
    assert_eq!(link.place.step.unwrap().place, "%Out");
    assert!(
        failure("opt - -x tac", "x = 1\ngoto L").contains("<stdin>:2:6: there is no label `L`")
    );
}

#[test]
fn three_address_code_is_drawn_in_the_ssa_form_of_a_textbook() {
    let source = "i = 0\nL: last = i\ni = i + 1\nif i < n goto L\nreturn last";
    let drawn = finish(start("draw - -p mem2reg --notation simple"), source).1;
    let text: String = drawn.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
    for row in ["i₀ = 0", "last = i₁", "i₂ = i₁ + 1", "return last"] {
        assert!(text.contains(row), "{row}");
    }
}

const COUNTING: &str = "A: i = 0\nB: if i >= 3 goto D\nC: i = i + 1\ngoto B\nD: return i\n";

fn flow(args: &str) -> String {
    let (status, out, errors) = finish(start(&format!("flow - -x tac {args}")), COUNTING);
    assert_eq!(status, 0, "{errors}");
    out
}

#[test]
fn flow_prints_the_solution_as_a_table_or_as_an_object_for_each_block() {
    assert_eq!(
        flow("-a liveness"),
        "@main\n  block  in   out\n  A      {}   {i}\n  B      {i}  {i}\n  C      {i}  {i}\n  D      {i}  {}\n"
    );
    assert_eq!(
        flow("-a intervals --json").lines().nth(2),
        Some(r#"{"function":"main","block":"C","in":["i in [0, 2]"],"out":["i in [1, 3]"]}"#)
    );
    assert!(flow("-a reaching-definitions").contains("  d2  C  i = i + 1\n"));
    assert!(
        flow("-a liveness -p mem2reg --json").contains(r#""block":"C","in":["i₁"],"out":["i₂"]"#)
    );
}

#[test]
fn flow_lists_the_visits_in_the_order_that_is_asked_for() {
    let visits = |order: &str| flow(&format!("-a liveness --steps --order {order}"));
    assert!(visits("postorder").contains("visits: 8 (postorder)"));
    assert!(visits("rpo").contains("(reverse postorder)"));
    assert!(visits("worklist").ends_with(flow("-a liveness").trim_start_matches("@main\n")));
    let events = flow("-a intervals --steps --json");
    assert!(events.contains(r#""event":"widened","block":"B","in":["i in [0, inf]"]"#), "{events}");
    assert!(failure("flow - -a livenes", TWO).contains("liveness"));
}

#[test]
fn draw_shows_a_move_of_a_dataflow_walkthrough() {
    let drawn = finish(
        start("draw - -x tac --overlay signs --move 2 --order text --format json"),
        COUNTING,
    );
    assert!(drawn.1.contains("visit A (signs, move 2 of"), "{drawn:?}");
    assert!(failure("draw - --overlay loops --move 1", TWO).contains("a dataflow analysis"));
}

#[test]
fn flow_refuses_a_solution_that_is_too_large() {
    let chain: String = (0..11_000).map(|n| format!("B{n} -> B{}\n", n + 1)).collect();
    let refusal = failure("flow - -x tac -a dominators --json", &chain);
    assert!(refusal.contains("in @main, ") && refusal.contains("100 million facts"), "{refusal}");
}

#[test]
fn a_law_runs_only_if_it_passes_its_check() {
    let program = "define i8 @f(i8 %n) {\n  %half = udiv i8 %n, 2\n  ret i8 %half\n}";
    let write = |name: &str, shift: &str| {
        let side =
            |name, body| format!("define i8 @{name}(i8 %x) {{\n%r = {body}\nret i8 %r\n}}\n");
        let law = side("src", "udiv i8 %x, 2".into()) + &side("tgt", format!("{shift} i8 %x, 1"));
        std::fs::write(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")), law).unwrap();
    };
    write("right-law.ll", "lshr");
    write("wrong-law.ll", "ashr");
    write("no-law.ll", "halve");
    assert!(finish(start("opt - --law right-law.ll"), program).1.contains("lshr i8 %n, 1"));
    assert!(failure("opt - --law wrong-law.ll", program).contains("not proved. Wrong"));
    assert!(failure("opt - --law no-law.ll", program).contains("is not a law: line 6"));
    let url = finish(start("link - -p dce --law right-law.ll"), program).1;
    let recipe = Link::from_fragment(url.trim().split_once('#').unwrap().1).unwrap().recipe;
    assert!(recipe.pipeline == "dce,own-law" && recipe.law.unwrap().contains("lshr"));
}

#[test]
fn why_can_be_asked_about_one_value() {
    let program = "define i8 @f(i8 %n) {\n  %a = add i8 %n, 0\n  %b = mul i8 %a, 0\n  %c = or i8 %n, 0\n  ret i8 %b\n}";
    let (_, out, _) = finish(start("why - --at %b"), program);
    assert!(out.lines().next().unwrap().contains("at %b") && !out.contains("at %c"), "{out}");
    assert!(failure("why - --at d", program).contains("no block or value d"));
}

/// Each program is one on which a plausible version of its pass goes wrong.
#[test]
fn the_passes_avoid_their_traps() {
    for file in phiscope_test_files::files("cli/tests/traps/*.ll") {
        let passes = file.text.lines().next().unwrap().strip_prefix("; passes: ").unwrap();
        let (_, result, _) = finish(start(&format!("opt - -p {passes}")), &file.text);
        let [before, after] = [&file.text, &result].map(|text| finish(start("run -"), text));
        assert_eq!((&before, &*before.2), (&after, ""), "{}", file.stem());
        let lines = Vec::from_iter(result.lines());
        let returns = |pair: &[&str]| !pair[0].contains("= musttail") || pair[1].contains("ret ");
        assert!(lines.windows(2).all(returns), "{result}");
        assert_eq!(finish(start(&format!("check - -p {passes}")), &file.text).0, 0);
    }
}

#[test]
fn inlining_keeps_the_callees_alignment_and_the_callers_handler() {
    let program = "declare i32 @personality(...)
        declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)
        define i32 @callee(ptr byval([4 x i32]) align 32 %p, ptr %target) {
          call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 15, ptr %target, i32 0)
          %first = load i32, ptr %p, align 32
          ret i32 %first
        }
        define i32 @caller(ptr %q) personality ptr @personality {
          %r = invoke i32 @callee(ptr byval([4 x i32]) align 4 %q, ptr %q) to label %ok unwind label %handler
        ok:
          ret i32 %r
        handler:
          %caught = landingpad { ptr, i32 } catch ptr null
          ret i32 1
        }";
    let (_, out, _) = finish(start("opt - -p inline"), program);
    assert!(
        out.contains("alloca [4 x i32], align 32") && out.contains("invoke void (i64,"),
        "{out}"
    );
}

#[test]
fn inlining_marks_no_swifterror_slot_and_copies_no_gc_root() {
    let program = r#"declare void @llvm.gcroot(ptr, ptr)
        declare void @fail(ptr swifterror)
        define void @rooted() gc "shadow-stack" {
          %root = alloca ptr
          call void @llvm.gcroot(ptr %root, ptr null)
          ret void
        }
        define void @failing() {
          %error = alloca swifterror ptr
          call void @fail(ptr swifterror %error)
          ret void
        }
        define void @caller() {
          call void @rooted()
          call void @failing()
          ret void
        }"#;
    let (_, out, _) = finish(start("opt - -p inline"), program);
    assert!(out.contains("call void @rooted") && !out.contains("call void @failing"), "{out}");
    assert!(!out.contains("lifetime"), "{out}");
}
