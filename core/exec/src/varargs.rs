//! Variadic arguments. They all go in one area of memory, and a `va_list` starts by saying that
//! its registers are used up. The code that clang writes for `va_arg` then finds them there.

use phiscope_ir::{Access, Name};

use crate::code::Register;
use crate::contract::Promises;
use crate::machine::Machine;
use crate::memory::{Cell, Kind};
use crate::outcome::{Run, undefined, unmodelled};
use crate::shape::Shape;
use crate::word::Word;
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
/// The `gp_offset` and `fp_offset` that mean that no register is left.
const REGISTERS_USED_UP: u64 = 48 | 176 << 32;

impl Machine<'_> {
    /// Puts `arguments` in new stack memory.
    pub fn lay_out(
        &mut self,
        arguments: &[Register],
        promises: &[Promises],
        mut words: &[Word],
    ) -> Run<Word> {
        let (mut end, mut offsets) = (0u64, Vec::new());
        for (Register { shape, .. }, promises) in arguments.iter().zip(promises) {
            let copied = promises.by_value.filter(|_| shape.ty.is_ptr());
            let (size, align) = copied.unwrap_or((shape.size, shape.align));
            self.memory.check_room(size.max(align))?;
            let start = end.next_multiple_of(align.max(SLOT));
            offsets.push((start, copied));
            end = start + size.next_multiple_of(SLOT);
        }
        let area = self.allocate(Kind::Stack(Name::None), end, 64)?;
        for (Register { shape, .. }, (at, copied)) in arguments.iter().zip(offsets) {
            let own = words.split_off(..shape.words).expect("each argument has its words");
            match copied {
                Some((size, _)) => self.move_bytes(area.plus(at), own[0], size)?,
                None => shape.encode(own, self.write(area.plus(at), shape.size)?),
            }
        }
        Ok(area)
    }

    /// The argument at `cursor`, which moves past it.
    pub fn next_argument(&mut self, cursor: &mut Word, shape: &Shape) -> Run<Vec<Word>> {
        let start = cursor.plus(cursor.bits.wrapping_neg() % shape.align.max(SLOT));
        *cursor = start.plus(shape.size.next_multiple_of(SLOT));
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

    pub fn start_list(&mut self, list: Word) -> Run<()> {
        let (layout, frame) = (self.list_layout()?, self.frames.last());
        let area = frame.expect("a function is running").extra_arguments;
        self.write(list, layout.size)?.fill(Cell::of(0));
        if layout == SYSTEM_V {
            self.write_word(list, 8, Word::of(REGISTERS_USED_UP))?;
        }
        self.write_word(list.plus(layout.cursor), 8, area)
    }

    pub fn copy_list(&mut self, to: Word, from: Word) -> Run<()> {
        self.move_bytes(to, from, self.list_layout()?.size)
    }

    /// The `va_arg` instruction.
    pub fn next_from_list(&mut self, list: Word, shape: &Shape) -> Run<Vec<Word>> {
        let field = list.plus(self.list_layout()?.cursor);
        let mut cursor = self.read_word(field, 8)?;
        let words = self.next_argument(&mut cursor, shape)?;
        self.write_word(field, 8, cursor)?;
        Ok(words)
    }

    /// The cursor of a `va_list` that was passed to a function such as `vprintf`.
    pub fn passed_cursor(&mut self, list: Word) -> Run<Word> {
        match self.list_layout()? {
            PLAIN_POINTER => Ok(list),
            layout => self.read_word(list.plus(layout.cursor), 8),
        }
    }
}
