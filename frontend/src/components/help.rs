//! The list of keys.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{Icon, IconButton};
use crate::keys::KEYS;

/// The keys that the graph and the editor handle themselves.
const OTHER_KEYS: &[(&str, &str)] = &[
    ("+ −", "Zoom"),
    ("0", "Fit the whole graph"),
    ("F", "Follow the action again"),
    ("Shift ↑", "Pan with any arrow, once the graph has been clicked"),
    (", .", "Move a run back and on, in the Run tab"),
    ("Esc", "Leave the editor, or close a menu"),
];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_close: Callback<()>,
}

#[component]
pub fn Help(Props { on_close }: &Props) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| {
        if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
            _ = dialog.show_modal();
        }
    });
    let keys = KEYS.iter().map(|key| (key.cap, key.help)).chain(OTHER_KEYS.iter().copied());
    html! {
        <dialog class="help" ref={dialog} aria-label="Keys" closedby="any" onclose={on_close.reform(|_| ())}>
            <header>
                <h2>{ "Keys" }</h2>
                <IconButton icon={Icon::Close} label="Close" onclick={on_close.reform(|_| ())} />
            </header>
            <dl>
                for (cap, help) in keys {
                    <div><dt><kbd>{ cap }</kbd></dt><dd>{ help }</dd></div>
                }
            </dl>
            <p>
                { "Drag the graph to pan it, and scroll or pinch to zoom. \
                   Point at a name to light its definition and its uses." }
            </p>
        </dialog>
    }
}
