//! Opens an `if` in the middle of a block.

use phiscope_analysis::values::{Query, is_never_undef_or_poison};
use phiscope_ir::{Block, Editor, Inst, InstData, Op, Phis, Position, Value};

use super::build::above;
use super::metadata::copy_metadata;

pub struct Fork {
    pub branch: Inst,
    /// The block from which `join` is entered if the condition is true, and if it is false.
    pub sides: [Block; 2],
    pub join: Block,
}

impl Fork {
    /// Moves `first` and all below it into a block named `join`, and branches on `condition`
    /// above it. A side that has a name in `arms` gets an empty block; at least one must.
    pub fn open(
        edit: &mut Editor,
        first: Inst,
        condition: Value,
        arms: [Option<&str>; 2],
        join: &str,
    ) -> Fork {
        let head = edit.block_of(first);
        let join = edit.split_block(first, join);
        let arms = arms.map(|name| {
            let arm = edit.add_block(name?, Some(join), head);
            let jump = edit.set_terminator(arm, InstData::jump(join), None, Phis::Keep);
            copy_metadata(edit, first, jump, &["dbg"]);
            Some(arm)
        });
        let [if_true, if_false] = arms.map(|arm| arm.unwrap_or(join));
        let data = InstData::branch(condition, if_true, if_false);
        let branch = edit.set_terminator(head, data, None, Phis::Keep);
        copy_metadata(edit, first, branch, &["dbg"]);
        Fork { branch, sides: arms.map(|arm| arm.unwrap_or(head)), join }
    }

    /// Replaces `old` by a phi that takes one of `values` from each side.
    pub fn merge(&self, edit: &mut Editor, old: Inst, values: [Value; 2]) -> Inst {
        let data = InstData::phi(edit[old].ty, values.into_iter().zip(self.sides));
        let name = edit.stem(edit[old].name, "merged").to_owned();
        let phi = edit.insert(Position::Top(self.join), data, &name);
        copy_metadata(edit, old, phi, &["dbg"]);
        edit.supersede(old, phi);
        phi
    }
}

/// Whether branching on `value` at `place` might be undefined behaviour.
pub fn needs_freezing(func: &phiscope_ir::Function, value: Value, place: Inst) -> bool {
    !is_never_undef_or_poison(Query::new(func).at(place), value)
}

/// Adds `freeze value` above `place`.
pub fn freeze(edit: &mut Editor, value: Value, place: Inst) -> Value {
    let name = format!("{}.fr", edit.stem(edit.name_of(value), "cond"));
    let data = InstData::new(Op::Freeze, edit.type_of(value), [value]);
    above(edit, place).inst(data, &name).into()
}

/// `value` in a form that is safe to branch on at `place`.
pub fn frozen(edit: &mut Editor, value: Value, place: Inst) -> Value {
    if needs_freezing(edit, value, place) { freeze(edit, value, place) } else { value }
}
