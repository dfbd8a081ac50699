//! A frame of a walkthrough, which takes the place of the step card and the tabs.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::window;
use phiscope_link::WalkthroughPlace;
use phiscope_scene::Show;
use phiscope_session::questions::{Switch, WalkthroughAt, WalkthroughFrame};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::explore::legend;
use super::table::table;
use super::{PanelContext, use_answer};
use crate::state::Msg;
use crate::state::tools::{Overlay, WalkthroughMsg};
use crate::ui::controls::focus::use_focus_return;
use crate::ui::controls::{Icon, concept, lattice};
use crate::ui::keys;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub panel: PanelContext,
    pub place: WalkthroughPlace,
    /// Changes when a walkthrough is entered, which clears the graph.
    pub entry: u32,
    /// A lesson leaves no room for a lattice beside the graph.
    pub is_cramped: bool,
}

#[component]
pub fn Walkthrough(Props { panel, place, entry, is_cramped }: &Props) -> Html {
    let answer =
        use_answer(panel, Some(WalkthroughAt { place: place.clone(), why: panel.why.clone() }));
    let shown = use_mut_ref(|| None::<(WalkthroughFrame, Overlay)>);
    let fresh = answer.fresh().and_then(|it| Option::as_ref(it));
    let mut arrival = None;
    if let Some(now) = fresh {
        let mut shown = shown.borrow_mut();
        let before =
            shown.as_ref().map(|(before, _)| before).filter(|before| before.variant == now.variant);
        if before.is_none_or(|before| before.frame != now.frame || before.findings != now.findings)
        {
            *shown = Some((now.clone(), overlay(before, now)));
        }
        let is_at_rest =
            |(_, overlay): &(_, Overlay)| matches!(overlay.show, None | Some(Show::Rest(_)));
        arrival = Some((now.frame, now.last, !shown.as_ref().is_some_and(is_at_rest)));
    }
    let overlay = shown.borrow().as_ref().map(|(_, overlay)| overlay.clone()).unwrap_or_default();
    use_effect_with((overlay, *entry, panel.send.clone()), |(overlay, _, send)| {
        send.emit(Msg::Overlay(None, overlay.clone()));
    });
    use_effect_with((arrival, *entry, panel.send.clone()), |(arrival, _, send)| {
        if let Some((_, last, is_moving)) = *arrival {
            send.emit(Msg::Walkthrough(WalkthroughMsg::Shown { last, is_moving }));
        }
    });

    let leave = panel.send.reform(|()| Msg::Walkthrough(WalkthroughMsg::Leave));
    let section = use_node_ref();
    use_focus_return();
    use_effect_with((), {
        let (leave, section) = (leave.clone(), section.clone());
        move |()| {
            _ = section.cast::<web_sys::HtmlElement>().map(|section| section.focus());
            let listener = on_escape(leave);
            move || drop(listener)
        }
    });
    html! {
        <section class="walk card" aria-label="Walkthrough" tabindex="0" ref={section}>
            <button class="action back" onclick={leave.reform(|_| ())}>
                { Icon::Previous }{ format!("Back to step {}", panel.step) }
            </button>
            { answer.view(|answer| match &**answer {
                Some(now) => frame_card(now, panel, *is_cramped),
                None => html! { <p class="hint">{ "This step has no walkthrough." }</p> },
            }) }
        </section>
    }
}

/// Runs before a menu or a dialog can close, since Esc is theirs while they are open.
fn on_escape(leave: Callback<()>) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&window(), "keydown", options, move |event| {
        let is_escape = event.dyn_ref().and_then(keys::unclaimed).as_deref() == Some("Escape");
        if is_escape && !keys::is_escape_taken() {
            event.prevent_default();
            leave.emit(());
        }
    })
}

/// A frame next to the one `before` is reached with its motion, and any other at once.
fn overlay(before: Option<&WalkthroughFrame>, now: &WalkthroughFrame) -> Overlay {
    let show = match before {
        Some(before) if before.frame + 1 == now.frame => now.show.clone(),
        Some(WalkthroughFrame { frame, show: Some(Show::Forward(from)), .. })
            if *frame == now.frame + 1 =>
        {
            Some(Show::Backward(from.clone()))
        }
        _ => now.show.as_ref().map(|show| Show::Rest(show.resting_scene().clone())),
    };
    let caption = Some(format!("Walkthrough of {}", now.subject).into());
    Overlay { show, caption, ..Overlay::of(&now.findings) }
}

fn frame_card(now: &WalkthroughFrame, panel: &PanelContext, is_cramped: bool) -> Html {
    let WalkthroughFrame { subject, variant, frame, last, title, reason, findings, .. } = now;
    let switch = |Switch { label, is_on, variant, frame }: Switch| {
        let choose =
            move |_| Msg::Walkthrough(WalkthroughMsg::SetVariant(variant.clone(), Some(frame)));
        html! { <button key={&*label} aria-pressed={is_on.map(|is_on| is_on.to_string())} onclick={panel.send.reform(choose)}>{ &label }</button> }
    };
    html! {
        <div data-move={frame.to_string()}>
            <div class="telling" aria-live="polite" aria-atomic="true">
                <p class="eyebrow">{ format!("Move {frame} of {last} · ") }<code>{ subject }</code>{ now.concept.as_deref().map(concept) }</p>
                <h2>{ title }</h2>
                <p class="reason">{ panel.sentence(reason) }</p>
            </div>
            if *frame == 0 {
                <p class="reason">{ "Press " }<kbd>{ "→" }</kbd>{ " to begin, or " }<kbd>{ "Esc" }</kbd>{ " to go back." }</p>
            }
            { legend(findings, panel) }
            { for findings.tree.as_deref().filter(|_| is_cramped).map(lattice) }
            if panel.why.is_some() {
                <button class="link" onclick={panel.send.reform(|_| Msg::AskWhy(None))}>{ "Back to the move" }</button>
            }
            if !findings.switches.is_empty() {
                <div class="topics">{ for findings.switches.iter().cloned().map(switch) }</div>
            }
            for shown in &findings.tables {
                // The key keeps the focus on a button when another table comes or goes.
                <div key={&*shown.title}>{ table(shown, variant, panel) }</div>
            }
        </div>
    }
}
