//! For the rules that let one instruction stand for several whose operands differ.

use phiscope_analysis::{CallSite, is_swift_error};
use phiscope_ir::{Function, Inst, Op, Type};

/// Whether `inst` may be merged with another at all.
pub fn is_mergeable(func: &Function, inst: Inst) -> bool {
    let op = func[inst].op;
    let is_pinned =
        |call: CallSite| call.assembly().is_some() || call.has("nomerge") || call.has("convergent");
    let is_tied = op.is_pad() || matches!(op, Op::Phi | Op::Alloca { .. });
    !is_tied && func[inst].ty != Type::Token && !CallSite::of(func, inst).is_some_and(is_pinned)
}

/// The positions at which the operands of `insts` are not all the same.
pub fn differing_operands(func: &Function, insts: &[Inst]) -> Vec<usize> {
    let differs = |&index: &usize| {
        insts.iter().any(|&it| func[it].operands[index] != func[insts[0]].operands[index])
    };
    (0..func[insts[0]].operands.len()).filter(differs).collect()
}

/// Whether operand `index` of `inst` could come from a phi.
pub fn may_vary(func: &Function, inst: Inst, index: usize) -> bool {
    let (context, data) = (&func.context, &func[inst]);
    let operand = data.operands[index];
    if matches!(func.type_of(operand), Type::Token | Type::Metadata)
        || is_swift_error(func, operand)
    {
        return false;
    }
    if let Some(call) = CallSite::of(func, inst) {
        // A direct call is not worth turning into an indirect one, and an intrinsic's
        // constants are part of what it does.
        let is_plain_argument = index < call.args().len() && call.intrinsic().is_none();
        return !call.is_intrinsic("lifetime") && (is_plain_argument || !operand.is_const());
    }
    match data.op {
        Op::ShuffleVector => index < 2,
        // A struct's field is chosen by a constant, and LLVM then leaves later constants alone too.
        Op::GetElementPtr { source } if index > 1 && operand.is_const() => {
            let indexed = std::iter::successors(Some(source), |&ty| context.member_type(ty, 0));
            !indexed.take(index - 1).any(|ty| context.struct_body(ty).is_some())
        }
        _ => true,
    }
}
