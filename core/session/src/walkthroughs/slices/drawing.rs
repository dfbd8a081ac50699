//! The table of a slot: a column for each range of bytes, and a row for each slice.

use std::ops::Range;
use std::rc::Rc;

use phiscope_explain::{Sentence, say};
use phiscope_ir::Function;
use phiscope_rules::sroa::{Kind, Plan, Slice};
use phiscope_scene::{Part, Tone};

use super::Move;
use crate::findings::{Annotator, Findings, Table, TableRow};
use crate::wording::pieces;

/// A larger table is cut down to what is near the current move.
const MAX_ROWS: usize = 24;
const MAX_COLUMNS: usize = 12;

/// The offsets at which some slice begins or ends, and the two ends of the slot.
pub fn borders(plan: &Plan) -> Vec<u64> {
    let of_slices = plan.slices.iter().flat_map(|slice| [slice.begin, slice.end]);
    let mut borders: Vec<u64> = of_slices.chain([0, plan.size]).collect();
    borders.sort_unstable();
    borders.dedup();
    borders
}

/// Up to `most` of the indices below `len`, around `current`.
fn window(len: usize, current: usize, most: usize) -> Range<usize> {
    let start = current.saturating_sub(most / 2).min(len.saturating_sub(most));
    start..len.min(start + most)
}

pub fn draw(func: &Function, plan: &Plan, current: Move) -> Findings {
    let mut annotator = Annotator::new(func);
    let row = |slice: &Slice| Part::Row(slice.user.as_u32());
    match current {
        Move::Slice(index) => {
            let slice = &plan.slices[index];
            let earlier = plan.slices[..index].iter().filter(|earlier| earlier.user != slice.user);
            earlier.for_each(|earlier| {
                annotator.mark(row(earlier), Tone::Good, span(earlier.begin..earlier.end))
            });
            annotator.mark(row(slice), Tone::Attention, span(slice.begin..slice.end));
            annotator.remark(say!("The label of an access gives the bytes that it touches."));
            annotator.found.focus = Some(row(slice));
        }
        Move::Partition(index) | Move::Type(index) => {
            let partition = &plan.pieces[index].partition;
            let (cut, inside): (Vec<&Slice>, _) =
                partition.slices.iter().partition(|slice| partition.splits(slice));
            let groups = [
                (inside, Tone::Attention, "inside", "Lies within this partition"),
                (cut, Tone::Info, "split", "Has bytes in another partition too"),
            ];
            for (slices, tone, label, legend) in groups.into_iter().filter(|it| !it.0.is_empty()) {
                slices.into_iter().for_each(|slice| annotator.mark(row(slice), tone, label));
                annotator.explain(tone, label, say!(legend));
            }
            annotator.found.focus = partition.slices.last().map(row);
        }
        Move::Start | Move::Rewrite => {}
    }
    annotator.found.sheet = Some(Rc::new(table(func, plan, current)));
    annotator.found
}

fn span(bytes: Range<u64>) -> String {
    match bytes.end - 1 {
        last if last == bytes.start => last.to_string(),
        last => format!("{}–{last}", bytes.start),
    }
}

fn table(func: &Function, plan: &Plan, current: Move) -> Table {
    let (all_slices, all_pieces) = (plan.slices.len(), plan.pieces.len());
    // How many slices are known, how many partitions, and how many of those have a type.
    let (recorded, formed, typed) = match current {
        Move::Start => (0, 0, 0),
        Move::Slice(index) => (index + 1, 0, 0),
        Move::Partition(index) => (all_slices, index + 1, index),
        Move::Type(index) => (all_slices, index + 1, index + 1),
        Move::Rewrite => (all_slices, all_pieces, all_pieces),
    };
    let (first_slice, offset) = match current {
        Move::Slice(index) => (index, plan.slices[index].begin),
        Move::Partition(index) | Move::Type(index) => {
            (plan.pieces[index].partition.number, plan.pieces[index].partition.begin)
        }
        Move::Start | Move::Rewrite => (0, 0),
    };
    let borders = borders(plan);
    let shown = window(borders.len() - 1, borders.partition_point(|&it| it < offset), MAX_COLUMNS);
    let columns: Vec<Range<u64>> = shown.map(|index| borders[index]..borders[index + 1]).collect();
    let text = |sentence: Sentence| pieces(&sentence, func);
    let row = |name, is_current: bool, cell: &dyn Fn(&Range<u64>) -> Option<Sentence>| TableRow {
        name: text(name),
        cells: columns.iter().map(|bytes| cell(bytes).map(text).unwrap_or_default()).collect(),
        current: columns.iter().position(|bytes| is_current && bytes.start == offset),
        variant: None,
    };

    let declared = |bytes: &Range<u64>| plan.declared_at(&func.context, bytes.clone());
    let mut rows =
        vec![row(say!("Declared as"), false, &|bytes| Some(say!("{ty}", ty = declared(bytes)?)))];
    let shown_slices = window(recorded, first_slice, MAX_ROWS);
    let is_cut_down = shown_slices.len() < recorded || columns.len() + 1 < borders.len();
    for index in shown_slices {
        let slice = &plan.slices[index];
        let name = match slice.kind {
            Kind::Load(_) => say!("the `load` of {access}", access = slice.user),
            _ => say!("{access}", access = slice.user),
        };
        let mark = if slice.is_splittable { "□" } else { "■" };
        let touches = |bytes: &Range<u64>| (slice.begin..slice.end).contains(&bytes.start);
        rows.push(row(name, current == Move::Slice(index), &|bytes| {
            touches(bytes).then(|| say!(mark))
        }));
    }
    let piece_at = |bytes: &Range<u64>, known: usize| {
        let index = plan.pieces.partition_point(|piece| piece.partition.end <= bytes.start);
        (index < known && plan.pieces[index].partition.begin <= bytes.start).then_some(index)
    };
    if formed > 0 {
        rows.push(row(say!("Partition"), matches!(current, Move::Partition(_)), &|bytes| {
            Some(say!("{number}", number = piece_at(bytes, formed)? + 1))
        }));
        rows.push(row(say!("Its type"), matches!(current, Move::Type(_)), &|bytes| {
            let piece = &plan.pieces[piece_at(bytes, typed)?];
            (piece.partition.begin == bytes.start).then(|| say!("{ty}", ty = piece.ty))
        }));
    }
    let key = "■ is a slice that must stay whole, and □ is one that can be split.";
    let rest = if is_cut_down { " Only a part of the table is shown." } else { "" };
    Table {
        title: "Bytes".into(),
        columns: columns
            .iter()
            .map(|bytes| text(say!("{span}", span = span(bytes.clone()))))
            .collect(),
        rows,
        note: Some(format!("{key}{rest}")),
    }
}
