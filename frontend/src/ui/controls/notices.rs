//! What the page has to say over the graph: errors, long work, and news about a link.

use phiscope_session::{Location, Piece, Problem};
use yew::prelude::*;

use super::{Icon, IconButton};
use crate::state::Note;
use crate::workers::engine::Status;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub problem: Option<Problem>,
    /// The graph on show is not that of the text as it is now.
    pub has_stale_graph: bool,
    pub status: Status,
    /// What the worker is doing.
    pub work: Option<String>,
    pub notice: Option<String>,
    pub note: Option<Note>,
    /// `None` where there is no source to show it in.
    pub on_show_problem: Option<Callback<MouseEvent>>,
    pub on_cancel: Callback<MouseEvent>,
    pub on_retry: Callback<MouseEvent>,
    pub on_dismiss: Callback<MouseEvent>,
    pub on_dismiss_note: Callback<MouseEvent>,
    pub on_redo: Callback<MouseEvent>,
}

#[component]
pub fn NoticeArea(props: &Props) -> Html {
    let retry = html! { <button onclick={&props.on_retry}>{ "Try again" }</button> };
    let status = match &props.status {
        Status::Fine => Html::default(),
        Status::Slow => html! {
            <div class="notice" role="status">
                <span class="spinner" />
                <p>{ "Working…" }<small>{ props.work.clone() }</small></p>
                <button onclick={&props.on_cancel}>{ "Cancel" }</button>
            </div>
        },
        Status::Cancelled => html! {
            <div class="notice" role="status">
                <p>{ "Cancelled. Your text has not changed." }{ stale_graph(props) }</p>
                { retry }
            </div>
        },
        Status::Failed(why) => html! {
            <div class="notice bad" role="alert">
                <p>
                    { "Phiscope's engine stopped because of an internal error. Your text has not \
                       changed." }
                    <small>{ why }</small>
                </p>
                { retry }
            </div>
        },
    };
    html! {
        <div class="notices">
            if let Some(Note { text, offers_redo }) = &props.note {
                <div class="notice kept" role="status">
                    <p>{ text }</p>
                    if *offers_redo {
                        <button onclick={&props.on_redo}>{ "Bring back" }</button>
                    }
                    <IconButton icon={Icon::Close} label="Close this note" onclick={&props.on_dismiss_note} />
                </div>
            }
            if let Some(notice) = &props.notice {
                <div class="notice" role="alert">
                    <p>{ with_quotes(notice) }</p>
                    <IconButton icon={Icon::Close} label="Dismiss" onclick={&props.on_dismiss} />
                </div>
            }
            if let Some(problem) = &props.problem {
                { problem_notice(problem, props) }
            }
            { status }
        </div>
    }
}

fn stale_graph(props: &Props) -> Html {
    html! {
        if props.has_stale_graph {
            <small>{ "The graph is the last one that could be drawn." }</small>
        }
    }
}

/// What a message has in backquotes is code, and one click selects all of it.
pub fn with_quotes(message: &str) -> Html {
    let piece = |piece| match piece {
        Piece::Text(text) => html! { { text } },
        code => html! { <code class="quoted">{ code.text() }</code> },
    };
    Piece::split(message).into_iter().map(piece).collect()
}

fn problem_notice(problem: &Problem, props: &Props) -> Html {
    let (message, at) = match problem {
        Problem::Source { message, at } => (message, at.as_ref()),
        Problem::Pipeline { message } => (message, None),
    };
    html! {
        <div class="notice bad problem" role="alert">
            // A long message scrolls.
            <p tabindex="0">
                if let Some(Location { line, start, .. }) = at {
                    <strong>{ format!("Line {line}, column {}: ", start + 1) }</strong>
                }
                { with_quotes(message) }
                if let Some(at) = at {
                    <code>{ at.line_text.trim() }</code>
                }
                { stale_graph(props) }
            </p>
            if let Some(onclick) = at.and(props.on_show_problem.as_ref()) {
                <button {onclick}>{ "Show" }</button>
            }
        </div>
    }
}
