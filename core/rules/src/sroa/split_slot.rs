//! A slot is split into one slot for each partition of its bytes.
//!
//! ```text
//! %p = alloca { i32, i32 }                  %p.sroa.0 = alloca i32
//! %y = getelementptr i8, ptr %p, i64 4      %p.sroa.1 = alloca i32
//! store i32 %a, ptr %p                 →    store i32 %a, ptr %p.sroa.0
//! store i32 %b, ptr %y                      store i32 %b, ptr %p.sroa.1
//! ```
//!
//! An access that spans several partitions, such as a `memcpy`, becomes one access for each.

use phiscope_ir::{Editor, Function, Inst};

use super::shapes::conditions::{CONSTANT_OFFSETS, PRIVATE, check_known, is_aggregate};
use super::shapes::slices::{Obstacle, Slices};
use super::shapes::without_repeats;
use super::{Kind, Plan};
use crate::rule::found;
use crate::{Explanation, Finder, Mention, Rewrite, Rule, Search, mem2reg};

pub static RULE: Rule = Rule {
    id: "split-slot",
    title: "Split a slot into its parts",
    concept: "scalar replacement of aggregates",
    llvm: "SROA::splitAlloca",
    conditions: &[&PRIVATE, &CONSTANT_OFFSETS],
    finders: &[Finder::Inst(|search, slot| found(find(search, slot)))],
};

struct Split(Plan);

fn find(search: &mut Search, slot: Inst) -> Option<Split> {
    let func = search.func;
    let slices = Slices::of(func, slot).filter(|_| !mem2reg::is_promotable(func, slot))?;
    let obstacles: Vec<Obstacle> = slices.obstacles().collect();
    let plan = Plan::from_slices(func, slot, slices)?;
    let splits = !plan.is_one_piece() && (!plan.slices.is_empty() || plan.has_hints());
    // A struct that escapes may have no known access at all, and that still needs explaining.
    let is_hindered = !obstacles.is_empty() && is_aggregate(func, slot);
    (splits || is_hindered).then_some(())?;
    check_known(search, slot, &obstacles)?;
    splits.then_some(Split(plan))
}

impl Rewrite for Split {
    fn explain(&self, _: &Function) -> Explanation {
        let Plan { slot, ref pieces, ref slices, .. } = self.0;
        let parts =
            Mention::list(pieces.iter().map(|piece| {
                say!("{ty} for {bytes}", ty = piece.ty, bytes = piece.partition.bytes())
            }));
        let cut = pieces.iter().flat_map(|piece| {
            let is_cut = |slice: &&_| piece.partition.splits(slice);
            piece.partition.slices.iter().filter(is_cut).filter(|slice| slice.kind != Kind::Marker)
        });
        let cut = without_repeats(cut.map(|slice| slice.user).collect());
        let template = match (pieces.len(), cut.len()) {
            (0, _) => "Remove the slot {slot}, because nothing reads or writes it.",
            (1, _) => {
                "Replace the slot {slot} with a smaller one, {parts}, because no other byte of it \
                 is used."
            }
            (_, 0) => {
                "Split the slot {slot} into {count} slots, because each access touches only one \
                 part of it: {parts}."
            }
            _ => {
                "Split the slot {slot} into {count} slots: {parts}. Also split {cut}, because \
                 {cut|it touches|each touches} more than one of them."
            }
        };
        Explanation::new(say!(template, slot, parts, count = pieces.len(), cut = &cut))
            .lighting(slices.iter().map(|slice| slice.user))
    }

    fn apply(&self, edit: &mut Editor) {
        self.0.carry_out(edit);
    }
}
