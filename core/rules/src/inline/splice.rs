//! Puts a copy of a callee's body in place of a call.

use phiscope_analysis::{CallSite, depth_first_edges, is_intrinsic, is_swift_error};
use phiscope_ir::{
    Align, AttributeValue, Block, Editor, EntitySet, Function, Inst, InstData, Int, Name, Op, Phis,
    Position, Type, Value,
};

use super::site_details::SiteDetails;
use super::unwinding::catch_in_copy;
use crate::support::build::above;
use crate::support::metadata::copy_metadata;

/// The blocks that a call of `func` can reach, in the order of the text.
pub(super) fn reachable_blocks(func: &Function) -> Vec<Block> {
    let mut reached = EntitySet::new();
    reached.extend(depth_first_edges(func).into_iter().map(|edge| edge.to).chain([func.entry()]));
    func.blocks().filter(|&block| reached.contains(block)).collect()
}

/// Whether `inst` makes a stack slot of a fixed size, once in each call.
pub(super) fn is_slot(func: &Function, inst: Inst) -> bool {
    matches!(func[inst].op, Op::Alloca { in_alloca: false, .. })
        && func.block_of(inst) == func.entry()
        && func[inst].operands.iter().all(|&count| func.context.as_int(count).is_some())
}

pub(super) fn slots_of(func: &Function) -> impl Iterator<Item = Inst> {
    func.insts(func.entry()).filter(|&inst| is_slot(func, inst))
}

/// What argument `index` of `call` points to, if the callee gets a copy of its own.
pub(super) fn byval_type(func: &Function, call: Inst, index: usize) -> Option<Type> {
    match CallSite::of(func, call)?.arg_attribute(index, "byval")? {
        AttributeValue::Type(ty) => Some(ty),
        _ => None,
    }
}

/// The copies get the ids that follow this many new ones. `has_exit` says that the block is split.
pub(super) fn ids_before_copies(func: &Function, call: Inst, has_exit: bool) -> usize {
    let args = 0..func[call].operands.len() - 1;
    usize::from(has_exit) + args.filter_map(|index| byval_type(func, call, index)).count()
}

/// If the call's block is split, the part after the call is the first new block.
pub(super) fn splice(edit: &mut Editor, call: Inst, callee: &Function) {
    let (blocks, is_invoke) = (reachable_blocks(callee), edit[call].op.is_terminator());
    let is_straight = callee[callee.terminator(callee.entry())].op == Op::Ret;
    let exit = (!is_straight || is_invoke).then(|| {
        let name = format!("{}.exit", callee.stem(callee.name, "call"));
        edit.split_block(call, &name)
    });
    if let Some(personality) = callee.personality.filter(|_| edit.personality.is_none()) {
        edit.set_personality(personality);
    }
    let mut args = edit[call].operands[..edit[call].operands.len() - 1].to_vec();
    let mut passed_by_value = Vec::new();
    for (index, arg) in args.iter_mut().enumerate() {
        if let Some(slot) = slot_for_argument(edit, call, callee, index) {
            passed_by_value.push((slot, std::mem::replace(arg, slot.into())));
        }
    }

    let site = SiteDetails::of(edit, call, passed_by_value.is_empty());
    let first_copy = edit.next_inst_id().as_u32();
    let copy_of = edit.copy_body((callee, &blocks), &args, (call, exit), &|data| site.adjust(data));
    let copies: Vec<Inst> =
        (first_copy..edit.next_inst_id().as_u32()).map(Inst::from_u32).collect();
    let copy_of_inst = |inst: Inst| copy_of(inst.into()).as_inst().expect("it was copied");

    // A slot in a loop would take more stack each time round. In the entry it is made once, and
    // markers say when it is in use.
    let is_code = |&copy: &Inst| !matches!(edit[copy].op, Op::Alloca { .. });
    let start = copies.iter().copied().find(is_code).unwrap_or(call);
    let mut slots: Vec<Inst> = slots_of(callee).map(copy_of_inst).collect();
    for &slot in slots.iter().rev() {
        edit.move_inst(slot, Position::Top(edit.entry()));
    }
    slots.splice(0..0, passed_by_value.iter().map(|&(slot, _)| slot));
    slots.retain(|&slot| size_of(edit, slot) != Some(0) && !has_markers(edit, slot));
    // LLVM allows a `swifterror` slot no use but loads, stores and calls that take it as such.
    slots.retain(|&slot| !is_swift_error(edit, slot.into()));
    slots.iter().for_each(|&slot| mark_lifetime(edit, "start", slot, start));
    passed_by_value.into_iter().for_each(|(slot, source)| fill(edit, slot, source, start));

    let mut results = Vec::new();
    let ends = blocks.iter().map(|&block| callee.terminator(block));
    for original in ends.filter(|&end| callee[end].op == Op::Ret) {
        let ret = if exit.is_some() { copy_of_inst(original) } else { call };
        let block = edit.block_of(ret);
        slots.iter().for_each(|&slot| mark_lifetime(edit, "end", slot, ret));
        results.extend(callee[original].operands.first().map(|&value| (copy_of(value), block)));
        if let Some(exit) = exit {
            let jump = edit.set_terminator(block, InstData::jump(exit), None, Phis::Keep);
            copy_metadata(edit, ret, jump, &["dbg"]);
        }
    }
    replace_result(edit, call, results);
    if is_invoke { catch_in_copy(edit, call, &copies) } else { edit.remove(call) }
}

fn replace_result(edit: &mut Editor, call: Inst, results: Vec<(Value, Block)>) {
    let result = match results[..] {
        [] => return,
        [(only, _)] => only,
        _ if edit.is_unused(call) => return,
        _ => {
            let (top, ty) = (Position::Top(edit.block_of(call)), edit[call].ty);
            let phi = edit.insert(top, InstData::phi(ty, results), "result");
            edit.inherit_name(phi, call);
            phi.into()
        }
    };
    edit.replace_uses(call.into(), result);
    edit.note_replacement(call, result);
}

fn slot_for_argument(
    edit: &mut Editor,
    call: Inst,
    callee: &Function,
    index: usize,
) -> Option<Inst> {
    let (ty, arg) = (byval_type(edit, call, index)?, edit[call].operands[index]);
    let promised = CallSite::of(edit, call)?.arg_attribute(index, "align");
    // The callee's accesses rely on its own word, whatever the call says.
    let expected = callee.context.attribute(*callee.signature.param_attrs.get(index)?, "align");
    let [promised, expected] = [promised, expected].map(|align| align?.bytes());
    let align = promised.max(expected).max(edit.context.preferred_alignment(ty));
    let align = align.and_then(Align::new);
    let op = Op::Alloca { ty, align, in_alloca: false, swift_error: false };
    let name = format!("{}.copy", edit.stem(edit.name_of(arg), "argument"));
    Some(edit.insert(Position::Top(edit.entry()), InstData::new(op, edit.type_of(arg), []), &name))
}

fn size_of(func: &Function, slot: Inst) -> Option<u64> {
    let Op::Alloca { ty, .. } = func[slot].op else { return None };
    func.context.alloc_size(ty)
}

pub(super) fn has_markers(func: &Function, slot: Inst) -> bool {
    func.users(slot).any(|user| is_intrinsic(func, user, "lifetime.start"))
}

fn address_space(func: &Function, pointer: Value) -> u32 {
    if let Type::Ptr(space) = func.type_of(pointer) { space } else { 0 }
}

fn mark_lifetime(edit: &mut Editor, event: &str, slot: Inst, below: Inst) {
    let (context, space) = (&edit.context, address_space(edit, slot.into()));
    let name = format!("lifetime.{event}.p{space}");
    // Before LLVM 22 a marker also took a size, where -1 means the whole slot.
    let declared = context.global(Name::Text(context.symbol(&format!("llvm.{name}"))));
    let takes_size = declared.is_some_and(|declared| {
        declared.signature().is_some_and(|signature| signature.param_attrs.len() == 2)
    });
    let args = [context.int(Int::all_ones(64)), slot.into()];
    above(edit, below).intrinsic(&name, Type::Void, &args[usize::from(!takes_size)..], "");
}

fn fill(edit: &mut Editor, slot: Inst, source: Value, below: Inst) {
    let size = edit.context.int(Int::new(64, size_of(edit, slot).unwrap_or(0).into()));
    let (space, is_volatile) = (address_space(edit, source), edit.context.bool(false));
    let (name, args) =
        (format!("memcpy.p{space}.p{space}.i64"), [slot.into(), source, size, is_volatile]);
    above(edit, below).intrinsic(&name, Type::Void, &args, "");
}
