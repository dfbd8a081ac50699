//! A sentence from the core, whose names light up in the graph when they are pointed at or focused,
//! and whose facts can be clicked to ask why they hold.

use phiscope_scene::Name;
use phiscope_session::{Change, Piece};
use yew::prelude::*;

use crate::ui::keys;

pub fn sentence(
    pieces: &[Piece],
    lit: Option<Name>,
    on_hover: &Callback<Option<Name>>,
    on_ask: &Callback<String>,
) -> Html {
    let piece = |piece: &Piece| match *piece {
        Piece::Text(ref text) => html! { { text } },
        Piece::Code(ref text, None) => html! { <code>{ text }</code> },
        Piece::Code(ref text, name) => html! {
            <code
                class={classes!("name", (name == lit).then_some("lit"))}
                tabindex="0"
                onfocus={on_hover.reform(move |_| name)}
                onblur={on_hover.reform(|_| None)}
                onmouseenter={on_hover.reform(move |_| name)}
                onmouseleave={on_hover.reform(|_| None)}
            >
                { text }
            </code>
        },
        Piece::Fact(ref text, change, ref why) => fact(text, change, why.clone(), on_ask),
    };
    pieces.iter().map(piece).collect()
}

/// It is not a `button`, because that could not break across lines as the rest of its set does.
fn fact(text: &str, change: Change, why: Option<String>, on_ask: &Callback<String>) -> Html {
    let (tag, class) = match change {
        Change::Unchanged => ("span", "fact"),
        Change::Added => ("mark", "fact added"),
        Change::Removed => ("del", "fact removed"),
    };
    let Some(why) = why else { return html! { <@{tag} {class}>{ text }</@> } };
    let ask = on_ask.reform(move |()| why.clone());
    html! {
        <span {class} role="button" tabindex="0" title="Why?" onclick={ask.reform(|_| ())} onkeydown={keys::on_press(ask)}>
            { text }
        </span>
    }
}

/// For names that are not in the graph on show.
pub fn plain_sentence(pieces: &[Piece]) -> Html {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => html! { { text } },
        Piece::Code(text, name) => html! { <code class={name.map(|_| "name")}>{ text }</code> },
        Piece::Fact(text, change, _) => fact(text, *change, None, &Callback::noop()),
    };
    pieces.iter().map(piece).collect()
}
