//! Carries out a plan: makes the new slots, and moves each slice into them.

use phiscope_ir::{Align, Editor, Inst, InstData, Op, Value};

use super::emit::{Emit, stem};
use super::mover::Mover;
use super::plan::{Piece, Plan};
use super::pointers::{alignment_at, remove_unused, slot_alignment};
use super::slices::Kind;
use crate::support::build::above;

impl Plan {
    pub fn carry_out(&self, edit: &mut Editor) {
        let uses = self.slices.iter().map(|slice| (slice.user, slice.operand));
        let mut leftovers: Vec<Value> = vec![self.slot.into()];
        leftovers.extend(uses.chain(self.hints.clone()).map(|(user, at)| edit[user].operands[at]));
        if self.drops_hints(edit) {
            self.hints.iter().for_each(|&(assume, operand)| drop_hint(edit, assume, operand));
        }
        // An access may have slices in several pieces, so none is removed before the end.
        let markers = self.slices.iter().filter(|slice| slice.kind == Kind::Marker);
        let mut replaced: Vec<Inst> = markers.map(|marker| marker.user).collect();
        let mut homes = Vec::new();
        for piece in &self.pieces {
            let home = if self.keeps_slot() { self.slot } else { self.add_slot(edit, piece) };
            homes.push(home);
            for &slice in &piece.partition.slices {
                let emit = Emit { stem: stem(edit, home), below: slice.user, edit };
                let (part, keeps_slot) = (piece.partition.part(&slice), self.keeps_slot());
                let mut mover = Mover { emit, piece, home, slice, part, keeps_slot };
                replaced.extend(mover.move_slice().then_some(slice.user));
            }
        }
        // A debugger can be pointed at one new slot. To describe a part of a variable takes the
        // variable's size, which we do not read.
        if self.is_one_piece() {
            for record in edit.debug_users(self.slot).collect::<Vec<_>>() {
                edit.replace_uses_in(record, self.slot.into(), homes[0].into());
            }
        }
        for old in replaced {
            if edit.has_inst(old) {
                if !edit.is_unused(old) {
                    // The parts of a split load are put into it, until none of its bits is left.
                    edit.replace_uses(old.into(), edit.context.undef(edit[old].ty));
                }
                leftovers.extend(&edit[old].operands);
                edit.remove(old);
            }
        }
        remove_unused(edit, leftovers);
    }

    fn add_slot(&self, edit: &mut Editor, piece: &Piece) -> Inst {
        let (context, ty) = (&edit.context, piece.ty);
        let mut align = alignment_at(slot_alignment(edit, self.slot), piece.partition.begin);
        if Some(align) <= context.abi_alignment(ty) {
            align = context.preferred_alignment(ty).unwrap_or(align);
        }
        let op = Op::Alloca { ty, align: Align::new(align), in_alloca: false, swift_error: false };
        let name = format!("{}.sroa.{}", stem(edit, self.slot), piece.partition.number);
        let data = InstData::new(op, edit[self.slot].ty, []);
        let home = above(edit, self.slot).inst(data, &name);
        edit.note_copy(self.slot, home);
        home
    }
}

/// Makes the operand bundle that holds `operand` say nothing.
fn drop_hint(edit: &mut Editor, assume: Inst, operand: usize) {
    let (context, Some(id)) = (edit.context.clone(), edit[assume].op.call()) else { return };
    let mut call = context[id].clone();
    let mut start = call.signature.param_attrs.len();
    for (tag, count) in &mut call.bundles {
        if (start..start + *count as usize).contains(&operand) {
            *tag = context.symbol("ignore");
        }
        start += *count as usize;
    }
    edit.set_operand(assume, operand, context.poison(edit.type_of(edit[assume].operands[operand])));
    edit.amend(assume, |data| data.op = Op::Call(context.intern_call(call)));
}
