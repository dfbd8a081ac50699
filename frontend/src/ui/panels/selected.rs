//! In Watch, offers the tools that have something to say about the selected block or phi.

use phiscope_link::Tab;
use yew::prelude::*;

use super::PanelProps;
use crate::state::Msg;

#[component]
pub fn Selected(PanelProps { panel }: &PanelProps) -> Html {
    let Some(selection) = panel.selection else { return Html::default() };
    let offer = |tab: Tab, label: &'static str| {
        html! { <button class="action" onclick={panel.send.reform(move |_| Msg::ShowTab(tab))}>{ label }</button> }
    };
    html! {
        <div class="selected actions" role="group" aria-label="Selection">
            <code>{ for selection.label(panel.scene()) }</code>
            { offer(Tab::Explore, if panel.selected_phi().is_some() { "Why is this phi here?" } else { "Analyse this block" }) }
            { offer(Tab::WhyNot, "Which rules almost apply?") }
        </div>
    }
}
