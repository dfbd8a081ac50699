//! The questions that walkthroughs ask about their next move.

use phiscope_exercises::course::{open_page, pose};
use phiscope_exercises::{ExerciseQuestion, Form, Pose, Posed, Practice, Proposal};
use phiscope_lesson::write::{self, NewPage};
use phiscope_lesson::{Exercise, Lesson, read};
use phiscope_link::{Answer, Place};
use phiscope_session::questions::Ask;
use phiscope_session::walkthroughs::Walkthrough;
use phiscope_session::{Piece, Request, Response, Session, decode};
use phiscope_test_files::files;

const DEAD: &str = "int f(int a, int b) { int dead = a * b; int sum = a + b; return sum - 1; }";

fn lesson(program: &str, show: &str, exercise: &str) -> Lesson {
    let text =
        format!("# T\n```c program\n{program}\n```\n{exercise}\n```toml show\n{show}\n```\n");
    read(&text).unwrap()
}

fn at_move(moves: usize) -> Lesson {
    let show = format!(
        "passes = 'mem2reg,adce'\nstep = 'end'\noverlay = 'walkthrough'\nwalkthrough = 'adce'\n\
         moves = {moves}"
    );
    lesson(DEAD, &show, "```toml exercise\nkind = 'next-move'\n```")
}

fn ask<Q: Ask<ExerciseQuestion>>(session: &mut Session, question: Q) -> Q::Answer {
    match phiscope_exercises::answer(session, Request::Ask(0, question.into())) {
        Response::Answer(Some(answer)) => decode(&answer).unwrap(),
        other => panic!("{other:?}"),
    }
}

fn options(posed: Posed) -> Vec<(String, String)> {
    let Form::Choice(options) = posed.question.form else { panic!("{:?}", posed.question) };
    options
}

#[test]
fn only_the_next_move_is_right() {
    let lesson = at_move(2);
    let posed = pose(&lesson, &lesson.pages[0], None).unwrap();
    assert_eq!(
        Piece::plain(&posed.question.prompt),
        "%sub is taken off the worklist. Which of these instructions does it mark?"
    );
    assert_eq!(Vec::from_iter(options(posed).into_iter().map(|(key, _)| key)), ["%mul", "%add"]);
    for (chosen, is_right, cause) in [
        ("%add", true, "Mark %add, because %sub is live"),
        ("%mul", false, "Mark %add, because %sub is live"),
        ("%other", false, "Pick one"),
    ] {
        let answer = Some(Answer::Choice(chosen.into()));
        let mark = pose(&lesson, &lesson.pages[0], answer).unwrap().mark.unwrap();
        let reason = Piece::plain(&mark.reason);
        assert!(mark.is_right == is_right && reason.contains(cause), "{chosen}: {reason}");
    }
}

#[test]
fn an_author_is_told_where_the_questions_are() {
    let lesson = at_move(4);
    let fault = pose(&lesson, &lesson.pages[0], None).unwrap_err();
    assert_eq!(fault, "there is no question after move 4; the nearest is 2");
    let text = format!("# T\n```c program\n{DEAD}\n```\n```toml exercise\nkind = 'next-move'\n```");
    let fault = read(&text).unwrap_err();
    assert!(fault.line == 5 && fault.message.contains("walkthrough"), "{fault}");
}

/// In every notation, a student is offered exactly one right answer, and it is stored the same.
#[test]
fn every_practice_question_has_one_answer() {
    let mut asked = std::collections::BTreeSet::new();
    for pass in phiscope_trace::PASSES {
        let programs = files(&format!("examples/rules/{}/*.ll", pass.name));
        let most = if Walkthrough::named(pass.name).is_some() { programs.len() } else { 1 };
        for program in programs.iter().take(most) {
            let [mut llvm, mut simple] = ["llvm", "simple"].map(|notation| {
                let text = format!(
                    "# T\n```llvm program\n{}\n```\n```toml show\npasses = '{}'\n\
                     notation = '{notation}'\n```",
                    program.text, pass.name
                );
                let lesson = read(&text).unwrap();
                open_page(&lesson, &lesson.pages[0]).unwrap()
            });
            for Proposal { step, exercise } in ask(&mut llvm, Practice) {
                let Exercise::NextMove(place) = &exercise else { continue };
                let [first, second] = [&mut llvm, &mut simple].map(|session| {
                    let mut pose = |answer| {
                        let (step, exercise) = (step.clone(), exercise.clone());
                        ask(session, Pose { step, exercise, answer }).unwrap()
                    };
                    let mut keys =
                        Vec::from_iter(options(pose(None)).into_iter().map(|(key, _)| key));
                    keys.retain(|key| {
                        pose(Some(Answer::Choice(key.clone()))).mark.unwrap().is_right
                    });
                    keys
                });
                assert!(first.len() == 1 && first == second, "{place:?}: {first:?}, {second:?}");
                asked.insert(place.id.clone());
            }
        }
    }
    let all = ["adce", "early-cse", "gvn", "inline", "lazy-code-motion", "lvn", "sccp", "sroa"];
    assert_eq!(Vec::from_iter(asked), all);
}

#[test]
fn a_written_page_shows_the_frame_that_it_asks_about() {
    let lesson = at_move(2);
    let page = &lesson.pages[0];
    let written = write::page(NewPage {
        title: "Next",
        text: "",
        program: Some(lesson.program_of(page)),
        recipe: &page.recipe,
        place: &Place { step: page.place.step.clone(), ..Place::at_overlay("why-not") },
        exercise: page.exercise.as_ref(),
    });
    let again = read(&format!("# T\n{written}")).unwrap();
    assert_eq!((&again.pages[0].place, &again.pages[0].exercise), (&page.place, &page.exercise));
}
