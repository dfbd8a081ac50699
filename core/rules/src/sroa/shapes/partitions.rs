//! Groups the slices of a slot into partitions, each of which can be a slot of its own.
//!
//! ```text
//! bytes        0       4       8       12      16
//! memcpy       |-------------------------------|    can be split
//! load float   |-------|
//! store double                 |---------------|
//! partitions   |-------|-------|---------------|
//! ```
//!
//! A slice that cannot be split lies wholly in one partition. The others are cut at its borders.

use super::slices::{Kind, Slice, bytes, sort};
use crate::Sentence;

/// In a larger slot, only a load or a store of all of it is split.
const MAX_SIZE_FOR_FINE_SPLITS: u64 = 1024;

#[derive(Clone, Debug)]
pub struct Partition {
    pub begin: u64,
    pub end: u64,
    /// Those that reach in from the left, and then those that begin here.
    pub slices: Vec<Slice>,
    /// How many slices begin before it. LLVM names the new slot after this.
    pub number: usize,
}

impl Partition {
    pub fn size(&self) -> u64 {
        self.end - self.begin
    }

    pub fn bytes(&self) -> Sentence {
        bytes(self.begin, self.end)
    }

    /// The slices that begin in it.
    pub fn own_slices(&self) -> &[Slice] {
        &self.slices[self.slices.partition_point(|slice| slice.begin < self.begin)..]
    }

    /// The bytes of it that `slice` touches, counted from its own start.
    pub fn part(&self, slice: &Slice) -> std::ops::Range<u64> {
        slice.begin.max(self.begin) - self.begin..slice.end.min(self.end) - self.begin
    }

    /// Whether `slice` has bytes in another partition too.
    pub fn splits(&self, slice: &Slice) -> bool {
        slice.begin < self.begin || slice.end > self.end
    }
}

/// Sweeps over `slices`, which are sorted, from left to right.
pub fn partitions(slices: &[Slice]) -> Vec<Partition> {
    let (mut found, mut open): (_, Vec<Slice>) = (Vec::new(), Vec::new());
    let (mut next, mut end) = (0, 0);
    loop {
        open.retain(|slice| slice.end > end);
        let (first, begin) = match slices.get(next) {
            None if open.is_empty() => return found,
            Some(slice) if open.is_empty() => (next, slice.begin),
            _ => (next, end),
        };
        match slices.get(first) {
            None => end = open.iter().fold(end, |end, slice| end.max(slice.end)),
            // Only what is left of earlier slices lies between here and that one.
            Some(leader) if !leader.is_splittable && leader.begin > begin => end = leader.begin,
            Some(leader) => {
                end = leader.end;
                while let Some(slice) = slices.get(next).filter(|slice| slice.begin < end) {
                    match (leader.is_splittable, slice.is_splittable) {
                        (true, false) => {
                            end = slice.begin;
                            break;
                        }
                        (false, true) => {}
                        _ => end = end.max(slice.end),
                    }
                    next += 1;
                }
            }
        }
        open.extend(&slices[first..next]);
        found.push(Partition { begin, end, slices: open.clone(), number: first });
    }
}

/// Splitting an integer takes shifts and masks, so LLVM does it only to one that no other slice
/// sticks out of. This marks all the other loads and stores as not to be split.
pub fn keep_overlapped_integers_whole(slices: &mut [Slice], size: u64) {
    let mut is_inside_a_slice = vec![false; size.min(MAX_SIZE_FOR_FINE_SPLITS) as usize + 1];
    if size <= MAX_SIZE_FOR_FINE_SPLITS {
        for slice in &*slices {
            is_inside_a_slice[slice.begin as usize + 1..slice.end as usize].fill(true);
        }
    }
    let is_border = |offset: u64| match size {
        ..=MAX_SIZE_FOR_FINE_SPLITS => !is_inside_a_slice[offset as usize],
        _ => offset == 0 || offset == size,
    };
    for slice in &mut *slices {
        if matches!(slice.kind, Kind::Load(_) | Kind::Store(_)) {
            slice.is_splittable &= is_border(slice.begin) && is_border(slice.end);
        }
    }
    sort(slices);
}
