//! Atomic updates. There is one thread, so each is a load and then a store.

use phiscope_ir::{Access, BinaryOp, Flags, IntPredicate, Op};

use super::Typed;
use crate::ChoiceKind;
use crate::machine::{Machine, required};
use crate::outcome::{Run, unmodelled};
use crate::word::{Lane, Word, to_words};

impl Machine<'_> {
    pub fn compare_exchange(
        &mut self,
        access: Access,
        is_weak: bool,
        operands: &[Typed],
    ) -> Run<Vec<Word>> {
        let (pointer, shape) = (operands[0].lanes[0].word(0), &operands[1].shape);
        let mut words = self.load(shape, pointer, access)?;
        let (old, expected) = (&shape.lanes(&words)[0], &operands[1].lanes[0]);
        let equal = self.int_compare(IntPredicate::Eq, Flags::empty(), old, expected);
        let succeeds = required(self.settle(&equal).word(0), "the compared value")? == 1
            && self.choose(ChoiceKind::SpuriousFailure, is_weak.into()) == 0;
        if succeeds {
            self.store(shape, &to_words(&operands[2].lanes), pointer, access)?;
        }
        words.push(Word::of(succeeds.into()));
        Ok(words)
    }

    pub fn atomic_update(
        &mut self,
        access: Access,
        operation: &str,
        pointer: Word,
        value: &Typed,
    ) -> Run<Vec<Word>> {
        let (shape, none) = (&value.shape, Flags::empty());
        let old = self.load(shape, pointer, access)?;
        let operands = [Typed { shape: shape.clone(), lanes: shape.lanes(&old) }, value.clone()];
        let is_float = self.context.scalar_type(shape.ty).is_float();
        let new = match (operation, BinaryOp::from_keyword(operation)) {
            ("xchg", _) => value.lanes.clone(),
            (_, Some(op)) if op.is_float() == is_float => {
                self.compute(Op::Binary(op), none, shape, &operands)?
            }
            ("nand", _) if shape.ty.is_int() => {
                let both =
                    self.int_binary(BinaryOp::And, none, &operands[0].lanes[0], &value.lanes[0])?;
                vec![self.int_binary(
                    BinaryOp::Xor,
                    none,
                    &both,
                    &Lane::number(both.width(), -1),
                )?]
            }
            ("max" | "min", _) => {
                self.lanewise(&format!("s{operation}"), none, shape, &operands)?
            }
            ("umax" | "umin", _) => self.lanewise(operation, none, shape, &operands)?,
            _ => return unmodelled(format!("`atomicrmw {operation}`")),
        };
        self.store(shape, &to_words(&new), pointer, access)?;
        Ok(old)
    }
}
