//! The card that says what the step on show did, and why it was allowed.

use std::rc::Rc;

use phiscope_link::WalkthroughPlace;
use phiscope_scene::Name;
use phiscope_session::{Card, DiffLine, Outline, Piece, Printed, StepEntry};
use web_sys::Element;
use yew::prelude::*;

use super::clipboard::ShellCommand;
use super::{Icon, lowering, plain_sentence, with_quotes};
use crate::state::playback::Move;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub outline: Rc<Outline>,
    pub step: usize,
    /// The step waits at its spotlight.
    pub is_held: bool,
    /// `None` before any step.
    pub card: Option<Rc<Card>>,
    pub verdict: Html,
    /// The legend of the marks that stand on the graph.
    pub pins: Html,
    pub highlight: Option<Name>,
    pub on_go: Callback<Move>,
    pub on_hover: Callback<Option<Name>>,
    /// Called with the id of a rule that the user wants to know more about.
    pub on_rule: Callback<String>,
    pub on_pipeline: Callback<String>,
    pub on_walkthrough: Callback<WalkthroughPlace>,
}

#[component]
pub fn StepCard(props: &Props) -> Html {
    let Props { outline, step, card, .. } = props;
    let entry = step.checked_sub(1).and_then(|index| outline.steps.get(index));
    let whole = outline.lowering_steps();
    let shows_notes = *step == whole || *step == outline.steps.len();
    let is_imported = outline.import.as_ref().is_some_and(|import| *step <= import.steps);
    // Each card is read from its top.
    let section = use_node_ref();
    use_effect_with((*step, section.clone()), |(_, section)| {
        if let Some(section) = section.cast::<Element>() {
            section.set_scroll_top(0);
        }
    });
    html! {
        <section
            class="card"
            ref={section}
            aria-label="This step"
            tabindex="0"
            data-step={step.to_string()}
            data-held={props.is_held.then_some("")}
            data-rule={entry.map(|entry| entry.rule.clone()).unwrap_or_default()}
        >
            <div class="telling" aria-live="polite" aria-atomic="true">
                if let (Some(entry), Some(card)) = (entry, card) {
                    <p class="eyebrow">
                        { format!("{} {step} of {}", if props.is_held { "Next is step" } else { "Step" }, outline.steps.len()) }
                        if !entry.is_imported() {
                            { " · " }{ &entry.pass }
                        }
                        if *step != whole {
                            { concept(&card.concept) }
                        }
                    </p>
                    if *step == whole {
                        { lowering::whole_graph(outline, &props.on_go) }
                        <h3 class="lowered-last">{ format!("Lowered last: {}", entry.title) }</h3>
                    } else {
                        <h2>{ &entry.title }</h2>
                    }
                    if let Some(purpose) = &card.purpose {
                        <p class="purpose" tabindex="0" data-terms="">{ with_quotes(purpose) }</p>
                    }
                    <p class="reason" tabindex="0" data-terms="">
                        if !card.overruled.is_empty() {
                            <strong>{ "Forced, as if this were true: " }</strong>
                        }
                        { sentence(&card.reason, props) }
                    </p>
                } else if whole > 0 {
                    { lowering::bare_entry(outline) }
                } else if let Some(import) = &outline.import {
                    <p class="eyebrow">{ "Before any step" }</p>
                    <h2>{ &import.title }</h2>
                    <p class="reason">{ sentence(&import.introduction, props) }</p>
                    if !outline.steps.is_empty() {
                        <p class="reason">{ "Press " }<kbd>{ "→" }</kbd>{ " to see the first step." }</p>
                    }
                } else {
                    { introduction(outline) }
                }
            </div>
            if *step < whole {
                { lowering::skip(outline, &props.on_go) }
            } else if *step == whole {
                { props.verdict.clone() }
                { asides(props) }
            }
            if let (Some(entry), Some(card)) = (entry, card) {
                if *step > whole {
                    { rewrite(entry, card, props) }
                } else if *step < whole {
                    if !card.llvm_function.is_empty() {
                        <p class="origin">{ "In clang: " }<code>{ &card.llvm_function }</code></p>
                    }
                    { diff(&card.diff) }
                } else {
                    <p class="hint">{ "Edit the source, or paste your own program over it." }</p>
                }
            }
            if *step == outline.steps.len() && outline.is_by_hand(*step) && !outline.script.resumed {
                <p class="hint">{ "The passes are paused. Under By hand, choose a step or let the passes take \
                     over." }</p>
            } else if *step == outline.steps.len() && !is_imported {
                <p class="hint">{ "Expected more steps? Click a block or a phi to see which rules almost apply." }</p>
            }
            for note in outline.notes.iter().filter(|_| shows_notes) {
                <p class="note">{ plain_sentence(&Piece::split(note)) }</p>
            }
        </section>
    }
}

fn introduction(outline: &Outline) -> Html {
    let function = html! { <code>{ format!("@{}", outline.function) }</code> };
    let rewrites = match outline.steps.len() {
        0 => {
            return html! {
                <>
                    <p class="eyebrow">{ "No steps" }</p>
                    <h2>{ "Nothing to rewrite" }</h2>
                    <p class="reason">{ "This pipeline leaves " }{ function }{ " as it is." }</p>
                </>
            };
        }
        1 => "one rewrite".to_owned(),
        count => format!("{count} rewrites"),
    };
    html! {
        <>
            <p class="eyebrow">{ "Before any step" }</p>
            <h2>{ "Watch the compiler think" }</h2>
            <p class="reason">
                { "This is the control-flow graph of " }{ function }
                { format!(". The compiler is about to make {rewrites} to it.") }
            </p>
            <p class="reason">{ "Press " }<kbd>{ "→" }</kbd>{ " to see the first." }</p>
            <p class="hint">{ "Paste your own program over the source, or drop a file on the page." }</p>
        </>
    }
}

/// The name of the idea, which the glossary explains.
pub fn concept(name: &str) -> Html {
    // A wide space sets it apart, and leaves nothing behind if the line breaks there.
    html! { <>{ "\u{2003}" }<span class="concept" tabindex="0" data-terms="">{ name }</span></> }
}

/// All that follows the sentence of a step that a rule made.
fn rewrite(entry: &StepEntry, card: &Card, props: &Props) -> Html {
    let rule = entry.rule.clone();
    let list = |conditions: &[Vec<Piece>], held: bool, label: &'static str| {
        let icon = if held { Icon::Check } else { Icon::Close };
        html! {
            if !conditions.is_empty() {
                <ul class={classes!("conditions", (!held).then_some("failed"))} aria-label={label}>
                    for condition in conditions {
                        <li>{ icon }<span>{ sentence(condition, props) }</span></li>
                    }
                </ul>
            }
        }
    };
    html! {
        <>
            if let Some(start) = card.walkthrough.clone() {
                <button class="action enter-walk" onclick={props.on_walkthrough.reform(move |_| start.clone())}>{ "Walk through it" }</button>
            }
            { list(&card.overruled, false, "Conditions that were overruled") }
            { props.verdict.clone() }
            { asides(props) }
            { list(&card.conditions, true, "Conditions that held") }
            if let Some(caveat) = &card.caveat {
                <p class="note">{ caveat }</p>
            }
            if !card.diff.is_empty() {
                { diff(&card.diff) }
            }
            if let Some(pipeline) = card.continuation.clone() {
                <div class="actions">
                    <button class="link" onclick={props.on_pipeline.reform(move |_| pipeline.clone())}>{ "Run Phiscope’s passes from here" }</button>
                </div>
            }
            // The browser keeps this open or shut from one step to the next.
            <details class="step-details" hidden={entry.is_imported()}>
                <summary>{ "Details" }</summary>
                { list(&card.minor_conditions, true, "Other conditions that held") }
                <p class="origin">
                    <button class="link" title="Open this rule in the gallery" onclick={props.on_rule.reform(move |_| rule.clone())}>
                        <code>{ &entry.rule }</code>
                    </button>
                    { " · in LLVM: " }<code>{ &card.llvm_function }</code>
                </p>
                if let Ok(command) = &card.command {
                    <p class="origin">{ "To see the end of this pass in LLVM, run:" }</p>
                    <ShellCommand command={command.clone()} />
                }
                if let Err(why) = &card.command {
                    <p class="origin">{ why }</p>
                }
            </details>
        </>
    }
}

/// What is pinned to the graph, and what passes printed.
fn asides(Props { outline, step, pins, .. }: &Props) -> Html {
    let printed = outline.import.iter().flat_map(|import| &import.printed);
    html! {
        <>
            { pins.clone() }
            for Printed { heading, text, .. } in printed.filter(|printed| printed.state == *step) {
                <h3 class="origin">{ heading }</h3>
                <pre class="printed" tabindex="0" role="group" aria-label={heading.clone()}>{ text }</pre>
            }
        </>
    }
}

fn sentence(pieces: &[Piece], Props { highlight, on_hover, .. }: &Props) -> Html {
    super::sentence(pieces, *highlight, on_hover, &Callback::noop())
}

pub fn diff(lines: &[DiffLine]) -> Html {
    html! {
        <div class="diff" role="group" aria-label="The change" tabindex="0" data-terms="">
            { for lines.iter().map(diff_line) }
        </div>
    }
}

fn diff_line(line: &DiffLine) -> Html {
    match line {
        DiffLine::Kept(text) => html! { <span>{ text }</span> },
        DiffLine::Removed(text) => html! { <del>{ text }</del> },
        DiffLine::Added(text) => html! { <ins>{ text }</ins> },
        DiffLine::Gap => html! { <span class="gap">{ "⋯" }</span> },
        DiffLine::More(lines) => {
            html! { <span class="gap">{ format!("⋯ {lines} more lines") }</span> }
        }
    }
}
