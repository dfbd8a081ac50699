//! clang fills a local array by copying it from a constant. If nothing else writes to the array, the
//! constant can be read in its place.
//!
//! ```text
//! %primes = alloca [4 x i32]
//! call void @llvm.memcpy(ptr %primes, ptr @initial, i64 16, …)   →
//! %prime = load i32, ptr %primes                                      %prime = load i32, ptr @initial
//! ```

use phiscope_analysis::CallSite;
use phiscope_analysis::values::Query;
use phiscope_analysis::values::known_bits;
use phiscope_ir::{ConstKind, GlobalKind, Inst, Linkage, Op};

use super::shapes::{Edit, Edits};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "read-constant-original",
    title: "Read a constant, not its copy",
    concept: "copy propagation",
    llvm: "isOnlyCopiedFromConstantMemory",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

const MAX_USES: u32 = 300;

fn find(search: &mut Search, slot: Inst) -> Option<Edits> {
    let (func, context) = (search.func, &search.func.context);
    let Op::Alloca { ty, align, .. } = func[slot].op else { return None };
    func[slot].operands.is_empty().then_some(())?;
    let (mut addresses, mut markers, mut copy) = (vec![slot], Vec::new(), None);
    let mut budget = MAX_USES;
    while let Some(address) = addresses.pop() {
        for user in func.users(address) {
            budget = budget.checked_sub(1)?;
            match (func[user].op, CallSite::of(func, user)) {
                (Op::GetElementPtr { .. }, _) => addresses.push(user),
                (Op::Load(access), _) if access.is_simple() => {}
                (Op::Call(_), Some(call)) if call.is_intrinsic("lifetime") => markers.push(user),
                (Op::Call(_), Some(call)) if call.is_intrinsic("memcpy") => {
                    let &[target, source, _, volatile] = call.args() else { return None };
                    context.is_zero(volatile).then_some(())?;
                    if target == address {
                        (address == slot && copy.replace((user, source)).is_none()).then_some(())?;
                    }
                }
                _ => return None,
            }
        }
    }
    let (copy, original) = copy?;
    let &ConstKind::Global(name) = context.const_kind(original)? else { return None };
    let global = context.global(name).filter(|global| global.linkage == Linkage::Exact)?;
    let GlobalKind::Variable { ty: whole, constant: true, .. } = global.kind else { return None };
    let needed = align.map(|align| align.bytes()).or_else(|| context.preferred_alignment(ty))?;
    let is_aligned =
        known_bits(Query::new(func), original)?.trailing_zeros() >= needed.trailing_zeros();
    let fits = context.alloc_size(whole)? >= context.alloc_size(ty)?
        && func.type_of(original) == func[slot].ty;
    (is_aligned && fits).then_some(())?;

    let reason = say!(
        "Replace {slot} with {original}, because it is a copy that nothing changes.",
        slot,
        original
    );
    let removed = markers.into_iter().chain([copy]).map(Edit::Remove);
    Some(Edits::new(func, slot, removed.chain([Edit::Replace(slot, original)]).collect(), reason))
}
