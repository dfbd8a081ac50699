//! Better errors for two common mistakes: a forgotten `;`, and C++ given as C.

use cinrs_core::lex::{Punct, Token, lex_text};
use cinrs_core::{Standard, pp};
use phiscope_ir::Span;

use super::{settings, span};
use crate::sources::{Checked, Fault, fail};

const CPP_HEADERS: &[&str] = &[
    "algorithm",
    "array",
    "bits",
    "cassert",
    "chrono",
    "climits",
    "cmath",
    "cstddef",
    "cstdint",
    "cstdio",
    "cstdlib",
    "cstring",
    "deque",
    "fstream",
    "functional",
    "iomanip",
    "iostream",
    "list",
    "map",
    "memory",
    "numeric",
    "optional",
    "queue",
    "set",
    "span",
    "sstream",
    "stack",
    "string",
    "string_view",
    "tuple",
    "type_traits",
    "unordered_map",
    "unordered_set",
    "utility",
    "variant",
    "vector",
];

/// The parser blames the token that it found in place of a `;`, which is often on the next line.
pub fn after_previous_token(fault: Fault, tokens: &[pp::Token]) -> Fault {
    if !fault.message().starts_with("expected ';'") {
        return fault;
    }
    let found = tokens.iter().position(|token| span(token.range) == fault.span());
    // The tokens of a macro all have its range, so which of them was meant is not known.
    let is_alone = |&at: &usize| tokens.get(at + 1).is_none_or(|it| it.range != tokens[at].range);
    match found.filter(is_alone).and_then(|at| at.checked_sub(1)) {
        Some(previous) => {
            let end = tokens[previous].range.end;
            fault.moved_to(Span { start: end, end })
        }
        None => fault,
    }
}

/// Only for a source that has failed as C, where `class` and `template` are ordinary names.
pub fn refuse_cpp(source: &str) -> Checked<()> {
    let tokens = lex_text(source, 0, &(&settings(Standard::C17)).into());
    match (0..tokens.len()).find(|&at| starts_cpp(&tokens[at..])) {
        Some(at) => fail(
            span(tokens[at].range),
            "this is C++, and only C is supported. Give its IR instead, which `clang++ -S \
             -emit-llvm -Xclang -disable-O0-optnone -fno-discard-value-names file.cpp` writes",
        ),
        None => Ok(()),
    }
}

fn starts_cpp(tokens: &[Token]) -> bool {
    let word = |at: usize| tokens.get(at).map_or("", |token| token.kind.spelling());
    let is_name = |at: usize| tokens.get(at).is_some_and(|token| token.ident().is_some());
    match [word(0), word(1), word(2)] {
        ["#", "include", "<"] => CPP_HEADERS.contains(&word(3)) && matches!(word(4), ">" | "/"),
        ["using", "namespace", _] | ["template", "<", "class" | "typename" | "int" | ">"] => true,
        ["class" | "namespace", _, "{" | ":"] => is_name(1),
        ["std", ":", ":"] => is_name(3) && !tokens[2].preceded_by_space,
        _ => word(0) == "namespace" && tokens.get(1).is_some_and(|it| it.is_punct(Punct::LBrace)),
    }
}
