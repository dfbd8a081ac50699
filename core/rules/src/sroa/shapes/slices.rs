//! The slices of a slot: for each access, the range of bytes that it touches.

use std::cmp::Reverse;

use phiscope_ir::{Inst, Type};

use crate::Sentence;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Load(Type),
    Store(Type),
    /// `memset`.
    Fill,
    /// `memcpy` or `memmove`.
    Copy,
    /// The start or the end of the slot's lifetime.
    Marker,
    /// A phi or a select, which stands for the accesses through it.
    Merge,
}

#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub begin: u64,
    /// The first byte that it does not touch.
    pub end: u64,
    pub user: Inst,
    /// Which operand of `user` points into the slot.
    pub operand: usize,
    pub kind: Kind,
    /// Whether several smaller accesses could do the same work.
    pub is_splittable: bool,
    pub is_volatile: bool,
}

impl Slice {
    pub fn bytes(&self) -> Sentence {
        bytes(self.begin, self.end)
    }
}

/// "bytes 4 to 7".
pub fn bytes(begin: u64, end: u64) -> Sentence {
    let template = if end - begin == 1 { "byte {begin}" } else { "bytes {begin} to {last}" };
    say!(template, begin, last = end - 1)
}

/// Why the accesses of a slot are not all known.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// This user lets other code see the address.
    Escape(Inst),
    /// This `getelementptr` adds an offset that is not a constant.
    VariableOffset(Inst),
}

impl Obstacle {
    pub fn inst(self) -> Inst {
        let (Obstacle::Escape(inst) | Obstacle::VariableOffset(inst)) = self;
        inst
    }
}

/// Why a use can go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Futility {
    UnusedAddress,
    OutOfBounds,
    ChangesNothing,
}

#[derive(Default)]
pub struct Slices {
    pub size: u64,
    /// From left to right.
    pub slices: Vec<Slice>,
    pub dead: Vec<(Inst, Futility)>,
    /// The operands of phis and selects through which no access can reach the slot.
    pub dead_operands: Vec<(Inst, usize)>,
    /// The operands of `llvm.assume` that mention the slot.
    pub hints: Vec<(Inst, usize)>,
    /// The obstacles behind which the slot is only read, and the others.
    pub readers: Vec<Obstacle>,
    pub writers: Vec<Obstacle>,
}

impl Slices {
    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        self.writers.iter().chain(&self.readers).copied()
    }
}

/// Of the slices that begin together, those that cannot be split come first, and then the longest.
pub fn sort(slices: &mut [Slice]) {
    slices.sort_by_key(|slice| (slice.begin, slice.is_splittable, Reverse(slice.end)));
}
