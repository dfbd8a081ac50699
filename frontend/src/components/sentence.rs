//! A sentence from the core, whose names light up in the graph when they are pointed at.

use phiscope_scene::Name;
use phiscope_session::Piece;
use yew::prelude::*;

pub fn sentence(pieces: &[Piece], lit: Option<Name>, on_hover: &Callback<Option<Name>>) -> Html {
    let piece = |piece: &Piece| match *piece {
        Piece::Text(ref text) => html! { { text } },
        Piece::Code(ref text, None) => html! { <code>{ text }</code> },
        Piece::Code(ref text, name) => html! {
            <code
                class={classes!("name", (name == lit).then_some("lit"))}
                onmouseenter={on_hover.reform(move |_| name)}
                onmouseleave={on_hover.reform(|_| None)}
            >
                { text }
            </code>
        },
    };
    pieces.iter().map(piece).collect()
}
