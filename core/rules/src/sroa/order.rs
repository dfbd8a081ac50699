//! The order in which LLVM 22 tries sroa's rules. It works through a list of slots, promotes all
//! that are ready, and starts again with the slots whose addresses those held.

use phiscope_analysis::is_intrinsic;
use phiscope_ir::{CastOp, EntityRef, Function, Inst, Op};
use rustc_hash::FxHashSet;

use super::shapes::pointers::{slot_size, slot_under};
use super::shapes::slices::Slices;
use super::shapes::without_repeats;
use super::*;
use crate::{Driver, Rule, Site, mem2reg};

/// A stack in which no slot is twice.
#[derive(Default)]
struct Worklist {
    order: Vec<Inst>,
    members: FxHashSet<Inst>,
}

impl Worklist {
    fn push(&mut self, slot: Inst) {
        if self.members.insert(slot) {
            self.order.push(slot);
        }
    }

    fn pop(&mut self) -> Option<Inst> {
        self.order.pop().inspect(|slot| _ = self.members.remove(slot))
    }
}

#[derive(Default)]
struct Lists {
    waiting: Worklist,
    promotable: Worklist,
}

pub fn run(driver: &mut Driver) {
    let (func, mut lists) = (driver.func(), Lists::default());
    func.insts(func.entry()).filter(is_slot(func)).for_each(|slot| lists.waiting.push(slot));
    while !lists.waiting.order.is_empty() {
        while let Some(slot) = lists.waiting.pop() {
            if driver.func().has_inst(slot) {
                visit(driver, slot, &mut lists);
            }
        }
        let (func, mut slots) = (driver.func(), std::mem::take(&mut lists.promotable).order);
        slots.retain(|&slot| func.has_inst(slot) && mem2reg::is_promotable(func, slot));
        let held: Vec<Inst> = slots.iter().flat_map(|&slot| addresses_in(func, slot)).collect();
        if mem2reg::promote(driver, slots) {
            held.into_iter().for_each(|slot| lists.waiting.push(slot));
        }
    }
}

fn is_slot(func: &Function) -> impl Fn(&Inst) -> bool {
    |&inst| func.has_inst(inst) && matches!(func[inst].op, Op::Alloca { .. })
}

/// The slots whose addresses are stored in `slot`. They may stop escaping when it is promoted.
fn addresses_in(func: &Function, slot: Inst) -> Vec<Inst> {
    let stores = func.users(slot).filter(|&user| matches!(func[user].op, Op::Store(_)));
    let mut held: Vec<Inst> =
        stores.filter_map(|store| slot_under(func, func[store].operands[0])).collect();
    held.reverse();
    held
}

fn visit(driver: &mut Driver, slot: Inst, lists: &mut Lists) {
    let (func, site) = (driver.func(), Site::Inst(slot));
    if func.is_unused(slot) {
        driver.attempt(&mem2reg::remove_unused_slot::RULE, site);
        return;
    }
    if slot_size(func, slot).is_none() {
        // Such as a scalable vector, which has no bytes to count.
        if matches!(func[slot].op, Op::Alloca { ty, .. } if func.context.alloc_size(ty).is_none()) {
            lists.promotable.push(slot);
        }
        return;
    }
    expose_offsets(driver, slot);
    if is_ready(driver.func(), slot) {
        return lists.promotable.push(slot);
    }

    let Some(slices) = Slices::of(driver.func(), slot) else { return };
    if slices.obstacles().next().is_some() {
        driver.attempt(&forward_past_readers::RULE, site);
        return;
    }
    driver.attempt(&remove_dead_slices::RULE, site);
    if !driver.func().has_inst(slot) {
        return;
    }
    let partners = split_wide_copies::other_slots(driver.func(), slot);
    if driver.attempt(&split_wide_copies::RULE, site) {
        partners.into_iter().for_each(|other| lists.waiting.push(other));
        // The other end of a copy may be a select that can choose this slot too.
        expose_offsets(driver, slot);
    }
    split(driver, slot, lists);
}

/// Whether `slot` is an ordinary variable, which needs nothing but promotion.
fn is_ready(func: &Function, slot: Inst) -> bool {
    let is_plain = |user: Inst| {
        matches!(func[user].op, Op::Load(_) | Op::Store(_)) || is_intrinsic(func, user, "lifetime")
    };
    func.users(slot).all(is_plain) && mem2reg::is_promotable(func, slot)
}

/// Rewrites the uses of `slot` until each access is of one scalar, at an offset that is known.
fn expose_offsets(driver: &mut Driver, slot: Inst) {
    let mut waiting: Vec<Inst> = driver.func().users(slot).collect();
    let mut followed = FxHashSet::default();
    while let Some(user) = waiting.pop() {
        let (func, site) = (driver.func(), Site::Inst(user));
        if !func.has_inst(user) {
            continue;
        }
        match func[user].op {
            Op::Load(_) | Op::Store(_) => _ = driver.attempt(&split_aggregate_access::RULE, site),
            Op::GetElementPtr { .. } if followed.insert(user) => {
                // Either rule keeps these users, and gives them a select or a phi for an address.
                waiting.extend(func.users(user));
                driver.attempt_any(&[&index_through_select::RULE, &index_through_phi::RULE], site);
            }
            Op::Phi | Op::Select | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast)
                if followed.insert(user) =>
            {
                waiting.extend(func.users(user))
            }
            _ => {}
        }
    }
}

fn split(driver: &mut Driver, slot: Inst, lists: &mut Lists) {
    let func = driver.func();
    let Some(plan) = Plan::of(func, slot) else { return };
    let partners: Vec<Vec<Inst>> =
        plan.pieces.iter().map(|piece| plan.copy_partners(func, piece)).collect();
    let is_promotable: Vec<bool> =
        plan.pieces.iter().map(|piece| piece.obstacle(func).is_none()).collect();
    let (keeps_slot, first_new) = (plan.keeps_slot(), func.next_inst_id());
    let changed = driver.attempt_any(PLANNED, Site::Inst(slot));

    let func = driver.func();
    let new_insts = (first_new.index()..func.next_inst_id().index()).map(Inst::new);
    let homes: Vec<Inst> =
        if keeps_slot { vec![slot] } else { new_insts.filter(is_slot(func)).collect() };
    if func.has_inst(slot) && mem2reg::is_promotable(func, slot) {
        lists.promotable.push(slot);
    }
    let mut to_speculate = Vec::new();
    for (index, &home) in homes.iter().enumerate() {
        if changed {
            partners[index].iter().for_each(|&other| lists.waiting.push(other));
        }
        let slices = plan.pieces[index].partition.slices.iter();
        let merges = without_repeats(
            slices.filter(|slice| slice.kind == Kind::Merge).map(|merge| merge.user).collect(),
        );
        let can_go = |&merge: &Inst| can_speculate(driver, merge);
        match is_promotable[index] && merges.iter().all(can_go) {
            true if merges.is_empty() => lists.promotable.push(home),
            true => to_speculate.push((home, merges)),
            // A smaller slot may have a better type, or split further.
            false if home != slot => lists.waiting.push(home),
            false => {}
        }
    }
    for (home, merges) in to_speculate {
        let before = driver.steps();
        merges.into_iter().rev().for_each(|merge| speculate(driver, merge));
        if home != slot || driver.steps() > before {
            lists.waiting.push(home);
        }
    }
}

const FOR_SELECT: &[&Rule] = &[&speculate_select_load::RULE, &branch_on_select::RULE];

/// Whether the phi or select `merge` can be rid of all the accesses through it.
fn can_speculate(driver: &Driver, merge: Inst) -> bool {
    let func = driver.func();
    let applies = |rule, inst| driver.would_apply(rule, Site::Inst(inst));
    match func[merge].op {
        _ if !func.has_inst(merge) => true,
        Op::Phi => applies(&speculate_phi_loads::RULE, merge),
        _ => func.users(merge).all(|access| FOR_SELECT.iter().any(|rule| applies(rule, access))),
    }
}

fn speculate(driver: &mut Driver, merge: Inst) {
    let func = driver.func();
    match func[merge].op {
        _ if !func.has_inst(merge) => {}
        Op::Phi => _ = driver.attempt(&speculate_phi_loads::RULE, Site::Inst(merge)),
        _ => {
            for access in func.users(merge).collect::<Vec<_>>() {
                driver.attempt_any(FOR_SELECT, Site::Inst(access));
            }
        }
    }
}
