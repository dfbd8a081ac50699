//! The lesson reader as its worker sees it. Markdown and TOML would slow the first picture.

mod shell;

use shell::Serve;

#[derive(Default)]
struct Served;

impl Serve for Served {
    /// The answer is JSON, since a lesson has the optional fields of a link.
    fn serve(&mut self, _request: &[u8], text: Option<String>) -> Option<Vec<u8>> {
        Some(serde_json::to_vec(&phiscope_lesson::read(&text?)).expect("a lesson is plain data"))
    }
}

fn main() {
    shell::report_panics();
}
