//! The tabs under the step card. Each is a component that keeps its own state, is given a
//! [`Bench`], and has a line in [`TABS`].

mod bench;
mod by_hand;
mod explore;
mod settings;
mod steps;
mod walkthrough;
mod why_not;

use web_sys::Element;
use yew::prelude::*;

use crate::app::Msg;
use crate::components::centre_current;
use crate::components::focus::{ACROSS, rove};
use crate::lab;
pub use bench::{Answered, Bench, Overlay, PanelProps, use_answer, use_overlay};
pub use explore::ExplorePanel;
pub use walkthrough::Walkthrough;

struct Tab {
    label: &'static str,
    panel: fn(Bench) -> Html,
}

const TABS: &[Tab] = &[
    Tab { label: STEPS, panel: |bench| html! { <steps::Steps {bench} /> } },
    Tab { label: EXPLORE, panel: |bench| html! { <ExplorePanel {bench} /> } },
    Tab { label: lab::RUN, panel: |bench| html! { <lab::RunPanel {bench} /> } },
    Tab { label: WHY_NOT, panel: |bench| html! { <why_not::WhyNotPanel {bench} /> } },
    Tab { label: BY_HAND, panel: |bench| html! { <by_hand::ByHand {bench} /> } },
    Tab { label: lab::CHECK, panel: |bench| html! { <lab::CheckPanel {bench} /> } },
    Tab { label: RULES, panel: |bench| html! { <settings::SettingsPanel {bench} /> } },
];

pub const STEPS: &str = "Steps";
pub const EXPLORE: &str = "Explore";
pub const WHY_NOT: &str = "Why not";
pub const BY_HAND: &str = "By hand";
pub const RULES: &str = "Rules";

/// The card and the tabs, which on a small screen scroll as one.
fn column_of(tabs: &NodeRef) -> Option<Element> {
    tabs.cast::<Element>()?.parent_element()
}

#[component]
pub fn Tabs(PanelProps { bench }: &PanelProps) -> Html {
    // A panel is made when it is first opened, and then only hidden, so that it keeps its state.
    let opened = use_mut_ref(Vec::new);
    if !opened.borrow().contains(&bench.tab) {
        opened.borrow_mut().push(bench.tab);
    }
    let list = use_node_ref();
    let onkeydown = {
        let (list, send) = (list.clone(), bench.send.clone());
        move |event| {
            if let Some(index) = rove(&event, &list, "[role=tab]", ACROSS) {
                send.emit(Msg::ShowTab(TABS[index].label));
            }
        }
    };
    // On a small screen the step list is below the card, so asking for it must bring it up.
    let (steps_asked, root) = (use_state(|| 0), use_node_ref());
    use_effect_with((*steps_asked, root.clone()), |(asked, root)| {
        column_of(root).filter(|_| *asked > 0).inspect(centre_current);
    });
    // The next step brings its card back.
    use_effect_with((bench.step, root.clone()), {
        let shows_card = bench.tab == STEPS;
        move |(_, root)| {
            column_of(root).filter(|_| shows_card).inspect(|column| column.set_scroll_top(0));
        }
    });
    let button = |&Tab { label, .. }: &Tab| {
        let steps_asked = steps_asked.clone();
        let onclick = bench.send.reform(move |_| {
            if label == STEPS {
                steps_asked.set(*steps_asked + 1);
            }
            Msg::ShowTab(label)
        });
        html! {
            <button
                role="tab"
                tabindex={if label == bench.tab { "0" } else { "-1" }}
                aria-selected={(label == bench.tab).to_string()}
                {onclick}
            >
                { label }
            </button>
        }
    };
    let panel = |&Tab { label, panel }: &Tab| {
        let is_shown = label == bench.tab;
        html! {
            <div class="tab-panel" role="tabpanel" aria-label={label} tabindex="0" hidden={!is_shown}>
                if opened.borrow().contains(&label) {
                    { panel(Bench { tab: label, is_shown, ..bench.clone() }) }
                }
            </div>
        }
    };
    html! {
        <div class="tabs" ref={root}>
            <div role="tablist" aria-label="Tools" ref={list} {onkeydown}>{ for TABS.iter().map(button) }</div>
            { for TABS.iter().map(panel) }
        </div>
    }
}
