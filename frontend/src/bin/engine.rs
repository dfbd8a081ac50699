//! The core as the worker sees it: bytes in, bytes out. frontend/ts/worker.ts loads it.

use phiscope_session::{Session, decode, encode};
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

    /// `text` is new source. It can be many megabytes, so it travels beside the request.
    pub fn answer(&mut self, request: &[u8], text: Option<String>) -> Option<Vec<u8>> {
        if let Some(text) = text {
            self.0.set_text(text);
        }
        Some(encode(&self.0.answer(decode(request)?)))
    }
}

fn main() {
    // Without this, all that the page would learn of a panic is "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
