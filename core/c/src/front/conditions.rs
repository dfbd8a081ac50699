//! Bounds what an `#if` expands to, since the preprocessor recurses on it without counting.
//!
//! The condition is first expanded as ordinary text, with only the macros that it can reach. Of
//! several definitions of a macro, the last before the `#if` is taken.

use std::ops::Range;

use cinrs_core::lex::{Punct, Token, TokenKind};
use cinrs_core::{Diagnostics, Standard, pp};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{settings, tokens};
use crate::MAX_OPERATORS;
use crate::sources::Checked;

/// The tokens of `#define NAME value`.
const SHORT_DEFINITION: usize = 4;

/// Where each macro's `#define` line is among the tokens so far.
pub type Definitions = FxHashMap<String, Range<usize>>;

/// `line` is an `#if` or `#elif`, and `earlier` is all that comes before it.
pub fn refuse_deep(line: &[Token], earlier: &[Token], definitions: &Definitions) -> Checked<()> {
    tokens::refuse_deep(line.iter().map(|it| (&it.kind, it.range)))?;
    let condition = without_defined(&line[2..]);
    let reached = reached(&condition, earlier, definitions);
    // A macro that stands for one token, as most do, cannot make a short condition deep.
    if condition.len() <= MAX_OPERATORS
        && reached.iter().all(|definition| definition.len() <= SHORT_DEFINITION)
    {
        return Ok(());
    }
    // The text must not be taken for a directive, even if it starts with `#`.
    let text = |kind, bol| Token { kind, bol, ..line[0].clone() };
    let (start, end) =
        (text(TokenKind::Punct(Punct::Semi), true), text(TokenKind::Punct(Punct::Semi), false));
    let trial =
        [reached.concat(), vec![start], condition, vec![end, text(TokenKind::Eof, true)]].concat();
    let (context, settings) = (pp::Context::new(String::new(), 0), settings(Standard::C17));
    // Any other fault is reported when the line is really read.
    let expanded = pp::preprocess(&trial, &context, &settings, &mut Diagnostics::new());
    tokens::refuse_deep(expanded.tokens.iter().map(|it| (&it.kind, it.range)))
}

/// The operand of `defined` is not expanded, so it is left out.
fn without_defined(condition: &[Token]) -> Vec<Token> {
    let mut is_operand = false;
    let is_kept = |token: &&Token| {
        let is_kept = !is_operand || token.is_punct(Punct::LParen);
        is_operand = token.ident() == Some("defined") || is_operand && is_kept;
        is_kept
    };
    condition.iter().filter(is_kept).cloned().collect()
}

/// The definitions that expanding `condition` may use.
fn reached<'t>(
    condition: &[Token],
    earlier: &'t [Token],
    definitions: &Definitions,
) -> Vec<&'t [Token]> {
    let (mut reached, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), vec![condition]);
    while let Some(tokens) = waiting.pop() {
        // Pasting in a macro can make any name.
        if !reached.is_empty() && tokens.iter().any(|token| token.is_punct(Punct::HashHash)) {
            return definitions.values().map(|range| &earlier[range.clone()]).collect();
        }
        for name in tokens.iter().filter_map(|token| token.kind.macro_name()) {
            if let Some(range) = definitions.get(name).filter(|_| seen.insert(name)) {
                reached.push(&earlier[range.clone()]);
                waiting.push(&earlier[range.clone()]);
            }
        }
    }
    reached
}
