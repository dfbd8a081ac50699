//! Lets an instruction that has already run stand for a later one that computes the same.

use phiscope_analysis::common_operation;
use phiscope_analysis::values::{Query, is_never_poison};
use phiscope_ir::{Attachment, Editor, Flags, Function, Inst, Op};

use super::metadata::merge_promises;
use crate::Sentence;

/// Metadata that makes the result poison, or less exact, and so matters to the new users.
const ABOUT_THE_RESULT: &[&str] = &["range", "nonnull", "align", "nofpclass", "fpmath"];

/// The flags that `earlier` must lose, because they could make it poison where `later` is not.
fn lost_flags(func: &Function, earlier: Inst, later: Inst) -> Flags {
    let (ours, theirs) = (&func[earlier], &func[later]);
    // An address that goes back and then forward may leave its object on the way.
    let goes_back = matches!(ours.op, Op::GetElementPtr { .. })
        && (ours.op, &ours.operands) != (theirs.op, &theirs.operands)
        && ours.operands.len() > 2
        && ours
            .operands
            .iter()
            .any(|&index| func.context.as_int(index).is_some_and(|index| index.is_negative()));
    let lost = if goes_back { ours.flags } else { ours.flags.difference(theirs.flags) };
    let is_harmless = !lost.is_empty()
        && !lost.intersects(Flags::FAST)
        && is_never_poison(Query::new(func), earlier.into());
    if is_harmless { Flags::empty() } else { lost }
}

/// A sentence to add to a step's reason, if `earlier` loses a flag.
pub fn tell_lost_flags(func: &Function, earlier: Inst, later: Inst) -> Option<Sentence> {
    (!lost_flags(func, earlier, later).is_empty())
        .then(|| say!(" Drop the flags of {earlier} that {later} does not share.", earlier, later))
}

/// Drops what `earlier` promises about its result and `later` does not. Its other promises stay
/// true, since it does not move.
pub fn weaken_for_reuse(edit: &mut Editor, earlier: Inst, later: Inst) {
    let context = edit.context.clone();
    let is_about_result =
        |attached: &Attachment| ABOUT_THE_RESULT.contains(&&context[attached.kind]);
    let flags = edit[earlier].flags.difference(lost_flags(edit, earlier, later));
    let (mut op, mut metadata) = (edit[earlier].op, edit[earlier].metadata.clone());
    if op.call().is_some() {
        op = common_operation(edit, earlier, later).unwrap_or(op);
    }
    // With `!noundef`, a broken promise has stopped the program before `later` runs.
    if metadata.iter().any(is_about_result) && edit.metadata(earlier, "noundef").is_none() {
        merge_promises(edit, earlier, later);
        metadata.retain(|attached| {
            let merged = edit.metadata(earlier, &context[attached.kind]);
            if is_about_result(attached) {
                attached.node = merged.unwrap_or(attached.node);
            }
            merged.is_some() || !is_about_result(attached)
        });
    }
    edit.amend(earlier, |data| (data.op, data.flags, data.metadata) = (op, flags, metadata));
}
