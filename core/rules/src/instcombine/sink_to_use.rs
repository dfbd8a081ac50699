//! An instruction whose uses are all in one later block moves there, so that the other paths do
//! not compute it.
//!
//! ```text
//! entry:  %area = mul i32 %w, %h          entry:  br i1 %wanted, label %yes, label %no
//!         br i1 %wanted, …           →    yes:    %area = mul i32 %w, %h
//! yes:    ret i32 %area                           ret i32 %area
//! ```

use phiscope_analysis::{call_has, has_side_effects, may_read, may_write};
use phiscope_ir::{Block, Editor, Function, Inst, Op, Position};

use super::shapes::reachable;
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "sink-to-use",
    title: "Sink an instruction to its use",
    concept: "code sinking",
    llvm: "InstCombinerImpl::tryToSinkInstruction",
    conditions: &[&NOT_OVERWRITTEN],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static NOT_OVERWRITTEN: Condition = Condition::correct(
    "not-overwritten",
    "Nothing that it moves past writes to memory",
    "{inst} cannot move down to {target}, because {culprit} may write the memory that it reads",
);

const MAX_USES: usize = 33;

struct Sink {
    inst: Inst,
    target: Block,
}

fn find(search: &mut Search, inst: Inst) -> Option<Sink> {
    let (func, home) = (search.func, search.func.block_of(inst));
    let op = func[inst].op;
    if matches!(op, Op::Phi | Op::Alloca { .. }) || op.is_pad() || op.is_terminator() {
        return None;
    }
    let target = block_of_uses(func, inst)?;
    // Either way, the target runs at most as often as the instruction's own block.
    let is_next = func.unique_pred(target) == Some(home);
    if !is_next && !func.succs(target).is_empty()
        || has_side_effects(func, inst)
        || call_has(func, inst, "convergent")
        || func[func.terminator(target)].op.is_pad()
    {
        return None;
    }
    reachable(search, func.terminator(target))?;
    if may_read(func, inst) {
        is_next.then_some(())?;
        let writer = func.insts_after(inst).find(|&later| may_write(func, later));
        check_none!(search, NOT_OVERWRITTEN, writer, inst, target);
    }
    Some(Sink { inst, target })
}

/// The one other block that has all the uses of `inst`. A phi uses it at the end of a predecessor.
fn block_of_uses(func: &Function, inst: Inst) -> Option<Block> {
    let mut only = None;
    let mut agrees = |block| block != func.block_of(inst) && *only.get_or_insert(block) == block;
    for (count, user) in func.users(inst).enumerate() {
        let is_there = match func[user].op {
            Op::Phi => func[user].entries().all(|(value, pred)| value != inst || agrees(pred)),
            op => !op.is_pad() && agrees(func.block_of(user)),
        };
        (is_there && count < MAX_USES).then_some(())?;
    }
    only
}

impl Rewrite for Sink {
    fn explain(&self, func: &Function) -> Explanation {
        let Sink { inst, target } = *self;
        Explanation::new(say!(
            "Sink {inst} into {target}, because it is used only there.",
            inst,
            target
        ))
        .lighting(func.users(inst))
    }

    fn apply(&self, edit: &mut Editor) {
        // A debug record that stays behind would speak of a value that does not exist yet.
        let records: Vec<Inst> = edit.debug_users(self.inst).collect();
        let poison = edit.context.poison(edit[self.inst].ty);
        for record in records {
            if edit.block_of(record) != self.target {
                edit.replace_uses_in(record, self.inst.into(), poison);
            }
        }
        edit.move_inst(self.inst, Position::AfterPhis(self.target));
    }
}
