//! The lesson reader as its worker sees it. Markdown and TOML would slow the first picture.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Core;

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Core {
        Core
    }

    /// The answer is JSON, since a lesson has the optional fields of a link.
    pub fn answer(&self, _request: &[u8], text: &str) -> Vec<u8> {
        serde_json::to_vec(&phiscope_lesson::read(text)).expect("a lesson is plain data")
    }
}

fn main() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
