//! The interpreter and the checker, with no rule. It is downloaded once the first picture is up.

mod shell;

use phiscope_judge::{Judge, Request, check_law};
use phiscope_session::{decode, encode};

fn main() {
    let mut judge: Option<Judge> = None;
    shell::serve(move |request, source| match decode(request) {
        Some(Request::Law(text)) => encode(&check_law(&text)),
        Some(Request::Case(case)) => {
            judge.as_mut().expect("a source comes before any case").answer(&case)
        }
        None => {
            let (text, lowered) = source.expect("only a source comes with no request");
            // The old module is freed first, since both may be large.
            judge = None;
            judge = Some(Judge::read(text, lowered.as_deref()));
            Vec::new()
        }
    });
}
