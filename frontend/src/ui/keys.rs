//! The keys that work anywhere outside a text field. One table drives them and their help.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

use crate::state::Command;
use crate::state::PageMode;
use crate::state::playback::Move;

pub struct Key {
    /// As `KeyboardEvent.key` has it.
    code: &'static str,
    pub cap: &'static str,
    pub help: &'static str,
    command: Command,
}

pub const KEYS: &[Key] = &[
    Key { code: "ArrowRight", cap: "→", help: "Step forward", command: Command::Go(Move::Next) },
    Key { code: "ArrowLeft", cap: "←", help: "Step back", command: Command::Go(Move::Previous) },
    Key {
        code: "n",
        cap: "N",
        help: "Go past housekeeping, to the next step that matters",
        command: Command::Go(Move::NextThatMatters),
    },
    Key {
        code: "w",
        cap: "W",
        help: "See the whole pass as one before and after, or stop",
        command: Command::ToggleWholePass,
    },
    Key {
        code: "h",
        cap: "H",
        help: "Hold each spotlight until the next press, or stop",
        command: Command::ToggleHolding,
    },
    // A presenter's clicker sends these two.
    Key {
        code: "PageDown",
        cap: "Page Down",
        help: "Step forward, or go to a lesson’s next page",
        command: Command::Click(Move::Next),
    },
    Key {
        code: "PageUp",
        cap: "Page Up",
        help: "Step back, or go to a lesson’s previous page",
        command: Command::Click(Move::Previous),
    },
    Key { code: "Home", cap: "Home", help: "Go to the start", command: Command::Go(Move::First) },
    Key { code: "End", cap: "End", help: "Go to the end", command: Command::Go(Move::Last) },
    Key { code: " ", cap: "Space", help: "Play or pause", command: Command::TogglePlay },
    Key {
        code: "]",
        cap: "]",
        help: "Select the next block or phi",
        command: Command::SelectNext(1),
    },
    Key { code: "[", cap: "[", help: "Select the previous one", command: Command::SelectNext(-1) },
    Key { code: "x", cap: "X", help: "Clear the selection", command: Command::Deselect },
    Key { code: "s", cap: "S", help: "Show or hide the source", command: Command::ToggleSource },
    Key { code: "p", cap: "P", help: "Present, or stop", command: Command::Present(true) },
    Key { code: "?", cap: "?", help: "Show or hide this list", command: Command::ToggleHelp },
];

/// What a key press asks for.
pub fn command(event: &KeyboardEvent, mode: PageMode) -> Option<Command> {
    let key = plain(event)?;
    let known = KEYS.iter().find(|known| known.code.eq_ignore_ascii_case(&key));
    match (mode, &*key, known.map(|known| known.command)) {
        // These scroll the page around the frame.
        (PageMode::Embed, "PageUp" | "PageDown" | " ", _) => None,
        (PageMode::Embed, _, Some(Command::Present(_))) => None,
        (PageMode::Embed, _, Some(Command::ToggleSource)) => None,
        (PageMode::Present, "PageUp" | "PageDown", command) => command,
        (PageMode::Present, "Escape", _) => (!is_escape_taken()).then_some(Command::Present(false)),
        (PageMode::Present, _, Some(Command::Present(_))) => {
            unclaimed(event).map(|_| Command::Present(false))
        }
        (.., command) => unclaimed(event).and(command),
    }
}

/// Whether something is open that Esc closes.
pub fn is_escape_taken() -> bool {
    matches!(
        document().query_selector("dialog, .menu > .panel, .graph [data-escapable]"),
        Ok(Some(_))
    )
}

/// The key that was pressed, unless it belongs to the browser or has been dealt with.
pub fn plain(event: &KeyboardEvent) -> Option<String> {
    let is_taken =
        event.default_prevented() || event.ctrl_key() || event.meta_key() || event.alt_key();
    (!is_taken).then(|| event.key())
}

/// The key that was pressed, unless it belongs to the browser or to the focused control.
pub fn unclaimed(event: &KeyboardEvent) -> Option<String> {
    let key = plain(event)?;
    let owners = match &*key {
        "ArrowLeft" | "ArrowRight" => {
            "input:not([type=range], [type=checkbox]), .cm-content, textarea, .gallery"
        }
        " " => {
            "input:not([type=range]), .cm-content, textarea, select, button, a, summary, .gallery"
        }
        _ => "input:not([type=range], [type=checkbox]), .cm-content, textarea, select, .gallery",
    };
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is_owned = target.is_some_and(|target| matches!(target.closest(owners), Ok(Some(_))));
    (!is_owned).then_some(key)
}

/// Makes an element that is not a button answer to Enter and Space as one does.
pub fn on_press(press: yew::Callback<()>) -> yew::Callback<KeyboardEvent> {
    yew::Callback::from(move |event: KeyboardEvent| {
        if matches!(plain(&event).as_deref(), Some("Enter" | " ")) {
            event.prevent_default();
            press.emit(());
        }
    })
}
