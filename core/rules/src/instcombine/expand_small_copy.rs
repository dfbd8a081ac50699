//! A `memcpy`, `memmove` or `memset` of 1, 2, 4 or 8 bytes is one store of an integer.
//!
//! ```text
//! call void @llvm.memcpy(ptr %to, ptr %from, i64 8, i1 false)    →    %load = load i64, ptr %from
//!                                                                     store i64 %load, ptr %to
//! ```

use phiscope_analysis::CallSite;
use phiscope_analysis::values::known_bits;
use phiscope_analysis::values::law::Plan;
use phiscope_ir::{Access, Align, Inst, InstData, Int, Op, Type};

use super::shapes::{Edit, Edits, at};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "expand-small-copy",
    title: "Replace a small copy with a store",
    concept: "peephole optimisation",
    llvm: "InstCombinerImpl::SimplifyAnyMemTransfer",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, context) = (search.func, &search.func.context);
    let call = CallSite::of(func, inst).filter(|_| !func[inst].op.is_terminator())?;
    let &[target, source, length, volatile] = call.args() else { return None };
    let is_copy = call.is_intrinsic("memcpy") || call.is_intrinsic("memmove");
    let is_fill = call.is_intrinsic("memset") && func.type_of(source) == Type::Int(8);
    let is_well_typed = func.type_of(target).is_ptr() && func[inst].ty == Type::Void;
    ((is_fill || is_copy && func.type_of(source).is_ptr())
        && is_well_typed
        && context.is_zero(volatile))
    .then_some(())?;
    let bytes = context.as_int(length)?.to_u64().filter(|bytes| [0, 1, 2, 4, 8].contains(bytes))?;
    if bytes == 0 {
        let reason = say!("Remove {inst}, because it writes no bytes.", inst);
        return Some(Edits::new(func, inst, vec![Edit::Remove(inst)], reason));
    }
    at(search, inst, |_, query| {
        let access = |index: usize| {
            let stated = call.arg_attribute(index, "align").and_then(|align| align.bytes());
            let known = known_bits(query, call.args()[index])
                .map(|bits| 1 << bits.trailing_zeros().min(32));
            Access { align: Align::new(stated.max(known).unwrap_or(1)), ..Access::default() }
        };
        let (mut plan, bits) = (Plan::new(func), 8 * bytes as u32);
        let value = match is_copy {
            true => plan.add(func, InstData::new(Op::Load(access(1)), Type::Int(bits), [source])),
            false => context
                .int(&context.as_int(source)?.zext(bits) * &Int::new(bits, 0x0101_0101_0101_0101)),
        };
        let store =
            plan.add(func, InstData::new(Op::Store(access(0)), Type::Void, [value, target]));
        let reason = say!(
            "Replace {inst} with {how}, because {bytes} {bytes|byte fits|bytes fit} in one integer.",
            inst,
            how = if is_copy { "a load and a store" } else { "a store" },
            bytes
        );
        Some(Edits::replacing(inst, plan, store, reason))
    })
}
