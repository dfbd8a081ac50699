//! The visitor's own texts, kept in this browser until they delete them.

use std::cell::RefCell;

use js_sys::{Array, Date, JsString, Math};
use phiscope_link::{Language, Script};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use crate::engine::Input;
use crate::host;

/// What is stored beside a draft's text. A field added later needs a default.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub id: String,
    /// Milliseconds since 1970.
    pub saved: f64,
    #[serde(default)]
    pub language: Language,
    pub pipeline: String,
    pub function: Option<String>,
    #[serde(default)]
    pub by_hand: Script,
    /// Its title, if the text is a lesson and not a program.
    #[serde(default)]
    pub lesson: Option<String>,
}

thread_local! {
    static STARTED_HERE: RefCell<Vec<String>> = RefCell::default();
}

pub fn new_id() -> String {
    let id =
        format!("{:x}-{:x}", Date::now() as u64, (Math::random() * f64::from(u32::MAX)) as u32);
    STARTED_HERE.with_borrow_mut(|ids| ids.push(id.clone()));
    id
}

/// Whether this page made `id` since it was loaded.
pub fn was_started_here(id: &String) -> bool {
    STARTED_HERE.with_borrow(|ids| ids.contains(id))
}

/// Starts saving at once. The future tells whether the browser stored the draft.
pub fn save(id: &str, input: &Input) -> impl Future<Output = bool> + use<> {
    let Input { language, pipeline, function, by_hand, .. } = input.clone();
    put(id, Label { language, pipeline, function, by_hand, ..Label::default() }, &input.text)
}

pub fn save_lesson(id: &str, title: &str, text: &str) -> impl Future<Output = bool> + use<> {
    put(id, Label { lesson: Some(title.to_owned()), ..Label::default() }, &text.into())
}

fn put(id: &str, label: Label, text: &JsString) -> impl Future<Output = bool> + use<> {
    let label = Label { id: id.to_owned(), saved: Date::now(), ..label };
    let label = serde_json::to_string(&label).expect("a label is plain data");
    let saving = JsFuture::from(host::save_draft(id, &label, text));
    async { saving.await.is_ok() }
}

pub async fn text(id: &str) -> Option<JsString> {
    host::load_draft(id).await.ok()?.dyn_into().ok()
}

/// The newest first.
pub async fn list() -> Vec<Label> {
    let mut labels: Vec<Label> = Array::from(&host::list_drafts().await)
        .iter()
        .filter_map(|label| serde_json::from_str(&label.as_string()?).ok())
        .collect();
    labels.sort_unstable_by(|a, b| b.saved.total_cmp(&a.saved));
    labels
}

pub async fn delete(id: &str) {
    // A draft that could not be deleted stays in the list, which says enough.
    _ = host::delete_draft(id).await;
}
