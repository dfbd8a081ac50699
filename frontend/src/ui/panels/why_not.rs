//! The rules that nearly apply at the selection, and what stops each.

use phiscope_link::Tab;
use phiscope_scene::{Annotation, Part, Tone};
use phiscope_session::questions::{NearMiss, NearMisses, Remedy, TooEarly, WhyNot};
use yew::prelude::*;

use super::{PanelContext, PanelProps, use_answer, use_overlay};
use crate::state::playback::Move;
use crate::state::tools::Overlay;
use crate::state::{Command, Msg};
use crate::ui::checking::apply_anyway;
use crate::ui::controls::Icon;

#[component]
pub fn WhyNotPanel(PanelProps { panel }: &PanelProps) -> Html {
    let about = panel.selection.map(|selection| selection.names(panel.scene())).unwrap_or_default();
    let question = WhyNot { about, rule: panel.asked_rule.clone() };
    let answer = use_answer(panel, Some(question));
    // The nearest miss is lit until the user points at one. Only then does the camera go to it.
    let pointed = use_state_eq(|| None);
    let lit = pointed.unwrap_or(0);
    use_effect_with((panel.selection, panel.step, panel.outline.clone()), {
        let pointed = pointed.setter();
        move |_| pointed.set(None)
    });
    let miss = answer.fresh().and_then(|misses| misses.nearest.get(lit));
    let annotations = miss.map(annotations).unwrap_or_default();
    let focus = pointed.and(annotations.first()).map(|annotation| annotation.part);
    use_overlay(panel, Overlay { annotations: annotations.into(), focus, ..Overlay::default() });

    let selected = panel.selection.and_then(|selection| selection.label(panel.scene()));
    let item = |(index, miss): (usize, &NearMiss)| {
        let setter = pointed.setter();
        let light = Callback::from(move |()| setter.set(Some(index)));
        html! {
            <li
                class={classes!("item-card", (index == lit).then_some("current"))}
                data-miss={miss.step.rule.clone()}
                tabindex="0"
                onpointerenter={light.reform(|_| ())}
                onfocusin={light.reform(|_| ())}
            >
                { near_miss(miss, panel) }
            </li>
        }
    };
    let list = |NearMisses { nearest, left_out, too_early }: &NearMisses| {
        html! {
            <>
                if let Some(too_early) = too_early {
                    { where_to_look(too_early, panel) }
                }
                <ol class="items">{ for nearest.iter().enumerate().map(item) }</ol>
                if panel.step < panel.outline.lowering_steps() {
                    <p class="hint">{ "Why not is available once the source has been lowered." }</p>
                } else if nearest.is_empty() {
                    <p class="hint">{ "No rule comes close to applying here." }</p>
                } else if *left_out > 0 {
                    <p class="hint">{ format!("And {left_out} more, which are obvious or further from applying.") }</p>
                }
            </>
        }
    };
    html! {
        <div class="tool">
            if let Some(name) = selected {
                <header>
                    <h3>{ "Near misses at " }<code>{ name }</code></h3>
                    <button class="link" onclick={panel.send.reform(|_| Msg::Select(None))}>
                        { "Show all" }
                    </button>
                </header>
                if panel.selected_phi().is_some() {
                    <div class="actions">
                        <button class="action" onclick={panel.send.reform(|_| Msg::ShowTab(Tab::Explore))}>
                            { "Why is this phi here?" }
                        </button>
                    </div>
                }
            } else if let Some(rule) = &panel.asked_rule {
                <header>
                    <h3>{ "What stops " }<code>{ rule }</code></h3>
                    <button class="link" onclick={panel.send.reform(|_| Msg::AskWhyNot(None))}>
                        { "Show all" }
                    </button>
                </header>
            } else {
                <p class="hint">{ "These rules almost apply. Click an instruction, or the name of a block, to see only its rules." }</p>
            }
            { answer.view(|misses| list(misses)) }
        </div>
    }
}

fn where_to_look(TooEarly { advice, steps, remedy }: &TooEarly, panel: &PanelContext) -> Html {
    let go = |&(ref label, step): &(String, usize)| {
        let onclick = panel.send.reform(move |_| Msg::Command(Command::Go(Move::To(step))));
        html! { <button class="action" {onclick}>{ label }</button> }
    };
    html! {
        <div class="where-to-look">
            <p>{ advice }</p>
            <div class="actions">
                { for steps.iter().map(go) }
                { remedy_button(remedy.as_ref(), panel) }
            </div>
        </div>
    }
}

fn remedy_button(remedy: Option<&Remedy>, panel: &PanelContext) -> Html {
    let Some(Remedy { label, pipeline }) = remedy.cloned() else { return Html::default() };
    let onclick = panel.send.reform(move |_| Msg::Retune(pipeline.clone()));
    html! { <button class="action" {onclick}>{ label }</button> }
}

fn near_miss(miss: &NearMiss, panel: &PanelContext) -> Html {
    // As in the graph, red is for a rewrite that would be wrong. Any other waits for a setting,
    // or just for its turn.
    let icon = if miss.is_illegal { Icon::Close } else { Icon::Pause };
    let rule = miss.step.rule.clone();
    let show_rule = panel.send.reform(move |_| Msg::ShowRule(Some(rule.clone())));
    html! {
        <>
            <h3>
                <button class="link" title="Open this rule in the gallery" onclick={show_rule}>{ &miss.title }</button>
                <code>{ panel.scene().in_its_words(&miss.step.place) }</code>
            </h3>
            <ul class={classes!("conditions", if miss.is_illegal { "failed" } else { "harmless" })}>
                for obstacle in &miss.obstacles {
                    <li>{ icon }<span>{ panel.sentence(obstacle) }</span></li>
                }
            </ul>
            <div class="actions">
                { remedy_button(miss.remedy.as_ref(), panel) }
                if miss.is_illegal && miss.step.forced {
                    { apply_anyway(panel, &miss.step) }
                }
                if miss.is_illegal {
                    <small>{ "It could change what the program does." }</small>
                }
            </div>
        </>
    }
}

/// Outlines the culprits, and labels the first if the rewrite would be wrong.
fn annotations(miss: &NearMiss) -> Vec<Annotation> {
    let (mut parts, blocks): (Vec<Part>, Vec<Part>) = (miss.culprits.iter())
        .filter_map(|&name| Part::of(name))
        .partition(|part| matches!(part, Part::Row(_)));
    // A sentence that names an instruction names its block only to say where it is.
    if parts.is_empty() {
        parts = if blocks.is_empty() { Vec::from_iter(Part::of(miss.block)) } else { blocks };
    }
    let (tone, label) = if miss.is_illegal { (Tone::Bad, "unsafe") } else { (Tone::Attention, "") };
    let distinct = parts.iter().enumerate().filter(|&(at, part)| !parts[..at].contains(part));
    let mark = |(at, part): (usize, &Part)| match at {
        0 => part.labelled(tone, label),
        _ => part.toned(tone),
    };
    distinct.map(mark).collect()
}
