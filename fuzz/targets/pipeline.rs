//! A pipeline is refused at a place in its text, or else is written back as one that means the same.

#![no_main]

use phiscope_trace::{PASSES, Pipeline};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Pipeline::parse(text) {
        Err(error) => assert!(text.get(error.span).is_some(), "the span is not in the text"),
        Ok(pipeline) => {
            let written = pipeline.to_string();
            let again = Pipeline::parse(&written).expect("the written pipeline parses");
            assert_eq!(again.to_string(), written);
            for rule in PASSES.iter().flat_map(|pass| pass.rules) {
                assert_eq!(again.is_on(rule), pipeline.is_on(rule), "{}", rule.id);
            }
        }
    }
});
