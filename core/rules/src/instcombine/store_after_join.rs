//! If both paths into a block end by storing to one address, the block stores a phi instead.
//!
//! ```text
//! left:   store i32 1, ptr %p          join:  %phi = phi i32 [ 1, %left ], [ 2, %right ]
//! right:  store i32 2, ptr %p     →           store i32 %phi, ptr %p
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_analysis::{may_read, may_throw, may_write};
use phiscope_ir::{Inst, InstData, Op, Position, Type};

use super::shapes::{Edit, Edits, reachable};
use crate::rule::found;
use crate::support::build::jump_target;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "store-after-join",
    title: "Store once after a join",
    concept: "code sinking",
    llvm: "InstCombinerImpl::mergeStoreIntoSuccessor",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, jump: Inst) -> Option<Edits> {
    let (func, block) = (search.func, search.func.block_of(jump));
    (func[jump].op == Op::Jump).then_some(())?;
    let (store, join) = (func.insts_before(jump).next()?, jump_target(func, block)?);
    matches!(func[store].op, Op::Store(access) if access.is_simple()).then_some(())?;
    let mut preds = func.preds(join);
    let (Some(first), Some(second), None) = (preds.next(), preds.next(), preds.next()) else {
        return None;
    };
    let other = if first == block { second } else { first };
    (join != block && join != other).then_some(())?;

    let touches_memory =
        |&inst: &Inst| may_read(func, inst) || may_write(func, inst) || may_throw(func, inst);
    let end = func.terminator(other);
    let other_store = match func[end].op {
        Op::Jump => func.insts_before(end).next()?,
        // The other store runs on both paths, and on this one it is overwritten unread.
        Op::Branch
            if func.succs(other).contains(&block)
                && !func.insts_before(store).any(|inst| touches_memory(&inst)) =>
        {
            func.insts_before(end).find(touches_memory)?
        }
        _ => return None,
    };
    (func[other_store].op == func[store].op).then_some(())?;
    let ([value, address], [other_value, other_address]) =
        (&func[store].operands[..], &func[other_store].operands[..])
    else {
        return None;
    };
    let ty = func.type_of(*value);
    (address == other_address && ty == func.type_of(*other_value)).then_some(())?;
    reachable(search, jump).and(reachable(search, end))?;

    let mut plan = Plan::new(func);
    plan.place = Some(Position::Top(join));
    let stored = match value == other_value {
        true => *value,
        false => plan.add(func, InstData::phi(ty, [(*value, block), (*other_value, other)])),
    };
    plan.place = Some(Position::AfterPhis(join));
    let mut merged = InstData::new(func[store].op, Type::Void, [stored, *address]);
    merged.metadata.extend(
        func[store]
            .metadata
            .iter()
            .filter(|&attached| func[other_store].metadata.contains(attached))
            .copied(),
    );
    let merged = plan.add(func, merged);
    let reason = say!(
        "Merge the stores in {block} and {other} into one store in {join}, because each path into it \
         ends by storing to {address}.",
        block,
        other,
        join,
        address = *address
    );
    let edits = vec![Edit::Replace(store, merged), Edit::Replace(other_store, merged)];
    Some(Edits { inst: store, plan, edits, reason })
}
