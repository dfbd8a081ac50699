//! A `getelementptr` becomes a chain of simple ones. Each adds a constant number of bytes, or one
//! index that is as wide as a pointer. Equal addresses then look equal, whatever types they came from.
//!
//! ```text
//! %y = getelementptr %point, ptr %p, i32 0, i32 1      →    %y = getelementptr i8, ptr %p, i64 4
//! %at = getelementptr [9 x i32], ptr %a, i64 0, i64 %i →    %at = getelementptr i32, ptr %a, i64 %i
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_ir::{CastOp, Inst, Int, Op};

use super::shapes::Edits;
use super::shapes::address::{BYTE, advance, index_type};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "split-address",
    title: "Split an address into simple steps",
    concept: "address arithmetic",
    llvm: "InstCombinerImpl::visitGetElementPtrInst",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, context, data) = (search.func, &search.func.context, &search.func[inst]);
    let Op::GetElementPtr { source } = data.op else { return None };
    let (index_ty, (&base, indices)) =
        (index_type(func, inst.into())?, data.operands.split_first()?);
    if let &[index] = indices
        && func.type_of(index) == index_ty
        && (source == BYTE || context.as_int(index).is_none())
    {
        return None;
    }
    super::shapes::reachable(search, inst)?;

    let width = index_ty.int_bits()?;
    let (mut plan, mut address, mut element) = (Plan::new(func), base, source);
    // The constant offset that has not been added yet.
    let mut bytes = Int::zero(width);
    for (position, &index) in indices.iter().enumerate() {
        let constant = context.as_int(index);
        if position > 0 && context.struct_body(element).is_some() {
            let field = constant?.to_u64()?;
            bytes = bytes.plus(context.field_offset(element, field as usize)?.into());
            element = context.member_type(element, field)?;
            continue;
        }
        if position > 0 {
            // The lanes of a vector may be closer together than the elements of an array.
            (!context.is_vector(element)).then_some(())?;
            element = context.member_type(element, 0)?;
        }
        let stride = Int::new(width, context.alloc_size(element)?.into());
        if let Some(constant) = constant {
            bytes = &bytes + &(&constant.sext(width) * &stride);
            continue;
        }
        let before = context.int(std::mem::replace(&mut bytes, Int::zero(width)));
        address = advance(func, &mut plan, data.flags, BYTE, [address, before]);
        let index = plan.resize(func, CastOp::SExt, index, index_ty);
        address = advance(func, &mut plan, data.flags, element, [address, index]);
    }
    let offset = context.int(bytes);
    address = advance(func, &mut plan, data.flags, BYTE, [address, offset]);
    let reason = match indices.iter().all(|&index| context.as_int(index).is_some()) {
        true => say!(
            "Compute {inst} as {base} plus {offset} bytes, because all its indices are constants.",
            inst,
            base,
            offset
        ),
        false => say!(
            "Compute {inst} with one {index_ty} index at a time, because LLVM keeps addresses in that form.",
            inst,
            index_ty
        ),
    };
    Some(Edits::replacing(inst, plan, address, reason))
}
