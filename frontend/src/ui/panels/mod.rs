//! The tools of the right-hand column. Each is a component that keeps its own state, is given a
//! [`PanelContext`], and has a line in [`TABS`].

mod by_hand;
mod context;
mod explore;
mod selected;
mod settings;
mod step_rows;
mod steps;
mod table;
mod walkthrough;
mod whole_pass;
mod why_not;

use phiscope_link::Tab;
use yew::prelude::*;

use crate::state::Msg;
use crate::state::tools::Mode;
use crate::ui::checking;
use crate::ui::controls::focus::{ACROSS, move_focus};
pub use context::{Answered, PanelContext, PanelProps, use_answer, use_checker, use_overlay};
pub use explore::{ExplorePanel, legend};
pub use selected::Selected;
pub use steps::Steps;
pub use table::table;
pub use walkthrough::Walkthrough;
pub use whole_pass::WholePassCard;

struct Panel {
    tab: Tab,
    label: &'static str,
    view: fn(PanelContext) -> Html,
}

const TABS: &[Panel] = &[
    Panel { tab: Tab::Explore, label: "Analyse", view: |panel| html! { <ExplorePanel {panel} /> } },
    Panel { tab: Tab::Run, label: "Run", view: |panel| html! { <checking::RunPanel {panel} /> } },
    Panel {
        tab: Tab::WhyNot,
        label: "Why not",
        view: |panel| html! { <why_not::WhyNotPanel {panel} /> },
    },
    Panel {
        tab: Tab::ByHand,
        label: "By hand",
        view: |panel| html! { <by_hand::ByHand {panel} /> },
    },
    Panel {
        tab: Tab::Check,
        label: "Check",
        view: |panel| html! { <checking::CheckPanel {panel} /> },
    },
    Panel { tab: Tab::Law, label: "Law", view: |panel| html! { <checking::LawPanel {panel} /> } },
    Panel {
        tab: Tab::Rules,
        label: "Rules",
        view: |panel| html! { <settings::SettingsPanel {panel} /> },
    },
];

#[derive(Properties, PartialEq)]
struct TabListProps {
    class: &'static str,
    label: &'static str,
    names: Vec<&'static str>,
    chosen: usize,
    on_choose: Callback<usize>,
}

/// One stop for the Tab key. The arrows choose within it.
#[component]
fn TabList(TabListProps { class, label, names, chosen, on_choose }: &TabListProps) -> Html {
    let list = use_node_ref();
    let onkeydown = {
        let (list, on_choose) = (list.clone(), on_choose.clone());
        move |event| {
            if let Some(index) = move_focus(&event, &list, "[role=tab]", ACROSS) {
                on_choose.emit(index);
            }
        }
    };
    html! {
        <div class={*class} role="tablist" aria-label={*label} ref={list} {onkeydown}>
            for (index, name) in names.iter().enumerate() {
                <button
                    role="tab"
                    tabindex={if index == *chosen { "0" } else { "-1" }}
                    aria-selected={(index == *chosen).to_string()}
                    onclick={on_choose.reform(move |_| index)}
                >
                    { *name }
                </button>
            }
        </div>
    }
}

pub fn mode_switch(mode: Mode, send: &Callback<Msg>) -> Html {
    const MODES: [Mode; 3] = [Mode::Watch, Mode::Analyse, Mode::Experiment];
    html! {
        <TabList
            class="modes"
            label="Mode"
            names={vec!["Watch", "Analyse", "Experiment"]}
            chosen={mode as usize}
            on_choose={send.reform(|index: usize| Msg::ShowMode(MODES[index]))}
        />
    }
}

#[component]
pub fn Tabs(PanelProps { panel }: &PanelProps) -> Html {
    // A panel is made when it is first opened, and then only hidden, so that it keeps its state.
    let opened = use_mut_ref(Vec::new);
    if !opened.borrow().contains(&panel.tab) {
        opened.borrow_mut().push(panel.tab);
    }
    let experiments: Vec<_> =
        TABS.iter().filter(|tool| Mode::of(tool.tab) == Mode::Experiment).collect();
    let names: Vec<_> = experiments.iter().map(|tool| tool.label).collect();
    let chosen = experiments.iter().position(|tool| Some(tool.tab) == panel.tab);
    let on_choose = panel.send.reform(move |index: usize| Msg::ShowTab(experiments[index].tab));
    let tab_panel = |&Panel { tab, label, view }: &Panel| {
        let is_shown = panel.tab == Some(tab);
        html! {
            <div class="tab-panel" role="tabpanel" aria-label={label} tabindex="0" hidden={!is_shown}>
                if opened.borrow().contains(&Some(tab)) {
                    { view(PanelContext { tab: Some(tab), is_shown, ..panel.clone() }) }
                }
            </div>
        }
    };
    html! {
        <div class="tabs">
            if let Some(chosen) = chosen {
                <TabList class="experiments" label="Experiments" {names} {chosen} {on_choose} />
            }
            { for TABS.iter().map(tab_panel) }
        </div>
    }
}
