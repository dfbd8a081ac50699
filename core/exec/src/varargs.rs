//! Variadic arguments. On x86-64 the first few travel in registers, which a `va_list` finds saved
//! in one area of memory, and the rest lie in another. On other targets they all lie in the second.
//!
//! The saved ones go at the end of their area, as if the other registers were used up. So taking
//! one argument too many always runs off the end of the second area, and is caught.

use phiscope_ir::{Access, FloatKind, Name, Type};

use crate::code::Register;
use crate::contract::Promises;
use crate::machine::{Machine, required};
use crate::memory::Kind;
use crate::outcome::{Run, undefined, unmodelled};
use crate::shape::Shape;
use crate::word::{Word, mask};
use crate::{Ending, Undefined};

/// Each argument starts at a multiple of this.
const SLOT: u64 = 8;

/// The size of a `va_list`, and where in it the pointer to the next argument is.
#[derive(PartialEq)]
struct ListLayout {
    size: u64,
    cursor: u64,
}

const SYSTEM_V: ListLayout = ListLayout { size: 24, cursor: 8 };
const PLAIN_POINTER: ListLayout = ListLayout { size: 8, cursor: 0 };
/// Where a System V `va_list` points to the saved registers.
const SAVED_POINTER: u64 = 16;

/// The saved registers of one kind.
struct Bank {
    start: u64,
    end: u64,
    /// The bytes that each takes.
    each: u64,
}

/// Those for integers, and those for floats and vectors.
const BANKS: [Bank; 2] =
    [Bank { start: 0, end: 48, each: 8 }, Bank { start: 48, end: 176, each: 16 }];

/// What a `va_list` holds.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    stack: Word,
    saved: Word,
    /// For each bank, the offset in `saved` of the next argument.
    offsets: [u64; 2],
}

impl Cursor {
    /// For arguments that are all in memory, from `stack` on.
    pub fn at(stack: Word) -> Cursor {
        Cursor { stack, saved: Word::NULL, offsets: BANKS.map(|bank| bank.end) }
    }
}

/// Where an argument goes.
#[derive(Clone, Copy)]
enum Home {
    Register { bank: usize, offset: u64 },
    Stack { offset: u64, copied: Option<u64> },
}

/// Moves `offsets` past the registers that a value takes, if enough are left.
fn take_registers(offsets: &mut [u64; 2], shape: &Shape, is_vector: bool) -> Option<(usize, u64)> {
    let bank = match shape.ty {
        _ if shape.size > 16 => return None,
        Type::Int(_) | Type::Ptr(_) => 0,
        Type::Float(kind) if kind != FloatKind::X86Fp80 => 1,
        _ if is_vector => 1,
        _ => return None,
    };
    let (offset, Bank { end, each, .. }) = (offsets[bank], &BANKS[bank]);
    offsets[bank] = Some(offset + shape.size.next_multiple_of(*each)).filter(|next| next <= end)?;
    Some((bank, offset))
}

impl Machine<'_> {
    /// Puts the arguments after the first `fixed` in new stack memory. `words` are theirs alone.
    pub fn lay_out(
        &mut self,
        arguments: &[Register],
        promises: &[Promises],
        fixed: usize,
        mut words: &[Word],
    ) -> Run<Cursor> {
        let has_registers = self.list_layout().is_ok_and(|layout| layout == SYSTEM_V);
        let mut used = BANKS.map(|bank| if has_registers { bank.start } else { bank.end });
        let (mut end, mut homes) = (0u64, Vec::new());
        for (index, (Register { shape, .. }, promises)) in
            arguments.iter().zip(promises).enumerate()
        {
            let copied = promises.by_value.filter(|_| shape.ty.is_ptr());
            let is_vector = self.context.is_vector(shape.ty);
            let taken =
                if copied.is_none() { take_registers(&mut used, shape, is_vector) } else { None };
            match taken {
                _ if index < fixed => {}
                Some((bank, offset)) => homes.push(Home::Register { bank, offset }),
                None => {
                    let (size, align) = copied.unwrap_or((shape.size, shape.align));
                    self.memory.check_room(size.max(align))?;
                    let offset = end.next_multiple_of(align.max(SLOT));
                    homes.push(Home::Stack { offset, copied: copied.map(|_| size) });
                    end = offset + size.next_multiple_of(SLOT);
                }
            }
        }

        let mut cursor = Cursor::at(self.allocate(Kind::Stack(Name::None), end, 64)?);
        if has_registers {
            cursor.saved = self.allocate(Kind::Stack(Name::None), BANKS[1].end, 16)?;
        }
        for (Register { shape, .. }, home) in arguments[fixed..].iter().zip(homes) {
            let own = words.split_off(..shape.words).expect("each argument has its words");
            let (to, copied) = match home {
                Home::Stack { offset, copied } => (cursor.stack.plus(offset), copied),
                Home::Register { bank, offset } => {
                    let moved = offset + BANKS[bank].end - used[bank];
                    cursor.offsets[bank] = cursor.offsets[bank].min(moved);
                    (cursor.saved.plus(moved), None)
                }
            };
            match copied {
                Some(size) => self.move_bytes(to, own[0], size)?,
                None => shape.encode(own, self.write(to, shape.size)?),
            }
        }
        Ok(cursor)
    }

    /// The argument at `cursor`, which moves past it.
    pub fn next_argument(&mut self, cursor: &mut Cursor, shape: &Shape) -> Run<Vec<Word>> {
        let is_vector = self.context.is_vector(shape.ty);
        if let Some((_, offset)) = take_registers(&mut cursor.offsets, shape, is_vector) {
            return Ok(shape.decode(self.read(cursor.saved.plus(offset), shape.size)?));
        }
        let start = cursor.stack.plus(cursor.stack.bits.wrapping_neg() % shape.align.max(SLOT));
        cursor.stack = start.plus(shape.size.next_multiple_of(SLOT));
        self.load(shape, start, Access::default()).or_else(|ending| match *ending {
            Ending::Undefined(Undefined::OutOfBounds { .. }) => {
                undefined(Undefined::MissingArgument)
            }
            _ => Err(ending),
        })
    }

    fn list_layout(&self) -> Run<ListLayout> {
        let triple = &*self.context.triple;
        let is_x86 = triple.is_empty() || triple.starts_with("x86_64");
        match self.pointer_bytes() {
            8 if triple.contains("windows") || !is_x86 && triple.contains("apple") => {
                Ok(PLAIN_POINTER)
            }
            8 if is_x86 => Ok(SYSTEM_V),
            _ => unmodelled(format!("`va_list` on the target \"{triple}\"")),
        }
    }

    fn read_list(&mut self, list: Word) -> Run<Cursor> {
        let layout = self.list_layout()?;
        let mut cursor = Cursor::at(self.read_word(list.plus(layout.cursor), 8)?);
        if layout == SYSTEM_V {
            let offsets = required(self.read_word(list, 8)?, "the `va_list`")?;
            cursor.offsets = [offsets & mask(32), offsets >> 32];
            cursor.saved = self.read_word(list.plus(SAVED_POINTER), 8)?;
        }
        Ok(cursor)
    }

    fn write_list(&mut self, list: Word, Cursor { stack, saved, offsets }: Cursor) -> Run<()> {
        let layout = self.list_layout()?;
        if layout == SYSTEM_V {
            self.write_word(list, 8, Word::of(offsets[0] | offsets[1] << 32))?;
            self.write_word(list.plus(SAVED_POINTER), 8, saved)?;
        }
        self.write_word(list.plus(layout.cursor), 8, stack)
    }

    pub fn start_list(&mut self, list: Word) -> Run<()> {
        let frame = self.frames.last().expect("a function is running");
        let cursor = frame.extra_arguments.as_deref().copied();
        self.write_list(list, cursor.unwrap_or(Cursor::at(Word::POISON)))
    }

    pub fn copy_list(&mut self, to: Word, from: Word) -> Run<()> {
        self.move_bytes(to, from, self.list_layout()?.size)
    }

    /// The `va_arg` instruction.
    pub fn next_from_list(&mut self, list: Word, shape: &Shape) -> Run<Vec<Word>> {
        let mut cursor = self.read_list(list)?;
        let words = self.next_argument(&mut cursor, shape)?;
        self.write_list(list, cursor).and(Ok(words))
    }

    /// The cursor of a `va_list` that was passed to a function such as `vprintf`.
    pub fn passed_cursor(&mut self, list: Word) -> Run<Cursor> {
        match self.list_layout()? {
            PLAIN_POINTER => Ok(Cursor::at(list)),
            _ => self.read_list(list),
        }
    }
}
