//! A page's exercise: its question, the answer so far, and the mark.

use std::rc::Rc;

use phiscope_lab::exercises::{Form, Mark, Posed, Question};
use phiscope_lesson::Lesson;
use phiscope_link::{Answer, HandStep};
use phiscope_session::Piece;
use web_sys::Element;
use yew::prelude::*;

use super::progress::{self, Attempt};
use super::prose::with_code;
use super::work::pose;
use super::{Course, Pointing, forms};
use crate::app::{CourseMsg, Msg};
use crate::components::Icon;
use crate::panels::Bench;
use crate::waiting::use_outcome;

const NOT_SAVED: &str = "The browser would not store your answers, so they will not survive a \
                         reload. Hand them in from the lesson's last page before you leave.";

/// Under a mark that is scrolled into view, in pixels.
const MARGIN: f64 = 28.0;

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
    let posing = |(lab, lesson, page, answer): (_, Rc<Lesson>, usize, _)| async move {
        pose(&lab, &lesson, &lesson.pages[page], answer).await
    };
    let posed = use_outcome((bench.lab.clone(), lesson.clone(), page, None), posing);
    let marked =
        use_outcome((bench.lab.clone(), lesson.clone(), page, (*submitted).clone()), posing);

    let set = posed.as_deref().and_then(|it| it.as_ref().ok());
    // Steps by hand are made in the stepper, and count as soon as there are any.
    let by_hand =
        set.filter(|it| it.question.form == Form::Steps && *is_on_program && !is_handed_in);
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
    use_effect_with(attempt, {
        let (course, lesson, send) = (course.clone(), lesson.clone(), bench.send.clone());
        move |attempt| {
            let Some(attempt) = attempt else { return };
            let is_stored = progress::keep_attempt(&lesson, page, attempt);
            progress::keep_standing(&course);
            send.emit(if is_stored {
                Msg::Course(CourseMsg::Answered)
            } else {
                Msg::Notify(Some(NOT_SAVED.into()))
            });
        }
    });

    let on_change = use_callback(typed.setter(), |answer, typed| typed.set(Some(answer)));
    let is_solved = mark.is_some_and(|it| it.is_right);
    let asked = set.map(|it| it.question.clone()).zip(answer.clone()).filter(|_| *is_on_program);
    use_effect_with((asked, is_solved), {
        let (send, on_change) = (bench.send.clone(), (!is_handed_in).then(|| on_change.clone()));
        move |(asked, is_solved)| {
            let pointing =
                asked.as_ref().map(|(it, answer)| pointing(it, answer, on_change, *is_solved));
            send.emit(Msg::Course(CourseMsg::Point(pointing.unwrap_or_default())));
            move || send.emit(Msg::Course(CourseMsg::Point(Pointing::default())))
        }
    });

    // A mark can come below the fold. One that was there on arrival must not hide the page's text.
    let (feedback, was_asked_for) = (use_node_ref(), use_mut_ref(|| false));
    use_effect_with((mark.cloned(), feedback.clone()), {
        let was_asked_for = was_asked_for.clone();
        move |(mark, feedback)| {
            if mark.is_some() && was_asked_for.take() {
                feedback.cast::<Element>().inspect(reveal);
            }
        }
    });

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
            was_asked_for.replace(true);
            typed.set(Some(answer.clone()));
            submitted.set(Some(answer.clone()));
        }
    };
    let is_here = *is_on_program && (bench.step == *step || by_hand.is_some());
    // The ids in a sentence are those of the page's program.
    let sentence = |pieces: &[Piece]| match is_on_program {
        true => bench.sentence(pieces),
        false => plain(pieces),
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
                if question.form == Form::Steps && !is_handed_in {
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
                    { verdict(mark, match question.form {
                        Form::Choice(_) => plain(&mark.reason),
                        _ => sentence(&mark.reason),
                    }) }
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

/// Scrolls the lesson alone, where `scrollIntoView` would also move a page that embeds it.
fn reveal(element: &Element) {
    let Ok(Some(body)) = element.closest(".lesson-body") else { return };
    let [part, view] = [element, &body].map(Element::get_bounding_client_rect);
    let hidden = (part.bottom() - view.bottom() + MARGIN).min(part.top() - view.top());
    body.set_scroll_top(body.scroll_top() + hidden.max(0.0) as i32);
}

/// The steps after `start` up to the one on show, if all were made by hand.
fn steps_since(Bench { outline, step, .. }: &Bench, start: usize) -> Option<Vec<HandStep>> {
    let mut steps = outline.script_until(*step).steps;
    let earlier = steps.len().checked_sub(step.checked_sub(start)?)?;
    (start + 1..=*step).all(|it| outline.is_by_hand(it)).then(|| steps.split_off(earlier))
}

fn pointing(
    question: &Question,
    answer: &Answer,
    on_change: Option<Callback<Answer>>,
    is_solved: bool,
) -> Pointing {
    let picked = forms::picked_in_graph(&question.form, answer);
    let (blocks, so_far) = (forms::clickable(&question.form), answer.clone());
    let on_pick = on_change.filter(|_| !blocks.is_empty()).map(|on_change| {
        on_change.filter_reform(move |block| {
            Some(forms::clicked(so_far.clone(), &blocks.iter().find(|it| it.0 == block)?.1))
        })
    });
    Pointing {
        annotations: picked.chain(question.annotations.iter().cloned()).collect(),
        on_pick: on_pick.map(|it| Callback::from(move |block| _ = it.emit(block))),
        hides_next_steps: !is_solved,
    }
}

pub fn word(mark: &Mark) -> &'static str {
    if mark.is_right { "right" } else { "wrong" }
}

pub fn verdict(mark: &Mark, reason: Html) -> Html {
    let (icon, lead) =
        if mark.is_right { (Icon::Check, "Right. ") } else { (Icon::Close, "Not right. ") };
    html! { <p class={classes!("mark", word(mark))}>{ icon }<span><strong>{ lead }</strong>{ reason }</span></p> }
}

/// A sentence whose names light nothing up.
pub fn plain(pieces: &[Piece]) -> Html {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => with_code(text),
        Piece::Code(text, _) => html! { <code>{ text }</code> },
    };
    pieces.iter().map(piece).collect()
}
