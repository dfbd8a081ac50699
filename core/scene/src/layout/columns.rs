//! Gives each bar its `x`, after Brandes and Köpf.
//!
//! Bars are chained into vertical lines and packed, once favouring the left and once the right.
//! The mean of the two keeps every gap, keeps what both made straight, and centres each diamond.

use std::collections::BTreeSet;

use super::Shape;
use super::bars::{Bars, Owner};
use super::ports::Widths;
use super::ranks::longest_paths;
use super::spines::Wish;

const BETWEEN_NODES: f64 = 28.0;
const BESIDE_TRUNK: f64 = 18.0;
const BETWEEN_TRUNKS: f64 = 12.0;

const ROUNDS_DRAWN_IN: usize = 3;

/// Two bars that meet in some rank, and the least distance between their centres.
type Gap = (usize, usize, usize);

/// The centre of each bar, with the entry at 0.
pub fn place(shape: &Shape, bars: &Bars, widths: &Widths, wishes: &[Wish]) -> Vec<f64> {
    let mut columns = Columns {
        shape,
        bars,
        wishes,
        starting: vec![Vec::new(); shape.rank_count],
        ending: vec![Vec::new(); shape.rank_count],
    };
    for (index, bar) in bars.all.iter().enumerate() {
        columns.starting[bar.top].push(index);
        columns.ending[bar.bottom].push(index);
    }
    let gaps = columns.gaps(widths);
    let mirrored: Vec<Gap> = gaps.iter().map(|&(left, right, gap)| (right, left, gap)).collect();
    let from_left = columns.pack(&columns.chain(false), &gaps);
    let from_right = columns.pack(&columns.chain(true), &mirrored);

    let mean = |bar: usize| ((from_left[bar] as f64 - from_right[bar] as f64) / 2.0).floor();
    (0..bars.all.len()).map(|bar| mean(bar) - mean(bars.of_node[0])).collect()
}

struct Columns<'a> {
    shape: &'a Shape<'a>,
    bars: &'a Bars,
    wishes: &'a [Wish],
    /// The bars that start and end in each rank, from left to right.
    starting: Vec<Vec<usize>>,
    ending: Vec<Vec<usize>>,
}

impl Columns<'_> {
    /// Sweeps down the ranks, and keeps each bar clear of those that it first stands between.
    fn gaps(&self, widths: &Widths) -> Vec<Gap> {
        let gap = |left: usize, right: usize| {
            let owners = (self.bars.all[left].owner, self.bars.all[right].owner);
            let air = match owners {
                (Owner::Node(_), Owner::Node(_)) => BETWEEN_NODES,
                (Owner::Strand(_), Owner::Strand(_)) => BETWEEN_TRUNKS,
                _ => BESIDE_TRUNK,
            };
            let halves = (widths.of(owners.0) + widths.of(owners.1)) / 2.0;
            (left, right, (halves + air).ceil() as usize)
        };
        let mut gaps = Vec::new();
        let mut standing = BTreeSet::new();
        for (starting, ending) in self.starting.iter().zip(&self.ending) {
            for &bar in starting {
                gaps.extend(standing.range(..bar).next_back().map(|&left| gap(left, bar)));
                gaps.extend(standing.range(bar..).next().map(|&right| gap(bar, right)));
                standing.insert(bar);
            }
            for bar in ending {
                standing.remove(bar);
            }
        }
        gaps
    }

    /// Chains bars into vertical lines that cross nothing, and gives each bar's line, named by its
    /// top bar. Where several want one line, the leftmost gets it, or if `mirrored` the rightmost.
    fn chain(&self, mirrored: bool) -> Vec<usize> {
        let mut line: Vec<usize> = (0..self.bars.all.len()).collect();
        let mut tail = line.clone();
        let mut passing = BTreeSet::new();
        for rank in 1..self.shape.rank_count {
            passing.extend(self.starting[rank - 1].iter().copied());
            for bar in &self.ending[rank - 1] {
                passing.remove(bar);
            }
            let mut starting = self.starting[rank].clone();
            if mirrored {
                starting.reverse();
            }
            let mut last_taken = None;
            for bar in starting {
                let Wish::Under(wished) = self.wishes[bar] else { continue };
                let is_free = |&above: &usize| {
                    self.bars.all[above].bottom + 1 == rank
                        && last_taken.is_none_or(|last| last != above && (above < last) == mirrored)
                        && passing.range(above.min(bar)..above.max(bar)).next().is_none()
                };
                let wished_tail = Some(tail[line[wished]]).filter(is_free);
                let above =
                    wished_tail.or_else(|| self.middle_sources(bar, mirrored).find(is_free));
                if let Some(above) = above {
                    line[bar] = line[above];
                    tail[line[bar]] = bar;
                    last_taken = Some(above);
                }
            }
        }
        line
    }

    /// The one or two bars in the middle of those that lead to this one.
    fn middle_sources(&self, bar: usize, mirrored: bool) -> impl Iterator<Item = usize> {
        let arcs = match self.bars.all[bar].owner {
            Owner::Node(node) => &self.shape.incoming[node][..],
            Owner::Strand(_) => &[],
        };
        let source = |&arc: &usize| {
            let node = self.shape.graph.arcs[arc].from;
            self.bars.strand(arc).trunk.unwrap_or(self.bars.of_node[node])
        };
        let mut sources: Vec<usize> = arcs.iter().map(source).collect();
        sources.sort_unstable();
        if mirrored {
            sources.reverse();
        }
        let count = sources.len();
        sources.into_iter().take(count / 2 + 1).skip(count.saturating_sub(1) / 2)
    }

    /// Pushes the lines against one wall, and gives each bar's distance from it.
    fn pack(&self, line: &[usize], gaps: &[Gap]) -> Vec<usize> {
        let gaps: Vec<Gap> =
            gaps.iter().map(|&(near, far, gap)| (line[near], line[far], gap)).collect();
        let (mut distance, order) = longest_paths(line.len(), &gaps);

        // What only the wall holds may lie far from where it belongs: draw it back in.
        // Its home may move after it has, so go round again.
        let mut beyond = vec![Vec::new(); line.len()];
        for &(near, far, gap) in &gaps {
            beyond[near].push((far, gap));
        }
        let far_to_near = order.iter().rev().filter(|&&bar| line[bar] == bar);
        for &top in std::iter::repeat_n(far_to_near, ROUNDS_DRAWN_IN).flatten() {
            let home = match self.wishes[top] {
                Wish::Under(bar) | Wish::Near(bar) => distance[line[bar]],
                Wish::Free => continue,
            };
            let limits = beyond[top].iter().map(|&(far, gap)| distance[far] - gap);
            distance[top] = distance[top].max(limits.fold(home, usize::min));
        }
        line.iter().map(|&top| distance[top]).collect()
    }
}
