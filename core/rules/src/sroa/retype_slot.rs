//! A slot that cannot be split is given one type, in which every access reads or writes all of it.
//!
//! ```text
//! %u = alloca i32                       %u = alloca i32
//! store float %f, ptr %u           →    %u.cast = bitcast float %f to i32
//! %low = load i8, ptr %u                store i32 %u.cast, ptr %u
//!                                       %u.load = load i32, ptr %u
//!                                       %u.extract = trunc i32 %u.load to i8
//! ```
//!
//! That is what mem2reg needs, so this is how a union leaves memory.

use phiscope_ir::{Editor, Function, Inst};

use super::shapes::conditions::{CONSTANT_OFFSETS, PRIVATE, check_known, is_aggregate};
use super::shapes::slices::{Obstacle, Slices};
use super::{Form, Kind, Piece, Plan, Slice};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search, mem2reg};

pub static RULE: Rule = Rule {
    id: "retype-slot",
    title: "Give a slot one type",
    concept: "scalar replacement of aggregates",
    llvm: "SROA::rewritePartition",
    conditions: &[&PRIVATE, &CONSTANT_OFFSETS, &REWRITABLE],
    finders: &[Finder::Inst(|search, slot| found(find(search, slot)))],
};

static REWRITABLE: Condition = Condition::possible(
    "rewritable",
    "The slot or one of its accesses can take a simpler form",
    "{slot} must stay in memory, because {culprit} {hindrance}",
)
.rarely_fails();

struct Retype(Plan);

fn find(search: &mut Search, slot: Inst) -> Option<Retype> {
    let func = search.func;
    let slices = Slices::of(func, slot).filter(|_| !mem2reg::is_promotable(func, slot))?;
    let obstacles: Vec<Obstacle> = slices.obstacles().collect();
    let plan = Plan::from_slices(func, slot, slices)?;
    // What hinders a struct or an array is for split-slot to tell.
    let is_ours = match obstacles[..] {
        [] => plan.is_one_piece(),
        _ => !is_aggregate(func, slot) && (plan.is_one_piece() || plan.slices.is_empty()),
    };
    is_ours.then_some(())?;
    check_known(search, slot, &obstacles)?;

    let piece = plan.pieces.first()?;
    let is_finished = plan.changes_nothing(func);
    let merge = || piece.partition.slices.iter().find(|slice| slice.kind == Kind::Merge);
    let culprit = piece.obstacle(func).or_else(merge).filter(|_| is_finished);
    if is_finished && (culprit.is_none() || !obstacles.is_empty()) {
        return None;
    }
    let hindrance = culprit.map(hindrance);
    check_none!(search, REWRITABLE, culprit.map(|slice| slice.user), slot, hindrance);
    Some(Retype(plan))
}

fn hindrance(slice: &Slice) -> &'static str {
    match slice.kind {
        _ if slice.is_volatile => "is volatile",
        Kind::Merge => "chooses between its address and another",
        Kind::Fill | Kind::Copy if !slice.is_splittable => {
            "has a length that is not a constant, or has both of its ends in that slot"
        }
        Kind::Fill | Kind::Copy => "treats it as bytes, and no load or store gives them a type",
        _ => "overlaps the other accesses in a way that no cast or shift can express",
    }
}

impl Rewrite for Retype {
    fn explain(&self, func: &Function) -> Explanation {
        let (Plan { slot, slices, .. }, piece) = (&self.0, &self.0.pieces[0]);
        let Piece { partition, ty, form, .. } = piece;
        let is_partial = |slice: &Slice| partition.part(slice) != (0..partition.size());
        let is_merged = slices.iter().any(|slice| slice.kind == Kind::Merge);
        let template = match (form, slices.iter().any(is_partial)) {
            _ if is_merged || piece.obstacle(func).is_some() => {
                "Give the slot {slot} the type {ty}, and compute each address directly from the \
                 slot. It is not split, because its accesses overlap."
            }
            (Form::Integer, true) => {
                "Make each access of the slot {slot} read or write all of it, as one {ty}, so that \
                 it can be promoted. An access to a part of it uses shifts and masks."
            }
            (Form::Vector, true) => {
                "Make each access of the slot {slot} read or write all of it, as one {ty}, so that \
                 it can be promoted. An access to a part of it inserts or extracts lanes."
            }
            _ => {
                "Make each access of the slot {slot} a direct load or store of one {ty}, so that \
                 it can be promoted. A value of another type is cast, which keeps its bits."
            }
        };
        Explanation::new(say!(template, slot = *slot, ty = *ty))
            .lighting(slices.iter().map(|slice| slice.user))
    }

    fn apply(&self, edit: &mut Editor) {
        self.0.carry_out(edit);
    }
}
