//! The Export menu.

use yew::prelude::*;

use super::ExportMsg;
use super::formats::{Format, OF_THE_ANALYSIS, OF_THE_STEP, OF_THE_TRACE};
use crate::ui::controls::{Icon, Menu};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub send: Callback<ExportMsg>,
    pub shows_dataflow: bool,
}

#[component]
pub fn ExportMenu(Props { send, shows_dataflow }: &Props) -> Html {
    let item = |format: &'static Format| {
        html! {
            <button class="item" onclick={send.reform(move |_| ExportMsg::Start(format))}>
                <strong>{ format.label }</strong>
                <small>{ format.summary }</small>
            </button>
        }
    };
    let face = html! { <>{ Icon::Download }<span class="wide-only">{ "Export" }</span></> };
    html! {
        <Menu class="export" label="Export" {face}>
            <h2>{ "This step" }</h2>
            { for OF_THE_STEP.iter().map(item) }
            <h2>{ "Every step" }</h2>
            { for OF_THE_TRACE.iter().map(item) }
            if *shows_dataflow {
                <h2>{ "This analysis" }</h2>
                { for OF_THE_ANALYSIS.iter().map(item) }
            }
        </Menu>
    }
}
