//! A load through a phi of addresses becomes a phi of loads, one in each predecessor.
//!
//! ```text
//!                                                left:   %x.left = load i32, ptr %a
//!                                                right:  %x.right = load i32, ptr %b
//! %p = phi ptr [ %a, %left ], [ %b, %right ]  →  join:   %x = phi i32 [ %x.left, %left ], …
//! %x = load i32, ptr %p
//! ```
//!
//! Each slot is then loaded directly, and can be promoted.

use phiscope_analysis::{always_continues, has_side_effects, may_write};
use phiscope_ir::{Block, Editor, Function, Inst, InstData, Op, Position, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes::emit::{Emit, stem};
use super::shapes::pointers::{LoadOrStore, is_safe_to_load, slot_behind};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "speculate-phi-loads",
    title: "Load before a phi of addresses",
    concept: "speculation",
    llvm: "speculatePHINodeLoads",
    conditions: &[&ONLY_LOADED, &ROOM_IN_PREDS, &NO_WRITE_BETWEEN, &SAFE_TO_LOAD],
    finders: &[Finder::Inst(|search, phi| found(find(search, phi)))],
};

static ONLY_LOADED: Condition = Condition::possible(
    "only-loaded",
    "{phi} is used only by plain loads of one type, in its own block",
    "{culprit} uses {phi}, which may be used only by plain loads of one type in its own block",
);
static ROOM_IN_PREDS: Condition = Condition::possible(
    "room-in-predecessors",
    "A load can be the last thing that each predecessor does",
    "{culprit} ends with a call, and no load can be put after that",
)
.rarely_fails();
static NO_WRITE_BETWEEN: Condition = Condition::correct(
    "no-write-between",
    "Nothing between the phi and the loads writes to memory",
    "{culprit} comes before the load and may write to memory or not return, so the load cannot \
     move above it",
);
static SAFE_TO_LOAD: Condition = Condition::correct(
    "safe-to-load",
    "No new load can trap",
    "{pred} does not always go to {block}, and a load from {culprit} may trap when it does not",
);

struct PhiLoads {
    phi: Inst,
    slot: Inst,
    loads: Vec<LoadOrStore>,
}

fn find(search: &mut Search, phi: Inst) -> Option<PhiLoads> {
    let func = search.func;
    (func[phi].op == Op::Phi && func[phi].ty.is_ptr()).then_some(())?;
    let as_load = |user| LoadOrStore::at(func, user).filter(|access| access.stored.is_none());
    let loads: Vec<LoadOrStore> = func.users(phi).filter_map(as_load).collect();
    let (&first, slot, block) =
        (loads.first()?, slot_behind(func, phi.into())?, func.block_of(phi));

    let is_like_first = |load: LoadOrStore| {
        load.access.is_simple() && load.ty == first.ty && func.block_of(load.inst) == block
    };
    let other_use = func.users(phi).find(|&user| !as_load(user).is_some_and(is_like_first));
    check_none!(search, ONLY_LOADED, other_use, phi);
    let has_no_room = |&pred: &Block| {
        let last = func.terminator(pred);
        func[last].op.call().is_some() || func[last].op.is_pad() || has_side_effects(func, last)
    };
    check_none!(search, ROOM_IN_PREDS, func.preds(block).find(has_no_room));

    let mut to_come: FxHashSet<Inst> = loads.iter().map(|load| load.inst).collect();
    let mut between =
        func.body(block).take_while(|inst| !(to_come.remove(inst) && to_come.is_empty()));
    let write = between.find(|&inst| may_write(func, inst) || !always_continues(func, inst));
    check_none!(search, NO_WRITE_BETWEEN, write);

    let strictest = loads.iter().copied().max_by_key(|load| load.alignment(func))?;
    let unsafe_entry = func[phi].entries().find(|&(address, pred)| {
        func.succs(pred).len() > 1
            && !is_safe_to_load(func, strictest, address, func.terminator(pred))
    });
    let (address, pred) = unsafe_entry.unzip();
    check_none!(search, SAFE_TO_LOAD, address, pred, block);
    Some(PhiLoads { phi, slot, loads })
}

impl Rewrite for PhiLoads {
    fn explain(&self, func: &Function) -> Explanation {
        let loads: Vec<Inst> = self.loads.iter().map(|load| load.inst).collect();
        Explanation::new(say!(
            "Replace {loads} with a phi of values that are loaded in the predecessors of {block}. \
             The phi {phi} of addresses then goes, and no longer keeps the slot {slot} in memory.",
            loads = &loads,
            block = func.block_of(self.phi),
            phi = self.phi,
            slot = self.slot
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let LoadOrStore { inst: model, ty, access, .. } = self.loads[0];
        let mut entries: Vec<(Value, Block)> = edit[self.phi].entries().collect();
        let mut made = FxHashMap::default();
        for (value, pred) in &mut entries {
            let load = made.entry(*pred).or_insert_with(|| {
                let ending = edit.stem(edit.block_name(*pred), "early").to_owned();
                let (stem, below) = (stem(edit, model), edit.terminator(*pred));
                let load = Emit { edit, below, stem }.load(ty, *value, access, &ending);
                edit.note_copy(model, load);
                load
            });
            *value = (*load).into();
        }
        let merged = edit.insert(Position::Before(self.phi), InstData::phi(ty, entries), "loaded");
        edit.inherit_name(merged, model);
        self.loads.iter().for_each(|load| edit.replace(load.inst, merged));
        edit.remove(self.phi);
    }
}
