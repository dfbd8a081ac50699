//! Moves a `memset`, a `memcpy` or a `memmove` into one piece of a slot.

use phiscope_analysis::CallSite;
use phiscope_ir::{Access, Attribute, AttributeValue, Editor, Inst, Int, Op, Type, Value};

use super::emit::aligned;
use super::mover::{Mover, OF_THE_LOOP};
use super::plan::Form;
use super::pointers::alignment_at;
use super::slices::Kind;
use super::types::int_of;
use super::vectors::Vector;
use crate::support::build::above;
use crate::support::metadata::copy_metadata;

impl Mover<'_, '_, '_> {
    /// Says whether new instructions have taken the place of the call.
    pub fn move_transfer(&mut self, is_value: bool) -> bool {
        match self.slice.kind {
            Kind::Fill if is_value => self.fill_value(),
            _ if is_value => self.copy_value(),
            Kind::Copy if self.slice.is_splittable && self.keeps_slot => return false,
            _ if self.slice.is_splittable => self.transfer_part(),
            _ => {
                let (address, align) = (self.address(), self.alignment());
                self.emit.edit.set_operand(self.slice.user, self.slice.operand, address);
                set_alignment(self.emit.edit, self.slice.user, self.slice.operand, align);
                return false;
            }
        }
        true
    }

    fn fill_value(&mut self) {
        let (context, byte) = (self.emit.edit.context.clone(), self.operand(1));
        let vector =
            Vector::of(&context, self.piece.ty).filter(|_| self.piece.form != Form::Integer);
        let Some(vector) = vector else {
            let bits = self.emit.repeat_byte(byte, self.size());
            if self.piece.form == Form::Integer && self.wider_integer().is_none() {
                // LLVM reads the old bits even when it keeps none, and leaves this cast behind.
                let old = self.load_whole("old");
                self.emit.convert(old, int_of(self.size()));
            }
            return self.write(bits);
        };
        let count = self.lanes().map_or(vector.len, |(_, lanes)| lanes.len() as u32);
        let bits = self.emit.repeat_byte(byte, vector.lane_bits(&context) / 8);
        let lane = self.emit.convert(bits, vector.element);
        let value = if count == 1 { lane } else { self.emit.repeat_lane(lane, count) };
        self.write(value);
    }

    /// Where the part is at the other end of a copy, and how that address is aligned.
    fn other_end(&mut self) -> (Value, u64) {
        let (index, offset) = (1 - self.slice.operand, self.bytes_of_access().start);
        let call = CallSite::of(self.emit.edit, self.slice.user);
        let align = call.and_then(|call| call.arg_attribute(index, "align")?.bytes());
        (self.emit.offset(self.operand(index), offset), alignment_at(align.unwrap_or(1), offset))
    }

    fn copy_value(&mut self) {
        let (address, align) = self.other_end();
        let access = Access { volatile: self.slice.is_volatile, ..aligned(align) };
        if self.slice.operand == 1 {
            let value = self.read();
            let store = self.emit.store(value, address, access);
            return self.derive(store);
        }
        let ty = match (self.lanes(), self.wider_integer()) {
            (Some((vector, lanes)), _) if (lanes.len() as u32) < vector.len => {
                vector.part(&self.emit.edit.context, lanes.len() as u32)
            }
            (_, Some(_)) => int_of(self.size()),
            _ => self.piece.ty,
        };
        let load = self.emit.load(ty, address, access, "copyload");
        copy_metadata(self.emit.edit, self.slice.user, load, OF_THE_LOOP);
        self.write(load.into());
    }

    /// Makes a shorter call. The two ends of a copy cannot overlap now, so `memcpy` will do.
    fn transfer_part(&mut self) {
        let mut ends = vec![(self.address(), self.alignment())];
        if self.slice.kind == Kind::Copy {
            ends.insert(1 - self.slice.operand, self.other_end());
        }
        let (edit, mut args) = (&*self.emit.edit, [0, 1, 2, 3].map(|index| self.operand(index)));
        let bits = edit.type_of(args[2]).int_bits().unwrap_or(64);
        args[2] = edit.context.int(Int::new(bits, self.size().into()));
        let mut name = String::from(if ends.len() == 2 { "memcpy" } else { "memset" });
        for (arg, &(address, _)) in args.iter_mut().zip(&ends) {
            *arg = address;
            if let Type::Ptr(space) = edit.type_of(address) {
                name += &format!(".p{space}");
            }
        }
        let name = format!("{name}.i{bits}");
        let call = above(self.emit.edit, self.slice.user).intrinsic(&name, Type::Void, &args, "");
        for (index, &(_, align)) in ends.iter().enumerate() {
            set_alignment(self.emit.edit, call, index, align);
        }
        self.derive(call);
    }
}

/// Makes `align` the only promise about argument `index` of the call `inst`.
fn set_alignment(edit: &mut Editor, inst: Inst, index: usize, align: u64) {
    let (context, Op::Call(id)) = (edit.context.clone(), edit[inst].op) else { return };
    let mut call = context[id].clone();
    let (name, value) = (context.symbol("align"), AttributeValue::Bytes(align));
    call.signature.param_attrs[index] = context.intern_attrs(&[Attribute::Keyword { name, value }]);
    edit.amend(inst, |data| data.op = Op::Call(context.intern_call(call)));
}
