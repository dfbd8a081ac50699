//! The C front end as its worker sees it.

mod shell;

use phiscope_c::Options;
use phiscope_session::encode;
use shell::Serve;

#[derive(Default)]
struct Served;

impl Serve for Served {
    /// The answer is for `Request::OpenC`.
    fn serve(&mut self, _request: &[u8], text: Option<String>) -> Option<Vec<u8>> {
        Some(encode(&phiscope_c::lower(&text?, &Options { steps: true, ..Options::default() })))
    }
}

fn main() {
    shell::report_panics();
}
