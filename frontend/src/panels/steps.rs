//! The steps of the trace, grouped by pass.

use web_sys::Element;
use yew::prelude::*;

use super::{Bench, PanelProps};
use crate::app::Msg;
use crate::components::centre_current;
use crate::keys::Command;
use crate::lab::VerdictMark;
use crate::player::Move;

/// A long trace is listed in pages of this many steps, with the next and the previous page.
const PAGE: usize = 50;

#[component]
pub fn Steps(PanelProps { bench }: &PanelProps) -> Html {
    let Bench { outline, step, send, is_shown, .. } = bench;
    let list = use_node_ref();
    use_effect_with((*step, *is_shown, list.clone()), |(.., list)| {
        list.cast::<Element>().inspect(centre_current);
    });

    let steps = &outline.steps;
    let first = (step / PAGE).saturating_sub(1) * PAGE + 1;
    let last = ((step / PAGE + 2) * PAGE).min(steps.len());
    let button = |number: usize, content: Html| {
        html! {
            <button
                class={classes!((number > *step).then_some("ahead"))}
                aria-current={(number == *step).then_some("step")}
                // The arrow keys already move through the list.
                tabindex={if number == *step { "0" } else { "-1" }}
                onclick={send.reform(move |_| Msg::Command(Command::Go(Move::To(number))))}
            >
                <span class="number">{ number }</span>
                { content }
            </button>
        }
    };
    let row = |number: usize| {
        let entry = &steps[number - 1];
        let content = html! {
            <><span class="title">{ &entry.title }</span><code>{ &entry.place }</code><VerdictMark step={number} /></>
        };
        html! {
            <div key={number}>
                if number == first || steps[number - 2].pass != entry.pass {
                    <h3>{ &entry.pass }</h3>
                }
                { button(number, content) }
            </div>
        }
    };
    html! {
        <nav class="step-list" aria-label="All steps" ref={list}>
            { button(0, html! { { if outline.lowering_steps() > 0 { "A bare entry block" } else { "The input" } } }) }
            if first > 1 {
                { button(first - 1, html! { { "and earlier ones…" } }) }
            }
            <div>{ for (first..=last).map(row) }</div>
            if last < steps.len() {
                { button(last + 1, html! { { format!("and later ones, up to {}…", steps.len()) } }) }
            }
        </nav>
    }
}
