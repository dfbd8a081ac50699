//! The core with the interpreter and the checker. It is loaded once the first picture is up.

use phiscope_lab::Lab;
use phiscope_session::{decode, encode};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Core(Lab);

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Core {
        Core::default()
    }

    pub fn answer(&mut self, request: &[u8], text: Option<String>) -> Option<Vec<u8>> {
        if let Some(text) = text {
            self.0.session().set_text(text);
        }
        Some(encode(&self.0.answer(decode(request)?)))
    }
}

fn main() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
