//! Measures what macros expand to, before the preprocessor expands them.
//!
//! It takes microseconds and hundreds of bytes for each token, and has no limit on their length, so
//! forty lines could exhaust it. This rehearsal keeps nothing but spellings.

use std::rc::Rc;

use cinrs_core::lex::{Punct, Token, TokenKind};
use cinrs_core::{Diagnostics, SourceRange, Standard, pp};
use rustc_hash::{FxHashMap, FxHashSet};

use super::includes::{lines, words};
use super::{settings, span};
use crate::sources::{Checked, fail};
use crate::{MAX_MACRO_NESTING, MAX_SOURCE, MAX_TOKENS};

/// In tokens.
pub struct Measure {
    /// What macros took as arguments and expanded to.
    pub handled: usize,
    /// What the text after the last `#define` or `#undef` came to.
    pub ending: usize,
}

/// The `#if` lines must be known to be safe.
pub fn refuse_large(tokens: &[Token]) -> Checked<Measure> {
    let (mut rehearsal, mut text) = (Rehearsal::default(), Vec::new());
    for line in live_lines(tokens) {
        match words(line) {
            [directive @ ("define" | "undef"), name] if !name.is_empty() => {
                rehearsal.expand(std::mem::take(&mut text))?;
                match directive {
                    "define" => rehearsal.macros.insert(name.into(), Macro::new(&line[3..]).into()),
                    _ => rehearsal.macros.remove(name),
                };
            }
            ["pragma", pragma @ ("push_macro" | "pop_macro")] => {
                rehearsal.expand(std::mem::take(&mut text))?;
                rehearsal.save_or_restore(pragma, &line[3..]);
            }
            ["line", _] => text.extend(line[2..].iter().map(Word::new)),
            _ if line[0].is_punct(Punct::Hash) => {}
            _ => text.extend(line.iter().map(Word::new)),
        }
    }
    rehearsal.expand(text).map(|ending| Measure { handled: rehearsal.tokens, ending: ending.len() })
}

/// Asks the preprocessor, by giving it only the directives and a mark in each branch.
fn live_lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let is_conditional =
        |line: &[Token]| ["if", "el", "endif"].iter().any(|it| words(line)[0].starts_with(it));
    let mut directives = Vec::new();
    // `#line` expands macros, which are not yet known to be safe.
    let is_given = |line: &[Token]| line[0].is_punct(Punct::Hash) && words(line)[0] != "line";
    for (line, number) in lines(tokens).zip(0..).filter(|(line, _)| is_given(line)) {
        directives.extend_from_slice(line);
        if is_conditional(line) {
            let (kind, range) = (TokenKind::Punct(Punct::Semi), SourceRange::at(number));
            directives.push(Token { kind, range, ..line[0].clone() });
        }
    }
    directives.extend(tokens.last().cloned());
    let (context, settings) = (pp::Context::new(String::new(), 0), settings(Standard::C17));
    let marks = pp::preprocess(&directives, &context, &settings, &mut Diagnostics::new()).tokens;
    let taken: FxHashSet<u32> =
        marks.iter().filter(|it| !it.is_eof()).map(|it| it.range.start).collect();
    let mut is_live = true;
    lines(tokens).zip(0..).filter_map(move |(line, number)| {
        if is_conditional(line) {
            is_live = taken.contains(&number);
        }
        is_live.then_some(line)
    })
}

#[derive(Clone)]
struct Word {
    text: Rc<str>,
    range: SourceRange,
    /// It named a macro inside that macro's own expansion, so it stays as it is for good.
    is_final: bool,
}

impl Word {
    fn new(token: &Token) -> Word {
        Word { text: token.kind.spelling().into(), range: token.range, is_final: false }
    }

    fn is(&self, text: &str) -> bool {
        *self.text == *text
    }
}

struct Macro {
    /// Each with its place in a call. `None` if it is not called with brackets.
    params: Option<FxHashMap<Rc<str>, usize>>,
    /// The place of the parameter that takes all further arguments.
    variadic: Option<usize>,
    body: Vec<Word>,
}

impl Macro {
    fn new(after_name: &[Token]) -> Macro {
        let mut body: Vec<Word> = after_name.iter().map(Word::new).collect();
        if !after_name.first().is_some_and(|it| it.is_punct(Punct::LParen) && !it.preceded_by_space)
        {
            return Macro { params: None, variadic: None, body };
        }
        let end = body.iter().position(|it| it.is(")")).map_or(body.len(), |close| close + 1);
        let head: Vec<Word> = body.drain(..end).skip(1).filter(|it| !it.is(")")).collect();
        let name = |it: &Word| if it.is("...") { "__VA_ARGS__".into() } else { it.text.clone() };
        let params: FxHashMap<_, _> =
            head.split(|it| it.is(",")).filter_map(|it| it.first().map(name)).zip(0..).collect();
        let variadic = head.last().filter(|it| it.is("...")).map(|_| params.len() - 1);
        Macro { params: Some(params), variadic, body }
    }

    /// The body with each `__VA_OPT__(…)` kept or dropped.
    fn body_for(&self, has_more: bool) -> Vec<&Word> {
        let (mut body, mut depth) = (Vec::new(), None);
        for word in &self.body {
            let Some(before) = depth else {
                if word.is("__VA_OPT__") {
                    depth = Some(0)
                } else {
                    body.push(word)
                }
                continue;
            };
            depth = Some(before + nesting(word)).filter(|&depth| depth > 0);
            if has_more && before > 0 && depth.is_some() {
                body.push(word);
            }
        }
        body
    }
}

fn nesting(word: &Word) -> i32 {
    i32::from(word.is("(")) - i32::from(word.is(")"))
}

/// What is left of an expansion, with the name of its macro.
type Frame = (Option<Rc<str>>, std::vec::IntoIter<Word>);

#[derive(Default)]
struct Rehearsal {
    macros: FxHashMap<Rc<str>, Rc<Macro>>,
    /// What `#pragma push_macro` has put aside, by name.
    saved: FxHashMap<Rc<str>, Vec<Option<Rc<Macro>>>>,
    frames: Vec<Frame>,
    tokens: usize,
    bytes: usize,
    /// The macro in the text itself that is being expanded.
    at: Option<SourceRange>,
}

impl Rehearsal {
    fn refuse<T>(&self, what: String) -> Checked<T> {
        fail(span(self.at.expect("a macro was met")), what)
    }

    fn save_or_restore(&mut self, pragma: &str, operand: &[Token]) {
        let name = operand.iter().find_map(|token| match &token.kind {
            TokenKind::Str(literal) => String::from_utf8(literal.as_bytes()?).ok(),
            _ => None,
        });
        let name: Rc<str> = name.unwrap_or_default().into();
        let saved = self.saved.entry(name.clone()).or_default();
        if pragma == "push_macro" {
            saved.push(self.macros.get(&name).cloned());
        } else if let Some(earlier) = saved.pop() {
            self.macros.remove(&name);
            self.macros.extend(earlier.map(|it| (name, it)));
        }
    }

    fn charge(&mut self, tokens: usize, bytes: usize) -> Checked<()> {
        (self.tokens, self.bytes) = (self.tokens + tokens, self.bytes + bytes);
        if self.tokens > MAX_TOKENS || self.bytes > MAX_SOURCE {
            let (millions, mebibytes) = (MAX_TOKENS / 1_000_000, MAX_SOURCE >> 20);
            return self.refuse(format!(
                "macros expand past the limit of {millions} million tokens or {mebibytes} MiB"
            ));
        }
        Ok(())
    }

    fn push(&mut self, name: Option<Rc<str>>, words: Vec<Word>) -> Checked<()> {
        if self.frames.len() > MAX_MACRO_NESTING {
            return self
                .refuse(format!("macros nest deeper than the limit of {MAX_MACRO_NESTING}"));
        }
        self.frames.push((name, words.into_iter()));
        Ok(())
    }

    /// Leaves the expansions that have ended, but not the frame at `floor`.
    fn peek(&mut self, floor: usize) -> Option<&Word> {
        while self.frames.len() > floor + 1 && self.frames.last()?.1.len() == 0 {
            self.frames.pop();
        }
        self.frames.last()?.1.as_slice().first()
    }

    fn next(&mut self, floor: usize) -> Option<Word> {
        self.peek(floor)?;
        let mut word = self.frames.last_mut()?.1.next()?;
        word.is_final |= self.macros.contains_key(&word.text)
            && self.frames.iter().any(|(name, _)| name.as_ref() == Some(&word.text));
        Some(word)
    }

    fn expand(&mut self, text: Vec<Word>) -> Checked<Vec<Word>> {
        let (floor, mut done) = (self.frames.len(), Vec::new());
        self.push(None, text)?;
        while let Some(word) = self.next(floor) {
            if self.frames.len() == 1 {
                self.at = Some(word.range);
            }
            let found = self.macros.get(&word.text).filter(|_| !word.is_final).cloned();
            let is_called = found.is_some() && self.is_bracket_next(floor);
            match found {
                Some(found) if found.params.is_none() || is_called => {
                    let arguments = self.arguments(&found, floor)?;
                    let words = self.substitute(&found, &arguments)?;
                    self.push(Some(word.text), words)?;
                }
                _ => done.push(word),
            }
        }
        self.frames.pop();
        // Which branches are live was decided by the directives alone.
        let changes_macros = |words: &&[Word]| {
            words[0].is("_Pragma")
                && ["push_macro", "pop_macro"].iter().any(|it| words[2].text.contains(it))
        };
        if let Some(words) = done.windows(3).find(changes_macros) {
            let message =
                "`push_macro` and `pop_macro` are supported after `#pragma`, but not in `_Pragma`";
            return fail(span(words[0].range), message);
        }
        Ok(done)
    }

    fn is_bracket_next(&self, floor: usize) -> bool {
        let next = self.frames[floor..].iter().rev().find_map(|(_, rest)| rest.as_slice().first());
        next.is_some_and(|word| word.is("("))
    }

    fn arguments(&mut self, called: &Macro, floor: usize) -> Checked<Vec<Vec<Word>>> {
        let Some(params) = &called.params else { return Ok(Vec::new()) };
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 1);
        self.next(floor);
        while let Some(word) = self.next(floor) {
            self.charge(1, word.text.len())?;
            depth += nesting(&word);
            match depth {
                0 => break,
                1 if word.is(",") && called.variadic != Some(arguments.len()) => {
                    arguments.push(std::mem::take(&mut current));
                }
                _ => current.push(word),
            }
        }
        arguments.push(current);
        Ok(arguments.into_iter().take(params.len()).collect())
    }

    fn substitute(&mut self, called: &Macro, arguments: &[Vec<Word>]) -> Checked<Vec<Word>> {
        let place = |word: &Word| called.params.as_ref()?.get(&word.text).copied();
        let argument = |at: usize| arguments.get(at).map_or(&[][..], Vec::as_slice);
        let body = called.body_for(called.variadic.is_some_and(|at| !argument(at).is_empty()));
        let is_at = |index: usize, text| body.get(index).is_some_and(|it| it.is(text));
        self.charge(called.body.len(), 0)?;
        let (mut result, mut expanded): (Vec<Word>, _) = (Vec::new(), vec![None; arguments.len()]);
        // Whether what stands before a `##` came to anything.
        let mut has_left = false;
        for (index, &word) in body.iter().enumerate() {
            let follows = |text| index > 0 && is_at(index - 1, text);
            let mut words = match place(word) {
                _ if word.is("##") || word.is("#") && called.params.is_some() => continue,
                Some(at) if follows("#") => vec![quoted(argument(at), word)],
                Some(at) if follows("##") || is_at(index + 1, "##") || at >= arguments.len() => {
                    argument(at).to_vec()
                }
                Some(at) => match &expanded[at] {
                    Some(words) => Vec::clone(words),
                    None => expanded[at].insert(self.expand(argument(at).to_vec())?).clone(),
                },
                None => vec![word.clone()],
            };
            self.charge(words.len().saturating_sub(1), words.iter().map(|it| it.text.len()).sum())?;
            let pastes = follows("##") && has_left;
            has_left = pastes || !words.is_empty();
            match (result.last_mut().filter(|_| pastes), words.first_mut()) {
                // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if nothing follows.
                (Some(left), None) if left.is(",") => has_left = result.pop().is_none(),
                (Some(left), Some(right)) if !left.is(",") => {
                    (right.text, right.is_final) =
                        ([&*left.text, &right.text].concat().into(), false);
                    self.charge(0, left.text.len())?;
                    result.pop();
                }
                _ => {}
            }
            result.append(&mut words);
        }
        Ok(result)
    }
}

/// What `#` makes of `words`, near enough to have its length.
fn quoted(words: &[Word], parameter: &Word) -> Word {
    let text: String = words.iter().map(|it| &*it.text).collect();
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    Word { text: format!("\"{escaped}\"").into(), ..parameter.clone() }
}
