//! The Law tab: write a law as `@src` and `@tgt`, get a verdict on it, and run it as a rule.

use gloo::timers::callback::Timeout;
use phiscope_session::OwnLawOutline;
use yew::prelude::*;

use super::verdict::{checking, verdict};
use crate::state::playback::Move;
use crate::state::{Command, Msg};
use crate::ui::controls::{CodeBox, with_quotes};
use crate::ui::panels::{PanelContext, PanelProps};

/// An edit is kept and checked once typing has paused for this long.
const PAUSE_MS: u32 = 350;

#[component]
pub fn LawPanel(PanelProps { panel }: &PanelProps) -> Html {
    let traced = &panel.input.recipe.law;
    // What has been typed, until the document has it.
    let typed = use_state_eq(|| None::<String>);
    use_effect_with((*typed).clone(), {
        let (send, setter) = (panel.send.clone(), typed.setter());
        move |typed| {
            let keep = |law: String| {
                Timeout::new(PAUSE_MS, move || {
                    send.emit(Msg::SetLaw(Some(law)));
                    setter.set(None);
                })
            };
            let timer = typed.clone().map(keep);
            move || drop(timer)
        }
    });
    let law = (*typed).clone().or(panel.law.clone());
    let (on_edit, discard) = (typed.setter(), typed.setter());
    let discard = panel.send.reform(move |_| {
        discard.set(None);
        Msg::SetLaw(None)
    });
    html! {
        <div class="tool run">
            <header>
                <h3>{ "Your own law" }</h3>
                if law.is_some() {
                    <button class="link" onclick={discard}>{ "Discard my law" }</button>
                }
            </header>
            <CodeBox label="Your law" text={law.clone().unwrap_or(OwnLawOutline::SAMPLE.into())} on_edit={move |text| on_edit.set(Some(text))} />
            <div aria-live="polite">
                { match &panel.outline.law {
                    _ if law.is_none() => introduction(panel),
                    Some(outline) if law == *traced => outcome(outline, panel),
                    _ => checking(),
                } }
            </div>
        </div>
    }
}

fn introduction(panel: &PanelContext) -> Html {
    html! {
        <>
            <p class="hint">
                { with_quotes("A law says that `@tgt` may replace `@src`, whatever their parameters are. Edit this one. It is checked, and can then run on your function.") }
            </p>
            <button class="action" onclick={panel.send.reform(|_| Msg::SetLaw(Some(OwnLawOutline::SAMPLE.into())))}>
                { "Check this law" }
            </button>
        </>
    }
}

fn outcome(OwnLawOutline { fault, steps, pipeline }: &OwnLawOutline, panel: &PanelContext) -> Html {
    if let Some(fault) = fault {
        return html! { <p class="complaint" role="alert">{ "This is not a law yet: " }{ with_quotes(fault) }</p> };
    }
    let judgement = panel.input.law_verdict.as_deref().and_then(Option::as_ref);
    let holds = judgement.is_some_and(|judgement| judgement.upholds_law());
    let ask_why_not = panel.send.reform(|_| Msg::AskWhyNot(Some(OwnLawOutline::RULE.into())));
    let (advice, label, onclick) = match (pipeline.clone(), steps.first()) {
        (Some(pipeline), _) => (
            "The pass `own-law` applies it, and is not in the pipeline yet.".into(),
            "Add own-law",
            panel.send.reform(move |_| Msg::Retune(pipeline.clone())),
        ),
        (None, Some(&first)) => (
            match steps.len() {
                1 => format!("It applies once, at step {first}."),
                count => format!("It applies {count} times, from step {first} on."),
            },
            "Go to that step",
            panel.send.reform(move |_| Msg::Command(Command::Go(Move::To(first)))),
        ),
        (None, None) if holds => {
            ("It applies nowhere in this function.".into(), "Why not?", ask_why_not)
        }
        (None, None) => (
            "Only a proved law runs. You can still apply it at each place where it matches.".into(),
            "Show those places",
            ask_why_not,
        ),
    };
    html! {
        <>
            { for judgement.map(|judgement| verdict(judgement, None, None)) }
            <p class="hint">{ with_quotes(&advice) }</p>
            <button class="action" {onclick}>{ label }</button>
        </>
    }
}
