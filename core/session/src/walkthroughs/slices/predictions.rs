//! The questions that an exercise can ask before a move.

use phiscope_explain::say;
use phiscope_ir::Function;
use phiscope_rules::sroa::{Kind, Plan, bytes};

use super::drawing::borders;
use super::{Move, Outlook};
use crate::walkthroughs::Prediction;

const MAX_OPTIONS: usize = 4;

pub fn ask(func: &Function, plan: &Plan, next: Move) -> Option<Prediction> {
    match next {
        Move::Slice(index) => which_bytes(plan, index),
        Move::Partition(index) => where_it_ends(plan, index),
        Move::Type(index) => whether_promoted(func, plan, index),
        Move::Start | Move::Rewrite => None,
    }
}

fn which_bytes(plan: &Plan, index: usize) -> Option<Prediction> {
    let slice = &plan.slices[index];
    // A copy within the slot has two slices, so the question would have two answers.
    let has_two = plan.slices.iter().filter(|other| other.user == slice.user).count() > 1;
    let repeats = |earlier: usize| {
        (plan.slices[earlier].begin, plan.slices[earlier].end) == (slice.begin, slice.end)
    };
    if slice.kind == Kind::Marker || has_two || index.checked_sub(1).is_some_and(repeats) {
        return None;
    }
    let ranges = plan.slices.iter().map(|other| (other.begin, other.end)).chain([(0, plan.size)]);
    let prompt =
        say!("Which bytes of {slot} does {access} touch?", slot = plan.slot, access = slice.user);
    among_ranges(prompt, ranges.collect(), (slice.begin, slice.end))
}

fn where_it_ends(plan: &Plan, index: usize) -> Option<Prediction> {
    let (begin, end) = (plan.pieces[index].partition.begin, plan.pieces[index].partition.end);
    let ranges = borders(plan).into_iter().filter(|&border| border > begin).map(|end| (begin, end));
    let prompt =
        say!("The next partition begins at byte {begin}. Which bytes does it have?", begin);
    among_ranges(prompt, ranges.collect(), (begin, end))
}

/// The options are in order, and are taken in fixed groups, so the right one may be in any place.
fn among_ranges(
    prompt: phiscope_explain::Sentence,
    mut ranges: Vec<(u64, u64)>,
    answer: (u64, u64),
) -> Option<Prediction> {
    ranges.sort_unstable();
    ranges.dedup();
    let place = ranges.binary_search(&answer).ok()?;
    let start = (place - place % MAX_OPTIONS).min(ranges.len().saturating_sub(MAX_OPTIONS));
    let options = ranges[start..].iter().take(MAX_OPTIONS).map(|&(begin, end)| bytes(begin, end));
    (ranges.len() > 1).then(|| Prediction {
        prompt,
        options: options.collect(),
        right: place - start,
    })
}

fn whether_promoted(func: &Function, plan: &Plan, index: usize) -> Option<Prediction> {
    let piece = &plan.pieces[index];
    let right = match Outlook::of(func, piece) {
        Outlook::Whole => 0,
        Outlook::Parts => 1,
        Outlook::InMemory(_) => 2,
        Outlook::Merged(_) => return None,
    };
    let prompt = say!(
        "The slot for {bytes} will have the type {ty}. Can it be promoted after this step?",
        bytes = piece.partition.bytes(),
        ty = piece.ty
    );
    let options = vec![
        say!("Yes. Each access reads or writes all of it."),
        say!("Yes, but some access needs extra instructions to reach a part of it."),
        say!(
            "Not yet. This step cannot turn every access into a plain load or store of that type."
        ),
    ];
    Some(Prediction { prompt, options, right })
}
