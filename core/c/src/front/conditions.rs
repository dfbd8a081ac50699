//! Bounds what an `#if` expands to, since the preprocessor recurses on it without counting.
//!
//! The condition is first expanded as ordinary text. What its macros mean can depend on which
//! branches were taken before it, and then the directives so far are run too.

use std::ops::Range;

use cinrs_core::lex::{Keyword, Punct, Token, TokenKind};
use cinrs_core::{Diagnostics, Standard, pp};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{expansion, settings, span, tokens};
use crate::MAX_OPERATORS;
use crate::sources::{Checked, fail};

/// The tokens of `#define NAME value`.
const SHORT_DEFINITION: usize = 4;

/// More tokens than this are surely too many operators, and not worth the preprocessor's time.
const LONGEST_CONDITION: usize = 10 * MAX_OPERATORS;

/// The most tokens that all trials may read and make, since each starts from the top.
const MOST_TRIED: usize = 2_000_000;

#[derive(Default)]
pub struct Conditions {
    /// Where each macro's `#define` lines are among the tokens so far, live or not.
    pub definitions: FxHashMap<String, Vec<Range<usize>>>,
    tried: usize,
}

impl Conditions {
    /// `line` is an `#if` or `#elif`, and `earlier` is all that comes before it.
    pub fn refuse_deep(&mut self, line: &[Token], earlier: &[Token]) -> Checked<()> {
        tokens::refuse_deep(line.iter().map(|it| (&it.kind, it.range)))?;
        let condition = without_defined(&line[2..]);
        let reached = self.reached(&condition, earlier);
        let definitions = || reached.iter().flat_map(|it| *it).map(|at| &earlier[at.clone()]);
        // A macro that stands for one token, as most do, cannot make a short condition deep.
        if condition.len() <= MAX_OPERATORS && definitions().all(|it| it.len() <= SHORT_DEFINITION)
        {
            return Ok(());
        }
        let token = |kind, bol| Token { kind, bol, ..line[0].clone() };
        let mut trial: Vec<Token> = Vec::new();
        if reached.iter().all(|it| it.len() == 1) && definitions().all(is_plain) {
            // If one of these is not defined after all, the condition is only shorter.
            trial.extend(definitions().flatten().cloned());
        } else {
            let lines = earlier.chunk_by(|_, next| !next.bol);
            trial.extend(lines.filter(|it| it[0].is_punct(Punct::Hash)).flatten().cloned());
            if line[1].ident() == Some("elif") {
                trial.extend([line[0].clone(), token(TokenKind::Keyword(Keyword::Else), false)]);
            }
            // Passing over a token is much less work than reading it.
            self.tried += earlier.len() / 16;
        }
        // The text must not be taken for a directive, even if it starts with `#`.
        trial.push(token(TokenKind::Punct(Punct::Semi), true));
        trial.extend(condition);
        trial.extend([token(TokenKind::Punct(Punct::Semi), false), token(TokenKind::Eof, true)]);

        let measure = expansion::refuse_large(&trial)?;
        if measure.ending > LONGEST_CONDITION {
            let message = format!("this condition is past the limit of {MAX_OPERATORS} operators");
            return fail(span(line[0].range), message);
        }
        let (context, settings) = (pp::Context::new(String::new(), 0), settings(Standard::C17));
        // Any other fault is reported when the line is really read.
        let expanded = pp::preprocess(&trial, &context, &settings, &mut Diagnostics::new());
        tokens::refuse_deep(expanded.tokens.iter().map(|it| (&it.kind, it.range)))?;
        self.tried += trial.len() + measure.handled;
        if self.tried > MOST_TRIED {
            let message = "the `#if` lines so far are past the limit on the work that their \
                           macros may take. Run `clang -E -P` on the file first";
            return fail(span(line[0].range), message);
        }
        Ok(())
    }

    /// The definitions of each macro that `condition` names, and of those that they name.
    fn reached(&self, condition: &[Token], earlier: &[Token]) -> Vec<&[Range<usize>]> {
        let (mut reached, mut seen, mut waiting) =
            (Vec::new(), FxHashSet::default(), vec![condition]);
        while let Some(tokens) = waiting.pop() {
            for name in tokens.iter().filter_map(|token| token.kind.macro_name()) {
                if let Some(ranges) = self.definitions.get(name).filter(|_| seen.insert(name)) {
                    reached.push(&ranges[..]);
                    waiting.extend(ranges.iter().map(|range| &earlier[range.clone()]));
                }
            }
        }
        reached
    }
}

/// Whether a macro neither takes arguments, which it could drop, nor pastes, which can make any name.
fn is_plain(definition: &[Token]) -> bool {
    let opens = |token: &Token| token.is_punct(Punct::LParen) && !token.preceded_by_space;
    !definition.get(3).is_some_and(opens)
        && !definition.iter().any(|it| it.is_punct(Punct::HashHash))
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
