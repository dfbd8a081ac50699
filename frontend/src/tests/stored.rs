//! People have all that is in `tests/stored`, as earlier releases wrote it. It must open whole.
//! Never change those files; add more for each new format. `core/link` has the stored links.

use std::collections::BTreeMap;

use phiscope_exercises::course::pose;
use phiscope_lesson::Exercise;
use phiscope_link::{Language, LessonFile, Link, Place, StepName, Tab};
use phiscope_test_files::files;

use super::visitor::{Visitor, chain};
use crate::state::course::CourseMsg;
use crate::state::document::{HandMsg, Origin};
use crate::state::{Address, Msg, PageMode};
use crate::storage::draft_label::DraftLabel;
use crate::storage::history::Entry;
use crate::storage::progress::{Attempt, Standing, answer_key};

fn stored(name: &str) -> String {
    files(&format!("tests/stored/{name}")).remove(0).text
}

fn open_draft(name: &str) -> Visitor {
    let DraftLabel { id, saved, document, lesson } = serde_json::from_str(&stored(name)).unwrap();
    assert_eq!((&*id, saved, lesson), ("19b7-1f", 1_767_225_600_000.0, None));
    let text = chain("f") + &chain("g");
    let document = document.open(Origin::OwnDraft(id), text.as_str().into());
    Visitor::in_mode(PageMode::Full, document, Address::Plain)
}

#[test]
fn a_draft_opens_whole() {
    let visitor = open_draft("draft.json");
    assert_eq!((visitor.function(), visitor.pipeline()), ("g", "simplifycfg"));
    assert_eq!((visitor.steps_by_hand(), visitor.player().last()), (vec!["%c"], 3));
    assert!(!visitor.document().is_pipeline_given);
}

#[test]
fn a_draft_with_work_on_another_function_opens_whole() {
    let mut visitor = open_draft("draft-with-other-work.json");
    assert!(visitor.document().is_pipeline_given);
    assert_eq!(visitor.document().place.trial.input, "7\n");
    visitor.send(Msg::SetFunction("f".into()));
    assert_eq!(visitor.steps_by_hand(), ["%b"]);
    assert_eq!(visitor.document().place.trial.rewrite.as_deref(), Some("; my edit"));
    visitor.send(Msg::Hand(HandMsg::Redo));
    assert_eq!(visitor.steps_by_hand(), ["%d"]);
}

#[test]
fn the_draft_of_a_lesson_keeps_its_title() {
    let label: DraftLabel = serde_json::from_str(&stored("draft-of-lesson.json")).unwrap();
    assert_eq!(label.lesson.as_deref(), Some("My lesson"));
}

#[test]
fn an_entry_of_the_history_opens_whole() {
    let entry: Entry = serde_json::from_str(&stored("history.json")).unwrap();
    let lesson = entry.lesson.as_ref().unwrap();
    assert_eq!((&lesson.place.file, lesson.place.page), (&LessonFile::Text(String::new()), 2));
    assert_eq!((lesson.draft.as_deref(), lesson.is_editing), (Some("19b7-2e"), true));
    assert_eq!(entry.origin, Origin::OwnDraft("19b7-1f".into()));
    assert!(!entry.is_outdated_by(&DraftLabel { saved: 1.0, ..DraftLabel::default() }));

    let document = entry.document.open(entry.origin, chain("g").as_str().into());
    let mut visitor = Visitor::in_mode(PageMode::Full, document, Address::Plain);
    assert_eq!((visitor.step(), visitor.steps_by_hand()), (1, vec!["%c"]));
    assert_eq!(
        (visitor.state.tools.shown_tab(), visitor.state.tools.topic()),
        (Some(Tab::Explore), "loops")
    );
    let Place { block, trial, settings, .. } = visitor.share().place;
    assert_eq!((block.as_deref(), trial.rewrite.as_deref()), (Some("d"), Some("; my edit")));
    assert!(settings.phi_sources);
}

#[test]
fn a_saved_file_opens_whole_and_is_saved_again_in_its_format() {
    let link = Link::from_file(&stored("saved.phiscope")).unwrap();
    assert_eq!(link.program.language, Language::C);
    let mut visitor = Visitor::at_link(link);
    assert_eq!((visitor.function(), visitor.rule()), ("f", "place-phis"));
    let walkthrough = &visitor.state.tools.walkthrough.as_ref().unwrap().place;
    assert_eq!((&*walkthrough.variant, walkthrough.frame), ("semi-pruned", 2));

    // The step's number is only a hint, and may change with the rules.
    let mut link = visitor.share();
    link.place.step.as_mut().unwrap().index = 9;
    let json = |file: &str| serde_json::from_str::<serde_json::Value>(file).unwrap();
    assert_eq!(json(&link.to_file()), json(&stored("saved.phiscope")));
}

#[test]
fn a_lesson_file_opens_whole() {
    let mut visitor = Visitor::at_lesson(&stored("lesson.md"));
    let lesson = visitor.state.open_lesson().unwrap().lesson.clone().unwrap();
    assert_eq!((&*lesson.title, lesson.pages.len()), ("My lesson", 5));
    let place = |visitor: &Visitor| visitor.document().place.clone();

    assert_eq!((visitor.rule(), visitor.state.tools.topic()), ("place-phis", "liveness"));
    assert_eq!(place(&visitor).phi.as_deref(), Some("%m.0"));
    assert!(place(&visitor).settings.phi_sources);

    visitor.send(Msg::Course(CourseMsg::Turn(1)));
    let walkthrough = place(&visitor).walkthrough.unwrap();
    assert_eq!((&*walkthrough.variant, walkthrough.frame), ("minimal", 3));

    visitor.send(Msg::Course(CourseMsg::Turn(2)));
    assert_eq!(
        (place(&visitor).tab, place(&visitor).trial.arguments),
        (Tab::Run, vec!["4".into()])
    );
    assert_eq!(lesson.pages[2].place.step, Some(StepName::END));
    assert_eq!(lesson.pages[2].exercise, Some(Exercise::Result { arguments: vec!["0".into()] }));

    visitor.send(Msg::Course(CourseMsg::Turn(3)));
    assert_eq!(
        (place(&visitor).tab, place(&visitor).trial.rewrite),
        (Tab::Check, Some("; my\nedit".into()))
    );

    visitor.send(Msg::Course(CourseMsg::Turn(4)));
    assert_eq!(
        (visitor.function(), visitor.steps_by_hand(), visitor.player().last()),
        ("g", vec!["%c"], 2)
    );
}

/// It is the whole of localStorage after every built-in lesson was finished.
#[test]
fn stored_progress_is_found_and_its_answers_are_still_right() {
    let mut storage: BTreeMap<String, String> =
        serde_json::from_str(&stored("progress.json")).unwrap();
    for file in files("lessons/*.md") {
        let Some(standing) = storage.remove(&format!("phiscope.lesson.{}", file.stem())) else {
            continue;
        };
        let Standing { right, unchecked, of, .. } = serde_json::from_str(&standing).unwrap();
        assert_eq!((right, unchecked), (of, 0));
        let lesson = phiscope_lesson::read(&file.text).unwrap();
        for (index, page, _) in lesson.exercises() {
            let Some(attempt) = storage.remove(&answer_key("answer", &lesson, index)) else {
                continue;
            };
            let Attempt { answer, right } = serde_json::from_str(&attempt).unwrap();
            let mark = pose(&lesson, page, Some(answer)).unwrap().mark.unwrap();
            assert_eq!((mark.is_right, right), (true, Some(true)), "{}", page.title);
        }
    }
    assert_eq!(storage, BTreeMap::new(), "no exercise looks for these any more");
}
