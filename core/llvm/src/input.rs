//! From a file's bytes to text, and what to say about a file that is not LLVM IR.

use std::char::REPLACEMENT_CHARACTER;

use crate::error::Fault;
use crate::lexer::Lexer;
use crate::{MAX_INPUT, ReadError};

/// Reads UTF-8, or UTF-16 that starts with a byte-order mark. A byte that cannot be decoded is
/// an error unless it is in a comment.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    refuse_unreadable(bytes)?;
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    if had_errors {
        refuse_damaged(&text)?;
    }
    Ok(text.into_owned())
}

/// Refuses a text in which a decoder has replaced a byte, unless that is in a comment.
pub fn refuse_damaged(text: &str) -> Result<(), ReadError> {
    if !text.contains(REPLACEMENT_CHARACTER) {
        return Ok(());
    }
    let damaged = Lexer::new(text, 0)
        .find_map(|token| Some(token.start + token.text.find(REPLACEMENT_CHARACTER)?));
    let Some(start) = damaged else { return Ok(()) };
    let message = other_language(text).unwrap_or(
        "this byte is not UTF-8. Save the file as UTF-8, or write the byte as an escape such as \
         `\\E9`",
    );
    Err(Fault::new(start..start + REPLACEMENT_CHARACTER.len_utf8(), message).locate(text))
}

/// Refuses input that is too long, or that starts like a binary file.
pub fn refuse_unreadable(bytes: &[u8]) -> Result<(), ReadError> {
    let message = match bytes {
        _ if bytes.len() > MAX_INPUT => &format!(
            "the input is larger than the limit of {} MiB. Take one function out of it with \
             `llvm-extract -S --func=NAME FILE`",
            MAX_INPUT >> 20
        ),
        // The second form is what bitcode looks like once a browser has taken it for text.
        [b'B', b'C', 0xC0, 0xDE, ..]
        | [b'B', b'C', 0xEF, 0xBF, 0xBD, ..]
        | [0xDE, 0xC0, 0x17, 0x0B, ..] => {
            "this is LLVM bitcode, not text. Convert it with `llvm-dis FILE.bc -o FILE.ll`"
        }
        [0x7F, b'E', b'L', b'F', ..]
        | [0xCE | 0xCF, 0xFA, 0xED, 0xFE, ..]
        | [0xCA, 0xFE, 0xBA, 0xBE, ..]
        | [0, b'a', b's', b'm', ..]
        | [b'M', b'Z', 0x78 | 0x90, 0, ..]
        | [0x64, 0x86 | 0xAA, _, 0, ..]
        | [b'!', b'<', b'a', b'r', b'c', b'h', b'>', ..] => {
            "this is an object file or a program, not text. Give its C source instead, or the IR \
             from `clang -O0 -S -emit-llvm FILE.c`"
        }
        [b'P', b'K', 3, 4, ..]
        | [b'%', b'P', b'D', b'F', b'-', b'1' | b'2', b'.', _, b'\n' | b'\r', ..]
        | [b'{', b'\\', b'r', b't', b'f', ..] => {
            "this is a document or an archive, not plain text. Copy the program out of it"
        }
        [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            "this looks like UTF-16 with no byte-order mark. Save the file as UTF-8"
        }
        _ => return Ok(()),
    };
    Err(ReadError::whole(message))
}

/// A message for a text that does not start like LLVM IR, if it looks like something else.
pub(crate) fn other_language(text: &str) -> Option<&'static str> {
    let has_line = |starts: &[&str]| {
        text.lines().any(|line| starts.iter().any(|start| line.trim_start().starts_with(start)))
    };
    let is_statement = |line: &str| line.contains(");") || line.contains("return ");
    if has_line(&["define ", "target triple", "source_filename"]) {
        None
    } else if has_line(&["template", "namespace ", "using ", "class ", "#include <iostream>"])
        || text.contains("std::")
    {
        Some(
            "this looks like C++ source, not LLVM IR. Compile it with \
             `clang++ -O0 -S -emit-llvm FILE.cpp`",
        )
    } else if has_line(&["fn ", "pub fn "]) {
        Some(
            "this looks like Rust source, not LLVM IR. Compile it with \
             `rustc --emit=llvm-ir --crate-type=lib FILE.rs`",
        )
    } else if has_line(&[".globl", ".cfi_startproc"]) {
        Some("this looks like assembly, not LLVM IR. Add `-emit-llvm` to the clang command")
    } else if has_line(&["#include", "#define", "int ", "void "]) || text.lines().any(is_statement)
    {
        Some(
            "this looks like C source, not LLVM IR. Choose C in the page, or give `-x c` on the \
             command line",
        )
    } else {
        None
    }
}
