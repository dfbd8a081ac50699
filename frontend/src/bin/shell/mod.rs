//! What every worker's module has in common: the `Core` that frontend/ts/worker.ts calls, and panics.
//!
//! A module includes this, names its state `Served`, and implements [`Serve`] for that.

use wasm_bindgen::prelude::*;

pub trait Serve: Default {
    /// `text` can be many megabytes, so it travels beside the request. `None` refuses the request.
    fn serve(&mut self, request: &[u8], text: Option<String>) -> Option<Vec<u8>>;
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Core(crate::Served);

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Core {
        Core::default()
    }

    pub fn answer(&mut self, request: &[u8], text: Option<String>) -> Option<Vec<u8>> {
        self.0.serve(request, text)
    }
}

/// Without this, all that the page would learn of a panic is "unreachable".
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
