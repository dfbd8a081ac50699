//! A value that stands in for another may not be poison where that one was not. So it gives up the
//! flags and the metadata that the other lacks.

use std::mem::discriminant;

use phiscope_ir::{Attachment, Editor, Flags, Function, Inst, Op, Value};
use rustc_hash::FxHashSet;

use crate::support::metadata::merge_promises;

/// Metadata that makes the result poison if it is broken, unless `!noundef` rules that out.
const ABOUT_THE_RESULT: &[&str] = &["range", "nonnull", "align", "nofpclass"];

/// Prepares `kept`, which stays where it is, to serve the users of `replaced` too.
pub(super) fn weaken(edit: &mut Editor, kept: Inst, replaced: Inst) {
    let own = edit[kept].metadata.clone();
    let context = edit.context.clone();
    let is_checked = edit.metadata(kept, "noundef").is_some();
    let must_be_shared = |attached: &Attachment| match &context[attached.kind] {
        "fpmath" | "nontemporal" => true,
        kind => ABOUT_THE_RESULT.contains(&kind) && !is_checked,
    };
    let takes_other_way = edit[kept].op != edit[replaced].op && has_detour(edit, kept);
    merge_promises(edit, kept, replaced);
    edit.amend(kept, |data| {
        let merged = |attached: &Attachment| match must_be_shared(attached) {
            true => data.metadata.iter().find(|shared| shared.kind == attached.kind).copied(),
            false => Some(*attached),
        };
        data.metadata = own.iter().filter_map(merged).collect();
        if takes_other_way {
            data.flags = Flags::empty();
        }
    });
}

/// Whether an address is reached in several moves, of which one may go backwards. It may then
/// leave its object on the way, even if it ends inside.
fn has_detour(func: &Function, inst: Inst) -> bool {
    let (context, data) = (&func.context, &func[inst]);
    let mut moves = data.operands.iter().skip(1).filter(|&&index| !context.is_zero(index));
    matches!(data.op, Op::GetElementPtr { .. })
        && moves.clone().count() > 1
        && moves.any(|&index| context.as_int(index).is_none_or(|number| number.is_negative()))
}

/// As [`weaken`], for a value from a predecessor. Its operands stand in too, for what `replaced`
/// uses from its own block.
pub(super) fn weaken_with_operands(edit: &mut Editor, kept: Value, replaced: Inst) {
    let home = edit.block_of(replaced);
    let (mut waiting, mut seen) =
        (Vec::from_iter(kept.as_inst().map(|kept| (kept, replaced))), FxHashSet::default());
    while let Some((kept, replaced)) = waiting.pop() {
        let are_alike = match (edit[kept].op, edit[replaced].op) {
            (Op::Phi | Op::Load(_), _) => false,
            (Op::Binary(_), Op::ExtractValue(_)) => true,
            (first @ (Op::Binary(_) | Op::Cast(_)), second) => first == second,
            (first, second) => discriminant(&first) == discriminant(&second),
        };
        if kept == replaced
            || !are_alike
            || edit[kept].ty != edit[replaced].ty
            || !seen.insert((kept, replaced))
        {
            continue;
        }
        weaken(edit, kept, replaced);
        for inner in
            edit[replaced].operands.iter().filter_map(|&operand| edit.defined_in(operand, home))
        {
            let others = edit[kept]
                .operands
                .iter()
                .filter(|&operand| !edit[replaced].operands.contains(operand));
            waiting.extend(others.filter_map(|other| Some((other.as_inst()?, inner))));
        }
    }
}

/// For a load whose bits are about to be read as another type.
pub(super) fn forget_result_promises(edit: &mut Editor, load: Inst) {
    if edit.metadata(load, "noundef").is_none() {
        ABOUT_THE_RESULT.iter().for_each(|kind| edit.set_metadata(load, kind, None));
    }
}
