//! An integer that is loaded only to be stored again is copied in parts, one for each partition.
//!
//! ```text
//! %pair = alloca { float, float }          %both.0 = load i32, ptr %pair
//! %both = load i64, ptr %pair         →    %both.4 = load i32, ptr %pair.y
//! store i64 %both, ptr %out                store i32 %both.0, ptr %out
//!                                          store i32 %both.4, ptr %out.y
//! ```
//!
//! Splitting the slot first would join the two halves with shifts, only to store them. LLVM calls
//! this pre-splitting.

use std::ops::Range;

use phiscope_ir::{Editor, Function, Inst, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Kind;
use super::shapes::emit::{Emit, aligned, stem};
use super::shapes::partitions::partitions;
use super::shapes::pointers::{LoadOrStore, alignment_at, remove_with_operands, slot_under};
use super::shapes::slices::Slices;
use super::shapes::types::int_of;
use super::shapes::without_repeats;
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "split-wide-copies",
    title: "Copy a wide integer in parts",
    concept: "scalar replacement of aggregates",
    llvm: "SROA::presplitLoadsAndStores",
    conditions: &[],
    finders: &[Finder::Inst(|search, slot| found(find(search, slot)))],
};

struct WideCopies {
    slot: Inst,
    copies: Vec<WideCopy>,
}

struct WideCopy {
    load: LoadOrStore,
    stores: Vec<LoadOrStore>,
    /// The bytes of the integer that are in each partition.
    parts: Vec<Range<u64>>,
}

fn find(search: &mut Search, slot: Inst) -> Option<WideCopies> {
    let copies = wide_copies(search.func, slot)?;
    (!copies.is_empty()).then_some(WideCopies { slot, copies })
}

/// The slots at the other ends of the copies, which may split further once those are in parts.
pub(super) fn other_slots(func: &Function, slot: Inst) -> Vec<Inst> {
    let copies = wide_copies(func, slot).unwrap_or_default();
    let ends = copies.iter().flat_map(|copy| copy.stores.iter().chain([&copy.load]));
    ends.filter_map(|end| slot_under(func, end.address)).filter(|&other| other != slot).collect()
}

fn wide_copies(func: &Function, slot: Inst) -> Option<Vec<WideCopy>> {
    let slices = Slices::of(func, slot).filter(|it| it.obstacles().next().is_none())?.slices;
    let mut parts_of: FxHashMap<Inst, Vec<Range<u64>>> = FxHashMap::default();
    for partition in partitions(&slices) {
        let accesses = partition.slices.iter();
        for slice in accesses.filter(|it| matches!(it.kind, Kind::Load(_) | Kind::Store(_))) {
            let parts = parts_of.entry(slice.user).or_default();
            let start = parts.last().map_or(0, |part| part.end);
            parts.push(start..slice.end.min(partition.end) - slice.begin);
        }
    }
    let simple = |inst| LoadOrStore::at(func, inst).filter(|access| access.access.is_simple());
    let (mut copies, mut refused) = (Vec::new(), FxHashSet::default());
    for slice in &slices {
        let Some((access, parts)) =
            LoadOrStore::at(func, slice.user).zip(parts_of.get(&slice.user))
        else {
            continue;
        };
        let source = access.stored.map_or(Some(access.inst), Value::as_inst);
        let Some(load) = source.and_then(simple).filter(|load| load.stored.is_none()) else {
            continue;
        };
        let is_inside = func.context.store_size(access.ty) == Some(slice.end - slice.begin);
        let stores = match access.stored {
            _ if parts.len() == 1 || !is_inside || !access.access.is_simple() => None,
            None => func.users(load.inst).map(simple).collect(),
            // A load from this slot takes its stores with it, if they are cut in the same places.
            Some(_) => match parts_of.get(&load.inst) {
                Some(loaded) if loaded == parts => continue,
                Some(_) => None,
                None => Some(vec![access]),
            },
        };
        match stores {
            Some(stores) => copies.push(WideCopy { load, stores, parts: parts.clone() }),
            None => _ = refused.insert(load.inst),
        }
    }
    copies.retain(|copy| !refused.contains(&copy.load.inst));
    Some(copies)
}

impl Rewrite for WideCopies {
    fn explain(&self, _: &Function) -> Explanation {
        let loads = without_repeats(self.copies.iter().map(|copy| copy.load.inst).collect());
        let stores = self.copies.iter().flat_map(|copy| &copy.stores).map(|store| store.inst);
        Explanation::new(say!(
            "Copy {loads} in smaller parts, because {loads|it spans|each spans} several parts of \
             the slot {slot}, and is loaded to be stored again.",
            loads = &loads,
            slot = self.slot
        ))
        .lighting(stores)
    }

    fn apply(&self, edit: &mut Editor) {
        let mut replaced = Vec::new();
        for WideCopy { load, stores, parts } in &self.copies {
            for part in parts {
                let stem = format!("{}.{}", stem(edit, load.inst), part.start);
                let mut emit = Emit { edit, below: load.inst, stem };
                let place = |emit: &mut Emit, whole: &LoadOrStore| {
                    emit.below = whole.inst;
                    let align = alignment_at(whole.alignment(emit.edit), part.start);
                    (emit.offset(whole.address, part.start), aligned(align))
                };
                let (address, access) = place(&mut emit, load);
                let value = emit.load(int_of(part.end - part.start), address, access, "load");
                emit.edit.note_copy(load.inst, value);
                for store in stores {
                    let (address, access) = place(&mut emit, store);
                    let new = emit.store(value.into(), address, access);
                    emit.edit.note_copy(store.inst, new);
                }
            }
            replaced.extend(stores.iter().map(|store| store.inst));
            replaced.extend(edit.is_unused(load.inst).then_some(load.inst));
        }
        remove_with_operands(edit, &replaced);
    }
}
