//! Moves one slice into one piece of a slot.

use std::ops::Range;

use phiscope_ir::{Access, Align, BinaryOp, CastOp, Editor, Inst, Int, Op, Position, Type, Value};

use super::emit::{Emit, aligned};
use super::merges::accesses_through;
use super::plan::{Form, Piece, Treatment};
use super::pointers::{LoadOrStore, alignment_at, slot_alignment};
use super::slices::{Kind, Slice};
use super::types::int_of;
use super::vectors::Vector;
use crate::support::metadata::copy_metadata;

/// What stays true of every part of an access.
pub const OF_THE_LOOP: &[&str] = &["llvm.mem.parallel_loop_access", "llvm.access.group"];

pub(super) struct Mover<'a, 'e, 'f> {
    pub emit: Emit<'e, 'f>,
    pub piece: &'a Piece,
    /// The slot of the piece.
    pub home: Inst,
    pub slice: Slice,
    /// The bytes of the piece that the slice touches.
    pub part: Range<u64>,
    pub keeps_slot: bool,
}

impl Mover<'_, '_, '_> {
    /// Says whether new instructions have taken the place of the old one.
    pub fn move_slice(&mut self) -> bool {
        let is_value = self.piece.treatment(self.emit.edit, &self.slice) == Treatment::AsValue;
        let is_split = self.piece.partition.splits(&self.slice);
        match self.slice.kind {
            Kind::Load(ty) | Kind::Store(ty) if !is_split && (ty == self.piece.ty || !is_value) => {
                self.redirect_access();
                return false;
            }
            Kind::Load(ty) => self.move_load(ty, is_value),
            Kind::Store(_) => self.move_store(is_value),
            Kind::Marker => self.copy_marker(),
            Kind::Merge => {
                self.redirect_merge();
                return false;
            }
            Kind::Fill | Kind::Copy => return self.move_transfer(is_value),
        }
        true
    }

    pub fn size(&self) -> u64 {
        self.part.end - self.part.start
    }

    /// Which of the bytes of the old access are in this piece.
    pub fn bytes_of_access(&self) -> Range<u64> {
        let start = self.piece.partition.begin + self.part.start - self.slice.begin;
        start..start + self.size()
    }

    pub fn operand(&self, index: usize) -> Value {
        self.emit.edit[self.slice.user].operands[index]
    }

    /// The address of the part, of the type that the old address has.
    pub fn address(&mut self) -> Value {
        let ty = self.emit.edit.type_of(self.operand(self.slice.operand));
        let address = self.emit.offset(self.home.into(), self.part.start);
        self.emit.cast(CastOp::AddrSpaceCast, address, ty, "cast")
    }

    pub fn alignment(&self) -> u64 {
        alignment_at(slot_alignment(self.emit.edit, self.home), self.part.start)
    }

    /// No other thread can see the slot, so only a volatile access needs to stay atomic.
    fn access(&self) -> Access {
        match LoadOrStore::at(self.emit.edit, self.slice.user) {
            Some(old) if old.access.volatile && old.access.ordering.is_some() => old.access,
            _ => Access { volatile: self.slice.is_volatile, ..aligned(self.alignment()) },
        }
    }

    /// The address of the whole piece, and how to access it.
    fn whole(&mut self) -> (Value, Access) {
        match self.slice.is_volatile {
            true => (self.address(), self.access()),
            false => (self.home.into(), aligned(slot_alignment(self.emit.edit, self.home))),
        }
    }

    fn redirect_access(&mut self) {
        let (address, access) = match self.piece.treatment(self.emit.edit, &self.slice) {
            Treatment::AsValue => self.whole(),
            Treatment::AsAddress => (self.address(), self.access()),
        };
        self.emit.edit.set_operand(self.slice.user, self.slice.operand, address);
        set_access(self.emit.edit, self.slice.user, access);
    }

    fn redirect_merge(&mut self) {
        let (merge, old) = (self.slice.user, self.operand(self.slice.operand));
        let edit = &*self.emit.edit;
        if let (Op::Phi, Some(old)) = (edit[merge].op, old.as_inst()) {
            // All the entries that bring `old` are done at once, so they keep one value.
            if old >= self.home && !self.keeps_slot || old == self.home {
                return;
            }
            let is_phi = |&inst: &Inst| edit[inst].op == Op::Phi || edit[inst].op.is_pad();
            let mut places = [old].into_iter().chain(edit.insts_after(old));
            self.emit.below = places.find(|inst| !is_phi(inst)).unwrap_or(old);
        }
        let (address, align) = (self.address(), self.alignment());
        let edit = &mut *self.emit.edit;
        edit.replace_uses_in(merge, old, address);
        for through in accesses_through(edit, merge).unwrap_or_default() {
            let align = Align::new(through.alignment(edit).min(align));
            set_access(edit, through.inst, Access { align, ..through.access });
        }
    }

    fn copy_marker(&mut self) {
        let (address, edit) = (self.address(), &mut *self.emit.edit);
        let marker = edit.copy(self.slice.user, Position::Before(self.slice.user), |same| same);
        edit.set_operand(marker, self.slice.operand, address);
        // Before LLVM 22, a marker also had a size.
        if self.slice.operand == 1 {
            let size = edit.context.alloc_size(self.piece.ty).map_or(-1, i128::from);
            edit.set_operand(marker, 0, edit.context.int(Int::new(64, size)));
        }
    }

    fn move_load(&mut self, ty: Type, is_value: bool) {
        let (load, is_split) = (self.slice.user, self.piece.partition.splits(&self.slice));
        let wanted = if is_split { int_of(self.size()) } else { ty };
        let mut value = if is_value {
            self.read()
        } else {
            let (address, access) = (self.address(), self.access());
            self.emit.load(wanted, address, access, "load").into()
        };
        let context = self.emit.edit.context.clone();
        if let Type::Int(bits) = wanted
            && let Some(have) = context.bit_size(self.emit.edit.type_of(value))
            && have < bits.into()
        {
            // The load runs past the end of the slot, where any bits will do.
            value = self.emit.convert(value, Type::Int(have as u32));
            value = self.emit.cast(CastOp::ZExt, value, wanted, "ext");
            if context.data_layout.big_endian && self.piece.form == Form::Plain {
                let shift = Int::new(bits, i128::from(bits) - i128::from(have));
                value = self.emit.binary(BinaryOp::Shl, value, shift, "shift");
            }
        }
        value = self.emit.convert(value, wanted);
        if !is_split {
            self.emit.edit.replace_uses(load.into(), value);
            return self.emit.edit.note_replacement(load, value);
        }
        let edit = &*self.emit.edit;
        let users: Vec<Inst> = edit.users(load).chain(edit.debug_users(load)).collect();
        self.emit.below = edit.insts_after(load).next().unwrap_or(load);
        let joined = self.emit.insert_bytes(load.into(), value, self.bytes_of_access());
        users
            .into_iter()
            .for_each(|user| self.emit.edit.replace_uses_in(user, load.into(), joined));
    }

    fn move_store(&mut self, is_value: bool) {
        let mut value = self.operand(0);
        if self.piece.partition.splits(&self.slice) {
            value = self.emit.extract_bytes(value, self.bytes_of_access());
        }
        if is_value {
            return self.write(value);
        }
        let (address, access) = (self.address(), self.access());
        let store = self.emit.store(value, address, access);
        self.derive(store);
    }

    /// Records that `new` does some of the work of the old access.
    pub fn derive(&mut self, new: Inst) {
        copy_metadata(self.emit.edit, self.slice.user, new, OF_THE_LOOP);
        self.emit.edit.note_copy(self.slice.user, new);
    }

    pub fn load_whole(&mut self, ending: &str) -> Value {
        let (address, access) = self.whole();
        self.emit.load(self.piece.ty, address, access, ending).into()
    }

    /// The piece as a vector, and the lanes of it that the part is.
    pub fn lanes(&self) -> Option<(Vector, Range<u32>)> {
        let context = &self.emit.edit.context;
        let vector =
            Vector::of(context, self.piece.ty).filter(|_| self.piece.form == Form::Vector)?;
        let lane = vector.lane_bits(context) / 8;
        Some((vector, (self.part.start / lane) as u32..(self.part.end / lane) as u32))
    }

    /// The piece as an integer, if it is one and the part is less than all of it.
    pub fn wider_integer(&self) -> Option<Type> {
        let size = self.emit.edit.context.store_size(self.piece.ty)?;
        (self.piece.form == Form::Integer && self.size() < size).then(|| int_of(size))
    }

    /// Loads the whole piece, and gives the part of it.
    pub fn read(&mut self) -> Value {
        let whole = self.load_whole("load");
        whole.as_inst().into_iter().for_each(|load| self.derive(load));
        if let Some((vector, lanes)) = self.lanes() {
            return self.emit.extract_lanes(whole, vector, lanes);
        }
        let Some(integer) = self.wider_integer() else { return whole };
        let bits = self.emit.convert(whole, integer);
        self.emit.extract_bytes(bits, self.part.clone())
    }

    /// Stores the whole piece, with `value` in place of the part.
    pub fn write(&mut self, mut value: Value) {
        let context = self.emit.edit.context.clone();
        if let Some((vector, lanes)) = self.lanes()
            && self.emit.edit.type_of(value) != self.piece.ty
        {
            let count = lanes.len() as u32;
            value = self.emit.convert(value, vector.part(&context, count));
            if count == 1 || count < vector.len {
                let old = self.load_whole("old");
                value = self.emit.insert_lanes(old, vector, value, lanes);
            }
        } else if let Some(integer) = self.wider_integer() {
            let old = self.load_whole("old");
            let bits = self.emit.convert(old, integer);
            value = self.emit.insert_bytes(bits, value, self.part.clone());
        }
        let (value, (address, access)) = (self.emit.convert(value, self.piece.ty), self.whole());
        let store = self.emit.store(value, address, access);
        self.derive(store);
    }
}

fn set_access(edit: &mut Editor, inst: Inst, access: Access) {
    edit.amend(inst, |data| {
        if let Op::Load(old) | Op::Store(old) = &mut data.op {
            *old = access;
        }
    });
}
