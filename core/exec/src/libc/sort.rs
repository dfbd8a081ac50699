//! `qsort` and `bsearch`. They call the guest, so each is a task that waits for one comparison
//! at a time, and takes none of the host's stack meanwhile.

use std::ops::Range;

use super::Arguments;
use crate::Undefined;
use crate::calls::Caller;
use crate::machine::{Machine, required};
use crate::outcome::{Run, undefined};
use crate::word::Word;

pub(super) struct Task {
    array: Word,
    element_size: u64,
    compare: Word,
    work: Work,
}

enum Work {
    Search { key: Word, left: Range<u64> },
    Sort(Merge),
}

/// A bottom-up merge sort of indices. Like glibc's, it is stable.
struct Merge {
    /// Sorted runs of `run` indices, which are merged in pairs into `merged`.
    order: Vec<u64>,
    merged: Vec<u64>,
    run: usize,
    left: Range<usize>,
    right: Range<usize>,
}

impl Merge {
    /// The next two elements to compare, or `None` once `order` is sorted.
    fn next_pair(&mut self) -> Option<(u64, u64)> {
        let count = self.order.len();
        while self.left.is_empty() || self.right.is_empty() {
            let rest = self.left.clone().chain(self.right.clone());
            self.merged.extend(rest.map(|at| self.order[at]));
            if self.merged.len() == count {
                self.order = std::mem::take(&mut self.merged);
                self.run *= 2;
                if self.run >= count {
                    return None;
                }
            }
            let start = self.merged.len();
            let middle = count.min(start + self.run);
            (self.left, self.right) = (start..middle, middle..count.min(middle + self.run));
        }
        Some((self.order[self.left.start], self.order[self.right.start]))
    }
}

impl Machine<'_> {
    pub(super) fn start_sort(&mut self, args: &Arguments) -> Run<()> {
        let (array, count, element_size) = (args.pointer(0)?, args.unsigned(1)?, args.unsigned(2)?);
        if count < 2 || element_size == 0 {
            return self.finish_builtin(Word::NULL);
        }
        self.write(array, count.saturating_mul(element_size))?;
        self.memory.claim(2 * count)?;
        let (order, merged) = ((0..count).collect(), Vec::new());
        let work = Work::Sort(Merge { order, merged, run: 1, left: 0..0, right: 0..0 });
        self.advance(Task { array, element_size, compare: args.pointer(3)?, work })
    }

    pub(super) fn start_search(&mut self, args: &Arguments) -> Run<()> {
        let work = Work::Search { key: args.pointer(0)?, left: 0..args.unsigned(2)? };
        let (array, element_size, compare) =
            (args.pointer(1)?, args.unsigned(3)?, args.pointer(4)?);
        self.advance(Task { array, element_size, compare, work })
    }

    /// Takes the answer of the guest's comparison.
    pub fn continue_comparing(&mut self, answer: Option<Word>) -> Run<()> {
        let mut task = self.library.comparing.pop().expect("a task made the call");
        let Some(answer) = answer else { return undefined(Undefined::MismatchedCall) };
        let order = required(answer, "the comparison's result")? as i32;
        match &mut task.work {
            Work::Sort(merge) => {
                let taken = if order <= 0 { merge.left.next() } else { merge.right.next() };
                merge.merged.extend(taken.map(|at| merge.order[at]));
            }
            Work::Search { left, .. } => match left.start.midpoint(left.end) {
                middle if order < 0 => left.end = middle,
                middle if order > 0 => left.start = middle + 1,
                middle => {
                    return self
                        .finish_builtin(task.array.plus(middle.wrapping_mul(task.element_size)));
                }
            },
        }
        self.advance(task)
    }

    /// Drops the task whose comparison will never answer.
    pub(super) fn abandon_comparing(&mut self) {
        if let Some(Task { work: Work::Sort(merge), .. }) = self.library.comparing.pop() {
            self.memory.give_back(2 * merge.order.len() as u64);
        }
    }

    fn advance(&mut self, mut task: Task) -> Run<()> {
        let Task { array, element_size, compare, .. } = task;
        let element = |index: u64| array.plus(index.wrapping_mul(element_size));
        let pair = match &mut task.work {
            Work::Search { left, .. } if left.is_empty() => return self.finish_builtin(Word::NULL),
            Work::Search { key, left } => [*key, element(left.start.midpoint(left.end))],
            Work::Sort(merge) => match merge.next_pair() {
                Some((a, b)) => [element(a), element(b)],
                None => return self.rearrange(array, element_size, &merge.order),
            },
        };
        self.library.comparing.push(task);
        self.call_back(compare, &pair, Caller::Library)
    }

    fn rearrange(&mut self, array: Word, element_size: u64, order: &[u64]) -> Run<()> {
        self.memory.give_back(2 * order.len() as u64);
        let cells = self.write(array, order.len() as u64 * element_size)?;
        let (old, size) = (cells.to_vec(), element_size as usize);
        for (element, &index) in cells.chunks_mut(size).zip(order) {
            element.copy_from_slice(&old[index as usize * size..][..size]);
        }
        self.finish_builtin(Word::NULL)
    }
}
