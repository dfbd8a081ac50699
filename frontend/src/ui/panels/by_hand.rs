//! Manual mode: pick one of the rewrites that apply, preview it, and apply it.

use phiscope_link::HandStep;
use phiscope_scene::{Selection, Show, Tone};
use phiscope_session::Frame;
use phiscope_session::questions::{Offer, Offers, Preview, WhatApplies};
use yew::prelude::*;

use super::{PanelContext, PanelProps, use_answer, use_overlay};
use crate::state::document::HandMsg;
use crate::state::tools::Overlay;
use crate::state::{Input, Msg};
use crate::ui::controls::diff;

/// An offer that was picked, and the trace and the step that it was made for.
type Picked = (Input, usize, HandStep);

#[component]
pub fn ByHand(PanelProps { panel }: &PanelProps) -> Html {
    let offers = use_answer(panel, Some(WhatApplies { about: panel.selection }));
    let (pick, pointed) = (use_state_eq(|| None::<Picked>), use_state_eq(|| None));
    let picked =
        pick.as_ref().filter(|(input, step, _)| (input, *step) == (&panel.input, panel.step));
    let picked = picked.map(|(.., step)| step);
    use_effect_with((panel.step, panel.selection, panel.is_shown), {
        let (pick, pointed) = (pick.setter(), pointed.setter());
        move |_| {
            pick.set(None);
            pointed.set(None);
        }
    });

    let preview = use_answer(panel, picked.cloned().map(Preview));
    let (card, transition) = match preview.fresh().map(|frame| &**frame) {
        Some(Some(Frame::Step(card, transition))) => (Some(card), Some(transition)),
        _ => (None, None),
    };
    let mut marks = offers.fresh().map_or(Vec::new(), |offers| offers.marks.clone());
    for mark in marks.iter_mut().filter(|mark| Some(mark.part) == *pointed) {
        mark.tone = Tone::Attention;
    }
    let overlay = match transition {
        Some(transition) => Overlay {
            show: Some(Show::Forward(transition.clone())),
            caption: Some("Preview: not applied yet".into()),
            ..Overlay::default()
        },
        None => Overlay { annotations: marks.into(), focus: *pointed, ..Overlay::default() },
    };
    use_overlay(panel, overlay);

    let item = |offer: &Offer| {
        let is_picked = picked == Some(&offer.step);
        let choice = (!is_picked).then(|| (panel.input.clone(), panel.step, offer.step.clone()));
        let (pick, pointed, part) = (pick.setter(), pointed.setter(), offer.part);
        let toggle = Callback::from(move |_| pick.set(choice.clone()));
        let point = Callback::from(move |part| pointed.set(part));
        let step = offer.step.clone();
        html! {
            <li class={classes!("item-card", "offer", is_picked.then_some("current"))}>
                <button
                    data-offer={offer.step.rule.clone()}
                    aria-expanded={is_picked.to_string()}
                    onclick={&toggle}
                    onpointerenter={point.reform(move |_| Some(part))}
                    onfocus={point.reform(move |_| Some(part))}
                    onblur={point.reform(|_| None)}
                    onpointerleave={point.reform(|_| None)}
                >
                    <span class="number">{ offer.number }</span>
                    <span>
                        { &offer.title }
                        if !offer.is_in_pipeline {
                            <small>{ "not in the pipeline" }</small>
                        }
                    </span>
                    <code>{ panel.scene().in_its_words(&offer.step.place) }</code>
                </button>
                if is_picked {
                    <div class="actions">
                        <button class="action main" onclick={panel.send.reform(move |_| Msg::Hand(HandMsg::Apply(step.clone())))}>
                            { "Apply" }
                        </button>
                        <button class="action" onclick={toggle}>{ "Cancel" }</button>
                    </div>
                    <p>{ panel.sentence(&offer.reason) }</p>
                    { for card.map(|card| diff(&card.diff)) }
                }
            </li>
        }
    };
    let list = |Offers { listed, left_out, .. }: &Offers| {
        html! {
            <>
                <p class="hint">{ invitation(panel, listed.len() + left_out) }</p>
                <ol class="items">{ for listed.iter().map(item) }</ol>
                if *left_out > 0 {
                    <p class="hint">{ format!("And {left_out} more. Click a block to see the rewrites for it.") }</p>
                }
            </>
        }
    };
    html! { <div class="tool">{ controls(panel) }{ skipped(panel) }{ offers.view(|offers| list(offers)) }</div> }
}

fn invitation(panel: &PanelContext, count: usize) -> Html {
    if panel.step < panel.outline.lowering_steps() {
        return "By hand is available once the source has been lowered.".into();
    }
    let applies = match count {
        0 => "No rule applies".to_owned(),
        1 => "One rewrite applies".to_owned(),
        _ => format!("{count} rewrites apply"),
    };
    let block = panel.selection.map(|it| Selection::of_block(it.block));
    let block = block.and_then(|block| block.label(panel.scene()));
    html! {
        <>
            { applies }
            if let Some(block) = &block {
                { " at " }<code>{ block }</code>
            }
            { if count == 0 { ". " } else { ". Pick one to preview it. " } }
            if block.is_some() {
                <button class="link" onclick={panel.send.reform(|_| Msg::Select(None))}>{ "Show all" }</button>
            }
        </>
    }
}

/// There is nothing to undo, and nothing to take over from, until a step is made by hand.
fn controls(PanelContext { outline, step, can_redo, send, .. }: &PanelContext) -> Html {
    let button = |label: &'static str, is_enabled: bool, message: fn() -> HandMsg| {
        let onclick = send.reform(move |_| Msg::Hand(message()));
        html! { <button class="action" disabled={!is_enabled} {onclick}>{ label }</button> }
    };
    html! {
        if !outline.script.is_empty() || *can_redo {
            <div class="actions first">
                { button("Undo", outline.is_by_hand(*step), || HandMsg::Undo) }
                { button("Redo", *can_redo, || HandMsg::Redo) }
                { button("Let the passes take over", !outline.script.is_empty(), || HandMsg::TakeOver) }
            </div>
        }
    }
}

/// The steps that an edit of the text or the pipeline has left with nothing to apply to.
fn skipped(PanelContext { outline, send, .. }: &PanelContext) -> Html {
    html! {
        if !outline.skipped.is_empty() {
            <div class="item-card skipped">
                <p>{ "These steps do not apply now. They will be restored if they apply again." }</p>
                <ul>
                    for HandStep { rule, place, .. } in &outline.skipped {
                        <li><code>{ format!("{rule} {place}") }</code></li>
                    }
                </ul>
                <button class="link" onclick={send.reform(|_| Msg::Hand(HandMsg::DropSkipped))}>{ "Discard them" }</button>
            </div>
        }
    }
}
