//! What is to become of a slot: a type for each partition, and a treatment for each slice.

use std::ops::Range;

use phiscope_ir::{CastOp, Context, Function, Inst, Op, Type, Value};

use super::partitions::{Partition, keep_overlapped_integers_whole, partitions};
use super::pointers::{LoadOrStore, slot_under};
use super::slices::{Kind, Slice, Slices};
use super::types::{can_convert, int_of, is_native, type_at};
use super::typing::choose_type;

pub struct Plan {
    pub slot: Inst,
    pub ty: Type,
    pub size: u64,
    /// From left to right.
    pub slices: Vec<Slice>,
    /// The partitions in which something is read or written.
    pub pieces: Vec<Piece>,
    pub(super) hints: Vec<(Inst, usize)>,
}

/// A partition, and the slot that it becomes.
pub struct Piece {
    pub partition: Partition,
    pub ty: Type,
    pub form: Form,
    pub basis: Basis,
}

/// Where the type of a piece comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// All the loads and stores of the whole partition have this type.
    Agreed,
    /// The slot's own type has it at these bytes.
    Declared,
    /// Each access is some lanes of it.
    Lanes,
    /// It only has the right number of bits.
    Size,
}

/// How an access to a part of a piece can be made into an access to all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It cannot.
    Plain,
    /// By shifts and masks. LLVM calls this integer widening.
    Integer,
    /// By inserting and extracting lanes.
    Vector,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// It becomes a load or a store of the whole piece, in the piece's type.
    AsValue,
    /// It stays the kind of instruction that it is, and gets an address in the piece.
    AsAddress,
}

impl Plan {
    pub fn of(func: &Function, slot: Inst) -> Option<Plan> {
        Plan::from_slices(func, slot, Slices::of(func, slot)?)
    }

    pub(crate) fn from_slices(func: &Function, slot: Inst, found: Slices) -> Option<Plan> {
        let Op::Alloca { ty, .. } = func[slot].op else { return None };
        let Slices { size, mut slices, hints, .. } = found;
        keep_overlapped_integers_whole(&mut slices, size);
        let is_used = |it: &Partition| it.slices.iter().any(|slice| slice.kind != Kind::Marker);
        let pieces = partitions(&slices).into_iter().filter(is_used).map(|partition| {
            let (ty, form, basis) = choose_type(&func.context, ty, &partition);
            Piece { partition, ty, form, basis }
        });
        Some(Plan { slot, ty, size, pieces: pieces.collect(), slices, hints })
    }

    /// What the slot's type has at `bytes`, if those are whole members of it.
    pub fn declared_at(&self, context: &Context, bytes: Range<u64>) -> Option<Type> {
        type_at(context, self.ty, bytes.start, bytes.end - bytes.start)
    }

    /// Whether the only piece is the slot as it is, so that no new slot is needed.
    pub fn keeps_slot(&self) -> bool {
        matches!(&self.pieces[..], [only] if only.partition.begin == 0 && only.ty == self.ty)
    }

    /// Whether the slot stays one slot, of the same size.
    pub fn is_one_piece(&self) -> bool {
        self.keeps_slot()
            || matches!(&self.pieces[..], [only] if only.partition.size() == self.size)
    }

    pub(crate) fn has_hints(&self) -> bool {
        !self.hints.is_empty()
    }

    /// Whether the hints must go, because they would keep in memory a slot that could leave it.
    pub(super) fn drops_hints(&self, func: &Function) -> bool {
        self.has_hints() && (!self.keeps_slot() || self.pieces[0].obstacle(func).is_none())
    }

    /// Whether carrying it out would leave the function as it is.
    pub(crate) fn changes_nothing(&self, func: &Function) -> bool {
        let is_done = |slice: &Slice| {
            let piece = &self.pieces[0];
            match (slice.kind, piece.treatment(func, slice)) {
                (Kind::Copy, Treatment::AsAddress) if slice.is_splittable => true,
                (Kind::Load(ty) | Kind::Store(ty), Treatment::AsValue) if ty != piece.ty => false,
                (Kind::Fill | Kind::Copy, Treatment::AsValue) => false,
                _ => self.is_direct(func, func[slice.user].operands[slice.operand], slice.begin),
            }
        };
        self.keeps_slot() && !self.drops_hints(func) && self.slices.iter().all(is_done)
    }

    /// Whether `address` is computed in the plainest way: the slot, plus `offset` bytes.
    fn is_direct(&self, func: &Function, mut address: Value, offset: u64) -> bool {
        if let Some(cast) = func.definition(address)
            && cast.op == Op::Cast(CastOp::AddrSpaceCast)
            && cast.ty != func[self.slot].ty
        {
            address = cast.operands[0];
        }
        match func.definition(address) {
            _ if offset == 0 => address == self.slot,
            Some(gep) if gep.op == (Op::GetElementPtr { source: Type::Int(8) }) => {
                gep.operands[0] == self.slot
            }
            _ => false,
        }
    }

    /// The slots at the other end of the copies that are rewritten for `piece`.
    pub(crate) fn copy_partners(&self, func: &Function, piece: &Piece) -> Vec<Inst> {
        let is_rewritten = |slice: &&Slice| {
            (slice.kind == Kind::Copy && slice.is_splittable)
                && (!self.keeps_slot() || piece.treatment(func, slice) == Treatment::AsValue)
        };
        let other_end = |slice: &Slice| func[slice.user].operands[1 - slice.operand];
        let copies = piece.partition.slices.iter().filter(is_rewritten);
        copies.filter_map(|slice| slot_under(func, other_end(slice))).collect()
    }
}

impl Piece {
    pub fn treatment(&self, func: &Function, slice: &Slice) -> Treatment {
        let (context, size) = (&*func.context, self.partition.size());
        let is_whole = self.partition.part(slice) == (0..size);
        // A volatile access that is also atomic cannot be given just any type.
        let is_pinned = |ty| {
            let is_atomic = |it: LoadOrStore| it.access.ordering.is_some();
            ty != self.ty
                && slice.is_volatile
                && LoadOrStore::at(func, slice.user).is_some_and(is_atomic)
        };
        let is_value = match (slice.kind, self.form) {
            (Kind::Marker | Kind::Merge, _) => false,
            (Kind::Fill | Kind::Copy, _) if !slice.is_splittable => false,
            (_, Form::Vector | Form::Integer) => true,
            _ if !is_whole => false,
            (Kind::Load(ty) | Kind::Store(ty), _) => {
                let ty = if self.partition.splits(slice) { int_of(size) } else { ty };
                let runs_past_the_end = context.store_size(ty) > Some(size) && !slice.is_volatile;
                can_convert(context, self.ty, ty) && !is_pinned(ty)
                    || runs_past_the_end && ty.is_int() && self.ty.is_int()
            }
            (Kind::Fill, _) => {
                let lane = context.bit_size(context.scalar_type(self.ty));
                can_convert(context, int_of(slice.end - slice.begin), self.ty)
                    && !self.partition.splits(slice)
                    && lane.is_some_and(|bits| bits.is_multiple_of(8) && is_native(context, bits))
            }
            (Kind::Copy, _) => context.bit_size(self.ty) == Some(size * 8),
        };
        if is_value { Treatment::AsValue } else { Treatment::AsAddress }
    }

    /// A slice that keeps the piece in memory. A phi or a select is not counted, as it may yet go.
    pub fn obstacle(&self, func: &Function) -> Option<&Slice> {
        self.partition.slices.iter().find(|slice| {
            let is_access = !matches!(slice.kind, Kind::Marker | Kind::Merge);
            slice.is_volatile || is_access && self.treatment(func, slice) == Treatment::AsAddress
        })
    }
}
