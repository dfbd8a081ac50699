//! Arguments as a user types them.

use std::fmt;

use phiscope_ir::{Context, Function, Int, Name, Type};
use serde::{Deserialize, Serialize};

use crate::attribute_text::scalar_type;
use crate::datum::name_text;
use crate::ops::float;
use crate::shape::Shape;
use crate::{Byte, Datum, Input, Place};

/// The most bytes in one buffer.
const LARGEST_BUFFER: usize = 1 << 20;
const POINTER_FORMS: &str = r#"null, "text", [1, 2, 3], i64 [1, 2], zeros(16), buffer1+4 or @name"#;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArgumentError {
    /// The parameter at fault. Absent if the count is wrong.
    pub index: Option<usize>,
    pub message: String,
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index {
            Some(index) => write!(out, "argument {}: {}", index + 1, self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for ArgumentError {}

/// Reads one text for each parameter of `func`.
pub fn parse_input(func: &Function, texts: &[impl AsRef<str>]) -> Result<Input, ArgumentError> {
    let (context, wanted) = (&*func.context, func.args().len());
    if texts.len() != wanted {
        let (name, plural) = (name_text(context, func.name), if wanted == 1 { "" } else { "s" });
        let message = format!("@{name} takes {wanted} argument{plural}, but got {}", texts.len());
        return Err(ArgumentError { index: None, message });
    }
    let (mut parser, mut arguments) = (Parser { context, buffers: Vec::new() }, Vec::new());
    for (index, (arg, text)) in func.args().zip(texts).enumerate() {
        let argument = parser.value(func.param(arg).ty, text.as_ref().trim());
        arguments.push(argument.map_err(|message| ArgumentError { index: Some(index), message })?);
    }
    Ok(Input { arguments, buffers: parser.buffers })
}

struct Parser<'a> {
    context: &'a Context,
    buffers: Vec<Vec<Byte>>,
}

fn expected<T>(what: &str, text: &str) -> Result<T, String> {
    let found = if text.is_empty() { "nothing".to_owned() } else { format!("`{text}`") };
    Err(format!("expected {what}, found {found}"))
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.trim().split_terminator(',').map(str::trim)
}

impl Parser<'_> {
    fn value(&mut self, ty: Type, text: &str) -> Result<Datum, String> {
        let leaves = Shape::of(self.context, ty).map_err(|ending| ending.to_string())?.leaves;
        let is_whole = matches!(text, "poison" | "undef") || !matches!(ty, Type::Compound(_));
        let brackets = ['<', '>', '{', '}', '[', ']'];
        let list = text.replace(brackets, " ");
        let texts: Vec<&str> =
            if is_whole { vec![text; leaves.len()] } else { items(&list).collect() };
        if texts.len() != leaves.len() {
            return expected(&format!("a list of {} values, with commas", leaves.len()), text);
        }
        let members =
            leaves.iter().zip(texts).map(|(leaf, text)| self.leaf(leaf.ty, leaf.width, text));
        Ok(Datum::join(ty, members.collect::<Result<_, _>>()?).unwrap_or(Datum::Poison))
    }

    fn leaf(&mut self, ty: Type, width: u32, text: &str) -> Result<Datum, String> {
        match (text, ty) {
            ("poison", _) => Ok(Datum::Poison),
            ("undef", _) => {
                Ok(Datum::Undef { known: Int::zero(width), undef: Int::all_ones(width) })
            }
            ("null", Type::Ptr(_)) => Ok(Datum::Number(Int::zero(width))),
            (_, Type::Ptr(_)) => self.pointer(text),
            _ => number(ty, width, text).map(Datum::Number),
        }
    }

    fn pointer(&mut self, text: &str) -> Result<Datum, String> {
        if text.starts_with('@') || text.starts_with("buffer") {
            return self.named_place(text);
        }
        let size = text.strip_prefix("zeros").and_then(|rest| between(rest, '(', ')'));
        let bytes = if let Some(string) = between(text, '"', '"') {
            [unescape(string)?, vec![0]].concat()
        } else if let Some(size) = size.and_then(|size| size.trim().parse::<usize>().ok()) {
            vec![0; size.min(LARGEST_BUFFER + 1)]
        } else if let Some((element, list)) =
            text.strip_suffix(']').and_then(|it| it.split_once('['))
        {
            self.array(element.trim(), list)?
        } else {
            return expected(&format!("a pointer: {POINTER_FORMS}"), text);
        };
        if bytes.len() > LARGEST_BUFFER {
            return Err(format!("a buffer holds at most {LARGEST_BUFFER} bytes"));
        }
        self.buffers.push(bytes.into_iter().map(Byte::from).collect());
        Ok(Datum::Pointer { place: Place::Buffer(self.buffers.len() - 1), offset: 0 })
    }

    fn array(&self, element: &str, list: &str) -> Result<Vec<u8>, String> {
        let unstated = if list.contains('.') { "double" } else { "i32" };
        let ty = scalar_type(if element.is_empty() { unstated } else { element });
        let Some(shape) =
            ty.filter(|ty| !ty.is_ptr()).and_then(|ty| Shape::of(self.context, ty).ok())
        else {
            return expected("a type of number, such as i64 or double", element);
        };
        let (size, mut bytes) = (shape.size.next_multiple_of(shape.align) as u32, Vec::new());
        for item in items(list).take(LARGEST_BUFFER / size as usize + 1) {
            let bits = number(shape.ty, shape.leaves[0].width, item)?;
            bytes.extend(
                (0..size).filter_map(|at| bits.lshr(8 * at).zext(8).to_u64()).map(|it| it as u8),
            );
        }
        Ok(bytes)
    }

    /// `@name` or `buffer1`, perhaps with `+offset`.
    fn named_place(&self, text: &str) -> Result<Datum, String> {
        let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
        let (name, Ok(offset)) = (name.trim(), offset.trim().parse()) else {
            return expected("an offset in bytes", offset);
        };
        let place = if let Some(global) = name.strip_prefix('@') {
            let number = global.parse().ok().map(Name::Number);
            let found = number.or_else(|| self.context.find_symbol(global).map(Name::Text));
            let found = found.filter(|&name| self.context.global(name).is_some());
            Place::Global(found.ok_or_else(|| format!("there is no {name} in this module"))?)
        } else {
            let number = name.trim_start_matches("buffer").parse::<usize>().ok();
            let number = number.filter(|number| (1..=self.buffers.len()).contains(number));
            Place::Buffer(number.ok_or_else(|| format!("no earlier argument made {name}"))? - 1)
        };
        Ok(Datum::Pointer { place, offset })
    }
}

fn number(ty: Type, width: u32, text: &str) -> Result<Int, String> {
    if let Type::Float(kind) = ty {
        let parsed = float::parse(kind, text);
        return parsed.map_or_else(|| expected("a number such as 1.5, inf or nan", text), Ok);
    }
    let (is_negative, unsigned) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let (digits, radix) = unsigned.strip_prefix("0x").map_or((unsigned, 10), |rest| (rest, 16));
    let digits = digits.strip_prefix('+').unwrap_or(digits);
    // Wide enough for the digits, unless there are so many that the number cannot fit.
    let wide = width + 4 * digits.len().min(width as usize + 8) as u32 + 8;
    let magnitude = match (text, between(text, '\'', '\'').map(unescape)) {
        ("true" | "false", _) => Some(Int::new(wide, (text == "true").into())),
        (_, Some(bytes)) => {
            <[u8; 1]>::try_from(bytes?).ok().map(|[byte]| Int::new(wide, byte.into()))
        }
        _ => Int::parse(wide, digits, radix),
    };
    let Some(magnitude) = magnitude else {
        return expected(if width == 1 { "true or false" } else { "a whole number" }, text);
    };
    let exact = if is_negative { -&magnitude } else { magnitude };
    let value = exact.zext(width);
    let is_short = digits.trim_start_matches('0').len() <= width as usize + 8;
    if is_short && [value.zext(wide), value.sext(wide)].contains(&exact) {
        return Ok(value);
    }
    let (least, most) = (Int::signed_min(width).sext(wide), Int::all_ones(width).zext(wide));
    Err(format!("{text} does not fit i{width}, which holds {least} to {most}"))
}

fn unescape(text: &str) -> Result<Vec<u8>, String> {
    let (mut bytes, mut rest) = (Vec::new(), text.bytes());
    while let Some(byte) = rest.next() {
        bytes.push(match (byte == b'\\').then(|| rest.next()) {
            None => byte,
            Some(Some(b'n')) => b'\n',
            Some(Some(b't')) => b'\t',
            Some(Some(b'0')) => 0,
            Some(Some(same @ (b'\\' | b'"' | b'\''))) => same,
            Some(_) => return Err(r#"the escapes are \n, \t, \0, \\, \" and \'"#.to_owned()),
        });
    }
    Ok(bytes)
}
