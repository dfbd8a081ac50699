//! Telling C from LLVM IR, and what the language means for a pipeline.

use phiscope_link::Language;

const IR_OPENINGS: &[&str] = &[
    ";",
    "%",
    "!",
    "$",
    "define ",
    "declare ",
    "target ",
    "source_filename",
    "module asm",
    "attributes #",
];

/// No C has a line that starts like this, outside a comment.
const SURELY_IR: &[&str] = &["define ", "; ModuleID", "source_filename = ", "target triple = "];

const CPP_ENDINGS: &[&str] = &[".cpp", ".cc", ".cxx", ".c++", ".hpp"];

/// What a file holds, by its text if that is plain, and else by its name. The error is a message.
pub fn language_of_file(name: &str, text: &str) -> Result<Language, &'static str> {
    let name = name.to_lowercase();
    let is_surely_ir =
        || text.lines().any(|line| SURELY_IR.iter().any(|it| line.trim_start().starts_with(it)));
    match guess_language(text) {
        Some(Language::Llvm) if is_surely_ir() => Ok(Language::Llvm),
        _ if CPP_ENDINGS.iter().any(|it| name.ends_with(it)) => Err(phiscope_c::CPP_REFUSAL),
        _ if name.ends_with(".c") => Ok(Language::C),
        Some(Language::C) if name.ends_with(".ll") && is_surely_ir() => Ok(Language::Llvm),
        guess => Ok(guess.unwrap_or_default()),
    }
}

/// What the first telling line of `text` is written in.
pub fn guess_language(text: &str) -> Option<Language> {
    let mut text = text.trim_start_matches('\u{feff}').trim_start();
    // Both languages have such comments, but few write them in IR.
    let has_comment = text.starts_with("/*");
    while let Some(comment) = text.strip_prefix("/*") {
        text = comment.split_once("*/").map_or("", |(_, rest)| rest.trim_start());
    }
    first_telling_line(text).or(has_comment.then_some(Language::C))
}

fn first_telling_line(text: &str) -> Option<Language> {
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
