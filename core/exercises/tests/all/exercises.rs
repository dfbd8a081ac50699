//! Each kind of exercise, answered rightly and in each way that it can be wrong.

use phiscope_exercises::course::{doubt, open_page, pose};
use phiscope_exercises::{ExerciseQuestion, Form, Pose, Practice, Proposal};
use phiscope_lesson::{Lesson, read};
use phiscope_link::Answer;
use phiscope_session::questions::Ask;
use phiscope_session::{Piece, Request, Response, Session, decode};
use phiscope_test_files::files;
use serde_json::json;

/// `%x` is live round the loop. `%t` is stored on both arms and never read.
const LOOP: &str = "
define i32 @f(i32 %n, i1 %c) {
entry:
  %x = alloca i32
  %t = alloca i32
  %k = alloca i32
  store i32 0, ptr %x
  store i32 7, ptr %k
  br label %head
head:
  %now = load i32, ptr %x
  %more = icmp slt i32 %now, %n
  br i1 %more, label %body, label %done
body:
  br i1 %c, label %left, label %right
left:
  %two = add i32 %now, 2
  store i32 %two, ptr %x
  store i32 1, ptr %t
  br label %join
right:
  %three = add i32 %now, 3
  store i32 %three, ptr %x
  store i32 2, ptr %t
  br label %join
join:
  br label %head
done:
  ret i32 %now
lost:
  br label %done
}";

const GUARDED: &str = "
define i8 @f(i8 noundef %a, i8 %n) {
entry:
  %some = icmp ne i8 %n, 0
  br label %test
test:
  br i1 %some, label %divide, label %done
divide:
  %q = udiv i8 %a, %n
  br label %after
after:
  br label %done
done:
  %r = phi i8 [ %q, %after ], [ %a, %test ]
  ret i8 %r
}";

fn lesson(program: &str, keys: &str) -> Lesson {
    read(&format!("# T\n```llvm program\n{program}\n```\n```toml exercise\n{keys}\n```")).unwrap()
}

/// Each case is an answer, whether it is right, and part of the reason.
#[track_caller]
fn marks(program: &str, keys: &str, cases: &[(serde_json::Value, bool, &str)]) {
    let lesson = lesson(program, keys);
    for (answer, is_right, cause) in cases {
        let given = serde_json::from_value(answer.clone()).unwrap();
        let mark = pose(&lesson, &lesson.pages[0], Some(given)).unwrap().mark.unwrap();
        let reason = Piece::plain(&mark.reason);
        assert!(mark.is_right == *is_right && reason.contains(cause), "{answer}: {reason}");
    }
}

fn blocks(names: &str) -> serde_json::Value {
    json!({ "blocks": names.split_whitespace().collect::<Vec<_>>() })
}

#[test]
fn phi_blocks() {
    let keys = |variable| format!("kind = 'phi-blocks'\nvariable = '{variable}'");
    marks(
        LOOP,
        &keys("x"),
        &[
            (blocks("%join %head"), true, "meet at %head, %join"),
            (
                blocks("%join"),
                false,
                "missing 1 block. Hint: follow the value stored in %entry and",
            ),
            (blocks("%head %join %done"), false, "only from %head"),
            (blocks("%lost"), false, "No edge that a run can take"),
            (blocks("%other"), false, "no block %other"),
            (json!({ "value": "1" }), false, "different kind"),
        ],
    );
    marks(LOOP, &keys("t"), &[(blocks(""), true, "No block"), (blocks("%join"), false, "dead")]);
    marks(LOOP, &(keys("t") + "\nform = 'minimal'"), &[(blocks("%join %head"), true, "meet")]);
    marks(LOOP, &keys("k"), &[(blocks("%join"), false, "after they separate in %body")]);
}

#[test]
fn frontier() {
    marks(
        LOOP,
        "kind = 'frontier'\nblock = 'body'",
        &[
            (blocks("%head"), true, "join other paths at %head"),
            (blocks(""), false, "%body dominates %join, and an edge"),
            (blocks("%join"), false, "strictly dominated"),
            (blocks("%done"), false, "dominates none of the predecessors of %done"),
            (blocks("%body"), false, "its own frontier"),
            (blocks("%lost"), false, "No path reaches"),
        ],
    );
    marks(LOOP, "kind = 'frontier'\nblock = 'head'", &[(blocks("%head"), true, "%head")]);
}

#[test]
fn phi_entries() {
    let entries = |first, second| json!({ "entries": [["%entry", first], ["%join", second]] });
    marks(
        LOOP,
        "kind = 'phi-entries'\nvariable = 'x'\nblock = 'head'",
        &[
            (entries("0", "%x.1"), true, "Each entry"),
            (entries("0", "%two"), false, "defined in %left, which does not dominate %join"),
            (entries("undef", "%x.1"), false, "It holds the value stored in %entry"),
            (entries("0", "%x.0"), false, "a phi in %join"),
            (json!({ "entries": [["%entry", "0"]] }), false, "%join is still empty"),
        ],
    );
}

#[test]
fn next_rule() {
    let rule = |rule, place| json!({ "rule": { "rule": rule, "place": place } });
    marks(
        GUARDED,
        "kind = 'next-rule'",
        &[
            (rule("merge-blocks", "%test"), true, "%entry"),
            (rule("merge-blocks", "%entry"), true, "%test"),
            (rule("merge-blocks", "%after"), false, "reaches another place first"),
            (rule("merge-blocks", "%done"), false, "%done"),
            (rule("skip-empty-block", "%after"), false, "another rewrite first"),
            (rule("switch-to-select", "%test"), false, "not in this graph"),
            (rule("no-rule", "%test"), false, "Pick one"),
        ],
    );
}

#[test]
fn result() {
    let value = |text| json!({ "value": text });
    marks(
        LOOP,
        "kind = 'result'\narguments = [5, true]",
        &[
            (value("6"), true, "%entry → %head → %body → %left"),
            (value(" i32 6.0 "), true, "returned 6"),
            (value("4"), false, "%now is 4 at some point"),
            (value("5"), false, "never 5"),
            (value("4294967302"), false, "never"),
            (value("6 0"), false, "not a number"),
            (value("six"), false, "not a number"),
            (value("undefined"), false, "Nothing on the path"),
        ],
    );
    let unsigned_or_signed =
        [(value("200"), true, ""), (value("−56"), true, ""), (value("56"), false, "")];
    marks(GUARDED, "kind = 'result'\narguments = [200, 0]", &unsigned_or_signed);
    let unguarded = GUARDED.replace("icmp ne", "icmp eq");
    marks(
        &unguarded,
        "kind = 'result'\narguments = [1, 0]",
        &[
            (value("Undefined behaviour"), true, "zero"),
            (value("0"), false, "Look closely at %divide"),
        ],
    );
}

#[test]
fn a_result_does_not_depend_on_the_standard_input() {
    let program = "declare i32 @getchar()
        define i32 @f(i32 %a) { %c = call i32 @getchar() %r = add i32 %a, %c ret i32 %r }";
    let answer = serde_json::to_value(Answer::Value("5".into())).unwrap();
    marks(program, "kind = 'result'\narguments = [5]", &[(answer, true, "returned 5")]);
}

#[test]
fn a_fraction_may_be_rounded_and_a_whole_number_may_not() {
    let divide =
        "define double @f(double %a, double %b) {\n%q = fdiv double %a, %b\nret double %q\n}";
    let cases = [
        ("1, 3", "0.333333", true),
        ("1, 3", "0.33", false),
        ("1000001, 1", "1000000", false),
        ("1, 0", "Infinity", true),
    ];
    for (arguments, value, is_right) in cases {
        marks(
            divide,
            &format!("kind = 'result'\narguments = [{arguments}]"),
            &[(json!({ "value": value }), is_right, "")],
        );
    }
}

#[test]
fn write() {
    let function = |body: &str| json!({ "function": format!("define i8 @f(i8 noundef %a, i8 %n) {{\n{body}\nret i8 %r\n}}") });
    let divisor = "%z = icmp eq i8 %n, 0\n%by = select i1 %z, i8 1, i8 %n\n";
    marks(
        GUARDED,
        "kind = 'write'\nmax-blocks = 1\nwithout = ['sdiv']",
        &[
            (function(&format!("{divisor}%r = udiv i8 %a, %by")), true, "every input"),
            (
                function(
                    "%z = icmp eq i8 %n, 0\n%e = zext i1 %z to i8\n%by = or i8 %n, %e\n%r = udiv i8 %a, %by",
                ),
                true,
                "",
            ),
            (function("%r = udiv i8 %a, %n"), false, "%n = 0"),
            (function(&format!("{divisor}%r = sdiv i8 %a, %by")), false, "still uses sdiv"),
            (function("%r = call i8 @f(i8 %a, i8 %n)"), false, ""),
            (function("%r = call i8 @g()"), false, "@g is not declared"),
            (function("%r = udiv i8 %a"), false, "not valid IR: line"),
            (json!({ "function": GUARDED }), false, "It has 5 blocks, and the limit is 1"),
        ],
    );
}

#[test]
fn a_written_answer_that_never_ends_is_wrong() {
    let lesson = read(include_str!("../../../../lessons/jump-threading.md")).unwrap();
    let page = lesson.pages.iter().find(|page| page.title == "Thread it yourself").unwrap();
    let mark = |heavy: &str| {
        let function = format!(
            "define i32 @toll(i1 %truck) {{
             entry: br i1 %truck, label %heavy, label %gate
             heavy: {heavy}
             gate: call void @lift() ret i32 3
             }}"
        );
        pose(&lesson, page, Some(Answer::Function(function))).unwrap().mark.unwrap()
    };
    let calls = "call void @weigh() call void @lift()";
    assert!(mark(&format!("{calls} ret i32 9")).is_right);
    let after_the_calls = mark(&format!("{calls} br label %heavy"));
    assert!(!after_the_calls.is_right, "{}", Piece::plain(&after_the_calls.reason));
    let at_once = mark("br label %heavy");
    let reason = Piece::plain(&at_once.reason);
    assert!(!at_once.is_right && reason.contains("never ends"), "{reason}");
}

#[test]
fn smallest() {
    let steps = |steps: &[(&str, &str)]| {
        let step = |(rule, place): &(_, _)| json!({ "rule": rule, "place": place, "forced": true });
        json!({ "steps": steps.iter().map(step).collect::<Vec<_>>() })
    };
    let merges = [("merge-blocks", "%test"), ("merge-blocks", "%after")];
    marks(
        GUARDED,
        "kind = 'smallest'",
        &[
            (steps(&merges), true, "3 blocks in 2 steps"),
            (steps(&merges[..1]), false, "still 4 blocks"),
            (
                steps(&[merges[0], merges[1], ("two-entry-phi-to-select", "%done")]),
                false,
                "does not apply",
            ),
        ],
    );
}

fn doubt_about_smallest(program: &str, blocks: usize) -> Option<String> {
    let lesson = lesson(program, &format!("kind = 'smallest'\nmax-blocks = {blocks}"));
    assert!(pose(&lesson, &lesson.pages[0], None).is_ok(), "a doubt must not stop a student");
    doubt(&lesson, &lesson.pages[0])
}

#[test]
fn an_author_hears_of_a_size_that_no_search_reaches() {
    assert_eq!(doubt_about_smallest(GUARDED, 3), None);
    let doubt = doubt_about_smallest(GUARDED, 2).unwrap();
    assert!(doubt.contains("the graph to 3 blocks, but not to 2"), "{doubt}");
}

/// Only jump threading remembers a test from two blocks up.
#[test]
fn a_size_that_takes_more_than_the_first_offers_is_not_doubted() {
    let program = "
declare void @say()
define void @f(i32 %x, i1 %c) {
entry:
  %big = icmp sgt i32 %x, 10
  br i1 %big, label %first, label %done
first:
  call void @say()
  br i1 %c, label %second, label %done
second:
  call void @say()
  %tiny = icmp slt i32 %x, 5
  br i1 %tiny, label %never, label %done
never:
  call void @say()
  br label %done
done:
  ret void
}";
    let by_first_offers = lesson(program, "kind = 'smallest'");
    assert!(pose(&by_first_offers, &by_first_offers.pages[0], None).is_err());
    assert_eq!(doubt_about_smallest(program, 4), None);
}

#[test]
fn choice() {
    let keys = "kind = 'choice'\noptions = [{ text = 'a', why = 'Yes', right = true }, { text = 'b', why = 'No' }]";
    let choice = |text| json!({ "choice": text });
    marks(
        GUARDED,
        keys,
        &[(choice("a"), true, "Yes"), (choice("b"), false, "No"), (choice("c"), false, "Pick")],
    );
}

#[test]
fn an_exercise_that_cannot_be_set_says_why() {
    let large = format!("define void @f() {{\n{}ret void\n}}", "fence acquire\n".repeat(2000));
    let cases = [
        (LOOP, "kind = 'phi-blocks'\nvariable = 'y'", "no stack slot %y"),
        (LOOP, "kind = 'phi-entries'\nvariable = 'x'\nblock = 'done'", "needs no phi"),
        (LOOP, "kind = 'frontier'\nblock = 'lost'", "no path reaches"),
        (LOOP, "kind = 'write'\nmax-blocks = 9", "meets this goal"),
        (LOOP, "kind = 'write'\nwithout = ['branch']", "not an instruction"),
        (LOOP, "kind = 'smallest'\nmax-blocks = 8", "already"),
        ("define i8 @f() {\nret i8 undef\n}", "kind = 'result'", "undef"),
        ("define i8 @f() {\nret i8 0\n}", "kind = 'next-rule'", "no step follows"),
        (&large, "kind = 'next-rule'", "at most 200 blocks"),
    ];
    for (program, keys, cause) in cases {
        let lesson = lesson(program, keys);
        let why = pose(&lesson, &lesson.pages[0], None).unwrap_err();
        assert!(why.contains(cause), "{keys}: {why}");
    }
}

fn session_on(program: &str) -> Session {
    let lesson = read(&format!("# T\n`````llvm program\n{program}\n`````")).unwrap();
    open_page(&lesson, &lesson.pages[0]).unwrap()
}

pub fn ask<Q: Ask<ExerciseQuestion>>(session: &mut Session, question: Q) -> Q::Answer {
    let response = phiscope_exercises::answer(session, Request::Ask(0, question.into()));
    let Response::Answer(Some(answer)) = response else { panic!("there is a trace") };
    decode(&answer).unwrap()
}

fn examples() -> impl Iterator<Item = String> {
    let patterns = ["examples/*.ll", "examples/ssa/*.ll", "examples/awkward/*.ll"];
    patterns.into_iter().flat_map(files).map(|file| file.text)
}

/// A form that offers no right answer would be a trap.
#[test]
fn practice_on_every_example_offers_a_right_answer_to_each_pick() {
    let mut picks = 0;
    for program in examples() {
        let mut session = session_on(&program);
        for Proposal { step, exercise } in ask(&mut session, Practice) {
            let mut pose = |answer| {
                ask(&mut session, Pose { step: step.clone(), exercise: exercise.clone(), answer })
                    .unwrap()
            };
            let offered: Vec<Answer> = match pose(None).question.form {
                Form::Rule { rules, places } => (rules.iter())
                    .flat_map(|rule| {
                        places
                            .iter()
                            .map(|it| Answer::Rule { rule: rule.0.clone(), place: it.1.clone() })
                    })
                    .collect(),
                Form::Blocks(blocks) if blocks.len() <= 7 => (0..1 << blocks.len())
                    .map(|set| {
                        (blocks.iter().enumerate())
                            .filter(move |it| set >> it.0 & 1 == 1)
                            .map(|it| it.1.1.clone())
                    })
                    .map(|names| Answer::Blocks(names.collect()))
                    .collect(),
                _ => continue,
            };
            assert!(
                offered.into_iter().any(|it| pose(Some(it)).mark.unwrap().is_right),
                "{exercise:?} of {program}"
            );
            picks += 1;
        }
    }
    assert!(picks > 40, "{picks}");
}
