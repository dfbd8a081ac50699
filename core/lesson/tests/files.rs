//! Reading and writing lesson files.

use phiscope_lesson::write::{self, NewPage};
use phiscope_lesson::{
    BUILT_IN, BuiltIn, Exercise, Lesson, MAX_LESSON, MAX_NESTING, MAX_PAGES, Prose, Style, read,
};
use phiscope_link::{Language, Program, StepName};

const START: &str = "# Title\n\n```llvm program\nfirst\n```\n\n";

fn text_of(lesson: &BuiltIn) -> String {
    std::fs::read_to_string(format!("../../{}", lesson.path())).unwrap()
}

fn lesson(rest: &str) -> Lesson {
    read(&format!("{START}{rest}")).unwrap()
}

/// With the line counted from the start of `rest`.
fn fault(rest: &str) -> (usize, String) {
    let error = read(&format!("{START}{rest}")).unwrap_err();
    (error.line - START.lines().count(), error.message)
}

#[test]
fn a_page_goes_on_from_the_one_before() {
    let lesson = lesson(
        "## A\n```toml show\npasses = 'mem2reg'\nstep = 'merge-blocks@%b#2'\nrun = [1, 'null']\n```\n\
         ## B\n## C\n```toml show\nstep = 'end'\n```\n## D\n```c program\nsecond\n```\n",
    );
    let [a, b, c, d] = &lesson.pages[..] else { panic!("the silent opening is no page") };
    let step =
        StepName { rule: "merge-blocks".into(), place: "%b".into(), occurrence: 1, index: 0 };
    assert_eq!(
        (&a.place.step, &a.place.trial.arguments[..]),
        (&Some(step), &["1", "null"].map(String::from)[..])
    );
    assert_eq!((&a.recipe, &a.place), (&b.recipe, &b.place));
    assert_eq!((&*c.recipe.pipeline, &c.place.step), ("mem2reg", &Some(StepName::END)));
    assert!(c.place.trial.is_empty());
    assert_eq!((&*d.recipe.pipeline, &d.place.step), ("mem2reg,simplifycfg", &None));
    assert_eq!(lesson.program_of(d).text, "second\n");
}

#[test]
fn html_stays_text_and_nothing_is_loaded() {
    let lesson = lesson(
        "<script>x</script>\n\nA <b>b</b> ![c](https://example.org/c.png) [d](javascript:d) \
         [e](data:text/html,e) [f](//example.org) [g](https://example.org/g)",
    );
    let all: Vec<_> = lesson.pages[0].all_prose().collect();
    assert!(all.contains(&&Prose::Listing("<script>x</script>\n".into())));
    for text in ["<b>", "c", "d", "e", "f"] {
        assert!(all.contains(&&Prose::Text(text.into())), "{text}");
    }
    let links = all.iter().filter_map(|it| match it {
        Prose::Styled(Style::Web(address), _) => Some(address),
        _ => None,
    });
    assert_eq!(links.collect::<Vec<_>>(), ["https://example.org/g"]);
}

#[test]
fn a_fault_has_its_line_and_its_cause() {
    let exercise = |keys: &str| format!("```toml exercise\n{keys}\n```\n");
    let cases = [
        ("```toml show\nstep = 'end'\nstpe = 1\n```", 3, "unknown field `stpe`"),
        ("```toml show\n\nstep = '7'\n```", 3, "is not a step"),
        ("```toml show\noverlay = 'loop'\n```", 2, "loops"),
        ("```toml show\nstep = end\n```", 2, "quote"),
        ("\nGo [there](step:Nowhere)", 2, "is not a step"),
        ("```rust program\n```", 1, "a program already"),
        ("## A\n```rust program\n```", 2, "llvm program"),
        ("```toml excercise\n```", 1, "not `excercise`"),
        ("- a\n  ```toml exercise\n  ```", 2, "no indentation"),
        ("<br>\n```toml exercise\n```", 1, "blank line"),
        ("```toml show\nblock = 'a'\n```", 1, "need an `overlay`"),
        ("```toml show\noverlay = 'loops'\nmoves = 2\n```", 1, "walkthrough"),
        (&format!("```toml show\nrewrite = '{}'\n```", "a".repeat(1 << 15)), 1, "32 KiB"),
        (&exercise("kind = 'smallest'\nmax-blocks = 0"), 1, "at least one block"),
        (
            &exercise(
                "kind = 'choice'\noptions = [{ text = 'a', why = '' }, { text = 'a', why = '', right = true }]",
            ),
            1,
            "same text",
        ),
        (&exercise("kind = 'essay'"), 2, "phi-blocks"),
        (&exercise("kind = 'gen-kill'\nblock = 'a'"), 1, "needs `analysis"),
        (&exercise("kind = 'set'\nanalysis = 'liveness'\nblock = 'a'"), 1, "needs `side"),
        (&exercise("kind = 'round'\nanalysis = 'liveness'\nround = 0"), 1, "needs `round"),
        (&exercise("kind = 'next-rule'\nside = 'in'"), 1, "has no `side`"),
        (&exercise("kind = 'frontier'"), 1, "needs `block"),
        (&exercise("kind = 'next-rule'\nblock = 'a'"), 1, "has no `block`"),
        (&exercise("kind = 'choice'\noptions = [{ text = 'a', why = 'b' }]"), 1, "right = true"),
        (&exercise("kind = 'next-rule'").repeat(2), 4, "an exercise already"),
    ];
    for (text, line, cause) in cases {
        let found = fault(text);
        assert!(found.0 == line && found.1.contains(cause), "{text}: {found:?}");
    }
    assert!(read("# Title\n").unwrap_err().message.contains("no program"));
    assert!(read("```c program\n```").unwrap_err().message.contains("# Its title"));
}

#[test]
fn a_file_past_a_limit_is_refused() {
    assert!(fault(&">".repeat(100_000)).1.contains(&MAX_NESTING.to_string()));
    assert!(fault(&"## A\n".repeat(MAX_PAGES + 1)).1.contains(&MAX_PAGES.to_string()));
    assert!(read(&"a".repeat(MAX_LESSON + 1)).unwrap_err().message.contains("8 MiB"));
    assert_eq!(fault(&format!("```toml show\nrun = {}\n```", "[".repeat(30_000))).0, 2);
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = &text_of(&BUILT_IN[1]);
    let pasted = clean.replace("## ", "##\u{a0}").replace("step = ", "step\u{a0}=\u{a0}");
    for saved in [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), pasted] {
        assert_eq!(read(&saved), read(clean));
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    let source = "``` \"quoted\"\n\t````\n## no page\n".to_owned();
    let program = Program { language: Language::C, text: source };
    let title = "<b> *a_b* [c] `d` &amp; \\ #";
    for page in BUILT_IN.iter().flat_map(|it| read(&text_of(it)).unwrap().pages) {
        let (recipe, place, exercise) = (&page.recipe, &page.place, page.exercise.as_ref());
        let new = NewPage { title, text: "Text", program: Some(&program), recipe, place, exercise };
        let lesson = read(&(write::title(title) + &write::page(new))).unwrap();
        let [back] = &lesson.pages[..] else { panic!("one page") };
        assert_eq!((&*lesson.title, &*back.title, &lesson.programs[0]), (title, title, &program));
        assert_eq!((&back.recipe, &back.place, back.exercise.as_ref()), (recipe, place, exercise));
    }
}

/// Students' answers are stored under these keys. Never change this one.
#[test]
fn an_answer_keeps_its_key_when_the_lesson_is_reworded() {
    let first = lesson("## A\nOld\n```toml exercise\nkind = 'next-rule'\n```");
    let second = lesson("## New\n## A\nNew\n```toml exercise\nkind = 'next-rule'\n```");
    assert_eq!(first.pages[0].exercise, Some(Exercise::NextRule));
    assert_eq!([first.answer_key(0), second.answer_key(1)], [0x3e67_9f57_1bd5_dc4a; 2]);
    let elsewhere =
        lesson("## A\n```toml show\nstep = 'end'\n```\n```toml exercise\nkind = 'next-rule'\n```");
    assert_ne!(elsewhere.answer_key(0), first.answer_key(0));
    assert!(first.asks_the_same_as(&second) && !first.asks_the_same_as(&elsewhere));
    let choice = |why| {
        lesson(&format!(
            "```toml exercise\nkind = 'choice'\noptions = [{{ text = 'a', why = '{why}', right = true }}]\n```"
        ))
    };
    assert!(choice("Becuase").asks_the_same_as(&choice("Because")));
    assert!(!first.asks_the_same_as(&lesson("## A\n```toml exercise\nkind = 'smallest'\n```")));
}

#[test]
fn an_undecodable_byte_in_an_argument_is_an_error() {
    for block in ["show\nrun", "exercise\nkind = 'result'\narguments"] {
        let (_, message) = fault(&format!("caf\u{fffd}\n```toml {block} = ['caf\u{fffd}']\n```"));
        assert!(message.contains("not UTF-8"), "{message}");
    }
}

#[test]
fn a_no_break_space_in_a_programs_string_is_kept() {
    let lesson = lesson("##\u{a0}A\n```c program\nchar *s = \"#\u{a0}\";\n```");
    assert_eq!(lesson.pages[0].title, "A");
    assert!(lesson.programs[1].text.contains("#\u{a0}"));
}

#[test]
fn a_program_is_replaced_in_its_own_block_and_nowhere_else() {
    let old = "int f(void) {\n  return 1;\n}\n";
    let indented = "  int f(void) {\n    return 1;\n  }\n";
    let text = format!(
        "# T\n\n````\n```c program\n{old}```\n````\n\n```c program\n{old}```\n\n\
         ## Again\n\n  ~~~C Program\n{indented}  ~~~\n\nThe end.\n"
    );
    let new = Program { language: Language::Llvm, text: "; ```\n".into() };
    for text in [text.clone(), text.replace('\n', "\r\n")] {
        for index in [0, 1] {
            let mut expected = read(&text).unwrap();
            expected.programs[index] = new.clone();
            let written = read(&write::with_program(&text, index, old, &new).unwrap()).unwrap();
            assert_eq!(written.programs, expected.programs);
            assert_eq!(written.pages[0].body, expected.pages[0].body);
            assert_eq!(written.pages[1].body, expected.pages[1].body);
        }
        assert_eq!(write::with_program(&text, 0, "int other;", &new), None);
    }
}
