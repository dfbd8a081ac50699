//! Numbers from text: `strtol`, `strtod`, `sscanf` and `fscanf`.

use phiscope_ir::{FloatKind, Int};

use super::ctype::is_space;
use super::format::{eat, take_count, take_length, take_while};
use crate::machine::Machine;
use crate::ops::float;
use crate::outcome::{Run, unmodelled};
use crate::word::{Word, chunk};

/// Whether a minus sign was taken.
fn take_sign(text: &mut &[u8]) -> bool {
    take_while(text, is_space);
    !eat(text, b'+') && eat(text, b'-')
}

fn take_hex_prefix(text: &mut &[u8]) -> bool {
    let has_prefix = matches!(text, [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit());
    *text = &text[if has_prefix { 2 } else { 0 }..];
    has_prefix
}

/// An integer in `radix`, where 0 means as C writes it. A huge one is cut down to 2^64.
pub(super) fn take_integer(text: &mut &[u8], radix: u32) -> Option<i128> {
    let mut rest = *text;
    let is_negative = take_sign(&mut rest);
    let radix = match radix {
        0 | 16 if take_hex_prefix(&mut rest) => 16,
        0 if rest.starts_with(b"0") => 8,
        0 => 10,
        2..=36 => radix,
        _ => return None,
    };
    let digits = take_while(&mut rest, |byte| char::from(byte).is_digit(radix));
    let values = digits.iter().filter_map(|&byte| char::from(byte).to_digit(radix)).map(i128::from);
    let magnitude = values.reduce(|sum, digit| (sum * i128::from(radix) + digit).min(1 << 64))?;
    *text = rest;
    Some(if is_negative { -magnitude } else { magnitude })
}

pub(super) fn take_float(text: &mut &[u8], kind: FloatKind) -> Option<Int> {
    let mut rest = *text;
    let sign = if take_sign(&mut rest) { "-" } else { "" };
    let starts = |word: &&str| {
        rest.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()))
    };
    if let Some(word) = ["infinity", "inf", "nan"].into_iter().find(starts) {
        *text = &rest[word.len()..];
        return float::parse(kind, &format!("{sign}{}", &word[..3]));
    }
    let (radix, prefix, marker) =
        if take_hex_prefix(&mut rest) { (16, "0x", b'p') } else { (10, "", b'e') };
    let is_digit = |byte| char::from(byte).is_digit(radix);
    let whole = take_while(&mut rest, is_digit);
    let fraction = if eat(&mut rest, b'.') { take_while(&mut rest, is_digit) } else { &[] };
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = 0;
    if let [letter, after @ ..] = rest
        && letter.to_ascii_lowercase() == marker
        && !after.first().is_some_and(|&byte| is_space(byte))
    {
        let mut after = after;
        if let Some(number) = take_integer(&mut after, 10) {
            (exponent, rest) = (number.clamp(-30_000, 30_000), after);
        }
    }
    *text = rest;
    let (whole, fraction) = (whole.escape_ascii(), fraction.escape_ascii());
    float::parse(
        kind,
        &format!("{sign}{prefix}0{whole}.{fraction}0{}{exponent}", char::from(marker)),
    )
}

/// The set after `%[`, as a test for a byte.
fn take_set<'a>(format: &mut &'a [u8]) -> impl Fn(u8) -> bool + use<'a> {
    let is_inverted = eat(format, b'^');
    let has_bracket = eat(format, b']');
    let members = take_while(format, |byte| byte != b']');
    eat(format, b']');
    move |byte| {
        let in_range =
            members.windows(3).any(|it| it[1] == b'-' && (it[0]..=it[2]).contains(&byte));
        let is_listed = match byte {
            b']' => has_bracket,
            b'-' => members.starts_with(b"-") || members.ends_with(b"-"),
            _ => members.contains(&byte),
        };
        (in_range || is_listed) != is_inverted
    }
}

pub(super) struct Scan {
    /// The number of values, or -1 if the text ended before the first.
    pub stored: i64,
    /// How many bytes were taken.
    pub length: usize,
    /// Whether it looked for a byte after the last.
    pub met_end: bool,
}

impl Machine<'_> {
    pub(super) fn scan(
        &mut self,
        whole: &[u8],
        mut format: &[u8],
        mut targets: impl Iterator<Item = Run<Word>>,
    ) -> Run<Scan> {
        let (mut text, mut stored, mut met_end) = (whole, 0, false);
        while let Some(&next) = format.split_off_first() {
            let failure = |text: &[u8]| {
                let stored = if text.is_empty() && stored == 0 { -1 } else { stored };
                Ok(Scan { stored, length: whole.len() - text.len(), met_end: text.is_empty() })
            };
            if is_space(next) {
                take_while(&mut text, is_space);
                met_end = text.is_empty();
                continue;
            }
            if next != b'%' || eat(&mut format, b'%') {
                take_while(&mut text, |byte| next == b'%' && is_space(byte));
                if !eat(&mut text, next) {
                    return failure(text);
                }
                continue;
            }
            let (is_skipped, width) = (eat(&mut format, b'*'), take_count(&mut format));
            let (length, letter) =
                (take_length(&mut format), format.split_off_first().map_or(b' ', |&it| it));
            take_while(&mut text, |byte| !b"c[n".contains(&letter) && is_space(byte));
            let most = if width > 0 {
                width
            } else if letter == b'c' {
                1
            } else {
                usize::MAX
            };
            let mut field = &text[..most.min(text.len())];
            let (available, size) = (field.len(), self.integer_bytes(length) as usize);
            let integer = |value: i128| value.to_le_bytes()[..size].to_vec();
            let string = |bytes: &[u8]| (!bytes.is_empty()).then(|| [bytes, &[0]].concat());
            let bytes = match (letter, length) {
                (b'd' | b'u', _) => take_integer(&mut field, 10).map(integer),
                (b'i', _) => take_integer(&mut field, 0).map(integer),
                (b'o', _) => take_integer(&mut field, 8).map(integer),
                (b'x' | b'X', _) => take_integer(&mut field, 16).map(integer),
                (b'n', _) => Some(integer((whole.len() - text.len()) as i128)),
                (b'f' | b'e' | b'g' | b'E' | b'G', b"" | b"l") => {
                    let kind = if length.is_empty() { FloatKind::Float } else { FloatKind::Double };
                    let size = kind.bits() as usize / 8;
                    take_float(&mut field, kind)
                        .map(|it| chunk(&it, 0).to_le_bytes()[..size].to_vec())
                }
                (b'c', b"") => {
                    Some(std::mem::take(&mut field).to_vec()).filter(|it| !it.is_empty())
                }
                (b's', b"") => string(take_while(&mut field, |byte| !is_space(byte))),
                (b'[', b"") => string(take_while(&mut field, take_set(&mut format))),
                _ => return unmodelled(format!("this `%{}` in `scanf`", letter.escape_ascii())),
            };
            let Some(bytes) = bytes else { return failure(text) };
            text = &text[available - field.len()..];
            met_end |= text.is_empty() && available < most && letter != b'n';
            if !is_skipped {
                self.put(targets.next().expect("a missing one is an error")?, &bytes)?;
                stored += i64::from(letter != b'n');
            }
        }
        Ok(Scan { stored, length: whole.len() - text.len(), met_end })
    }
}
