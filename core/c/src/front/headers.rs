//! The standard headers: the parser's own, where they are right for x86-64 Linux, and ours.

use cinrs_core::include::{BUNDLED, bundled};

/// Read before every source.
pub const PRELUDE: &str = include_str!("../../include/prelude.h");

const REPLACED: &[(&str, &str)] = &[
    ("assert.h", include_str!("../../include/assert.h")),
    ("complex.h", include_str!("../../include/complex.h")),
    ("float.h", include_str!("../../include/float.h")),
    ("locale.h", include_str!("../../include/locale.h")),
    ("math.h", include_str!("../../include/math.h")),
    ("setjmp.h", include_str!("../../include/setjmp.h")),
];

/// What the parser's header of the same name lacks.
const EXTENDED: &[(&str, &str)] = &[
    ("stddef.h", include_str!("../../include/stddef.h")),
    ("stdio.h", include_str!("../../include/stdio.h")),
    ("stdlib.h", include_str!("../../include/stdlib.h")),
    ("string.h", include_str!("../../include/string.h")),
];

const UNSUPPORTED: &[&str] = &["stdatomic.h", "threads.h"];

pub fn standard(name: &str) -> Option<String> {
    let ours = |table: &[(&str, &'static str)]| table.iter().find(|it| it.0 == name).map(|it| it.1);
    let base = ours(REPLACED).or_else(|| bundled(name).filter(|_| !UNSUPPORTED.contains(&name)))?;
    Some([base, ours(EXTENDED).unwrap_or("")].join("\n"))
}

/// The standard header that declares `function`.
pub fn declaring(function: &str) -> Option<&'static str> {
    let declares = |line: &str| {
        let head = line.split_once('(').map_or("", |(head, _)| head);
        let is_code = line.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '#');
        is_code && head.rsplit([' ', '*']).next() == Some(function)
    };
    let in_math = |name: &str| {
        let math = REPLACED.iter().find(|(header, _)| *header == "math.h");
        math.is_some_and(|(_, text)| text.contains(&format!(" {name},")))
    };
    if in_math(function) || function.strip_suffix(['f', 'l']).is_some_and(in_math) {
        return Some("math.h");
    }
    let mut headers = REPLACED.iter().chain(EXTENDED).chain(BUNDLED);
    headers.find(|(_, text)| text.lines().any(declares)).map(|(name, _)| *name)
}
