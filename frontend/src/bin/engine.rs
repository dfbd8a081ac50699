//! The core as the worker sees it: JSON in, JSON out. frontend/ts/worker.ts loads it.

use phiscope_session::Session;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Core(Session);

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Core {
        Core::default()
    }

    /// `text` is new source. It can be many megabytes, so it travels beside the JSON.
    pub fn answer(&mut self, request: &str, text: Option<String>) -> Result<String, JsError> {
        if let Some(text) = text {
            self.0.set_text(text);
        }
        Ok(serde_json::to_string(&self.0.answer(serde_json::from_str(request)?))?)
    }
}

fn main() {
    // Without this, all that the page would learn of a panic is "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
