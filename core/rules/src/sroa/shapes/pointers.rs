//! Questions about slots, and about the pointers into them.

use phiscope_analysis::{
    access_alignment, is_dead, is_dereferenceable, is_intrinsic, may_write, strip_casts,
    underlying_object,
};
use phiscope_ir::{Access, Align, CastOp, Editor, Function, Inst, Op, Type, Value};

/// How many phis, selects and offsets are searched for a slot.
const MAX_SEARCH: usize = 64;

fn is_entry_slot(func: &Function, inst: Inst) -> bool {
    matches!(func[inst].op, Op::Alloca { .. }) && func.block_of(inst) == func.entry()
}

/// The bytes in `slot`, if it is one object of a fixed size in the entry block.
pub fn slot_size(func: &Function, slot: Inst) -> Option<u64> {
    let Op::Alloca { ty, .. } = func[slot].op else { return None };
    let is_one = |&count: &Value| func.context.as_int(count).is_some_and(|count| count.is_one());
    let is_single = is_entry_slot(func, slot) && func[slot].operands.iter().all(is_one);
    func.context.alloc_size(ty).filter(|&size| is_single && size > 0 && size <= u64::MAX / 16)
}

pub fn slot_alignment(func: &Function, slot: Inst) -> u64 {
    let Op::Alloca { ty, align, .. } = func[slot].op else { return 1 };
    align.map(Align::bytes).or_else(|| func.context.preferred_alignment(ty)).unwrap_or(1)
}

/// What is known of an address that is `offset` bytes past one with alignment `align`.
pub fn alignment_at(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros()
}

/// The slot that `pointer` is an offset from.
pub fn slot_under(func: &Function, pointer: Value) -> Option<Inst> {
    underlying_object(func, pointer).as_inst().filter(|&object| is_entry_slot(func, object))
}

/// A slot that `pointer` points into on some path.
pub fn slot_behind(func: &Function, pointer: Value) -> Option<Inst> {
    let (mut waiting, mut seen) = (vec![pointer], Vec::new());
    while let Some(pointer) = waiting.pop().filter(|_| seen.len() < MAX_SEARCH) {
        let Some(inst) = pointer.as_inst().filter(|inst| !seen.contains(inst)) else { continue };
        seen.push(inst);
        let operands = &func[inst].operands[..];
        match func[inst].op {
            _ if is_entry_slot(func, inst) => return Some(inst),
            Op::GetElementPtr { .. } | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => {
                waiting.push(operands[0])
            }
            Op::Select => waiting.extend(&operands[1..]),
            Op::Phi => waiting.extend(operands.iter().rev()),
            _ => {}
        }
    }
    None
}

/// A load or a store.
#[derive(Clone, Copy)]
pub struct LoadOrStore {
    pub inst: Inst,
    pub access: Access,
    pub ty: Type,
    pub address: Value,
    /// `None` for a load.
    pub stored: Option<Value>,
}

impl LoadOrStore {
    pub fn at(func: &Function, inst: Inst) -> Option<LoadOrStore> {
        let (access, ty, address, stored) = match (func[inst].op, &func[inst].operands[..]) {
            (Op::Load(access), &[address]) => (access, func[inst].ty, address, None),
            (Op::Store(access), &[value, address]) => {
                (access, func.type_of(value), address, Some(value))
            }
            _ => return None,
        };
        Some(LoadOrStore { inst, access, ty, address, stored })
    }

    pub fn alignment(self, func: &Function) -> u64 {
        access_alignment(func, self.access, self.ty)
    }

    /// Which operand the address is.
    pub fn address_index(self) -> usize {
        usize::from(self.stored.is_some())
    }
}

/// Whether `load` could read from `address` just above `place` without trapping. That is so if the
/// object is known, or if the block has already accessed that address.
pub fn is_safe_to_load(func: &Function, load: LoadOrStore, address: Value, place: Inst) -> bool {
    let (size, align) = (func.context.store_size(load.ty), load.alignment(func));
    let may_free = |inst: Inst| {
        func[inst].op.call().is_some()
            && may_write(func, inst)
            && !is_intrinsic(func, inst, "lifetime")
    };
    let covers = |earlier: LoadOrStore| {
        !earlier.access.volatile
            && strip_casts(func, earlier.address) == strip_casts(func, address)
            && earlier.alignment(func) >= align
            && size.is_some()
            && func.context.store_size(earlier.ty) >= size
    };
    let earlier = func.insts_before(place).take_while(|&inst| !may_free(inst));
    // A sanitizer may report a load that is harmless, if the slot's lifetime has ended.
    let sanitizers = ["sanitize_address", "sanitize_hwaddress", "sanitize_thread"];
    let is_watched = sanitizers.iter().any(|name| func.has_attribute(name));
    !is_watched && is_dereferenceable(func, address, func.block_of(place), load.ty, align)
        || earlier.filter_map(|inst| LoadOrStore::at(func, inst)).any(covers)
}

/// Removes each of `candidates` that nothing needs, and then likewise its operands.
pub fn remove_unused(edit: &mut Editor, mut candidates: Vec<Value>) {
    while let Some(value) = candidates.pop() {
        let Some(inst) = value.as_inst() else { continue };
        if !edit.has_inst(inst) || !is_dead(edit, inst) {
            continue;
        }
        if matches!(edit[inst].op, Op::Alloca { .. }) {
            let records: Vec<Inst> = edit.debug_users(inst).collect();
            records.into_iter().for_each(|record| remove_once(edit, record));
        }
        candidates.extend(&edit[inst].operands);
        edit.remove(inst);
    }
}

/// Removes `insts`, and then whatever was computed only for them.
pub fn remove_with_operands(edit: &mut Editor, insts: &[Inst]) {
    let operands = insts.iter().flat_map(|&inst| edit[inst].operands.clone()).collect();
    insts.iter().for_each(|&inst| remove_once(edit, inst));
    remove_unused(edit, operands);
}

fn remove_once(edit: &mut Editor, inst: Inst) {
    if edit.has_inst(inst) {
        edit.remove(inst);
    }
}
