//! Sizes, alignments and offsets, from the module's `target datalayout`.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::{CompoundType, Context, Type};

/// Only the parts that decide sizes, alignments and register widths.
const X86_64: &str = "p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64";

/// Widths are in bits and alignments in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataLayout {
    /// Whether it was read from a text. If not, it is the default of `opt`.
    is_stated: bool,
    pub big_endian: bool,
    /// The integer widths that fit a register exactly.
    pub native_ints: Vec<u32>,
    /// Address spaces whose pointers have no stable integer value.
    pub non_integral: Vec<u32>,
    /// The address spaces of functions, of the stack and of global variables.
    pub program_space: u32,
    pub stack_space: u32,
    pub global_space: u32,
    /// Address space, width and alignment.
    pointers: Vec<(u32, u32, u64)>,
    /// Kind (`i`, `f` or `v`), width and alignment. Later entries override earlier ones.
    alignments: Vec<(char, u32, u64)>,
    /// The same for preferred alignments. The kinds `p`, with an address space, and `a` are here too.
    preferred: Vec<(char, u32, u64)>,
}

impl Default for DataLayout {
    fn default() -> DataLayout {
        DataLayout {
            is_stated: false,
            big_endian: false,
            native_ints: Vec::new(),
            non_integral: Vec::new(),
            program_space: 0,
            stack_space: 0,
            global_space: 0,
            pointers: vec![(0, 64, 8)],
            alignments: vec![('i', 8, 1), ('i', 16, 2), ('i', 32, 4), ('i', 64, 4)],
            preferred: vec![('i', 64, 8), ('a', 0, 8)],
        }
    }
}

impl DataLayout {
    /// On failure, gives the part that is malformed.
    pub fn parse(text: &str) -> Result<DataLayout, &str> {
        let mut layout = DataLayout { is_stated: !text.is_empty(), ..DataLayout::default() };
        for part in text.split('-').filter(|part| !part.is_empty()) {
            layout.read_part(part).ok_or(part)?;
        }
        Ok(layout)
    }

    fn read_part(&mut self, part: &str) -> Option<()> {
        let kind = part.chars().next()?;
        let numbers = |from: usize| -> Option<Vec<u32>> {
            let number = |text: &str| if text.is_empty() { Some(0) } else { text.parse().ok() };
            part.get(from..)?.split(':').map(number).collect()
        };
        let bytes = |bits: u32| u64::from(bits / 8).max(1);
        match kind {
            'E' => self.big_endian = true,
            'n' if part.starts_with("ni:") => self.non_integral = numbers(3)?,
            'n' => self.native_ints = numbers(1)?,
            'P' => self.program_space = part[1..].parse().ok()?,
            'A' => self.stack_space = part[1..].parse().ok()?,
            'G' => self.global_space = part[1..].parse().ok()?,
            'p' => {
                // Letters after the `p` are flags that say nothing about size.
                let from = part.find(|c: char| !c.is_ascii_alphabetic())?;
                let numbers = numbers(from)?;
                let [space, width @ (1..), align, ..] = numbers[..] else { return None };
                self.pointers.push((space, width, bytes(align)));
                self.preferred.push((kind, space, bytes(*numbers.get(3).unwrap_or(&align))));
            }
            'i' | 'f' | 'v' | 'a' => {
                let numbers = numbers(1)?;
                let [width, align, ..] = numbers[..] else { return None };
                self.alignments.push((kind, width, bytes(align)));
                self.preferred.push((kind, width, bytes(*numbers.get(2).unwrap_or(&align))));
            }
            _ => {}
        }
        Some(())
    }

    fn pointer(&self, space: u32) -> (u32, u64) {
        let find = |space| self.pointers.iter().rev().find(|entry| entry.0 == space);
        find(space).or_else(|| find(0)).map_or((64, 8), |&(_, width, align)| (width, align))
    }

    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).0
    }

    /// Whether some register is at least `bits` wide.
    pub fn fits_register(&self, bits: u64) -> bool {
        self.native_ints.iter().any(|&width| bits <= width.into())
    }

    fn stated_alignment(&self, kind: char, bits: u64) -> Option<u64> {
        let stated = |entry: &&(char, u32, u64)| entry.0 == kind && u64::from(entry.1) == bits;
        self.alignments.iter().rev().find(stated).map(|entry| entry.2)
    }

    /// The width whose alignments an integer has: the next stated one up, or else the widest.
    fn stated_width(&self, bits: u32) -> Option<u32> {
        let widths = || self.alignments.iter().filter(|entry| entry.0 == 'i').map(|entry| entry.1);
        widths().filter(|&width| width >= bits).min().or_else(|| widths().max())
    }
}

/// Named structs may nest without limit, or contain themselves in bad input. A type with
/// more parts than this is treated as having no known size.
const MAX_PARTS: u32 = 100_000;
const MAX_NESTING: u32 = 100;

/// A module's types, as one data layout measures them.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub context: &'a Context,
    pub data_layout: &'a DataLayout,
}

impl Deref for Target<'_> {
    type Target = Context;

    fn deref(&self) -> &Context {
        self.context
    }
}

/// As the module's own layout measures them, which is how the passes do.
impl Context {
    pub fn bit_size(&self, ty: Type) -> Option<u64> {
        Target::stated(self).bit_size(ty)
    }

    pub fn store_size(&self, ty: Type) -> Option<u64> {
        Target::stated(self).store_size(ty)
    }

    pub fn alloc_size(&self, ty: Type) -> Option<u64> {
        Target::stated(self).alloc_size(ty)
    }

    pub fn abi_alignment(&self, ty: Type) -> Option<u64> {
        Target::stated(self).abi_alignment(ty)
    }

    pub fn preferred_alignment(&self, ty: Type) -> Option<u64> {
        Target::stated(self).preferred_alignment(ty)
    }

    pub fn field_offset(&self, ty: Type, index: usize) -> Option<u64> {
        Target::stated(self).field_offset(ty, index)
    }

    /// The same for the passes, which ask about one large struct again and again. Ask only once the
    /// module's layout and structs have been read.
    pub fn remembered_field_offset(&self, ty: Type, index: usize) -> Option<u64> {
        let Some(&CompoundType::Named(name)) = self.compound(ty) else {
            return self.field_offset(ty, index);
        };
        let mut known = self.field_offsets.borrow_mut();
        *known.entry((name, index)).or_insert_with(|| self.field_offset(ty, index))
    }

    /// The layout that a program runs with. `lli` takes its host's for a module with no target.
    pub fn layout_for_running(&self) -> DataLayout {
        if self.names_target() {
            return self.data_layout.clone();
        }
        DataLayout::parse(X86_64).expect("it is well formed")
    }

    fn names_target(&self) -> bool {
        self.data_layout.is_stated || !self.triple.is_empty()
    }

    /// The structs that a run lays out otherwise than the passes do.
    pub fn structs_with_two_layouts(&self) -> Vec<Type> {
        if self.names_target() {
            return Vec::new();
        }
        let layout = self.layout_for_running();
        let (stated, running) = (Target::stated(self), Target::new(self, &layout));
        let differs = |&ty: &Type| {
            let last = self.struct_body(ty).and_then(|body| body.fields.len().checked_sub(1));
            // An unnamed struct is mostly a pair of results, whose padding at the end never shows.
            let is_named = matches!(self.compound(ty), Some(CompoundType::Named(_)));
            last.is_some_and(|last| {
                stated.field_offset(ty, last) != running.field_offset(ty, last)
                    || is_named && stated.alloc_size(ty) != running.alloc_size(ty)
            })
        };
        self.compound_types().filter(differs).collect()
    }
}

impl<'a> Target<'a> {
    pub fn new(context: &'a Context, data_layout: &'a DataLayout) -> Target<'a> {
        Target { context, data_layout }
    }

    pub fn stated(context: &'a Context) -> Target<'a> {
        Target::new(context, &context.data_layout)
    }

    /// The bits of a number, pointer or fixed vector.
    pub fn bit_size(&self, ty: Type) -> Option<u64> {
        match ty {
            Type::Int(bits) => Some(bits.into()),
            Type::Float(kind) => Some(kind.bits().into()),
            Type::Ptr(space) => Some(self.data_layout.pointer_bits(space).into()),
            _ => match *self.compound(ty)? {
                CompoundType::Vector { len, element, scalable: false } => {
                    Some(self.bit_size(element)? * u64::from(len))
                }
                _ => None,
            },
        }
    }

    /// The bytes that a load or store touches.
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        self.bit_size(ty).map(|bits| bits.div_ceil(8)).or_else(|| self.alloc_size(ty))
    }

    /// The bytes from one array element to the next.
    pub fn alloc_size(&self, ty: Type) -> Option<u64> {
        self.measure(ty, 0, &mut 0).map(|(size, _)| size)
    }

    pub fn abi_alignment(&self, ty: Type) -> Option<u64> {
        self.measure(ty, 0, &mut 0).map(|(_, align)| align)
    }

    /// That of an `alloca` that states none.
    pub fn preferred_alignment(&self, ty: Type) -> Option<u64> {
        let (least, layout) = (self.abi_alignment(ty)?, self.data_layout);
        let key = match (ty, self.compound(ty)) {
            (Type::Int(bits), _) => ('i', layout.stated_width(bits)?),
            (Type::Float(kind), _) => ('f', kind.bits()),
            (Type::Ptr(space), _) => ('p', space),
            (_, Some(&CompoundType::Array { element, .. })) => {
                return self.preferred_alignment(element);
            }
            (_, Some(CompoundType::Vector { .. })) => ('v', self.bit_size(ty)?.try_into().ok()?),
            _ => ('a', 0),
        };
        let stated = layout.preferred.iter().rev().find(|entry| (entry.0, entry.1) == key);
        Some(stated.map_or(least, |entry| entry.2.max(least)))
    }

    /// The byte offset of field `index` in the struct `ty`.
    pub fn field_offset(&self, ty: Type, index: usize) -> Option<u64> {
        let body = self.struct_body(ty)?;
        let (mut start, mut end) = (0, 0u64);
        for &field in body.fields.get(..=index)? {
            let (size, align) = self.measure(field, 0, &mut 0)?;
            start = if body.packed { end } else { end.checked_next_multiple_of(align)? };
            end = start.checked_add(size)?;
        }
        Some(start)
    }

    /// Size with padding, and alignment.
    fn measure(&self, ty: Type, depth: u32, parts: &mut u32) -> Option<(u64, u64)> {
        *parts += 1;
        if depth > MAX_NESTING || *parts > MAX_PARTS {
            return None;
        }
        let layout = self.data_layout;
        if let Some(bits) = self.bit_size(ty) {
            let natural = bits.div_ceil(8).next_power_of_two();
            let align = match ty {
                Type::Int(bits) => {
                    layout.stated_alignment('i', layout.stated_width(bits)?.into())?
                }
                Type::Ptr(space) => layout.pointer(space).1,
                Type::Float(_) => layout.stated_alignment('f', bits).unwrap_or(natural),
                _ => layout.stated_alignment('v', bits).unwrap_or(natural),
            };
            return Some((bits.div_ceil(8).next_multiple_of(align), align));
        }
        if let CompoundType::Array { len, element } = *self.compound(ty)? {
            let (size, align) = self.measure(element, depth + 1, parts)?;
            return Some((size.checked_mul(len)?, align));
        }
        let body = self.struct_body(ty)?;
        let (mut end, mut widest) = (0u64, 1);
        for &field in &body.fields {
            let (size, align) = self.measure(field, depth + 1, parts)?;
            let align = if body.packed { 1 } else { align };
            end = end.checked_next_multiple_of(align)?.checked_add(size)?;
            widest = widest.max(align);
        }
        Some((end.checked_next_multiple_of(widest)?, widest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FloatKind, StructBody};

    #[test]
    fn structs_are_padded_as_the_target_says() {
        let mut context = Context::default();
        let fields = [Type::Int(8), Type::Int(64), Type::Float(FloatKind::X86Fp80)].into();
        let ty = context.intern_type(CompoundType::Struct(StructBody { fields, packed: false }));
        assert_eq!(context.field_offset(ty, 1), Some(4));
        context.data_layout = DataLayout::parse("e-m:e-p270:32:32-i64:64-f80:128-n8:64").unwrap();
        assert_eq!(context.field_offset(ty, 1), Some(8));
        assert_eq!(context.alloc_size(ty), Some(32));
        assert_eq!(context.store_size(Type::Ptr(270)), Some(4));
        assert_eq!(DataLayout::parse("e-i64:x").err(), Some("i64:x"));
    }

    #[test]
    fn a_slot_may_prefer_more_alignment_than_its_type_needs() {
        let mut context = Context::default();
        let fields = [Type::Int(8)].into();
        let record = context.intern_type(CompoundType::Struct(StructBody { fields, packed: true }));
        let array = context.intern_type(CompoundType::Array { len: 2, element: Type::Int(8) });
        let types = [Type::Int(8), Type::Int(64), Type::Int(128), record, array];
        assert_eq!(types.map(|ty| context.preferred_alignment(ty).unwrap()), [1, 8, 8, 8, 1]);
        context.data_layout = DataLayout::parse("i8:8:32-i64:32-a:0:16").unwrap();
        assert_eq!(types.map(|ty| context.preferred_alignment(ty).unwrap()), [4, 4, 4, 2, 4]);
    }
}
