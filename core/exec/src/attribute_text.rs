//! The arguments of attributes, which the IR keeps as text.

use phiscope_ir::{CompoundType, Context, FloatKind, Int, Name, StructBody, Type};

/// The type in `byval(…)`, as the printer writes it.
pub(crate) fn read_type(context: &Context, mut text: &str) -> Option<Type> {
    next_type(context, &mut text).filter(|_| text.is_empty())
}

fn eat(text: &mut &str, start: &str) -> bool {
    text.trim_start().strip_prefix(start).map(|rest| *text = rest).is_some()
}

fn word<'a>(text: &mut &'a str) -> &'a str {
    let rest = text.trim_start();
    let (word, rest) = rest.split_at(rest.find([' ', ',', ']', '>', '}']).unwrap_or(rest.len()));
    *text = rest;
    word
}

/// The reader limits how deep this recurses.
fn next_type(context: &Context, text: &mut &str) -> Option<Type> {
    let packed = eat(text, "<{");
    let compound = if packed || eat(text, "{") {
        let mut fields = Vec::new();
        while !eat(text, if packed { "}>" } else { "}" }) {
            fields.push(next_type(context, text)?);
            eat(text, ",");
        }
        CompoundType::Struct(StructBody { fields: fields.into(), packed })
    } else if eat(text, "[") {
        let (len, element) = repeated(context, text, "]")?;
        CompoundType::Array { len: len.into(), element }
    } else if eat(text, "<") {
        let (len, element) = repeated(context, text, ">")?;
        CompoundType::Vector { len, element, scalable: false }
    } else if eat(text, "%\"") {
        let (name, rest) = text.split_once('"')?;
        *text = rest;
        CompoundType::Named(Name::Text(context.find_symbol(name)?))
    } else if eat(text, "%") {
        let name = word(text);
        let number = name.parse().ok().map(Name::Number);
        CompoundType::Named(number.or_else(|| context.find_symbol(name).map(Name::Text))?)
    } else {
        return scalar_type(word(text));
    };
    Some(context.intern_type(compound))
}

fn repeated(context: &Context, text: &mut &str, close: &str) -> Option<(u32, Type)> {
    let len = word(text).parse().ok().filter(|_| eat(text, "x"))?;
    Some((len, next_type(context, text).filter(|_| eat(text, close))?))
}

pub(crate) fn scalar_type(word: &str) -> Option<Type> {
    Some(match word {
        "ptr" => Type::PTR,
        // The interpreter does not model it.
        "ppc_fp128" => return None,
        _ => match word.strip_prefix('i') {
            Some(bits) => Type::Int(bits.parse().ok().filter(|it| (1..=1 << 16).contains(it))?),
            None => Type::Float(FloatKind::from_keyword(word)?),
        },
    })
}

/// The bounds in `range(i8 -1, 10)`.
pub(crate) fn read_range(mut text: &str) -> Option<(Int, Int)> {
    let width = scalar_type(word(&mut text))?.int_bits()?;
    let bound = |digits: &str| match digits.strip_prefix('-') {
        Some(digits) => Int::parse(width, digits, 10).map(|magnitude| -&magnitude),
        None => Int::parse(width, digits, 10),
    };
    let (low, high) = text.split_once(',')?;
    Some((bound(low.trim())?, bound(high.trim())?))
}

/// The mask in `nofpclass(nan inf)`, with the bits of `llvm.is.fpclass`.
pub(crate) fn read_float_classes(text: &str) -> Option<u32> {
    const SINGLE: [&str; 10] =
        ["snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];
    let mask = |word: &str| {
        let is_named = |&bit: &usize| ["all", SINGLE[bit], &SINGLE[bit][1..]].contains(&word);
        let mask: u32 = (0..SINGLE.len()).filter(is_named).map(|bit| 1 << bit).sum();
        if mask == 0 { word.parse().ok() } else { Some(mask) }
    };
    text.split_whitespace().try_fold(0, |all, word| Some(all | mask(word)?))
}
