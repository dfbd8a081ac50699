//! Makes the instructions that take values apart and put them together.

use std::ops::Range;

use phiscope_ir::{
    Access, Align, BinaryOp, CastOp, ConstKind, Editor, Flags, Function, Inst, InstData, Int, Name,
    Op, Type, Value,
};

use super::types::int_of;
use super::vectors::Vector;
use crate::support::build::above;

/// Adds instructions just above `below`, with names that start with `stem`.
pub struct Emit<'e, 'f> {
    pub edit: &'e mut Editor<'f>,
    pub below: Inst,
    pub stem: String,
}

/// What the values that are made from `inst` are named after.
pub fn stem(func: &Function, inst: Inst) -> String {
    match func[inst].name {
        Name::Number(number) if matches!(func[inst].op, Op::Alloca { .. }) => {
            format!("slot{number}")
        }
        name => func.stem(name, func[inst].op.keyword()).to_owned(),
    }
}

pub fn aligned(bytes: u64) -> Access {
    Access { align: Align::new(bytes), ..Access::default() }
}

impl Emit<'_, '_> {
    pub fn value(&mut self, data: InstData, ending: &str) -> Value {
        let constants = data.operands.iter().map(|operand| operand.as_const()).collect();
        if let (Op::GetElementPtr { .. }, Some(operands)) = (data.op, constants)
            && !data.operands[1..].iter().all(|&index| self.edit.context.is_zero(index))
            && !self.edit.context.is_undef_or_poison(data.operands[0])
        {
            // LLVM keeps the indices of a constant address as they are written.
            let kind = ConstKind::Expr { op: data.op, flags: data.flags, operands };
            return self.edit.context.constant(data.ty, kind);
        }
        above(self.edit, self.below).value(data, &format!("{}.{ending}", self.stem))
    }

    pub fn load(&mut self, ty: Type, address: Value, access: Access, ending: &str) -> Inst {
        let data = InstData::new(Op::Load(access), ty, [address]);
        above(self.edit, self.below).inst(data, &format!("{}.{ending}", self.stem))
    }

    pub fn store(&mut self, value: Value, address: Value, access: Access) -> Inst {
        let data = InstData::new(Op::Store(access), Type::Void, [value, address]);
        above(self.edit, self.below).inst(data, "")
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: Type, ending: &str) -> Value {
        if self.edit.type_of(value) == to {
            return value;
        }
        self.value(InstData::new(Op::Cast(op), to, [value]), ending)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Int, ending: &str) -> Value {
        let operands = [left, self.edit.context.int(right)];
        self.value(InstData::new(Op::Binary(op), self.edit.type_of(left), operands), ending)
    }

    /// The address that is `offset` bytes past `base`, in the same object.
    pub fn offset(&mut self, base: Value, offset: u64) -> Value {
        let (context, ty) = (&self.edit.context, self.edit.type_of(base));
        let (Type::Ptr(space), 1..) = (ty, offset) else { return base };
        let index = context.int(Int::new(context.data_layout.pointer_bits(space), offset.into()));
        let data = InstData::new(Op::GetElementPtr { source: Type::Int(8) }, ty, [base, index]);
        self.value(data.with_flags(Flags::INBOUNDS), "idx")
    }

    /// The value of type `to` that has the same bits.
    pub fn convert(&mut self, mut value: Value, to: Type) -> Value {
        let (context, from) = (self.edit.context.clone(), self.edit.type_of(value));
        let as_integers = |ty| match context.scalar_type(ty) {
            Type::Ptr(space) => {
                context.shaped_like(ty, Type::Int(context.data_layout.pointer_bits(space)))
            }
            _ => ty,
        };
        if context.scalar_type(from) != context.scalar_type(to) {
            value = self.cast(CastOp::PtrToInt, value, as_integers(from), "cast");
            value = self.cast(CastOp::BitCast, value, as_integers(to), "cast");
            return self.cast(CastOp::IntToPtr, value, to, "cast");
        }
        self.cast(CastOp::BitCast, value, to, "cast")
    }

    /// How far from the low end of the integer `whole` its `bytes` are.
    fn shift_for(&self, whole: Value, bytes: &Range<u64>) -> (u32, u32) {
        let bits = self.edit.type_of(whole).int_bits().unwrap_or(0);
        let is_big_endian = self.edit.context.data_layout.big_endian;
        (bits, if is_big_endian { bits - 8 * bytes.end as u32 } else { 8 * bytes.start as u32 })
    }

    /// What a load of `bytes` would give, if the integer `whole` were in memory.
    pub fn extract_bytes(&mut self, mut whole: Value, bytes: Range<u64>) -> Value {
        let (bits, shift) = self.shift_for(whole, &bytes);
        if shift > 0 {
            whole = self.binary(BinaryOp::LShr, whole, Int::new(bits, shift.into()), "shift");
        }
        self.cast(CastOp::Trunc, whole, int_of(bytes.end - bytes.start), "extract")
    }

    /// The integer `whole`, with `part` in place of its `bytes`.
    pub fn insert_bytes(&mut self, whole: Value, part: Value, bytes: Range<u64>) -> Value {
        let (bits, shift) = self.shift_for(whole, &bytes);
        let (ty, part_bits) = (Type::Int(bits), 8 * (bytes.end - bytes.start) as u32);
        if part_bits == bits {
            return part;
        }
        let mut part = self.cast(CastOp::ZExt, part, ty, "ext");
        if shift > 0 {
            part = self.binary(BinaryOp::Shl, part, Int::new(bits, shift.into()), "shift");
        }
        let kept = !&Int::low_bits(bits, part_bits).shl(shift);
        let rest = self.binary(BinaryOp::And, whole, kept, "mask");
        self.value(InstData::new(Op::Binary(BinaryOp::Or), ty, [rest, part]), "insert")
    }

    /// The integer of `count` bytes, each of which is `byte`.
    pub fn repeat_byte(&mut self, byte: Value, count: u64) -> Value {
        if count == 1 {
            return byte;
        }
        let bits = 8 * count as u32;
        let ones = Int::parse(bits, &"01".repeat(count as usize), 16).expect("these are digits");
        let wide = self.cast(CastOp::ZExt, byte, Type::Int(bits), "ext");
        self.binary(BinaryOp::Mul, wide, ones, "splat")
    }

    /// The vector that has `lane` in each of `len` lanes.
    pub fn repeat_lane(&mut self, lane: Value, len: u32) -> Value {
        let ty = Vector { len, element: self.edit.type_of(lane) }.ty(&self.edit.context);
        let operands = [self.edit.context.poison(ty), lane, self.index(64, 0)];
        let first = self.value(InstData::new(Op::InsertElement, ty, operands), "splatinsert");
        self.shuffle(first, (0..len).map(|_| Some(0)).collect(), "splat")
    }

    pub fn extract_lanes(&mut self, whole: Value, vector: Vector, lanes: Range<u32>) -> Value {
        match lanes.len() as u32 {
            count if count == vector.len => whole,
            1 => {
                let operands = [whole, self.index(32, lanes.start)];
                self.value(InstData::new(Op::ExtractElement, vector.element, operands), "extract")
            }
            _ => self.shuffle(whole, lanes.map(Some).collect(), "extract"),
        }
    }

    /// `whole`, with `part` in place of its `lanes`.
    pub fn insert_lanes(
        &mut self,
        whole: Value,
        vector: Vector,
        part: Value,
        lanes: Range<u32>,
    ) -> Value {
        let (context, ty) = (self.edit.context.clone(), self.edit.type_of(whole));
        if self.edit.type_of(part) == vector.element {
            let operands = [whole, part, self.index(32, lanes.start)];
            return self.value(InstData::new(Op::InsertElement, ty, operands), "insert");
        }
        let source = |lane| lanes.contains(&lane).then(|| lane - lanes.start);
        let spread = self.shuffle(part, (0..vector.len).map(source).collect(), "expand");
        let is_new = (0..vector.len).map(|lane| context.bool(lanes.contains(&lane))).collect();
        let operands = [self.constant_vector(is_new), spread, whole];
        self.value(InstData::new(Op::Select, ty, operands), "blend")
    }

    /// Picks lanes of `vector`. A lane that has no source is poison.
    fn shuffle(&mut self, vector: Value, sources: Vec<Option<u32>>, ending: &str) -> Value {
        let (context, from) = (self.edit.context.clone(), self.edit.type_of(vector));
        let ty = Vector { len: sources.len() as u32, element: context.scalar_type(from) };
        let poison = context.poison(Type::Int(32));
        let mask = sources.iter().map(|lane| lane.map_or(poison, |lane| self.index(32, lane)));
        let operands = [vector, context.poison(from), self.constant_vector(mask.collect())];
        self.value(InstData::new(Op::ShuffleVector, ty.ty(&context), operands), ending)
    }

    pub fn index(&self, bits: u32, index: u32) -> Value {
        self.edit.context.int(Int::new(bits, index.into()))
    }

    fn constant_vector(&self, lanes: Vec<Value>) -> Value {
        let context = &self.edit.context;
        let vector = Vector { len: lanes.len() as u32, element: self.edit.type_of(lanes[0]) };
        let members = lanes.iter().filter_map(|lane| lane.as_const()).collect();
        context.constant(vector.ty(context), ConstKind::Aggregate(members))
    }
}
