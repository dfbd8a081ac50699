//! Changes to the tokens on their way to the parser, for syntax that it would refuse or drop.

use std::ops::Range;

use cinrs_core::lex::{Punct, TokenKind, lex_text};
use cinrs_core::pp::{Origin, Preprocessed};
use cinrs_core::{Standard, Token};

use super::settings;

pub struct Edit {
    pub replaced: Range<usize>,
    pub tokens: Vec<Token>,
}

/// The edits are in order, and do not overlap.
pub fn apply(source: &mut Preprocessed, edits: Vec<Edit>) {
    if edits.is_empty() {
        return;
    }
    let mut old = std::mem::take(&mut source.tokens).into_iter();
    // A `#pragma pack` is known by the index of the token after it.
    let mut pragmas = source.pack_events.iter_mut().map(|(index, _)| index).peekable();
    let (new, mut taken) = (&mut source.tokens, 0);
    for Edit { replaced, tokens } in edits {
        while let Some(index) = pragmas.next_if(|index| **index < replaced.end) {
            *index = new.len() + (*index).min(replaced.start) - taken;
        }
        new.extend(old.by_ref().take(replaced.start - taken));
        new.extend(tokens);
        old.by_ref().take(replaced.len()).for_each(drop);
        taken = replaced.end;
    }
    pragmas.for_each(|index| *index = new.len() + *index - taken);
    new.extend(old);
}

/// The tokens of `text`, as if they stood where `at` does.
pub fn written(text: &str, at: &Token) -> Vec<Token> {
    let lexed = lex_text(text, 0, &(&settings(Standard::C17)).into()).into_iter();
    let kinds = lexed.map(|token| token.kind).filter(|kind| *kind != TokenKind::Eof);
    kinds.map(|kind| Token { kind, range: at.range, origin: Origin::Source }).collect()
}

/// What `token` adds to the number of open brackets.
pub fn nesting(token: &Token) -> i32 {
    match token.kind {
        TokenKind::Punct(Punct::LParen | Punct::LBracket | Punct::LBrace) => 1,
        TokenKind::Punct(Punct::RParen | Punct::RBracket | Punct::RBrace) => -1,
        _ => 0,
    }
}

/// The index after the bracket that closes the one at `open`, if that is a `bracket`.
pub fn after_brackets(tokens: &[Token], open: usize, bracket: Punct) -> Option<usize> {
    tokens.get(open).filter(|token| token.is_punct(bracket))?;
    let mut depth = 0;
    let length = tokens[open..].iter().position(|token| {
        depth += nesting(token);
        depth == 0
    })?;
    Some(open + length + 1)
}

/// Cuts `tokens` at each `separator` that is outside all brackets.
pub fn split(tokens: &[Token], separator: Punct) -> impl Iterator<Item = &[Token]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += nesting(token);
        depth == 0 && token.is_punct(separator)
    })
}

/// The text of adjacent string literals, if the tokens are nothing else.
pub fn joined_strings(tokens: &[Token]) -> Option<String> {
    let strings = tokens.iter().map(|token| match &token.kind {
        TokenKind::Str(string) => String::from_utf8(string.as_bytes()?).ok(),
        _ => None,
    });
    strings.collect::<Option<String>>().filter(|_| !tokens.is_empty())
}
