//! Stacks the horizontal runs between two ranks into tracks, so that none overlap and few cross.

use std::collections::BTreeMap;

/// Runs closer than this, end to end, would read as one line.
const CLEARANCE: i64 = 6;

/// Listed from the top track to the bottom one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    /// A back arc turns up under its source.
    Up,
    Right,
    Left,
    /// A back arc turns down over its target.
    Down,
}

/// One horizontal line, which several arcs may share.
pub struct Run {
    pub left: f64,
    pub right: f64,
    pub turn: Turn,
}

/// Each run's track, counted from the top, and the number of tracks.
pub fn stack(runs: &[Run]) -> (Vec<usize>, usize) {
    let mut order: Vec<usize> =
        (0..runs.len()).filter(|&run| runs[run].left < runs[run].right).collect();
    order.sort_by_key(|&index| {
        let run = &runs[index];
        // Of two that go the same way, the one in front must turn first. Back arcs nest.
        let priority = match run.turn {
            Turn::Up => run.right - run.left,
            Turn::Right => -run.left,
            Turn::Left => run.right,
            Turn::Down => run.left - run.right,
        };
        (run.turn, priority as i64)
    });

    // From each key to the next, this many tracks are taken.
    let mut skyline = BTreeMap::from([(i64::MIN, 0)]);
    let taken_at = |skyline: &BTreeMap<i64, usize>, x: i64| {
        skyline.range(..=x).next_back().map_or(0, |(_, &taken)| taken)
    };
    let mut tracks = vec![0; runs.len()];
    let mut count = 0;
    for index in order {
        let (left, right) =
            (runs[index].left as i64 - CLEARANCE, runs[index].right as i64 + CLEARANCE);
        let (at_left, at_right) = (taken_at(&skyline, left), taken_at(&skyline, right));
        let covered = skyline.extract_if(left..right, |_, _| true);
        tracks[index] = covered.map(|(_, taken)| taken).fold(at_left, usize::max);
        skyline.insert(left, tracks[index] + 1);
        skyline.insert(right, at_right);
        count = count.max(tracks[index] + 1);
    }
    (tracks, count)
}
