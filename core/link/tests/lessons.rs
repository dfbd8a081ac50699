//! Format 2, and links saved as files.

use phiscope_link::{
    Answer, HandIn, HandStep, LessonFile, LessonPlace, Link, LinkError, Place, Program, Recipe,
    WalkthroughPlace,
};

fn handed_in() -> Link {
    let step = HandStep {
        after: None,
        rule: "r".into(),
        place: "%a".into(),
        occurrence: 0,
        forced: false,
    };
    let answers = [
        Answer::Blocks(vec!["%a".into()]),
        Answer::Entries(vec![("%a".into(), "0".into())]),
        Answer::Rule { rule: "r".into(), place: "%a".into() },
        Answer::Value("1".into()),
        Answer::Function("f".into()),
        Answer::Steps(vec![step]),
        Answer::Choice("c".into()),
    ];
    let answers = [None].into_iter().chain(answers.map(Some)).collect();
    Link {
        program: Program { text: "s".into(), ..Program::default() },
        recipe: Recipe::new("p"),
        place: Place {
            phi: Some("%x".into()),
            walkthrough: Some(WalkthroughPlace {
                id: "mem2reg".into(),
                variant: "semi-pruned".into(),
                frame: 3,
            }),
            ..Place::default()
        },
        lesson: Some(LessonPlace {
            file: LessonFile::Text("# T".into()),
            page: 2,
            hand_in: Some(HandIn { name: "N".into(), answers }),
        }),
    }
}

/// People have links and files like these. Never change them; add more for each new format.
#[test]
fn stored_links_and_files_of_format_2_open_whole() {
    let link = "v2.eJx9kE1uQjEMhK_yZMQOJEp3PURX7BCq0uBHLPySKD9AhXJ3Yod1d_E345kkT8ihJovwNUGGzQSRIjJ5BVFAuGFi89fnJ5QQyYpyN3wtLoV6cbrkSOj6IYNo6p5DWjQXF9rGVD2eRV96Yu78s7U-MeYc_PAT46jBR5HF1XQA8URzEWHfj8748w8NvzeLXvNbUo3Pd0ySe_SVedP1Xw72qgTWBk5NGPqSSOuPSvvmDk5DS_Xd_z5A0rexGd_T3U19N8NVyQfoPFdvC-kjYB4oF4xa8l_YaLUu0GBWUGsvIRR3wQ";
    assert_eq!(Link::from_fragment(link), Ok(handed_in()));
    let file = r#"{"phiscope":2,"link":{"source":"","pipeline":"","lesson":{"file":{"built_in":"phis"}}}}"#;
    let lesson = LessonPlace { file: LessonFile::BuiltIn("phis".into()), page: 0, hand_in: None };
    assert_eq!(Link::from_file(file), Ok(Link { lesson: Some(lesson), ..Link::default() }));
}

#[test]
fn a_link_has_the_oldest_format_that_holds_it() {
    let format = |link: Link| link.to_fragment().unwrap()[..3].to_owned();
    assert_eq!(format(Link::default()), "v1.");
    assert_eq!(format(Link { place: Place::default(), ..handed_in() }), "v2.");
    assert_eq!(format(Link { lesson: None, ..handed_in() }), "v2.");
}

/// Never change this file.
#[test]
fn an_answer_with_sets_of_facts_needs_format_6() {
    let file = r#"{"phiscope":6,"link":{"source":"","pipeline":"","lesson":{"file":{"built_in":"liveness"},"hand_in":{"name":"N","answers":[null,{"sets":[["gen",["a + b"]],["kill",[]]]}]}}}}"#;
    let sets = Answer::Sets(vec![("gen".into(), vec!["a + b".into()]), ("kill".into(), vec![])]);
    let hand_in = Some(HandIn { name: "N".into(), answers: vec![None, Some(sets)] });
    let lesson = LessonPlace { file: LessonFile::BuiltIn("liveness".into()), page: 0, hand_in };
    let link = Link { lesson: Some(lesson), ..Link::default() };
    assert_eq!(Link::from_file(file).as_ref(), Ok(&link));
    let fragment = link.to_fragment().unwrap();
    assert!(fragment.starts_with("v6."), "{fragment}");
    assert_eq!(Link::from_fragment(&fragment), Ok(link));
}

#[test]
fn a_file_holds_all_that_a_link_does_and_tells_its_faults_apart() {
    let file = handed_in().to_file();
    assert_eq!(Link::from_file(&file), Ok(handed_in()));
    assert_eq!(Link::from_file(&file[..file.len() / 2]), Err(LinkError::CutOff));
    assert_eq!(Link::from_file("int main;"), Err(LinkError::Damaged));
    let newer = r#"{"phiscope": 9, "link": [1]}"#;
    assert_eq!(Link::from_file(newer), Err(LinkError::Newer { version: 9 }));
}
