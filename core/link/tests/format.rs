use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use phiscope_link::{
    HandStep, Language, Link, LinkError, MAX_CONTENT, Place, Program, Recipe, Script, StepName,
    Tab, Trial, WalkthroughPlace,
};

fn sample() -> Link {
    let text = "; φ \"quoted\" \\ <b>\r\ndefine void @f() {\n  ret void\n}\n".into();
    let step =
        StepName { rule: "merge-blocks".into(), place: "if.end".into(), occurrence: 1, index: 7 };
    Link {
        program: Program { text, language: Language::Llvm },
        recipe: Recipe::new("mem2reg,simplifycfg<hoist-common-insts>").on("f"),
        ..at(Place { step: Some(step), ..Place::default() })
    }
}

fn at(place: Place) -> Link {
    Link { place, ..Link::default() }
}

fn sample_with(text: String) -> Link {
    Link { program: Program { text, language: Language::Llvm }, ..sample() }
}

fn packed(content: &[u8]) -> String {
    format!("v1.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(content, 1)))
}

/// People have links like these. Never change them; add more for each new format.
#[test]
fn stored_links_of_format_1_open_whole() {
    let full = "v1.eNoljktuwkAMhq9ieQVSUqlsKgWEehBvysSTWszYYR4IFGXL9XqlDrD8P_2vBbPV5BgH3MPfAwgv1QqPhEAEh9OREunIXpThajLCt99sYSEFSFxeiHQlxQ5nmTk0X6uKHHeJpy5LnIP4u_PT4dckl95ZjKa9aC752EK-qiti2kK-yVx4xmHBVMO7J03cn4K5c34uhJ_XU_EfrGMD5lxNifVJPzuU9vSGw9e6_gMivkkf";
    assert_eq!(Link::from_fragment(full), Ok(sample()));
    let bare = "v1.eNqrVirOLy1KTlWyUlLSUSrILEjNycwD82oBfHQIkA";
    assert_eq!(Link::from_fragment(bare), Ok(Link::default()));
}

#[test]
fn a_stored_link_with_steps_by_hand_opens_whole() {
    let stored = "v1.eNpNjsEKAyEMRP8lsDcv663-SluKq5EKViUaaBH_fbW0yx5n8mYmDUpiMggKQED2GYOPP7V9Hk8dLagGpWIuoK4NtKtI0yIOk9MzFvS3YdmG8NHiG9TaxR8xZ8TeWK4XueAwkzFMhHFepACXxiNjrhJjF8eCO8Wh30ctFn4dYN8BJN89Gg";
    let after = StepName { rule: "a".into(), place: "%b".into(), occurrence: 0, index: 1 };
    let step = |after, rule: &str, place: &str, occurrence, forced| HandStep {
        after,
        rule: rule.into(),
        place: place.into(),
        occurrence,
        forced,
    };
    let steps = vec![step(Some(after), "c", "%d→%e", 2, true), step(None, "f", "", 0, false)];
    let mut link = Link::default();
    link.recipe.by_hand = Script { steps, resumed: true };
    assert_eq!(Link::from_fragment(stored).as_ref(), Ok(&link));
    assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()), Ok(link));
}

#[test]
fn a_stored_link_with_an_overlay_opens_whole() {
    let stored = "v1.eJw9jEEKgDAMwL4iPYsP8DOitWKxrKXbBBn7uxuCxySQAlGzI8E8AIwDGBsJh5_1Jpf1aVggqTH2IKoWe91E8ermUJ9Qww61P05evmtsLXmm-gJjPyCi";
    let mut link = at(Place { block: Some("for.cond".into()), ..Place::at_overlay("loops") });
    link.place.settings.phi_sources = true;
    assert_eq!((link.place.tab, link.place.analysis.as_deref()), (Tab::Explore, Some("loops")));
    assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()).as_ref(), Ok(&link));
    assert_eq!(Link::from_fragment(stored), Ok(link));
}

#[test]
fn a_stored_link_to_c_opens_whole() {
    let link = Link {
        program: Program { text: "int x;".into(), language: Language::C },
        recipe: Recipe::new("lower"),
        ..at(Place { step: Some(StepName::START), ..Place::default() })
    };
    let stored = "v1.eNqrVirOLy1KTlWyUsrMK1GosFbSUcpJzEsvTUwHiSUDuQWZBak5mXkgbk5-eWqRUi0A1HERbA";
    assert_eq!(Link::from_fragment(stored), Ok(link));
}

#[test]
fn a_stored_link_to_three_address_code_opens_whole() {
    let text = "L: n = n - 1\nif n goto L\nreturn n".into();
    let link = Link {
        program: Program { text, language: Language::Tac },
        recipe: Recipe::new("mem2reg"),
        ..at(Place { step: Some(StepName::START), ..Place::default() })
    };
    let stored = "v4.eJyrVirOLy1KTlWyUlDysVLIU7AFYl0Fw5i8zDQgKz2_JF_BJyavKLWktChPIU9JR0EpJzEvvTQxHaylJDEZJFSQWZCak5kHFspNzTUqSk1XqgUAAP4cSg";
    assert_eq!(Link::from_fragment(stored).as_ref(), Ok(&link));
    assert!(link.to_fragment().unwrap().starts_with("v4."));
    assert_eq!(Link::from_file(&link.to_file()), Ok(link));
}

#[test]
fn a_stored_link_with_a_trial_opens_whole() {
    let stored = "v1.eNo9jDEKgDAQBL8iW2tl51eMxamnBGIMlwsiwb-bWNjtzMJkxDPJwhgaoG0QbGBn_c8qllyBDKW5Skm-epI9Hew1Fjei66szIANMZQkHR3e5VBJ_fInVL7ryVvPP8wKDDCQ3";
    let trial = Trial {
        arguments: vec!["-3".into(), "\"a\"".into()],
        replay: true,
        rewrite: Some("define".into()),
        ..Trial::default()
    };
    let link = at(Place { tab: Tab::Run, trial, ..Place::default() });
    assert_eq!(Link::from_fragment(stored).as_ref(), Ok(&link));
    assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()), Ok(link));
}

#[test]
fn a_stored_link_with_standard_input_opens_whole() {
    let stored = "v3.eJyrVirOLy1KTlWyUlBS0lFQKsgsSM3JzIPzS4oyE3OAnGqlksQkkGBRaR5IPDOvoLQExDdTMI_Jc0xJjMlTqq0FAIMiFuE";
    let trial = Trial { input: "6 7\nAda\n".into(), ..Trial::default() };
    let link = at(Place { tab: Tab::Run, trial, ..Place::default() });
    assert_eq!(Link::from_fragment(stored).as_ref(), Ok(&link));
    assert!(link.to_fragment().unwrap().starts_with("v3."));
    assert_eq!(Link::from_file(&link.to_file()), Ok(link));
}

#[test]
fn each_function_keeps_its_own_arguments_and_edit() {
    let (arguments, rewrite) = (vec!["7".to_owned()], Some("define".to_owned()));
    let opened = Trial { arguments, rewrite, input: "text".into(), ..Trial::default() };
    let mut trial = opened.clone();
    trial.turn_to("first");
    assert_eq!(trial.clone().shared(), opened);
    trial.turn_to("second");
    assert_eq!(trial.clone().shared(), Trial { input: "text".into(), ..Trial::default() });
    trial.arguments = vec!["9".into()];
    trial.turn_to("first");
    assert_eq!(trial.clone().shared(), opened);
    trial.turn_to("second");
    assert_eq!((trial.arguments, trial.rewrite), (vec!["9".into()], None));
}

#[test]
fn a_link_comes_back_as_it_went_and_never_ends_in_punctuation() {
    for n in 0..500 {
        let link = sample_with(format!("{} {}", n * n * 7919, "x".repeat(n % 9)));
        let fragment = link.to_fragment().unwrap();
        assert!(fragment.ends_with(|c: char| c.is_ascii_alphanumeric()), "{fragment}");
        assert_eq!(Link::from_fragment(&fragment), Ok(link));
    }
}

#[test]
fn a_url_replaces_the_fragment_of_its_base() {
    let url = sample().to_url("https://example.org/a/#old").unwrap();
    assert_eq!(url, format!("https://example.org/a/#{}", sample().to_fragment().unwrap()));
}

#[test]
fn punctuation_after_a_link_is_ignored() {
    let fragment = format!("#{}).", sample().to_fragment().unwrap());
    assert_eq!(Link::from_fragment(&fragment), Ok(sample()));
}

#[test]
fn a_link_cut_anywhere_is_reported_as_cut_off() {
    let fragment =
        packed(br#"{"source":"define void @f() {\n  ret void\n}","pipeline":"mem2reg"}"#);
    assert!(Link::from_fragment(&fragment).is_ok());
    for end in 2..fragment.len() {
        assert_eq!(Link::from_fragment(&fragment[..end]), Err(LinkError::CutOff), "at {end}");
    }
}

#[test]
fn a_changed_character_never_opens_something_else() {
    let fragment = sample().to_fragment().unwrap();
    for at in 0..fragment.len() {
        for other in ["A", "z", "é"] {
            let changed = [&fragment[..at], other, &fragment[at + 1..]].concat();
            if let Ok(link) = Link::from_fragment(&changed) {
                assert_eq!(link, sample(), "at {at}");
            }
        }
    }
}

#[test]
fn each_kind_of_bad_link_has_its_own_error() {
    assert_eq!(Link::from_fragment("#top"), Err(LinkError::NotALink));
    assert_eq!(Link::from_fragment("v12.abc"), Err(LinkError::Newer { version: 12 }));
    assert_eq!(Link::from_fragment(&packed(b"[1]")), Err(LinkError::Damaged));
    let swollen = packed(&vec![b' '; MAX_CONTENT + 1]);
    assert_eq!(Link::from_fragment(&swollen), Err(LinkError::TooLarge));
}

#[test]
fn a_link_that_could_not_be_opened_is_not_made() {
    let link = sample_with(" ".repeat(MAX_CONTENT));
    assert_eq!(link.to_fragment(), Err(LinkError::TooLarge));
}

#[test]
fn a_stored_link_of_format_6_opens_whole() {
    let stored = "v6.eNo9zTEOwjAMBdCrRF5hYkHqyE1KMcSqG0d22oKq3L1xBsbv920fYLLqhDAEgGuATBmZ0j_Lhsrjr8UDimSaHPaR5xJV1k_0zh7dgVJ43Ibw7aPW6Dv0cmLaMKGZ01t06UdEZyYrlyeVDkv7ZU3utdYTlp0ueg";
    let walkthrough =
        WalkthroughPlace { id: "liveness".into(), variant: "worklist+bits".into(), frame: 7 };
    let link = at(Place {
        why: Some("in B2: x".into()),
        walkthrough: Some(walkthrough),
        ..Place::default()
    });
    assert_eq!(Link::from_fragment(stored).as_ref(), Ok(&link));
    assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()), Ok(link));

    let version = |overlay| at(Place::at_overlay(overlay)).to_fragment().unwrap()[..2].to_owned();
    assert_eq!(["liveness", "signs", "control-dependence"].map(version), ["v1", "v6", "v6"]);
}

#[test]
fn a_walkthrough_needs_the_format_that_brought_it() {
    let version = |id: &str| {
        let walkthrough = WalkthroughPlace { id: id.into(), variant: String::new(), frame: 3 };
        let link = at(Place { walkthrough: Some(walkthrough), ..Place::default() });
        let fragment = link.to_fragment().unwrap();
        assert_eq!(Link::from_fragment(&fragment), Ok(link));
        fragment[..2].to_owned()
    };
    assert_eq!(["mem2reg", "adce", "signs", "gvn"].map(version), ["v2", "v6", "v6", "v7"]);
}

#[test]
fn a_stored_link_of_format_7_opens_whole() {
    let stored = "v7.eNodzEEKgCAQBdCryKwToqBFXaWNiZAkMzJpIuLda1oN__3PNLgps3WwKoBBQfTRBY9_poI6mCIs55NN7Xmc7SJEj-Ng6scNEkVvZVDOqpGS9Ecge4k5TFxFmOTJ1PsLBmki6Q";
    let recipe = Recipe { law: Some("; φ".into()), ..Recipe::new("own-law") };
    let place = Place { block: Some("entry".into()), row: Some(2), ..Place::at_overlay("why-not") };
    assert_eq!(
        Link::from_fragment(stored),
        Ok(Link { recipe: recipe.clone(), ..at(place.clone()) })
    );
    for link in [Link { recipe, ..Link::default() }, at(place), at(Place::at_overlay("law"))] {
        let fragment = link.to_fragment().unwrap();
        assert_eq!((&fragment[..2], Link::from_fragment(&fragment)), ("v7", Ok(link)));
    }
}
