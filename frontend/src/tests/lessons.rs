//! How a lesson drives the stepper and follows it, and how one is written.

use phiscope_exercises::Form;
use phiscope_exercises::course::pose;
use phiscope_link::{Answer, Tab};
use phiscope_test_files::files;

use super::visitor::{Visitor, chain};
use crate::state::course::{AuthorMsg, CourseMsg, OpenLesson};
use crate::state::document::HandMsg;
use crate::state::playback::Move;
use crate::state::{Command, Msg};

/// Its pages show the steps 0, 1 and 3 of a chain. The second one has `exercise`.
fn three_pages(exercise: &str) -> Visitor {
    let show = |step| format!("```toml show\nstep = '{step}'\n```\n");
    let (program, first, last) = (chain("f"), show("merge-blocks@%b"), show("end"));
    Visitor::at_lesson(&format!(
        "# Chain\nRead this.\n```llvm program\n{program}```\n## First\n{first}{exercise}## Last\n{last}"
    ))
}

impl Visitor {
    fn open(&self) -> &OpenLesson {
        self.state.open_lesson().unwrap()
    }

    fn turn(&mut self, page: usize) {
        self.send(Msg::Course(CourseMsg::Turn(page)));
    }
}

/// Whether a student can give `answer` with the controls of `form`.
fn offers(form: &Form, answer: &Answer) -> bool {
    match (form, answer) {
        (Form::Blocks(all), Answer::Blocks(picked)) => {
            picked.iter().all(|picked| all.iter().any(|(_, name)| name == picked))
        }
        (Form::Entries { preds, values }, Answer::Entries(entries)) => {
            entries.iter().all(|(pred, value)| preds.contains(pred) && values.contains(value))
        }
        (Form::Rule { rules, places }, Answer::Rule { rule, place }) => {
            rules.iter().any(|(id, _)| id == rule) && places.iter().any(|(_, name)| name == place)
        }
        (Form::Choice(options), Answer::Choice(option)) => {
            options.iter().any(|(key, _)| key == option)
        }
        (Form::Sets { sets, facts }, Answer::Sets(given)) => given.iter().all(|(key, ticked)| {
            sets.iter().any(|set| set.key == *key)
                && ticked.iter().all(|key| facts.iter().any(|fact| fact.key == *key))
        }),
        (Form::Value(_), Answer::Value(_))
        | (Form::Function(_), Answer::Function(_))
        | (Form::Steps(_), Answer::Steps(_)) => true,
        _ => false,
    }
}

#[test]
fn every_built_in_lesson_can_be_finished() {
    for file in files("lessons/*.md") {
        let answers = &files(&format!("tests/answers/{}.json", file.stem()))[0].text;
        let mut answers = serde_json::from_str::<Vec<Answer>>(answers).unwrap().into_iter();
        let mut visitor = Visitor::at_lesson(&file.text);
        let lesson = visitor.open().lesson.clone().unwrap();
        for (index, page) in lesson.pages.iter().enumerate() {
            let title = &page.title;
            visitor.turn(index);
            assert!(
                visitor.state.playback.settled().is_some() && !visitor.state.is_astray(),
                "{title}"
            );
            assert_eq!((visitor.open().page, visitor.notice()), (index, ""), "{title}");
            let walkthrough = visitor.state.tools.walkthrough.as_ref().map(|open| &open.place);
            assert_eq!(walkthrough, page.place.walkthrough.as_ref(), "{title}");
            if page.exercise.is_none() {
                continue;
            }
            let mut answer = answers.next().unwrap();
            if let Answer::Steps(steps) = answer {
                assert_eq!(visitor.state.tools.shown_tab(), Some(Tab::ByHand), "{title}");
                let start = visitor.step();
                steps.into_iter().for_each(|step| visitor.send(Msg::Hand(HandMsg::Apply(step))));
                answer =
                    Answer::Steps(visitor.player().outline.steps_by_hand_after(start).to_vec());
            }
            let posed = pose(&lesson, page, Some(answer.clone())).unwrap();
            assert!(
                offers(&posed.question.form, &answer) && posed.mark.unwrap().is_right,
                "{title}"
            );
        }
    }
}

#[test]
fn the_stepper_turns_the_page_but_not_away_from_an_open_question() {
    let mut visitor = three_pages("```toml exercise\nkind = 'next-rule'\n```\n");
    visitor.go(Move::Next);
    assert_eq!((visitor.open().page, visitor.step()), (1, 1));
    visitor.go(Move::Last);
    assert!(visitor.open().page == 1 && visitor.state.is_astray());

    visitor.browser.is_solved.set(true);
    visitor.go(Move::Previous);
    visitor.go(Move::Next);
    assert_eq!(visitor.open().page, 2);
}

#[test]
fn a_clicker_goes_through_both_the_steps_and_the_pages() {
    let mut visitor = three_pages("");
    let mut click = |movement| {
        visitor.send(Msg::Command(Command::Click(movement)));
        (visitor.open().page, visitor.step())
    };
    assert_eq!([Move::Next; 4].map(&mut click), [(1, 1), (1, 2), (2, 3), (3, 3)]);
    assert_eq!([Move::Previous; 4].map(&mut click), [(2, 3), (1, 2), (1, 1), (0, 0)]);
}

#[test]
fn page_up_undoes_each_page_down_in_every_built_in_lesson() {
    let place = |visitor: &Visitor| {
        (visitor.open().page, visitor.step(), visitor.player().shows_spotlight())
    };
    let mut spotlights = 0;
    for file in files("lessons/*.md") {
        for presents in [false, true] {
            let mut visitor = Visitor::at_lesson(&file.text);
            visitor.send(Msg::Command(Command::Present(presents)));
            let end = visitor.open().lesson.as_ref().unwrap().pages.len();
            let mut places = Vec::new();
            while visitor.open().page < end {
                places.push(place(&visitor));
                assert!(places.len() < 200, "{} never ends", file.stem());
                visitor.send(Msg::Command(Command::Click(Move::Next)));
            }
            spotlights += places.iter().filter(|(.., is_held)| *is_held).count();
            for earlier in places.into_iter().rev() {
                visitor.send(Msg::Command(Command::Click(Move::Previous)));
                assert_eq!(place(&visitor), earlier, "{}", file.stem());
            }
        }
    }
    assert!(spotlights > 0);
}

#[test]
fn a_clicker_does_not_play_the_steps_that_answer_an_exercise() {
    let mut visitor = three_pages("```toml exercise\nkind = 'next-rule'\n```\n");
    visitor.turn(1);
    visitor.send(Msg::Command(Command::Click(Move::Next)));
    assert_eq!((visitor.open().page, visitor.step()), (2, 3));
}

#[test]
fn presenting_puts_the_presenters_own_work_away_and_gives_it_back() {
    let mut visitor = three_pages("```toml exercise\nkind = 'next-rule'\n```\n");
    visitor.turn(1);
    visitor.try_out(|trial| trial.rewrite = Some("mine".into()));
    visitor.send(Msg::Command(Command::ToggleSource));
    visitor.send(Msg::Command(Command::Present(true)));
    assert!(visitor.open().is_presented && !visitor.state.window.is_source_in_view());
    assert_eq!((visitor.open().page, &visitor.document().place.trial.rewrite), (1, &None));

    visitor.try_out(|trial| trial.rewrite = Some("for the class".into()));
    visitor.send(Msg::Command(Command::Present(false)));
    assert!(!visitor.open().is_presented && visitor.state.window.is_source_in_view());
    assert_eq!(visitor.document().place.trial.rewrite.as_deref(), Some("mine"));
}

#[test]
fn a_page_that_asks_nothing_keeps_its_steps_by_hand_for_redo() {
    let mut visitor = three_pages("");
    visitor.merge(&["d", "c"]);
    visitor.turn(1);
    assert!(visitor.note().starts_with("Page 1 keeps your 2 steps by hand"));
    assert!(visitor.steps_by_hand().is_empty());
    visitor.turn(0);
    visitor.send(Msg::Hand(HandMsg::Redo));
    assert_eq!(visitor.steps_by_hand(), ["%d", "%c"]);
}

#[test]
fn an_edit_made_during_a_lesson_is_kept_when_the_page_is_turned() {
    let mut visitor = three_pages("");
    visitor.paste("int mine(void) { return 1; }");
    visitor.turn(1);
    assert!(visitor.function() == "f" && visitor.notice().contains("kept under Open"));
    assert_eq!(visitor.draft_texts(), ["int mine(void) { return 1; }"]);
    visitor.go_back();
    assert_eq!(visitor.function(), "mine");
}

#[test]
fn a_fix_in_the_source_reaches_the_lesson_that_is_being_written_and_another_program_does_not() {
    let mut written = Visitor::at_example("loop");
    written.paste(&chain("f"));
    written.send(AuthorMsg::Start);
    let mut copied = three_pages("");
    copied.send(AuthorMsg::Edit);
    for mut visitor in [written, copied] {
        visitor.type_over("@f", "@fixed");
        visitor.paste("int another(void) { return 0; }");
        assert_eq!(visitor.function(), "another");
        let [saved] = Vec::from_iter(visitor.lesson_drafts.values().cloned()).try_into().unwrap();
        assert!(saved.contains("@fixed") && !saved.contains("another"));
        visitor.send(AuthorMsg::Preview(1));
        assert_eq!((visitor.function(), visitor.open().is_editing), ("fixed", false));
    }
}

#[test]
fn a_paste_over_all_of_a_lesson_that_is_being_written_keeps_its_draft() {
    let mut visitor = three_pages("");
    visitor.send(AuthorMsg::Edit);
    let mine = format!("{}My words\n", visitor.open().text);
    visitor.send(AuthorMsg::Rewrite(mine.clone()));
    visitor.send(AuthorMsg::Rewrite("Another text".into()));
    assert!(visitor.note().contains("kept as a draft under Lessons"));
    assert_eq!(
        Vec::from_iter(visitor.lesson_drafts.values().map(|text| &**text)),
        [&mine, "Another text"]
    );
}

#[test]
fn a_preview_waits_until_the_latest_text_has_been_read() {
    let mut visitor = three_pages("");
    visitor.send(AuthorMsg::Edit);
    visitor.is_worker_busy = true;
    let text = format!("{}## Added\n", visitor.open().text);
    visitor.send(AuthorMsg::Rewrite(text.clone()));
    visitor.send(AuthorMsg::Preview(text.lines().count()));
    assert!(visitor.open().is_editing);
    visitor.wait();
    assert_eq!((visitor.open().is_editing, visitor.open().page), (false, 3));
}
