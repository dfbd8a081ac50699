//! A store goes if another store overwrites it a few instructions later, or if it only writes back
//! what was just loaded.
//!
//! ```text
//! store i32 0, ptr %p      →
//! store i32 %n, ptr %p           store i32 %n, ptr %p
//! ```

use phiscope_analysis::{are_identical, may_read, may_throw, may_write};
use phiscope_ir::{Function, Inst, Op, Value};

use super::shapes::{Edit, Edits};
use crate::rule::found;
use crate::{Condition, Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "drop-needless-store",
    title: "Remove a needless store",
    concept: "dead-store elimination",
    llvm: "InstCombinerImpl::visitStoreInst",
    conditions: &[&NOT_READ],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static NOT_READ: Condition = Condition::correct(
    "not-read",
    "Nothing in between touches memory",
    "The first store to {address} must stay, because {culprit} may read what it stored",
);

/// How many instructions back it looks.
const LIMIT: usize = 6;

fn find(search: &mut Search, store: Inst) -> Option<Edits> {
    let func = search.func;
    matches!(func[store].op, Op::Store(access) if access.is_simple()).then_some(())?;
    let [value, address] = func[store].operands[..] else { return None };
    let removing =
        |removed, reason| Some(Edits::new(func, removed, vec![Edit::Remove(removed)], reason));
    if func.context.is_poison(value) {
        return removing(
            store,
            say!("Remove {store}, because any value may stand for poison.", store),
        );
    }
    let mut reader = None;
    for earlier in func.insts_before(store).take(LIMIT) {
        match (func[earlier].op, &func[earlier].operands[..]) {
            (Op::Store(access), &[old, target]) => {
                let is_same = is_same_address(func, target, address)
                    && func.type_of(old) == func.type_of(value);
                (is_same && access.is_simple()).then_some(())?;
                check_none!(search, NOT_READ, reader, address);
                return removing(
                    earlier,
                    say!(
                        "Remove the store of {old} to {address}, because {value} overwrites it before \
                         anything reads it.",
                        address,
                        old,
                        value
                    ),
                );
            }
            (Op::Load(access), &[source])
                if value == earlier
                    && reader.is_none()
                    && is_same_address(func, source, address) =>
            {
                access.is_simple().then_some(())?;
                return removing(
                    store,
                    say!(
                        "Remove {store}, because {value} was just loaded from that address.",
                        store,
                        value
                    ),
                );
            }
            _ if may_read(func, earlier)
                || may_write(func, earlier)
                || may_throw(func, earlier) =>
            {
                search.shortcut(false)?;
                reader = Some(earlier);
            }
            _ => {}
        }
    }
    None
}

fn is_same_address(func: &Function, one: Value, other: Value) -> bool {
    let is_computed_alike = |(one, other): (Inst, Inst)| {
        matches!(func[one].op, Op::GetElementPtr { .. } | Op::Cast(_))
            && are_identical(func, one, other)
    };
    one == other || one.as_inst().zip(other.as_inst()).is_some_and(is_computed_alike)
}
