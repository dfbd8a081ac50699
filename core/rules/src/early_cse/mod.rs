//! early-cse: common-subexpression elimination in one walk down the dominator tree.
//!
//! A [scoped table](table) holds what the blocks above have computed, loaded and stored. An
//! instruction that is in the table is replaced, and any other is added to it. Textbooks call this
//! dominator-based value numbering: see Briggs, Cooper and Simpson, "Value Numbering" (1997).
//!
//! It asks no alias analysis. Every write is taken to change all of memory.

mod conditions;
mod journal;
mod propagate_branch_condition;
mod remove_overwritten_store;
mod remove_store_of_loaded_value;
mod reuse_dominating_expression;
mod reuse_earlier_call;
mod reuse_earlier_load;
mod reuse_known_condition;
mod reuse_stored_value;
mod role;
mod table;

pub use journal::{Event, Journal};
use phiscope_ir::{DominatorTree, Inst, Op};
use role::Role;
pub use table::{Change, Entry, Kind, Lookup};
use table::{Current, Table};

use crate::dce::remove_unused_instruction;
use crate::instsimplify::fold_instruction;
use crate::{Driver, Pass, Rule, Site};

static REMOVE_UNUSED: Rule = Rule {
    id: "cse-remove-unused",
    llvm: "isInstructionTriviallyDead",
    ..remove_unused_instruction::RULE
};

static FOLD: Rule = Rule { id: "cse-fold-instruction", ..fold_instruction::RULE };

pub static PASS: Pass = Pass {
    name: "early-cse",
    rules: &[
        &reuse_dominating_expression::RULE,
        &reuse_earlier_load::RULE,
        &reuse_stored_value::RULE,
        &reuse_earlier_call::RULE,
        &propagate_branch_condition::RULE,
        &reuse_known_condition::RULE,
        &remove_store_of_loaded_value::RULE,
        &remove_overwritten_store::RULE,
        &FOLD,
        &REMOVE_UNUSED,
    ],
    run,
    housekeeping: &[&REMOVE_UNUSED],
    repeats_others: &[&FOLD, &REMOVE_UNUSED],
    ..Pass::USUAL
};

/// The rules that use what the table has for an instruction. At most one fits.
const ON_A_HIT: &[&Rule] = &[
    &reuse_dominating_expression::RULE,
    &reuse_earlier_load::RULE,
    &reuse_stored_value::RULE,
    &reuse_known_condition::RULE,
    &reuse_earlier_call::RULE,
    &remove_store_of_loaded_value::RULE,
];

fn run(driver: &mut Driver) {
    driver.remember_as(Journal::default());
    let tree = driver.analysis::<DominatorTree>();
    let mut table = Table::default();
    for &block in tree.subtree(driver.func().entry()) {
        table.enter(driver.func(), &tree, block);
        while attempt(driver, &mut table, &[&propagate_branch_condition::RULE], Site::Block(block))
        {
        }
        for inst in driver.func().insts(block).collect::<Vec<_>>() {
            visit(driver, &mut table, inst);
        }
    }
    driver.remembered::<Journal>().finish(table.events);
}

fn visit(driver: &mut Driver, table: &mut Table, inst: Inst) {
    let site = Site::Inst(inst);
    // A call that is folded may have to stay for its side effects.
    attempt(driver, table, &[&REMOVE_UNUSED, &FOLD], site);
    if !site.exists(driver.func()) {
        return;
    }
    let role = Role::of(driver.func(), inst);
    let lookup = table.look_up(driver.func(), inst, &role);
    if lookup.is_some_and(|lookup| lookup.is_usable()) {
        driver.remember_as(Current(lookup));
        let changed = attempt(driver, table, ON_A_HIT, site);
        driver.remember_as(Current(None));
        // A guard whose condition has become `true` does nothing.
        if changed
            && (!site.exists(driver.func()) || attempt(driver, table, &[&REMOVE_UNUSED], site))
        {
            return;
        }
    }
    if let Op::Store(_) = driver.func()[inst].op {
        attempt(driver, table, &[&remove_overwritten_store::RULE], site);
    }
    table.add(driver.func(), inst, role, lookup);
}

fn attempt(driver: &mut Driver, table: &mut Table, rules: &[&'static Rule], site: Site) -> bool {
    let changed = driver.attempt_any(rules, site);
    table.events.extend(changed.then_some(Event::Step));
    changed
}
