//! The conditions that several of the rules share.

use phiscope_ir::{Function, Inst, Op, Value};

use super::{Change, Lookup};
use crate::support::dead::side_effect;
use crate::{Condition, Search, Sentence};

pub static DOMINATES: Condition = Condition::possible(
    "dominates",
    "{earlier} has run on every path to {inst}",
    "{earlier} would give the value of {inst}, but {home} does not dominate {block}: a path can \
     reach {inst} without it",
);

pub static UNCHANGED: Condition = Condition::correct(
    "memory-unchanged",
    "Memory is the same at {earlier} and at {inst}, because {because}",
    "Memory may change between {earlier} and {inst}: {culprit}",
);

pub static SAME_TYPE: Condition = Condition::possible(
    "same-type",
    "Both accesses have the type {ty}",
    "{earlier} accesses this address as {other}, but {inst} loads {ty}",
)
.rarely_fails();

pub static PLAIN: Condition = Condition::correct(
    "plain-access",
    "{inst} is not volatile, and no other thread relies on it",
    "{inst} is volatile or atomic, so it must access memory",
)
.rarely_fails();

pub fn check_dominates(search: &mut Search, lookup: Lookup) -> Option<()> {
    let (func, inst, earlier) = (search.func, lookup.inst, lookup.entry.inst);
    check!(
        search,
        DOMINATES,
        lookup.is_in_scope,
        earlier,
        inst,
        home = func.block_of(earlier),
        block = func.block_of(inst)
    );
    Some(())
}

pub fn check_unchanged(search: &mut Search, lookup: Lookup) -> Option<()> {
    let (func, inst, earlier) = (search.func, lookup.inst, lookup.entry.inst);
    let change = lookup.change.filter(|_| !lookup.is_invariant);
    check_none!(
        search,
        UNCHANGED,
        change.map(|change| obstacle(func, change)),
        earlier,
        inst,
        because = why_unchanged(lookup)
    );
    Some(())
}

/// All that a load needs in order to take its value from the entry of `lookup`.
pub fn check_load(search: &mut Search, lookup: Lookup) -> Option<()> {
    let (func, inst, earlier) = (search.func, lookup.inst, lookup.entry.inst);
    let (Op::Load(access), Op::Load(known) | Op::Store(known)) = (func[inst].op, func[earlier].op)
    else {
        return None;
    };
    check_dominates(search, lookup)?;
    let (ty, other) = (func[inst].ty, func.type_of(value_of(func, earlier)));
    check!(search, SAME_TYPE, ty == other, earlier, inst, ty, other);
    // A plain access may be torn, which an atomic load must never see.
    let may_tear = access.ordering.is_some() && known.ordering.is_none();
    check!(search, PLAIN, access.is_unordered() && !may_tear, inst);
    check_unchanged(search, lookup)
}

/// The value that a load gives, or that a store writes.
pub fn value_of(func: &Function, access: Inst) -> Value {
    match func[access].op {
        Op::Store(_) => func[access].operands[0],
        _ => access.into(),
    }
}

pub fn why_unchanged(lookup: Lookup) -> &'static str {
    match lookup.is_invariant {
        true => "the program promises that this memory does not change",
        false => "nothing writes to memory between them",
    }
}

fn obstacle(func: &Function, change: Change) -> Sentence {
    match change {
        Change::Write(write) if matches!(func[write].op, Op::Store(_)) => {
            say!("{write} comes between them, and early-cse does not compare addresses", write)
        }
        Change::Write(write) => {
            say!(
                "{write} comes between them, and it {effect}",
                write,
                effect = side_effect(func, write)
            )
        }
        Change::Join(block) => {
            say!("paths join at {block}, and early-cse does not look at what they write", block)
        }
    }
}
