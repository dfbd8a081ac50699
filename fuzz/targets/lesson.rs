//! A lesson is refused at one of its lines, or else has pages that each show a program.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let lines = 1..=text.matches(['\n', '\r']).count() + 1;
    match phiscope_lesson::read(&text) {
        Err(error) => assert!(lines.contains(&error.line), "{error}"),
        Ok(lesson) => {
            assert!(!lesson.pages.is_empty());
            for page in &lesson.pages {
                assert!(lines.contains(&page.line) && page.program < lesson.programs.len());
            }
        }
    }
});
