//! A page's exercise: its question, the answer so far, and the mark.

use std::rc::Rc;

use phiscope_exercises::Posed;
use phiscope_lesson::{Exercise, Lesson};
use phiscope_link::{Answer, Settings};
use phiscope_session::Piece;
use yew::prelude::*;

use super::forms;
use super::mark::{use_reveal, verdict, word};
use super::pointing::use_pointing;
use super::saved_attempt::use_saved_attempt;
use crate::state::Msg;
use crate::state::course::{CourseMsg, OpenLesson, step_of_page};
use crate::state::document::HandMsg;
use crate::state::playback::Arrival;
use crate::storage::progress::{self, Attempt};
use crate::ui::controls::plain_sentence;
use crate::ui::outcome::use_outcome;
use crate::ui::panels::PanelContext;
use crate::ui::retry::TryAgain;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub open: OpenLesson,
    pub lesson: Rc<Lesson>,
    pub panel: PanelContext,
    /// Whether the graph is that of the page's program and settings, at whatever step.
    pub is_on_program: bool,
    /// Why the trace on show was made. `None` while it is not yet the document's.
    pub arrival: Option<Arrival>,
    pub explanation: Html,
}

/// One is made for each page, so that no answer strays to another.
#[component]
pub fn ExercisePanel(props: &Props) -> Html {
    let Props { open, lesson, panel, is_on_program, arrival, .. } = props;
    let (page, is_handed_in) = (open.page, open.hand_in.is_some());
    let typed = use_state_eq(|| progress::answer(open, lesson, page));
    let submitted = use_state_eq(|| {
        let was_marked = progress::attempt(open, lesson, page).is_some_and(|it| it.right.is_some());
        (*typed).clone().filter(|_| is_handed_in || was_marked)
    });
    let examiner = panel.workers.examiner.clone();
    let posing = move |(lesson, settings, answer): (Rc<Lesson>, _, _)| async move {
        examiner.pose(&lesson, &lesson.pages[page], settings, answer).await
    };
    // Apart, so that the question stays if marking is slow or fails.
    let settings = Settings::default().in_notation(Some(panel.scene().notation));
    let posed = use_outcome(Some((lesson.clone(), settings, None)), posing.clone());
    let marked =
        use_outcome((*submitted).clone().map(|it| (lesson.clone(), settings, Some(it))), posing);

    let set = posed.as_deref().and_then(|it| it.as_ref().ok());
    // Steps by hand are made in the stepper, and count as soon as there are any. The stepper works
    // before the checker has downloaded, so restoring and storing them must not wait for `set`.
    let takes_steps =
        !is_handed_in && matches!(lesson.pages[page].exercise, Some(Exercise::Smallest { .. }));
    let start = step_of_page(&panel.outline, &lesson.pages[page])
        .filter(|_| takes_steps && *is_on_program && arrival.is_some());
    let on_graph = start.map(|start| panel.outline.steps_by_hand_after(start).to_vec());
    let is_untouched = panel.input.recipe.by_hand == lesson.pages[page].recipe.by_hand;
    // Steps that came with a link or from the history do not replace an answer.
    let is_answer = arrival.is_some_and(Arrival::is_by_hand) || (typed.is_none() && !is_untouched);
    let made = on_graph.clone().filter(|_| is_answer).map(Answer::Steps);
    let given = made.clone().or((*typed).clone());
    use_effect_with(made, {
        let typed = typed.setter();
        move |made| _ = made.clone().map(|made| typed.set(Some(made)))
    });
    // On turning back to the page, the graph is as the answer left it.
    let to_restore = match (start, &given) {
        (Some(start), Some(Answer::Steps(steps)))
            if is_untouched && !is_answer && panel.step == start =>
        {
            Some((start, steps.clone())).filter(|_| !steps.is_empty())
        }
        _ => None,
    };
    use_effect_with(to_restore, {
        let restore = panel.send.reform(|(start, steps)| Msg::Hand(HandMsg::Restore(start, steps)));
        move |to_restore| _ = to_restore.clone().map(|steps| restore.emit(steps))
    });

    let answer = set.map(|posed| forms::or_blank(&posed.question.form, given.clone()));
    let is_submitted = submitted.is_some() && (is_handed_in || *submitted == answer);
    let last_mark = marked.as_deref().and_then(|it| it.as_ref().ok()?.mark.as_ref());
    let outcome = marked.as_deref().filter(|_| is_submitted);
    let mark = last_mark.filter(|_| is_submitted);

    let kept = given.filter(|_| (set.is_some() || takes_steps) && !is_handed_in);
    let attempt = kept.and_then(|answer| match submitted.as_ref() == Some(&answer) {
        true => last_mark.map(|mark| Attempt { answer, right: Some(mark.is_right) }),
        false => Some(Attempt { answer, right: None }),
    });
    use_saved_attempt(attempt, open, lesson, &panel.send);

    let on_change = use_callback(typed.setter(), |answer, typed| typed.set(Some(answer)));
    let is_solved = mark.is_some_and(|it| it.is_right);
    let mut question = set.map(|it| it.question.clone());
    if let Some((question, mark)) = question.as_mut().zip(mark)
        && !mark.annotations.is_empty()
    {
        question.annotations.clone_from(&mark.annotations);
    }
    let asked = question.zip(answer.clone()).filter(|_| *is_on_program);
    use_pointing(asked, (!is_handed_in).then(|| on_change.clone()), is_solved, &panel.send);
    let feedback = use_node_ref();
    let await_mark = use_reveal(mark.cloned(), &feedback);

    let (Posed { step, question, names, .. }, answer) = match (posed.as_deref(), answer) {
        (Some(Ok(posed)), Some(answer)) => (posed, answer),
        (Some(Err(why)), _) => {
            return html! {
                <>
                    <p class="complaint" role="alert">{ "This exercise cannot be used: " }{ why }</p>
                    <TryAgain />
                </>
            };
        }
        _ => return html! { <p class="hint" aria-busy="true">{ "Preparing the exercise…" }</p> },
    };
    // A click and not a submit, which a sandboxed frame would block. Enter in a field clicks too.
    let check = {
        let (typed, submitted, answer) = (typed.setter(), submitted.setter(), answer.clone());
        move |event: MouseEvent| {
            event.prevent_default();
            await_mark.emit(());
            typed.set(Some(answer.clone()));
            submitted.set(Some(answer.clone()));
        }
    };
    let is_here =
        *is_on_program && (panel.step == *step || on_graph.is_some_and(|steps| !steps.is_empty()));
    // The ids in a sentence are those of the page's program.
    let sentence = |pieces: &[Piece]| match is_on_program {
        true => panel.sentence(pieces),
        false => plain_sentence(pieces),
    };
    html! {
        <form class="exercise" data-mark={mark.map(word)}>
            <fieldset disabled={is_handed_in}>
                <legend>{ sentence(&question.prompt) }</legend>
                { forms::controls(&question.form, names, &answer, &on_change) }
            </fieldset>
            <div class="actions">
                if !is_handed_in {
                    <button class="action main" disabled={!forms::is_filled_in(&answer)} onclick={check}>{ "Check my answer" }</button>
                }
                if takes_steps {
                    <button type="button" class="action to-tabs" onclick={panel.send.reform(|_| Msg::Course(CourseMsg::Fold))}>
                        { "Open By hand" }
                    </button>
                }
                if !is_here {
                    <button type="button" class="link" onclick={panel.send.reform(move |_| Msg::Course(CourseMsg::Turn(page)))}>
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
                    <TryAgain />
                } else if is_submitted {
                    <p class="hint" aria-busy="true">{ "Checking…" }</p>
                } else if is_handed_in {
                    <p class="hint">{ "Not answered." }</p>
                }
            </div>
        </form>
    }
}
