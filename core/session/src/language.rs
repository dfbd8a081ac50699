//! Telling C from LLVM IR, and what the language means for a pipeline.

use phiscope_link::Language;

const IR_OPENINGS: &[&str] =
    &[";", "%", "!", "$", "define ", "declare ", "target ", "source_filename", "module asm"];

/// What the first telling line of `text` is written in.
pub fn guess_language(text: &str) -> Option<Language> {
    text.lines().map(str::trim_start).find_map(|line| {
        let code = line.split(['"', '\'', '/']).next().unwrap_or(line);
        if line.starts_with(['#', '/']) {
            Some(Language::C)
        } else if code.contains('@') || IR_OPENINGS.iter().any(|it| line.starts_with(it)) {
            Some(Language::Llvm)
        } else {
            // In IR, these come only after a name with `@` or `%`, or after a label.
            let before = &code[..code.find(['(', '{', ';'])?];
            (!before.contains(['%', ':'])).then_some(Language::C)
        }
    })
}

/// `pipeline` with `lower` at its start, or without.
pub fn with_lowering(pipeline: &str, lowers: bool) -> String {
    let (first, rest) = pipeline.split_once(',').unwrap_or((pipeline, ""));
    let passes = if first.trim() == "lower" { rest } else { pipeline };
    match passes.trim() {
        passes if !lowers => passes.to_owned(),
        "" => "lower".to_owned(),
        passes => format!("lower,{passes}"),
    }
}
