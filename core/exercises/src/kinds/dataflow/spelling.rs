//! Reads a lattice value, in the spellings that books and students use.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lattice {
    Constants,
    Signs,
    Intervals,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    Top,
    Bottom,
    Integer(i128),
    Fraction(f64),
    /// How the number compares with zero.
    Sign(Ordering),
    /// `None` is an infinite bound.
    Interval(Option<i128>, Option<i128>),
}

/// In lower case, without spaces, and with the minus sign of a keyboard.
pub fn tidied(text: &str) -> String {
    let text = text.to_lowercase().replace(['−', '–'], "-");
    text.chars().filter(|&c| !c.is_whitespace() && c != '`').collect()
}

impl Element {
    /// A bound at the end of the variable's type means the same as an infinite one. So does one
    /// next to it, as after `i < n`, for which the solution says `inf`.
    pub fn in_type(self, bits: Option<u32>, is_unsigned: bool) -> Element {
        let (Element::Interval(low, high), Some(bits @ 1..=64)) = (self, bits) else { return self };
        let least: i128 = if is_unsigned || bits == 1 { 0 } else { -(1 << (bits - 1)) };
        let (most, slack) = (least + (1 << bits) - 1, i128::from(bits >= 32 && !is_unsigned));
        match (low.filter(|&low| low > least + slack), high.filter(|&high| high < most - slack)) {
            (None, None) => Element::Bottom,
            (low, high) => Element::Interval(low, high),
        }
    }
}

impl Lattice {
    /// The text may start with one of the variable's `names`, as `x = 3` does.
    pub fn read(self, text: &str, names: &[String]) -> Option<Element> {
        let text = tidied(text);
        let after_name = |name: &String| {
            let rest = text.strip_prefix(&tidied(name))?;
            let value =
                ["==", "=", "in", "is", "∈", ":"].iter().find_map(|word| rest.strip_prefix(word));
            self.element(value.or(Some(rest).filter(|_| rest.starts_with(['<', '>'])))?)
        };
        self.element(&text).or_else(|| names.iter().find_map(after_name))
    }

    fn element(self, text: &str) -> Option<Element> {
        match (self, text) {
            (_, "⊤" | "top" | "undef" | "unreached" | "unreachable") => Some(Element::Top),
            (_, "⊥" | "_|_" | "bottom" | "bot" | "unknown" | "any" | "anything" | "?") => {
                Some(Element::Bottom)
            }
            (Lattice::Constants, _) => constant(text),
            (Lattice::Signs, _) => sign(text),
            (Lattice::Intervals, _) => interval(text),
        }
    }
}

fn constant(text: &str) -> Option<Element> {
    Some(match text {
        "nac" | "notconstant" | "notaconstant" | "nonconstant" | "non-constant" | "overdefined" => {
            Element::Bottom
        }
        "true" => Element::Integer(1),
        "false" | "null" => Element::Integer(0),
        _ => match integer(text) {
            Some(integer) => Element::Integer(integer),
            None => match text.parse::<f64>().ok()? {
                number if number as i64 as f64 == number => Element::Integer(number as i128),
                number => Element::Fraction(number),
            },
        },
    })
}

fn integer(text: &str) -> Option<i128> {
    text.strip_prefix("0x")
        .map_or(text.parse().ok(), |digits| i128::from_str_radix(digits, 16).ok())
}

fn sign(text: &str) -> Option<Element> {
    Some(match text {
        "+" | ">0" | "positive" | "pos" | "plus" => Element::Sign(Ordering::Greater),
        "0" | "=0" | "==0" | "zero" => Element::Sign(Ordering::Equal),
        "-" | "<0" | "negative" | "neg" | "minus" => Element::Sign(Ordering::Less),
        "anysign" | "±" | "+-" | "+/-" => Element::Bottom,
        _ => return None,
    })
}

fn interval(text: &str) -> Option<Element> {
    if matches!(text, "∅" | "[]" | "{}" | "empty") {
        return Some(Element::Top);
    }
    if let Some(only) = integer(text) {
        return Some(Element::Interval(Some(only), Some(only)));
    }
    let inside = text.strip_prefix(['[', '(', ']'])?.strip_suffix([']', ')', '['])?;
    let (low, high) = inside.split_once([',', ';']).or(inside.split_once(".."))?;
    let is_infinity = |word: &str| matches!(word, "inf" | "infinity" | "∞" | "oo");
    // An open end leaves its own number out.
    let low = match low.strip_prefix('-').is_some_and(is_infinity) {
        true => None,
        false => Some(integer(low)?.checked_add((!text.starts_with('[')).into())?),
    };
    let high = match is_infinity(high.trim_start_matches('+')) {
        true => None,
        false => Some(integer(high)?.checked_sub((!text.ends_with(']')).into())?),
    };
    match (low, high) {
        (None, None) => Some(Element::Bottom),
        (Some(low), Some(high)) if low > high => None,
        _ => Some(Element::Interval(low, high)),
    }
}
