//! Back, Forward and reload.
//!
//! Each document that is opened gets an entry in the browser's history. Stepping only updates
//! that entry, so Back leads to the previous document, at the step where it was left.

use gloo::utils::{history, window};
use phiscope_link::{Language, LinkError, OverlayName, Script, StepName, Trial};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use crate::document::{Document, Origin};
use crate::drafts;
use crate::engine::Input;
use crate::examples::Example;
use crate::mode::PageMode;

/// A link in the address bar follows the steps, if its text is short enough to pack each time.
const MAX_FOLLOWED_TEXT: u32 = 100_000;

/// A document without its text, which its origin supplies.
#[derive(Serialize, Deserialize)]
struct Entry {
    origin: Origin,
    #[serde(default)]
    language: Language,
    pipeline: String,
    function: Option<String>,
    #[serde(default)]
    by_hand: Script,
    step: Option<StepName>,
    overlay: Option<OverlayName>,
    #[serde(default)]
    phi_sources: bool,
    #[serde(default)]
    trial: Trial,
}

/// What the address bar holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Address {
    /// Just the page. Text is put in the browser's history only when it is shared.
    Plain,
    /// A link to the open document.
    Link,
    /// Something that is not the open document's, such as a damaged link. It is left as it is.
    Foreign,
}

pub struct Visit {
    pub document: Document,
    pub address: Address,
    pub error: Option<LinkError>,
}

/// What the current entry stands for.
pub async fn visit() -> Visit {
    let fragment = window().location().hash().unwrap_or_default();
    let found = match remembered(&fragment).await {
        Some(document) => Ok(document),
        None => Document::link(&fragment),
    };
    let address = if fragment.is_empty() { Address::Plain } else { Address::Link };
    match found {
        Ok(document) => Visit { document, address, error: None },
        Err(error) => {
            let error = (address == Address::Link).then_some(error);
            let address = if error.is_some() { Address::Foreign } else { address };
            Visit { document: Document::welcome().await, address, error }
        }
    }
}

/// What an embedded player's address stands for. It has no history, and falls back on no draft.
pub fn visit_embedded() -> Result<Visit, String> {
    let fragment = window().location().hash().unwrap_or_default();
    if fragment.is_empty() {
        return Err("This player has no link to show. Share gives the code that embeds one.".into());
    }
    let document = Document::link(&fragment).map_err(|error| error.to_string())?;
    Ok(Visit { document, address: Address::Foreign, error: None })
}

async fn remembered(fragment: &str) -> Option<Document> {
    let state = history().state().ok()?.as_string()?;
    let Entry { origin, language, pipeline, function, by_hand, step, overlay, phi_sources, trial } =
        serde_json::from_str(&state).ok()?;
    let origin = match origin {
        // A duplicated tab has the history of another, which may still be writing to the draft.
        Origin::OwnDraft(id) if !drafts::was_started_here(&id) => Origin::Draft(id),
        other => other,
    };
    let text = match &origin {
        Origin::Example(id) => Example::with_id(id)?.source().into(),
        Origin::Link => Document::link(fragment).ok()?.input.text,
        Origin::Draft(id) | Origin::OwnDraft(id) => drafts::text(id).await?,
    };
    Some(Document {
        origin,
        input: Input { text, language, lowered: None, pipeline, function, by_hand, phi_sources },
        step,
        overlay,
        trial,
    })
}

/// Where links lead: the full page, without a fragment.
pub fn page_url() -> String {
    PageMode::Full.url(&own_url())
}

/// The address bar without its fragment. It names the mode, so that a reload keeps that.
fn own_url() -> String {
    let url = window().location().href().unwrap_or_default();
    url.split('#').next().unwrap_or_default().to_owned()
}

/// Adds an entry for `document`.
pub fn push(document: &Document) {
    // A browser that refuses, as in a sandboxed frame, only loses Back.
    _ = history().push_state_with_url(&state(document), "", Some(&own_url()));
}

/// Makes the current entry stand for `document`.
pub fn replace(document: &Document, address: Address) {
    let url = match address {
        Address::Foreign => return,
        Address::Plain => Some(own_url()),
        Address::Link if document.input.text.length() > MAX_FOLLOWED_TEXT => None,
        Address::Link => document.to_url(&own_url()).ok(),
    };
    _ = history().replace_state_with_url(&state(document), "", url.as_deref());
}

/// Puts a link to `document` in the address bar.
pub fn show_link(document: &Document, url: &str) {
    let url = PageMode::of_address().url(url);
    _ = history().replace_state_with_url(&state(document), "", Some(&url));
}

/// Makes the address bar name `mode`.
pub fn show_mode(mode: PageMode) {
    if let (Ok(state), Ok(url)) = (history().state(), window().location().href())
        && mode != PageMode::of_address()
    {
        _ = history().replace_state_with_url(&state, "", Some(&mode.url(&url)));
    }
}

fn state(document: &Document) -> JsValue {
    let Document {
        origin,
        input: Input { language, pipeline, function, by_hand, phi_sources, .. },
        step,
        overlay,
        trial,
    } = document.clone();
    let entry =
        Entry { origin, language, pipeline, function, by_hand, step, overlay, phi_sources, trial };
    serde_json::to_string(&entry).expect("an entry is plain data").into()
}
