//! mem2reg: turns stack slots into SSA values.
//!
//! A front end gives each variable a slot (`alloca`), and reads and writes it with loads and
//! stores. Where nothing else can reach the slot, each load can use the stored value directly,
//! with a phi wherever different stores meet.

mod forward_single_store;
mod place_phis;
mod promote_single_block;
pub(crate) mod remove_trivial_phi;
pub(crate) mod remove_unused_slot;
mod slot;

use phiscope_ir::{Inst, Op};

pub use place_phis::{entry_order, live_on_entry};
use remove_trivial_phi::PhisToTidy;
pub(crate) use slot::how_it_escapes;
pub use slot::{Slot, is_promotable, replace_load};

use crate::{Driver, Pass, Rule, Site};

pub static PASS: Pass = Pass {
    name: "mem2reg",
    rules: &[
        &remove_unused_slot::RULE,
        &forward_single_store::RULE,
        &promote_single_block::RULE,
        &place_phis::RULE,
        &remove_trivial_phi::RULE,
    ],
    run,
    prepares_for_others: true,
    rules_are_alternatives: true,
    housekeeping: &[
        &remove_unused_slot::RULE,
        &forward_single_store::RULE,
        &promote_single_block::RULE,
        &remove_trivial_phi::RULE,
    ],
    ..Pass::USUAL
};

/// The rules that need no phis.
static SHORTCUTS: &[&Rule] =
    &[&remove_unused_slot::RULE, &forward_single_store::RULE, &promote_single_block::RULE];

fn run(driver: &mut Driver) {
    // Promoting a slot that held the address of another may free that one for the next round.
    while promote_round(driver) {}
}

fn promote_round(driver: &mut Driver) -> bool {
    let func = driver.func();
    let is_slot =
        |&inst: &Inst| matches!(func[inst].op, Op::Alloca { .. }) && is_promotable(func, inst);
    promote(driver, func.insts(func.entry()).filter(is_slot).collect())
}

/// Promotes `slots`, and says whether anything changed.
pub(crate) fn promote(driver: &mut Driver, mut slots: Vec<Inst>) -> bool {
    let first_new = driver.func().next_inst_id();
    driver.remember::<PhisToTidy>();

    // LLVM fills a finished slot's place in the list with the last slot, which shows in the
    // order of the phis.
    let (mut changed, mut index) = (false, 0);
    while let Some(&slot) = slots.get(index) {
        if driver.attempt_any(SHORTCUTS, Site::Inst(slot)) {
            slots.swap_remove(index);
            changed = true;
        } else {
            index += 1;
        }
    }
    for slot in slots {
        changed |= driver.attempt(&place_phis::RULE, Site::Inst(slot));
    }

    let func = driver.func();
    let mut phis: Vec<Inst> =
        func.blocks().flat_map(|it| func.phis(it)).filter(|&it| it >= first_new).collect();
    loop {
        let before = phis.len();
        phis.retain(|&phi| !driver.attempt(&remove_trivial_phi::RULE, Site::Inst(phi)));
        if phis.len() == before {
            return changed;
        }
    }
}
