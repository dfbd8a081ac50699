//! What is wrong or unsupported is named and located.

use phiscope_c::Options;

use crate::{assert_holds, outcome};

/// Each case of `refusals.txt` is a line of C, then `=>` and the start of its error.
#[test]
fn each_is_refused_where_it_stands() {
    for case in include_str!("refusals.txt").lines() {
        let (source, expected) = case.split_once(" => ").unwrap();
        assert_holds(&outcome(source, &Options::default()), &format!("main.c:1:{expected}"));
    }
}

/// The page lowers whatever has been typed so far.
#[test]
fn a_program_with_a_piece_missing_is_lowered_or_refused() {
    for (_, source) in crate::sources("../../examples/c") {
        let body = source.find("int ").unwrap();
        for (at, _) in source.match_indices([' ', ';', '(']).filter(|(at, _)| *at > body) {
            let rest = &source[(at + 3).min(source.len())..];
            let text = outcome(&[&source[..at], rest].concat(), &Options::default());
            assert!(text.starts_with("main.c:") || text.starts_with("target"), "{text}");
        }
    }
}
