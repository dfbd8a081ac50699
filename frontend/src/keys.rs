//! The keys that work anywhere outside a text field. One table drives them and their help.

use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

use crate::player::Move;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Go(Move),
    TogglePlay,
    ToggleSource,
    ToggleHelp,
    /// Selects the block or phi that is this many places on.
    SelectNext(isize),
    Deselect,
}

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
    // A presenter's clicker sends these two.
    Key {
        code: "PageDown",
        cap: "Page Down",
        help: "Also forward",
        command: Command::Go(Move::Next),
    },
    Key { code: "PageUp", cap: "Page Up", help: "Also back", command: Command::Go(Move::Previous) },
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
    Key { code: "x", cap: "X", help: "Select nothing", command: Command::Deselect },
    Key { code: "s", cap: "S", help: "Show or hide the source", command: Command::ToggleSource },
    Key { code: "?", cap: "?", help: "Show or hide this list", command: Command::ToggleHelp },
];

/// What a key press asks for.
pub fn command(event: &KeyboardEvent) -> Option<Command> {
    let key = unclaimed(event)?;
    KEYS.iter().find(|known| known.code.eq_ignore_ascii_case(&key)).map(|known| known.command)
}

/// The key that was pressed, unless it belongs to the browser or to the focused control.
pub fn unclaimed(event: &KeyboardEvent) -> Option<String> {
    if event.default_prevented() || event.ctrl_key() || event.meta_key() || event.alt_key() {
        return None;
    }
    let key = event.key();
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
