//! An operand that is a constant address is written as a number of bytes past a global variable.
//!
//! ```text
//! load i32, ptr getelementptr ([4 x i32], ptr @a, i64 0, i64 2)
//!     →     load i32, ptr getelementptr (i8, ptr @a, i64 8)
//! ```

use phiscope_analysis::operation;
use phiscope_analysis::values::fold_constant;
use phiscope_ir::{Function, Inst, InstData, Op, Value};

use super::shapes::address::BYTE;
use super::shapes::{Edit, Edits};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "fold-constant-address",
    title: "Fold a constant address",
    concept: "address arithmetic",
    llvm: "InstCombinerImpl::prepareWorklist",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let func = search.func;
    let operands = func[inst].operands.iter().enumerate();
    let edits = operands
        .filter_map(|(index, &old)| Some(Edit::SetOperand(inst, index, folded(func, old)?)));
    let edits = Some(Vec::from_iter(edits)).filter(|edits| !edits.is_empty())?;
    let reason = say!(
        "Give the constant address in {inst} in bytes, because LLVM keeps addresses in that form.",
        inst
    );
    Some(Edits::new(func, inst, edits, reason))
}

fn folded(func: &Function, constant: Value) -> Option<Value> {
    let found = constant.is_const().then(|| operation(func, constant))??;
    let Op::GetElementPtr { source } = found.op else { return None };
    (source != BYTE || operation(func, found.operands[0]).is_some()).then_some(())?;
    let data =
        InstData::new(found.op, func.type_of(constant), found.operands).with_flags(found.flags);
    fold_constant(func, &data).filter(|&new| new != constant)
}
