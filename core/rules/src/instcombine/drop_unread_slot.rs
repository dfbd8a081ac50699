//! A stack slot that is only written goes, with all that writes to it.
//!
//! ```text
//! %spare = alloca i32
//! store i32 %n, ptr %spare     →
//! ```

use phiscope_analysis::CallSite;
use phiscope_ir::{Inst, Op};

use super::shapes::{Edit, Edits};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "drop-unread-slot",
    title: "Remove a slot that is never read",
    concept: "dead-store elimination",
    llvm: "InstCombinerImpl::visitAllocSite",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, slot: Inst) -> Option<Edits> {
    let func = search.func;
    (matches!(func[slot].op, Op::Alloca { .. }) && !func.is_unused(slot)).then_some(())?;
    // The slot and the addresses in it. Each has one base, so none is met twice.
    let (mut addresses, mut writers, mut next) = (vec![slot], Vec::new(), 0);
    while let Some(&address) = addresses.get(next) {
        for user in func.users(address) {
            let operands = &func[user].operands;
            let only_writes = match (func[user].op, CallSite::of(func, user)) {
                (Op::GetElementPtr { .. }, _) => {
                    addresses.push(user);
                    continue;
                }
                (Op::Store(access), _) => !access.volatile && operands[0] != address,
                (Op::Call(_), Some(call)) if call.is_intrinsic("lifetime") => true,
                (Op::Call(_), Some(call)) => {
                    ["memset", "memcpy", "memmove"].iter().any(|name| call.is_intrinsic(name))
                        && matches!(call.args(), &[_, source, _, volatile] if source != address && func.context.is_zero(volatile))
                }
                _ => false,
            };
            only_writes.then_some(())?;
            writers.push(user);
        }
        next += 1;
    }
    let reason = say!("Remove {slot} and all that writes to it, because nothing reads it.", slot);
    let removed = writers.into_iter().chain(addresses.into_iter().rev());
    Some(Edits::new(func, slot, removed.map(Edit::Remove).collect(), reason))
}
