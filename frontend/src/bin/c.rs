//! The C front end as its worker sees it. frontend/ts/worker.ts loads it.

use phiscope_c::Options;
use phiscope_session::encode;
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

    /// The answer is for `Request::OpenC`.
    pub fn answer(&self, _request: &[u8], text: &str) -> Vec<u8> {
        encode(&phiscope_c::lower(text, &Options { steps: true, ..Options::default() }))
    }
}

fn main() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
