//! A page's exercise: its question, the answer so far, and the mark.

use std::rc::Rc;

use phiscope_lab::exercises::{Form, Posed};
use phiscope_lesson::Lesson;
use phiscope_link::{Answer, HandStep};
use phiscope_session::Piece;
use yew::prelude::*;

use super::keeping::use_keeping;
use super::mark::{use_reveal, verdict, word};
use super::pointing::use_pointing;
use super::progress::{self, Attempt};
use super::work::Examiner;
use super::{Course, forms};
use crate::app::{CourseMsg, Msg};
use crate::components::plain_sentence;
use crate::panels::Bench;
use crate::waiting::use_outcome;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub course: Course,
    pub lesson: Rc<Lesson>,
    pub bench: Bench,
    /// Whether the graph is that of the page's program and settings, at whatever step.
    pub is_on_program: bool,
    pub explanation: Html,
}

/// One is made for each page, so that no answer strays to another.
#[component]
pub fn ExercisePanel(props: &Props) -> Html {
    let Props { course, lesson, bench, is_on_program, .. } = props;
    let (page, is_handed_in) = (course.page, course.hand_in.is_some());
    let typed = use_state_eq(|| progress::answer(course, lesson, page));
    let submitted = use_state_eq(|| {
        let was_marked = progress::attempt(lesson, page).is_some_and(|it| it.right.is_some());
        (*typed).clone().filter(|_| is_handed_in || was_marked)
    });
    let examiner = Examiner { lab: bench.lab.clone(), send: bench.send.clone() };
    let posing = move |(lesson, answer): (Rc<Lesson>, _)| async move {
        examiner.pose(&lesson, &lesson.pages[page], answer).await
    };
    // Apart, so that the question stays if marking is slow or fails.
    let posed = use_outcome(Some((lesson.clone(), None)), posing.clone());
    let marked = use_outcome((*submitted).clone().map(|it| (lesson.clone(), Some(it))), posing);

    let set = posed.as_deref().and_then(|it| it.as_ref().ok());
    // Steps by hand are made in the stepper, and count as soon as there are any.
    let takes_steps =
        !is_handed_in && set.is_some_and(|it| matches!(it.question.form, Form::Steps(_)));
    let by_hand = set.filter(|_| takes_steps && *is_on_program);
    let by_hand = by_hand.and_then(|it| steps_since(bench, it.step)).filter(|it| !it.is_empty());
    let answer = set.map(|it| {
        forms::or_blank(&it.question.form, by_hand.clone().map(Answer::Steps).or((*typed).clone()))
    });
    let is_submitted = submitted.is_some() && (is_handed_in || *submitted == answer);
    let last_mark = marked.as_deref().and_then(|it| it.as_ref().ok()?.mark.as_ref());
    let outcome = marked.as_deref().filter(|_| is_submitted);
    let mark = last_mark.filter(|_| is_submitted);

    // Stepping back through checked steps, to look at them, must not replace them.
    let unchecked_steps = by_hand.clone().filter(|_| submitted.is_none()).map(Answer::Steps);
    let kept = unchecked_steps.or((*typed).clone()).filter(|_| set.is_some() && !is_handed_in);
    let attempt = kept.and_then(|answer| match submitted.as_ref() == Some(&answer) {
        true => last_mark.map(|mark| Attempt { answer, right: Some(mark.is_right) }),
        false => Some(Attempt { answer, right: None }),
    });
    use_keeping(attempt, course, lesson, &bench.send);

    let on_change = use_callback(typed.setter(), |answer, typed| typed.set(Some(answer)));
    let is_solved = mark.is_some_and(|it| it.is_right);
    let asked = set.map(|it| it.question.clone()).zip(answer.clone()).filter(|_| *is_on_program);
    use_pointing(asked, (!is_handed_in).then(|| on_change.clone()), is_solved, &bench.send);
    let feedback = use_node_ref();
    let await_mark = use_reveal(mark.cloned(), &feedback);

    let (Posed { step, question, .. }, answer) = match (posed.as_deref(), answer) {
        (Some(Ok(posed)), Some(answer)) => (posed, answer),
        (Some(Err(why)), _) => {
            return html! { <p class="complaint" role="alert">{ "This exercise cannot be set: " }{ why }</p> };
        }
        _ => return html! { <p class="hint" aria-busy="true">{ "Setting the exercise…" }</p> },
    };
    let onsubmit = {
        let (typed, submitted, answer) = (typed.setter(), submitted.setter(), answer.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            await_mark.emit(());
            typed.set(Some(answer.clone()));
            submitted.set(Some(answer.clone()));
        }
    };
    let is_here = *is_on_program && (bench.step == *step || by_hand.is_some());
    // The ids in a sentence are those of the page's program.
    let sentence = |pieces: &[Piece]| match is_on_program {
        true => bench.sentence(pieces),
        false => plain_sentence(pieces),
    };
    html! {
        <form class="exercise" {onsubmit} data-mark={mark.map(word)}>
            <fieldset disabled={is_handed_in}>
                <legend>{ sentence(&question.prompt) }</legend>
                { forms::controls(&question.form, &answer, &on_change) }
            </fieldset>
            <div class="actions">
                if !is_handed_in {
                    <button class="action main" disabled={!forms::is_filled_in(&answer)}>{ "Check my answer" }</button>
                }
                if takes_steps {
                    <button type="button" class="action to-tabs" onclick={bench.send.reform(|_| Msg::Course(CourseMsg::Fold))}>
                        { "Open By hand" }
                    </button>
                }
                if !is_here {
                    <button type="button" class="link" onclick={bench.send.reform(move |_| Msg::Course(CourseMsg::Turn(page)))}>
                        { "Back to the question’s graph" }
                    </button>
                }
            </div>
            <div role="status" ref={feedback}>
                if let Some(mark) = mark {
                    { verdict(mark, sentence(&mark.reason)) }
                    if is_solved {
                        { props.explanation.clone() }
                    }
                } else if let Some(Err(why)) = outcome {
                    <p class="complaint">{ "This could not be marked: " }{ why }</p>
                } else if is_submitted {
                    <p class="hint" aria-busy="true">{ "Checking…" }</p>
                } else if is_handed_in {
                    <p class="hint">{ "Not answered." }</p>
                }
            </div>
        </form>
    }
}

/// The steps after `start` up to the one on show, if all were made by hand.
fn steps_since(Bench { outline, step, .. }: &Bench, start: usize) -> Option<Vec<HandStep>> {
    let mut steps = outline.script_until(*step).steps;
    let earlier = steps.len().checked_sub(step.checked_sub(start)?)?;
    (start + 1..=*step).all(|it| outline.is_by_hand(it)).then(|| steps.split_off(earlier))
}
