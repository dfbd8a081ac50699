//! `setjmp` and `longjmp`. A `jmp_buf` holds the frame to go back to, and its step.

use super::Arguments;
use crate::Undefined;
use crate::calls::Caller;
use crate::code::Action;
use crate::machine::Machine;
use crate::outcome::{Run, undefined, unmodelled};
use crate::word::Word;

/// The bytes of each number in a `jmp_buf`.
const SAVED: u64 = 8;

impl Machine<'_> {
    pub(super) fn set_jump(&mut self, args: &Arguments) -> Run<()> {
        let (buffer, frame) = (args.pointer(0)?, self.frames.last().expect("a call has a caller"));
        // Steps are counted from 1 here, so that a buffer of zeros names none.
        let saved = [frame.entered_at, self.next as u64 + 1, self.stack.len() as u64];
        for (index, number) in (0..).zip(saved) {
            self.write_word(buffer.plus(index * SAVED), SAVED, Word::of(number))?;
        }
        self.finish_builtin(Word::of(0))
    }

    pub(super) fn long_jump(&mut self, args: &Arguments) -> Run<()> {
        let (buffer, value) = (args.pointer(0)?, args.unsigned(1)?);
        let mut saved = |index| self.read_word(buffer.plus(index * SAVED), SAVED).map(Word::known);
        let (Some(entered_at), Some(step), Some(stack)) = (saved(0)?, saved(1)?, saved(2)?) else {
            return undefined(Undefined::BadLongJump);
        };
        let step = (step as usize).wrapping_sub(1);
        // The program can write to the buffer, so nothing in it is trusted.
        let depth = self.frames.iter().rposition(|frame| {
            let step = frame.code.steps.get(step);
            frame.entered_at == entered_at
                && step.is_some_and(|it| matches!(it.action, Action::Call(_)))
        });
        let Some(depth) = depth else { return undefined(Undefined::BadLongJump) };
        while self.frames.len() > depth + 1 {
            match self.pop_frame() {
                Caller::Code => {}
                Caller::Library => self.abandon_comparing(),
                Caller::Host => return unmodelled("a `longjmp` out of an exit handler"),
            }
        }
        self.release_stack(self.frames[depth].stack_before.max(stack as usize));
        self.next = step;
        self.finish_builtin(Word::of(value.max(1)))
    }
}
