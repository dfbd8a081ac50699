//! Analyses laid over the graph, and why the selected phi is there.

use phiscope_scene::{Part, picture};
use phiscope_session::questions::{Explore, Fact, Findings, WhyHere};
use yew::prelude::*;

use super::{PanelContext, PanelProps, table, use_answer, use_overlay};
use crate::state::Msg;
use crate::state::tools::{Overlay, WalkthroughMsg};

#[component]
pub fn ExplorePanel(PanelProps { panel }: &PanelProps) -> Html {
    let (block, phi) = (panel.selection.map(|it| it.block), panel.selected_phi());
    let question = Explore { topic: panel.topic.clone(), block, why: panel.why.clone() };
    let explored = use_answer(panel, Some(question));
    let says_why = explored.latest.as_ref().is_some_and(|it| it.says_why);
    let phi = phi.filter(|_| !says_why);
    let why_here = use_answer(panel, phi.map(|phi| WhyHere { phi }));
    let findings = if phi.is_some() {
        why_here.fresh().map(|it| &**it)
    } else {
        explored.fresh().map(|it| &it.findings)
    };
    // The tree stays while a phi is asked about, so that a click does not shift the graph.
    let latest = explored.latest.as_deref();
    let (tree, walkthrough) = (
        latest.and_then(|it| it.findings.tree.clone()),
        latest.and_then(|it| it.walkthrough.clone()),
    );
    let (focus, is_dataflow) = (latest.and(block).map(Part::Block), walkthrough.is_some());
    use_overlay(
        panel,
        Overlay { tree, focus, is_dataflow, ..findings.map(Overlay::of).unwrap_or_default() },
    );

    let choice = |(id, title): &(String, String)| {
        let topic = id.clone();
        html! {
            <button
                aria-pressed={(*id == panel.topic && phi.is_none()).to_string()}
                onclick={panel.send.reform(move |_| Msg::SetTopic(topic.clone()))}
            >
                { title }
            </button>
        }
    };
    let phi_name = phi.and(panel.selection).and_then(|it| it.label(panel.scene()));
    let mut toggled = panel.input.settings;
    toggled.phi_sources ^= true;
    let toggle = panel.send.reform(move |_| Msg::SetSettings(toggled));
    html! {
        <div class={classes!("tool", "explore", is_dataflow.then_some("dataflow"))}>
            for (topics, label) in latest.iter().flat_map(|it| it.topics.iter().zip(["Overlay", "Dataflow analysis"])) {
                <div class="topics" role="group" aria-label={label}>{ for topics.iter().map(choice) }</div>
            }
            if let Some(name) = phi_name {
                <h3>{ "Why is " }<code>{ name }</code>{ " here?" }</h3>
                { why_here.view(|findings| legend(findings, panel)) }
            } else {
                if !says_why {
                    <p class="definition">{ for latest.map(|it| &it.definition) }</p>
                    if let Some(place) = walkthrough {
                        <button class="action" onclick={panel.send.reform(move |_| Msg::Walkthrough(WalkthroughMsg::Enter(place.clone())))}>
                            { "Compute it step by step" }
                        </button>
                    }
                }
                { explored.view(|explored| html! {
                    <>
                        { legend(&explored.findings, panel) }
                        { for explored.findings.tables.iter().map(|shown| table(shown, "", panel)) }
                    </>
                }) }
            }
            if says_why {
                <button class="link" onclick={panel.send.reform(|_| Msg::AskWhy(None))}>{ "Back to the solution" }</button>
            } else if block.is_some() {
                <button class="link" onclick={panel.send.reform(|_| Msg::Select(None))}>
                    { "Whole function" }
                </button>
            } else {
                <p class="hint">{ "Click a block to see its details, or a phi to see why it is needed." }</p>
            }
            <label class="phi-sources">
                <input type="checkbox" checked={panel.input.settings.phi_sources} onchange={toggle} />
                <span>
                    { "Show phi sources" }
                    <small>
                        { "Draws each input of a phi as a copy in the predecessor that it comes \
                           from. The copies for one edge happen at the same time, and only if \
                           that edge is taken." }
                    </small>
                </span>
            </label>
        </div>
    }
}

pub fn legend(findings: &Findings, panel: &PanelContext) -> Html {
    html! {
        <ul class="legend" aria-label="Legend">
            for Fact { key, text } in &findings.facts {
                <li>
                    if let Some((tone, label)) = key {
                        <span class="cfg">
                            <span class={classes!("key", picture::tone_class(*tone))}><b>{ label }</b></span>
                        </span>
                    }
                    <span>{ panel.sentence(text) }</span>
                </li>
            }
        </ul>
    }
}
