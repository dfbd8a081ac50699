//! A rewrite as plain data: some new instructions, and what to do with them.

use phiscope_analysis::values::law::{Plan, Planned};
use phiscope_ir::{CompoundType, Editor, Flags, Function, Inst, Op, Position, Type, Value};

use crate::support::build::above;
use crate::support::dead::remove_if_dead;
use crate::support::metadata::{copy_metadata, merge_promises};
use crate::support::weights;
use crate::{Explanation, Rewrite, Sentence};

/// Its values may be those of the plan.
#[derive(Clone, Copy)]
pub enum Edit {
    Replace(Inst, Value),
    SetOperand(Inst, usize, Value),
    SetOp(Inst, Op),
    SetFlags(Inst, Flags),
    Remove(Inst),
    /// The first is about to stand for the second, so it keeps only the promises that both make.
    MergePromises(Inst, Inst),
}

pub struct Edits {
    /// The plan's instructions go above this one, unless they say otherwise.
    pub inst: Inst,
    pub plan: Plan,
    pub edits: Vec<Edit>,
    pub reason: Sentence,
}

impl Edits {
    /// With no new instruction.
    pub fn new(func: &Function, inst: Inst, edits: Vec<Edit>, reason: Sentence) -> Edits {
        Edits { inst, plan: Plan::new(func), edits, reason }
    }

    pub fn replacing(inst: Inst, plan: Plan, value: Value, reason: Sentence) -> Edits {
        Edits { inst, plan, edits: vec![Edit::Replace(inst, value)], reason }
    }
}

impl Rewrite for Edits {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(self.reason.clone()).lighting([self.inst])
    }

    fn apply(&self, edit: &mut Editor) {
        carry_out(edit, self.inst, &self.plan, &self.edits);
    }
}

/// Adds the plan above `inst` and makes the edits. Whatever they leave unused goes too.
/// It gives the instructions that it made.
pub fn carry_out(edit: &mut Editor, inst: Inst, plan: &Plan, edits: &[Edit]) -> Vec<Inst> {
    let mut made: Vec<Inst> = Vec::new();
    let real = |made: &[Inst], value| plan.index_of(value).map_or(value, |at| made[at].into());
    for Planned { data, intrinsic, place } in &plan.insts {
        let mut data = data.clone();
        data.operands.iter_mut().for_each(|operand| *operand = real(&made, *operand));
        made.push(match intrinsic {
            Some(name) => {
                let full_name = format!("{name}.{}", suffix(edit, data.ty));
                above(edit, inst).intrinsic(&full_name, data.ty, &data.operands, name)
            }
            None => {
                let name = name_for(data.op);
                let has_location = data.op != Op::Phi;
                let new = edit.insert(place.unwrap_or(Position::Before(inst)), data, name);
                if has_location {
                    copy_metadata(edit, inst, new, &["dbg"]);
                }
                new
            }
        });
    }

    let mut released: Vec<Value> = Vec::new();
    // A name passes to one new instruction only, and an instruction takes only one.
    let mut unnamed = made.clone();
    for &change in edits {
        match change {
            Edit::Replace(old, new) => {
                released.extend(&edit[old].operands);
                let new = real(&made, new);
                match unnamed.iter().position(|&made| new == made) {
                    Some(index) => edit.supersede(old, unnamed.swap_remove(index)),
                    None => edit.replace(old, new),
                }
            }
            Edit::SetOperand(user, index, value) => {
                released.push(edit[user].operands[index]);
                edit.set_operand(user, index, real(&made, value));
            }
            Edit::SetOp(changed, op) => edit.amend(changed, |data| data.op = op),
            Edit::SetFlags(changed, flags) => edit.amend(changed, |data| data.flags = flags),
            Edit::MergePromises(kept, other) => merge_promises(edit, kept, other),
            Edit::Remove(old) => {
                released.extend(&edit[old].operands);
                edit.remove(old);
            }
        }
    }
    released.into_iter().for_each(|value| remove_if_dead(edit, value));
    made
}

fn name_for(op: Op) -> &'static str {
    match op {
        Op::GetElementPtr { .. } => "address",
        Op::ICmp(_) | Op::FCmp(_) => "cmp",
        _ => op.keyword(),
    }
}

/// How the name of an intrinsic spells `ty`.
fn suffix(func: &Function, ty: Type) -> String {
    match (ty, func.context.compound(ty)) {
        (_, Some(&CompoundType::Vector { len, element, scalable })) => {
            format!("{}v{len}{}", if scalable { "nx" } else { "" }, suffix(func, element))
        }
        (Type::Float(kind), _) => format!("f{}", kind.bits()),
        _ => format!("i{}", ty.int_bits().unwrap_or_default()),
    }
}

/// Makes a branch or a select test `opposite`, which is the opposite of its condition.
pub fn exchange_choices(edit: &mut Editor, user: Inst, opposite: Value) {
    edit.set_operand(user, 0, opposite);
    if let [_, if_true, if_false] = edit[user].operands[..] {
        edit.set_operand(user, 1, if_false);
        edit.set_operand(user, 2, if_true);
    } else {
        edit.swap_targets(user);
    }
    if let Some([if_true, if_false]) = weights::of_branch(edit, user) {
        weights::set(edit, user, &[if_false, if_true]);
    }
}
