//! Finds the slices of a slot, by following its address through its users and adding up the offsets.

use phiscope_analysis::{CallSite, gep_offset};
use phiscope_ir::{
    AttributeValue, CastOp, Function, Inst, MAX_CONSTANT_BITS, Op, PointerParts, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::merges::{only_choice, widest_access};
use super::pointers::{LoadOrStore, slot_size};
use super::slices::{Futility, Kind, Obstacle, Slice, Slices, sort};

/// The bytes from the start of the slot, or else the `getelementptr` that makes them unknown.
type Offset = Result<u64, Inst>;

impl Slices {
    pub fn of(func: &Function, slot: Inst) -> Option<Slices> {
        let found = Slices { size: slot_size(func, slot)?, ..Slices::default() };
        let (waiting, seen, dead, copies, merges) = Default::default();
        let mut walk = Walk { func, found, waiting, seen, dead, copies, merges };
        walk.follow(slot, Ok(0));
        while let Some((user, operand, offset)) = walk.waiting.pop() {
            walk.visit(user, operand, offset);
        }
        let Walk { mut found, dead, .. } = walk;
        found.slices.retain(|slice| !dead.contains(&slice.user));
        sort(&mut found.slices);
        Some(found)
    }
}

struct Walk<'f> {
    func: &'f Function,
    found: Slices,
    waiting: Vec<(Inst, usize, Offset)>,
    seen: FxHashSet<(Inst, usize)>,
    dead: FxHashSet<Inst>,
    /// The index of each copy's first slice. It has a second if both of its ends are in the slot.
    copies: FxHashMap<Inst, usize>,
    /// A phi is met once for each of its entries, and is looked at only the first time.
    merges: FxHashMap<Inst, (Option<Value>, Result<u64, Inst>)>,
}

impl Walk<'_> {
    fn follow(&mut self, pointer: Inst, offset: Offset) {
        for user in self.func.users(pointer) {
            for (index, &operand) in self.func[user].operands.iter().enumerate() {
                if operand == pointer && self.seen.insert((user, index)) {
                    self.waiting.push((user, index, offset));
                }
            }
        }
    }

    fn visit(&mut self, user: Inst, operand: usize, offset: Offset) {
        let (func, data) = (self.func, &self.func[user]);
        let is_address = data.ty.is_ptr()
            && matches!(data.op, Op::GetElementPtr { .. } | Op::Cast(_) | Op::Phi | Op::Select);
        let slice = |kind| Slice {
            begin: 0,
            end: 0,
            user,
            operand,
            kind,
            is_splittable: false,
            is_volatile: false,
        };
        match data.op {
            _ if is_address && func.is_unused(user) => self.bury(user, Futility::UnusedAddress),
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) if is_address => {
                self.follow(user, offset)
            }
            Op::GetElementPtr { source } if is_address => {
                let added = gep_offset(func, source, &data.operands[1..]);
                let added = added.filter(|added| added.scaled.is_empty()).ok_or(user);
                let Type::Ptr(space) = data.ty else { return };
                let mask =
                    u64::MAX >> 64u32.saturating_sub(func.context.data_layout.pointer_bits(space));
                let sum = |so_far: u64| Ok(so_far.wrapping_add_signed(added?.constant) & mask);
                self.follow(user, offset.and_then(sum));
            }
            Op::Phi | Op::Select if is_address => self.visit_merge(slice(Kind::Merge), offset),
            _ if let Some(access) = LoadOrStore::at(func, user)
                && access.address_index() == operand
                && let Some(size) = func.context.store_size(access.ty) =>
            {
                let is_volatile = access.access.volatile;
                let is_bytes = |bits: u32| bits.is_multiple_of(8) && bits <= MAX_CONSTANT_BITS;
                let is_splittable = !is_volatile && access.ty.int_bits().is_some_and(is_bytes);
                let kind = access.stored.map_or(Kind::Load(access.ty), |_| Kind::Store(access.ty));
                match (offset, access.stored) {
                    (Err(gep), None) => self.found.readers.push(Obstacle::VariableOffset(gep)),
                    (Ok(begin), Some(_)) if begin.saturating_add(size) > self.found.size => {
                        self.bury(user, Futility::OutOfBounds)
                    }
                    _ => {
                        self.add(Slice { is_splittable, is_volatile, ..slice(kind) }, offset, size)
                    }
                }
            }
            _ => match CallSite::of(func, user) {
                Some(call) => self.visit_call(&call, slice(Kind::Marker), offset),
                None => self.found.writers.push(Obstacle::Escape(user)),
            },
        }
    }

    fn visit_call(&mut self, call: &CallSite, slice: Slice, offset: Offset) {
        let (context, Slice { user, operand, .. }) = (&self.func.context, slice);
        let name = call.intrinsic().filter(|name| !name.contains(".element."));
        let kind = match (name.and_then(|name| name.split('.').next()), call.args().len()) {
            (Some("assume"), _) => return self.found.hints.push((user, operand)),
            // LLVM 22 reads an older marker of a later part of the slot as nothing.
            (Some("lifetime"), _) if offset.is_ok_and(|offset| offset > 0) => {
                return self.bury(user, Futility::ChangesNothing);
            }
            (Some("lifetime"), _) => {
                return self.add(Slice { is_splittable: true, ..slice }, offset, u64::MAX);
            }
            (Some("memset"), 4) if operand == 0 => Kind::Fill,
            (Some("memcpy" | "memmove"), 4) if operand < 2 => Kind::Copy,
            _ if only_reads(call, operand) => {
                return self.found.readers.push(Obstacle::Escape(user));
            }
            _ => return self.found.writers.push(Obstacle::Escape(user)),
        };
        let length = context.as_int(call.args()[2]).map(|it| it.to_u64().unwrap_or(u64::MAX));
        let is_volatile = context.as_bool(call.args()[3]) != Some(false);
        let mut is_splittable = length.is_some();
        if length == Some(0) {
            return self.bury(user, Futility::ChangesNothing);
        }
        if let Some(&first) = self.copies.get(&user) {
            // Both ends of the copy are in this slot, so its parts would have to keep their order.
            let other_end = &mut self.found.slices[first];
            (other_end.is_splittable, is_splittable) = (false, false);
            if offset == Ok(other_end.begin) && !is_volatile {
                return self.bury(user, Futility::ChangesNothing);
            }
        }
        let index = self.found.slices.len();
        let slice = Slice { kind, is_splittable, is_volatile, ..slice };
        self.add(slice, offset, length.unwrap_or(u64::MAX));
        if self.found.slices.len() > index {
            self.copies.insert(user, index);
        }
    }

    fn visit_merge(&mut self, slice: Slice, offset: Offset) {
        let (func, Slice { user: merge, operand, .. }) = (self.func, slice);
        let choices = || (only_choice(func, merge), widest_access(func, merge));
        match *self.merges.entry(merge).or_insert_with(choices) {
            (Some(choice), _) if choice == func[merge].operands[operand] => {
                self.follow(merge, offset)
            }
            (Some(_), _) => self.found.dead_operands.push((merge, operand)),
            (None, Err(user)) if offset.is_ok() => self.found.writers.push(Obstacle::Escape(user)),
            (None, _) if offset.is_ok_and(|offset| offset >= self.found.size) => {
                self.found.dead_operands.push((merge, operand))
            }
            (None, Ok(0)) if offset.is_ok() => self.bury(merge, Futility::UnusedAddress),
            (None, size) => self.add(slice, offset, size.unwrap_or(0)),
        }
    }

    /// An access that runs past the end of the slot is cut short.
    fn add(&mut self, slice: Slice, offset: Offset, size: u64) {
        match offset {
            Err(gep) => self.found.writers.push(Obstacle::VariableOffset(gep)),
            Ok(begin) if begin >= self.found.size => self.bury(slice.user, Futility::OutOfBounds),
            Ok(_) if size == 0 => self.bury(slice.user, Futility::ChangesNothing),
            Ok(begin) => {
                let end = begin.saturating_add(size).min(self.found.size);
                self.found.slices.push(Slice { begin, end, ..slice });
            }
        }
    }

    fn bury(&mut self, user: Inst, why: Futility) {
        if self.dead.insert(user) {
            self.found.dead.push((user, why));
        }
    }
}

/// Whether the callee can do no more than read through this argument, now or later.
fn only_reads(call: &CallSite, index: usize) -> bool {
    let has = |name| call.arg_attribute(index, name).is_some();
    let captures = call.arg_attribute(index, "captures").and_then(AttributeValue::captures);
    let keeps_no_right = has("nocapture")
        || captures
            .is_some_and(|it| !(it.by_result | it.otherwise).contains(PointerParts::PROVENANCE));
    index < call.args().len()
        && (has("byval") || keeps_no_right && (has("readonly") || has("readnone")))
}
